"""Sessions and notebook executions keep their cluster from being idle."""

import pytest

pytestmark = pytest.mark.behaviour("emr-work-holds-idle-timeout")


def states_after(timeline, cluster, *waits):
    states = []
    for seconds in waits:
        timeline.advance(seconds)
        states.append(
            timeline.emr.describe_cluster(ClusterId=cluster)["Cluster"]["Status"]["State"]
        )
    return states


@pytest.fixture
def engine(timeline):
    """A cluster with a minute to live."""
    cluster = timeline.ready_cluster(
        "Spark", "JupyterEnterpriseGateway", ReleaseLabel="emr-spark-8.0.0", SessionEnabled=True
    )
    timeline.emr.put_auto_termination_policy(
        ClusterId=cluster, AutoTerminationPolicy={"IdleTimeout": 60}
    )
    return cluster


def test_the_idle_time_starts_when_the_last_session_has_ended(timeline, engine):
    timeline.emr.start_session(ClusterId=engine, SessionIdleTimeoutInMinutes=1)
    last = timeline.emr.start_session(ClusterId=engine)["Id"]
    assert states_after(timeline, engine, 600) == ["WAITING"]
    timeline.emr.terminate_session(ClusterId=engine, SessionId=last)
    assert states_after(timeline, engine, 69, 1) == ["WAITING", "TERMINATING"]


def test_a_notebook_runs_to_its_end(timeline, engine):
    timeline.emr.start_notebook_execution(
        ExecutionEngine={"Id": engine},
        ServiceRole="notebook",
        NotebookS3Location={"Bucket": "notes", "Key": "in.ipynb"},
    )
    assert states_after(timeline, engine, 100, 600) == ["WAITING", "TERMINATED"]
    (execution,) = timeline.emr.list_notebook_executions()["NotebookExecutions"]
    assert execution["Status"] == "FINISHED"
