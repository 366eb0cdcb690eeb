"""The quotas on rules and groups, and --relax."""

import pytest
from group_helpers import (
    CIDR,
    Group,
    blocks,
    error_code,
    filters,
    names_found,
    new_prefix_list,
    tcp,
)

from support.expect import refused

FULL = (
    "RulesPerSecurityGroupLimitExceeded",
    "The maximum number of rules per security group has been reached.",
)


@pytest.mark.behaviour("sg-quota-rules", "sg-quota-values")
def test_sixty_rules_for_each_direction_and_family(aws, group):
    group.authorize(tcp(22, *blocks(59)))
    group.authorize(tcp(80, CIDR))
    with refused(*FULL):
        group.authorize(tcp(443, CIDR))
    assert len(group.rules()) == 60
    assert "--relax sg-quota-rules" in aws.notices("sg-quota-rules")[0]["fix"]

    group.authorize(tcp(443, "::/0"))
    group.authorize(tcp(443, CIDR), egress=True)
    group.revoke(tcp(80, CIDR))
    group.authorize(tcp(443, CIDR))
    assert len(group.rules()) == 61


@pytest.mark.behaviour("sg-quota-atomic")
@pytest.mark.parametrize("stored", [0, 59])
def test_a_request_that_passes_the_quota_adds_nothing(group, stored):
    group.authorize(tcp(22, *blocks(stored)))
    with refused(*FULL):
        group.authorize(tcp(80, *blocks(61 - stored)))
    assert len(group.rules()) == stored


@pytest.mark.behaviour("sg-quota-group-source")
@pytest.mark.parametrize(
    "others", [blocks(60), [f"2001:db8:{n + 1}::/48" for n in range(60)]], ids=["ipv4", "ipv6"]
)
def test_a_source_group_counts_in_both_families(group, others):
    group.authorize(tcp(22, *others))
    with refused(*FULL):
        group.authorize(tcp(22, group.id))


@pytest.mark.behaviour("sg-quota-prefix-list")
def test_a_prefix_list_counts_as_its_maximum(ec2, group):
    rule_id = group.add(tcp(22, new_prefix_list(ec2, 60)))
    group.authorize(tcp(22, new_prefix_list(ec2, 60, "IPv6")))
    with refused(*FULL):
        group.authorize(tcp(22, CIDR))
    with refused(*FULL):
        group.modify(rule_id, **tcp(22), PrefixListId=new_prefix_list(ec2, 61))

    group.modify(rule_id, **tcp(22), PrefixListId=new_prefix_list(ec2, 59))
    assert len(group.authorize(tcp(22, CIDR))) == 1


@pytest.mark.behaviour("sg-quota-prefix-list")
@pytest.mark.parametrize(
    ("name", "weight"), [("us-east-1.s3", 1), ("global.cloudfront.origin-facing", 55)]
)
def test_aws_prefix_lists_have_fixed_weights(ec2, group, name, weight):
    wanted = filters({"prefix-list-name": f"com.amazonaws.{name}"})
    [found] = ec2.describe_managed_prefix_lists(Filters=wanted)["PrefixLists"]
    group.authorize(tcp(443, found["PrefixListId"], *blocks(60 - weight)))
    with refused(*FULL):
        group.authorize(tcp(22, CIDR))


def test_a_relaxed_rule_quota_is_a_notice_up_to_the_most_that_aws_grants(start_server):
    aws = start_server("--relax", "sg-quota-rules").account()
    group = Group.create(aws.client("ec2"), "web")
    assert len(group.authorize(tcp(22, *blocks(1000)))) == 1000
    assert [(n["id"], n["level"]) for n in aws.notices()] == [("sg-quota-rules", "info")]
    with refused(*FULL):
        group.authorize(tcp(80, CIDR))


@pytest.mark.behaviour("sg-quota-groups")
@pytest.mark.parametrize("relaxed", [False, True])
def test_a_region_holds_2500_groups(start_server, relaxed):
    server = start_server(*(["--relax", "sg-quota-groups"] if relaxed else []))
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for number in range(2498):  # Without boto3, which would take many seconds.
        body = (
            f"Action=CreateSecurityGroup&Version=2016-11-15&GroupName=g{number}&GroupDescription=d"
        )
        assert server.http("POST", "/", body, form).status == 200
    aws = server.account("test")
    ec2 = aws.client("ec2")
    Group.create(ec2, "last").delete()
    Group.create(ec2, "last")
    assert aws.notices() == []

    assert error_code(Group.create, ec2, "extra") == (
        None if relaxed else "SecurityGroupLimitExceeded"
    )
    assert names_found(ec2, {"group-name": "extra"}) == ["extra"] * relaxed
    assert [n["id"] for n in aws.notices()] == ["sg-quota-groups"]
    assert error_code(Group.create, aws.client("ec2", "eu-west-1"), "extra") is None
