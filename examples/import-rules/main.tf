# A group whose rules are separate resources is forgotten and imported again.
# No rule may be lost on the way. The steps are in README.md.

provider "aws" {
  region = "us-east-1"
}

variable "fixed" {
  description = "Has no effect here: the configuration was always right, and provider 3.0.0 repaired the import."
  type        = bool
  default     = false
}

resource "aws_vpc" "main" {
  cidr_block = "10.20.0.0/16"
}

resource "aws_security_group" "app" {
  name   = "import-rules"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "offices" {
  security_group_id = aws_security_group.app.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 8443
  to_port           = 8443
  cidr_blocks       = ["10.20.1.0/24", "10.20.2.0/24"]
}

# The next two share a protocol and a port range, so EC2 reports them as one permission.
resource "aws_security_group_rule" "gossip_v6" {
  security_group_id = aws_security_group.app.id
  type              = "ingress"
  protocol          = "udp"
  from_port         = 7000
  to_port           = 7010
  ipv6_cidr_blocks  = ["2001:db8:20::/48"]
}

resource "aws_security_group_rule" "gossip_self" {
  security_group_id = aws_security_group.app.id
  type              = "ingress"
  protocol          = "udp"
  from_port         = 7000
  to_port           = 7010
  self              = true
}

output "group_id" {
  value = aws_security_group.app.id
}
