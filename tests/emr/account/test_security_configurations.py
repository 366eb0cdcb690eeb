import json
from datetime import UTC, datetime

import pytest

from support.emr import IRE
from support.emr_account import coded
from support.expect import refused

PLAIN = '{ "EncryptionConfiguration":\n\t{"EnableAtRestEncryption": false} }\n'


def create(emr, name="secure", text=PLAIN):
    return emr.create_security_configuration(Name=name, SecurityConfiguration=text)


def names(emr):
    return [entry["Name"] for entry in emr.list_security_configurations()["SecurityConfigurations"]]


def text_of(emr):
    return emr.describe_security_configuration(Name="secure")["SecurityConfiguration"]


def encrypting_s3(**s3):
    at_rest = {"AtRestEncryptionConfiguration": {"S3EncryptionConfiguration": s3}}
    return json.dumps({"EncryptionConfiguration": {"EnableAtRestEncryption": True, **at_rest}})


@pytest.mark.behaviour("emr-security-configuration-shape", "emr-security-configuration-verbatim")
def test_it_reads_back_byte_for_byte_with_its_time(emr):
    created = create(emr)["CreationDateTime"]
    assert abs(datetime.now(UTC) - created).total_seconds() < 600
    assert text_of(emr) == PLAIN
    assert emr.describe_security_configuration(Name="secure")["CreationDateTime"] == created
    listed = emr.list_security_configurations()["SecurityConfigurations"]
    assert listed == [{"Name": "secure", "CreationDateTime": created}]


@pytest.mark.behaviour("emr-security-configuration-shape")
def test_the_list_has_the_newest_first_and_fifty_a_page(emr):
    for number in range(51):
        create(emr, str(number))
    pages = emr.get_paginator("list_security_configurations").paginate()
    listed = [[int(entry["Name"]) for entry in page["SecurityConfigurations"]] for page in pages]
    assert listed == [list(range(50, 0, -1)), [0]]
    with coded("MalformedMarker"):
        emr.list_security_configurations(Marker="made-up")


def test_it_belongs_to_one_account_and_region(aws, other_aws, emr):
    create(emr)
    assert names(other_aws.client("emr")) == names(aws.client("emr", "eu-west-1")) == []


@pytest.mark.behaviour("emr-security-configuration-identical")
def test_an_identical_create_succeeds(aws, emr):
    assert create(emr)["CreationDateTime"] == create(emr)["CreationDateTime"]
    assert names(emr) == ["secure"]
    assert aws.notices("emr-security-configuration-identical")


@pytest.mark.behaviour("emr-security-configuration-duplicate")
def test_other_content_under_the_same_name_is_refused(emr):
    create(emr)
    with refused(IRE, "SecurityConfiguration with name 'secure' already exists."):
        create(emr, text="{}")
    assert text_of(emr) == PLAIN


@pytest.mark.behaviour("emr-security-configuration-malformed")
@pytest.mark.parametrize("text", ["words", "{not json", "", "[]", "{} {}", "[" * 5000])
def test_what_is_not_a_json_object_is_refused(emr, text):
    message = "Invalid security configuration; Malformed Json string."
    with coded("INVALID_SECURITY_CONFIGURATION", message):
        create(emr, text=text)
    assert names(emr) == []


@pytest.mark.behaviour("emr-security-configuration-encryption")
def test_the_s3_encryption_mode_is_checked(emr):
    with refused(
        IRE,
        "Invalid security configuration; instance value (SSE-XYZ) is not allowed; "
        "allowed values: [SSE-S3, SSE-KMS, CSE-KMS, CSE-Custom].",
    ):
        create(emr, text=encrypting_s3(EncryptionMode="SSE-XYZ"))
    with refused(
        IRE,
        "Invalid security configuration; "
        "AwsKmsKey are required for 'SSE-KMS' or 'CSE-KMS' EncryptionMode.",
    ):
        create(emr, text=encrypting_s3(EncryptionMode="SSE-KMS"))
    create(emr, "s3", encrypting_s3(EncryptionMode="SSE-S3"))
    create(emr, "kms", encrypting_s3(EncryptionMode="CSE-KMS", AwsKmsKey="alias/never-created"))
    assert names(emr) == ["kms", "s3"]


@pytest.mark.behaviour("emr-security-configuration-not-found")
def test_a_deleted_one_is_gone_and_its_name_is_free(emr):
    create(emr)
    emr.delete_security_configuration(Name="secure")
    for call in (emr.describe_security_configuration, emr.delete_security_configuration):
        with coded("ResourceNotFound", 'Security configuration with name "secure" does not exist.'):
            call(Name="secure")
    create(emr, text="{}")
    assert text_of(emr) == "{}"


@pytest.mark.behaviour("emr-security-configuration-in-use")
def test_a_cluster_holds_it_until_it_has_ended(timeline):
    emr = timeline.emr
    create(emr)
    cluster = timeline.ready_cluster(SecurityConfiguration="secure")
    assert emr.describe_cluster(ClusterId=cluster)["Cluster"]["SecurityConfiguration"] == "secure"
    with refused(IRE, containing="cannot be deleted because it is in use by active"):
        emr.delete_security_configuration(Name="secure")
    timeline.end_cluster(cluster)
    emr.delete_security_configuration(Name="secure")
    assert names(emr) == []
