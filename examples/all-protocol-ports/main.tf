# A rule for all protocols that also names ports. EC2 creates it without the ports,
# then refuses the update that would put them back. The steps are in README.md.

provider "aws" {
  region = "us-east-1"
}

variable "fixed" {
  description = "Name no ports."
  type        = bool
  default     = false
}

resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_security_group" "app" {
  name   = "all-protocol-ports"
  vpc_id = aws_vpc.main.id
}

resource "aws_vpc_security_group_ingress_rule" "internal" {
  security_group_id = aws_security_group.app.id
  cidr_ipv4         = aws_vpc.main.cidr_block
  ip_protocol       = "-1"
  from_port         = var.fixed ? null : 0
  to_port           = var.fixed ? null : 65535
}

output "group_id" {
  value = aws_security_group.app.id
}
