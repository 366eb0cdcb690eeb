"""--throttle. Buckets refill in real time, so counts allow for the time that the calls took."""

import time

import pytest
from botocore.exceptions import ClientError

from support.shortcuts import journal

THROTTLED = ("RequestLimitExceeded", "ThrottlingException")


@pytest.fixture
def aws(start_server):
    return start_server("--throttle").account()


def attempt(call):
    """The throttling error, or None if the call got past the buckets."""
    try:
        call()
    except ClientError as error:
        if error.response["Error"]["Code"] in THROTTLED:
            return error.response
    return None


def drain(call, burst, refill):
    """Calls until one is throttled, checks how many were not, and returns the error."""
    start = time.monotonic()
    for admitted in range(burst * 20):
        if response := attempt(call):
            assert burst <= admitted <= burst + 1 + (time.monotonic() - start) * refill
            return response
    pytest.fail("no call was throttled")


def raw_call(aws, action, **parameters):
    """Without boto3, which on a busy machine may call more slowly than a bucket refills."""
    body = "&".join(f"{name}={value}" for name, value in {"Action": action, **parameters}.items())
    scope = "20250101/us-east-1/ec2/aws4_request"
    headers = {
        "Authorization": f"AWS4-HMAC-SHA256 Credential={aws.id}/{scope}",
        "Content-Type": "application/x-www-form-urlencoded",
    }

    def call():
        if aws.server.http("POST", "/", body, headers).status == 503:
            raise ClientError({"Error": {"Code": "RequestLimitExceeded"}}, action)

    return call


def protect(emr):
    return lambda: emr.set_termination_protection(JobFlowIds=["j-1"], TerminationProtected=True)


@pytest.mark.behaviour("ec2-throttle-buckets")
@pytest.mark.parametrize(
    ("action", "parameters", "burst", "refill"),
    [
        ("DescribeVpcs", {}, 100, 20),
        ("DescribeSecurityGroups", {}, 50, 10),
        ("DescribeSecurityGroups", {"MaxResults": 5}, 100, 20),
        ("DeleteSecurityGroup", {"GroupName": "none"}, 50, 5),
        ("DescribeStaleSecurityGroups", {"VpcId": "vpc-1"}, 20, 5),
    ],
)
def test_ec2_bucket_sizes(aws, action, parameters, burst, refill):
    drain(raw_call(aws, action, **parameters), burst, refill)


@pytest.mark.behaviour("ec2-error-throttled")
def test_ec2_error(aws):
    ec2 = aws.client("ec2")
    response = drain(lambda: ec2.delete_vpc_endpoints(VpcEndpointIds=["vpce-1"]), 4, 0.3)
    assert response["Error"]["Code"] == "RequestLimitExceeded"
    assert response["Error"]["Message"] == "Request limit exceeded."
    assert response["ResponseMetadata"]["HTTPStatusCode"] == 503
    assert len(journal(aws, outcome="RequestLimitExceeded")) == 1


@pytest.mark.behaviour("emr-error-throttled", "emr-throttle-buckets")
def test_emr_error(aws):
    response = drain(protect(aws.client("emr")), 5, 0.2)
    assert response["Error"] == {"Code": "ThrottlingException", "Message": "Rate exceeded"}
    assert response["ResponseMetadata"]["HTTPStatusCode"] == 400


@pytest.mark.behaviour("emr-throttle-buckets")
def test_emr_operation_without_its_own_bucket_draws_on_the_overall_one(aws):
    drain(aws.client("emr").list_studios, 25, 5)


def test_buckets_are_per_account_region_and_operation(aws):
    emr = aws.client("emr")
    drain(protect(emr), 5, 0.2)
    emr.list_clusters()
    drain(protect(aws.client("emr", region="eu-west-1")), 5, 0.2)
    drain(protect(aws.server.account().client("emr")), 5, 0.2)


def test_bucket_refills(aws):
    emr = aws.client("emr")
    drain(emr.list_studios, 25, 5)
    time.sleep(0.25)
    emr.list_studios()


def test_reset_fills_the_buckets(aws):
    call = protect(aws.client("emr"))
    drain(call, 5, 0.2)
    aws.server.control("POST", f"reset?account={aws.id}")
    drain(call, 5, 0.2)


def test_nothing_is_throttled_by_default(other_aws):
    call = protect(other_aws.client("emr"))
    assert not any(attempt(call) for _ in range(30))
