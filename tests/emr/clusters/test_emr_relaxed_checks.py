"""--relax turns a launch check or a quota into a notice."""

import pytest

from support.emr import VE, Cluster, Network, create_profile, create_role, fleet, group, step
from support.expect import refused


def open_group(network, _iam):
    members = network.made_public().custom_groups()
    network.allow(members["EmrManagedMasterSecurityGroup"], 80, "0.0.0.0/0")
    return members


def empty_profile(_network, iam):
    iam.create_instance_profile(InstanceProfileName="empty")
    return {"JobFlowRole": "empty"}


MISTAKES = {
    "emr-block-public-access-launch": open_group,
    "emr-instance-profile-unauthorized": empty_profile,
    "emr-debugging-needs-sqs": lambda net, _: {
        "Ec2SubnetId": net.with_endpoint().subnet,
        "Steps": [step(Args=["state-pusher-script"])],
    },
    "emr-group-in-other-vpc": lambda net, _: net.custom_groups() | {"Ec2SubnetId": ""},
    "emr-instance-profile-invalid": lambda *_: {"JobFlowRole": "absent"},
    "emr-instance-profile-invalid-later": lambda _, iam: {
        "JobFlowRole": create_profile(iam, "nodes", trusted="glue")
    },
    "emr-instance-type-not-in-zone": lambda *_: {"Placement": {"AvailabilityZone": "us-east-1e"}},
    "emr-key-pair-missing": lambda *_: {"Ec2KeyName": "absent"},
    "emr-managed-groups-all-or-none": lambda net, _: (
        net.made_public().custom_groups() | {"EmrManagedMasterSecurityGroup": ""}
    ),
    "emr-private-subnet-needs-service-access-group": lambda net, _: (
        net.with_endpoint().custom_groups()
    ),
    "emr-public-subnet-refuses-service-access-group": lambda net, _: (
        net.made_public().custom_groups(service=True)
    ),
    "emr-security-group-missing": lambda *_: {"AdditionalMasterSecurityGroups": ["sg-12345678"]},
    "emr-service-group-needs-9443": lambda net, _: net.with_endpoint().custom_groups(service=True),
    "emr-service-role-invalid": lambda *_: {"ServiceRole": "absent"},
    "emr-service-role-lacks-ec2": lambda _, iam: {
        "ServiceRole": create_role(iam, "bare", "elasticmapreduce")
    },
    "emr-subnet-missing": lambda *_: {"Ec2SubnetId": "subnet-12345678"},
    "emr-subnet-no-route": lambda net, _: {"Ec2SubnetId": net.subnet},
    "emr-subnets-in-two-vpcs": lambda net, _: {
        "InstanceFleets": [fleet("MASTER")],
        "Ec2SubnetIds": [net.made_public().subnet, Network(net.ec2).subnet],
    },
}


@pytest.mark.parametrize("check", MISTAKES)
def test_a_relaxed_check_lets_the_cluster_start(start_server, check):
    aws = start_server("--relax", check).account()
    changes = MISTAKES[check](Network(aws.client("ec2")), aws.client("iam"))
    cluster = Cluster(aws.client("emr"), **changes)
    assert len(cluster.instance_ids()) == 1
    assert {each["level"] for each in aws.notices(check)} == {"info"}


def test_relaxing_one_check_leaves_the_next(start_server):
    emr = start_server("--relax", "emr-service-role-invalid").account().client("emr")
    cluster = Cluster(emr, ServiceRole="absent", Ec2KeyName="absent")
    assert cluster.outcome()[2] == "The given SSH key name was invalid"


@pytest.mark.behaviour("emr-active-cluster-quota")
def test_an_account_has_at_most_500_active_clusters(timed):
    clusters = [timed.launch() for _ in range(500)]
    with refused(VE, "The account has reached its limit of 500 active clusters."):
        timed.launch()
    assert "--relax" in timed.aws.notices("emr-active-cluster-quota")[0]["fix"]
    clusters[0].terminate()
    timed.advance(90)
    assert timed.launch().state() == "STARTING"


@pytest.mark.behaviour("emr-list-page-sizes")
def test_a_thousand_clusters_come_fifty_at_a_time(start_server):
    server = start_server("--pace", "manual", "--relax", "emr-active-cluster-quota")
    emr = server.account().client("emr")
    ids = [Cluster(emr).id for _ in range(1000)]
    pages = [page["Clusters"] for page in emr.get_paginator("list_clusters").paginate()]
    assert [len(page) for page in pages] == [50] * 20
    assert [each["Id"] for page in pages for each in page] == ids[::-1]


@pytest.mark.behaviour("emr-group-size-quota")
def test_the_size_of_a_group_can_be_relaxed(start_server):
    server = start_server("--pace", "manual", "--relax", "emr-group-size-quota")
    groups = [group("MASTER"), group("CORE", 2001)]
    cluster = Cluster(server.account().client("emr"), InstanceGroups=groups)
    assert cluster.group("CORE")["RequestedInstanceCount"] == 2001
