import re

import pytest

from support.emr import IRE, VE
from support.emr_account import create_role, relayed, studio_request
from support.expect import refused
from support.policies import allow


def describe(emr, studio):
    return emr.describe_studio(StudioId=studio)["Studio"]


def add_subnets(ec2, wanted, count):
    blocks = [f"10.0.{number + 1}.0/24" for number in range(count)]
    made = [ec2.create_subnet(VpcId=wanted["VpcId"], CidrBlock=block) for block in blocks]
    return wanted["SubnetIds"] + [reply["Subnet"]["SubnetId"] for reply in made]


@pytest.mark.behaviour("emr-studio-create", "emr-id-studio")
def test_a_studio_reads_back_at_once(aws, emr, wanted_studio):
    wanted = wanted_studio | {"Description": "d", "Tags": [{"Key": "team", "Value": "data"}]}
    created = emr.create_studio(**wanted)
    id = created["StudioId"]
    assert re.fullmatch("es-[0-9A-Z]{25}", id)
    assert created["Url"] == f"https://{id}.emrstudio-prod.us-east-1.amazonaws.com"
    studio = describe(emr, id)
    assert {name: studio[name] for name in wanted} == wanted
    assert studio["StudioArn"] == f"arn:aws:elasticmapreduce:us-east-1:{aws.id}:studio/{id}"
    summary = ("StudioId", "Name", "VpcId", "Description", "Url", "AuthMode", "CreationTime")
    assert emr.list_studios()["Studios"] == [{name: studio[name] for name in summary}]
    assert [notice["id"] for notice in aws.notices()] == ["emr-url-leads-nowhere"]


@pytest.mark.behaviour("emr-studio-create")
def test_roles_may_be_bare_names(emr, wanted_studio):
    wanted = wanted_studio | {"AuthMode": "SSO", "ServiceRole": "studio", "UserRole": "studio"}
    studio = describe(emr, emr.create_studio(**wanted)["StudioId"])
    assert (studio["ServiceRole"], studio["UserRole"]) == ("studio", "studio")


@pytest.mark.behaviour("emr-studio-holds-nothing")
def test_a_studio_leaves_nothing_in_its_network(emr, ec2, wanted_studio):
    emr.delete_studio(StudioId=emr.create_studio(**wanted_studio)["StudioId"])
    ec2.delete_security_group(GroupId=wanted_studio["EngineSecurityGroupId"])
    ec2.delete_subnet(SubnetId=wanted_studio["SubnetIds"][0])
    ec2.delete_vpc(VpcId=wanted_studio["VpcId"])
    assert [vpc["IsDefault"] for vpc in ec2.describe_vpcs()["Vpcs"]] == [True]


@pytest.mark.behaviour("emr-studio-update")
def test_an_update_and_tags_change_only_what_they_name(emr, wanted_studio):
    id = emr.create_studio(**wanted_studio, Tags=[{"Key": "old", "Value": "1"}])["StudioId"]
    before = describe(emr, id)
    emr.update_studio(StudioId=id, Description="new")
    assert describe(emr, id) == before | {"Description": "new"}
    emr.add_tags(ResourceId=id, Tags=[{"Key": "new", "Value": "2"}])
    emr.remove_tags(ResourceId=id, TagKeys=["old"])
    assert describe(emr, id)["Tags"] == [{"Key": "new", "Value": "2"}]


@pytest.mark.behaviour("emr-studio-subnets-only-grow")
def test_subnets_can_be_added_but_not_removed(emr, ec2, wanted_studio):
    id = emr.create_studio(**wanted_studio)["StudioId"]
    first, second = add_subnets(ec2, wanted_studio, 1)
    emr.update_studio(StudioId=id, SubnetIds=[second, first])
    with relayed(f"SubnetIds must include '{first}', which the studio already has."):
        emr.update_studio(StudioId=id, SubnetIds=[second])
    assert describe(emr, id)["SubnetIds"] == [second, first]


@pytest.mark.behaviour("emr-studio-not-found")
def test_an_unknown_studio_is_refused(emr):
    for call in (emr.describe_studio, emr.update_studio, emr.delete_studio):
        with relayed("Studio does not exist."):
            call(StudioId="es-" + "Z" * 25)


@pytest.mark.behaviour("emr-studio-not-found", "emr-studio-deleted-twice")
def test_a_deleted_studio_is_gone_but_can_be_deleted_again(emr, wanted_studio):
    id = emr.create_studio(**wanted_studio)["StudioId"]
    emr.delete_studio(StudioId=id)
    emr.delete_studio(StudioId=id)
    for call in (emr.describe_studio, emr.update_studio):
        with relayed("Studio does not exist."):
            call(StudioId=id)
    assert emr.list_studios()["Studios"] == []


@pytest.mark.behaviour("emr-studio-vpc-invalid")
def test_the_network_must_be_one_vpc(emr, ec2, wanted_studio):
    in_default = [{"Name": "default-for-az", "Values": ["true"]}]
    subnet = ec2.describe_subnets(Filters=in_default)["Subnets"][0]["SubnetId"]
    group = ec2.create_security_group(GroupName="elsewhere", Description="d")["GroupId"]
    for change, message in (
        ({"VpcId": "vpc-12345678"}, "VpcId is not valid."),
        ({"SubnetIds": []}, "SubnetIds is not valid."),
        (
            {"SubnetIds": [subnet]},
            f"Subnet '{subnet}' is not valid: it is not in the studio's VPC.",
        ),
        ({"EngineSecurityGroupId": group}, "EngineSecurityGroupId is not valid."),
        ({"WorkspaceSecurityGroupId": "sg-1"}, "WorkspaceSecurityGroupId is not valid."),
    ):
        with relayed(message):
            emr.create_studio(**wanted_studio | change)
    assert emr.list_studios()["Studios"] == []


@pytest.mark.behaviour("emr-studio-sso-needs-user-role")
def test_sso_needs_a_user_role(emr, wanted_studio):
    with refused(VE, "UserRole is required to create a studio with SSO auth-mode."):
        emr.create_studio(**wanted_studio | {"AuthMode": "SSO"})


@pytest.mark.behaviour("emr-studio-role")
def test_the_role_must_trust_emr_and_is_checked_before_the_network(aws, emr, wanted_studio):
    for role in (f"arn:aws:iam::{aws.id}:role/absent", create_role(aws, "ec2", trusting="ec2")):
        with relayed(f"This entity does not have permissions to assume role '{role}'"):
            emr.create_studio(**wanted_studio | {"ServiceRole": role, "VpcId": "vpc-12345678"})
    assert [notice["level"] for notice in aws.notices("emr-studio-role")] == ["warning"] * 2


@pytest.mark.behaviour("emr-studio-role")
def test_a_retry_succeeds_once_the_role_may_use_s3(aws, emr, iam, wanted_studio):
    wanted = wanted_studio | {"ServiceRole": create_role(aws, "late", allowing="ec2:*")}
    with refused(IRE, containing="does not have permission to access the"):
        emr.create_studio(**wanted)
    assert aws.notices("emr-studio-role")
    document = allow(Action="s3:*", Resource="*")
    iam.put_role_policy(RoleName="late", PolicyName="s3", PolicyDocument=document)
    emr.create_studio(**wanted)
    assert aws.notices("emr-studio-role") == []


def test_the_role_check_can_be_relaxed(start_server):
    aws = start_server("--relax", "emr-studio-role").account()
    emr = aws.client("emr")
    id = emr.create_studio(**studio_request(aws) | {"ServiceRole": "absent"})["StudioId"]
    assert describe(emr, id)["ServiceRole"] == "absent"
    assert [notice["level"] for notice in aws.notices("emr-studio-role")] == ["info"]


def test_the_location_is_in_s3_and_an_unknown_bucket_gets_a_notice(aws, emr, wanted_studio):
    with relayed("DefaultS3Location is not valid."):
        emr.create_studio(**wanted_studio | {"DefaultS3Location": "bucket/path"})
    emr.create_studio(**wanted_studio | {"DefaultS3Location": "s3://elsewhere"})
    assert "elsewhere" in aws.notices("emr-studio-bucket-unknown")[0]["message"]


@pytest.mark.behaviour("emr-studio-limits")
def test_a_studio_has_at_most_five_subnets(emr, ec2, wanted_studio):
    subnets = add_subnets(ec2, wanted_studio, 5)
    id = emr.create_studio(**wanted_studio | {"SubnetIds": subnets[:5]})["StudioId"]
    with relayed("The limit of 5 subnets in a studio has been exceeded."):
        emr.update_studio(StudioId=id, SubnetIds=subnets)
    assert describe(emr, id)["SubnetIds"] == subnets[:5]


@pytest.mark.behaviour("emr-studio-limits")
def test_an_account_has_up_to_100_studios_which_are_paged(aws, emr, wanted_studio):
    ids = [emr.create_studio(**wanted_studio)["StudioId"] for _ in range(100)]
    assert aws.notices("emr-studio-limits") == []
    with refused(IRE, containing="The limit of 100 studios in an account has been exceeded."):
        emr.create_studio(**wanted_studio)
    assert len(aws.notices("emr-studio-limits")) == 1
    listed = emr.get_paginator("list_studios").paginate().search("Studios[].StudioId")
    assert list(listed) == ids[::-1]
