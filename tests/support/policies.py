"""Policy documents."""

import json


def allow(**statement):
    """A document of one statement, whose effect is Allow unless it says otherwise."""
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow"} | statement]})


TRUST_EMR = allow(Action="sts:AssumeRole", Principal={"Service": "elasticmapreduce.amazonaws.com"})
READ_S3 = allow(Action="s3:Get*", Resource="*")
