"""Rules that name a group in another VPC, and how they go stale."""

import pytest
from group_helpers import (
    CIDR,
    Group,
    new_vpc,
    tcp,
)

from support.expect import refused

OTHER_NETWORK = (
    "InvalidGroup.NotFound",
    "You have specified two resources that belong to different networks.",
)


def peer(ec2, vpc, other_vpc, accepter=None, **more):
    made = ec2.create_vpc_peering_connection(VpcId=vpc, PeerVpcId=other_vpc, **more)
    peering = made["VpcPeeringConnection"]["VpcPeeringConnectionId"]
    (accepter or ec2).accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    return peering


def stale(ec2, vpc):
    return ec2.describe_stale_security_groups(VpcId=vpc)["StaleSecurityGroupSet"]


def references(group):
    reply = group.ec2.describe_security_group_references(GroupId=[group.id])
    return reply["SecurityGroupReferenceSet"]


@pytest.fixture
def remote(ec2, other_vpc):
    return Group.create(ec2, "remote", other_vpc)


@pytest.fixture
def peering(ec2, vpc, other_vpc):
    return peer(ec2, vpc, other_vpc)


@pytest.mark.behaviour("sg-source-group-other-vpc", "sg-source-group-peer")
def test_another_vpc_is_out_of_reach_until_the_peering_is_accepted(
    aws, ec2, vpc, other_vpc, group, remote
):
    ec2.create_vpc_peering_connection(VpcId=vpc, PeerVpcId=other_vpc)
    with refused(*OTHER_NETWORK):
        group.authorize(tcp(443, remote.id))
    assert group.permissions() == []
    assert other_vpc in aws.notices("sg-source-group-other-vpc")[0]["message"]


@pytest.mark.behaviour("sg-source-group-peer")
def test_a_peering_between_regions_carries_no_references(aws, ec2, vpc, group):
    far = aws.client("ec2", "eu-west-1")
    far_vpc = new_vpc(far, "10.1.0.0/16")
    peer(ec2, vpc, far_vpc, far, PeerRegion="eu-west-1")
    with refused("InvalidGroup.NotFound"):
        group.authorize(tcp(443, Group.create(far, "remote", far_vpc).id))


@pytest.mark.behaviour("sg-source-group-peer-no-owner", "sg-describe-pair-peer")
def test_a_peers_group_reads_back_with_the_peering(aws, other_vpc, group, remote, peering):
    group.authorize(tcp(443, remote.id))
    pair = {
        "GroupId": remote.id,
        "UserId": aws.id,
        "VpcId": other_vpc,
        "VpcPeeringConnectionId": peering,
        "PeeringStatus": "active",
    }
    assert group.permissions()[0]["UserIdGroupPairs"] == [pair]
    assert group.rules()[0]["ReferencedGroupInfo"] == pair


@pytest.mark.behaviour("sg-source-group-peer", "sg-references")
def test_another_accounts_group_is_reached_through_a_peering(ec2, other_aws, vpc, group):
    theirs = other_aws.client("ec2")
    their_vpc = new_vpc(theirs, "10.1.0.0/16")
    remote = Group.create(theirs, "remote", their_vpc)
    with refused("InvalidGroup.NotFound", f"The security group '{remote.id}' does not exist"):
        group.authorize(tcp(443, remote.id))
    with refused(*OTHER_NETWORK):
        group.authorize(tcp(443, remote.id, UserId=other_aws.id))

    peer(ec2, vpc, their_vpc, theirs, PeerOwnerId=other_aws.id)
    group.authorize(tcp(443, remote.id, UserId=other_aws.id))
    assert group.rules()[0]["ReferencedGroupInfo"]["UserId"] == other_aws.id
    assert [reference["ReferencingVpcId"] for reference in references(remote)] == [vpc]


@pytest.mark.behaviour("sg-references")
def test_references_list_each_peer_vpc_once(ec2, vpc, other_vpc, group, remote, peering):
    Group.create(ec2, "local", other_vpc).authorize(tcp(443, remote.id))
    assert references(remote) == []

    group.authorize(tcp(443, remote.id), tcp(80, remote.id))
    assert references(remote) == [
        {"GroupId": remote.id, "ReferencingVpcId": vpc, "VpcPeeringConnectionId": peering}
    ]
    group.revoke(*group.permissions())
    assert references(remote) == []


@pytest.mark.behaviour("sg-references-limit")
def test_references_take_200_groups(ec2, group):
    with refused(
        "ResourceCountExceeded",
        "The number of resources allowed for this request (200) is exceeded",
    ):
        ec2.describe_security_group_references(GroupId=[group.id] * 201)


@pytest.mark.behaviour("sg-delete-peer-referenced", "sg-stale-group-deleted")
def test_deleting_a_peers_group_leaves_a_stale_rule(
    aws, ec2, vpc, other_vpc, group, remote, peering
):
    group.authorize(tcp(443, remote.id, CIDR))
    assert stale(ec2, vpc) == []
    remote.delete()

    pair = {
        "GroupId": remote.id,
        "VpcId": other_vpc,
        "VpcPeeringConnectionId": peering,
        "PeeringStatus": "active",
    }
    assert stale(ec2, vpc) == [
        {
            "GroupId": group.id,
            "GroupName": "web",
            "Description": "for a test",
            "VpcId": vpc,
            "StaleIpPermissions": [
                tcp(443) | {"IpRanges": [], "PrefixListIds": [], "UserIdGroupPairs": [pair]}
            ],
            "StaleIpPermissionsEgress": [],
        }
    ]
    assert group.permissions()[0]["UserIdGroupPairs"] == [pair]
    assert group.id in aws.notices("sg-delete-peer-referenced")[0]["message"]

    group.revoke(tcp(443, remote.id))
    assert stale(ec2, vpc) == []


@pytest.mark.behaviour("sg-stale-peering-deleted")
def test_a_rule_is_stale_between_one_peering_and_the_next(
    aws, ec2, vpc, other_vpc, group, remote, peering
):
    group.authorize(tcp(443, remote.id), egress=True)
    ec2.delete_vpc_peering_connection(VpcPeeringConnectionId=peering)

    assert stale(ec2, vpc)[0]["StaleIpPermissionsEgress"][0]["UserIdGroupPairs"] == [
        {
            "GroupId": remote.id,
            "GroupName": "remote",
            "UserId": aws.id,
            "VpcId": other_vpc,
            "VpcPeeringConnectionId": peering,
            "PeeringStatus": "deleted",
        }
    ]
    assert references(remote) == []

    renewed = peer(ec2, vpc, other_vpc)
    assert stale(ec2, vpc) == []
    assert group.rules(egress=True)[1]["ReferencedGroupInfo"]["VpcPeeringConnectionId"] == renewed


@pytest.mark.behaviour("sg-stale-vpc-not-found")
def test_stale_groups_need_a_vpc(ec2, vpc):
    assert stale(ec2, vpc) == []
    with refused("InvalidVpcID.NotFound", "vpc-ffffffff is not found for user."):
        stale(ec2, "vpc-ffffffff")


@pytest.mark.behaviour("sg-associate-peered")
def test_a_group_is_associated_with_a_peer_and_the_peering_outlives_both_vpcs(
    ec2, vpc, other_vpc, group, peering
):
    association = {"GroupId": group.id, "VpcId": other_vpc}
    ec2.associate_security_group_vpc(**association)
    [listed] = ec2.describe_security_group_vpc_associations()["SecurityGroupVpcAssociations"]
    assert listed["State"] == "associated"
    ec2.disassociate_security_group_vpc(**association)
    group.delete()
    ec2.delete_vpc_peering_connection(VpcPeeringConnectionId=peering)
    for each in (vpc, other_vpc):
        ec2.delete_vpc(VpcId=each)
    reply = ec2.describe_vpc_peering_connections(VpcPeeringConnectionIds=[peering])
    assert reply["VpcPeeringConnections"][0]["Status"]["Code"] == "deleted"


def test_deleting_a_peering_tells_which_groups_went_stale(
    aws, ec2, group, neighbour, remote, peering
):
    group.authorize(tcp(22, neighbour.id), tcp(443, remote.id))
    neighbour.authorize(tcp(22, group.id))
    ec2.delete_vpc_peering_connection(VpcPeeringConnectionId=peering)
    [notice] = aws.notices()
    assert (notice["id"], notice["resource"]) == ("sg-stale-peering-deleted", group.id)
    assert f"ingress tcp 443 from {remote.id}" in notice["message"]
