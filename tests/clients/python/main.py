"""A group and a cluster through boto3. test_sdks.py checks what this prints."""

import boto3
from botocore.exceptions import ClientError

ec2 = boto3.client("ec2")
emr = boto3.client("emr")


def permission(port):
    ranges = [{"CidrIp": "10.0.0.0/8"}]
    return [{"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "IpRanges": ranges}]


def show_group(id):
    try:
        [group] = ec2.describe_security_groups(GroupIds=[id])["SecurityGroups"]
        for rule in group["IpPermissions"]:
            print("group", group["Description"], rule["FromPort"], rule["IpRanges"][0]["CidrIp"])
    except ClientError as refusal:
        print("group", refusal.response["Error"]["Code"])


def exercise_group():
    id = ec2.create_security_group(GroupName="web", Description="R&D")["GroupId"]
    ec2.authorize_security_group_ingress(GroupId=id, IpPermissions=permission(80))
    show_group(id)

    ec2.revoke_security_group_ingress(GroupId=id, IpPermissions=permission(80))
    ec2.authorize_security_group_ingress(GroupId=id, IpPermissions=permission(443))
    show_group(id)

    ec2.delete_security_group(GroupId=id)
    show_group(id)


def show_cluster(id):
    cluster = emr.describe_cluster(ClusterId=id)["Cluster"]
    created = int(cluster["Status"]["Timeline"]["CreationDateTime"].timestamp())
    print("cluster", cluster["Status"]["State"], cluster["StepConcurrencyLevel"], created)


def exercise_cluster():
    id = emr.run_job_flow(
        Name="etl",
        ReleaseLabel="emr-7.2.0",
        ServiceRole="EMR_DefaultRole",
        JobFlowRole="EMR_EC2_DefaultRole",
        Instances={
            "MasterInstanceType": "m5.xlarge",
            "InstanceCount": 1,
            "KeepJobFlowAliveWhenNoSteps": True,
        },
    )["JobFlowId"]
    emr.get_waiter("cluster_running").wait(ClusterId=id)
    show_cluster(id)

    emr.modify_cluster(ClusterId=id, StepConcurrencyLevel=3)
    show_cluster(id)

    emr.terminate_job_flows(JobFlowIds=[id])
    emr.get_waiter("cluster_terminated").wait(ClusterId=id)
    show_cluster(id)


exercise_group()
exercise_cluster()
