"""VPC peering connections, within an account and across accounts and regions."""

import pytest

from support.expect import refused
from support.vpc import Vpc, read, routes

DNS = {"AllowDnsResolutionFromRemoteVpc": True}


def request(vpc, peer_id, **options):
    reply = vpc.ec2.create_vpc_peering_connection(VpcId=vpc.id, PeerVpcId=peer_id, **options)
    return reply["VpcPeeringConnection"]["VpcPeeringConnectionId"]


def peer(vpc, other, **options):
    peering = request(vpc, other.id, **options)
    other.ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    return peering


def status(ec2, peering):
    return read(ec2, "VpcPeeringConnections", peering)["Status"]["Code"]


def allow_group(vpc, group, **pair):
    permission = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group, **pair}]}
    reply = vpc.ec2.authorize_security_group_ingress(
        GroupId=vpc.group(), IpPermissions=[permission]
    )
    return reply["SecurityGroupRules"][0]


@pytest.fixture
def foreign_vpc(other_aws):
    return Vpc(other_aws.client("ec2"), "10.2.0.0/16")


@pytest.mark.behaviour("net-peering", "net-route-blackhole")
def test_route_follows_the_peering_from_request_to_deletion(ec2, vpc, other_vpc):
    def states():
        return status(ec2, peering), routes(ec2, table)["10.1.0.0/16"]["State"]

    peering, table = request(vpc, other_vpc.id), vpc.route_table()
    ec2.create_route(
        RouteTableId=table, DestinationCidrBlock="10.1.0.0/16", VpcPeeringConnectionId=peering
    )
    assert states() == ("pending-acceptance", "blackhole")
    ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    assert states() == ("active", "active")
    assert request(other_vpc, vpc.id) == peering
    ec2.delete_vpc_peering_connection(VpcPeeringConnectionId=peering)
    assert states() == ("deleted", "blackhole")


@pytest.mark.behaviour("net-peer-tests")
def test_other_account_accepts_and_has_its_own_tags(ec2, vpc, other_aws, foreign_vpc):
    peering = request(vpc, foreign_vpc.id, PeerOwnerId=other_aws.id, PeerRegion="us-east-1")
    with refused("OperationNotPermitted"):
        ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    foreign_vpc.ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peering)
    foreign_vpc.ec2.create_tags(Resources=[peering], Tags=[{"Key": "side", "Value": "far"}])
    ours, theirs = (read(c, "VpcPeeringConnections", peering) for c in (ec2, foreign_vpc.ec2))
    assert (ours["Status"]["Code"], ours["Tags"], len(theirs["Tags"])) == ("active", [], 1)
    assert ours["AccepterVpcInfo"]["CidrBlock"] == "10.2.0.0/16"

    rule = allow_group(vpc, foreign_vpc.group(), UserId=other_aws.id)
    assert rule["ReferencedGroupInfo"]["UserId"] == other_aws.id
    ec2.delete_vpc_peering_connection(VpcPeeringConnectionId=peering)
    assert status(foreign_vpc.ec2, peering) == "deleted"


@pytest.mark.behaviour("net-peering")
def test_peering_across_regions_carries_no_group_references(aws, ec2, vpc):
    far = Vpc(aws.client("ec2", "eu-west-1"), "10.2.0.0/16")
    peering = peer(vpc, far, PeerRegion="eu-west-1")
    assert status(ec2, peering) == "active"
    with refused("InvalidGroup.NotFound"):
        allow_group(vpc, far.group())


@pytest.mark.behaviour("net-peering-options")
def test_each_side_sets_its_own_options(ec2, vpc, other_aws, foreign_vpc):
    it = {"VpcPeeringConnectionId": peer(vpc, foreign_vpc, PeerOwnerId=other_aws.id)}
    with refused("OperationNotPermitted"):
        ec2.modify_vpc_peering_connection_options(**it, AccepterPeeringConnectionOptions=DNS)
    foreign_vpc.ec2.modify_vpc_peering_connection_options(
        **it, AccepterPeeringConnectionOptions=DNS
    )
    found = read(ec2, "VpcPeeringConnections", it["VpcPeeringConnectionId"])
    assert found["AccepterVpcInfo"]["PeeringOptions"]["AllowDnsResolutionFromRemoteVpc"]
    assert not found["RequesterVpcInfo"]["PeeringOptions"]["AllowDnsResolutionFromRemoteVpc"]


@pytest.mark.behaviour("net-peering-fails-later")
def test_overlapping_or_unknown_peer_fails_later(aws, ec2, vpc):
    peerings = [request(vpc, Vpc(ec2).id), request(vpc, "vpc-00000000000000000")]
    assert [status(ec2, peering) for peering in peerings] == ["failed", "failed"]
    assert [notice["resource"] for notice in aws.notices("net-peering-fails-later")] == peerings
    with refused("InvalidStateTransition"):
        ec2.accept_vpc_peering_connection(VpcPeeringConnectionId=peerings[0])


@pytest.mark.behaviour("net-peering-vpc-delete")
def test_foreign_request_holds_the_vpc_until_rejected(ec2, vpc, other_aws, foreign_vpc):
    peering = request(vpc, foreign_vpc.id, PeerOwnerId=other_aws.id)
    with refused("DependencyViolation"):
        foreign_vpc.ec2.delete_vpc(VpcId=foreign_vpc.id)
    foreign_vpc.ec2.reject_vpc_peering_connection(VpcPeeringConnectionId=peering)
    assert status(ec2, peering) == "rejected"
    foreign_vpc.ec2.delete_vpc(VpcId=foreign_vpc.id)


@pytest.mark.behaviour("net-peering-vpc-delete")
def test_deleted_vpc_ends_its_peering(ec2, vpc, other_vpc):
    peering = peer(vpc, other_vpc)
    ec2.delete_vpc(VpcId=other_vpc.id)
    assert status(ec2, peering) == "deleted"


@pytest.mark.behaviour("net-peering")
def test_request_expires_after_a_week_and_then_disappears(paced):
    ec2 = paced.client("ec2")
    peering = request(Vpc(ec2), Vpc(ec2, "10.1.0.0/16").id)
    paced.server.advance(7 * 24 * 3600)
    assert status(ec2, peering) == "expired"
    paced.server.advance(3 * 3600)
    with refused("InvalidVpcPeeringConnectionID.NotFound"):
        status(ec2, peering)
