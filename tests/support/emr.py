"""Builds EMR requests and the networks and roles around them, and reads clusters back."""

import json

MANAGED_TAG = {"Key": "for-use-with-amazon-emr-managed-policies", "Value": "true"}
ENDED = "A job flow that is shutting down, terminated, or finished may not be modified."
UNKNOWN_CLUSTER = "j-ZZZZZZZZZZZZZ"
VE = "ValidationException"
IRE = "InvalidRequestException"


def group(role, count=1, **more):
    return {"InstanceRole": role, "InstanceType": "m5.xlarge", "InstanceCount": count} | more


def fleet(role, on_demand=1, types=("m5.xlarge",), **more):
    """A type is a name or a whole InstanceTypeConfig."""
    configs = [{"InstanceType": each} if isinstance(each, str) else each for each in types]
    return {
        "InstanceFleetType": role,
        "TargetOnDemandCapacity": on_demand,
        "InstanceTypeConfigs": configs,
    } | more


def step(name="work", action="CONTINUE", **jar):
    config = {"Name": name, "HadoopJarStep": {"Jar": "command-runner.jar"} | jar}
    return config | ({"ActionOnFailure": action} if action else {})


def launch_request(**changes):
    """A lone master that stays alive. `changes` may name members of Instances; None removes one."""
    instances = {"KeepJobFlowAliveWhenNoSteps": True}
    if not {"InstanceFleets", "InstanceCount"} & changes.keys():
        instances["InstanceGroups"] = [group("MASTER")]
    request = {
        "Name": "test",
        "ReleaseLabel": "emr-6.15.0",
        "ServiceRole": "EMR_DefaultRole",
        "JobFlowRole": "EMR_EC2_DefaultRole",
        "Instances": instances,
    }
    for name, value in changes.items():
        nested = name.startswith(("Instance", "Ec2", "Keep", "Termination", "Unhealthy"))
        nested |= name.endswith(("Group", "Groups", "InstanceType", "Placement"))
        target = instances if nested else request
        target[name] = value
        if value is None:
            del target[name]
    return request


class Cluster:
    """Calls EMR about one cluster."""

    def __init__(self, emr, **changes):
        reply = emr.run_job_flow(**launch_request(**changes))
        self.emr = emr
        self.id = reply["JobFlowId"]
        self.arn = reply["ClusterArn"]

    def describe(self):
        return self.emr.describe_cluster(ClusterId=self.id)["Cluster"]

    def state(self):
        return self.describe()["Status"]["State"]

    def outcome(self):
        """The state, with the code and message of its reason."""
        status = self.describe()["Status"]
        reason = status["StateChangeReason"]
        return status["State"], reason.get("Code"), reason.get("Message")

    def timeline(self):
        return self.describe()["Status"]["Timeline"]

    def attributes(self):
        return self.describe()["Ec2InstanceAttributes"]

    def groups(self):
        return self.emr.list_instance_groups(ClusterId=self.id)["InstanceGroups"]

    def group(self, role):
        return next(each for each in self.groups() if each["InstanceGroupType"] == role)

    def fleet(self, role):
        fleets = self.emr.list_instance_fleets(ClusterId=self.id)["InstanceFleets"]
        return next(each for each in fleets if each["InstanceFleetType"] == role)

    def instances(self, **filters):
        return self.emr.list_instances(ClusterId=self.id, **filters)["Instances"]

    def instance_ids(self, **filters):
        running = self.instances(InstanceStates=["RUNNING"], **filters)
        return [each["Ec2InstanceId"] for each in running]

    def add_steps(self, *steps):
        return self.emr.add_job_flow_steps(JobFlowId=self.id, Steps=list(steps))["StepIds"]

    def step_statuses(self):
        """Oldest first."""
        steps = self.emr.list_steps(ClusterId=self.id)["Steps"]
        return [each["Status"] for each in reversed(steps)]

    def step_states(self):
        return [status["State"] for status in self.step_statuses()]

    def protect(self, protected):
        self.emr.set_termination_protection(JobFlowIds=[self.id], TerminationProtected=protected)

    def terminate(self):
        self.emr.terminate_job_flows(JobFlowIds=[self.id])


class Network:
    """A VPC with one subnet, whose route table leads nowhere until it is told to."""

    def __init__(self, ec2, block="10.0.0.0/24"):
        self.ec2 = ec2
        self.region = ec2.meta.region_name
        self.vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        ec2.modify_vpc_attribute(VpcId=self.vpc, EnableDnsHostnames={"Value": True})
        self.subnet = self.add_subnet(block)
        self.in_vpc = [{"Name": "vpc-id", "Values": [self.vpc]}]
        tables = ec2.describe_route_tables(Filters=self.in_vpc)["RouteTables"]
        self.table = tables[0]["RouteTableId"]

    def add_subnet(self, block, zone="a"):
        reply = self.ec2.create_subnet(
            VpcId=self.vpc, CidrBlock=block, AvailabilityZone=self.region + zone
        )
        return reply["Subnet"]["SubnetId"]

    def add_gateway(self):
        gateway = self.ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        self.ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=self.vpc)
        return gateway

    def add_nat(self, subnet):
        address = self.ec2.allocate_address(Domain="vpc")["AllocationId"]
        reply = self.ec2.create_nat_gateway(SubnetId=subnet, AllocationId=address)
        return reply["NatGateway"]["NatGatewayId"]

    def route(self, table=None, **target):
        self.ec2.create_route(
            RouteTableId=table or self.table, DestinationCidrBlock="0.0.0.0/0", **target
        )

    def made_public(self):
        self.route(GatewayId=self.add_gateway())
        return self

    def with_endpoint(self, service="s3"):
        self.ec2.create_vpc_endpoint(
            VpcId=self.vpc,
            ServiceName=f"com.amazonaws.{self.region}.{service}",
            RouteTableIds=[self.table],
        )
        return self

    def add_group(self, name):
        reply = self.ec2.create_security_group(GroupName=name, Description=name, VpcId=self.vpc)
        return reply["GroupId"]

    def allow(self, group_id, port, source, protocol="tcp", last_port=None):
        if source.startswith("sg-"):
            peer = {"UserIdGroupPairs": [{"GroupId": source}]}
        elif ":" in source:
            peer = {"Ipv6Ranges": [{"CidrIpv6": source}]}
        else:
            peer = {"IpRanges": [{"CidrIp": source}]}
        ports = {"IpProtocol": protocol, "FromPort": port, "ToPort": last_port or port}
        self.ec2.authorize_security_group_ingress(GroupId=group_id, IpPermissions=[ports | peer])

    def groups(self):
        """By name, without the VPC's default group."""
        found = self.ec2.describe_security_groups(Filters=self.in_vpc)["SecurityGroups"]
        return {each["GroupName"]: each for each in found if each["GroupName"] != "default"}

    def rules(self, group_id, egress=False):
        """A set of (protocol, first port, last port, source)."""
        wanted = [{"Name": "group-id", "Values": [group_id]}]
        rules = self.ec2.describe_security_group_rules(Filters=wanted)["SecurityGroupRules"]
        return {
            (
                rule["IpProtocol"],
                rule["FromPort"],
                rule["ToPort"],
                rule.get("CidrIpv4") or rule["ReferencedGroupInfo"]["GroupId"],
            )
            for rule in rules
            if rule["IsEgress"] == egress
        }

    def interfaces(self):
        return self.ec2.describe_network_interfaces(Filters=self.in_vpc)["NetworkInterfaces"]

    def custom_groups(self, service=False):
        """Members for RunJobFlow that name the subnet and new, empty groups."""
        members = {
            "Ec2SubnetId": self.subnet,
            "EmrManagedMasterSecurityGroup": self.add_group("master"),
            "EmrManagedSlaveSecurityGroup": self.add_group("core"),
        }
        if service:
            members["ServiceAccessSecurityGroup"] = self.add_group("service")
        return members


def create_role(iam, name, trusted, policy=None):
    """`policy` is the name of one of AWS's service-role policies. Returns the role's ARN."""
    statement = {
        "Effect": "Allow",
        "Action": "sts:AssumeRole",
        "Principal": {"Service": f"{trusted}.amazonaws.com"},
    }
    trust = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    arn = iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]["Arn"]
    if policy:
        iam.attach_role_policy(
            RoleName=name, PolicyArn=f"arn:aws:iam::aws:policy/service-role/{policy}"
        )
    return arn


def create_profile(iam, name, trusted="ec2"):
    create_role(iam, name, trusted)
    arn = iam.create_instance_profile(InstanceProfileName=name)["InstanceProfile"]["Arn"]
    iam.add_role_to_instance_profile(InstanceProfileName=name, RoleName=name)
    return arn
