# Groups and rules in a region other than the provider's.

locals {
  region = "eu-west-1"
}

provider "aws" {
  default_tags {
    tags = { Team = "data", Blank = "" }
  }
}

resource "aws_vpc" "each" {
  for_each   = { home = "10.0.0.0/16", guest = "10.1.0.0/16" }
  region     = local.region
  cidr_block = each.value
}

resource "aws_security_group" "web" {
  region = local.region
  name   = "web"
  vpc_id = aws_vpc.each["home"].id
}

resource "aws_vpc_security_group_ingress_rule" "https" {
  region            = local.region
  security_group_id = aws_security_group.web.id
  cidr_ipv4         = "10.0.0.0/8"
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
}

resource "aws_vpc_security_group_egress_rule" "out" {
  region            = local.region
  security_group_id = aws_security_group.web.id
  cidr_ipv6         = "::/0"
  ip_protocol       = "-1"
}

resource "aws_vpc_security_group_rules_exclusive" "web" {
  region            = local.region
  security_group_id = aws_security_group.web.id
  ingress_rule_ids  = [aws_vpc_security_group_ingress_rule.https.id]
  egress_rule_ids   = [aws_vpc_security_group_egress_rule.out.id]
}

resource "aws_vpc_security_group_vpc_association" "guest" {
  region            = local.region
  security_group_id = aws_security_group.web.id
  vpc_id            = aws_vpc.each["guest"].id
}

output "ids" {
  value = {
    group = aws_security_group.web.id
    guest = aws_vpc.each["guest"].id
    https = aws_vpc_security_group_ingress_rule.https.id
    out   = aws_vpc_security_group_egress_rule.out.id
  }
}
