"""Every filter that the model documents for the network is known, and follows its member."""

import re

import pytest
from botocore import xform_name

from support.expect import refused
from support.vpc import Vpc, filters, read, tagged

COLLECTIONS = [
    "Addresses",
    "AvailabilityZones",
    "DhcpOptions",
    "EgressOnlyInternetGateways",
    "InternetGateways",
    "KeyPairs",
    "ManagedPrefixLists",
    "NatGateways",
    "NetworkAcls",
    "NetworkInterfaces",
    "PrefixLists",
    "Regions",
    "RouteTables",
    "Subnets",
    "VpcClassicLink",
    "VpcEndpointServiceConfigurations",
    "VpcEndpointServices",
    "VpcEndpoints",
    "VpcPeeringConnections",
    "Vpcs",
]


@pytest.mark.behaviour("net-filters")
@pytest.mark.parametrize("collection", COLLECTIONS)
def test_documented_filters_are_known_and_others_are_not(ec2, collection):
    operation = f"Describe{collection}"
    members = ec2.meta.service_model.operation_model(operation).input_shape.members
    member = "Filters" if "Filters" in members else "Filter"
    names = re.findall(r"<li> ?<p> ?<code>([^<]+)</code>", members[member].documentation)
    describe = getattr(ec2, xform_name(operation))
    assert names
    for name in names:
        reply = describe(**{member: filters({"tag:a" if name == "tag" else name: "no such value"})})
        assert not any(isinstance(value, list) and value for value in reply.values()), name
    with refused("InvalidParameterValue", "The filter 'colour' is invalid"):
        describe(**{member: filters({"colour": "red"})})


@pytest.mark.behaviour("net-filters")
@pytest.mark.parametrize(
    ("collection", "name", "value"),
    [
        ("Vpcs", "cidr-block-association.cidr-block", "10.0.0.0/16"),
        ("Vpcs", "ipv6-cidr-block-association.state", "associated"),
        ("Subnets", "available-ip-address-count", "250"),
        ("Subnets", "tag:Tier", "we*"),
        ("RouteTables", "route.destination-ipv6-cidr-block", "2600:*"),
        ("NetworkAcls", "entry.rule-number", "101"),
        ("NetworkInterfaces", "addresses.private-ip-address", "10.0.0.?5"),
        ("NetworkInterfaces", "group-name", "default"),
        ("VpcEndpoints", "vpc-endpoint-type", "Gateway"),
    ],
)
def test_filter_finds_its_resource(ec2, dual_stack_vpc, collection, name, value):
    vpc = dual_stack_vpc
    subnet = vpc.subnet(TagSpecifications=tagged("subnet", Tier="web"))
    vpc.interface(subnet, PrivateIpAddress="10.0.0.15")
    vpc.endpoint()
    describe = getattr(ec2, xform_name(f"Describe{collection}"))
    assert [item["VpcId"] for item in describe(Filters=filters({name: value}))[collection]] == [
        vpc.id
    ]


def test_times_are_filtered_in_their_iso_form(ec2, vpc):
    reply = ec2.create_vpc_peering_connection(VpcId=vpc.id, PeerVpcId=Vpc(ec2, "10.1.0.0/16").id)
    peering = reply["VpcPeeringConnection"]["VpcPeeringConnectionId"]
    day = read(ec2, "VpcPeeringConnections", peering)["ExpirationTime"].date()
    found = ec2.describe_vpc_peering_connections(Filters=filters({"expiration-time": f"{day}T*"}))
    assert len(found["VpcPeeringConnections"]) == 1


def test_a_real_filter_that_is_not_emulated_is_not_called_invalid(ec2):
    with refused("NotEmulated", containing="the filter 'boot-mode' of DescribeInstances"):
        ec2.describe_instances(Filters=[{"Name": "boot-mode", "Values": ["uefi"]}])
