"""The AWS CLI's own EMR commands, which do more than pass one call on."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "understudy/awscli"


@pytest.fixture
def account(start_server):
    return start_server().account("test")


@pytest.fixture
def aws_emr(account, binary, tmp_path):
    """Runs `aws emr ...` with what `understudy env` sets, and returns what it printed, parsed."""
    program = shutil.which("aws", path=TOOLS / "bin") or shutil.which("aws")
    if not program:
        pytest.skip("needs the AWS CLI; run scripts/test")
    script = f'eval "$("$0" env --port {account.server.port})" && exec "$@"'
    environment = os.environ | {
        "HOME": str(tmp_path),
        "AWS_PAGER": "",
        "no_proxy": "127.0.0.1,localhost",
    }

    def run(command):
        done = subprocess.run(
            ["sh", "-ec", script, binary, program, "emr", *shlex.split(command), "--output=json"],
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "null")

    return run


def test_a_cluster_lives_from_the_default_roles_to_its_termination(account, aws_emr):
    created = aws_emr("create-default-roles")
    roles = [entry["Role"]["RoleName"] for entry in created]
    assert sorted(roles) == [
        "EMR_AutoScaling_DefaultRole",
        "EMR_DefaultRole",
        "EMR_EC2_DefaultRole",
    ]

    id = aws_emr(
        "create-cluster --name cli --release-label emr-7.9.0 --applications Name=Spark"
        " --instance-type m5.xlarge --instance-count 3 --use-default-roles"
    )["ClusterId"]
    [step] = aws_emr(
        f"add-steps --cluster-id {id} --steps Type=Spark,Name=pi,Args=[--class,Pi,pi.jar]"
    )["StepIds"]
    account.server.advance(60)

    cluster = aws_emr(f"describe-cluster --cluster-id {id}")["Cluster"]
    assert (cluster["Status"]["State"], cluster["ServiceRole"]) == ("WAITING", "EMR_DefaultRole")
    nodes = {
        group["InstanceGroupType"]: group["RunningInstanceCount"]
        for group in cluster["InstanceGroups"]
    }
    assert nodes == {"MASTER": 1, "CORE": 2}
    emr = account.client("emr")
    ran = emr.describe_step(ClusterId=id, StepId=step)["Step"]
    assert (ran["Status"]["State"], ran["Config"]["Args"][0]) == ("COMPLETED", "spark-submit")

    aws_emr(f"terminate-clusters --cluster-ids {id}")
    account.server.advance(60)
    assert emr.describe_cluster(ClusterId=id)["Cluster"]["Status"]["State"] == "TERMINATED"
    assert [notice for notice in account.notices() if notice["level"] == "warning"] == []
