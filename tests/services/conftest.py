"""Ready-made roles, policies, buckets and keys."""

import pytest

from support.policies import READ_S3, TRUST_EMR


@pytest.fixture
def role(iam):
    iam.create_role(RoleName="worker", AssumeRolePolicyDocument=TRUST_EMR)
    return "worker"


@pytest.fixture
def policy_arn(iam):
    return iam.create_policy(PolicyName="reader", PolicyDocument=READ_S3)["Policy"]["Arn"]


@pytest.fixture
def bucket(aws, s3):
    name = f"bucket-{aws.id}"
    s3.create_bucket(Bucket=name)
    return name


@pytest.fixture
def versioned(s3, bucket):
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    return bucket


@pytest.fixture
def kms(aws):
    return aws.client("kms")


@pytest.fixture
def key_id(kms):
    return kms.create_key()["KeyMetadata"]["KeyId"]
