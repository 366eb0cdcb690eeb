"""Ansible's amazon.aws collection."""

import re
from pathlib import Path

import pytest

from support.clients import environment_for, installed, output_of

PLAYBOOK = Path(__file__).parent / "ansible/playbook.yml"


@pytest.mark.slow
def test_ansible_manages_a_group(aws, ec2, tmp_path):
    recap = output_of(
        installed("client-ansible/bin/ansible-playbook"),
        PLAYBOOK,
        env=environment_for(aws) | {"ANSIBLE_HOME": str(tmp_path), "LC_ALL": "C.UTF-8"},
    )
    assert re.search(r"ok=7 +changed=3 ", recap), recap
    groups = ec2.describe_security_groups()["SecurityGroups"]
    assert [group["GroupName"] for group in groups] == ["default"]
