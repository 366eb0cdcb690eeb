# A rule whose list of sources is empty never comes to exist: inline, every plan wants to add it
# again; as its own resource, EC2 accepts it and stores nothing. The steps are in README.md.

provider "aws" {
  region = "us-east-1"
}

variable "fixed" {
  description = "Leave out the rules that have no source."
  type        = bool
  default     = false
}

variable "separate" {
  description = "Also write the empty rule as its own resource, the only form that the provider sends to EC2."
  type        = bool
  default     = false
}

locals {
  sources_by_port = {
    "443"  = ["10.30.0.0/16"]
    "5432" = []
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.30.0.0/16"
}

resource "aws_security_group" "app" {
  name   = "empty-source-rule"
  vpc_id = aws_vpc.main.id

  dynamic "ingress" {
    for_each = { for port, cidrs in local.sources_by_port : port => cidrs if !var.fixed || length(cidrs) > 0 }

    content {
      protocol    = "tcp"
      from_port   = ingress.key
      to_port     = ingress.key
      cidr_blocks = ingress.value
    }
  }
}

resource "aws_security_group_rule" "database" {
  count = var.separate && !var.fixed ? 1 : 0

  security_group_id = aws_security_group.app.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_blocks       = local.sources_by_port["5432"]

  timeouts {
    create = "5s"
  }
}

output "group_id" {
  value = aws_security_group.app.id
}
