"""What Authorize makes of sources, duplicates and the flat parameters."""

import pytest
from group_helpers import (
    CIDR,
    LABEL_RULE,
    Group,
    described,
    error_code,
    new_prefix_list,
    permission,
    tcp,
)

from support.expect import refused


@pytest.mark.behaviour("sg-authorize-response", "sg-xml-rule")
def test_authorize_answers_with_the_new_rule(aws, group, egress):
    [rule] = group.authorize(tcp(443, CIDR, Description="https"), egress=egress)
    rule_id = rule["SecurityGroupRuleId"]
    assert rule == {
        "SecurityGroupRuleId": rule_id,
        "SecurityGroupRuleArn": f"arn:aws:ec2:us-east-1:{aws.id}:security-group-rule/{rule_id}",
        "GroupId": group.id,
        "GroupOwnerId": aws.id,
        "IsEgress": egress,
        "IpProtocol": "tcp",
        "FromPort": 443,
        "ToPort": 443,
        "CidrIpv4": CIDR,
        "Description": "https",
    }
    assert group.rules(egress) == [rule | {"Tags": []}]
    assert group.rules(not egress) == []
    assert aws.notices() == []


@pytest.mark.behaviour("sg-one-rule-per-source", "sg-ipv6-in-ipv4-vpc", "sg-describe-pair-same-vpc")
def test_each_source_is_a_rule_with_only_its_own_member(aws, ec2, group):
    prefix_list = new_prefix_list(ec2)
    group.authorize(tcp(22, CIDR, "2001:db8::/32", prefix_list, group.id))
    members = ("CidrIpv4", "CidrIpv6", "PrefixListId", "ReferencedGroupInfo")
    assert [{m: rule[m] for m in members if m in rule} for rule in group.rules()] == [
        {"CidrIpv4": CIDR},
        {"CidrIpv6": "2001:db8::/32"},
        {"PrefixListId": prefix_list},
        {"ReferencedGroupInfo": {"GroupId": group.id, "UserId": aws.id}},
    ]
    assert group.permissions()[0]["UserIdGroupPairs"] == [{"GroupId": group.id, "UserId": aws.id}]


@pytest.mark.behaviour("sg-no-source")
def test_a_permission_without_a_source_makes_no_rule(aws, group, egress):
    assert group.authorize(tcp(5432), egress=egress) == []
    assert len(group.authorize(tcp(5432) | {"IpRanges": []}, tcp(443, CIDR), egress=egress)) == 1

    assert group.permissions(egress) == [described("tcp", 443, CIDR)]
    [notice] = aws.notices()
    assert (notice["id"], notice["level"], notice["resource"]) == (
        "sg-no-source",
        "warning",
        group.id,
    )
    assert "tcp 5432" in notice["message"]


@pytest.mark.behaviour("sg-cidr-host-bits")
@pytest.mark.parametrize(
    ("sent", "stored"), [("100.68.0.18/18", "100.68.0.0/18"), ("2001:db8::1/64", "2001:db8::/64")]
)
def test_host_bits_are_cleared(aws, group, sent, stored):
    group.authorize(tcp(22, sent))
    assert group.permissions() == [described("tcp", 22, stored)]
    [notice] = aws.notices("sg-cidr-host-bits")
    assert notice["level"] == "warning"
    assert stored in notice["fix"]

    assert error_code(group.authorize, tcp(22, stored)) == "InvalidPermission.Duplicate"
    group.revoke(tcp(22, sent))
    assert group.permissions() == []


@pytest.mark.behaviour("sg-cidr-respelled")
def test_ipv6_is_stored_short_and_in_lower_case(aws, group):
    group.authorize(tcp(22, "2001:0DB8:0:0::/64"))
    assert group.permissions() == [described("tcp", 22, "2001:db8::/64")]
    assert [(n["id"], n["level"]) for n in aws.notices()] == [("sg-cidr-respelled", "info")]


@pytest.mark.behaviour("sg-cidr-malformed")
@pytest.mark.parametrize("block", ["0.0.0.0/33", "::/0", "203.0.113.5", "", "10.0.0.0/8 "])
def test_malformed_blocks_are_refused(group, block):
    for call in (group.authorize, group.revoke):
        with refused("InvalidParameterValue", f"CIDR block {block} is malformed"):
            call(tcp(22) | {"IpRanges": [{"CidrIp": block}]})
    assert group.permissions() == []


@pytest.mark.behaviour("sg-cidr-overlap")
def test_nested_blocks_are_both_kept(group):
    group.authorize(tcp(22, "10.42.0.0/16"))
    group.authorize(tcp(22, "10.42.1.0/24"))
    assert group.permissions() == [described("tcp", 22, "10.42.0.0/16", "10.42.1.0/24")]


@pytest.mark.behaviour("sg-rule-description-charset")
@pytest.mark.parametrize("text", ["it's", "é", "x" * 256], ids=["quote", "accent", "long"])
def test_bad_rule_descriptions_are_refused(group, text):
    with refused(
        "InvalidParameterValue", f"Invalid rule description. Valid descriptions are {LABEL_RULE}"
    ):
        group.authorize(tcp(22, CIDR, Description=text))
    assert group.permissions() == []


@pytest.mark.behaviour("sg-prefix-list-not-found")
@pytest.mark.parametrize("list_id", ["pl-0123456789abcdef0", "pl-corpvpn"])
def test_a_prefix_list_must_exist(group, list_id):
    with refused("InvalidPrefixListID.NotFound", f"The prefix list ID '{list_id}' does not exist"):
        group.authorize(tcp(22, list_id))
    assert group.permissions() == []


@pytest.mark.behaviour("sg-prefix-list-associations")
def test_a_prefix_list_knows_the_groups_that_name_it(ec2, group):
    list_id = new_prefix_list(ec2)

    def users():
        reply = ec2.get_managed_prefix_list_associations(PrefixListId=list_id)
        return [user["ResourceId"] for user in reply["PrefixListAssociations"]]

    group.authorize(tcp(443, list_id))
    assert users() == [group.id]
    group.revoke(tcp(443, list_id))
    assert users() == []


@pytest.mark.behaviour("sg-source-group-missing")
def test_a_source_group_must_exist(group):
    with refused("InvalidGroup.NotFound", containing="sg-12345678"):
        group.authorize(tcp(22, "sg-12345678"))
    assert group.permissions() == []


@pytest.mark.behaviour("sg-source-owner-ignored")
def test_a_wrong_owner_is_replaced_with_a_warning(aws, group):
    group.authorize(tcp(22, group.id, UserId=aws.id))
    assert aws.notices() == []
    group.authorize(tcp(80, group.id, UserId="999999999999"))
    assert group.permissions()[1] == described("tcp", 80, group.id, UserId=aws.id)
    assert [n["level"] for n in aws.notices("sg-source-owner-ignored")] == ["warning"]


@pytest.mark.behaviour(
    "sg-duplicate-stored", "sg-duplicate-all", "sg-duplicate-icmp", "sg-duplicate-other-protocol"
)
@pytest.mark.parametrize(
    ("first", "again", "words"),
    [
        (
            tcp(443, CIDR),
            tcp(443, CIDR, Description="x"),
            f"{CIDR}, TCP, from port: 443, to port: 443",
        ),
        (tcp(0, "::/0"), permission("Tcp", 0, "::/0"), "::/0, TCP, from port: 0, to port: 0"),
        (permission("-1", 0, CIDR), permission("ALL", 22, CIDR), f"{CIDR}, ALL"),
        (
            permission("icmp", -1, CIDR),
            permission("1", -1, CIDR),
            f"{CIDR}, ICMP, type: ALL, code: ALL",
        ),
        (permission("50", 0, CIDR), permission("50", None, CIDR), f"{CIDR}, protocol: 50"),
    ],
    ids=["tcp", "ipv6", "all", "icmp", "numbered"],
)
def test_a_stored_rule_cannot_be_authorized_again(group, egress, first, again, words):
    rule_id = group.add(first, egress=egress)
    with refused(
        "InvalidPermission.Duplicate", f'the specified rule "peer: {words}, ALLOW" already exists'
    ):
        group.authorize(again, egress=egress)
    assert group.rule_ids(egress) == [rule_id]


@pytest.mark.behaviour("sg-duplicate-group-peer", "sg-duplicate-atomic")
def test_one_duplicate_spoils_the_whole_request(aws, group):
    rule_id = group.add(tcp(22, group.id))
    with refused(
        "InvalidPermission.Duplicate", containing=f'"peer: {group.id}, TCP, from port: 22'
    ):
        group.authorize(permission("-1", 80, CIDR), tcp(22, group.id))
    assert group.rule_ids() == [rule_id]
    assert aws.notices() == []


@pytest.mark.behaviour("sg-duplicate-in-request")
def test_a_request_may_not_repeat_itself(group):
    for repeated in ([tcp(22, CIDR, CIDR)], [tcp(22, CIDR), permission("6", 22, "10.0.0.1/8")]):
        with refused("InvalidParameterValue", "The same permission must not appear multiple times"):
            group.authorize(*repeated)
    assert group.permissions() == []


@pytest.mark.behaviour("sg-flat-ingress")
def test_flat_parameters_name_one_ipv4_rule(aws, group):
    flat = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 23, "CidrIp": CIDR}
    group.call("authorize_security_group", **flat)
    assert group.permissions() == [described("tcp", (22, 23), CIDR)]
    assert aws.notices() == []
    assert error_code(group.authorize, tcp(80, CIDR), **flat) == "InvalidParameterCombination"

    group.call("revoke_security_group", **flat)
    assert group.permissions() == []


@pytest.mark.behaviour("sg-flat-source-name")
def test_a_flat_source_name_grants_tcp_udp_and_icmp(aws, ec2):
    group, source = Group.create(ec2, "web"), Group.create(ec2, "balancer")
    by_name = {"SourceSecurityGroupName": "balancer"}
    group.call("authorize_security_group", **by_name, IpProtocol="tcp", FromPort=80, ToPort=80)
    assert group.permissions() == [
        described(protocol, ports, source.id, UserId=aws.id)
        for protocol, ports in [("tcp", (0, 65535)), ("udp", (0, 65535)), ("icmp", -1)]
    ]
    assert [n["level"] for n in aws.notices("sg-flat-source-name")] == ["warning"]

    with refused("InvalidParameterCombination"):
        group.call("revoke_security_group", **by_name, IpProtocol="tcp")
    group.call("revoke_security_group", **by_name)
    assert group.permissions() == []


@pytest.mark.behaviour("sg-by-name-default-vpc-only")
def test_a_pair_may_name_a_group_of_the_default_vpc(aws, ec2):
    group = Group.create(ec2, "web")
    group.authorize(tcp(80) | {"UserIdGroupPairs": [{"GroupName": "web"}]})
    assert group.permissions() == [described("tcp", 80, group.id, UserId=aws.id)]


@pytest.mark.behaviour("sg-flat-owner-only", "sg-flat-no-source")
def test_flat_parameters_need_a_source(group):
    with refused("MissingParameter", "Source group ID missing."):
        group.call("authorize_security_group", SourceSecurityGroupOwnerId="123456789012")
    with refused(
        "MissingParameter",
        "Missing source specification: include source security group or CIDR information",
    ):
        group.call("authorize_security_group", IpProtocol="tcp", FromPort=22, ToPort=22)


@pytest.mark.behaviour("sg-flat-egress")
@pytest.mark.parametrize("operation", ["authorize_security_group", "revoke_security_group"])
def test_egress_has_no_flat_parameters(group, operation):
    with refused("UnknownParameter", "The parameter CidrIp is not recognized"):
        group.call(operation, egress=True, IpProtocol="-1", CidrIp="0.0.0.0/0")
    assert len(group.rules(egress=True)) == 1
