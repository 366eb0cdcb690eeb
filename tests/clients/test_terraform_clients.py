"""Terraform and OpenTofu create, read, change and delete a group and a cluster."""

import shutil
from pathlib import Path

import pytest

from support.clients import installed, use_provider
from support.terraform import Terraform

pytestmark = pytest.mark.slow


@pytest.fixture
def terraform(tmp_path, aws):
    shutil.copytree(Path(__file__).parent / "terraform", tmp_path, dirs_exist_ok=True)
    return Terraform(tmp_path, aws)


@pytest.fixture
def assert_life_cycle(terraform, ec2, assert_cleaned_up):
    def ports():
        [group] = ec2.describe_security_groups(GroupNames=["web"])["SecurityGroups"]
        return [each["FromPort"] for each in group["IpPermissions"]]

    def check():
        terraform.apply()
        assert ports() == [80]
        assert "0 added, 2 changed, 0 destroyed" in terraform.apply(port=443, concurrency=3).text
        assert ports() == [443]
        terraform.plan(port=443, concurrency=3)
        terraform.destroy()
        assert_cleaned_up()

    return check


def test_provider_6(assert_life_cycle):
    assert_life_cycle()


def test_provider_5(terraform, assert_life_cycle):
    use_provider(terraform, "5.100.0")
    (terraform.directory / "provider_6_override.tf").unlink()
    assert_life_cycle()


def test_opentofu(terraform, assert_life_cycle):
    terraform.program = installed("opentofu/bin/tofu")
    assert_life_cycle()


def test_terraform_test(terraform, assert_cleaned_up):
    assert "2 passed, 0 failed" in terraform.run("test").text
    assert_cleaned_up()
