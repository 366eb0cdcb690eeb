import pytest

from support.emr import IRE
from support.expect import refused

RANGES = "PermittedPublicSecurityGroupRuleRanges"


def setting(block, *ranges):
    listed = [{"MinRange": low, "MaxRange": high} for low, high in ranges]
    return {"BlockPublicSecurityGroupRules": block, RANGES: listed}


def put(emr, configuration):
    emr.put_block_public_access_configuration(BlockPublicAccessConfiguration=configuration)


def get(emr, part=""):
    return emr.get_block_public_access_configuration()[f"BlockPublicAccessConfiguration{part}"]


@pytest.mark.behaviour("emr-block-public-access-get", "emr-block-public-access-never-set")
def test_by_default_only_ssh_may_be_public(emr):
    assert get(emr) == setting(True, (22, 22))
    assert get(emr, "Metadata")["CreatedByArn"] == ""


@pytest.mark.behaviour("emr-block-public-access-replace")
@pytest.mark.parametrize("block", [True, False])
def test_ranges_are_replaced_and_keep_their_order(aws, emr, block):
    put(emr, setting(True, (1, 2)))
    wanted = setting(block, (65535, 65535), (8000, 8999), (8500, 9000))
    put(emr, wanted)
    assert get(emr) == wanted
    assert get(aws.client("emr", "eu-west-1")) == setting(True, (22, 22))


@pytest.mark.behaviour("emr-block-public-access-replace")
def test_leaving_the_ranges_out_drops_even_ssh(aws, emr):
    put(emr, {"BlockPublicSecurityGroupRules": True})
    assert get(emr) == setting(True)
    assert aws.notices("emr-block-public-access-replace")


@pytest.mark.behaviour("emr-block-public-access-author")
def test_the_metadata_says_who_put_it_and_when(timeline):
    put(timeline.emr, setting(False))
    first = get(timeline.emr, "Metadata")
    timeline.advance(60)
    put(timeline.emr, setting(True))
    second = get(timeline.emr, "Metadata")
    assert second["CreatedByArn"] == timeline.aws.client("sts").get_caller_identity()["Arn"]
    assert (second["CreationDateTime"] - first["CreationDateTime"]).total_seconds() == 60


@pytest.mark.behaviour("emr-block-public-access-range")
def test_an_inverted_range_is_refused(emr):
    with refused(
        IRE,
        "The specified port range (90, 20) is not valid. "
        "Min Range must be less than or equal to Max Range.",
    ):
        put(emr, setting(False, (80, 80), (90, 20)))
    assert get(emr) == setting(True, (22, 22))
