"""Auto scaling, managed scaling and auto-termination policies."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.emr import ENDED, VE, group
from support.expect import refused

behaviour = pytest.mark.behaviour
SCALABLE = {"InstanceGroups": [group("MASTER"), group("CORE")], "AutoScalingRole": "scaler"}
INVALID = "Invalid configuration for managed scaling. "


def auto_scaling(**alarm):
    alarm = {
        "ComparisonOperator": "LESS_THAN",
        "MetricName": "YARNMemoryAvailablePercentage",
        "Period": 300,
        "Threshold": 15.5,
    } | alarm
    rule = {
        "Name": "out",
        "Action": {"SimpleScalingPolicyConfiguration": {"ScalingAdjustment": 1, "CoolDown": 301}},
        "Trigger": {"CloudWatchAlarmDefinition": alarm},
    }
    return {"Constraints": {"MinCapacity": 2, "MaxCapacity": 3}, "Rules": [rule]}


def of_group(cluster, role="CORE"):
    return {"ClusterId": cluster.id, "InstanceGroupId": cluster.group(role)["Id"]}


def policy_state(cluster):
    return cluster.group("CORE").get("AutoScalingPolicy", {}).get("Status", {}).get("State")


@behaviour("emr-autoscaling-adds-jobflowid", "emr-autoscaling-status")
def test_an_auto_scaling_policy_gains_a_dimension(emr, launch):
    cluster = launch(**SCALABLE)
    reply = emr.put_auto_scaling_policy(**of_group(cluster), AutoScalingPolicy=auto_scaling())
    assert of_group(cluster).items() <= reply.items()
    expected = auto_scaling(Dimensions=[{"Key": "JobFlowId", "Value": cluster.id}])
    assert reply["AutoScalingPolicy"]["Rules"] == expected["Rules"]
    status = {"State": "ATTACHED", "StateChangeReason": {"Message": ""}}
    assert cluster.group("CORE")["AutoScalingPolicy"] == expected | {"Status": status}


@behaviour("emr-autoscaling-status", "emr-autoscaling-removal")
def test_a_policy_attaches_once_the_group_runs_and_leaves_slowly(timed):
    cluster = timed.launch(**SCALABLE)
    timed.emr.put_auto_scaling_policy(**of_group(cluster), AutoScalingPolicy=auto_scaling())
    assert policy_state(cluster) == "PENDING"
    timed.advance(330)
    assert policy_state(cluster) == "ATTACHED"
    timed.emr.remove_auto_scaling_policy(**of_group(cluster))
    assert policy_state(cluster) == "DETACHING"
    timed.advance(15)
    assert policy_state(cluster) is None
    group_id = cluster.group("CORE")["Id"]
    with refused(VE, f"Auto Scaling policy was not found for instance group '{group_id}'."):
        timed.emr.remove_auto_scaling_policy(**of_group(cluster))


@behaviour("emr-autoscaling-needs-role")
def test_a_policy_at_launch_needs_the_role(launch):
    groups = [group("MASTER"), group("CORE", AutoScalingPolicy=auto_scaling())]
    with refused(VE, containing="Auto Scaling Role should be specified for the cluster"):
        launch(InstanceGroups=groups)
    assert policy_state(launch(InstanceGroups=groups, AutoScalingRole="scaler")) == "ATTACHED"


@behaviour("emr-autoscaling-master", "emr-autoscaling-operator")
def test_bad_auto_scaling_policies_leave_nothing(emr, launch):
    cluster = launch(**SCALABLE)
    with refused(VE, "Auto Scaling policy should not be specified for Master Instance Groups."):
        emr.put_auto_scaling_policy(**of_group(cluster, "MASTER"), AutoScalingPolicy=auto_scaling())
    with refused(VE, "The supplied cloud watch comparison operator is invalid."):
        emr.put_auto_scaling_policy(
            **of_group(cluster), AutoScalingPolicy=auto_scaling(ComparisonOperator="ABOUT")
        )
    assert not any("AutoScalingPolicy" in each for each in cluster.groups())


def managed(least=1, most=4, **more):
    limits = {"UnitType": "Instances", "MinimumCapacityUnits": least, "MaximumCapacityUnits": most}
    return {"ComputeLimits": limits | more}


def put_managed(cluster, policy):
    cluster.emr.put_managed_scaling_policy(ClusterId=cluster.id, ManagedScalingPolicy=policy)


def get_managed(cluster):
    return cluster.emr.get_managed_scaling_policy(ClusterId=cluster.id).get("ManagedScalingPolicy")


@behaviour("emr-managed-scaling-echo")
def test_managed_scaling_reads_back_as_sent(emr, launch):
    cluster = launch(ManagedScalingPolicy=managed())
    assert get_managed(cluster) == managed()
    replacement = managed(MaximumOnDemandCapacityUnits=0, MaximumCoreCapacityUnits=4)
    put_managed(cluster, replacement)
    assert get_managed(cluster) == replacement
    for _ in range(2):
        emr.remove_managed_scaling_policy(ClusterId=cluster.id)
    assert get_managed(cluster) is None


@behaviour("emr-managed-scaling-advanced")
def test_advanced_scaling_needs_release_7(launch, cluster):
    policy = managed(most=2**31 - 1) | {
        "ScalingStrategy": "ADVANCED",
        "UtilizationPerformanceIndex": 75,
    }
    newer = launch(ReleaseLabel="emr-7.9.0", ManagedScalingPolicy=policy)
    with refused(VE, containing="not available"):
        put_managed(cluster, policy)
    with refused(VE, containing="1, 25, 50, 75 or 100"):
        put_managed(newer, policy | {"UtilizationPerformanceIndex": 30})
    assert get_managed(newer) == policy


@behaviour(
    "emr-managed-scaling-min-max", "emr-managed-scaling-core-max", "emr-managed-scaling-unit"
)
@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (managed(10), "The specified max capacity must be greater than min capacity."),
        (
            managed(MaximumCoreCapacityUnits=5),
            "The max Core capacity cannot be higher than max capacity",
        ),
        (
            managed(UnitType="InstanceFleetUnits"),
            "InstanceGroup clusters must use either Instances or VCPU.",
        ),
    ],
)
def test_bad_limits_leave_the_old_policy(launch, policy, message):
    cluster = launch(ManagedScalingPolicy=managed())
    with refused(VE, INVALID + message):
        put_managed(cluster, policy)
    assert get_managed(cluster) == managed()


@behaviour("emr-managed-scaling-does-not-clip")
def test_a_manual_resize_may_pass_the_maximum(emr, launch):
    cluster = launch(**SCALABLE, ManagedScalingPolicy=managed(most=2))
    change = {"InstanceGroupId": cluster.group("CORE")["Id"], "InstanceCount": 5}
    emr.modify_instance_groups(ClusterId=cluster.id, InstanceGroups=[change])
    assert cluster.group("CORE")["RequestedInstanceCount"] == 5


@behaviour("emr-managed-scaling-ended")
def test_an_ended_cluster_has_no_managed_scaling(emr, cluster):
    cluster.terminate()
    for call in (emr.get_managed_scaling_policy, emr.remove_managed_scaling_policy):
        with refused(VE, ENDED):
            call(ClusterId=cluster.id)


def idle_policy(cluster):
    return cluster.emr.get_auto_termination_policy(ClusterId=cluster.id).get(
        "AutoTerminationPolicy"
    )


@behaviour("emr-auto-termination-get", "emr-auto-termination-range")
def test_the_auto_termination_policy(emr, cluster):
    assert idle_policy(cluster) is None
    emr.put_auto_termination_policy(ClusterId=cluster.id)
    assert idle_policy(cluster) == {"IdleTimeout": 3600}
    emr.put_auto_termination_policy(ClusterId=cluster.id, AutoTerminationPolicy={"IdleTimeout": 60})
    with refused(VE, containing="must be within a minimum of 60 seconds"):
        emr.put_auto_termination_policy(
            ClusterId=cluster.id, AutoTerminationPolicy={"IdleTimeout": 59}
        )
    assert idle_policy(cluster) == {"IdleTimeout": 60}
    emr.remove_auto_termination_policy(ClusterId=cluster.id)
    assert idle_policy(cluster) is None


@behaviour("emr-auto-termination-old-release")
@pytest.mark.parametrize("label", ["emr-5.29.0", "emr-6.0.0"])
def test_an_old_release_refuses_even_to_read_it(launch, label):
    with refused(VE, containing="not available for this account when using this release of EMR"):
        idle_policy(launch(ReleaseLabel=label))


@behaviour("emr-auto-termination-get")
def test_the_auto_termination_policy_of_a_launch_reads_back(launch):
    assert idle_policy(launch(AutoTerminationPolicy={"IdleTimeout": 60})) == {"IdleTimeout": 60}


@behaviour("emr-changes-while-starting")
def test_policies_and_settings_can_change_while_the_cluster_starts(timed):
    cluster, emr = timed.launch(**SCALABLE), timed.emr
    tags = [{"Key": "team", "Value": "data"}]
    put_managed(cluster, managed())
    emr.put_auto_termination_policy(
        ClusterId=cluster.id, AutoTerminationPolicy={"IdleTimeout": 86399}
    )
    emr.modify_cluster(ClusterId=cluster.id, StepConcurrencyLevel=4)
    emr.add_tags(ResourceId=cluster.id, Tags=tags)
    described = cluster.describe()
    assert (get_managed(cluster), idle_policy(cluster)) == (managed(), {"IdleTimeout": 86399})
    assert (described["StepConcurrencyLevel"], described["Tags"]) == (4, tags)
    assert cluster.state() == "STARTING"


@behaviour("emr-autoscaling-status", "emr-managed-scaling-echo")
def test_racing_puts_leave_one_whole_policy(emr, launch):
    cluster = launch(**SCALABLE)
    target = of_group(cluster)

    def put(most):
        policy = auto_scaling(Threshold=most)
        policy["Constraints"]["MaxCapacity"] = most
        emr.put_auto_scaling_policy(**target, AutoScalingPolicy=policy)
        put_managed(cluster, managed(most - 1, most))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(put, (4, 8)))
    kept = cluster.group("CORE")["AutoScalingPolicy"]
    thresholds = [
        each["Trigger"]["CloudWatchAlarmDefinition"]["Threshold"] for each in kept["Rules"]
    ]
    assert thresholds == [kept["Constraints"]["MaxCapacity"]]
    assert get_managed(cluster) in (managed(3, 4), managed(7, 8))
