"""Faults on demand."""

import pytest

from support.emr import step
from support.expect import refused
from support.shortcuts import group_names, journal, launch, make_cluster_roles, make_group


def set_fault(aws, **fault):
    aws.server.control("POST", "faults", {"account": aws.id, **fault})


def test_fault_fails_the_next_calls_and_they_change_nothing(aws, ec2):
    set_fault(aws, operation="CreateSecurityGroup", code="InternalError", count=2, message="<oh>")
    for _ in range(2):
        with refused("InternalError", "<oh>", status=500):
            make_group(ec2)
    assert group_names(ec2) == ["default"]
    make_group(ec2)


@pytest.mark.parametrize(
    ("service", "method", "code", "status"),
    [
        ("ec2", "describe_vpcs", "RequestLimitExceeded", 503),
        ("ec2", "describe_vpcs", "UnauthorizedOperation", 403),
        ("ec2", "describe_vpcs", "InvalidVpcID.NotFound", 400),
        ("emr", "list_clusters", "ThrottlingException", 400),
        ("emr", "list_clusters", "InternalServerError", 500),
        ("iam", "list_roles", "NoSuchEntity", 404),
        ("s3", "list_buckets", "SlowDown", 503),
    ],
)
def test_status_follows_from_the_code(aws, service, method, code, status):
    call = getattr(aws.client(service), method)
    set_fault(aws, operation="*", code=code)
    with refused(code, status=status):
        call()
    call()


def test_status_can_be_given(aws, ec2):
    set_fault(aws, operation="Describe*", code="Odd", status=502)
    with refused("Odd", status=502):
        ec2.describe_vpcs()


def test_client_retries_through_a_fault(aws):
    set_fault(aws, operation="CreateSecurityGroup", code="RequestLimitExceeded")
    make_group(aws.client("ec2", retries={"total_max_attempts": 2}))
    assert [call.get("code") for call in journal(aws)] == ["RequestLimitExceeded", None]


def test_fault_strikes_only_its_account_until_deleted(server, aws, ec2, other_aws):
    set_fault(aws, operation="DescribeVpcs", code="Unavailable", count=100)
    other_aws.client("ec2").describe_vpcs()
    server.control("DELETE", f"faults?account={other_aws.id}")
    with refused("Unavailable"):
        ec2.describe_vpcs()
    server.control("DELETE", f"faults?account={aws.id}")
    ec2.describe_vpcs()


def test_faults_are_bounded(start_server):
    server = start_server()
    for _ in range(1000):
        server.control("POST", "faults", {"step": "x"})
    assert server.http("POST", "/_understudy/faults", '{"step": "x"}').status == 409
    server.control("DELETE", "faults")
    server.control("POST", "faults", {"step": "x"})


def test_step_fault_strikes_what_ended_before_it_was_deleted(start_server):
    server = start_server("--step-seconds", 0)
    aws = server.account()
    make_cluster_roles(aws.client("iam"))
    emr = aws.client("emr")
    set_fault(aws, step="load-*")
    cluster = launch(emr, Steps=[step("load-a"), step("check"), step("load-b")])
    server.control("DELETE", "faults")

    steps = emr.list_steps(ClusterId=cluster)["Steps"]
    states = {each["Name"]: each["Status"]["State"] for each in steps}
    assert states == {"load-a": "FAILED", "check": "COMPLETED", "load-b": "FAILED"}


def test_cluster_fault_fails_the_launch(aws, iam, emr):
    make_cluster_roles(iam)
    set_fault(aws, cluster="bad-*", code="BOOTSTRAP_FAILURE")
    bad, good = (
        emr.describe_cluster(ClusterId=launch(emr, name))["Cluster"]["Status"]
        for name in ("bad-1", "good")
    )
    assert bad["State"] == "TERMINATED_WITH_ERRORS"
    assert bad["StateChangeReason"]["Code"] == "BOOTSTRAP_FAILURE"
    assert good["State"] == "WAITING"
