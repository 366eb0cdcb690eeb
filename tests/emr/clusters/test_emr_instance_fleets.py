"""Instance fleets: reading, adding and modifying."""

import pytest

from support.emr import ENDED, IRE, VE, fleet
from support.expect import refused

behaviour = pytest.mark.behaviour
WITH_CORE = [fleet("MASTER"), fleet("CORE", 2, types=["m5.xlarge", "m5.2xlarge"])]


@pytest.fixture
def cluster(launch):
    return launch(InstanceFleets=WITH_CORE)


def modify(cluster, on_demand, spot=0, role="CORE", **more):
    change = {
        "InstanceFleetId": cluster.fleet(role)["Id"],
        "TargetOnDemandCapacity": on_demand,
        "TargetSpotCapacity": spot,
    }
    cluster.emr.modify_instance_fleet(ClusterId=cluster.id, InstanceFleet=change | more)


def progress(cluster, role="CORE"):
    """The state, the two targets, and what is provisioned for each."""
    found = cluster.fleet(role)
    members = [
        f"{which}{market}Capacity"
        for which in ("Target", "Provisioned")
        for market in ("OnDemand", "Spot")
    ]
    return found["Status"]["State"], *(found[member] for member in members)


@behaviour("emr-fleet-defaults")
def test_a_plain_fleet(cluster):
    core = cluster.fleet("CORE")
    assert cluster.describe()["InstanceCollectionType"] == "INSTANCE_FLEET"
    assert progress(cluster) == ("RUNNING", 2, 0, 2, 0)
    assert not {"Name", "LaunchSpecifications"} & core.keys()
    for each in core["InstanceTypeSpecifications"]:
        assert (each["WeightedCapacity"], each["BidPriceAsPercentageOfOnDemandPrice"]) == (1, 100)
    nodes = cluster.instances(InstanceFleetType="CORE")
    assert nodes == cluster.instances(InstanceFleetId=core["Id"])
    assert [each["InstanceFleetId"] for each in nodes] == [core["Id"]] * 2


@behaviour("emr-fleet-strategy-uppercase")
def test_strategies_come_back_in_upper_case(launch):
    spot = {"TimeoutDurationMinutes": 10, "TimeoutAction": "SWITCH_TO_ON_DEMAND"}
    sent = {"SpotSpecification": spot | {"AllocationStrategy": "capacity-optimized"}}
    cluster = launch(InstanceFleets=[fleet("MASTER", LaunchSpecifications=sent)])
    assert cluster.fleet("MASTER")["LaunchSpecifications"] == {
        "SpotSpecification": spot | {"AllocationStrategy": "CAPACITY_OPTIMIZED"}
    }


@behaviour("emr-fleet-capacity")
def test_weights_may_overshoot_a_target(launch):
    types = [
        {"InstanceType": "m5.xlarge", "Priority": 2},
        {"InstanceType": "m5.4xlarge", "WeightedCapacity": 4, "Priority": 1},
    ]
    cluster = launch(
        InstanceFleets=[fleet("MASTER"), fleet("CORE", 5, types, TargetSpotCapacity=1)]
    )
    assert progress(cluster) == ("RUNNING", 5, 1, 8, 4)
    nodes = cluster.instances(InstanceFleetType="CORE")
    assert [each["Market"] for each in nodes] == ["ON_DEMAND", "ON_DEMAND", "SPOT"]
    assert {each["InstanceType"] for each in nodes} == {"m5.4xlarge"}


@behaviour("emr-add-fleet")
def test_one_task_fleet_can_be_added_and_emptied(emr, cluster):
    reply = emr.add_instance_fleet(ClusterId=cluster.id, InstanceFleet=fleet("TASK"))
    assert (reply["ClusterId"], reply["InstanceFleetId"]) == (
        cluster.id,
        cluster.fleet("TASK")["Id"],
    )
    assert progress(cluster, "TASK") == ("RUNNING", 1, 0, 1, 0)
    with refused(VE, containing="only one TASK instance fleet"):
        emr.add_instance_fleet(ClusterId=cluster.id, InstanceFleet=fleet("TASK"))
    modify(cluster, 0, role="TASK")
    assert progress(cluster, "TASK") == ("RUNNING", 0, 0, 0, 0)


@behaviour("emr-fleet-capacity")
def test_capacity_follows_new_targets(timed):
    cluster = timed.ready(InstanceFleets=WITH_CORE)
    modify(cluster, 1, 3, InstanceTypeConfigs=[{"InstanceType": "c5.xlarge"}])
    assert progress(cluster) == ("RESIZING", 1, 3, 2, 0)
    timed.advance(300)
    assert progress(cluster) == ("RUNNING", 1, 3, 1, 3)
    nodes = cluster.instances(InstanceFleetType="CORE", InstanceStates=["RUNNING"])
    assert [each["InstanceType"] for each in nodes] == ["m5.xlarge"] + ["c5.xlarge"] * 3


@behaviour("emr-modify-fleet-negative", "emr-modify-fleet-too-large")
def test_targets_out_of_range(aws, cluster):
    cluster.emr = aws.client("emr", validate=False)
    with refused(
        IRE,
        "Invalid instance fleet capacity '-5' specified for instance fleet "
        f"'{cluster.fleet('CORE')['Id']}', must be a non-negative number.",
    ):
        modify(cluster, -5)
    with refused(
        IRE,
        "The maximum number of possible instances to be provisioned per instance fleet has been "
        "exceeded. Revise the configuration and resubmit.",
    ):
        modify(cluster, 999_999_999)
    assert progress(cluster) == ("RUNNING", 2, 0, 2, 0)


@behaviour("emr-modify-fleet-one-target")
@pytest.mark.parametrize("target", [{"TargetSpotCapacity": 1}, {"TargetOnDemandCapacity": -5}])
def test_a_lone_target_is_refused_before_its_value_is_looked_at(aws, cluster, target):
    fleet_id = cluster.fleet("CORE")["Id"]
    with refused(
        IRE,
        f"The instance fleet ({fleet_id}) should have both targetOnDemandCapacity and "
        "targetSpotCapacity specified.",
    ):
        aws.client("emr", validate=False).modify_instance_fleet(
            ClusterId=cluster.id, InstanceFleet={"InstanceFleetId": fleet_id} | target
        )
    assert progress(cluster) == ("RUNNING", 2, 0, 2, 0)


@behaviour("emr-fleet-capacity", "emr-modify-fleet-negative")
def test_a_task_fleet_is_listed_from_the_start_and_checked_while_it_resizes(timed):
    cluster = timed.launch(InstanceFleets=[*WITH_CORE, fleet("TASK")])
    assert progress(cluster, "TASK") == ("PROVISIONING", 1, 0, 0, 0)
    timed.advance(330)
    modify(cluster, 1, role="TASK")
    assert progress(cluster, "TASK") == ("RUNNING", 1, 0, 1, 0)
    modify(cluster, 2, role="TASK")
    cluster.emr = timed.aws.client("emr", validate=False)
    with refused(IRE, containing="Invalid instance fleet capacity '-1'"):
        modify(cluster, -1, role="TASK")
    assert progress(cluster, "TASK") == ("RESIZING", 2, 0, 1, 0)


@behaviour("emr-modify-fleet-wrong-state")
def test_only_a_ready_cluster_can_be_modified(timed):
    cluster = timed.launch(InstanceFleets=WITH_CORE)
    with refused(IRE, containing="may only be modified when the cluster is running or waiting"):
        modify(cluster, 3)
    cluster.terminate()
    timed.advance(90)
    with refused(IRE, ENDED):
        modify(cluster, 3)
    assert progress(cluster) == ("TERMINATED", 2, 0, 0, 0)
