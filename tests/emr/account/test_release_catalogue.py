import pytest

from support.emr import VE
from support.emr_account import coded
from support.expect import refused


def labels(emr, page_size=100, **filters):
    found, token = [], {}
    while True:
        page = emr.list_release_labels(Filters=filters, MaxResults=page_size, **token)
        assert len(page["ReleaseLabels"]) <= page_size
        found += page["ReleaseLabels"]
        if "NextToken" not in page:
            return found
        token = {"NextToken": page["NextToken"]}


def versions(emr, label):
    described = emr.describe_release_label(ReleaseLabel=label)
    assert described["ReleaseLabel"] == label
    return {entry["Name"]: entry["Version"] for entry in described["Applications"]}


@pytest.mark.behaviour("emr-release-labels-order")
def test_labels_come_newest_first_by_number(emr):
    assert labels(emr, Prefix="emr-7") == [f"emr-7.{minor}.0" for minor in range(14, -1, -1)]
    six = labels(emr, Prefix="emr-6")
    assert six[0] == "emr-6.15.0"
    assert six[-4:] == ["emr-6.0.1", "emr-6.0.0", "emr-6.0.0-beta", "emr-6.0.0-beta2"]
    five, four = labels(emr, Prefix="emr-5"), labels(emr, Prefix="emr-4")
    assert (five[0], four[0], four[-1]) == ("emr-5.36.2", "emr-4.9.6", "emr-4.2.0")
    assert len(five) >= 86
    assert labels(emr, Prefix="emr-spark") == ["emr-spark-8.1.0", "emr-spark-8.0.0"]


@pytest.mark.behaviour("emr-release-labels-filters")
def test_labels_are_filtered_by_prefix_and_application(emr):
    assert labels(emr, Prefix="emr-0") == labels(emr, Application="Nothing") == []
    assert labels(emr, Application="Spark@3.1.2") == ["emr-6.5.0", "emr-6.4.0"]
    assert labels(emr, Prefix="emr-6", Application="trino")[-1] == "emr-6.4.0"
    assert labels(emr, Prefix="emr-7", Application="Ganglia") == []


@pytest.mark.behaviour("emr-release-labels-filters")
def test_labels_are_paged(emr):
    assert len(emr.list_release_labels()["ReleaseLabels"]) == 100
    everything = labels(emr)
    assert labels(emr, page_size=7) == everything
    assert labels(emr, page_size=1, Prefix="emr-7") == labels(emr, Prefix="emr-7")
    assert len(set(everything)) == len(everything)
    with coded("MalformedMarker"):
        emr.list_release_labels(NextToken="made-up")


@pytest.mark.behaviour("emr-describe-release-label")
def test_every_listed_release_can_be_described(aws, emr):
    for label in labels(emr):
        assert all(version[0].isdigit() for version in versions(emr, label).values())
    assert aws.notices() == []
    assert len(versions(emr, "emr-6.15.0")) >= 15


@pytest.mark.behaviour("emr-describe-release-label")
@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("emr-4.6.0", {"Spark": "1.6.1", "Presto-Sandbox": "0.143", "Presto": None}),
        ("emr-5.0.0", {"Hadoop": "2.7.2", "Presto": "0.150", "Presto-Sandbox": None}),
        ("emr-5.0.3", {"Hadoop": "2.7.3"}),
        ("emr-5.33.1", {"Spark": "2.4.7", "Hue": "4.9.0", "HCatalog": "2.3.7"}),
        ("emr-6.5.0", {"Trino": "360", "Mahout": None, "Iceberg": None}),
        ("emr-6.9.0", {"Spark": "3.3.0", "Zeppelin": "0.10.1"}),
        ("emr-6.15.0", {"Hadoop": "3.3.6", "Spark": "3.4.1"}),
        ("emr-7.4.0", {"Sqoop": "1.4.7", "MXNet": None}),
        ("emr-7.13.0", {"Hadoop": "3.4.2", "Trino": "479", "Ganglia": None, "Sqoop": None}),
        ("emr-spark-8.0.0", {"Spark": "4.0.2", "HBase": None}),
    ],
)
def test_each_release_has_its_own_versions(emr, label, expected):
    found = versions(emr, label)
    assert {name: found.get(name) for name in expected} == expected


@pytest.mark.behaviour("emr-describe-release-label")
@pytest.mark.parametrize(("label", "linux"), [("emr-6.9.0", "2.0."), ("emr-7.2.0", "2023.")])
def test_operating_systems_come_newest_first(emr, label, linux):
    listed = emr.describe_release_label(ReleaseLabel=label)["AvailableOSReleases"]
    names = [entry["Label"] for entry in listed]
    assert names == sorted(names, reverse=True)
    assert names[0].startswith(linux)


@pytest.mark.behaviour("emr-catalogue-release-unlisted")
@pytest.mark.parametrize(
    ("label", "like"),
    [
        ("emr-7.30.0", "emr-7.14.0"),
        ("emr-6.15.1", "emr-6.15.0"),
        ("emr-spark-9.0.0", "emr-spark-8.1.0"),
    ],
)
def test_a_newer_release_is_described_like_the_one_before(aws, emr, label, like):
    assert versions(emr, label) == versions(emr, like)
    assert [notice["resource"] for notice in aws.notices("emr-catalogue-release-unlisted")] == [
        label
    ]


@pytest.mark.behaviour("emr-describe-release-label-errors")
@pytest.mark.parametrize(
    "label",
    [
        *("emr-0.0.0-does-not-exist", "emr-99.99.0", "emr-6.16.0", "emr-4.9.0", "emr-spark-7.0.0"),
        *("emr-7.1", "7.1.0", "emr-07.1.0", "emr-7.1.0 ", "emr-7.-1.0", "emr-", "emr-7.1.0.0"),
        f"emr-7.{'9' * 30}.0",
    ],
)
def test_an_unknown_release_is_refused(emr, label):
    with coded("InvalidInputParameter", "The release label isn't valid."):
        emr.describe_release_label(ReleaseLabel=label)


@pytest.mark.behaviour("emr-describe-release-label-errors")
def test_the_label_cannot_be_left_out(emr):
    with coded("InvalidInputParameter", "The release label can't be empty."):
        emr.describe_release_label()


@pytest.mark.behaviour("emr-application-invalid")
def test_the_spark_line_launches_only_its_own_applications(launch):
    with refused(VE, "Specified application: Trino is invalid"):
        launch(ReleaseLabel="emr-spark-8.0.0", Applications=[{"Name": "Trino"}])
