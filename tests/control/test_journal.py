"""The journal of calls."""

import http.client
import json

import pytest

from support.expect import refused
from support.shortcuts import journal, launch, make_cluster_roles, make_group, tcp


def operations(aws, **filters):
    return [call["operation"] for call in journal(aws, **filters)]


def changes_of(call):
    return [(change["change"], change["rule"]) for change in call["rule_changes"]]


def test_call_is_recorded_with_its_parameters_and_what_it_made(aws, ec2):
    reply = ec2.create_security_group(GroupName="web", Description="front")
    [call] = journal(aws)
    assert call["request_id"] == reply["ResponseMetadata"]["RequestId"]
    assert (call["service"], call["operation"]) == ("ec2", "CreateSecurityGroup")
    assert (call["account"], call["region"]) == (aws.id, "us-east-1")
    assert (call["outcome"], call["status"]) == ("ok", 200)
    assert call["parameters"] == {"GroupName": "web", "Description": "front"}
    assert call["resources"] == [reply["GroupId"], "web"]


def test_calls_list_the_rules_that_they_added_and_removed(aws, ec2):
    group = make_group(ec2, "web", tcp(22), tcp(443))
    ec2.revoke_security_group_ingress(GroupId=group, IpPermissions=[tcp(22)])
    ec2.delete_security_group(GroupId=group)

    ssh, https = (f"ingress tcp {port} from 10.0.0.0/8" for port in (22, 443))
    egress = "egress all traffic to 0.0.0.0/0"
    assert [changes_of(call) for call in journal(aws)] == [
        [("added", egress)],
        [("added", ssh), ("added", https)],
        [("removed", ssh)],
        [("removed", egress), ("removed", https)],
    ]


def test_failed_call_is_recorded_and_changed_no_rule(aws, ec2):
    group = make_group(ec2, "web", tcp(22))
    with refused("InvalidPermission.Duplicate") as caught:
        ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(80), tcp(22)])
    [call] = journal(aws, outcome="error")
    assert (call["status"], call["code"]) == (400, "InvalidPermission.Duplicate")
    assert call["message"] == caught.value.response["Error"]["Message"]
    assert call["rule_changes"] == []


def test_new_description_is_no_rule_change(aws, ec2):
    group = make_group(ec2, "web", tcp(22))
    described = tcp(22) | {"IpRanges": [{"CidrIp": "10.0.0.0/8", "Description": "office"}]}
    ec2.update_security_group_rule_descriptions_ingress(GroupId=group, IpPermissions=[described])
    [call] = journal(aws, operation="Update*")
    assert call["rule_changes"] == []


def test_operation_that_is_not_emulated_is_recorded(aws, ec2):
    with refused("InvalidAction"):
        ec2.describe_hosts()
    assert operations(aws, outcome="InvalidAction") == ["DescribeHosts"]


def test_rules_that_emr_adds_by_itself_are_recorded(aws, ec2, iam, emr):
    master, core = make_group(ec2, "master"), make_group(ec2, "core")
    make_cluster_roles(iam)
    groups = {"EmrManagedMasterSecurityGroup": master, "EmrManagedSlaveSecurityGroup": core}
    launch(emr, **groups)
    [transition] = journal(aws, operation="(transition)", resource=core)
    assert ("added", f"ingress tcp 0-65535 from {master}") in changes_of(transition)


def test_filters(aws, ec2, sts, other_aws):
    web, db = make_group(ec2, "web"), make_group(ec2, "db")
    rules = ec2.authorize_security_group_ingress(GroupId=db, IpPermissions=[tcp(5432, web)])
    sts.get_caller_identity()
    aws.client("ec2", region="eu-west-1").describe_vpcs()
    make_group(other_aws.client("ec2"))

    authorize = "AuthorizeSecurityGroupIngress"
    assert operations(aws, resource=web) == ["CreateSecurityGroup", authorize]
    assert operations(aws, resource=web[:-1]) == []
    assert operations(aws, resource="db") == ["CreateSecurityGroup", authorize]
    rule = rules["SecurityGroupRules"][0]["SecurityGroupRuleId"]
    assert operations(aws, resource=rule) == [authorize]
    assert operations(aws, operation="Create*") == ["CreateSecurityGroup"] * 2
    assert operations(aws, service="sts") == ["GetCallerIdentity"]
    assert operations(aws, region="eu-west-1") == ["DescribeVpcs"]
    assert operations(aws, limit=2) == ["GetCallerIdentity", "DescribeVpcs"]
    assert len(operations(aws, outcome="ok")) == 5
    assert operations(aws, outcome="error") == []


def test_polling_gives_only_what_is_new_even_across_a_reset(server, aws, ec2):
    ec2.describe_vpcs()
    last = server.control("GET", "requests?limit=1")["last"]
    assert operations(aws, after=last) == []
    ec2.describe_subnets()
    assert operations(aws, after=last) == ["DescribeSubnets"]
    server.control("POST", f"reset?account={aws.id}")
    ec2.describe_route_tables()
    assert operations(aws, after=last) == ["DescribeRouteTables"]


def flood(server, count, body):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    headers = {"X-Amz-Target": "ElasticMapReduce.ListClusters"}
    for _ in range(count):
        connection.request("POST", "/", json.dumps(body), headers)
        connection.getresponse().read()
    connection.close()


@pytest.mark.parametrize(
    ("count", "body", "kept"),
    [
        (10_050, {}, range(10_000, 10_001)),
        (30, {"ClusterStates": ["0" * 2000] * 300}, range(10, 15)),
    ],
    ids=["in entries", "in bytes"],
)
def test_journal_is_bounded(start_server, count, body, kept):
    server = start_server()
    flood(server, count, body)
    reply = server.control("GET", "requests")
    assert len(reply["requests"]) in kept
    assert reply["dropped"] + len(reply["requests"]) == count == reply["requests"][-1]["sequence"]


def test_large_parameters_are_summed_up(aws, emr):
    with refused("ValidationException"):
        emr.terminate_job_flows(JobFlowIds=["x" * 5000] + ["y"] * 499)
    ids = journal(aws)[0]["parameters"]["JobFlowIds"]
    assert (ids[0], ids[-1]) == ("(5000 bytes)", "(101 more)")


@pytest.mark.parametrize("scope", ["\xff\xfe/ec2", "us-east-1/\xff\xfe"])
def test_bytes_that_are_not_text_leave_the_journal_readable(server, aws, scope):
    headers = {
        "Authorization": f"AWS4-HMAC-SHA256 Credential={aws.id}/20250101/{scope}/aws4_request"
    }
    last = server.control("GET", "requests?limit=1")["last"]
    assert server.http("POST", "/", "Action=DescribeVpcs", headers).status == 400
    [call] = server.control("GET", f"requests?after={last}")["requests"]
    assert call["outcome"] == "error"
