"""Each operation has its own way of saying that it does not know a cluster."""

import pytest

from support.emr import IRE, UNKNOWN_CLUSTER, VE, fleet, group, step
from support.expect import refused

behaviour = pytest.mark.behaviour
BY_ID = {"ClusterId": UNKNOWN_CLUSTER}
BY_LIST = {"JobFlowIds": [UNKNOWN_CLUSTER]}
NOT_VALID = f"Cluster id '{UNKNOWN_CLUSTER}' is not valid."
INVERTED = {"UnitType": "Instances", "MinimumCapacityUnits": 8, "MaximumCapacityUnits": 2}


@behaviour("emr-cluster-not-found")
def test_reads_answer_with_invalid_request(emr):
    calls = [
        (emr.describe_cluster, BY_ID),
        (emr.list_instance_groups, BY_ID),
        (emr.list_instance_fleets, BY_ID),
        (emr.list_instances, BY_ID),
        (emr.list_bootstrap_actions, BY_ID),
        (emr.list_steps, BY_ID),
        (emr.modify_cluster, BY_ID),
        (emr.describe_step, BY_ID | {"StepId": "s-1"}),
        (emr.cancel_steps, BY_ID | {"StepIds": ["s-1"]}),
        (emr.add_tags, {"ResourceId": UNKNOWN_CLUSTER, "Tags": []}),
        (emr.remove_tags, {"ResourceId": UNKNOWN_CLUSTER, "TagKeys": ["a"]}),
    ]
    for call, arguments in calls:
        with refused(IRE, NOT_VALID, status=400) as caught:
            call(**arguments)
        assert caught.value.response["ErrorCode"] == "MalformedClusterId"


@behaviour("emr-cluster-not-found")
def test_an_absent_id_is_printed_as_null(aws):
    with refused(IRE, "Cluster id 'null' is not valid."):
        aws.client("emr", validate=False).describe_cluster()


def test_a_cluster_belongs_to_one_account_and_region(aws, other_aws, cluster):
    for client in (other_aws.client("emr"), aws.client("emr", region="eu-west-1")):
        with refused(IRE, containing="is not valid"):
            client.describe_cluster(ClusterId=cluster.id)
        assert client.list_clusters()["Clusters"] == []


@behaviour("emr-cluster-id-malformed")
def test_an_arn_is_no_cluster_id(emr, cluster):
    for call in (emr.describe_cluster, emr.list_steps, emr.get_managed_scaling_policy):
        with refused(VE, f"clusterId '{cluster.arn}' is not valid."):
            call(ClusterId=cluster.arn)


@behaviour("emr-job-flow-not-found")
def test_the_older_calls_speak_of_a_job_flow(emr):
    calls = [
        (emr.terminate_job_flows, BY_LIST),
        (emr.set_termination_protection, BY_LIST | {"TerminationProtected": True}),
        (
            emr.set_keep_job_flow_alive_when_no_steps,
            BY_LIST | {"KeepJobFlowAliveWhenNoSteps": True},
        ),
        (emr.add_job_flow_steps, {"JobFlowId": UNKNOWN_CLUSTER, "Steps": [step()]}),
        (
            emr.add_instance_groups,
            {"JobFlowId": UNKNOWN_CLUSTER, "InstanceGroups": [group("TASK")]},
        ),
        (
            emr.put_managed_scaling_policy,
            BY_ID | {"ManagedScalingPolicy": {"ComputeLimits": INVERTED}},
        ),
        (emr.remove_managed_scaling_policy, BY_ID),
    ]
    for call, arguments in calls:
        with refused(VE, "Specified job flow ID not valid."):
            call(**arguments)


@behaviour("emr-visibility-cluster-not-found")
def test_visibility_has_a_wording_of_its_own(emr):
    with refused(VE, f"Job flow id '{UNKNOWN_CLUSTER}' is not valid."):
        emr.set_visible_to_all_users(**BY_LIST, VisibleToAllUsers=True)


@behaviour("emr-policy-cluster-not-found")
def test_policies_answer_with_a_validation_error(emr):
    calls = [
        (emr.get_auto_termination_policy, BY_ID),
        (emr.put_auto_termination_policy, BY_ID),
        (emr.remove_auto_termination_policy, BY_ID),
        (emr.get_managed_scaling_policy, BY_ID),
        (emr.modify_instance_groups, BY_ID | {"InstanceGroups": [{"InstanceGroupId": "ig-1"}]}),
        (
            emr.set_unhealthy_node_replacement,
            {"JobFlowIds": [UNKNOWN_CLUSTER, "j-2"], "UnhealthyNodeReplacement": True},
        ),
    ]
    for call, arguments in calls:
        with refused(VE, NOT_VALID):
            call(**arguments)


@behaviour("emr-add-fleet-cluster-not-found")
def test_adding_a_fleet_mixes_the_two(emr):
    with refused(IRE, "Specified job flow ID not valid.") as caught:
        emr.add_instance_fleet(**BY_ID, InstanceFleet=fleet("TASK"))
    assert caught.value.response["ErrorCode"] == "INVALID_JOB_ID_MALFORMED"


@behaviour("emr-group-not-found")
def test_an_unknown_group_is_named_before_an_unknown_cluster(emr, cluster):
    for cluster_id in (cluster.id, UNKNOWN_CLUSTER):
        with refused(VE, "Instance group id 'ig-1' is not valid."):
            emr.remove_auto_scaling_policy(ClusterId=cluster_id, InstanceGroupId="ig-1")
    with refused(VE, NOT_VALID):
        emr.remove_auto_scaling_policy(**BY_ID, InstanceGroupId=cluster.group("MASTER")["Id"])


@behaviour("emr-step-not-found")
def test_a_step_of_another_cluster_is_unknown(emr, launch, cluster):
    (step_id,) = launch().add_steps(step())
    with refused(IRE, f"Step id '{step_id}' is not valid."):
        emr.describe_step(ClusterId=cluster.id, StepId=step_id)
    with refused(IRE, f"Step id '{step_id}' is not valid."):
        emr.list_steps(ClusterId=cluster.id, StepIds=[step_id])


@behaviour("emr-describe-job-flows-retired")
def test_describe_job_flows_is_retired(emr):
    with refused(
        VE,
        "DescribeJobFlows API is deprecated. Please refer to http://docs.aws.amazon.com/"
        "ElasticMapReduce/latest/API/API_DescribeJobFlows.html for further information.",
    ):
        emr.describe_job_flows()
