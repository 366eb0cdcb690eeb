"""Buckets, and their tags through S3 and S3 Control."""

import pytest

from support.expect import refused


def in_region(region):
    return {"CreateBucketConfiguration": {"LocationConstraint": region}}


def test_a_bucket_reads_back_until_it_is_deleted(s3, bucket):
    assert s3.head_bucket(Bucket=bucket)["BucketRegion"] == "us-east-1"
    assert s3.get_bucket_location(Bucket=bucket)["LocationConstraint"] is None
    assert [listed["Name"] for listed in s3.list_buckets()["Buckets"]] == [bucket]

    s3.delete_bucket(Bucket=bucket)
    with refused("404"):
        s3.head_bucket(Bucket=bucket)
    with refused("NoSuchBucket", "The specified bucket does not exist", status=404):
        s3.delete_bucket(Bucket=bucket)


def test_buckets_are_listed_by_prefix_in_pages(s3, bucket):
    wanted = [f"{bucket}-{letter}" for letter in "abc"]
    for name in wanted:
        s3.create_bucket(Bucket=name)
    pages = s3.get_paginator("list_buckets").paginate(
        Prefix=f"{bucket}-", PaginationConfig={"PageSize": 2}
    )
    assert [[b["Name"] for b in page["Buckets"]] for page in pages] == [wanted[:2], wanted[2:]]


@pytest.mark.behaviour("s3-bucket-names")
@pytest.mark.parametrize("name", ["ab", "Upper", "under_score", "-dash", "a..b", "10.0.0.1"])
def test_a_bad_bucket_name_is_refused(s3, name):
    with refused("InvalidBucketName", status=400):
        s3.create_bucket(Bucket=name)


@pytest.mark.behaviour("s3-bucket-names", "s3-bucket-of-another-account")
def test_a_bucket_name_is_taken_for_all_accounts(other_aws, s3, bucket):
    theirs = other_aws.client("s3")
    with refused("BucketAlreadyExists", status=409):
        theirs.create_bucket(Bucket=bucket)
    with refused("AccessDenied", status=403):
        theirs.list_objects_v2(Bucket=bucket)
    with refused("AccessDenied"):
        s3.list_objects_v2(Bucket=bucket, ExpectedBucketOwner=other_aws.id)
    assert theirs.list_buckets()["Buckets"] == []
    assert other_aws.notices("s3-bucket-of-another-account")


@pytest.mark.behaviour("s3-location")
def test_the_location_must_match_the_region(aws):
    s3, name = aws.client("s3", region="eu-west-1"), f"irish-{aws.id}"
    with refused("IllegalLocationConstraintException", containing="The unspecified location"):
        s3.create_bucket(Bucket=name)
    with refused("IllegalLocationConstraintException", containing="The us-west-2 location"):
        s3.create_bucket(Bucket=name, **in_region("us-west-2"))

    s3.create_bucket(Bucket=name, **in_region("eu-west-1"))
    assert s3.get_bucket_location(Bucket=name)["LocationConstraint"] == "eu-west-1"
    with refused("BucketAlreadyOwnedByYou", status=409):
        s3.create_bucket(Bucket=name, **in_region("eu-west-1"))


@pytest.mark.behaviour("s3-location")
def test_us_east_1_takes_no_constraint_and_allows_creating_again(s3, bucket):
    for constraint in ("us-east-1", "not\na region"):
        with refused("InvalidLocationConstraint"):
            s3.create_bucket(Bucket=f"{bucket}-2", **in_region(constraint))
    s3.create_bucket(Bucket=bucket)
    assert len(s3.list_buckets()["Buckets"]) == 1


def test_bucket_tags_are_put_as_a_set(s3, bucket):
    tags = [{"Key": "team", "Value": "<data & co>"}]
    for tag_set in ([{"Key": "old", "Value": ""}], tags):
        s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tag_set})
    with refused("InvalidTag", containing="same key"):
        s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tags * 2})
    assert s3.get_bucket_tagging(Bucket=bucket)["TagSet"] == tags

    s3.delete_bucket_tagging(Bucket=bucket)
    with refused("NoSuchTagSet", status=404):
        s3.get_bucket_tagging(Bucket=bucket)


@pytest.mark.behaviour("s3-control-tags")
def test_s3_control_changes_single_tags(aws, s3):
    a, b, c = ({"Key": key, "Value": "1"} for key in "abc")
    name = f"tagged-{aws.id}"
    named = {"AccountId": aws.id, "ResourceArn": f"arn:aws:s3:::{name}"}
    # The SDK puts the account in front of the host, so the server is also its proxy.
    control = aws.client("s3control", proxies={"http": aws.server.url})
    with refused("NoSuchResource", status=404):
        control.list_tags_for_resource(**named)

    s3.create_bucket(Bucket=name, CreateBucketConfiguration={"Tags": [a, b]})
    control.tag_resource(Tags=[c], **named)
    control.untag_resource(TagKeys=["a"], **named)
    assert control.list_tags_for_resource(**named)["Tags"] == [b, c]
    assert s3.get_bucket_tagging(Bucket=name)["TagSet"] == [b, c]
