import os
import subprocess
import sys
from pathlib import Path

import pytest

CALLER = Path(__file__).with_name("call.py")


@pytest.fixture
def understudy(binary, tmp_path):
    """Runs the binary to its end, in an empty directory. Keywords are environment variables."""

    def run(*arguments, **variables):
        return subprocess.run(
            [binary, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def caller():
    """A command that sends each of its arguments as a form to EC2, and prints the replies."""
    return [sys.executable, "-S", CALLER]
