# A cluster in a private subnet with its own managed groups but no service access group.
# EMR accepts the request and then terminates the cluster. The steps are in README.md.

provider "aws" {
  region = "us-east-1"
}

variable "fixed" {
  description = "Give the cluster a service access group that admits the master on port 9443."
  type        = bool
  default     = false
}

resource "aws_vpc" "main" {
  cidr_block           = "10.10.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "private" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.10.1.0/24"
  availability_zone = "us-east-1a"
}

# No route to an internet gateway: that is what makes the subnet private.
resource "aws_route_table" "private" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table_association" "private" {
  subnet_id      = aws_subnet.private.id
  route_table_id = aws_route_table.private.id
}

# The nodes install their software from S3.
resource "aws_vpc_endpoint" "s3" {
  vpc_id          = aws_vpc.main.id
  service_name    = "com.amazonaws.us-east-1.s3"
  route_table_ids = [aws_route_table.private.id]
}

# EMR adds rules by which these groups refer to each other; they must go before the groups can.
resource "aws_security_group" "emr" {
  for_each = toset(var.fixed ? ["master", "core", "service"] : ["master", "core"])

  name                   = "emr-private-subnet-${each.key}"
  vpc_id                 = aws_vpc.main.id
  revoke_rules_on_delete = true
}

resource "aws_vpc_security_group_egress_rule" "nodes" {
  for_each = toset(["master", "core"])

  security_group_id = aws_security_group.emr[each.key].id
  ip_protocol       = "-1"
  cidr_ipv4         = "0.0.0.0/0"
}

resource "aws_vpc_security_group_ingress_rule" "master_to_service" {
  count = var.fixed ? 1 : 0

  security_group_id            = aws_security_group.emr["service"].id
  referenced_security_group_id = aws_security_group.emr["master"].id
  ip_protocol                  = "tcp"
  from_port                    = 9443
  to_port                      = 9443
}

resource "aws_iam_role" "service" {
  name = "emr-private-subnet-service"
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
  name = "emr-private-subnet-node"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_instance_profile" "node" {
  name = "emr-private-subnet-node"
  role = aws_iam_role.node.name
}

resource "aws_emr_cluster" "main" {
  name          = "emr-private-subnet"
  release_label = "emr-6.15.0"
  applications  = ["Spark"]
  service_role  = aws_iam_role.service.arn

  ec2_attributes {
    subnet_id                         = aws_subnet.private.id
    instance_profile                  = aws_iam_instance_profile.node.arn
    emr_managed_master_security_group = aws_security_group.emr["master"].id
    emr_managed_slave_security_group  = aws_security_group.emr["core"].id
    service_access_security_group     = var.fixed ? aws_security_group.emr["service"].id : null
  }

  master_instance_group {
    instance_type = "m5.xlarge"
  }

  core_instance_group {
    instance_type = "m5.xlarge"
  }

  depends_on = [
    aws_iam_role_policy_attachment.service,
    aws_route_table_association.private,
    aws_vpc_endpoint.s3,
    aws_vpc_security_group_egress_rule.nodes,
    aws_vpc_security_group_ingress_rule.master_to_service,
  ]

  # Another matter: EMR fills this in, and provider 6 would replace the cluster for it.
  lifecycle {
    ignore_changes = [os_release_label]
  }
}

output "cluster_id" {
  value = aws_emr_cluster.main.id
}
