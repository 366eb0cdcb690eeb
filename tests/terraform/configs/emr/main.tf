# Every EMR resource and data source of the provider. The clusters do not depend on each other,
# so the provider waits for all of them at once.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "changed" {
  description = "Changes something in most resources, and replaces no cluster."
  default     = false
}

variable "transient" {
  description = "Whether to run the cluster that ends after its step."
  default     = false
}

locals {
  stage = var.changed ? "second" : "first"
}

data "aws_emr_release_labels" "seven" {
  filters {
    prefix      = "emr-7"
    application = "Spark"
  }
}

data "aws_emr_supported_instance_types" "seven" {
  release_label = local.release
}

locals {
  release = data.aws_emr_release_labels.seven.release_labels[0]
  instance_type = one([
    for offer in data.aws_emr_supported_instance_types.seven.supported_instance_types : offer.type
    if startswith(offer.type, "m5.") && offer.vcpu == 4
  ])
}

resource "aws_s3_bucket" "work" {
  bucket        = "emr-work"
  force_destroy = true
  tags          = { stage = local.stage }
}

resource "aws_emr_block_public_access_configuration" "account" {
  block_public_security_group_rules = true

  # The provider makes no call for an edited range, only for a changed number of them.
  dynamic "permitted_public_security_group_rule_range" {
    for_each = var.changed ? [22, 443] : [22]
    iterator = port
    content {
      min_range = port.value
      max_range = port.value
    }
  }
}

resource "aws_emr_security_configuration" "metadata" {
  name = "metadata-v2"
  configuration = jsonencode({
    InstanceMetadataServiceConfiguration = {
      MinimumInstanceMetadataServiceVersion = 2
      HttpPutResponseHopLimit               = 1
    }
  })
}

output "ids" {
  value = {
    private = aws_emr_cluster.private.id
    fleets  = aws_emr_cluster.fleets.id
    studio  = aws_emr_studio.research.id
  }
}
