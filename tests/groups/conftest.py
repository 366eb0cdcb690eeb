"""A VPC of the test's own, and groups in it."""

import pytest
from group_helpers import Group, new_vpc


@pytest.fixture
def vpc(ec2):
    return new_vpc(ec2)


@pytest.fixture
def other_vpc(ec2):
    return new_vpc(ec2, "10.1.0.0/16")


@pytest.fixture
def default_vpc(ec2):
    return next(vpc["VpcId"] for vpc in ec2.describe_vpcs()["Vpcs"] if vpc["IsDefault"])


@pytest.fixture
def group(ec2, vpc):
    return Group.create(ec2, "web", vpc)


@pytest.fixture
def neighbour(ec2, vpc):
    return Group.create(ec2, "neighbour", vpc)


@pytest.fixture(params=[False, True], ids=["ingress", "egress"])
def egress(request, group):
    """Each direction in turn, with `group` holding no rules."""
    group.revoke_ids(*group.rule_ids(egress=True), egress=True)
    return request.param
