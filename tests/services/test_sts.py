"""Who the caller is, and how AssumeRole changes that."""

from datetime import UTC, datetime

import pytest

from support.expect import refused


def assume(sts, account, role, **more):
    arn = f"arn:aws:iam::{account}:role/{role}"
    return sts.assume_role(RoleArn=arn, RoleSessionName="deploy", **more)


def caller_with(server, session):
    return server.account(session["Credentials"]["AccessKeyId"])


@pytest.mark.behaviour("sts-caller")
def test_the_caller_is_a_user_of_the_account(aws, sts, iam):
    identity = sts.get_caller_identity()
    user = iam.get_user()["User"]
    assert identity["Account"] == aws.id
    assert identity["Arn"] == user["Arn"] == f"arn:aws:iam::{aws.id}:user/understudy"
    assert identity["UserId"] == user["UserId"]
    with refused("NoSuchEntity", status=404):
        iam.get_user(UserName="nobody")


@pytest.mark.behaviour("sts-assume-role")
def test_assuming_a_role_moves_the_caller_to_its_account(server, aws, other_aws, iam, role):
    session = assume(other_aws.client("sts"), aws.id, role)
    caller = caller_with(server, session)

    identity = caller.client("sts").get_caller_identity()
    assert identity["Account"] == aws.id
    assert identity["Arn"] == session["AssumedRoleUser"]["Arn"]
    assert identity["Arn"] == f"arn:aws:sts::{aws.id}:assumed-role/worker/deploy"
    assert identity["UserId"] == iam.get_role(RoleName=role)["Role"]["RoleId"] + ":deploy"
    assert [r["RoleName"] for r in caller.client("iam").list_roles()["Roles"]] == [role]
    assert other_aws.notices() == []
    with refused("ValidationError", containing="non-User credentials"):
        caller.client("iam").get_user()


@pytest.mark.behaviour("sts-role-not-created")
def test_a_role_made_elsewhere_is_assumed_with_a_notice(server, aws, other_aws, sts):
    session = assume(sts, other_aws.id, "teams/data/admin")
    identity = caller_with(server, session).client("sts").get_caller_identity()
    assert identity["Arn"] == f"arn:aws:sts::{other_aws.id}:assumed-role/admin/deploy"
    assert [notice["level"] for notice in aws.notices("sts-role-not-created")] == ["info"]


@pytest.mark.parametrize(
    "arn",
    [
        "just-a-rather-long-role-name",
        "arn:aws:iam::12345:role/short-account",
        "arn:aws:iam::123456789012:user/someone",
        "arn:aws:iam::123456789012:role/",
        "arn:aws:sts::123456789012:role/admin",
        "arn:aws:iam:us-east-1:123456789012:role/admin",
        "arn:aws-cn:iam::123456789012:role/admin",
    ],
)
def test_a_malformed_role_arn_is_refused(sts, arn):
    with refused("ValidationError", f"{arn} is invalid"):
        sts.assume_role(RoleArn=arn, RoleSessionName="deploy")


def test_a_session_name_has_no_spaces(aws, sts):
    with refused("ValidationError", containing="roleSessionName"):
        sts.assume_role(RoleArn=f"arn:aws:iam::{aws.id}:role/a", RoleSessionName="my session")


@pytest.mark.behaviour("sts-duration")
def test_a_session_lasts_no_longer_than_its_role_allows(server, aws, sts, iam, role):
    with refused("ValidationError", containing="MaxSessionDuration"):
        assume(sts, aws.id, role, DurationSeconds=7200)

    iam.update_role(RoleName=role, MaxSessionDuration=7200)
    session = assume(sts, aws.id, role, DurationSeconds=7200)
    assert (session["Credentials"]["Expiration"] - datetime.now(UTC)).total_seconds() > 3600
    with refused("ValidationError", containing="role chaining"):
        assume(caller_with(server, session).client("sts"), aws.id, role, DurationSeconds=7200)
