import pytest

from support.emr import IRE, UNKNOWN_CLUSTER, VE
from support.emr_account import start_cluster
from support.expect import refused

WITH_SESSIONS = {"ReleaseLabel": "emr-spark-8.0.0", "SessionEnabled": True}
UNKNOWN_SESSION = "is-0000000000000"


@pytest.fixture
def spark(timeline):
    return timeline.ready_cluster("Spark", **WITH_SESSIONS)


def start(emr, cluster, **request):
    """The parameters that name the new session."""
    return {
        "ClusterId": cluster,
        "SessionId": emr.start_session(ClusterId=cluster, **request)["Id"],
    }


def get(emr, session):
    return emr.get_session(**session)["Session"]


def states(timeline, session, seconds=60):
    return timeline.states_of(lambda: get(timeline.emr, session)["State"], seconds)


def listed(emr, cluster, **request):
    pages = emr.get_paginator("list_sessions").paginate(ClusterId=cluster, **request)
    return list(pages.search("Sessions[].Id"))


def no_endpoint(session, state):
    return refused(
        IRE,
        f"GetSessionEndpoint is not supported because Session {session['SessionId']} "
        f"is in {state} state.",
    )


@pytest.mark.behaviour("emr-session-states")
def test_a_session_starts_and_is_terminated(timeline, spark):
    emr = timeline.emr
    sent = {"Name": "explore", "Tags": [{"Key": "team", "Value": "data"}]}
    session = start(emr, spark, **sent)
    assert states(timeline, session) == ["SUBMITTED", "STARTING", "IDLE"]
    assert emr.terminate_session(**session).items() >= (session | {"State": "TERMINATING"}).items()
    assert states(timeline, session) == ["TERMINATING", "TERMINATED"]
    ended = get(emr, session)
    assert ended == ended | sent | {"ClusterId": spark, "ReleaseLabel": "emr-spark-8.0.0"}
    assert ended["CreatedAt"] < ended["StartedAt"] < ended["EndedAt"]
    assert emr.terminate_session(**session)["State"] == "TERMINATED"
    assert get(emr, session) == ended


@pytest.mark.behaviour("emr-session-idle-timeout")
def test_an_idle_session_ends_by_itself(timeline, spark):
    patient = start(timeline.emr, spark, SessionIdleTimeoutInMinutes=2**52)
    session = start(timeline.emr, spark, SessionIdleTimeoutInMinutes=1)
    assert states(timeline, session, 130)[-3:] == ["IDLE", "TERMINATING", "TERMINATED"]
    assert get(timeline.emr, patient)["State"] == "IDLE"
    with refused(VE, "SessionIdleTimeoutInMinutes must be at least 1."):
        start(timeline.emr, spark, SessionIdleTimeoutInMinutes=-1)


@pytest.mark.behaviour("emr-session-endpoint")
def test_a_live_session_has_one_endpoint_and_ever_new_tokens(timeline, spark):
    emr = timeline.emr
    session = start(emr, spark)
    with no_endpoint(session, "SUBMITTED"):
        emr.get_session_endpoint(**session)
    timeline.advance(60)
    first, second = (emr.get_session_endpoint(**session) for _ in range(2))
    assert first["Endpoint"] == second["Endpoint"]
    assert first["Endpoint"].startswith("https://")
    assert first["AuthToken"] != second["AuthToken"]
    assert first["AuthTokenExpirationTime"] > get(emr, session)["StartedAt"]
    assert timeline.aws.notices("emr-url-leads-nowhere")[0]["resource"] == session["SessionId"]


@pytest.mark.behaviour("emr-session-ends-with-cluster")
def test_a_session_ends_with_its_cluster_and_stays_listed(timeline, spark):
    session = start(timeline.emr, spark)
    timeline.end_cluster(spark)
    assert listed(timeline.emr, spark, SessionStates=["TERMINATED"]) == [session["SessionId"]]
    with no_endpoint(session, "TERMINATED"):
        timeline.emr.get_session_endpoint(**session)


@pytest.mark.behaviour("emr-session-list")
def test_sessions_are_listed_newest_first(timeline, spark):
    emr = timeline.emr
    ids = [start(emr, spark)["SessionId"] for _ in range(3)]
    emr.terminate_session(ClusterId=spark, SessionId=ids[1])
    assert listed(emr, spark, MaxResults=2) == ids[::-1]
    assert listed(emr, spark, SessionStates=["SUBMITTED", "IDLE"]) == [ids[2], ids[0]]


@pytest.mark.behaviour("emr-session-states")
def test_a_session_has_only_its_own_tags_and_can_end_before_it_starts(timeline, spark):
    start(timeline.emr, spark, Tags=[{"Key": "team", "Value": "data"}])
    session = start(timeline.emr, spark)
    assert get(timeline.emr, session)["Tags"] == []
    timeline.emr.terminate_session(**session)
    assert states(timeline, session) == ["TERMINATING", "TERMINATED"]


def test_a_session_is_tagged_through_its_cluster(timeline, spark):
    emr = timeline.emr
    session = start(emr, spark, Tags=[{"Key": "old", "Value": "1"}])
    target = {"ResourceId": session["SessionId"], "ClusterId": spark}
    emr.add_tags(**target, Tags=[{"Key": "new", "Value": "2"}])
    emr.remove_tags(**target, TagKeys=["old"])
    assert get(emr, session)["Tags"] == [{"Key": "new", "Value": "2"}]
    assert emr.describe_cluster(ClusterId=spark)["Cluster"]["Tags"] == []


def test_a_client_token_starts_one_session(timeline, spark):
    first, second = (start(timeline.emr, spark, ClientRequestToken="once") for _ in range(2))
    assert listed(timeline.emr, spark) == [first["SessionId"]] == [second["SessionId"]]


def test_secrets_are_never_stored(timeline, spark):
    configurations = [{"Classification": "spark-defaults", "Properties": {"EMR.mask@k": "hunter2"}}]
    session = start(timeline.emr, spark, EngineConfigurations=configurations)
    timeline.advance(60)
    token = timeline.emr.get_session_endpoint(**session)["AuthToken"]
    [shown] = get(timeline.emr, session)["EngineConfigurations"]
    assert shown["Properties"] == {"EMR.mask@k": "********"}
    state = timeline.aws.server.http("GET", "/_understudy/snapshot").body
    assert session["SessionId"].encode() in state
    assert b"hunter2" not in state
    assert token.encode() not in state


@pytest.mark.behaviour("emr-session-cluster-checks")
def test_the_cluster_must_have_sessions_enabled(emr):
    cluster = start_cluster(emr)
    for call in (start, listed):
        with refused(
            IRE,
            f"Sessions are not enabled on cluster '{cluster}'. "
            "Set SessionEnabled to true when creating the cluster to enable sessions.",
        ):
            call(emr, cluster)


@pytest.mark.behaviour("emr-session-cluster-checks")
def test_the_cluster_must_be_ready(timeline):
    cluster = start_cluster(timeline.emr, "Spark", **WITH_SESSIONS)
    with refused(
        IRE,
        f"StartSession is not supported for cluster '{cluster}' in state STARTING. "
        "The cluster must be in RUNNING or WAITING state.",
    ):
        start(timeline.emr, cluster)
    assert listed(timeline.emr, cluster) == []


@pytest.mark.behaviour("emr-session-not-found")
def test_the_form_is_checked_then_the_cluster_then_the_session(emr):
    for call in (emr.get_session, emr.get_session_endpoint, emr.terminate_session):
        for id in ("is00000000000000", "no such/\x01!"):
            with refused(VE, f"sessionId '{UNKNOWN_CLUSTER}/session/{id}' is not valid."):
                call(ClusterId=UNKNOWN_CLUSTER, SessionId=id)
        with refused(IRE, "Cluster id 'j-INVALIDCLUSTERID1' is not valid."):
            call(ClusterId="j-INVALIDCLUSTERID1", SessionId=UNKNOWN_SESSION)
        with refused(IRE, f"Session id '{UNKNOWN_SESSION}' is not valid."):
            call(ClusterId=start_cluster(emr), SessionId=UNKNOWN_SESSION)


@pytest.mark.behaviour("emr-session-not-found")
def test_a_session_is_not_found_through_another_cluster(timeline, spark):
    session = start(timeline.emr, spark)
    with refused(IRE, f"Session id '{session['SessionId']}' is not valid."):
        get(timeline.emr, session | {"ClusterId": start_cluster(timeline.emr)})
