"""What provider 6 added for groups: a region for each resource, queries and exclusive rules."""

import json
import shutil
from pathlib import Path

CONFIGURATION = Path(__file__).parent / "configs/other-region"


def query(terraform, **variables):
    """The list block and the id of each resource that is found."""
    lines = terraform.run("query", "-json", **variables).stdout.splitlines()
    found = [json.loads(line).get("list_resource_found") for line in lines]
    return sorted(
        (each["address"].split(".")[-1], each["identity"]["id"]) for each in found if each
    )


def rule_ids(ec2, group):
    reply = ec2.describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [group]}])
    return {rule["SecurityGroupRuleId"] for rule in reply["SecurityGroupRules"]}


def test_groups_in_another_region_are_queried_and_mended(terraform, aws):
    ec2 = aws.client("ec2", region="eu-west-1")
    shutil.copytree(CONFIGURATION, terraform.directory, dirs_exist_ok=True)
    terraform.apply()
    ids = terraform.output("ids")
    group = ids["group"]
    assert query(terraform, group=group) == [
        ("by_group", ids["https"]),
        ("by_id", group),
        ("by_tag", ids["out"]),
    ]

    ec2.authorize_security_group_ingress(
        GroupId=group, IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="0.0.0.0/0"
    )
    ec2.disassociate_security_group_vpc(GroupId=group, VpcId=ids["guest"])
    ec2.delete_vpc(VpcId=ids["guest"])
    assert "2 added, 1 changed, 0 destroyed" in terraform.apply().text
    assert rule_ids(ec2, group) == {ids["https"], ids["out"]}
    [association] = ec2.describe_security_group_vpc_associations()["SecurityGroupVpcAssociations"]
    assert association["VpcId"] == terraform.output("ids")["guest"] != ids["guest"]

    terraform.destroy()
    assert [vpc["IsDefault"] for vpc in ec2.describe_vpcs()["Vpcs"]] == [True]
