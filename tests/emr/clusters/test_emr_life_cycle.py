"""A cluster's states and reasons, on the clock."""

import pytest

from support.emr import ENDED, IRE, VE, Cluster, group, step
from support.expect import refused

behaviour = pytest.mark.behaviour
BY_USER = ("USER_REQUEST", "Terminated by user request")
PROTECTED = "Could not shut down one or more job flows since they are termination protected."
SCRIPT = [{"Name": "prepare", "ScriptBootstrapAction": {"Path": "file:/bin/echo"}}]
IDLE = {"AutoTerminationPolicy": {"IdleTimeout": 600}}


def seconds_to(cluster, event):
    timeline = cluster.timeline()
    return (timeline[event] - timeline["CreationDateTime"]).total_seconds()


@behaviour("emr-cluster-states", "emr-live-reasons", "emr-waiting-reason", "emr-duration-launch")
def test_a_launch_takes_as_long_as_on_aws(timed):
    cluster = timed.launch(BootstrapActions=SCRIPT)
    assert cluster.outcome() == ("STARTING", None, None)
    for seconds, state, message in [
        (22, "STARTING", "Provisioning Amazon EC2 capacity"),
        (128, "BOOTSTRAPPING", "Running bootstrap actions"),
        (179, "BOOTSTRAPPING", "Running bootstrap actions"),
        (1000, "WAITING", "Cluster ready to run steps."),
    ]:
        timed.advance(seconds)
        assert cluster.outcome() == (state, None, message)
    assert seconds_to(cluster, "ReadyDateTime") == 330

    cluster.add_steps(step())
    assert cluster.outcome() == ("RUNNING", None, "Running step")
    timed.advance(60)
    assert cluster.outcome() == ("WAITING", None, "Cluster ready after last step completed.")


@behaviour("emr-live-reasons", "emr-no-bootstrapping-without-actions")
def test_without_bootstrap_actions_there_is_no_bootstrapping(timed):
    cluster = timed.launch()
    timed.advance(329)
    assert cluster.outcome() == ("STARTING", None, "Configuring cluster software")


@behaviour("emr-group-states", "emr-instance-states", "emr-group-terminated")
def test_groups_and_instances_follow_the_cluster(timed):
    cluster = timed.launch()
    assert cluster.instances() == []
    for seconds, state, count in [
        (22, "PROVISIONING", 0),
        (128, "BOOTSTRAPPING", 0),
        (180, "RUNNING", 1),
    ]:
        timed.advance(seconds)
        master, (node,) = cluster.group("MASTER"), cluster.instances()
        assert master["Status"]["State"] == node["Status"]["State"] == state
        assert master["RunningInstanceCount"] == count
    assert master["Status"]["StateChangeReason"] == {"Message": ""}
    assert node["Status"]["StateChangeReason"] == {}

    cluster.terminate()
    timed.advance(90)
    master, (node,) = cluster.group("MASTER"), cluster.instances()
    assert master["Status"]["State"] == node["Status"]["State"] == "TERMINATED"
    assert len(master["Status"]["Timeline"]) == len(node["Status"]["Timeline"]) == 3
    assert (master["RequestedInstanceCount"], master["RunningInstanceCount"]) == (1, 0)
    assert master["Status"]["StateChangeReason"] == {
        "Code": "CLUSTER_TERMINATED",
        "Message": "Job flow terminated",
    }


@behaviour("emr-terminate-reason", "emr-terminate-is-immediate", "emr-duration-terminate")
def test_terminating_a_starting_cluster(timed):
    cluster = timed.launch()
    cluster.terminate()
    assert cluster.outcome() == ("TERMINATING", *BY_USER)
    timed.advance(1000)
    assert cluster.outcome() == ("TERMINATED", *BY_USER)
    assert seconds_to(cluster, "EndDateTime") == 90
    assert "ReadyDateTime" not in cluster.timeline()


@behaviour("emr-cluster-states")
def test_an_ended_cluster_is_forgotten_after_two_months(timed):
    cluster = timed.ready(Steps=[step()])
    cluster.terminate()
    timed.advance(59 * 86400)
    assert cluster.state() == "TERMINATED"
    timed.advance(2 * 86400)
    with refused(IRE, f"Cluster id '{cluster.id}' is not valid."):
        cluster.describe()


def test_the_waiters_of_boto3(emr, cluster):
    quickly = {"ClusterId": cluster.id, "WaiterConfig": {"Delay": 0.2, "MaxAttempts": 300}}
    emr.get_waiter("cluster_running").wait(**quickly)
    emr.get_waiter("step_complete").wait(StepId=cluster.add_steps(step())[0], **quickly)
    cluster.terminate()
    emr.get_waiter("cluster_terminated").wait(**quickly)
    assert cluster.step_states() == ["COMPLETED"]


@behaviour("emr-provider-waits", "emr-steps-completed-reason")
def test_a_cluster_without_keep_alive_lingers_for_terraform(start_server):
    server = start_server("--linger", 3600)
    emr = server.account().client("emr")
    cluster = Cluster(emr, KeepJobFlowAliveWhenNoSteps=False, Steps=[step()])
    server.advance(30)
    assert cluster.state() == "WAITING"
    server.advance(3600)
    assert cluster.outcome() == ("TERMINATED", "ALL_STEPS_COMPLETED", "Steps completed")
    assert seconds_to(cluster, "EndDateTime") == pytest.approx(3600)


@behaviour("emr-protection-does-not-stop-completion", "emr-steps-completed-reason")
def test_protection_does_not_keep_a_finished_cluster_alive(timed):
    timed.fault(step="bad")
    cluster = timed.ready(
        KeepJobFlowAliveWhenNoSteps=False, TerminationProtected=True, Steps=[step("bad")]
    )
    timed.advance(150)
    assert cluster.outcome() == ("TERMINATED", "ALL_STEPS_COMPLETED", "Steps completed with errors")


@behaviour("emr-flags")
def test_turning_keep_alive_off_ends_an_idle_cluster(timed):
    cluster = timed.ready()
    timed.emr.set_keep_job_flow_alive_when_no_steps(
        JobFlowIds=[cluster.id], KeepJobFlowAliveWhenNoSteps=False
    )
    assert cluster.outcome() == ("TERMINATING", "ALL_STEPS_COMPLETED", "Steps completed")


@behaviour("emr-flags", "emr-visible-to-all-users")
def test_flags_can_be_set_while_starting(timed):
    cluster = timed.launch(VisibleToAllUsers=False)
    assert cluster.describe()["VisibleToAllUsers"] is False
    for call, member in [
        (timed.emr.set_visible_to_all_users, "VisibleToAllUsers"),
        (timed.emr.set_unhealthy_node_replacement, "UnhealthyNodeReplacement"),
        (timed.emr.set_termination_protection, "TerminationProtected"),
    ]:
        for value in (True, False):
            call(JobFlowIds=[cluster.id], **{member: value})
            assert cluster.describe()[member] is value
    timed.advance(330)
    assert cluster.state() == "WAITING"


@behaviour("emr-idle-reason")
def test_the_idle_timeout_counts_from_the_last_step(timed):
    cluster = timed.ready(**IDLE)
    timed.advance(599)
    cluster.add_steps(step())
    timed.advance(60 + 599)
    assert cluster.state() == "WAITING"
    timed.advance(1 + 90)
    assert cluster.outcome() == (
        "TERMINATED",
        "USER_REQUEST",
        "Terminated according to the attached auto-termination policy after 600 idle seconds",
    )
    assert cluster.instance_ids() == []


@behaviour("emr-protection-holds-idle-timeout")
def test_protection_or_removal_holds_off_the_idle_timeout(timed):
    protected, freed = timed.ready(TerminationProtected=True, **IDLE), timed.ready(**IDLE)
    timed.emr.remove_auto_termination_policy(ClusterId=freed.id)
    timed.advance(5000)
    protected.protect(False)
    assert (protected.state(), freed.state()) == ("WAITING", "WAITING")
    timed.advance(600)
    assert (protected.state(), freed.state()) == ("TERMINATING", "WAITING")


@behaviour("emr-termination-protected")
def test_one_protected_cluster_refuses_the_whole_call(emr, launch):
    plain, protected = launch(), launch(TerminationProtected=True)
    with refused(VE, PROTECTED):
        emr.terminate_job_flows(JobFlowIds=[plain.id, protected.id])
    assert (plain.state(), protected.state()) == ("WAITING", "WAITING")
    protected.protect(False)
    emr.terminate_job_flows(JobFlowIds=[plain.id, protected.id])
    assert plain.outcome() == protected.outcome() == ("TERMINATED", *BY_USER)


@behaviour("emr-terminate-list")
def test_terminating_twice_changes_nothing(emr, cluster):
    with refused(VE, "The JobFlowId list cannot be empty"):
        emr.terminate_job_flows(JobFlowIds=[])
    with refused(VE, containing="At most 10"):
        emr.terminate_job_flows(JobFlowIds=[cluster.id] * 11)
    cluster.terminate()
    ended = cluster.describe()
    cluster.terminate()
    with refused(VE, ENDED):
        cluster.protect(True)
    assert cluster.describe() == ended


@behaviour("emr-bootstrap-nonzero", "emr-bootstrap-provisioning")
@pytest.mark.parametrize(
    ("actions", "ending"),
    [
        (SCRIPT, "bootstrap action 1 returned a non-zero return code"),
        ([], "application provisioning failed"),
    ],
)
def test_a_fault_fails_the_bootstrap(timed, actions, ending):
    timed.fault(cluster="te*", code="BOOTSTRAP_FAILURE")
    cluster, spared = timed.launch(BootstrapActions=actions, Steps=[step()]), timed.launch(Name="x")
    timed.advance(420)
    message = f"On the master instance ({cluster.instances()[0]['Ec2InstanceId']}), {ending}"
    assert cluster.outcome() == ("TERMINATED_WITH_ERRORS", "BOOTSTRAP_FAILURE", message)
    assert "ReadyDateTime" not in cluster.timeline()
    assert cluster.step_states() == ["CANCELLED"]
    assert spared.state() == "WAITING"


@behaviour("emr-master-lost-reason")
def test_a_fault_takes_the_master(timed):
    timed.fault(cluster="*", code="INSTANCE_FAILURE", count=2)
    alone = timed.ready()
    with_core = timed.ready(InstanceGroups=[group("MASTER"), group("CORE")])
    assert alone.outcome()[1:] == (
        "INSTANCE_FAILURE",
        "All instances in the job flow are terminated",
    )
    assert with_core.outcome()[1:] == ("INSTANCE_FAILURE", "The master node was terminated")
    assert timed.ready().state() == "WAITING"


def test_a_fault_may_bring_its_own_message(timed):
    timed.fault(cluster="test", code="INTERNAL_ERROR", message="No capacity")
    assert timed.ready().outcome() == ("TERMINATED_WITH_ERRORS", "INTERNAL_ERROR", "No capacity")


def test_a_launch_goes_on_after_a_restart(start_server, tmp_path):
    options = ("--pace", "manual", "--db", tmp_path / "state.db")
    first = start_server(*options)
    cluster = Cluster(first.account("test").client("emr"), Steps=[step()])
    first.stop()
    second = start_server(*options)
    cluster.emr = second.account("test").client("emr")
    second.advance(400)
    assert (cluster.state(), cluster.step_states()) == ("WAITING", ["COMPLETED"])
