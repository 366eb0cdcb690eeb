# A password deep inside configurations_json. EMR reports it as asterisks,
# so every plan wants to replace the cluster. The steps are in README.md.

provider "aws" {
  region = "us-east-1"
}

variable "fixed" {
  description = "Keep the password out of the cluster's configurations."
  type        = bool
  default     = false
}

locals {
  directory = merge(
    { ldap_url = "ldap://directory.example.com", bind_dn = "cn=hue,dc=example,dc=com" },
    var.fixed ? {} : { bind_password = "not-a-real-secret" },
  )
}

resource "aws_vpc" "main" {
  cidr_block           = "10.50.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "public" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.50.1.0/24"
  availability_zone = "us-east-1a"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route_table_association" "public" {
  subnet_id      = aws_subnet.public.id
  route_table_id = aws_route_table.public.id
}

# Without a group of ours EMR makes its own, and those would keep the VPC from being deleted.
resource "aws_security_group" "nodes" {
  name                   = "emr-masked-password"
  vpc_id                 = aws_vpc.main.id
  revoke_rules_on_delete = true

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_iam_role" "service" {
  name = "emr-masked-password-service"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "elasticmapreduce.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "service" {
  role       = aws_iam_role.service.name
  policy_arn = "arn:aws:iam::aws:policy/service-role/AmazonElasticMapReduceRole"
}

resource "aws_iam_role" "node" {
  name = "emr-masked-password-node"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_instance_profile" "node" {
  name = "emr-masked-password-node"
  role = aws_iam_role.node.name
}

resource "aws_emr_cluster" "main" {
  name          = "emr-masked-password"
  release_label = "emr-6.15.0"
  applications  = ["Hadoop", "Hive", "Hue"]
  service_role  = aws_iam_role.service.arn

  ec2_attributes {
    subnet_id                         = aws_subnet.public.id
    instance_profile                  = aws_iam_instance_profile.node.arn
    emr_managed_master_security_group = aws_security_group.nodes.id
    emr_managed_slave_security_group  = aws_security_group.nodes.id
  }

  master_instance_group {
    instance_type = "m5.xlarge"
  }

  configurations_json = jsonencode([{
    Classification = "hue-ini"
    Properties     = {}
    Configurations = [{
      Classification = "desktop"
      Properties     = {}
      Configurations = [{
        Classification = "ldap"
        Properties     = {}
        Configurations = [{
          Classification = "ldap_servers"
          Properties     = {}
          Configurations = [{ Classification = "office", Properties = local.directory }]
        }]
      }]
    }]
  }])

  depends_on = [aws_iam_role_policy_attachment.service, aws_route_table_association.public]

  # Another matter: EMR fills this in, and provider 6 would replace the cluster for it.
  lifecycle {
    ignore_changes = [os_release_label]
  }
}

output "cluster_id" {
  value = aws_emr_cluster.main.id
}
