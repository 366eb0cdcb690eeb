run "create" {
  assert {
    condition     = one(aws_security_group.web.ingress).from_port == 80
    error_message = "The group does not hold its rule."
  }
  assert {
    condition     = aws_emr_cluster.etl.cluster_state == "WAITING"
    error_message = "The cluster is not ready."
  }
}

run "change" {
  variables {
    port        = 443
    concurrency = 3
  }
  assert {
    condition     = one(aws_security_group.web.ingress).from_port == 443
    error_message = "The rule did not change."
  }
  assert {
    condition     = aws_emr_cluster.etl.step_concurrency_level == 3
    error_message = "The cluster did not change."
  }
}
