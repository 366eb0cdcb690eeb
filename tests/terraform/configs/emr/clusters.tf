resource "aws_emr_cluster" "private" {
  name                   = "private"
  release_label          = local.release
  applications           = ["Spark", "Hive"]
  service_role           = aws_iam_role.emr["service"].arn
  autoscaling_role       = aws_iam_role.emr["scaling"].arn
  security_configuration = aws_emr_security_configuration.metadata.name
  log_uri                = "s3://${aws_s3_bucket.work.bucket}/logs/"
  step_concurrency_level = var.changed ? 2 : 1
  tags                   = { stage = local.stage }

  keep_job_flow_alive_when_no_steps = true
  unhealthy_node_replacement        = !var.changed

  configurations_json = jsonencode([{
    Classification = "spark-defaults"
    Properties     = { "spark.executor.memory" = "2g" }
  }])

  ec2_attributes {
    subnet_id                         = aws_subnet.private.id
    instance_profile                  = aws_iam_instance_profile.node.arn
    emr_managed_master_security_group = aws_security_group.emr["master"].id
    emr_managed_slave_security_group  = aws_security_group.emr["core"].id
    service_access_security_group     = aws_security_group.emr["service"].id
  }

  master_instance_group {
    instance_type = local.instance_type
  }

  core_instance_group {
    instance_type  = local.instance_type
    instance_count = var.changed ? 2 : 1

    ebs_config {
      type = "gp3"
      size = 50
    }
  }

  bootstrap_action {
    name = "greet"
    path = "file:/bin/echo"
    args = ["hello"]
  }

  auto_termination_policy {
    idle_timeout = var.changed ? 7200 : 3600
  }

  depends_on = [
    aws_iam_role_policy_attachment.emr,
    aws_vpc_endpoint.s3,
    aws_vpc_security_group_egress_rule.out,
    aws_vpc_security_group_ingress_rule.master_to_service,
  ]

  # EMR fills this in, and the provider would then replace the cluster on every plan, as on AWS.
  lifecycle {
    ignore_changes = [os_release_label]
  }
}

resource "aws_emr_instance_group" "task" {
  cluster_id     = aws_emr_cluster.private.id
  name           = "task"
  instance_type  = local.instance_type
  instance_count = var.changed ? 1 : 0
  bid_price      = "0.30"

  autoscaling_policy = jsonencode({
    Constraints = { MinCapacity = 0, MaxCapacity = var.changed ? 4 : 2 }
    Rules = [{
      Name        = "grow"
      Description = "Add a node when memory runs low"
      Action = {
        SimpleScalingPolicyConfiguration = {
          AdjustmentType    = "CHANGE_IN_CAPACITY"
          ScalingAdjustment = 1
          CoolDown          = 300
        }
      }
      Trigger = {
        CloudWatchAlarmDefinition = {
          ComparisonOperator = "LESS_THAN"
          EvaluationPeriods  = 1
          MetricName         = "YARNMemoryAvailablePercentage"
          Namespace          = "AWS/ElasticMapReduce"
          Period             = 300
          Statistic          = "AVERAGE"
          Threshold          = 15
          Unit               = "PERCENT"
        }
      }
    }]
  })
}

resource "aws_emr_cluster" "fleets" {
  name             = "fleets"
  os_release_label = "2023.12.20260727.0"
  release_label    = local.release
  applications     = ["Spark"]
  service_role     = aws_iam_role.emr["service"].arn

  keep_job_flow_alive_when_no_steps = true

  ec2_attributes {
    subnet_ids                        = [aws_subnet.public.id]
    instance_profile                  = aws_iam_instance_profile.node.arn
    emr_managed_master_security_group = aws_security_group.emr["master"].id
    emr_managed_slave_security_group  = aws_security_group.emr["core"].id
  }

  master_instance_fleet {
    target_on_demand_capacity = 1

    instance_type_configs {
      instance_type = local.instance_type
    }
  }

  core_instance_fleet {
    target_on_demand_capacity = 1
    target_spot_capacity      = 2

    instance_type_configs {
      instance_type     = "r8g.xlarge"
      weighted_capacity = 1
    }

    launch_specifications {
      spot_specification {
        allocation_strategy      = "price-capacity-optimized"
        timeout_action           = "SWITCH_TO_ON_DEMAND"
        timeout_duration_minutes = 10
      }
    }
  }

  depends_on = [
    aws_iam_role_policy_attachment.emr,
    aws_route_table_association.public,
    aws_vpc_security_group_egress_rule.out,
  ]
}

resource "aws_emr_instance_fleet" "task" {
  cluster_id                = aws_emr_cluster.fleets.id
  name                      = "task"
  target_on_demand_capacity = var.changed ? 2 : 1

  instance_type_configs {
    instance_type = local.instance_type
  }
}

resource "aws_emr_managed_scaling_policy" "fleets" {
  cluster_id                    = aws_emr_cluster.fleets.id
  scaling_strategy              = "ADVANCED"
  utilization_performance_index = var.changed ? 75 : 1

  compute_limits {
    unit_type                       = "InstanceFleetUnits"
    minimum_capacity_units          = 1
    maximum_capacity_units          = var.changed ? 20 : 10
    maximum_ondemand_capacity_units = 5
    maximum_core_capacity_units     = 3
  }
}

# In the default VPC, where the groups that EMR makes for it hold up no destroy.
resource "aws_emr_cluster" "transient" {
  count         = var.transient ? 1 : 0
  name          = "transient"
  release_label = local.release
  applications  = ["Spark"]
  service_role  = aws_iam_role.emr["service"].arn

  keep_job_flow_alive_when_no_steps = false

  ec2_attributes {
    instance_profile = aws_iam_instance_profile.node.arn
  }

  master_instance_group {
    instance_type = local.instance_type
  }

  step {
    name              = "pi"
    action_on_failure = "TERMINATE_CLUSTER"

    hadoop_jar_step {
      jar  = "command-runner.jar"
      args = ["spark-example", "SparkPi", "10"]
    }
  }

  depends_on = [aws_iam_role_policy_attachment.emr]
}
