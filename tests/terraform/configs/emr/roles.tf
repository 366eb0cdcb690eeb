locals {
  roles = {
    service = { trusts = ["elasticmapreduce"], policy = "AmazonElasticMapReduceRole" }
    node    = { trusts = ["ec2"], policy = "AmazonElasticMapReduceforEC2Role" }
    scaling = {
      trusts = ["elasticmapreduce", "application-autoscaling"]
      policy = "AmazonElasticMapReduceforAutoScalingRole"
    }
  }
}

resource "aws_iam_role" "emr" {
  for_each = local.roles
  name     = each.key
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = formatlist("%s.amazonaws.com", each.value.trusts) }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "emr" {
  for_each   = local.roles
  role       = aws_iam_role.emr[each.key].name
  policy_arn = "arn:aws:iam::aws:policy/service-role/${each.value.policy}"
}

resource "aws_iam_instance_profile" "node" {
  name = "node"
  role = aws_iam_role.emr["node"].name
}
