"""Multipart uploads, as clients make them for a job's jar."""

import hashlib
import io

import pytest

from support.expect import refused

pytestmark = pytest.mark.behaviour("s3-multipart")
MIB = 1 << 20


@pytest.fixture
def upload(s3, bucket):
    target = {"Bucket": bucket, "Key": "job.jar"}
    return target | {"UploadId": s3.create_multipart_upload(**target)["UploadId"]}


def send(s3, upload, number, body):
    etag = s3.upload_part(**upload, PartNumber=number, Body=body)["ETag"]
    return {"PartNumber": number, "ETag": etag}


def complete(s3, upload, *parts):
    return s3.complete_multipart_upload(**upload, MultipartUpload={"Parts": list(parts)})


def test_a_large_file_arrives_whole_with_its_headers(s3, bucket):
    first, last = b"a" * (8 * MIB), b"the rest"
    extra = {"ContentType": "application/java-archive", "Tagging": "team=data"}
    s3.upload_fileobj(io.BytesIO(first + last), bucket, "job.jar", ExtraArgs=extra)

    found = s3.get_object(Bucket=bucket, Key="job.jar")
    digests = hashlib.md5(first).digest() + hashlib.md5(last).digest()
    assert found["Body"].read() == first + last
    assert found["ETag"] == f'"{hashlib.md5(digests).hexdigest()}-2"'
    assert (found["ContentType"], found["TagCount"]) == (extra["ContentType"], 1)


def test_wrong_parts_are_refused_and_the_upload_goes_on(s3, bucket, upload):
    replaced = send(s3, upload, 1, b"old")
    one, two = send(s3, upload, 1, b"one"), send(s3, upload, 2, b"two")
    wrong = {
        "InvalidPart": [replaced],
        "InvalidPartOrder": [two, one],
        "EntityTooSmall": [one, two],
        "MalformedXML": [],
    }
    for code, parts in wrong.items():
        with refused(code):
            complete(s3, upload, *parts)
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] == 0

    complete(s3, upload, two)
    assert s3.get_object(Bucket=bucket, Key="job.jar")["Body"].read() == b"two"
    with refused("NoSuchUpload", status=404):
        complete(s3, upload, two)


def test_an_upload_ends_when_it_is_aborted(s3, upload):
    s3.abort_multipart_upload(**upload)
    with refused("NoSuchUpload", status=404):
        send(s3, upload, 1, b"late")


def test_an_upload_ends_with_its_bucket(s3, bucket, upload):
    s3.delete_bucket(Bucket=bucket)
    s3.create_bucket(Bucket=bucket)
    with refused("NoSuchUpload", status=404):
        send(s3, upload, 1, b"late")
