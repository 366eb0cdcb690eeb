"""Fixtures for EMR. support/emr.py has the classes that they give."""

from functools import partial

import pytest

from support.emr import Cluster, Network


@pytest.fixture
def launch(emr):
    """launch(**changes) starts a cluster; with no changes, a lone master in the default VPC."""
    return partial(Cluster, emr)


@pytest.fixture
def cluster(launch):
    return launch()


@pytest.fixture
def network(ec2):
    return Network(ec2)


@pytest.fixture
def public(network):
    return network.made_public()


@pytest.fixture
def private(network):
    """Its only way out is an S3 endpoint, as in AWS's own tests."""
    return network.with_endpoint()


class Timed:
    """A server whose clock moves only when told to. A step takes a minute."""

    def __init__(self, server):
        self.server = server
        self.aws = server.account()
        self.emr = self.aws.client("emr")
        self.advance = server.advance
        self.launch = partial(Cluster, self.emr)

    def ready(self, **changes):
        cluster = self.launch(**changes)
        self.advance(330)
        return cluster

    def fault(self, **fault):
        self.server.control("POST", "faults", fault)


@pytest.fixture
def timed(start_server):
    return Timed(start_server("--pace", "manual", "--step-seconds", 60))
