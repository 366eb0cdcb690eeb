"""How groups and rules are listed, filtered and paged."""

import pytest
from group_helpers import (
    CIDR,
    Group,
    blocks,
    described,
    error_code,
    filters,
    names_found,
    new_prefix_list,
    permission,
    tagged,
    tcp,
)

from support.expect import refused


@pytest.mark.behaviour("sg-describe-grouping")
def test_rules_fold_by_protocol_and_ports_however_they_came(aws, ec2, group):
    prefix_list = new_prefix_list(ec2)
    group.authorize(tcp(8000, CIDR), permission("udp", (448, 531), "::/0"))
    group.authorize(
        permission("17", (448, 531), group.id), tcp(8000, "192.0.2.0/24"), tcp(8000, prefix_list)
    )
    assert group.permissions() == [
        described("tcp", 8000, CIDR, "192.0.2.0/24", prefix_list),
        described("udp", (448, 531), "::/0")
        | {"UserIdGroupPairs": [{"GroupId": group.id, "UserId": aws.id}]},
    ]


@pytest.mark.behaviour("sg-describe-permission-order", "sg-describe-source-order")
def test_nothing_is_sorted(group):
    group.authorize(tcp(80, "172.0.0.0/32", "10.0.0.0/32"), tcp(22, CIDR), tcp(443, CIDR))
    assert group.permissions() == [
        described("tcp", 80, "172.0.0.0/32", "10.0.0.0/32"),
        described("tcp", 22, CIDR),
        described("tcp", 443, CIDR),
    ]


def test_ids_and_names_add_up_and_filters_narrow_them(ec2, group):
    Group.create(ec2, "named")
    both = {"GroupIds": [group.id, group.id], "GroupNames": ["named"]}
    for narrowing, names in [({}, ["web", "named"]), ({"group-name": "n*"}, ["named"])]:
        found = ec2.describe_security_groups(**both, Filters=filters(narrowing))["SecurityGroups"]
        assert [group["GroupName"] for group in found] == names


@pytest.mark.behaviour("sg-filter-names", "sg-filter-no-match")
def test_each_filter_on_a_group(aws, ec2, vpc, neighbour):
    tags = tagged("security-group", Tier="front")
    group = Group.create(ec2, "web", vpc, Description="the front", TagSpecifications=tags)
    for name, value, names in [
        ("description", "the front", ["web"]),
        ("group-id", group.id, ["web"]),
        ("group-name", "web", ["web"]),
        ("owner-id", aws.id, ["default", "default", "neighbour", "web"]),
        ("vpc-id", vpc, ["default", "neighbour", "web"]),
        ("tag:Tier", "front", ["web"]),
        ("tag-key", "Tier", ["web"]),
    ]:
        assert names_found(ec2, {name: value}) == names, name
        assert names_found(ec2, {name: f"{value}0"}) == [], name


@pytest.mark.behaviour("sg-filter-names")
def test_each_filter_on_rules_looks_in_its_own_direction(aws, ec2, group, neighbour, egress):
    prefix_list = new_prefix_list(ec2)
    group.authorize(
        permission("udp", (53, 54), CIDR, "2001:db8::/32", prefix_list, neighbour.id), egress=egress
    )
    own, opposite = ("egress.", "") if egress else ("", "egress.")
    for field, value in {
        "cidr": CIDR,
        "ipv6-cidr": "2001:db8::/32",
        "prefix-list-id": prefix_list,
        "group-id": neighbour.id,
        "group-name": "neighbour",
        "user-id": aws.id,
        "protocol": "udp",
        "from-port": "53",
        "to-port": "54",
    }.items():
        for prefix, sought, names in [
            (own, value, ["web"]),
            (own, f"{value}0", []),
            (opposite, value, []),
        ]:
            wanted = {f"{prefix}ip-permission.{field}": sought, "description": "for a test"}
            assert names_found(ec2, wanted) == names, wanted


@pytest.mark.behaviour("sg-filter-logic")
def test_filters_are_anded_and_values_ored(ec2, vpc, other_vpc, group, neighbour):
    Group.create(ec2, "web", other_vpc)
    assert names_found(ec2, {"group-name": "web"}) == ["web", "web"]
    assert names_found(ec2, {"group-name": ["neighbour", "web"], "vpc-id": vpc}) == [
        "web",
        "neighbour",
    ]
    assert names_found(ec2, {"group-name": "WEB"}) == []


@pytest.mark.behaviour("sg-filter-across-rules", "sg-filter-cidr-as-text")
def test_rule_filters_match_text_and_need_not_match_one_rule(ec2, group):
    group.authorize(tcp(22, CIDR), tcp((440, 450), "0.0.0.0/0"))
    assert names_found(ec2, {"ip-permission.to-port": "22", "ip-permission.cidr": "0.0.0.0/0"}) == [
        "web"
    ]
    assert names_found(ec2, {"ip-permission.cidr": "10.1.0.0/16"}) == []
    assert names_found(ec2, {"ip-permission.to-port": "443"}) == []


@pytest.mark.behaviour("sg-filter-wildcards")
def test_wildcards(ec2, vpc):
    for name in ("db", "db1", "db12", "db*"):
        Group.create(ec2, name, vpc)
    assert names_found(ec2, {"group-name": "db*"}) == ["db", "db1", "db12", "db*"]
    assert names_found(ec2, {"group-name": "db?"}) == ["db", "db1", "db*"]
    assert names_found(ec2, {"group-name": r"db\*"}) == ["db*"]


@pytest.mark.behaviour(
    "sg-filter-unknown-name", "sg-filter-value-limit", "sg-filter-vpc-id-bad-value"
)
def test_bad_filters_are_refused(ec2):
    with refused("InvalidParameterValue", "The filter 'Group-Name' is invalid"):
        names_found(ec2, {"Group-Name": "web"})
    with refused(
        "FilterLimitExceeded",
        "The maximum number of filter values specified on a single call is 200",
    ):
        names_found(ec2, {"group-name": [str(n) for n in range(201)]})
    with refused("InvalidParameterValue", "vpc-id"):
        names_found(ec2, {"vpc-id": "dev"})


def rule_ids_found(ec2, named, **more):
    reply = ec2.describe_security_group_rules(Filters=filters(named), **more)
    return [rule["SecurityGroupRuleId"] for rule in reply["SecurityGroupRules"]]


@pytest.mark.behaviour("sg-rules-filter-names")
def test_each_filter_on_the_rule_view(ec2, group, neighbour):
    ssh = group.add(tcp(22, CIDR), TagSpecifications=tagged("security-group-rule", Name="ssh"))
    web = neighbour.add(tcp(80, CIDR), TagSpecifications=tagged("security-group-rule", Name="web"))
    outbound = group.rule_ids(egress=True) + neighbour.rule_ids(egress=True)

    assert rule_ids_found(ec2, {"group-id": [neighbour.id, group.id, group.id]}) == [
        *outbound,
        ssh,
        web,
    ]
    assert rule_ids_found(ec2, {"security-group-rule-id": [web, "sgr-12345678"]}) == [web]
    assert rule_ids_found(ec2, {"tag:Name": ["web", "ssh"]}) == [ssh, web]
    assert rule_ids_found(ec2, {"tag:Name": "s*"}) == [ssh]
    assert rule_ids_found(ec2, {"tag:Name": "web", "group-id": group.id}) == []
    assert rule_ids_found(ec2, {"group-id": group.id}, SecurityGroupRuleIds=[web, ssh]) == [ssh]
    for name in ("vpc-id", "group-name", "is-egress"):
        assert error_code(rule_ids_found, ec2, {name: "x"}) == "InvalidParameterValue"


@pytest.mark.behaviour("sg-rules-filter-malformed", "sg-rules-filter-unknown-group")
def test_the_rule_view_checks_only_the_form_of_a_group_id(ec2):
    with refused("InvalidGroupId.Malformed", "The security group ID 'foobar' is malformed"):
        rule_ids_found(ec2, {"group-id": "foobar"})
    assert rule_ids_found(ec2, {"group-id": "sg-12345678"}) == []


def assert_pages(call, member, sizes, **request):
    """Pages of five have these sizes, and add up to the answer without MaxResults."""
    whole = call(**request)
    pages = [call(**request, MaxResults=5)]
    while "NextToken" in pages[-1]:
        pages.append(call(**request, MaxResults=5, NextToken=pages[-1]["NextToken"]))
    assert "NextToken" not in whole
    assert [len(page[member]) for page in pages] == sizes
    assert [item for page in pages for item in page[member]] == whole[member]


@pytest.mark.behaviour("sg-page-limits")
def test_pages_of_groups(ec2, vpc, other_vpc):
    for number in range(9):
        Group.create(ec2, f"group-{number}", vpc)
        if number % 4 == 0:
            shared = Group.create(ec2, f"shared-{number}", other_vpc)
            ec2.associate_security_group_vpc(GroupId=shared.id, VpcId=vpc)
    assert_pages(
        ec2.describe_security_groups, "SecurityGroups", [5, 5], Filters=filters({"vpc-id": vpc})
    )
    assert_pages(ec2.get_security_groups_for_vpc, "SecurityGroupForVpcs", [5, 5, 3], VpcId=vpc)


@pytest.mark.behaviour("sg-page-limits")
def test_pages_of_rules(ec2, group):
    for port, count in [(22, 58), (80, 12)]:
        tags = tagged("security-group-rule", Port=str(port))
        group.authorize(tcp(port, *blocks(count)), TagSpecifications=tags, egress=port == 80)
    for named, sizes in [
        ({}, [5] * 15),
        ({"group-id": group.id}, [5] * 14 + [1]),
        ({"tag:Port": ["80", "22"]}, [5] * 14),
    ]:
        assert_pages(
            ec2.describe_security_group_rules, "SecurityGroupRules", sizes, Filters=filters(named)
        )


@pytest.mark.behaviour("sg-page-limits", "sg-page-too-large")
def test_page_sizes_have_limits(aws, vpc):
    ec2 = aws.client("ec2", validate=False)
    with refused(
        "InvalidParameterValue",
        "Value ( 1001 ) for parameter maxResults is invalid. Expecting a value smaller than 1000.",
    ):
        ec2.describe_security_groups(MaxResults=1001)
    for call, request, most in [
        (ec2.describe_security_groups, {}, 1000),
        (ec2.describe_security_group_rules, {}, 1000),
        (ec2.describe_security_group_vpc_associations, {}, 1000),
        (ec2.get_security_groups_for_vpc, {"VpcId": vpc}, 1000),
        (ec2.describe_stale_security_groups, {"VpcId": vpc}, 255),
    ]:
        codes = [error_code(call, **request, MaxResults=size) for size in (4, 5, most, most + 1)]
        assert codes == ["InvalidParameterValue", None, None, "InvalidParameterValue"]


@pytest.mark.behaviour("sg-page-with-ids", "sg-page-bad-token")
def test_bad_paging_is_refused(ec2, group):
    with refused(
        "InvalidParameterCombination",
        "The parameter securityGroupIdSet cannot be used with the parameter maxResults",
    ):
        ec2.describe_security_groups(GroupIds=[group.id], MaxResults=5)
    with refused(
        "InvalidParameterValue",
        "Value ( junk ) for parameter NextToken is invalid. The token is invalid.",
    ):
        ec2.describe_security_groups(NextToken="junk")


@pytest.mark.behaviour("sg-eventual-consistency")
def test_under_lag_new_groups_and_rules_can_be_changed_but_not_seen(start_server):
    ec2 = start_server("--consistency-lag", 60_000).account().client("ec2")
    [default] = ec2.describe_security_groups()["SecurityGroups"]
    old, new = Group(ec2, default["GroupId"]), Group.create(ec2, "new")
    new.authorize(tcp(22, CIDR))
    rule_id = old.add(tcp(22, CIDR))

    assert error_code(new.describe) == "InvalidGroup.NotFound"
    assert ec2.describe_security_groups()["SecurityGroups"] == [default]
    assert names_found(ec2, {"ip-permission.cidr": CIDR}) == []
    assert len(rule_ids_found(ec2, {})) == 2
    with refused("InvalidSecurityGroupRuleId.NotFound"):
        ec2.describe_security_group_rules(SecurityGroupRuleIds=[rule_id])
