from datetime import timedelta

import pytest

from support.emr import UNKNOWN_CLUSTER, VE
from support.emr_account import create_role, relayed, start_cluster
from support.expect import refused

NOTEBOOK = {
    "NotebookS3Location": {"Bucket": "notes", "Key": "in.ipynb"},
    "OutputNotebookS3Location": {"Bucket": "notes", "Key": "out.ipynb"},
}


def start(emr, cluster, role="notebook", source=NOTEBOOK, **request):
    return emr.start_notebook_execution(
        ExecutionEngine={"Id": cluster}, ServiceRole=role, **source, **request
    )["NotebookExecutionId"]


def describe(emr, id):
    return emr.describe_notebook_execution(NotebookExecutionId=id)["NotebookExecution"]


def statuses(timeline, id):
    return timeline.states_of(lambda: describe(timeline.emr, id)["Status"], 90)


def listed(emr, **filters):
    pages = emr.get_paginator("list_notebook_executions").paginate(**filters)
    return list(pages.search("NotebookExecutions[].NotebookExecutionId"))


@pytest.fixture
def engine(timeline):
    create_role(timeline.aws, "notebook", allowing=["s3:*", "ec2:CreateNetworkInterface"])
    return timeline.ready_cluster("Spark", "Livy", "JupyterEnterpriseGateway")


@pytest.mark.behaviour("emr-notebook-states")
def test_an_execution_runs_to_its_end(timeline, engine):
    sent = {"NotebookExecutionName": "n", "NotebookParams": "{}", "OutputNotebookFormat": "HTML"}
    sent["Tags"] = [{"Key": "team", "Value": "data"}]
    id = start(timeline.emr, engine, **sent)
    assert statuses(timeline, id) == [
        *("START_PENDING", "STARTING", "RUNNING", "FINISHING", "FINISHED")
    ]
    execution = describe(timeline.emr, id)
    assert execution == execution | sent | NOTEBOOK
    assert execution["ExecutionEngine"] == {"Id": engine, "Type": "EMR"}
    assert execution["OutputNotebookURI"] == "s3://notes/out.ipynb"
    assert execution["StartTime"] < execution["EndTime"]
    assert timeline.aws.notices("emr-notebook-not-run")[0]["resource"] == id


@pytest.mark.behaviour("emr-notebook-stop")
def test_it_can_be_stopped_until_it_has_ended(timeline, engine):
    id = start(timeline.emr, engine)
    timeline.advance(40)
    timeline.emr.stop_notebook_execution(NotebookExecutionId=id)
    assert statuses(timeline, id) == ["STOP_PENDING", "STOPPING", "STOPPED"]
    with relayed("Unable to stop Execution because it is in STOPPED state."):
        timeline.emr.stop_notebook_execution(NotebookExecutionId=id)


@pytest.mark.behaviour("emr-notebook-stop")
def test_at_instant_pace_it_runs_as_long_as_a_step(start_server):
    server = start_server("--step-seconds", "600")
    emr = server.account().client("emr")
    id = start(emr, start_cluster(emr, "JupyterEnterpriseGateway"))
    assert describe(emr, id)["Status"] == "RUNNING"
    server.advance(610)
    assert describe(emr, id)["Status"] == "FINISHED"


@pytest.mark.behaviour("emr-notebook-needs-gateway")
def test_without_the_gateway_it_is_accepted_and_fails(timeline):
    id = start(timeline.emr, timeline.ready_cluster("Hadoop"))
    assert statuses(timeline, id)[-2:] == ["FAILING", "FAILED"]
    reason = describe(timeline.emr, id)["LastStateChangeReason"]
    assert "does not have JupyterEnterpriseGateway application installed" in reason
    assert timeline.aws.notices("emr-notebook-needs-gateway")[0]["level"] == "warning"


@pytest.mark.behaviour("emr-notebook-cluster-not-found")
def test_it_fails_with_its_cluster_and_needs_a_live_one(timeline, engine):
    id = start(timeline.emr, engine)
    timeline.end_cluster(engine)
    assert describe(timeline.emr, id)["Status"] == "FAILED"
    for cluster in (engine, UNKNOWN_CLUSTER):
        with refused(VE, f"The EMR cluster Id {cluster} is not available"):
            start(timeline.emr, cluster)


@pytest.mark.behaviour("emr-notebook-role")
def test_it_needs_a_notebook_and_a_role_that_may_use_s3(timeline, engine):
    emr = timeline.emr
    with relayed("Service role not authorized to s3:ListBucket"):
        start(emr, engine, create_role(timeline.aws, "no-s3", allowing="ec2:*"))
    with relayed("Either EditorId and RelativePath, or NotebookS3Location, must be specified."):
        start(emr, engine, source={})
    assert listed(emr) == []
    start(emr, engine, "absent")
    assert timeline.aws.notices("emr-notebook-role-unknown")[0]["resource"] == "absent"


@pytest.mark.behaviour("emr-notebook-role-lacks-ec2")
def test_a_role_that_cannot_make_an_interface_is_accepted_and_fails(timeline, engine):
    create_role(timeline.aws, "s3-only")
    id = start(timeline.emr, engine, "s3-only")
    assert statuses(timeline, id)[-1] == "FAILED"
    reason = describe(timeline.emr, id)["LastStateChangeReason"]
    assert "Service Role does not have the required permissions" in reason
    timeline.aws.client("iam").attach_role_policy(
        RoleName="s3-only",
        PolicyArn="arn:aws:iam::aws:policy/service-role/AmazonElasticMapReduceEditorsRole",
    )
    assert statuses(timeline, start(timeline.emr, engine, "s3-only"))[-1] == "FINISHED"
    notices = timeline.aws.notices("emr-notebook-role-lacks-ec2")
    assert [(each["resource"], each["level"]) for each in notices] == [(id, "warning")]


@pytest.mark.behaviour("emr-notebook-not-found")
def test_an_unknown_execution_is_refused(emr):
    for call in (emr.describe_notebook_execution, emr.stop_notebook_execution):
        with relayed("Execution does not exist"):
            call(NotebookExecutionId="ex-" + "Z" * 25)


@pytest.mark.behaviour("emr-notebook-list")
def test_the_list_is_filtered(timeline, engine):
    emr = timeline.emr
    old = start(emr, engine)
    other_engine = timeline.ready_cluster("JupyterEnterpriseGateway")
    new = start(emr, other_engine, source={"EditorId": "e-1", "RelativePath": "a.ipynb"})
    between = describe(emr, new)["StartTime"] - timedelta(seconds=1)
    assert listed(emr) == [new, old]
    assert listed(emr, Status="FINISHED") == listed(emr, To=between) == [old]
    assert listed(emr, EditorId="e-1") == listed(emr, From=between) == [new]
    assert listed(emr, ExecutionEngineId=engine) == [old]
    assert listed(emr, ExecutionEngineId=engine, Status="FAILED") == []
    timeline.advance(31 * 86400)
    assert listed(emr) == []
    assert listed(emr, From=between) == [new]


@pytest.mark.behaviour("emr-notebook-list")
def test_an_unknown_status_filter_is_refused(emr):
    with relayed("Invalid Execution Status: ASLEEP"):
        listed(emr, Status="ASLEEP")
