from urllib.parse import parse_qs, urlsplit

import pytest

from support.emr import UNKNOWN_CLUSTER, VE
from support.emr_account import claims_of, relayed, start_cluster
from support.expect import refused


def create(emr, cluster, **request):
    arn = emr.describe_cluster(ClusterId=cluster)["Cluster"]["ClusterArn"]
    return emr.create_persistent_app_ui(TargetResourceArn=arn, **request)["PersistentAppUIId"]


def describe(emr, id):
    return emr.describe_persistent_app_ui(PersistentAppUIId=id)["PersistentAppUI"]


def presign(emr, id):
    return emr.get_persistent_app_ui_presigned_url(PersistentAppUIId=id, PersistentAppUIType="SHS")


def life_of(url):
    claims = claims_of(parse_qs(urlsplit(url).query)["authToken"][0])
    return claims["exp"] - claims["iat"]


@pytest.mark.behaviour("emr-app-ui-states")
def test_a_persistent_ui_has_no_url_until_it_is_attached(timeline):
    emr = timeline.emr
    tags = [{"Key": "team", "Value": "data"}]
    id = create(emr, timeline.ready_cluster("Spark"), ProfilerType="SHS", Tags=tags)
    early = presign(emr, id)
    assert (early["PresignedURLReady"], early.get("PresignedURL")) == (False, None)
    states = timeline.states_of(lambda: describe(emr, id)["PersistentAppUIStatus"], 60)
    assert states == ["CREATING", "ATTACHED"]
    assert presign(emr, id)["PresignedURLReady"]
    ui = describe(emr, id)
    assert (ui["PersistentAppUITypeList"], ui["Tags"]) == (["SHS"], tags)


@pytest.mark.behaviour("emr-app-ui-url")
def test_each_url_has_a_new_token_of_twelve_hours(timeline):
    id = create(timeline.emr, timeline.ready_cluster("Spark"))
    timeline.advance(60)
    first, second = (presign(timeline.emr, id)["PresignedURL"] for _ in range(2))
    assert first != second
    assert urlsplit(first)[:3] == urlsplit(second)[:3]
    assert (urlsplit(first).scheme, urlsplit(first).path) == ("https", "/shs/")
    assert life_of(first) == 12 * 3600
    assert timeline.aws.notices("emr-url-leads-nowhere")[0]["resource"] == id


@pytest.mark.behaviour("emr-app-ui-outlives-cluster")
def test_a_persistent_ui_needs_no_live_cluster(timeline):
    cluster = start_cluster(timeline.emr)
    before = create(timeline.emr, cluster)
    timeline.end_cluster(cluster)
    for id in (before, create(timeline.emr, cluster)):
        assert describe(timeline.emr, id)["PersistentAppUIId"] == id


@pytest.mark.behaviour("emr-app-ui-errors", "emr-credentials-cluster-not-found")
def test_the_target_must_be_the_arn_of_a_cluster(aws, emr):
    junk = "arn:aws:elasticmapreduce:not-a-cluster"
    with refused(VE, f"'{junk}' is not valid."):
        emr.create_persistent_app_ui(TargetResourceArn=junk)
    for region, cluster in (("us-east-1", UNKNOWN_CLUSTER), ("eu-west-1", start_cluster(emr))):
        arn = f"arn:aws:elasticmapreduce:{region}:{aws.id}:cluster/{cluster}"
        with refused(VE, "Cluster id is not valid."):
            emr.create_persistent_app_ui(TargetResourceArn=arn)


@pytest.mark.behaviour("emr-app-ui-errors")
def test_an_unknown_ui_is_refused(emr):
    id = "p-" + "Z" * 13
    for call in (describe, presign):
        with relayed(f"PersistentAppUI with ID '{id}' does not exist", "EMRProfilers"):
            call(emr, id)
    with refused(VE, "ProfilerId is not valid."):
        presign(emr, f"{id}-does-not-exist")
    with refused(VE, "PersistentAppUIType is not valid."):
        emr.get_persistent_app_ui_presigned_url(PersistentAppUIId=id)


@pytest.mark.behaviour("emr-app-ui-on-cluster")
def test_a_cluster_has_a_url_from_its_start_to_its_end(timeline):
    presign_on = timeline.emr.get_on_cluster_app_ui_presigned_url
    cluster = start_cluster(timeline.emr)
    reply = presign_on(ClusterId=cluster, OnClusterAppUIType="ResourceManager")
    assert reply["PresignedURLReady"]
    assert life_of(reply["PresignedURL"]) == 12 * 3600
    assert "PresignedURL" not in presign_on(ClusterId=cluster, DryRun=True)
    timeline.end_cluster(cluster)
    with refused(VE, "A presigned URL can only be created for an active cluster."):
        presign_on(ClusterId=cluster)
    with refused(VE, f"Cluster id '{UNKNOWN_CLUSTER}' is not valid."):
        presign_on(ClusterId=UNKNOWN_CLUSTER)
