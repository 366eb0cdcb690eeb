"""The shortest way to a group, a rule or a cluster, for tests that are about something else."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

from support.emr import Cluster, create_profile, create_role


def tcp(port, source="10.0.0.0/8"):
    """A permission. `source` is a CIDR or the id of a group."""
    sources = (
        {"UserIdGroupPairs": [{"GroupId": source}]}
        if source.startswith("sg-")
        else {"IpRanges": [{"CidrIp": source}]}
    )
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, **sources}


def make_group(ec2, name="web", *permissions, **parameters):
    group = ec2.create_security_group(GroupName=name, **{"Description": "test"} | parameters)
    if permissions:
        ec2.authorize_security_group_ingress(GroupId=group["GroupId"], IpPermissions=permissions)
    return group["GroupId"]


def group_names(ec2):
    return sorted(group["GroupName"] for group in ec2.describe_security_groups()["SecurityGroups"])


def make_cluster_roles(iam):
    create_role(iam, "EMR_DefaultRole", "elasticmapreduce", "AmazonElasticMapReduceRole")
    create_profile(iam, "EMR_EC2_DefaultRole")


def launch(emr, name="etl", **changes):
    """Needs make_cluster_roles."""
    return Cluster(emr, Name=name, **changes).id


def journal(aws, **filters):
    query = urlencode({"account": aws.id, **filters})
    return aws.server.control("GET", f"requests?{query}")["requests"]


def write_groups_file(path, **permissions_by_name):
    """What `aws ec2 describe-security-groups` prints. Returns the groups' ids by name."""
    arn = "arn:aws:ec2:us-east-1:210987654321:security-group/"
    ids = {name: f"sg-0a1b2c3d4e5f6{n:04x}" for n, name in enumerate(permissions_by_name)}
    groups = [
        {
            "GroupId": ids[name],
            "SecurityGroupArn": arn + ids[name],
            "GroupName": name,
            "Description": "live",
            "OwnerId": "210987654321",
            "VpcId": "vpc-0a1b2c3d4e5f60718",
            "IpPermissions": permissions,
            "IpPermissionsEgress": [],
        }
        for name, permissions in permissions_by_name.items()
    ]
    path.write_text(json.dumps({"SecurityGroups": groups}))
    return ids


def run_script(binary, script, *options):
    """Runs Python under `understudy run`, with `ec2` and `tcp` at hand. Returns standard error."""
    opening = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})\n"
        "import boto3; from support.shortcuts import tcp; ec2 = boto3.client('ec2')\n"
    )
    command = [binary, "run", *map(str, options), "--", sys.executable, "-c", opening + script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stderr
