# What `terraform query` finds of main.tf.

variable "group" {
  type = string
}

list "aws_security_group" "by_id" {
  provider         = aws
  include_resource = true

  config {
    region    = "eu-west-1"
    group_ids = [var.group]
  }
}

list "aws_security_group" "in_the_providers_region" {
  provider = aws

  config {
    filter {
      name   = "group-name"
      values = ["web"]
    }
  }
}

list "aws_vpc_security_group_ingress_rule" "by_group" {
  provider = aws

  config {
    region = "eu-west-1"

    filter {
      name   = "group-id"
      values = [var.group]
    }
  }
}

list "aws_vpc_security_group_egress_rule" "by_tag" {
  provider = aws

  config {
    region = "eu-west-1"

    filter {
      name   = "tag:Team"
      values = ["data"]
    }
  }
}
