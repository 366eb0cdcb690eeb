"""Short ways to build a network through EC2 and to read it back."""


def filters(by):
    return [{"Name": name, "Values": [value]} for name, value in by.items()]


def tagged(resource_type, **tags):
    pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
    return [{"ResourceType": resource_type, "Tags": pairs}]


def read(ec2, collection, id):
    """One resource by id: `read(ec2, "RouteTables", "rtb-...")`."""
    operations = {name: method for method, name in ec2.meta.method_to_api_mapping.items()}
    describe = getattr(ec2, operations[f"Describe{collection}"])
    ids = "AllocationIds" if collection == "Addresses" else f"{collection[:-1]}Ids"
    (item,) = describe(**{ids: [id]})[collection]
    return item


class Vpc:
    """A new VPC. Methods that make something in it return the id."""

    def __init__(self, ec2, cidr="10.0.0.0/16", **options):
        self.ec2 = ec2
        self.id = ec2.create_vpc(CidrBlock=cidr, **options)["Vpc"]["VpcId"]

    def read(self):
        return read(self.ec2, "Vpcs", self.id)

    def filters(self, by=None):
        return filters({"vpc-id": self.id, **(by or {})})

    def subnet(self, cidr="10.0.0.0/24", **options):
        reply = self.ec2.create_subnet(VpcId=self.id, CidrBlock=cidr, **options)
        return reply["Subnet"]["SubnetId"]

    def route_table(self):
        return self.ec2.create_route_table(VpcId=self.id)["RouteTable"]["RouteTableId"]

    def main_route_table(self):
        reply = self.ec2.describe_route_tables(Filters=self.filters({"association.main": "true"}))
        (table,) = reply["RouteTables"]
        return table

    def acl(self):
        return self.ec2.create_network_acl(VpcId=self.id)["NetworkAcl"]["NetworkAclId"]

    def default_acl(self):
        reply = self.ec2.describe_network_acls(Filters=self.filters({"default": "true"}))
        (acl,) = reply["NetworkAcls"]
        return acl

    def internet_gateway(self):
        gateway = self.ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        self.ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=self.id)
        return gateway

    def group(self, name="web"):
        reply = self.ec2.create_security_group(GroupName=name, Description=name, VpcId=self.id)
        return reply["GroupId"]

    def interface(self, subnet=None, **options):
        reply = self.ec2.create_network_interface(SubnetId=subnet or self.subnet(), **options)
        return reply["NetworkInterface"]["NetworkInterfaceId"]

    def endpoint(self, service="s3", **options):
        name = f"com.amazonaws.{self.ec2.meta.region_name}.{service}"
        reply = self.ec2.create_vpc_endpoint(VpcId=self.id, ServiceName=name, **options)
        return reply["VpcEndpoint"]["VpcEndpointId"]

    def ipv6_block(self):
        return self.read()["Ipv6CidrBlockAssociationSet"][0]["Ipv6CidrBlock"]


def routes(ec2, table):
    """A table's routes, by destination."""
    return {
        next(value for name, value in route.items() if name.startswith("Destination")): route
        for route in read(ec2, "RouteTables", table)["Routes"]
    }
