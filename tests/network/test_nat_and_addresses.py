"""Elastic IP addresses and NAT gateways."""

import pytest

from support.expect import refused
from support.vpc import Vpc, read, routes


def create_nat(ec2, subnet, address=None):
    address = address or ec2.allocate_address()["AllocationId"]
    reply = ec2.create_nat_gateway(SubnetId=subnet, AllocationId=address)
    assert reply["NatGateway"]["State"] == "pending"
    return reply["NatGateway"]["NatGatewayId"]


def state(ec2, nat):
    return read(ec2, "NatGateways", nat)["State"]


@pytest.mark.behaviour("net-address")
def test_address_is_found_until_released(ec2):
    first, second = ec2.allocate_address(Domain="vpc"), ec2.allocate_address()
    address = first["AllocationId"]
    assert first["PublicIp"] != second["PublicIp"]
    (found,) = ec2.describe_addresses(PublicIps=[first["PublicIp"]])["Addresses"]
    assert (found["AllocationId"], found["Domain"]) == (address, "vpc")
    assert ec2.describe_addresses_attribute(AllocationIds=[address])["Addresses"] == []

    ec2.release_address(AllocationId=address)
    message = f"The allocation ID '{address}' does not exist"
    for call in (ec2.describe_addresses, ec2.describe_addresses_attribute):
        with refused("InvalidAllocationID.NotFound", message):
            call(AllocationIds=[address])


@pytest.mark.behaviour("net-address-association")
def test_associated_address_needs_and_holds_the_internet_gateway(ec2, vpc):
    interface, address = vpc.interface(), ec2.allocate_address()["AllocationId"]
    with refused("Gateway.NotAttached"):
        ec2.associate_address(AllocationId=address, NetworkInterfaceId=interface)
    gateway = vpc.internet_gateway()
    reply = ec2.associate_address(AllocationId=address, NetworkInterfaceId=interface)
    assert read(ec2, "NetworkInterfaces", interface)["Association"]["AllocationId"] == address
    assert read(ec2, "Addresses", address)["NetworkInterfaceId"] == interface
    with refused("InvalidIPAddress.InUse"):
        ec2.release_address(AllocationId=address)
    with refused("DependencyViolation", containing="mapped public address"):
        ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc.id)

    ec2.disassociate_address(AssociationId=reply["AssociationId"])
    assert "Association" not in read(ec2, "NetworkInterfaces", interface)
    assert "AssociationId" not in read(ec2, "Addresses", address)


@pytest.mark.behaviour("net-nat-create", "net-nat-delete")
def test_nat_gateway_holds_its_address_and_subnet_until_deleted(ec2, vpc):
    subnet, table, address = vpc.subnet(), vpc.route_table(), ec2.allocate_address()
    vpc.internet_gateway()
    nat = create_nat(ec2, subnet, address["AllocationId"])
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", NatGatewayId=nat)
    (found,) = ec2.describe_nat_gateways(Filter=vpc.filters({"state": "available"}))["NatGateways"]
    (entry,) = found["NatGatewayAddresses"]
    assert entry["PublicIp"] == address["PublicIp"]
    interface = read(ec2, "NetworkInterfaces", entry["NetworkInterfaceId"])
    assert (interface["InterfaceType"], interface["Groups"]) == ("nat_gateway", [])
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=subnet)
    with refused("AuthFailure"):
        ec2.disassociate_address(AssociationId=entry["AssociationId"])

    ec2.delete_nat_gateway(NatGatewayId=nat)
    assert state(ec2, nat) == "deleted"
    assert routes(ec2, table)["0.0.0.0/0"]["State"] == "blackhole"
    with refused("InvalidAssociationID.NotFound"):
        ec2.disassociate_address(AssociationId=entry["AssociationId"])
    ec2.release_address(AllocationId=address["AllocationId"])
    ec2.delete_subnet(SubnetId=subnet)


@pytest.mark.behaviour("net-nat-create")
def test_public_nat_gateway_needs_an_address(ec2, vpc):
    with refused("MissingParameter", containing="AllocationId is required for a NAT Gateway"):
        ec2.create_nat_gateway(SubnetId=vpc.subnet())
    assert ec2.describe_nat_gateways()["NatGateways"] == []


@pytest.mark.behaviour("net-nat-delete")
def test_nat_gateway_takes_time_and_is_listed_for_an_hour_after(paced):
    ec2 = paced.client("ec2")
    nat = create_nat(ec2, ec2.describe_subnets()["Subnets"][0]["SubnetId"])
    assert state(ec2, nat) == "pending"
    paced.server.advance(120)
    assert state(ec2, nat) == "available"
    ec2.delete_nat_gateway(NatGatewayId=nat)
    assert state(ec2, nat) == "deleting"
    paced.server.advance(60)
    assert state(ec2, nat) == "deleted"
    paced.server.advance(3600)
    with refused("NatGatewayNotFound"):
        state(ec2, nat)


@pytest.mark.behaviour("net-nat-fails-later")
def test_nat_gateway_without_an_internet_gateway_fails_later(paced):
    ec2 = paced.client("ec2")
    subnet = Vpc(ec2).subnet()
    nat = create_nat(ec2, subnet)
    paced.server.advance(120)
    found = read(ec2, "NatGateways", nat)
    assert (found["State"], found["FailureCode"]) == ("failed", "Gateway.NotAttached")
    assert [notice["resource"] for notice in paced.notices("net-nat-fails-later")] == [nat]
    ec2.delete_subnet(SubnetId=subnet)


@pytest.mark.behaviour("net-nat-fails-later")
def test_second_nat_gateway_on_one_address_fails_later(ec2, vpc):
    subnet, address = vpc.subnet(), ec2.allocate_address()["AllocationId"]
    vpc.internet_gateway()
    first, second = create_nat(ec2, subnet, address), create_nat(ec2, subnet, address)
    assert state(ec2, first) == "available"
    assert read(ec2, "NatGateways", second)["FailureCode"] == "Resource.AlreadyAssociated"


def test_instant_nat_gateway_waits_for_a_late_internet_gateway(start_server):
    server = start_server()
    ec2 = server.account().client("ec2")
    vpc = Vpc(ec2)
    nat = create_nat(ec2, vpc.subnet())
    vpc.internet_gateway()
    server.advance(2)
    assert state(ec2, nat) == "available"
