"""Helpers for the tests of studios, notebooks, application UIs and sessions."""

import base64
import json
import re
from contextlib import contextmanager

from support.emr import IRE, Cluster
from support.expect import refused
from support.policies import allow


@contextmanager
def relayed(message, service="AWSEditors"):
    """Expects an error that EMR passes on from a service behind it."""
    with refused(IRE, status=400) as caught:
        yield
    ending = (
        rf" \(Service: {service}; Status Code: 400; Error Code: InvalidRequestException; "
        r"Request ID: [0-9a-f-]{36}; Proxy: null\)"
    )
    assert re.fullmatch(re.escape(message) + ending, caught.value.response["Error"]["Message"])


@contextmanager
def coded(error_code, message=None):
    """Expects an InvalidRequestException with this ErrorCode."""
    with refused(IRE, message) as caught:
        yield
    assert caught.value.response["ErrorCode"] == error_code


def create_role(aws, name, trusting="elasticmapreduce", allowing="s3:*"):
    iam = aws.client("iam")
    trust = allow(Action="sts:AssumeRole", Principal={"Service": f"{trusting}.amazonaws.com"})
    role = iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]
    document = allow(Action=allowing, Resource="*")
    iam.put_role_policy(RoleName=name, PolicyName="own", PolicyDocument=document)
    return role["Arn"]


def studio_request(aws):
    """A subnet without routes, one group without rules, and a role with rights in S3 alone."""
    ec2 = aws.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/24")["Subnet"]["SubnetId"]
    group = ec2.create_security_group(GroupName="studio", Description="d", VpcId=vpc)["GroupId"]
    aws.client("s3").create_bucket(Bucket=f"studio-{aws.id}")
    return {
        "Name": "research",
        "AuthMode": "IAM",
        "VpcId": vpc,
        "SubnetIds": [subnet],
        "ServiceRole": create_role(aws, "studio"),
        "WorkspaceSecurityGroupId": group,
        "EngineSecurityGroupId": group,
        "DefaultS3Location": f"s3://studio-{aws.id}/work",
    }


def start_cluster(emr, *applications, **changes):
    return Cluster(emr, Applications=[{"Name": name} for name in applications], **changes).id


class Timeline:
    """An account on a server whose clock moves only when told to."""

    def __init__(self, server):
        self.aws = server.account()
        self.emr = self.aws.client("emr")
        self.advance = server.advance

    def ready_cluster(self, *applications, **request):
        cluster = start_cluster(self.emr, *applications, **request)
        self.advance(900)
        return cluster

    def end_cluster(self, cluster):
        self.emr.terminate_job_flows(JobFlowIds=[cluster])
        self.advance(900)

    def states_of(self, read, seconds, step=5):
        """The successive values of `read()` as the clock moves on."""
        states = [read()]
        for _ in range(0, seconds, step):
            self.advance(step)
            if (state := read()) != states[-1]:
                states.append(state)
        return states


def claims_of(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
