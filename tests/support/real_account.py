"""A made-up account that stands for a real one: its ids are not the emulator's."""

import json

ACCOUNT = "210987654321"
REGION = "eu-west-1"
REAL_ID = "sg-0a1b2c3d4e5f60718"


def write_export(directory):
    """A file for --load, with one group named web."""
    group = {
        "GroupId": REAL_ID,
        "GroupName": "web",
        "Description": "web",
        "OwnerId": ACCOUNT,
        "VpcId": "vpc-0f1e2d3c4b5a69788",
        "SecurityGroupArn": f"arn:aws:ec2:{REGION}:{ACCOUNT}:security-group/{REAL_ID}",
        "IpPermissions": [],
        "IpPermissionsEgress": [],
    }
    path = directory / "groups.json"
    path.write_text(json.dumps({"SecurityGroups": [group]}))
    return path
