"""VPCs to build in, and an account on a server whose clock moves only when told to."""

import pytest

from support.vpc import Vpc


@pytest.fixture
def vpc(ec2):
    return Vpc(ec2)


@pytest.fixture
def other_vpc(ec2):
    return Vpc(ec2, "10.1.0.0/16")


@pytest.fixture
def dual_stack_vpc(ec2):
    return Vpc(ec2, AmazonProvidedIpv6CidrBlock=True)


@pytest.fixture
def paced(start_server):
    return start_server("--pace", "manual").account()
