"""Each SDK creates, reads, changes and deletes a group and a cluster, and prints what it read."""

import sys
from pathlib import Path

import pytest

from support.clients import environment_for, installed, on_path, output_of

HERE = Path(__file__).parent


def python():
    return [sys.executable, HERE / "python/main.py"]


def go():
    return [installed("client-go/client")]


def javascript():
    return [on_path("node"), installed("client-javascript/main.js")]


def java():
    libraries = installed("client-java/ec2-*.jar").parent
    return [on_path("java"), "-cp", libraries / "*", HERE / "java/Main.java"]


SLOW = [pytest.param(sdk, marks=pytest.mark.slow) for sdk in (go, javascript, java)]


@pytest.mark.parametrize("sdk", [python, *SLOW])
def test_an_sdk_manages_a_group_and_a_cluster(sdk, aws, assert_cleaned_up):
    printed = output_of(*sdk(), env=environment_for(aws))

    created = int(assert_cleaned_up()["Status"]["Timeline"]["CreationDateTime"].timestamp())
    assert printed.splitlines() == [
        "group R&D 80 10.0.0.0/8",
        "group R&D 443 10.0.0.0/8",
        "group InvalidGroup.NotFound",
        f"cluster WAITING 1 {created}",
        f"cluster WAITING 3 {created}",
        f"cluster TERMINATED 3 {created}",
    ]
