"""What DescribeCluster, ListClusters and ListBootstrapActions give back."""

import json
import re
from datetime import timedelta

import pytest

from support.emr import IRE, Cluster, Network, fleet, group, step
from support.expect import refused

behaviour = pytest.mark.behaviour
THREE_MASTERS = [group("MASTER", 3), group("CORE")]


@behaviour("emr-id-cluster", "emr-id-members")
def test_ids(aws, launch):
    cluster = launch()
    assert re.fullmatch("j-[123][0-9A-Z]{12}", cluster.id)
    assert cluster.arn == f"arn:aws:elasticmapreduce:us-east-1:{aws.id}:cluster/{cluster.id}"
    ids = {
        "ig": cluster.group("MASTER")["Id"],
        "if": launch(InstanceFleets=[fleet("MASTER")]).fleet("MASTER")["Id"],
        "s": cluster.add_steps(step())[0],
        "ci": cluster.instances()[0]["Id"],
    }
    for prefix, value in ids.items():
        assert re.fullmatch(prefix + "-[0-9A-Z]{13}", value)


@behaviour("emr-describe-defaults", "emr-describe-absent", "emr-describe-no-applications")
def test_a_plain_cluster(cluster):
    described = cluster.describe()
    for varying in ("Status", "Ec2InstanceAttributes", "MasterPublicDnsName", "OSReleaseLabel"):
        del described[varying]
    assert described == {
        "Id": cluster.id,
        "ClusterArn": cluster.arn,
        "Name": "test",
        "ReleaseLabel": "emr-6.15.0",
        "ServiceRole": "EMR_DefaultRole",
        "Applications": [{"Name": "Hadoop", "Version": "3.3.6"}],
        "InstanceCollectionType": "INSTANCE_GROUP",
        "AutoTerminate": False,
        "TerminationProtected": False,
        "UnhealthyNodeReplacement": True,
        "VisibleToAllUsers": True,
        "SessionEnabled": False,
        "NormalizedInstanceHours": 0,
        "StepConcurrencyLevel": 1,
        "ScaleDownBehavior": "TERMINATE_AT_TASK_COMPLETION",
        "Tags": [],
        "Configurations": [],
        "PlacementGroups": [],
        "KerberosAttributes": {},
    }


@behaviour("emr-describe-new-members")
def test_two_members_that_the_model_lacks(emr, cluster):
    bodies = []
    emr.meta.events.register(
        "after-call", lambda http_response, **_: bodies.append(http_response.content)
    )
    cluster.describe()
    raw = json.loads(bodies[0])["Cluster"]
    assert (raw["StepExecutionMode"], raw["SystemLogUploadDisabled"]) == ("STANDARD", False)


@behaviour("emr-empty-strings-mean-absent", "emr-describe-ec2-attributes")
def test_empty_strings_mean_absent(launch, public):
    cluster = launch(
        Ec2SubnetId=public.subnet,
        Ec2SubnetIds=[],
        Ec2KeyName="",
        EmrManagedMasterSecurityGroup="",
        EmrManagedSlaveSecurityGroup="",
        ServiceAccessSecurityGroup="",
        AdditionalMasterSecurityGroups=[""],
        InstanceGroups=[group("MASTER", Name="", EbsConfiguration={"EbsBlockDeviceConfigs": []})],
    )
    assert cluster.attributes() == {
        "Ec2SubnetId": public.subnet,
        "RequestedEc2SubnetIds": [public.subnet],
        "Ec2AvailabilityZone": "us-east-1a",
        "RequestedEc2AvailabilityZones": [],
        "IamInstanceProfile": "EMR_EC2_DefaultRole",
        "EmrManagedMasterSecurityGroup": public.groups()["ElasticMapReduce-master"]["GroupId"],
        "EmrManagedSlaveSecurityGroup": public.groups()["ElasticMapReduce-slave"]["GroupId"],
        "AdditionalMasterSecurityGroups": [],
        "AdditionalSlaveSecurityGroups": [],
    }
    assert "Name" not in cluster.group("MASTER")


@behaviour("emr-describe-many-subnets")
def test_a_fleet_settles_on_one_of_its_subnets(launch, public):
    subnets = [public.subnet, public.add_subnet("10.0.1.0/24", zone="b")]
    fleets = [fleet("MASTER"), fleet("CORE", 3)]
    attributes = launch(InstanceFleets=fleets, Ec2SubnetId="", Ec2SubnetIds=subnets).attributes()
    assert attributes["RequestedEc2SubnetIds"] == subnets
    assert {each["SubnetId"] for each in public.interfaces()} == {attributes["Ec2SubnetId"]}


@behaviour("emr-describe-applications", "emr-application-case")
def test_applications_are_those_asked_for_with_their_versions(launch):
    cluster = launch(Applications=[{"Name": "spark"}, {"Name": "Hive"}])
    assert cluster.describe()["Applications"] == [
        {"Name": "spark", "Version": "3.4.1"},
        {"Name": "Hive", "Version": "3.1.3"},
    ]


@behaviour("emr-release-newer-than-table")
def test_a_release_newer_than_the_table_launches(aws, launch):
    assert launch(ReleaseLabel="emr-7.15.0", Applications=[{"Name": "Spark"}]).state() == "WAITING"
    assert len(aws.notices("emr-release-newer-than-table")) == 1


@behaviour("emr-log-uri-s3n")
@pytest.mark.parametrize(
    ("sent", "warnings"), [("s3://b/l", 1), ("s3://b/l/", 0), ("s3n://b/l/", 0)]
)
def test_the_log_uri_is_rewritten(aws, launch, sent, warnings):
    assert launch(LogUri=sent).describe()["LogUri"] == "s3n://b/l/"
    assert len(aws.notices("emr-log-uri-s3n")) == warnings


@behaviour("emr-master-dns-name")
@pytest.mark.parametrize(
    ("region", "inside", "outside"),
    [("us-east-1", "ec2", "compute-1"), ("eu-west-1", "eu-west-1.compute", "eu-west-1.compute")],
)
def test_the_masters_name(aws, region, inside, outside):
    emr = aws.client("emr", region)
    hidden = Cluster(emr, Ec2SubnetId=Network(aws.client("ec2", region)).with_endpoint().subnet)
    hidden.terminate()
    name = hidden.describe()["MasterPublicDnsName"]
    assert re.fullmatch(rf"ip-10-0-0-\d+\.{inside}\.internal", name)
    name = Cluster(emr).describe()["MasterPublicDnsName"]
    assert re.fullmatch(rf"ec2(-\d+){{4}}\.{outside}\.amazonaws\.com", name)


@behaviour("emr-auto-terminate-flag")
def test_keep_alive_is_shown_as_its_negation(launch):
    assert launch(KeepJobFlowAliveWhenNoSteps=None).describe()["AutoTerminate"] is True


@behaviour("emr-scale-down-old-default")
@pytest.mark.parametrize(
    ("label", "default"),
    [
        ("emr-4.6.0", "TASK_COMPLETION"),
        ("emr-5.1.0", "INSTANCE_HOUR"),
        ("emr-5.10.0", "TASK_COMPLETION"),
    ],
)
def test_the_default_scale_down_behaviour(launch, label, default):
    cluster = launch(ReleaseLabel=label, InstanceCount=1, MasterInstanceType="c4.large")
    assert cluster.describe()["ScaleDownBehavior"] == f"TERMINATE_AT_{default}"


@behaviour("emr-os-release-label", "emr-custom-ami-unchecked")
def test_a_custom_image_takes_the_place_of_the_os_release(aws, launch):
    assert launch(ReleaseLabel="emr-6.9.0").describe()["OSReleaseLabel"].startswith("2.0.")
    custom = launch(CustomAmiId="ami-12345678").describe()
    assert (custom["CustomAmiId"], custom["RepoUpgradeOnBoot"]) == ("ami-12345678", "SECURITY")
    assert "OSReleaseLabel" not in custom
    assert len(aws.notices("emr-os-release-label")) == 1
    assert len(aws.notices("emr-custom-ami-unchecked")) == 1


@behaviour("emr-normalized-hours")
def test_normalized_hours_count_whole_hours(timed):
    cluster = timed.ready(InstanceGroups=[group("MASTER"), group("CORE", 2)])
    assert cluster.describe()["NormalizedInstanceHours"] == 0
    timed.advance(2 * 3600)
    assert cluster.describe()["NormalizedInstanceHours"] == 2 * 24
    cluster.terminate()
    timed.advance(86400)
    assert timed.emr.list_clusters()["Clusters"][0]["NormalizedInstanceHours"] == 3 * 24


@behaviour("emr-multi-master-forces-protection", "emr-placement-default-spread")
def test_three_masters_are_protected_and_kept_alive(launch):
    cluster = launch(
        InstanceGroups=THREE_MASTERS,
        KeepJobFlowAliveWhenNoSteps=False,
        PlacementGroupConfigs=[{"InstanceRole": "MASTER"}],
    )
    described = cluster.describe()
    assert (described["TerminationProtected"], described["AutoTerminate"]) == (True, False)
    assert described["PlacementGroups"] == [
        {"InstanceRole": "MASTER", "PlacementStrategy": "SPREAD"}
    ]
    cluster.protect(False)
    cluster.terminate()
    assert cluster.state() == "TERMINATED"


@behaviour("emr-multi-master-prerequisites")
def test_unmet_needs_of_three_masters_are_noticed(aws, ec2, launch, public):
    def needs(**changes):
        cluster = launch(InstanceGroups=THREE_MASTERS, **changes)
        assert cluster.state() == "WAITING"
        notices = aws.notices("emr-multi-master-prerequisites")
        return " ".join(each["fix"] for each in notices if each["resource"] == cluster.id)

    assert "a subnet" in needs()
    assert "map_public_ip_on_launch" in needs(Ec2SubnetId=public.subnet)
    ec2.modify_subnet_attribute(SubnetId=public.subnet, MapPublicIpOnLaunch={"Value": True})
    assert "hive-site" in needs(Ec2SubnetId=public.subnet, Applications=[{"Name": "Hive"}])
    assert needs(Ec2SubnetId=public.subnet) == ""


@behaviour("emr-multi-master-two-accepted")
def test_two_masters_are_accepted(aws, launch):
    assert len(launch(InstanceGroups=[group("MASTER", 2)]).instances()) == 2
    assert len(aws.notices("emr-multi-master-two-accepted")) == 1


@behaviour("emr-bootstrap-list")
def test_bootstrap_actions_keep_their_order_and_arguments(emr, launch):
    actions = [
        {"Name": "z", "ScriptBootstrapAction": {"Path": "s3://b/z.sh", "Args": ["", "x"]}},
        {"Name": "a", "ScriptBootstrapAction": {"Path": "file:/bin/echo"}},
    ]
    cluster = launch(BootstrapActions=actions)
    assert emr.list_bootstrap_actions(ClusterId=cluster.id)["BootstrapActions"] == [
        {"Name": "z", "ScriptPath": "s3://b/z.sh", "Args": ["", "x"]},
        {"Name": "a", "ScriptPath": "file:/bin/echo", "Args": []},
    ]


def listed(emr, **filters):
    return [each["Id"] for each in emr.list_clusters(**filters)["Clusters"]]


@behaviour("emr-list-clusters-shape")
def test_the_list_is_newest_first_and_has_ended_clusters(emr, launch):
    older, newer = launch(), launch()
    older.terminate()
    reply = emr.list_clusters()
    assert "Marker" not in reply
    members = {"Id", "Name", "Status", "NormalizedInstanceHours", "ClusterArn"}
    assert reply["Clusters"][0].keys() == members
    assert listed(emr) == [newer.id, older.id]
    assert listed(emr, ClusterStates=["WAITING", "RUNNING"]) == [newer.id]
    assert listed(emr, ClusterStates=["TERMINATED"]) == [older.id]


@behaviour("emr-list-time-filters")
def test_the_list_is_filtered_by_time_of_creation(emr, cluster):
    created = cluster.timeline()["CreationDateTime"]
    before, after = created - timedelta(minutes=10), created + timedelta(minutes=10)
    assert listed(emr, CreatedAfter=before) == listed(emr, CreatedBefore=after) == [cluster.id]
    assert listed(emr, CreatedAfter=after) == listed(emr, CreatedBefore=before) == []
    assert listed(emr, CreatedAfter="2099-01-01") == listed(emr, CreatedBefore="2000-01-01") == []


@behaviour("emr-list-bad-marker", "emr-list-bad-state", "emr-list-dates-reversed")
@pytest.mark.parametrize(
    ("filters", "code", "message"),
    [
        ({"Marker": "made-up"}, "MalformedMarker", None),
        (
            {"ClusterStates": ["RUNNING", "waiting"]},
            "InvalidClusterStates",
            "Cluster states [waiting] are not valid.",
        ),
        (
            {"CreatedAfter": "2030-01-01", "CreatedBefore": "2020-01-01"},
            "INVALID_DATES_CREATED_AFTER_AFTER_CREATED_BEFORE",
            "createdAfter date cannot be after createdBefore date.",
        ),
    ],
)
def test_bad_filters_are_refused(emr, filters, code, message):
    with refused(IRE, message) as caught:
        emr.list_clusters(**filters)
    assert caught.value.response["ErrorCode"] == code
