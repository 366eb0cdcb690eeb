"""Revoking rules, by their properties and by id."""

import pytest
from group_helpers import (
    CIDR,
    NO_SUCH_RULE,
    Group,
    described,
    error_code,
    new_prefix_list,
    permission,
    tcp,
)

from support.expect import refused


def revoked_ids(reply):
    assert reply["Return"] is True
    return [rule["SecurityGroupRuleId"] for rule in reply.get("RevokedSecurityGroupRules", [])]


@pytest.mark.behaviour("sg-revoke-response", "sg-revoke-response-fields", "sg-revoke-echo-current")
def test_revoke_answers_with_the_rule_as_it_last_was(group, egress):
    rule_id = group.add(tcp(22, group.id, Description="old"), egress=egress)
    now = {
        "IpProtocol": "tcp",
        "FromPort": 80,
        "ToPort": 81,
        "ReferencedGroupId": group.id,
        "Description": "new",
    }
    group.modify(rule_id, **now)

    assert group.revoke_ids(rule_id, egress=egress)["RevokedSecurityGroupRules"] == [
        {"SecurityGroupRuleId": rule_id, "GroupId": group.id, "IsEgress": egress, **now}
    ]
    assert group.rules(egress) == group.permissions(egress) == []


@pytest.mark.behaviour("sg-revoke-one-source")
@pytest.mark.parametrize("description", [{}, {"Description": "office"}, {"Description": "other"}])
def test_one_source_goes_whatever_description_is_sent(group, description):
    group.authorize(tcp(22, CIDR, "::/0", Description="office"))
    group.revoke(tcp(22, CIDR, **description))
    assert group.permissions() == [described("tcp", 22, "::/0", Description="office")]


@pytest.mark.behaviour("sg-revoke-as-described")
def test_permissions_can_be_revoked_as_they_were_described(ec2, group, neighbour, egress):
    sources = (CIDR, "::/0", new_prefix_list(ec2), neighbour.id)
    group.authorize(
        tcp(22, *sources),
        permission("icmp", -1, *sources),
        permission("-1", None, *sources),
        egress=egress,
    )
    assert len(revoked_ids(group.revoke(*group.permissions(egress), egress=egress))) == 12
    assert group.permissions(egress) == []


@pytest.mark.behaviour("sg-revoke-all-ignores-ports")
@pytest.mark.parametrize("ports", [None, -1, 0, 22, (0, 65535), (5, 1)])
def test_all_protocols_match_whatever_the_ports(aws, group, egress, ports):
    rule_id = group.add(permission("-1", 0, CIDR), egress=egress)
    reply = group.revoke(permission("-1", ports, CIDR), egress=egress)
    assert revoked_ids(reply) == [rule_id]
    assert "UnknownIpPermissions" not in reply
    assert aws.notices("sg-all-protocol-drops-ports") == []


@pytest.mark.behaviour("sg-revoke-exact", "sg-revoke-miss", "sg-revoke-atomic")
def test_a_near_miss_revokes_nothing(group, neighbour, egress):
    stored = tcp((20, 30), CIDR)
    rule_id = group.add(stored, egress=egress)
    for miss in (tcp(22, CIDR), tcp((20, 30), "10.1.0.0/16"), permission("udp", (20, 30), CIDR)):
        with refused(*NO_SUCH_RULE):
            group.revoke(stored, miss, egress=egress)
    with refused(*NO_SUCH_RULE):
        group.revoke(stored, egress=not egress)
    with refused(*NO_SUCH_RULE):
        neighbour.revoke(stored, egress=egress)
    assert group.rule_ids(egress) == [rule_id]


@pytest.mark.behaviour("sg-revoke-miss-default-vpc")
def test_a_miss_in_the_default_vpc_succeeds_with_a_notice(aws, ec2):
    group = Group.create(ec2, "web")
    kept, hit = group.add(tcp((20, 30), CIDR)), group.add(tcp(443, "::/0"))
    reply = group.revoke(tcp(22, CIDR), tcp(443, "::/0"), tcp(80, "192.0.2.0/24"))

    assert revoked_ids(reply) == [hit]
    assert reply["UnknownIpPermissions"] == [
        described("tcp", 22, CIDR),
        described("tcp", 80, "192.0.2.0/24"),
    ]
    assert group.rule_ids() == [kept]
    near_miss, plain_miss = aws.notices("sg-revoke-miss-default-vpc")
    assert (near_miss["level"], plain_miss["level"]) == ("warning", "info")
    assert "tcp 20-30" in near_miss["message"]


def test_a_permission_without_a_source_matches_nothing(aws, group):
    rule_id = group.add(tcp(22, CIDR))
    assert revoked_ids(group.revoke(tcp(22))) == []
    assert group.rule_ids() == [rule_id]
    assert [n["id"] for n in aws.notices()] == ["sg-no-source-to-match"]


@pytest.mark.behaviour("sg-revoke-provider-default-egress")
def test_the_providers_first_two_revokes_raise_no_notice(aws, ec2, group):
    for new, second_outcome in [(group, NO_SUCH_RULE[0]), (Group.create(ec2, "web"), None)]:
        new.revoke(permission("-1", 0, "0.0.0.0/0"), egress=True)
        assert error_code(new.revoke, permission("-1", 0, "::/0"), egress=True) == second_outcome
        assert new.permissions(egress=True) == []
    assert aws.notices() == []


@pytest.mark.behaviour("sg-revoke-id-wrong-direction")
def test_a_rule_id_must_run_in_the_requests_direction(group):
    [rule_id] = group.rule_ids(egress=True)
    with refused(
        "InvalidParameterValue",
        f"The security group rule ID '{rule_id}' is an egress rule and may not be specified in a "
        "revoke-security-group-ingress request.",
    ):
        group.revoke_ids(rule_id)
    assert group.rule_ids(egress=True) == [rule_id]


@pytest.mark.behaviour("sg-revoke-id-other-group")
def test_a_rule_id_must_be_the_groups_own(group, neighbour):
    own, foreign = group.add(tcp(22, CIDR)), neighbour.add(tcp(22, CIDR))
    with refused("InvalidSecurityGroupRuleId.NotFound", containing=foreign):
        group.revoke_ids(own, foreign)
    assert (group.rule_ids(), neighbour.rule_ids()) == ([own], [foreign])

    assert revoked_ids(group.revoke_ids(own, own)) == [own]
    with refused("InvalidSecurityGroupRuleId.NotFound", containing=own):
        group.revoke_ids(own)


@pytest.mark.behaviour("sg-revoke-one-form")
def test_revoke_takes_permissions_or_ids(group):
    rule_id = group.add(tcp(22, CIDR))
    assert error_code(group.revoke) == "MissingParameter"
    assert (
        error_code(group.revoke, tcp(22, CIDR), SecurityGroupRuleIds=[rule_id])
        == "InvalidParameterCombination"
    )
    assert group.rule_ids() == [rule_id]


@pytest.mark.behaviour("sg-left-without-ingress")
@pytest.mark.parametrize(
    "remedy",
    [lambda group: group.authorize(tcp(80, CIDR)), Group.delete],
    ids=["new rule", "delete"],
)
def test_a_group_left_without_ingress_is_noticed_until_that_ends(aws, group, remedy):
    group.authorize(tcp(22, CIDR, "::/0"))
    group.revoke(tcp(22, CIDR))
    assert aws.notices() == []

    group.revoke(tcp(22, "::/0"))
    group.authorize(tcp(443, CIDR), egress=True)
    [notice] = aws.notices()
    assert (notice["id"], notice["level"], notice["resource"]) == (
        "sg-left-without-ingress",
        "info",
        group.id,
    )

    remedy(group)
    assert aws.notices() == []
