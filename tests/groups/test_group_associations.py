"""Groups that are associated with VPCs other than their own."""

import pytest
from group_helpers import (
    Group,
    error_code,
    filters,
    new_interface,
    tcp,
)

from support.expect import refused


def associations(ec2, named=None):
    reply = ec2.describe_security_group_vpc_associations(Filters=filters(named or {}))
    return reply["SecurityGroupVpcAssociations"]


def usable_in(ec2, vpc, named=None):
    return ec2.get_security_groups_for_vpc(VpcId=vpc, Filters=filters(named or {}))[
        "SecurityGroupForVpcs"
    ]


@pytest.fixture
def association(ec2, group, other_vpc):
    request = {"GroupId": group.id, "VpcId": other_vpc}
    assert ec2.associate_security_group_vpc(**request)["State"] == "associating"
    return request


@pytest.mark.behaviour("sg-associate", "sg-associations-describe")
def test_an_association_is_listed_and_found_by_each_filter(aws, ec2, group, other_vpc, association):
    listed = [association | {"GroupOwnerId": aws.id, "VpcOwnerId": aws.id, "State": "associated"}]
    for name, value in {
        "group-id": group.id,
        "group-owner-id": aws.id,
        "state": "associated",
        "vpc-id": other_vpc,
        "vpc-owner-id": aws.id,
    }.items():
        assert associations(ec2, {name: value}) == listed, name
        assert associations(ec2, {name: f"{value}0"}) == [], name


@pytest.mark.behaviour("sg-associate-limits")
def test_what_cannot_be_associated(ec2, other_aws, default_vpc, vpc, other_vpc, group, association):
    foreign = Group.create(other_aws.client("ec2"), "foreign")
    for group_id, vpc_id, code in [
        (Group.default_of(ec2, vpc).id, other_vpc, "InvalidParameterValue"),
        (group.id, default_vpc, "InvalidParameterValue"),
        (group.id, vpc, "InvalidParameterValue"),
        (group.id, other_vpc, "InvalidParameterValue"),
        (group.id, "vpc-0123456789abcdef0", "InvalidVpcID.NotFound"),
        (foreign.id, other_vpc, "InvalidGroup.NotFound"),
    ]:
        assert error_code(ec2.associate_security_group_vpc, GroupId=group_id, VpcId=vpc_id) == code
    assert len(associations(ec2)) == 1


@pytest.mark.behaviour("sg-disassociate")
def test_disassociating_twice_is_no_error(ec2, association):
    assert ec2.disassociate_security_group_vpc(**association)["State"] == "disassociating"
    assert associations(ec2) == []
    assert ec2.disassociate_security_group_vpc(**association)["State"] == "disassociated"


@pytest.mark.behaviour("sg-associate", "sg-disassociate-in-use")
def test_an_interface_holds_the_association(ec2, vpc, other_vpc, group, association):
    new_interface(ec2, vpc, group)
    interface = new_interface(ec2, other_vpc, group)
    with refused(
        "SecurityGroupVpcAssociationInUse",
        f"The Security Group VPC association between Security Group '{group.id}' and VPC "
        f"'{other_vpc}' is in use.",
    ):
        ec2.disassociate_security_group_vpc(**association)
    assert len(associations(ec2)) == 1

    ec2.delete_network_interface(NetworkInterfaceId=interface)
    ec2.disassociate_security_group_vpc(**association)
    assert associations(ec2) == []


@pytest.mark.behaviour("sg-delete-associated")
def test_an_association_holds_its_group_and_its_vpc(ec2, group, other_vpc, association):
    assert error_code(group.delete) == "SecurityGroupVpcAssociationExists"
    assert error_code(ec2.delete_vpc, VpcId=other_vpc) == "DependencyViolation"
    ec2.disassociate_security_group_vpc(**association)
    assert error_code(group.delete) is error_code(ec2.delete_vpc, VpcId=other_vpc) is None


@pytest.mark.behaviour("sg-stale-disassociated")
def test_a_rule_can_name_an_associated_group_and_goes_stale_after(
    ec2, group, other_vpc, association
):
    local = Group.create(ec2, "local", other_vpc)
    local.authorize(tcp(443, group.id))
    assert ec2.describe_stale_security_groups(VpcId=other_vpc)["StaleSecurityGroupSet"] == []

    ec2.disassociate_security_group_vpc(**association)
    [stale] = ec2.describe_stale_security_groups(VpcId=other_vpc)["StaleSecurityGroupSet"]
    assert stale["GroupId"] == local.id


@pytest.mark.behaviour("sg-for-vpc")
def test_a_vpc_lists_its_own_groups_and_associated_ones(
    aws, ec2, vpc, other_vpc, group, association
):
    listed = {found["GroupName"]: found for found in usable_in(ec2, other_vpc)}
    assert listed.pop("default")["PrimaryVpcId"] == other_vpc
    assert list(listed.values()) == [
        {
            "GroupId": group.id,
            "GroupName": "web",
            "Description": "for a test",
            "OwnerId": aws.id,
            "PrimaryVpcId": vpc,
            "Tags": [],
        }
    ]
    ec2.disassociate_security_group_vpc(**association)
    assert [found["GroupName"] for found in usable_in(ec2, other_vpc)] == ["default"]


@pytest.mark.behaviour("sg-for-vpc-filters")
def test_each_filter_on_a_vpcs_groups(aws, ec2, vpc, other_vpc, group, association):
    for name, value in {
        "group-id": group.id,
        "group-name": "web",
        "description": "for a test",
        "primary-vpc-id": vpc,
    }.items():
        assert [found["GroupId"] for found in usable_in(ec2, other_vpc, {name: value})] == [
            group.id
        ]
    assert len(usable_in(ec2, other_vpc, {"owner-id": aws.id})) == 2
    assert usable_in(ec2, other_vpc, {"owner-id": "999999999999"}) == []


@pytest.mark.behaviour("sg-for-vpc-malformed")
def test_a_vpc_id_that_was_never_issued_is_malformed(ec2, vpc):
    never = "vpc-" + "f" * 17
    with refused("InvalidVpcId.Malformed", f"The vpc ID '{never}' is malformed"):
        usable_in(ec2, never)
    ec2.delete_vpc(VpcId=vpc)
    with refused("InvalidVpcID.NotFound"):
        usable_in(ec2, vpc)
