"""Managed prefix lists: their versions, and the groups and tables that use them."""

import pytest

from support.expect import refused
from support.vpc import filters, routes


def entries(*cidrs):
    return [{"Cidr": cidr} for cidr in cidrs]


def create_list(ec2, *cidrs, **changes):
    options = {"PrefixListName": "office", "AddressFamily": "IPv4", "MaxEntries": 2, **changes}
    reply = ec2.create_managed_prefix_list(Entries=entries(*cidrs), **options)
    return reply["PrefixList"]["PrefixListId"]


def read_list(ec2, id):
    return ec2.describe_managed_prefix_lists(PrefixListIds=[id])["PrefixLists"][0]


def cidrs_of(ec2, id, **options):
    reply = ec2.get_managed_prefix_list_entries(PrefixListId=id, **options)
    return [entry["Cidr"] for entry in reply["Entries"]]


def users_of(ec2, id):
    reply = ec2.get_managed_prefix_list_associations(PrefixListId=id)
    return [user["ResourceId"] for user in reply["PrefixListAssociations"]]


def from_list(id, *ports):
    source = [{"PrefixListId": id}]
    return [
        {"IpProtocol": "tcp", "FromPort": p, "ToPort": p, "PrefixListIds": source} for p in ports
    ]


@pytest.mark.behaviour("net-managed-prefix-list")
def test_new_list_is_version_one_and_its_name_may_repeat(aws, ec2):
    ids = [create_list(ec2), create_list(ec2)]
    reply = ec2.describe_managed_prefix_lists(Filters=filters({"prefix-list-name": "office"}))
    assert [found["PrefixListId"] for found in reply["PrefixLists"]] == ids
    first = reply["PrefixLists"][0]
    assert (first["State"], first["Version"]) == ("create-complete", 1)
    assert first["PrefixListArn"] == f"arn:aws:ec2:us-east-1:{aws.id}:prefix-list/{ids[0]}"


@pytest.mark.behaviour("net-managed-prefix-list")
def test_aws_lists_are_listed_too_and_cannot_be_changed(ec2):
    own = create_list(ec2)
    pages = ec2.get_paginator("describe_managed_prefix_lists").paginate(MaxResults=2)
    owners = {item["PrefixListId"]: item["OwnerId"] for item in pages.search("PrefixLists")}
    assert (len(owners), owners["pl-63a5400a"], own in owners) == (6, "AWS", True)
    assert "MaxEntries" not in read_list(ec2, "pl-63a5400a")
    with refused("UnsupportedOperation"):
        ec2.delete_managed_prefix_list(PrefixListId="pl-63a5400a")
    assert "54.231.0.0/17" in cidrs_of(ec2, "pl-63a5400a")


@pytest.mark.behaviour("net-prefix-list-checks")
def test_bad_list_is_refused(aws, ec2):
    message = "An (IPv6) prefix list cannot contain an (10.5.0.0/24) CIDR."
    with refused("InvalidParameterCombination", message):
        create_list(ec2, "10.5.0.0/24", AddressFamily="IPv6")
    with refused("InvalidParameterValue", containing="can be up to (255) characters"):
        create_list(ec2, PrefixListName="x" * 256)
    own = ec2.describe_managed_prefix_lists(Filters=filters({"owner-id": aws.id}))
    assert own["PrefixLists"] == []


@pytest.mark.behaviour("net-prefix-list-versions")
def test_each_change_of_entries_is_a_version(ec2):
    id = create_list(ec2, "10.0.0.0/24")
    swap = {"AddEntries": entries("10.1.0.0/24"), "RemoveEntries": entries("10.0.0.0/24")}
    ec2.modify_managed_prefix_list(PrefixListId=id, CurrentVersion=1, **swap)
    with refused("PrefixListVersionMismatch"):
        ec2.modify_managed_prefix_list(PrefixListId=id, CurrentVersion=1, **swap)
    ec2.modify_managed_prefix_list(PrefixListId=id, PrefixListName="branch")
    found = read_list(ec2, id)
    assert (found["Version"], found["PrefixListName"]) == (2, "branch")
    assert cidrs_of(ec2, id) == ["10.1.0.0/24"]
    assert cidrs_of(ec2, id, TargetVersion=1) == ["10.0.0.0/24"]

    ec2.restore_managed_prefix_list_version(PrefixListId=id, PreviousVersion=1, CurrentVersion=2)
    assert (read_list(ec2, id)["Version"], cidrs_of(ec2, id)) == (3, ["10.0.0.0/24"])


@pytest.mark.behaviour("net-prefix-list-versions")
def test_full_list_takes_no_more(ec2):
    id = create_list(ec2, "10.0.0.0/24", "10.1.0.0/24")
    with refused("PrefixListMaxEntriesExceeded", containing="saves (3) entries"):
        ec2.modify_managed_prefix_list(
            PrefixListId=id, CurrentVersion=1, AddEntries=entries("10.2.0.0/24")
        )
    assert (read_list(ec2, id)["Version"], len(cidrs_of(ec2, id))) == (1, 2)


@pytest.mark.behaviour("net-prefix-list-resize")
def test_resize_fails_later_if_a_group_has_no_room(aws, ec2, vpc):
    id, group = create_list(ec2), vpc.group()
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=from_list(id, 80, 443))
    ec2.modify_managed_prefix_list(PrefixListId=id, MaxEntries=30)
    assert read_list(ec2, id)["State"] == "modify-complete"

    ec2.modify_managed_prefix_list(PrefixListId=id, MaxEntries=31)
    found = read_list(ec2, id)
    assert (found["State"], found["MaxEntries"]) == ("modify-failed", 30)
    assert found["StateMessage"].endswith(f"do not have sufficient capacity [{group}].")
    assert len(aws.notices("net-prefix-list-resize")) == 1


@pytest.mark.behaviour("net-prefix-list-associations", "net-prefix-list-in-use")
def test_deletion_fails_later_while_rules_or_routes_name_the_list(aws, ec2, vpc):
    id, group, table = create_list(ec2), vpc.group(), vpc.route_table()
    rules = {"GroupId": group, "IpPermissions": from_list(id, 80, 443)}
    route = {"RouteTableId": table, "DestinationPrefixListId": id}
    ec2.authorize_security_group_ingress(**rules)
    ec2.create_route(**route, GatewayId=vpc.internet_gateway())
    assert users_of(ec2, id) == [group, table]
    assert id in routes(ec2, table)
    ec2.delete_managed_prefix_list(PrefixListId=id)
    assert read_list(ec2, id)["State"] == "delete-failed"
    assert len(aws.notices("net-prefix-list-in-use")) == 1

    ec2.revoke_security_group_ingress(**rules)
    ec2.delete_route(**route)
    assert users_of(ec2, id) == []
    ec2.delete_managed_prefix_list(PrefixListId=id)
    with refused("InvalidPrefixListID.NotFound", f"Prefix List {id} not found."):
        ec2.modify_managed_prefix_list(PrefixListId=id, PrefixListName="gone")


@pytest.mark.behaviour("net-prefix-list-associations")
def test_associations_need_a_list_and_a_page_of_five(aws, ec2):
    unchecked = aws.client("ec2", validate=False)
    with refused(
        "InvalidParameterValue",
        "Value ( 4 ) for parameter maxResults is invalid. Expecting a value greater than or equal "
        "to 5.",
    ):
        unchecked.get_managed_prefix_list_associations(PrefixListId=create_list(ec2), MaxResults=4)
    with refused("InvalidPrefixListID.NotFound"):
        users_of(ec2, "pl-00000000000000000")


@pytest.mark.behaviour("net-prefix-list-versions")
def test_a_list_can_be_emptied_while_a_rule_names_it(ec2, vpc):
    id, group = create_list(ec2, "10.0.0.0/24"), vpc.group()
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=from_list(id, 80))
    ec2.modify_managed_prefix_list(
        PrefixListId=id, CurrentVersion=1, RemoveEntries=entries("10.0.0.0/24")
    )
    assert (read_list(ec2, id)["Version"], cidrs_of(ec2, id), users_of(ec2, id)) == (2, [], [group])
