"""Short ways to write permissions, and a handle on one security group."""

from botocore.exceptions import ClientError

CIDR = "10.0.0.0/8"
NO_SUCH_RULE = (
    "InvalidPermission.NotFound",
    "The specified rule does not exist in this security group.",
)
LABEL_RULE = (
    "strings less than 256 characters from the following set:  a-zA-Z0-9. _-:/()#,@[]+=&;{}!$*"
)
SOURCE_MEMBERS = {
    "IpRanges": "CidrIp",
    "Ipv6Ranges": "CidrIpv6",
    "PrefixListIds": "PrefixListId",
    "UserIdGroupPairs": "GroupId",
}


def list_for(source):
    if source.startswith("sg-"):
        return "UserIdGroupPairs"
    if source.startswith("pl-"):
        return "PrefixListIds"
    return "Ipv6Ranges" if ":" in source else "IpRanges"


def permission(protocol, ports, *sources, **on_each_source):
    """`ports` is None, one port or a pair. Each source goes in the list that its form calls for."""
    made = {"IpProtocol": protocol}
    if ports is not None:
        made["FromPort"], made["ToPort"] = ports if isinstance(ports, tuple) else (ports, ports)
    for source in sources:
        name = list_for(source)
        made.setdefault(name, []).append({SOURCE_MEMBERS[name]: source, **on_each_source})
    return made


def tcp(ports, *sources, **on_each_source):
    return permission("tcp", ports, *sources, **on_each_source)


def described(*args, **on_each_source):
    """A permission as it reads back, with all four lists."""
    return {name: [] for name in SOURCE_MEMBERS} | permission(*args, **on_each_source)


def filters(named):
    return [
        {"Name": name, "Values": [values] if isinstance(values, str) else values}
        for name, values in named.items()
    ]


def tagged(resource_type, **tags):
    pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
    return [{"ResourceType": resource_type, "Tags": pairs}]


def blocks(count):
    return [f"10.{n // 256}.{n % 256}.0/24" for n in range(count)]


def error_code(call, *args, **kwargs):
    """None if the call succeeds."""
    try:
        call(*args, **kwargs)
    except ClientError as error:
        return error.response["Error"]["Code"]
    return None


def new_vpc(ec2, block="10.0.0.0/16", **more):
    return ec2.create_vpc(CidrBlock=block, **more)["Vpc"]["VpcId"]


def new_prefix_list(ec2, max_entries=1, family="IPv4"):
    made = ec2.create_managed_prefix_list(
        PrefixListName="offices", MaxEntries=max_entries, AddressFamily=family
    )
    return made["PrefixList"]["PrefixListId"]


def new_interface(ec2, vpc, group):
    block = ec2.describe_vpcs(VpcIds=[vpc])["Vpcs"][0]["CidrBlock"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock=block)["Subnet"]["SubnetId"]
    made = ec2.create_network_interface(SubnetId=subnet, Groups=[group.id])
    return made["NetworkInterface"]["NetworkInterfaceId"]


def names_found(ec2, named):
    groups = ec2.describe_security_groups(Filters=filters(named))["SecurityGroups"]
    return [group["GroupName"] for group in groups]


class Group:
    def __init__(self, ec2, group_id):
        self.ec2 = ec2
        self.id = group_id

    @classmethod
    def create(cls, ec2, name, vpc=None, **more):
        more = {"Description": "for a test"} | ({"VpcId": vpc} if vpc else {}) | more
        return cls(ec2, ec2.create_security_group(GroupName=name, **more)["GroupId"])

    @classmethod
    def default_of(cls, ec2, vpc):
        wanted = filters({"vpc-id": vpc, "group-name": "default"})
        [group] = ec2.describe_security_groups(Filters=wanted)["SecurityGroups"]
        return cls(ec2, group["GroupId"])

    def call(self, operation, egress=False, **parameters):
        method = getattr(self.ec2, f"{operation}_{'egress' if egress else 'ingress'}")
        return method(GroupId=self.id, **parameters)

    def authorize(self, *permissions, **more):
        """Returns the new rules."""
        reply = self.call("authorize_security_group", IpPermissions=permissions, **more)
        assert reply["Return"] is True
        return reply.get("SecurityGroupRules", [])

    def add(self, one_rule, **more):
        """Returns the new rule's id."""
        [rule] = self.authorize(one_rule, **more)
        return rule["SecurityGroupRuleId"]

    def revoke(self, *permissions, **more):
        return self.call("revoke_security_group", IpPermissions=permissions, **more)

    def revoke_ids(self, *rule_ids, **more):
        return self.call("revoke_security_group", SecurityGroupRuleIds=rule_ids, **more)

    def modify(self, rule_id, **rule):
        return self.modify_many({rule_id: rule})

    def modify_many(self, rules):
        updates = [
            {"SecurityGroupRuleId": id, "SecurityGroupRule": rule} for id, rule in rules.items()
        ]
        return self.ec2.modify_security_group_rules(GroupId=self.id, SecurityGroupRules=updates)

    def update_descriptions(self, **parameters):
        return self.call("update_security_group_rule_descriptions", **parameters)

    def delete(self):
        return self.ec2.delete_security_group(GroupId=self.id)

    def describe(self):
        [group] = self.ec2.describe_security_groups(GroupIds=[self.id])["SecurityGroups"]
        return group

    def permissions(self, egress=False):
        return self.describe()["IpPermissionsEgress" if egress else "IpPermissions"]

    def rules(self, egress=False):
        reply = self.ec2.describe_security_group_rules(Filters=filters({"group-id": self.id}))
        return [rule for rule in reply["SecurityGroupRules"] if rule["IsEgress"] == egress]

    def rule_ids(self, egress=False):
        return [rule["SecurityGroupRuleId"] for rule in self.rules(egress)]
