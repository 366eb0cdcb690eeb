"""Roles, their inline policies, and instance profiles."""

import json
import re
from urllib.parse import unquote

import pytest

from support.expect import refused
from support.policies import READ_S3, TRUST_EMR, allow

ANY_ACCOUNT = {"AWS": "*"}


def names(items, member):
    return [item[member] for item in items]


def test_a_role_reads_back(aws, iam):
    made = iam.create_role(
        RoleName="Worker", Path="/emr/", AssumeRolePolicyDocument=TRUST_EMR, Description="<a & b>"
    )["Role"]
    role = iam.get_role(RoleName="Worker")["Role"]
    assert role == made | {"RoleLastUsed": {}}
    assert role["Arn"] == f"arn:aws:iam::{aws.id}:role/emr/Worker"
    assert role["AssumeRolePolicyDocument"] == json.loads(TRUST_EMR)
    assert (role["Description"], role["MaxSessionDuration"]) == ("<a & b>", 3600)
    assert aws.notices() == []


@pytest.mark.behaviour("iam-names")
def test_a_role_is_global_and_its_name_ignores_case(aws, other_aws, role):
    elsewhere = aws.client("iam", region="eu-west-1")
    assert elsewhere.get_role(RoleName="WORKER")["Role"]["RoleName"] == role
    with refused("EntityAlreadyExists", "Role with name Worker already exists.", status=409):
        elsewhere.create_role(RoleName="Worker", AssumeRolePolicyDocument=TRUST_EMR)
    with refused("NoSuchEntity", "The role with name worker cannot be found.", status=404):
        other_aws.client("iam").get_role(RoleName=role)


@pytest.mark.parametrize("given", [{"RoleName": "a b"}, {"RoleName": "a", "Path": "emr"}])
def test_a_bad_name_or_path_is_refused(iam, given):
    with refused("ValidationError", containing="is invalid"):
        iam.create_role(AssumeRolePolicyDocument=TRUST_EMR, **given)
    assert iam.list_roles()["Roles"] == []


@pytest.mark.behaviour("iam-documents-encoded")
def test_documents_are_url_encoded_on_the_wire(iam):
    document = allow(Action="sts:AssumeRole", Principal=ANY_ACCOUNT, Sid="50% + more")
    bodies = []
    iam.meta.events.register(
        "before-parse", lambda response_dict, **_: bodies.append(response_dict["body"])
    )
    iam.create_role(RoleName="a", AssumeRolePolicyDocument=document)
    sent = re.search("<AssumeRolePolicyDocument>(.*?)<", bodies[0].decode())[1]
    assert not set(sent) & set('{" +')
    assert unquote(sent) == document


@pytest.mark.behaviour("iam-malformed-documents")
@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("{", "This policy contains invalid Json"),
        ("[]", "This policy contains invalid Json"),
        ('{"Statement": [1]}', "Syntax errors in policy."),
        (allow(Action="sts:AssumeRole"), "Missing required field Principal"),
        (allow(Action="sts:AssumeRole", Principal={"Service": [1]}), "Syntax errors in policy."),
        (allow(Action="sts:*", Principal=ANY_ACCOUNT, Resource="*"), "prohibited field Resource"),
        (allow(Action="s3:*", Principal=ANY_ACCOUNT), "may only specify STS AssumeRole actions"),
    ],
)
def test_a_malformed_trust_policy_is_refused(iam, role, document, message):
    with refused("MalformedPolicyDocument", containing=message, status=400):
        iam.create_role(RoleName="other", AssumeRolePolicyDocument=document)
    with refused("MalformedPolicyDocument", containing=message):
        iam.update_assume_role_policy(RoleName=role, PolicyDocument=document)
    [kept] = iam.list_roles()["Roles"]
    assert kept["AssumeRolePolicyDocument"] == json.loads(TRUST_EMR)


def test_a_role_is_updated(iam, role):
    trust = allow(Action="sts:AssumeRole", Principal={"Service": "ec2.amazonaws.com"})
    iam.update_assume_role_policy(RoleName=role, PolicyDocument=trust)
    iam.update_role_description(RoleName=role, Description="new")
    iam.update_role(RoleName=role, MaxSessionDuration=7200)
    read = iam.get_role(RoleName=role)["Role"]
    assert read["AssumeRolePolicyDocument"] == json.loads(trust)
    assert (read["Description"], read["MaxSessionDuration"]) == ("new", 7200)

    iam.update_role(RoleName=role, Description="")
    assert "Description" not in iam.get_role(RoleName=role)["Role"]


def test_roles_are_listed_by_path_in_pages(iam):
    for name, path in [("a", "/x/"), ("b", "/"), ("c", "/x/y/"), ("d", "/x/")]:
        iam.create_role(RoleName=name, Path=path, AssumeRolePolicyDocument=TRUST_EMR)
    pages = iam.get_paginator("list_roles").paginate(
        PathPrefix="/x/", PaginationConfig={"PageSize": 2}
    )
    assert [names(page["Roles"], "RoleName") for page in pages] == [["a", "c"], ["d"]]
    with refused("ValidationError", "Invalid Marker."):
        iam.list_roles(Marker="nonsense")


@pytest.mark.behaviour("iam-delete-conflict")
def test_a_role_in_use_cannot_be_deleted(iam, role, policy_arn):
    iam.create_instance_profile(InstanceProfileName="nodes")
    iam.add_role_to_instance_profile(InstanceProfileName="nodes", RoleName=role)
    iam.attach_role_policy(RoleName=role, PolicyArn=policy_arn)
    iam.put_role_policy(RoleName=role, PolicyName="own", PolicyDocument=READ_S3)

    with refused("DeleteConflict", containing="remove roles from instance profile", status=409):
        iam.delete_role(RoleName=role)
    iam.remove_role_from_instance_profile(InstanceProfileName="nodes", RoleName=role)
    with refused("DeleteConflict", containing="detach all policies"):
        iam.delete_role(RoleName=role)
    iam.detach_role_policy(RoleName=role, PolicyArn=policy_arn)
    with refused("DeleteConflict", containing="delete policies"):
        iam.delete_role(RoleName=role)
    iam.delete_role_policy(RoleName=role, PolicyName="own")

    iam.delete_role(RoleName=role)
    assert iam.list_roles()["Roles"] == []


def test_an_inline_policy_is_put_replaced_and_deleted(iam, role):
    wider = allow(Action="s3:*", Resource="*")
    for document in (READ_S3, wider):
        iam.put_role_policy(RoleName=role, PolicyName="own", PolicyDocument=document)
    assert iam.list_role_policies(RoleName=role)["PolicyNames"] == ["own"]
    assert iam.get_role_policy(RoleName=role, PolicyName="own")["PolicyDocument"] == json.loads(
        wider
    )

    iam.delete_role_policy(RoleName=role, PolicyName="own")
    with refused("NoSuchEntity", "The role policy with name own cannot be found."):
        iam.get_role_policy(RoleName=role, PolicyName="own")


@pytest.mark.behaviour("iam-policy-size")
def test_inline_policies_share_one_size_limit(iam, role):
    large = allow(Action="s3:*", Resource="arn:aws:s3:::" + "x" * 6000) + " " * 9000
    iam.put_role_policy(RoleName=role, PolicyName="first", PolicyDocument=large)
    with refused("LimitExceeded", containing="10240 bytes"):
        iam.put_role_policy(RoleName=role, PolicyName="second", PolicyDocument=large)
    assert iam.list_role_policies(RoleName=role)["PolicyNames"] == ["first"]


@pytest.mark.behaviour("iam-profile-one-role")
def test_an_instance_profile_holds_one_role(aws, iam, role):
    profile = {"InstanceProfileName": "nodes"}
    assert iam.create_instance_profile(**profile)["InstanceProfile"]["Roles"] == []
    iam.create_instance_profile(InstanceProfileName="empty")
    iam.create_role(RoleName="second", AssumeRolePolicyDocument=TRUST_EMR)
    iam.add_role_to_instance_profile(RoleName=role, **profile)
    with refused("LimitExceeded", containing="InstanceSessionsPerInstanceProfile: 1"):
        iam.add_role_to_instance_profile(RoleName="second", **profile)
    with refused("NoSuchEntity"):
        iam.remove_role_from_instance_profile(RoleName="second", **profile)
    with refused("DeleteConflict"):
        iam.delete_instance_profile(**profile)

    read = iam.get_instance_profile(**profile)["InstanceProfile"]
    assert read["Arn"] == f"arn:aws:iam::{aws.id}:instance-profile/nodes"
    assert names(read["Roles"], "RoleName") == [role]
    assert iam.list_instance_profiles_for_role(RoleName=role)["InstanceProfiles"] == [read]

    iam.remove_role_from_instance_profile(RoleName=role, **profile)
    iam.delete_instance_profile(**profile)
    left = iam.list_instance_profiles()["InstanceProfiles"]
    assert names(left, "InstanceProfileName") == ["empty"]


@pytest.mark.behaviour("iam-service-linked-roles")
def test_a_service_linked_role_is_made_and_deleted_by_its_own_calls(iam):
    service = {"AWSServiceName": "elasticmapreduce.amazonaws.com"}
    name = iam.create_service_linked_role(**service)["Role"]["RoleName"]
    assert name == "AWSServiceRoleForEMRCleanup"
    attached = iam.list_attached_role_policies(RoleName=name)["AttachedPolicies"]
    assert names(attached, "PolicyName") == ["AmazonEMRCleanupPolicy"]
    with refused("InvalidInput", containing="has been taken"):
        iam.create_service_linked_role(**service)
    with refused("UnmodifiableEntity"):
        iam.delete_role(RoleName=name)

    task = iam.delete_service_linked_role(RoleName=name)["DeletionTaskId"]
    assert iam.get_service_linked_role_deletion_status(DeletionTaskId=task)["Status"] == "SUCCEEDED"
    assert iam.list_roles()["Roles"] == []
    assert iam.get_policy(PolicyArn=attached[0]["PolicyArn"])["Policy"]["AttachmentCount"] == 0
