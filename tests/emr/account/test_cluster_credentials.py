import json

import pytest

from support.emr import IRE, UNKNOWN_CLUSTER
from support.emr_account import coded, start_cluster
from support.expect import refused


def cluster_with_runtime_roles(emr, in_transit=True):
    document = {
        "AuthorizationConfiguration": {
            "IAMConfiguration": {"EnableApplicationScopedIAMRole": True}
        },
        "EncryptionConfiguration": {"EnableInTransitEncryption": in_transit},
    }
    emr.create_security_configuration(Name="roles", SecurityConfiguration=json.dumps(document))
    return start_cluster(emr, SecurityConfiguration="roles")


def login(emr, cluster, role="analyst"):
    arn = f"arn:aws:iam::123456789012:role/{role}"
    reply = emr.get_cluster_session_credentials(ClusterId=cluster, ExecutionRoleArn=arn)
    return reply["Credentials"]["UsernamePassword"]


@pytest.mark.behaviour("emr-credentials-per-role")
def test_each_role_has_its_own_user_name_and_no_password_is_stored(timeline):
    cluster = cluster_with_runtime_roles(timeline.emr)
    timeline.advance(900)
    first, again, other = (login(timeline.emr, cluster, role) for role in ("a", "a", "b"))
    assert first["Username"] == again["Username"] != other["Username"]
    assert first["Password"] != again["Password"]
    assert (
        first["Password"].encode()
        not in timeline.aws.server.http("GET", "/_understudy/snapshot").body
    )
    timeline.end_cluster(cluster)
    with refused(IRE, f"Cluster '{cluster}' is in TERMINATED state."):
        login(timeline.emr, cluster)


@pytest.mark.behaviour("emr-credentials-need-runtime-roles")
def test_the_cluster_needs_runtime_roles_and_encryption_in_transit(emr):
    with refused(
        IRE,
        "You haven\u2019t enabled runtime roles or IAM Identity Center for your cluster "
        "in its security configuration.",
    ):
        emr.get_cluster_session_credentials(ClusterId=start_cluster(emr))
    with refused(IRE, containing="In-transit encryption"):
        login(emr, cluster_with_runtime_roles(emr, in_transit=False))


@pytest.mark.behaviour("emr-credentials-cluster-not-found")
def test_an_unknown_cluster_is_refused(emr):
    with coded("InvalidClusterId", "Cluster id is not valid."):
        login(emr, UNKNOWN_CLUSTER)
