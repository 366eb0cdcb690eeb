"""Set-ups that are known to launch on AWS do so here without a warning, and can be torn down."""

import pytest

from support.emr import MANAGED_TAG, create_profile, create_role, fleet, group, step

pytestmark = pytest.mark.behaviour("emr-accepted-setups")
WITH_CORE = [group("MASTER"), group("CORE")]
SERVICE_POLICIES = "arn:aws:iam::aws:policy/service-role/"


def applications(*names):
    return [{"Name": name} for name in names]


@pytest.fixture
def roles(iam):
    create_role(iam, "service", "elasticmapreduce", "AmazonElasticMapReduceRole")
    create_role(iam, "scaler", "elasticmapreduce", "AmazonElasticMapReduceforAutoScalingRole")
    create_profile(iam, "nodes")
    iam.attach_role_policy(
        RoleName="nodes", PolicyArn=SERVICE_POLICIES + "AmazonElasticMapReduceforEC2Role"
    )
    return {"ServiceRole": "service", "JobFlowRole": "nodes"}


@pytest.fixture
def assert_launches(aws, launch, roles):
    def check(**changes):
        cluster = launch(**roles, **changes)
        assert cluster.state() == "WAITING"
        assert [each for each in aws.notices() if each["level"] == "warning"] == []
        return cluster

    return check


def add_interface_endpoint(network, service):
    https = network.add_group("endpoint")
    network.allow(https, 443, "10.0.0.0/16")
    network.ec2.create_vpc_endpoint(
        VpcId=network.vpc,
        VpcEndpointType="Interface",
        ServiceName=service,
        SubnetIds=[network.subnet],
        SecurityGroupIds=[https],
        PrivateDnsEnabled=True,
    )
    endpoints = network.ec2.describe_vpc_endpoints(Filters=network.in_vpc)["VpcEndpoints"]
    assert {each["State"] for each in endpoints} == {"available"}


@pytest.mark.parametrize(
    "changes",
    [
        {"Tags": [{"Key": "team:managed", "Value": "true"}], "LogUri": "s3://logs/emr/"},
        {"InstanceCount": 1, "MasterInstanceType": "m5.xlarge"},
        {"InstanceGroups": [*WITH_CORE, group("TASK")], "AutoScalingRole": "scaler"},
        {"InstanceFleets": [fleet("MASTER"), fleet("CORE", 2, ["m5.xlarge", "m5.2xlarge"])]},
        {"ReleaseLabel": "emr-7.1.0", "AutoTerminationPolicy": {"IdleTimeout": 900}},
        {
            "ReleaseLabel": "emr-7.9.0",
            "Applications": applications("Hadoop", "Spark", "Livy", "JupyterEnterpriseGateway"),
        },
    ],
    ids=["lone master", "count", "three groups", "fleets", "idle timeout", "notebooks"],
)
def test_a_private_subnet_with_only_an_s3_endpoint(assert_launches, private, changes):
    assert_launches(Ec2SubnetId=private.subnet, **changes)


def test_hive_with_an_endpoint_to_glue(assert_launches, private):
    add_interface_endpoint(private, "com.amazonaws.us-east-1.glue")
    factory = "com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory"
    site = {
        "Classification": "hive-site",
        "Properties": {"hive.metastore.client.factory.class": factory},
    }
    assert_launches(
        Ec2SubnetId=private.subnet,
        Applications=applications("Hive", "Spark"),
        Configurations=[site],
    )


def test_sessions_beside_an_older_cluster(assert_launches, ec2, emr, iam, private):
    add_interface_endpoint(private, "aws.api.us-east-1.emr-service-cell01")
    ec2.create_tags(Resources=[private.vpc, private.subnet], Tags=[MANAGED_TAG])
    for name in ("AmazonEMRServicePolicyForSessions", "AmazonEMRServicePolicy_v2"):
        iam.attach_role_policy(RoleName="service", PolicyArn=SERVICE_POLICIES + name)
    assert_launches(Ec2SubnetId=private.subnet, ReleaseLabel="emr-7.9.0")
    cluster = assert_launches(
        Ec2SubnetId=private.subnet,
        ReleaseLabel="emr-spark-8.0.0",
        Applications=applications("Spark"),
        SessionEnabled=True,
    )
    assert emr.start_session(ClusterId=cluster.id, Name="explore")["State"] == "SUBMITTED"


def test_a_public_subnet_without_dns_hostnames(assert_launches, ec2, public):
    ec2.modify_vpc_attribute(VpcId=public.vpc, EnableDnsHostnames={"Value": False})
    assert_launches(
        Ec2SubnetId=public.subnet,
        InstanceCount=2,
        MasterInstanceType="m5.xlarge",
        SlaveInstanceType="m5.xlarge",
    )


def test_empty_custom_groups_in_a_public_subnet(assert_launches, public):
    assert_launches(**public.custom_groups(), InstanceGroups=WITH_CORE)


def test_no_subnet_at_all(aws, launch, roles):
    cluster = launch(**roles, KeepJobFlowAliveWhenNoSteps=False, Steps=[step()])
    assert len(cluster.instance_ids()) == 1
    assert {each["level"] for each in aws.notices()} == {"info"}


def test_the_zone_is_chosen_by_what_it_offers(ec2):
    usable = [
        {"Name": "state", "Values": ["available"]},
        {"Name": "zone-type", "Values": ["availability-zone"]},
    ]
    zones = ec2.describe_availability_zones(Filters=usable)["AvailabilityZones"]
    wanted = [
        {"Name": "instance-type", "Values": ["m5.xlarge"]},
        {"Name": "location", "Values": [zone["ZoneName"] for zone in zones]},
    ]
    reply = ec2.describe_instance_type_offerings(LocationType="availability-zone", Filters=wanted)
    assert min(each["Location"] for each in reply["InstanceTypeOfferings"]) == "us-east-1a"


def test_a_cluster_ends_even_if_its_roles_go_first(timed):
    iam = timed.aws.client("iam")
    create_role(iam, "service", "elasticmapreduce", "AmazonElasticMapReduceRole")
    cluster = timed.ready(ServiceRole="service")
    cluster.terminate()
    iam.detach_role_policy(
        RoleName="service", PolicyArn=SERVICE_POLICIES + "AmazonElasticMapReduceRole"
    )
    iam.delete_role(RoleName="service")
    timed.advance(90)
    assert cluster.state() == "TERMINATED"
