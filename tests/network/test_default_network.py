"""What an account has from the start: regions, zones and a default VPC in each region."""

import pytest

from support.expect import refused
from support.vpc import filters, routes


def default_vpc(ec2):
    (vpc,) = ec2.describe_vpcs(Filters=filters({"isDefault": "true"}))["Vpcs"]
    return vpc["VpcId"]


def attributes(ec2, **options):
    found = ec2.describe_account_attributes(**options)["AccountAttributes"]
    return {item["AttributeName"]: item["AttributeValues"][0]["AttributeValue"] for item in found}


@pytest.mark.behaviour("net-default-vpc")
def test_default_vpc_has_a_public_subnet_in_every_zone(ec2):
    zones = ec2.describe_availability_zones()["AvailabilityZones"]
    subnets = ec2.describe_subnets()["Subnets"]
    assert [subnet["AvailabilityZone"] for subnet in subnets] == [z["ZoneName"] for z in zones]
    assert all(subnet["DefaultForAz"] and subnet["MapPublicIpOnLaunch"] for subnet in subnets)
    (gateway,) = ec2.describe_internet_gateways()["InternetGateways"]
    (table,) = ec2.describe_route_tables()["RouteTables"]
    way_out = routes(ec2, table["RouteTableId"])["0.0.0.0/0"]
    assert way_out["GatewayId"] == gateway["InternetGatewayId"]


@pytest.mark.behaviour("net-default-vpc")
def test_each_account_and_region_has_its_own(aws, other_aws):
    clients = [aws.client("ec2"), aws.client("ec2", "eu-west-1"), other_aws.client("ec2")]
    assert len({default_vpc(client) for client in clients}) == 3


@pytest.mark.behaviour("net-default-vpc")
def test_default_vpc_can_be_deleted_and_made_again(ec2):
    old = default_vpc(ec2)
    with refused("DefaultVpcAlreadyExists"):
        ec2.create_default_vpc()
    for subnet in ec2.describe_subnets()["Subnets"]:
        ec2.delete_subnet(SubnetId=subnet["SubnetId"])
    gateway = ec2.describe_internet_gateways()["InternetGateways"][0]["InternetGatewayId"]
    ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=old)
    ec2.delete_vpc(VpcId=old)
    assert attributes(ec2)["default-vpc"] == "none"

    new = ec2.create_default_vpc()["Vpc"]["VpcId"]
    assert default_vpc(ec2) == attributes(ec2)["default-vpc"] == new
    assert len(ec2.describe_subnets()["Subnets"]) == 6


@pytest.mark.behaviour("net-default-subnet")
def test_zone_has_one_default_subnet(ec2):
    in_zone = filters({"availability-zone": "us-east-1b", "default-for-az": "true"})
    (old,) = ec2.describe_subnets(Filters=in_zone)["Subnets"]
    message = f"'{old['SubnetId']}' is already the default subnet in us-east-1b."
    with refused("DefaultSubnetAlreadyExistsInAvailabilityZone", message):
        ec2.create_default_subnet(AvailabilityZone="us-east-1b")
    with refused("InvalidAvailabilityZone", containing="us-east-1e, us-east-1f."):
        ec2.create_default_subnet(AvailabilityZone="nowhere")

    ec2.delete_subnet(SubnetId=old["SubnetId"])
    new = ec2.create_default_subnet(AvailabilityZone="us-east-1b")["Subnet"]
    assert ec2.describe_subnets(Filters=in_zone)["Subnets"] == [new]


@pytest.mark.behaviour("net-zones")
def test_zones_are_found_by_name_id_and_filter(aws):
    ec2 = aws.client("ec2", "us-west-2")

    def ids(**options):
        found = ec2.describe_availability_zones(**options)["AvailabilityZones"]
        return [zone["ZoneId"] for zone in found]

    usable = filters({"state": "available", "opt-in-status": "opt-in-not-required"})
    assert ids(Filters=usable) == ["usw2-az1", "usw2-az2", "usw2-az3", "usw2-az4"]
    assert ids(ZoneNames=["us-west-2b"]) == ids(ZoneIds=["usw2-az2"]) == ["usw2-az2"]
    assert ids(Filters=filters({"zone-type": "local-zone"})) == []
    with refused("InvalidParameterValue", containing="us-east-1a"):
        ids(ZoneNames=["us-east-1a"])


@pytest.mark.behaviour("net-zones")
def test_regions_are_those_of_the_partition(aws, ec2):
    (region,) = ec2.describe_regions(RegionNames=["eu-west-1"])["Regions"]
    assert region["Endpoint"] == "ec2.eu-west-1.amazonaws.com"
    regions = aws.client("ec2", "cn-north-1").describe_regions()["Regions"]
    assert [region["RegionName"] for region in regions] == ["cn-north-1", "cn-northwest-1"]


@pytest.mark.behaviour("net-classic-link")
def test_account_supports_only_vpcs(ec2):
    assert attributes(ec2, AttributeNames=["supported-platforms"]) == {"supported-platforms": "VPC"}
