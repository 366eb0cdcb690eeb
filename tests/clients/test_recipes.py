"""The recipes of docs/clients.md that need no container engine, run as they are printed there."""

import os
import re
import sys
from pathlib import Path

from support.clients import output_of
from support.terraform import Terraform

MANUAL = Path(__file__).resolve().parents[2] / "docs/clients.md"


def save_recipe(name, directory):
    """Saves the code block whose first line is a comment with the file's name."""
    block = re.search(rf"^```\w+\n(# {re.escape(name)}\n.*?)^```", MANUAL.read_text(), re.M | re.S)
    (directory / name).write_text(block[1])


def test_the_pytest_fixture(binary, tmp_path):
    save_recipe("conftest.py", tmp_path)
    save_recipe("test_group.py", tmp_path)
    environment = os.environ | {"PATH": f"{Path(binary).parent}:{os.environ['PATH']}"}
    assert "1 passed" in output_of(sys.executable, "-m", "pytest", cwd=tmp_path, env=environment)


def test_terraform_test_under_run(binary, tmp_path, aws):
    terraform = Terraform(tmp_path, aws)
    terraform.use_example("all-protocol-ports")
    save_recipe("group.tftest.hcl", tmp_path)
    terraform.under_run(binary, "--strict")
    assert "1 passed, 0 failed" in terraform.run("test", fixed=True).text

    faulty = terraform.run("test", expect=3).text
    assert "1 passed, 0 failed" in faulty
    assert "warning [sg-all-protocol-drops-ports]" in faulty
