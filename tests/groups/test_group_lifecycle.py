"""Creating and deleting groups."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from group_helpers import (
    CIDR,
    LABEL_RULE,
    Group,
    described,
    error_code,
    names_found,
    new_interface,
    new_vpc,
    tcp,
)

from support.expect import refused

ALLOW_ALL = described("-1", None, "0.0.0.0/0")


@pytest.mark.behaviour("sg-create-response", "sg-xml-group", "sg-describe-empty-members")
def test_a_new_group_reads_back_whole(aws, ec2, vpc):
    reply = ec2.create_security_group(GroupName="web", Description="tier: web", VpcId=vpc)
    group_id = reply["GroupId"]
    arn = f"arn:aws:ec2:us-east-1:{aws.id}:security-group/{group_id}"

    assert re.fullmatch("sg-[0-9a-f]{17}", group_id)
    assert reply["SecurityGroupArn"] == arn
    assert "Tags" not in reply
    assert Group(ec2, group_id).describe() == {
        "GroupId": group_id,
        "GroupName": "web",
        "Description": "tier: web",
        "VpcId": vpc,
        "OwnerId": aws.id,
        "SecurityGroupArn": arn,
        "IpPermissions": [],
        "IpPermissionsEgress": [ALLOW_ALL],
    }
    assert aws.notices() == []


@pytest.mark.behaviour("sg-create-default-vpc")
def test_a_group_goes_into_the_default_vpc_unless_told_otherwise(ec2, default_vpc):
    assert Group.create(ec2, "web").describe()["VpcId"] == default_vpc


@pytest.mark.behaviour("sg-create-vpc-missing")
def test_a_group_needs_a_vpc_that_exists(ec2):
    with refused("InvalidVpcID.NotFound", "The vpc ID 'vpc-12345678' does not exist"):
        Group.create(ec2, "web", "vpc-12345678")
    assert names_found(ec2, {}) == ["default"]


@pytest.mark.behaviour("sg-default-egress")
def test_the_default_egress_is_a_rule_like_any_other(group):
    [rule] = group.rules(egress=True)
    assert (rule["IpProtocol"], rule["FromPort"], rule["CidrIpv4"]) == ("-1", -1, "0.0.0.0/0")
    assert "Description" not in rule

    group.revoke_ids(rule["SecurityGroupRuleId"], egress=True)
    assert group.permissions(egress=True) == []


@pytest.mark.behaviour("sg-default-egress-ipv6")
def test_the_default_egress_covers_ipv6_where_the_vpc_has_it(ec2):
    group = Group.create(ec2, "web", new_vpc(ec2, AmazonProvidedIpv6CidrBlock=True))
    assert group.permissions(egress=True) == [described("-1", None, "0.0.0.0/0", "::/0")]
    assert len(group.rules(egress=True)) == 2


@pytest.mark.behaviour("sg-ipv6-egress-on-associate")
def test_an_ipv6_block_opens_only_groups_with_untouched_egress(aws, ec2, vpc, group, neighbour):
    neighbour.authorize(tcp(443, CIDR), egress=True)
    ec2.associate_vpc_cidr_block(VpcId=vpc, AmazonProvidedIpv6CidrBlock=True)

    assert group.permissions(egress=True) == [described("-1", None, "0.0.0.0/0", "::/0")]
    assert neighbour.permissions(egress=True) == [ALLOW_ALL, described("tcp", 443, CIDR)]
    assert [n["resource"] for n in aws.notices("sg-ipv6-egress-on-associate")] == [group.id]


@pytest.mark.behaviour("sg-vpc-default-group")
def test_a_vpc_comes_with_a_group_that_admits_itself(aws, ec2, vpc):
    default = Group.default_of(ec2, vpc)
    assert default.describe()["Description"] == "default VPC security group"
    assert default.permissions() == [described("-1", None, default.id, UserId=aws.id)]
    assert default.permissions(egress=True) == [ALLOW_ALL]


@pytest.mark.behaviour("sg-name-charset")
def test_names_and_descriptions_take_the_whole_documented_set(ec2, vpc):
    text = "aZ09 ._-:/()#,@[]+=&;{}!$*".ljust(255, "x")
    group = Group.create(ec2, text, vpc, Description=text).describe()
    assert (group["GroupName"], group["Description"]) == (text, text)


@pytest.mark.behaviour("sg-name-charset", "sg-name-sg-prefix", "sg-name-reserved")
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("it's", f"Invalid security group name. Valid names are non-empty {LABEL_RULE}"),
        ("x" * 256, f"Invalid security group name. Valid names are non-empty {LABEL_RULE}"),
        ("   ", f"Invalid security group name. Valid names are non-empty {LABEL_RULE}"),
        (
            "sg-web",
            "Value (sg-web) for parameter GroupName is invalid. Group names may not be in the "
            "format sg-*.",
        ),
        ("default", "Cannot use reserved security group name: default"),
    ],
    ids=["quote", "long", "blank", "prefix", "reserved"],
)
def test_bad_names_are_refused(ec2, vpc, name, message):
    with refused("InvalidParameterValue", message):
        Group.create(ec2, name, vpc)
    assert names_found(ec2, {"vpc-id": vpc}) == ["default"]


@pytest.mark.behaviour("sg-description-charset", "sg-description-non-ascii")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a > b", f"Invalid security group description. Valid descriptions are {LABEL_RULE}"),
        ("x" * 256, f"Invalid security group description. Valid descriptions are {LABEL_RULE}"),
        (
            "café",
            "Value (café) for parameter GroupDescription is invalid. Character sets beyond "
            "ASCII are not supported.",
        ),
    ],
    ids=["angle", "long", "accent"],
)
def test_bad_descriptions_are_refused(ec2, vpc, text, message):
    with refused("InvalidParameterValue", message):
        Group.create(ec2, "web", vpc, Description=text)
    assert names_found(ec2, {"vpc-id": vpc}) == ["default"]


@pytest.mark.behaviour("sg-description-required")
def test_a_description_is_required(aws):
    with refused("MissingParameter", "The request must contain the parameter GroupDescription"):
        aws.client("ec2", validate=False).create_security_group(GroupName="web")


@pytest.mark.behaviour("sg-name-trailing-space")
def test_trailing_spaces_are_cut_from_a_name(aws, ec2, vpc):
    group = Group.create(ec2, "web  ", vpc)
    assert group.describe()["GroupName"] == "web"
    [notice] = aws.notices("sg-name-trailing-space")
    assert (notice["level"], notice["resource"]) == ("warning", group.id)


@pytest.mark.behaviour("sg-name-duplicate", "sg-name-case-insensitive")
@pytest.mark.parametrize("name", ["web", "WEB"])
def test_a_name_is_taken_within_its_vpc_until_the_group_goes(ec2, vpc, other_vpc, group, name):
    with refused(
        "InvalidGroup.Duplicate", f"The security group '{name}' already exists for VPC '{vpc}'"
    ):
        Group.create(ec2, name, vpc)
    Group.create(ec2, name, other_vpc)

    group.delete()
    assert Group.create(ec2, name, vpc).id != group.id


@pytest.mark.behaviour("sg-name-duplicate")
def test_one_of_five_racing_creates_wins(ec2, vpc):
    with ThreadPoolExecutor(5) as pool:
        codes = list(pool.map(lambda _: error_code(Group.create, ec2, "web", vpc), range(5)))
    assert sorted(codes, key=str) == ["InvalidGroup.Duplicate"] * 4 + [None]
    assert names_found(ec2, {"vpc-id": vpc, "group-name": "web"}) == ["web"]


@pytest.mark.behaviour("sg-delete-response", "sg-delete-takes-rules")
def test_a_deleted_group_takes_its_rules_along(ec2, vpc, group):
    rule_id = group.add(tcp(22, CIDR))
    reply = group.delete()

    assert (reply["Return"], reply["GroupId"]) == (True, group.id)
    assert names_found(ec2, {"vpc-id": vpc}) == ["default"]
    with refused("InvalidSecurityGroupRuleId.NotFound"):
        ec2.describe_security_group_rules(SecurityGroupRuleIds=[rule_id])


@pytest.mark.behaviour("sg-delete-default")
def test_a_default_group_goes_only_with_its_vpc(ec2, vpc):
    default = Group.default_of(ec2, vpc)
    with refused(
        "CannotDelete",
        f'the specified group: "{default.id}" name: "default" cannot be deleted by a user',
    ):
        default.delete()
    assert names_found(ec2, {"group-id": default.id}) == ["default"]

    ec2.delete_vpc(VpcId=vpc)
    assert names_found(ec2, {"group-id": default.id}) == []


@pytest.mark.behaviour("sg-delete-in-use")
def test_an_interface_holds_its_group(aws, ec2, vpc, group):
    interface = new_interface(ec2, vpc, group)
    with refused("DependencyViolation", f"resource {group.id} has a dependent object"):
        group.delete()
    assert interface in aws.notices("sg-delete-referenced")[0]["message"]

    ec2.delete_network_interface(NetworkInterfaceId=interface)
    group.delete()
    assert aws.notices() == []


@pytest.mark.behaviour("sg-delete-referenced")
def test_a_neighbours_rule_holds_a_group(aws, group, neighbour, egress):
    rule_id = group.add(tcp(22, neighbour.id), egress=egress)
    with refused("DependencyViolation", f"resource {neighbour.id} has a dependent object"):
        neighbour.delete()
    assert group.id in aws.notices("sg-delete-referenced")[0]["message"]

    group.revoke_ids(rule_id, egress=egress)
    assert neighbour.delete()["Return"]


@pytest.mark.behaviour("sg-delete-referenced")
def test_groups_that_name_each_other_hold_each_other(group, neighbour):
    group.authorize(tcp(22, neighbour.id))
    neighbour.authorize(tcp(22, group.id))
    assert error_code(group.delete) == error_code(neighbour.delete) == "DependencyViolation"


@pytest.mark.behaviour("sg-delete-self-reference")
def test_a_groups_own_rules_do_not_hold_it(ec2, group):
    group.authorize(tcp(22, group.id))
    group.delete()
    assert names_found(ec2, {"group-id": group.id}) == []


def test_accounts_and_regions_do_not_see_each_others_groups(aws, other_aws, group):
    for ec2 in (other_aws.client("ec2"), aws.client("ec2", "eu-west-1")):
        assert error_code(Group(ec2, group.id).delete) == "InvalidGroup.NotFound"
        assert Group(ec2, group.id).rules(egress=True) == []
