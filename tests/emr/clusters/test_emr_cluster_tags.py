"""AddTags and RemoveTags on clusters."""

import pytest

from support.emr import IRE
from support.expect import refused

behaviour = pytest.mark.behaviour


def tags(**pairs):
    return [{"Key": key, "Value": value} for key, value in pairs.items()]


@behaviour("emr-tags-round-trip", "emr-tags-rules", "emr-tags-order")
def test_tags_are_added_replaced_and_removed(emr, launch):
    cluster = launch(Tags=tags(z="1", m="1"))
    emr.add_tags(ResourceId=cluster.id, Tags=[*tags(z="2"), {"Key": "a:b"}])
    emr.remove_tags(ResourceId=cluster.id, TagKeys=["m", "absent"])
    assert cluster.describe()["Tags"] == tags(**{"z": "2", "a:b": ""})


@behaviour("emr-tags-characters")
def test_letters_of_any_script_pass_but_an_emoji_does_not(emr, cluster):
    good = tags(k="héllo 日本語_2026.v1:path/to=ok+end-now@x")
    emr.add_tags(ResourceId=cluster.id, Tags=good)
    for value in ("\N{ROCKET}", "a\\b"):
        with refused(
            IRE,
            f"Invalid tag value: '{value}'. Tag values may only contain unicode letters, digits, "
            "whitespace, or one of these symbols: '_ . : / = + \\ -'.",
        ):
            emr.add_tags(ResourceId=cluster.id, Tags=tags(other="fine", k=value))
    assert cluster.describe()["Tags"] == good


@behaviour("emr-tags-rules", "emr-tags-empty", "emr-tags-key-length")
@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ([], "Tags cannot be null or empty."),
        ([{"Key": ""}], "Invalid tag key: ''. Tag keys must be between 1 and 128 characters in"),
        ([{"Key": "k" * 129}], "between 1 and 128"),
        (tags(k="v" * 257), "between 0 and 256"),
        ([{"Key": "aws:mine"}], "may not begin with 'aws:'"),
        ([{"Key": str(n)} for n in range(50)], "at most 50 tags"),
    ],
)
def test_bad_tags_change_nothing(emr, launch, sent, message):
    cluster = launch(Tags=tags(a="1"))
    with refused(IRE, containing=message):
        emr.add_tags(ResourceId=cluster.id, Tags=sent)
    assert cluster.describe()["Tags"] == tags(a="1")


@behaviour("emr-tags-ended")
def test_an_ended_cluster_keeps_its_tags(emr, launch):
    cluster = launch(Tags=tags(a="1"))
    cluster.terminate()
    with refused(IRE, "Tags cannot be modified on terminated clusters."):
        emr.remove_tags(ResourceId=cluster.id, TagKeys=["a"])
    assert cluster.describe()["Tags"] == tags(a="1")
