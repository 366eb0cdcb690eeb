"""Route tables, routes and the gateways that they lead to."""

import pytest

from support.expect import refused
from support.vpc import filters, read, routes

ANYWHERE = "0.0.0.0/0"


def add_route(ec2, table, destination=ANYWHERE, **target):
    ec2.create_route(RouteTableId=table, DestinationCidrBlock=destination, **target)


def tables_of(ec2, subnet):
    reply = ec2.describe_route_tables(Filters=filters({"association.subnet-id": subnet}))
    return [table["RouteTableId"] for table in reply["RouteTables"]]


@pytest.mark.behaviour("net-route-table-association")
def test_subnet_has_one_table_which_it_holds(ec2, vpc):
    subnet, first, second = vpc.subnet(), vpc.route_table(), vpc.route_table()
    association = ec2.associate_route_table(RouteTableId=first, SubnetId=subnet)["AssociationId"]
    with refused("Resource.AlreadyAssociated"):
        ec2.associate_route_table(RouteTableId=second, SubnetId=subnet)
    with refused("DependencyViolation"):
        ec2.delete_route_table(RouteTableId=first)

    reply = ec2.replace_route_table_association(AssociationId=association, RouteTableId=second)
    assert tables_of(ec2, subnet) == [second]
    with refused("InvalidAssociationID.NotFound"):
        ec2.disassociate_route_table(AssociationId=association)
    ec2.disassociate_route_table(AssociationId=reply["NewAssociationId"])
    assert tables_of(ec2, subnet) == []
    ec2.delete_route_table(RouteTableId=second)
    with refused("InvalidRouteTableID.NotFound"):
        read(ec2, "RouteTables", second)


@pytest.mark.behaviour("net-route-table-other-vpc")
def test_table_and_subnet_must_share_a_vpc(ec2, vpc, other_vpc):
    subnet, table = vpc.subnet(), other_vpc.route_table()
    message = f"route table {table} and subnet {subnet} belong to different networks"
    with refused("InvalidParameterValue", message):
        ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)
    assert tables_of(ec2, subnet) == []


@pytest.mark.behaviour("net-route-table-main")
def test_main_association_can_move_but_not_go(ec2, vpc):
    old, new = vpc.main_route_table(), vpc.route_table()
    association = old["Associations"][0]["RouteTableAssociationId"]
    message = f"cannot disassociate the main route table association {association}"
    with refused("InvalidParameterValue", message):
        ec2.disassociate_route_table(AssociationId=association)
    ec2.replace_route_table_association(AssociationId=association, RouteTableId=new)
    assert vpc.main_route_table()["RouteTableId"] == new
    ec2.delete_route_table(RouteTableId=old["RouteTableId"])
    ec2.delete_vpc(VpcId=vpc.id)


@pytest.mark.behaviour("net-routes")
def test_route_is_created_replaced_and_deleted(ec2, vpc):
    table, gateway, interface = vpc.route_table(), vpc.internet_gateway(), vpc.interface()
    add_route(ec2, table, GatewayId=gateway)
    add_route(ec2, table, GatewayId=gateway)
    with refused("RouteAlreadyExists", "The route identified by 0.0.0.0/0 already exists."):
        add_route(ec2, table, NetworkInterfaceId=interface)
    assert routes(ec2, table)[ANYWHERE]["GatewayId"] == gateway

    ec2.replace_route(
        RouteTableId=table, DestinationCidrBlock=ANYWHERE, NetworkInterfaceId=interface
    )
    route = routes(ec2, table)[ANYWHERE]
    assert (route["NetworkInterfaceId"], route.get("GatewayId")) == (interface, None)
    ec2.delete_route(RouteTableId=table, DestinationCidrBlock=ANYWHERE)
    with refused("InvalidRoute.NotFound"):
        ec2.delete_route(RouteTableId=table, DestinationCidrBlock=ANYWHERE)


@pytest.mark.behaviour("net-routes")
def test_bad_routes_change_nothing(ec2, vpc, other_vpc):
    table = vpc.route_table()
    with refused("InvalidParameterValue", containing="belong to different networks"):
        add_route(ec2, table, GatewayId=other_vpc.internet_gateway())
    with refused("InvalidGatewayID.NotFound"):
        add_route(ec2, table, GatewayId="igw-00000000000000000")
    with refused("InvalidParameterValue", containing="more specific"):
        add_route(ec2, table, "10.0.1.0/24", GatewayId=vpc.internet_gateway())
    with refused("MissingParameter"):
        add_route(ec2, table)
    with refused("InvalidParameterValue", containing="cannot remove local route"):
        ec2.delete_route(RouteTableId=table, DestinationCidrBlock="10.0.0.0/16")
    assert list(routes(ec2, table)) == ["10.0.0.0/16"]


@pytest.mark.behaviour("net-route-target-renamed")
def test_nat_gateway_given_as_gateway_reads_back_under_its_own_name(aws, ec2, vpc):
    reply = ec2.create_nat_gateway(SubnetId=vpc.subnet(), ConnectivityType="private")
    nat, table = reply["NatGateway"]["NatGatewayId"], vpc.route_table()
    add_route(ec2, table, GatewayId=nat)
    route = routes(ec2, table)[ANYWHERE]
    assert (route["NatGatewayId"], route.get("GatewayId")) == (nat, None)
    assert len(aws.notices("net-route-target-renamed")) == 1


@pytest.mark.behaviour("net-route-blackhole", "net-internet-gateway")
def test_route_is_a_blackhole_while_its_gateway_is_detached(ec2, vpc):
    table, gateway = vpc.route_table(), vpc.internet_gateway()
    add_route(ec2, table, GatewayId=gateway)
    ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc.id)
    assert routes(ec2, table)[ANYWHERE]["State"] == "blackhole"
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc.id)
    assert routes(ec2, table)[ANYWHERE]["State"] == "active"


@pytest.mark.behaviour("net-internet-gateway")
def test_internet_gateway_serves_one_vpc_and_is_detached_before_deletion(ec2, vpc, other_vpc):
    gateway = vpc.internet_gateway()
    with refused("Resource.AlreadyAssociated"):
        ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=other_vpc.id)
    with refused("InvalidParameterValue", containing="already has an internet gateway"):
        vpc.internet_gateway()
    with refused("Gateway.NotAttached"):
        ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=other_vpc.id)
    message = f"The internetGateway '{gateway}' has dependencies and cannot be deleted."
    with refused("DependencyViolation", message):
        ec2.delete_internet_gateway(InternetGatewayId=gateway)
    attachments = read(ec2, "InternetGateways", gateway)["Attachments"]
    assert attachments == [{"State": "available", "VpcId": vpc.id}]

    ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc.id)
    ec2.delete_internet_gateway(InternetGatewayId=gateway)
    with refused("InvalidInternetGatewayID.NotFound"):
        read(ec2, "InternetGateways", gateway)


@pytest.mark.behaviour("net-egress-only-gateway")
def test_egress_only_gateway_is_attached_from_birth(ec2, vpc):
    with refused("InvalidVpcId.Malformed"):
        ec2.create_egress_only_internet_gateway(VpcId="vpc-0123456789abcdef0")
    reply = ec2.create_egress_only_internet_gateway(VpcId=vpc.id)
    gateway = reply["EgressOnlyInternetGateway"]["EgressOnlyInternetGatewayId"]
    attachments = read(ec2, "EgressOnlyInternetGateways", gateway)["Attachments"]
    assert attachments == [{"State": "attached", "VpcId": vpc.id}]
    table = vpc.main_route_table()["RouteTableId"]
    ec2.create_route(
        RouteTableId=table, DestinationIpv6CidrBlock="::/0", EgressOnlyInternetGatewayId=gateway
    )
    with refused("DependencyViolation"):
        ec2.delete_vpc(VpcId=vpc.id)

    ec2.delete_egress_only_internet_gateway(EgressOnlyInternetGatewayId=gateway)
    assert routes(ec2, table)["::/0"]["State"] == "blackhole"
    reply = ec2.describe_egress_only_internet_gateways(EgressOnlyInternetGatewayIds=[gateway])
    assert reply["EgressOnlyInternetGateways"] == []
