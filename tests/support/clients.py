"""The clients that scripts/test installs, and how a test starts one."""

import os
import shutil
import subprocess

import pytest

from support.terraform import CLI_CONFIG, TIMEOUT_SECONDS, TOOLS

CACHE = TOOLS.parent


def installed(pattern):
    """The path that matches `pattern` in the cache."""
    return next(CACHE.glob(pattern), None) or pytest.skip(
        f"needs {pattern}; run scripts/test --all"
    )


def on_path(program):
    return shutil.which(program) or pytest.skip(f"needs {program}; run scripts/test")


def provider_directory(version):
    return installed(f"provider-{version}/**/terraform-provider-aws_v{version}*").parent


def use_provider(terraform, version):
    config = CLI_CONFIG.format(provider=provider_directory(version))
    (terraform.directory / "test.tfrc").write_text(config)


def output_of(*command, **options):
    """Runs a command that must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment_for(aws):
    """All that a current client needs to find the account `aws`."""
    return os.environ | {
        "AWS_ENDPOINT_URL": aws.server.url,
        "AWS_ACCESS_KEY_ID": aws.id,
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_DEFAULT_REGION": "us-east-1",
        "no_proxy": "127.0.0.1",
    }
