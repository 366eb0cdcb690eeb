"""Writes that touch many rows, sent as bare forms, and a reader that sees if they are whole."""

import http.client
from contextlib import closing
from urllib.parse import urlencode
from xml.etree import ElementTree

RULES = 40
ABSENT = None
# A group as its numbers of tags, of egress rules and of ingress rules.
CREATED = (3, 1, 0)
AUTHORIZED = (3, 1, RULES)

PERMISSIONS = {"IpPermissions.1.IpProtocol": "-1"} | {
    f"IpPermissions.1.IpRanges.{n}.CidrIp": f"10.0.{n}.0/24" for n in range(1, RULES + 1)
}


class Groups:
    def __init__(self, server):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)

    def call(self, action, **parameters):
        self.connection.request("POST", "/", urlencode({"Action": action} | parameters).encode())
        reply = self.connection.getresponse()
        return reply.status, reply.read()

    def create(self, name):
        tags = {f"TagSpecification.1.Tag.{n}.Key": f"key-{n}" for n in (1, 2, 3)}
        tags["TagSpecification.1.ResourceType"] = "security-group"
        return self.call("CreateSecurityGroup", GroupName=name, GroupDescription="d", **tags)

    def authorize(self, name):
        return self.call("AuthorizeSecurityGroupIngress", GroupName=name, **PERMISSIONS)

    def delete(self, name):
        return self.call("DeleteSecurityGroup", GroupName=name)

    def close(self):
        self.connection.close()


def read_groups(server, pattern="*"):
    """The state of each group but the default one, by name."""
    with closing(Groups(server)) as groups:
        wanted = {"Filter.1.Name": "group-name", "Filter.1.Value.1": pattern}
        status, body = groups.call("DescribeSecurityGroups", **wanted)
    assert status == 200, body
    parts = ("{*}tagSet/*", "{*}ipPermissionsEgress//{*}cidrIp", "{*}ipPermissions//{*}cidrIp")
    return {
        group.findtext("{*}groupName"): tuple(len(group.findall(part)) for part in parts)
        for group in ElementTree.fromstring(body).find("{*}securityGroupInfo")
        if group.findtext("{*}groupName") != "default"
    }
