# A group and a cluster, with one setting of each that can change in place.

variable "port" {
  type    = number
  default = 80
}

variable "concurrency" {
  type    = number
  default = 1
}

resource "aws_security_group" "web" {
  name        = "web"
  description = "R&D"

  ingress {
    protocol    = "tcp"
    from_port   = var.port
    to_port     = var.port
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_emr_cluster" "etl" {
  name                   = "etl"
  release_label          = "emr-7.2.0"
  applications           = ["Spark"]
  service_role           = "EMR_DefaultRole"
  step_concurrency_level = var.concurrency

  ec2_attributes {
    instance_profile = "EMR_EC2_DefaultRole"
  }

  master_instance_group {
    instance_type = "m5.xlarge"
  }
}
