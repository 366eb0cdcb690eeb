# Every security group resource and data source of the provider.

variable "changed" {
  type    = bool
  default = false
}

locals {
  port = var.changed ? 8443 : 443
  note = var.changed ? "second" : "first"
}

resource "aws_default_security_group" "main" {
  vpc_id = aws_vpc.main.id

  egress {
    protocol    = "tcp"
    from_port   = local.port
    to_port     = local.port
    cidr_blocks = [aws_vpc.main.cidr_block]
  }
}

# Inline rules.
resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id
  tags   = { Tier = "web", Note = local.note }

  ingress {
    description      = local.note
    protocol         = "tcp"
    from_port        = local.port
    to_port          = local.port
    cidr_blocks      = ["0.0.0.0/0"]
    ipv6_cidr_blocks = ["::/0"]
  }

  ingress {
    protocol        = "icmp"
    from_port       = -1
    to_port         = -1
    prefix_list_ids = [aws_ec2_managed_prefix_list.offices.id]
    self            = true
  }

  egress {
    protocol        = "-1"
    from_port       = 0
    to_port         = 0
    security_groups = [aws_security_group.app.id]
  }
}

# A resource for each rule, and no rule besides.
resource "aws_security_group" "app" {
  name   = "app"
  vpc_id = aws_vpc.main.id
}

resource "aws_vpc_security_group_ingress_rule" "app" {
  security_group_id            = aws_security_group.app.id
  referenced_security_group_id = aws_security_group.web.id
  ip_protocol                  = "tcp"
  from_port                    = local.port
  to_port                      = local.port
  tags                         = { Note = local.note }
}

resource "aws_vpc_security_group_egress_rule" "app" {
  security_group_id = aws_security_group.app.id
  description       = local.note
  cidr_ipv4         = aws_subnet.private.cidr_block
  ip_protocol       = "-1"
}

resource "aws_vpc_security_group_rules_exclusive" "app" {
  security_group_id = aws_security_group.app.id
  ingress_rule_ids  = [aws_vpc_security_group_ingress_rule.app.id]
  egress_rule_ids   = [aws_vpc_security_group_egress_rule.app.id]
}

# The older rule resource, here across the peering.
resource "aws_security_group" "monitor" {
  name   = "monitor"
  vpc_id = aws_vpc.tools.id
}

resource "aws_security_group_rule" "monitor" {
  security_group_id        = aws_security_group.monitor.id
  source_security_group_id = aws_security_group.app.id
  description              = local.note
  type                     = "ingress"
  protocol                 = "udp"
  from_port                = 8125
  to_port                  = 8126

  depends_on = [aws_vpc_peering_connection.tools]
}

# What a group can be attached to.
resource "aws_vpc_security_group_vpc_association" "web" {
  security_group_id = aws_security_group.web.id
  vpc_id            = aws_vpc.tools.id
}

resource "aws_network_interface_sg_attachment" "web" {
  security_group_id    = aws_security_group.web.id
  network_interface_id = aws_network_interface.web.id
}

resource "aws_vpc_endpoint_security_group_association" "sts" {
  security_group_id = aws_security_group.app.id
  vpc_endpoint_id   = aws_vpc_endpoint.sts.id
}

data "aws_security_group" "web" {
  vpc_id = aws_security_group.web.vpc_id
  tags   = { Tier = "web" }
}

data "aws_security_groups" "naming_app" {
  filter {
    name   = "egress.ip-permission.group-id"
    values = [aws_security_group.app.id]
  }

  depends_on = [aws_security_group.web]
}

data "aws_vpc_security_group_rule" "app" {
  security_group_rule_id = aws_vpc_security_group_ingress_rule.app.id
}

data "aws_vpc_security_group_rules" "app" {
  filter {
    name   = "group-id"
    values = [aws_vpc_security_group_rules_exclusive.app.security_group_id]
  }
}

output "found" {
  value = {
    by_tag     = data.aws_security_group.web.name
    naming_app = data.aws_security_groups.naming_app.ids == tolist([aws_security_group.web.id])
    app_port   = data.aws_vpc_security_group_rule.app.to_port
    app_rules  = length(data.aws_vpc_security_group_rules.app.ids)
  }
}
