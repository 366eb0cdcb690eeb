"""The AWS CLI v2 creates, reads, changes and deletes a group and a cluster."""

import json
import shutil

from support.clients import CACHE, environment_for, on_path, output_of


def test_the_cli_manages_a_group_and_a_cluster(aws, assert_cleaned_up):
    program = shutil.which("aws", path=CACHE / "awscli/bin") or on_path("aws")

    def cli(line):
        printed = output_of(program, *line.split(), "--output=json", env=environment_for(aws))
        return json.loads(printed or "null")

    group = cli("ec2 create-security-group --group-name web --description R&D")["GroupId"]
    [rule] = cli(
        f"ec2 authorize-security-group-ingress --group-id {group}"
        " --protocol tcp --port 80 --cidr 10.0.0.0/8"
    )["SecurityGroupRules"]
    cli(
        f"ec2 modify-security-group-rules --group-id {group} --security-group-rules"
        f" SecurityGroupRuleId={rule['SecurityGroupRuleId']},"
        "SecurityGroupRule={IpProtocol=tcp,FromPort=443,ToPort=443,CidrIpv4=10.0.0.0/8}"
    )
    [read] = cli("ec2 describe-security-groups --group-names web")["SecurityGroups"]
    assert read["Description"] == "R&D"
    assert [each["FromPort"] for each in read["IpPermissions"]] == [443]
    cli(f"ec2 delete-security-group --group-id {group}")

    cluster = cli(
        "emr create-cluster --release-label emr-7.2.0 --use-default-roles"
        " --instance-type m5.xlarge --instance-count 1"
    )["ClusterId"]
    cli(f"emr modify-cluster --cluster-id {cluster} --step-concurrency-level 3")
    read = cli(f"emr describe-cluster --cluster-id {cluster}")["Cluster"]
    assert (read["Status"]["State"], read["StepConcurrencyLevel"]) == ("WAITING", 3)
    cli(f"emr terminate-clusters --cluster-ids {cluster}")
    assert_cleaned_up()
