"""Terraform converges on AWS's bad days, and the journal shows it retrying."""

from support.shortcuts import journal

GROUPS = """
resource "aws_security_group" "web" {
  name = "web"
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_security_group" "db" {
  name = "db"
}

resource "aws_security_group_rule" "db_from_web" {
  security_group_id        = aws_security_group.db.id
  source_security_group_id = aws_security_group.web.id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = 5432
  to_port                  = 5432
}
"""

# More of each than its bucket holds. These two refill slowly enough for a busy machine to drain.
MANY = """
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_vpc_endpoint" "s3" {
  count        = 6
  vpc_id       = aws_vpc.main.id
  service_name = "com.amazonaws.us-east-1.s3"
}

resource "aws_emr_security_configuration" "each" {
  count = 7
  name  = "configuration-${count.index}"
  configuration = jsonencode({
    EncryptionConfiguration = { EnableInTransitEncryption = false, EnableAtRestEncryption = false }
  })
}
"""


def ports_of(aws):
    rules = aws.client("ec2").describe_security_group_rules()["SecurityGroupRules"]
    return sorted(rule["FromPort"] for rule in rules if rule["IpProtocol"] == "tcp")


def was_retried(aws, operation, code):
    """Whether a call that failed with `code` later succeeded with the same parameters."""
    calls = journal(aws, operation=operation)
    return any(
        later["outcome"] == "ok" and later["parameters"] == call["parameters"]
        for index, call in enumerate(calls)
        if call.get("code") == code
        for later in calls[index + 1 :]
    )


def test_converges_under_a_two_second_lag(start_server, terraform):
    aws = start_server("--consistency-lag", 2000).account()
    terraform.connect(aws)
    terraform.write(GROUPS)
    terraform.apply()
    terraform.plan()

    assert was_retried(aws, "DescribeSecurityGroups", "InvalidGroup.NotFound")
    assert ports_of(aws) == [443, 5432]


def test_converges_under_throttling(start_server, terraform):
    aws = start_server("--throttle").account()
    terraform.connect(aws)
    terraform.write(GROUPS + MANY)
    terraform.apply("-parallelism=20")
    terraform.plan()

    assert was_retried(aws, "CreateSecurityConfiguration", "ThrottlingException")
    assert was_retried(aws, "CreateVpcEndpoint", "RequestLimitExceeded")
    assert len(aws.client("ec2").describe_vpc_endpoints()["VpcEndpoints"]) == 6
    assert ports_of(aws) == [443, 5432]
