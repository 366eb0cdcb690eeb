"""Tags on groups and rules."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from group_helpers import (
    CIDR,
    Group,
    error_code,
    filters,
    names_found,
    new_vpc,
    tagged,
    tcp,
)

from support.expect import refused


def tag(group, tags):
    pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
    group.ec2.create_tags(Resources=[group.id], Tags=pairs)


def tags_of(group):
    return {tag["Key"]: tag["Value"] for tag in group.describe().get("Tags", [])}


@pytest.mark.behaviour("sg-tag-on-create")
def test_groups_and_rules_are_tagged_as_they_are_made(ec2, vpc):
    tags = [{"Key": "Name", "Value": "web"}]
    reply = ec2.create_security_group(
        GroupName="web",
        Description="web",
        VpcId=vpc,
        TagSpecifications=tagged("security-group", Name="web"),
    )
    group = Group(ec2, reply["GroupId"])
    rules = group.authorize(
        tcp(22, CIDR, "::/0"), TagSpecifications=tagged("security-group-rule", Name="web")
    )

    assert reply["Tags"] == group.describe()["Tags"] == tags
    assert [rule["Tags"] for rule in rules + group.rules()] == [tags] * 4


@pytest.mark.behaviour("sg-tag-on-create")
def test_tags_for_another_type_spoil_the_request(ec2, vpc, group):
    wrong = {"TagSpecifications": tagged("vpc", Name="web")}
    assert error_code(Group.create, ec2, "other", vpc, **wrong) == "InvalidParameterValue"
    assert error_code(group.authorize, tcp(22, CIDR), **wrong) == "InvalidParameterValue"
    assert (names_found(ec2, {"group-name": "other"}), group.rules()) == ([], [])


def test_a_rule_keeps_its_tags_through_a_modification(ec2, group):
    rule_id = group.add(tcp(22, CIDR))
    ec2.create_tags(Resources=[rule_id], Tags=[{"Key": "Name", "Value": "ssh"}])
    group.modify(rule_id, **tcp(2222), CidrIpv4=CIDR)
    assert group.rules()[0]["Tags"] == [{"Key": "Name", "Value": "ssh"}]

    ec2.delete_tags(Resources=[rule_id], Tags=[{"Key": "Name"}])
    assert group.rules()[0]["Tags"] == []


@pytest.mark.behaviour("sg-tag-limit")
def test_fifty_tags_can_be_overwritten_but_not_added_to(group):
    fifty = {f"key{number}": "old" for number in range(50)}
    tag(group, fifty)
    tag(group, {"key0": "new"})
    with refused("TagLimitExceeded", "The resultant tag set must not have more than 50 user tags."):
        tag(group, {"extra": ""})
    assert tags_of(group) == fifty | {"key0": "new"}


@pytest.mark.behaviour("sg-tag-reserved")
def test_aws_keys_are_reserved(group):
    with refused(
        "InvalidParameterValue",
        "Value ( aws:x ) for parameter key is invalid. Tag keys starting with 'aws:' are "
        "reserved for internal use",
    ):
        tag(group, {"fine": "", "aws:x": ""})
    assert tags_of(group) == {}


@pytest.mark.behaviour("sg-tag-bad-id")
def test_a_made_up_id_cannot_be_tagged(ec2):
    with refused("InvalidID", "The ID 'vpc-0123456789abcdef0' is not valid"):
        ec2.create_tags(Resources=["vpc-0123456789abcdef0"], Tags=[{"Key": "a", "Value": "b"}])


@pytest.mark.behaviour("sg-tag-rules")
def test_any_text_within_the_lengths_is_kept(group):
    tags = {"k" * 128: "v" * 256, "name": "", "Name": "café 東京 #!? <&>"}
    tag(group, tags)
    key, value = "k" * 129, "v" * 257
    with refused(
        "InvalidParameterValue",
        f"Value ( {key} ) for parameter key is invalid. Tag key exceeds the maximum length of "
        "128 characters",
    ):
        tag(group, {key: ""})
    with refused(
        "InvalidParameterValue",
        f"Value ( {value} ) for parameter value is invalid. Tag value exceeds the maximum "
        "length of 256 characters",
    ):
        tag(group, {"long": value})
    assert tags_of(group) == tags


@pytest.mark.behaviour("sg-tag-delete")
def test_a_value_narrows_a_deletion_and_no_tags_widen_it(ec2, group):
    tag(group, {"a": "1", "b": "2", "c": "3", "d": "4"})
    named = [{"Key": "a"}, {"Key": "b", "Value": ""}, {"Key": "c", "Value": "3"}]
    ec2.delete_tags(Resources=[group.id], Tags=named)
    assert tags_of(group) == {"b": "2", "d": "4"}
    ec2.delete_tags(Resources=[group.id])
    assert tags_of(group) == {}


@pytest.mark.behaviour("sg-tag-concurrent")
def test_racing_tags_lose_no_update(group):
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda key: tag(group, {key: "own", "shared": key}), "abcde"))
    tags = tags_of(group)
    assert tags.pop("shared") in "abcde"
    assert tags == dict.fromkeys("abcde", "own")


@pytest.mark.behaviour("sg-tag-paging")
def test_one_resources_tags_come_whole_but_a_search_is_paged(ec2, group):
    keys = [f"key{number}" for number in range(20)]
    tag(group, dict.fromkeys(keys, "value"))
    whole = ec2.describe_tags(Filters=filters({"resource-id": group.id}), MaxResults=5)
    assert (len(whole["Tags"]), whole.get("NextToken")) == (20, None)

    search = {"Filters": filters({"key": keys[:10]}), "MaxResults": 5}
    first = ec2.describe_tags(**search)
    second = ec2.describe_tags(**search, NextToken=first["NextToken"])
    assert [[row["Key"] for row in page["Tags"]] for page in (first, second)] == [
        keys[:5],
        keys[5:10],
    ]
    with refused(
        "InvalidParameterValue",
        "Value ( 4 ) for parameter maxResults is invalid. Expecting a value greater than 5.",
    ):
        ec2.describe_tags(MaxResults=4)


@pytest.mark.parametrize("by", ["nothing", "ids", "tag", "key and value"])
def test_pages_of_tags_list_each_owner_once_in_order(ec2, group, other_aws, by):
    rules = [{"CidrIp": f"10.0.{number}.0/24"} for number in range(40)]
    permission = {"IpProtocol": "-1", "IpRanges": rules}
    made = ec2.authorize_security_group_ingress(GroupId=group.id, IpPermissions=[permission])
    ids = [group.id, *(rule["SecurityGroupRuleId"] for rule in made["SecurityGroupRules"])]
    team = [{"Key": "Team", "Value": "data"}]
    ec2.create_tags(Resources=ids, Tags=team)
    theirs = other_aws.client("ec2")
    theirs.create_tags(Resources=[new_vpc(theirs)], Tags=team)

    wanted = {
        "nothing": {},
        "ids": {"resource-id": [*reversed(ids), group.id, "sg-00000000"]},
        "tag": {"tag:Team": "data"},
        "key and value": {"key": "Team", "value": "data"},
    }[by]
    pages = ec2.get_paginator("describe_tags").paginate(
        Filters=filters(wanted), PaginationConfig={"PageSize": 35}
    )
    assert [[row["ResourceId"] for row in page["Tags"]] for page in pages] == [ids[:35], ids[35:]]


def tagged_ids(ec2):
    return {row["ResourceId"]: row["ResourceType"] for row in ec2.describe_tags()["Tags"]}


@pytest.mark.behaviour("sg-tag-outlives-group")
def test_a_deleted_vpc_leaves_only_the_tags_of_its_default_groups_rules(ec2, vpc):
    default, in_vpc = Group.default_of(ec2, vpc), filters({"vpc-id": vpc})
    [table] = ec2.describe_route_tables(Filters=in_vpc)["RouteTables"]
    [acl] = ec2.describe_network_acls(Filters=in_vpc)["NetworkAcls"]
    [rule_id] = default.rule_ids()
    ids = [vpc, default.id, table["RouteTableId"], acl["NetworkAclId"], rule_id]
    ec2.create_tags(Resources=ids, Tags=[{"Key": "Name", "Value": "old"}])
    assert tagged_ids(ec2).keys() == set(ids)
    ec2.delete_vpc(VpcId=vpc)
    assert ec2.describe_tags(Filters=filters({"resource-id": ids}))["Tags"] == [
        {
            "ResourceId": rule_id,
            "ResourceType": "security-group-rule",
            "Key": "Name",
            "Value": "old",
        }
    ]
    with refused("InvalidSecurityGroupRuleId.NotFound"):
        ec2.describe_security_group_rules(SecurityGroupRuleIds=[rule_id])


@pytest.mark.behaviour("sg-tag-outlives-group")
def test_a_rules_tags_outlive_its_group_by_an_hour(start_server):
    server = start_server("--pace", "manual")
    ec2 = server.account().client("ec2")
    group = Group.create(ec2, "web", new_vpc(ec2))
    rule_id = group.add(tcp(22, CIDR), TagSpecifications=tagged("security-group-rule", Name="ssh"))
    group.delete()
    server.advance(3599)
    assert tagged_ids(ec2) == {rule_id: "security-group-rule"}
    server.advance(1)
    assert tagged_ids(ec2) == {}


@pytest.mark.behaviour("sg-tag-specification")
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ([], "Tag specification must have at least one tag"),
        (["Name", "team", "Name"], "Duplicate tag key 'Name' specified."),
        ([""], "Value ( '' ) for parameter Tag key is invalid. Tag key cannot be null or empty."),
    ],
)
def test_a_bad_specification_spoils_the_request(group, keys, message):
    tags = [{"Key": key, "Value": "x"} for key in keys]
    specifications = [{"ResourceType": "security-group-rule", "Tags": tags}]
    with refused("InvalidParameterValue", message):
        group.authorize(tcp(22, CIDR), TagSpecifications=specifications)
    assert group.rules() == []
