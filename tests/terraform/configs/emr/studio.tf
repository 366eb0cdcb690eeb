resource "aws_security_group" "studio" {
  name   = "studio"
  vpc_id = aws_vpc.main.id
}

resource "aws_kms_key" "studio" {
  description = "Workspace storage"
}

data "aws_iam_policy" "session" {
  name = var.changed ? "PowerUserAccess" : "ReadOnlyAccess"
}

resource "aws_emr_studio" "research" {
  name                        = "research"
  description                 = local.stage
  auth_mode                   = "SSO"
  default_s3_location         = "s3://${aws_s3_bucket.work.bucket}/studio"
  encryption_key_arn          = aws_kms_key.studio.arn
  vpc_id                      = aws_vpc.main.id
  subnet_ids                  = [aws_subnet.private.id]
  engine_security_group_id    = aws_security_group.studio.id
  workspace_security_group_id = aws_security_group.studio.id
  service_role                = aws_iam_role.emr["service"].arn
  user_role                   = aws_iam_role.emr["service"].arn
  tags                        = { stage = local.stage }

  depends_on = [aws_iam_role_policy_attachment.emr]
}

resource "aws_emr_studio_session_mapping" "analysts" {
  studio_id          = aws_emr_studio.research.id
  identity_type      = "GROUP"
  identity_name      = "analysts"
  session_policy_arn = data.aws_iam_policy.session.arn
}
