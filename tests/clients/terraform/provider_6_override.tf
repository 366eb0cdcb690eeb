# EMR fills this in, and provider 6 would replace the cluster to unset it. Provider 5 lacks it.
resource "aws_emr_cluster" "etl" {
  lifecycle {
    ignore_changes = [os_release_label]
  }
}
