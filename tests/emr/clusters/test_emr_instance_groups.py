"""Instance groups: reading, adding, resizing and reconfiguring."""

import pytest

from support.emr import IRE, VE, fleet, group
from support.expect import refused

behaviour = pytest.mark.behaviour
WITH_CORE = [group("MASTER"), group("CORE", 2)]


@pytest.fixture
def cluster(launch):
    return launch(InstanceGroups=WITH_CORE)


def modify(cluster, role, **change):
    change["InstanceGroupId"] = cluster.group(role)["Id"]
    cluster.emr.modify_instance_groups(InstanceGroups=[change])


def progress(cluster, role):
    found = cluster.group(role)
    return found["Status"]["State"], found["RequestedInstanceCount"], found["RunningInstanceCount"]


def site(**properties):
    return [{"Classification": "yarn-site", "Properties": properties}]


@behaviour("emr-group-defaults")
def test_a_plain_group(launch):
    master = launch(Configurations=site(a="1")).group("MASTER")
    del master["Id"], master["Status"], master["EbsBlockDevices"]
    assert master == {
        "InstanceGroupType": "MASTER",
        "InstanceType": "m5.xlarge",
        "Market": "ON_DEMAND",
        "RequestedInstanceCount": 1,
        "RunningInstanceCount": 1,
        "Configurations": [],
        "ConfigurationsVersion": 0,
        "ShrinkPolicy": {},
    }


@behaviour("emr-group-echo")
def test_a_spot_group_reads_back_as_sent(launch):
    sent = {"Name": "lead", "Market": "SPOT", "BidPrice": "0.50"}
    cluster = launch(InstanceGroups=[group("MASTER", **sent)])
    assert sent.items() <= cluster.group("MASTER").items()
    assert cluster.instances()[0]["Market"] == "SPOT"


@behaviour("emr-short-form")
@pytest.mark.parametrize(("count", "counts"), [(1, [1]), (4, [1, 3])])
def test_a_count_and_two_types_stand_for_groups(launch, count, counts):
    cluster = launch(
        InstanceCount=count, MasterInstanceType="m5.xlarge", SlaveInstanceType="c5.xlarge"
    )
    assert [each["RunningInstanceCount"] for each in cluster.groups()] == counts


@behaviour("emr-ebs-default-volumes")
@pytest.mark.parametrize(
    ("instance_type", "label", "sizes"),
    [
        ("m4.large", "emr-6.15.0", [32]),
        ("m5.xlarge", "emr-6.15.0", [32] * 2),
        ("m5.2xlarge", "emr-6.15.0", [32] * 4),
        ("m5.24xlarge", "emr-6.15.0", [384] * 4),
        ("m5.2xlarge", "emr-5.21.0", [32]),
        ("m3.xlarge", "emr-5.30.1", []),
    ],
)
def test_default_volumes(launch, instance_type, label, sizes):
    cluster = launch(ReleaseLabel=label, InstanceCount=1, MasterInstanceType=instance_type)
    assert [each["VolumeSpecification"] for each in cluster.group("MASTER")["EbsBlockDevices"]] == [
        {"VolumeType": "gp2", "SizeInGB": size} for size in sizes
    ]


@behaviour("emr-list-fleets-on-groups", "emr-list-groups-on-fleets")
def test_each_list_refuses_the_other_kind_of_cluster(launch, cluster):
    message = (
        "Instance fleets and instance groups are mutually exclusive. The EMR cluster specified in "
        "the request uses instance {0}. The ListInstance{1} operation does not support clusters "
        "that use instance {0}. Use the ListInstance{2} operation instead."
    )
    with refused(IRE, message.format("groups", "Fleets", "Groups")):
        cluster.fleet("MASTER")
    with refused(IRE, message.format("fleets", "Groups", "Fleets")):
        launch(InstanceFleets=[fleet("MASTER")]).groups()


def test_instances_are_filtered_and_paged(emr, launch):
    cluster = launch(InstanceGroups=[group("MASTER"), group("CORE", 60)])
    pages = emr.get_paginator("list_instances").paginate(ClusterId=cluster.id)
    assert [len(page["Instances"]) for page in pages] == [50, 11]
    by_id = cluster.instances(InstanceGroupId=cluster.group("MASTER")["Id"])
    assert by_id == cluster.instances(InstanceGroupTypes=["MASTER", "TASK"])
    assert len(by_id) == 1
    assert cluster.instances(InstanceStates=["TERMINATED"]) == []
    with refused(IRE, "Instance group id 'ig-1' is not valid."):
        cluster.instances(InstanceGroupId="ig-1")


@behaviour("emr-resize-group", "emr-modify-group-without-cluster-id", "emr-group-states")
def test_the_running_count_follows_a_resize(timed):
    cluster = timed.ready(InstanceGroups=WITH_CORE)
    before = cluster.instance_ids()
    modify(cluster, "CORE", InstanceCount=3)
    assert progress(cluster, "CORE") == ("RESIZING", 3, 2)
    timed.advance(300)
    assert progress(cluster, "CORE") == ("RUNNING", 3, 3)
    assert cluster.instance_ids()[:-1] == before

    modify(cluster, "CORE", InstanceCount=1)
    timed.advance(300)
    assert progress(cluster, "CORE") == ("RUNNING", 1, 1)
    assert cluster.instance_ids() == before[:2]


@behaviour("emr-resize-group")
def test_chosen_instances_can_be_removed(cluster):
    modify(cluster, "CORE", InstanceCount=4)
    first, second, third, fourth = cluster.instance_ids(InstanceGroupTypes=["CORE"])
    modify(cluster, "CORE", EC2InstanceIdsToTerminate=[second])
    assert progress(cluster, "CORE") == ("RUNNING", 3, 3)

    policy = {"InstancesToTerminate": [first], "InstancesToProtect": [fourth]}
    modify(cluster, "CORE", InstanceCount=1, ShrinkPolicy={"InstanceResizePolicy": policy})
    assert cluster.instance_ids(InstanceGroupTypes=["CORE"]) == [fourth]
    with refused(VE, f"Instance id '{third}' is not valid."):
        modify(cluster, "CORE", EC2InstanceIdsToTerminate=[third])


@pytest.mark.parametrize(("role", "count"), [("MASTER", 3), ("CORE", 0), ("CORE", 2001)])
def test_impossible_sizes_are_refused(cluster, role, count):
    before = cluster.groups()
    with refused(VE):
        modify(cluster, role, InstanceCount=count)
    assert cluster.groups() == before


@behaviour("emr-modify-group-wrong-state")
def test_a_starting_cluster_cannot_be_resized(timed):
    cluster = timed.launch(InstanceGroups=WITH_CORE)
    with refused(
        VE, "An instance group may only be modified when the cluster is running or waiting."
    ):
        modify(cluster, "CORE", InstanceCount=3)
    assert progress(cluster, "CORE") == ("PROVISIONING", 2, 0)


@behaviour("emr-add-groups", "emr-resize-group")
def test_a_task_group_is_added_and_emptied_but_never_deleted(emr, cluster):
    reply = emr.add_instance_groups(JobFlowId=cluster.id, InstanceGroups=[group("TASK", 2)])
    assert (reply["JobFlowId"], reply["ClusterArn"]) == (cluster.id, cluster.arn)
    assert reply["InstanceGroupIds"] == [cluster.group("TASK")["Id"]]
    assert progress(cluster, "TASK") == ("RUNNING", 2, 2)
    for _ in range(2):
        modify(cluster, "TASK", InstanceCount=0)
    assert progress(cluster, "TASK") == ("RUNNING", 0, 0)


@behaviour("emr-changes-while-starting")
def test_a_group_added_while_starting_comes_up_with_the_cluster(timed):
    cluster = timed.launch(InstanceGroups=WITH_CORE)
    timed.advance(200)
    timed.emr.add_instance_groups(JobFlowId=cluster.id, InstanceGroups=[group("TASK")])
    timed.advance(130)
    assert progress(cluster, "TASK") == ("RUNNING", 1, 1)


@behaviour("emr-add-groups")
def test_task_groups_need_a_core_group_and_number_48_at_most(emr, launch, cluster):
    with refused(VE, "Clusters with task nodes must also define core nodes."):
        emr.add_instance_groups(JobFlowId=launch().id, InstanceGroups=[group("TASK")])
    emr.add_instance_groups(JobFlowId=cluster.id, InstanceGroups=[group("TASK", 0)] * 48)
    with refused(VE, containing="at most 48"):
        emr.add_instance_groups(JobFlowId=cluster.id, InstanceGroups=[group("TASK")])
    assert len(cluster.groups()) == 50


@behaviour("emr-reconfigure")
def test_reconfiguring_takes_time(timed):
    cluster = timed.ready()
    modify(cluster, "MASTER", Configurations=site(a="1"))
    master = cluster.group("MASTER")
    assert (master["Status"]["State"], master["ConfigurationsVersion"]) == ("RECONFIGURING", 1)
    assert "LastSuccessfullyAppliedConfigurations" not in master
    timed.advance(300)
    master = cluster.group("MASTER")
    assert master["Status"]["State"] == "RUNNING"
    assert master["LastSuccessfullyAppliedConfigurations"] == site(a="1")
    assert master["LastSuccessfullyAppliedConfigurationsVersion"] == 1


@behaviour("emr-reconfigure")
def test_reconfiguring_overwrites_unless_told_to_merge(launch, cluster):
    for change, result in [
        ({"Configurations": site(a="1", b="1")}, site(a="1", b="1")),
        ({"Configurations": site(b="2"), "ReconfigurationType": "MERGE"}, site(a="1", b="2")),
        ({"Configurations": site(c="3")}, site(c="3")),
        ({"Configurations": []}, []),
    ]:
        modify(cluster, "CORE", **change)
        assert cluster.group("CORE")["Configurations"] == result
    with refused(VE, "Reconfiguration is not available for release emr-5.20.0."):
        modify(launch(ReleaseLabel="emr-5.20.0"), "MASTER", Configurations=site(a="1"))


def test_a_family_newer_than_the_table_is_taken_on_trust(aws, launch):
    assert launch(InstanceCount=1, MasterInstanceType="m9i.xlarge").state() == "WAITING"
    assert len(aws.notices("emr-instance-type-unchecked")) == 1


@behaviour("emr-reconfigure")
def test_a_reconfiguration_waits_for_a_resize(timed):
    cluster = timed.ready(InstanceGroups=WITH_CORE)
    core = {"InstanceGroupId": cluster.group("CORE")["Id"]}
    wanted = [{"Classification": "yarn-site", "Properties": {"a": "b"}}]
    timed.emr.modify_instance_groups(InstanceGroups=[core | {"InstanceCount": 3}])
    timed.advance(200)
    timed.emr.modify_instance_groups(InstanceGroups=[core | {"Configurations": wanted}])

    seen = []
    for seconds in (0, 100, 300):
        timed.advance(seconds)
        now = cluster.group("CORE")
        applied = now.get("LastSuccessfullyAppliedConfigurations")
        seen.append((now["Status"]["State"], now["RunningInstanceCount"], applied))
    assert seen == [("RESIZING", 2, None), ("RECONFIGURING", 3, None), ("RUNNING", 3, wanted)]


@behaviour("emr-list-page-sizes")
def test_an_instance_is_listed_for_30_days_after_its_end(timed):
    cluster = timed.ready(InstanceGroups=WITH_CORE)
    change = {"InstanceGroupId": cluster.group("CORE")["Id"], "InstanceCount": 1}
    timed.emr.modify_instance_groups(InstanceGroups=[change])
    timed.advance(30 * 86400)
    assert len(cluster.instances()) == 3
    timed.advance(301)
    assert len(cluster.instances()) == 2


@behaviour("emr-ebs-limits")
def test_only_core_nodes_need_volumes_of_5_gb(launch):
    volume = {"VolumeSpecification": {"VolumeType": "gp3", "SizeInGB": 4}}
    small = {"EbsConfiguration": {"EbsBlockDeviceConfigs": [volume]}}
    with refused(VE, "An EBS volume of a core node must be 5 GB or more."):
        launch(InstanceGroups=[group("MASTER"), group("CORE", **small)])
    assert launch(InstanceGroups=[*WITH_CORE, group("TASK", **small)]).state() == "WAITING"
