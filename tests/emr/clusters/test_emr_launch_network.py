"""Launches that AWS accepts and then ends, because of the network."""

import pytest

from support.emr import Cluster, Network, fleet, group, step

behaviour = pytest.mark.behaviour
INVALID = "The VPC/subnet configuration was invalid: "
NEEDS_SERVICE_GROUP = "emr-private-subnet-needs-service-access-group"
MASTER_GROUP, SERVICE_GROUP = "EmrManagedMasterSecurityGroup", "ServiceAccessSecurityGroup"
DEBUGGING = step("debug", Args=["state-pusher-script"])


@behaviour(NEEDS_SERVICE_GROUP, "emr-subnet-public-or-private")
def test_custom_groups_in_a_private_subnet_need_a_service_group(launch, private, assert_fails):
    members = private.custom_groups()
    private.ec2.modify_subnet_attribute(
        SubnetId=private.subnet, MapPublicIpOnLaunch={"Value": True}
    )
    notice = assert_fails(
        launch(**members, ServiceAccessSecurityGroup=""),
        NEEDS_SERVICE_GROUP,
        "You must also specify a ServiceAccessSecurityGroup if you use custom security groups "
        "when creating a cluster in a private subnet.",
    )
    assert "9443" in notice["fix"]
    assert private.rules(members[MASTER_GROUP]) == set()


@behaviour("emr-checks-come-later")
def test_a_route_made_just_after_the_call_still_counts(aws, launch, network):
    cluster = launch(**network.custom_groups())
    assert len(aws.notices(NEEDS_SERVICE_GROUP)) == 1
    network.made_public()
    assert cluster.state() == "WAITING"
    assert aws.notices(NEEDS_SERVICE_GROUP) == []


@behaviour("emr-checks-come-later")
def test_a_launch_that_nobody_looks_at_is_decided_in_time(start_server):
    server = start_server()
    account = server.account()
    network = Network(account.client("ec2"))
    cluster = Cluster(account.client("emr"), Ec2SubnetId=network.subnet)
    server.advance(23)
    network.made_public()
    assert cluster.state() == "TERMINATED_WITH_ERRORS"


def test_listing_decides_a_launch_too(emr, launch, network):
    launch(Ec2SubnetId=network.subnet)
    assert emr.list_clusters(ClusterStates=["STARTING"])["Clusters"] == []
    assert emr.list_clusters()["Clusters"][0]["Status"]["State"] == "TERMINATED_WITH_ERRORS"


@behaviour("emr-public-subnet-refuses-service-access-group")
def test_a_public_subnet_takes_no_service_group(launch, public, assert_fails):
    assert_fails(
        launch(**public.custom_groups(service=True)),
        "emr-public-subnet-refuses-service-access-group",
        "You cannot specify a ServiceAccessSecurityGroup for a cluster launched in public subnet.",
    )


@behaviour("emr-service-group-needs-9443")
def test_the_service_group_must_admit_the_master(launch, private, assert_fails):
    members = private.custom_groups(service=True)
    assert_fails(
        launch(**members),
        "emr-service-group-needs-9443",
        "ServiceAccessSecurityGroup is missing ingress rule from EmrManagedMasterSecurityGroup on "
        "port 9443",
    )
    assert launch(**members, ReleaseLabel="emr-5.29.0").state() == "WAITING"
    assert private.rules(members[SERVICE_GROUP]) == set()
    private.allow(members[SERVICE_GROUP], 9000, members[MASTER_GROUP], last_port=9999)
    assert launch(**members).state() == "WAITING"


@behaviour("emr-managed-groups-all-or-none")
def test_a_master_group_needs_a_slave_group(launch, public, assert_fails):
    members = public.custom_groups() | {"EmrManagedSlaveSecurityGroup": ""}
    assert_fails(launch(**members), "emr-managed-groups-all-or-none")


@behaviour("emr-subnet-no-route", "emr-private-subnet-needs-s3")
def test_a_subnet_needs_a_way_out_and_an_s3_endpoint_is_one(launch, network, assert_fails):
    assert_fails(
        launch(Ec2SubnetId=network.subnet),
        "emr-subnet-no-route",
        f"{INVALID}No route to any external sources detected in Route Table for Subnet: "
        f"{network.subnet} for VPC: {network.vpc}",
    )
    assert launch(Ec2SubnetId=network.with_endpoint().subnet).state() == "WAITING"


@behaviour("emr-private-subnet-needs-s3")
def test_other_routes_are_taken_on_trust(aws, launch, network):
    assert launch(Ec2SubnetId=network.with_endpoint("dynamodb").subnet).state() == "WAITING"
    assert [each["level"] for each in aws.notices("emr-private-subnet-needs-s3")] == ["info"]


@behaviour("emr-nat-needs-public-subnet")
def test_a_nat_gateway_leads_out_only_from_a_public_subnet(ec2, launch, network, assert_fails):
    gateway = network.add_gateway()
    outer = network.add_subnet("10.0.1.0/24")
    network.route(NatGatewayId=network.add_nat(outer))
    assert_fails(launch(Ec2SubnetId=network.subnet), "emr-subnet-no-route")

    table = ec2.create_route_table(VpcId=network.vpc)["RouteTable"]["RouteTableId"]
    ec2.associate_route_table(RouteTableId=table, SubnetId=outer)
    network.route(table, GatewayId=gateway)
    assert launch(Ec2SubnetId=network.subnet, Steps=[DEBUGGING]).state() in ("RUNNING", "WAITING")


@behaviour("emr-debugging-needs-sqs")
def test_debugging_needs_a_way_to_sqs(launch, private, assert_fails):
    cluster = launch(Ec2SubnetId=private.subnet, Steps=[DEBUGGING])
    assert_fails(cluster, "emr-debugging-needs-sqs")
    assert cluster.outcome()[2].startswith(f"{INVALID}Your cluster needs access to SQS")
    assert cluster.step_states() == ["CANCELLED"]


@behaviour("emr-subnet-missing")
def test_the_subnet_must_exist(launch, assert_fails):
    assert_fails(
        launch(Ec2SubnetId="subnet-12345678"),
        "emr-subnet-missing",
        "The subnet configuration was invalid: The subnet subnet-12345678 does not exist.",
    )


@behaviour("emr-subnet-required")
def test_without_a_default_subnet_one_must_be_named(ec2, launch, assert_fails):
    for subnet in ec2.describe_subnets()["Subnets"]:
        ec2.delete_subnet(SubnetId=subnet["SubnetId"])
    assert_fails(
        launch(),
        "emr-subnet-required",
        "Subnet is required : The specified instance type m5.xlarge can only be used in a VPC.",
    )


@behaviour("emr-security-group-missing")
def test_every_group_must_exist(launch, assert_fails):
    assert_fails(
        launch(AdditionalSlaveSecurityGroups=["sg-12345678"]),
        "emr-security-group-missing",
        "The security group 'sg-12345678' does not exist",
    )


@behaviour("emr-group-in-other-vpc", "emr-error-details")
def test_groups_must_be_in_the_subnets_vpc(emr, launch, network, assert_fails):
    stranger = network.add_group("stranger")
    cluster = launch(AdditionalMasterSecurityGroups=[stranger])
    assert_fails(cluster, "emr-group-in-other-vpc")
    (detail,) = cluster.describe()["Status"]["ErrorDetails"]
    assert detail["ErrorCode"] == "VALIDATION_ERROR_SECURITY_GROUP_NOT_FROM_ONE_VPC"
    assert {"security-group": stranger} in detail["ErrorData"]
    assert emr.list_clusters()["Clusters"][0]["Status"]["ErrorDetails"] == [detail]


@behaviour("emr-subnets-in-two-vpcs")
def test_a_fleets_subnets_must_share_a_vpc(ec2, launch, public, assert_fails):
    subnets = [public.subnet, Network(ec2).subnet]
    cluster = launch(InstanceFleets=[fleet("MASTER")], Ec2SubnetIds=subnets)
    assert_fails(cluster, "emr-subnets-in-two-vpcs")
    (detail,) = cluster.describe()["Status"]["ErrorDetails"]
    assert detail["ErrorCode"] == "VALIDATION_ERROR_SUBNET_NOT_FROM_ONE_VPC"


@behaviour("emr-key-pair-missing")
def test_the_key_pair_must_exist(ec2, launch, assert_fails):
    assert_fails(
        launch(Ec2KeyName="ops"), "emr-key-pair-missing", "The given SSH key name was invalid"
    )
    ec2.create_key_pair(KeyName="ops")
    cluster = launch(Ec2KeyName="ops")
    assert (cluster.state(), cluster.attributes()["Ec2KeyName"]) == ("WAITING", "ops")


@behaviour("emr-instance-type-not-in-zone")
def test_the_zone_must_offer_the_type(launch, public, assert_fails):
    subnet = public.add_subnet("10.0.5.0/24", zone="e")
    assert_fails(
        launch(Ec2SubnetId=subnet),
        "emr-instance-type-not-in-zone",
        "The requested instance type m5.xlarge is not supported in the requested availability "
        "zone. Learn more at https://docs.aws.amazon.com/console/elasticmapreduce/"
        "ERROR_noinstancetype",
    )
    older = [group("MASTER", InstanceType="m4.large")]
    assert launch(Ec2SubnetId=subnet, InstanceGroups=older).state() == "WAITING"


@behaviour("emr-vpc-dns")
def test_dns_hostnames_being_off_is_only_noticed(aws, ec2, launch, public):
    ec2.modify_vpc_attribute(VpcId=public.vpc, EnableDnsHostnames={"Value": False})
    assert launch(Ec2SubnetId=public.subnet).state() == "WAITING"
    assert [each["resource"] for each in aws.notices("emr-vpc-dns")] == [public.vpc]


@behaviour("emr-subnet-full")
def test_a_full_subnet_ends_a_launch_and_suspends_a_resize(aws, ec2, emr, launch):
    small = Network(ec2, block="10.0.0.0/28").made_public()
    failed = launch(Ec2SubnetId=small.subnet, InstanceGroups=[group("MASTER"), group("CORE", 11)])
    assert failed.outcome()[:2] == ("TERMINATED_WITH_ERRORS", "VALIDATION_ERROR")
    assert small.interfaces() == []

    cluster = launch(Ec2SubnetId=small.subnet, InstanceGroups=[group("MASTER"), group("CORE")])
    change = {"InstanceGroupId": cluster.group("CORE")["Id"], "InstanceCount": 20}
    emr.modify_instance_groups(InstanceGroups=[change])
    core = cluster.group("CORE")
    assert (core["Status"]["State"], core["RunningInstanceCount"]) == ("SUSPENDED", 10)
    assert len(aws.notices("emr-subnet-full")) == 2


def permit(emr, *ranges, block=True):
    ranges = [{"MinRange": first, "MaxRange": last} for first, last in ranges]
    emr.put_block_public_access_configuration(
        BlockPublicAccessConfiguration={
            "BlockPublicSecurityGroupRules": block,
            "PermittedPublicSecurityGroupRuleRanges": ranges,
        }
    )


@behaviour("emr-block-public-access-launch")
@pytest.mark.parametrize("everyone", ["0.0.0.0/0", "::/0"])
def test_public_access_is_blocked_but_for_permitted_ports(
    emr, launch, public, assert_fails, everyone
):
    wide = public.add_group("wide")
    members = {"Ec2SubnetId": public.subnet, "AdditionalMasterSecurityGroups": [wide]}
    public.allow(wide, 22, everyone)
    assert launch(**members).state() == "WAITING"

    public.allow(wide, 1234, everyone, last_port=1240)
    assert_fails(
        launch(**members),
        "emr-block-public-access-launch",
        f"The EC2 Security Groups [{wide}] contain one or more ingress rules to ports other than "
        "[22] which allow public access.",
    )
    permit(emr, (1237, 1240), (22, 22), (1234, 1236))
    assert launch(**members).state() == "WAITING"
    permit(emr, block=False)
    assert launch(**members).state() == "WAITING"


@behaviour("emr-block-public-access-scope")
def test_a_private_subnet_may_have_open_groups(launch, private):
    wide = private.add_group("wide")
    private.allow(wide, 80, "0.0.0.0/0")
    cluster = launch(Ec2SubnetId=private.subnet, AdditionalMasterSecurityGroups=[wide])
    assert cluster.state() == "WAITING"


@behaviour("emr-block-public-access-launch")
def test_a_port_opened_on_emrs_own_group_fails_the_next_launch(launch, public, assert_fails):
    master = launch(Ec2SubnetId=public.subnet).attributes()[MASTER_GROUP]
    public.allow(master, 8888, "0.0.0.0/0")
    notice = assert_fails(launch(Ec2SubnetId=public.subnet), "emr-block-public-access-launch")
    assert f"[{master}]" in notice["message"]


@behaviour("emr-feature-releases")
def test_a_private_subnet_needs_release_4_2(launch, private, assert_fails):
    old = {"Ec2SubnetId": private.subnet, "InstanceCount": 1, "MasterInstanceType": "m3.xlarge"}
    assert_fails(launch(ReleaseLabel="emr-4.1.0", **old), "emr-private-subnet-release")
    assert launch(ReleaseLabel="emr-4.2.0", **old).state() == "WAITING"
