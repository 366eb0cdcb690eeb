"""No terminal escape in a request reaches the terminal, by a log line or by a notice."""

import subprocess
import sys

import pytest

SCRIPT = r"""
import contextlib, http.client, os, boto3
from botocore.exceptions import ClientError

for escape in ("\x1b[2J\x07", "\x9b2J\r\u202e"):
    with contextlib.suppress(ClientError):
        boto3.client("emr").describe_cluster(ClusterId=escape)
    with contextlib.suppress(ClientError):
        boto3.client("emr").create_security_configuration(Name=escape, SecurityConfiguration=escape)

    raw = http.client.HTTPConnection(os.environ["AWS_ENDPOINT_URL"].removeprefix("http://"))
    action = "".join(f"%{byte:02x}" for byte in escape.encode())
    raw.request("GET", f"/?Action={action}")
    raw.getresponse().read()
    raw.request("POST", "/", '{"%s": 1}' % "".join(f"\\u{ord(c):04x}" for c in escape),
                {"X-Amz-Target": "ElasticMapReduce.ListClusters"})
    raw.getresponse().read()
"""


@pytest.mark.parametrize("log", ["text", "json"])
def test_escapes_are_shown_and_not_obeyed(binary, log):
    command = [binary, "run", "--log", log, "--", sys.executable, "-c", SCRIPT]
    done = subprocess.run(command, capture_output=True, timeout=120)
    printed = (done.stdout + done.stderr).decode()
    assert done.returncode == 0, printed
    assert "\\x1b[2J" in printed
    assert not set(printed) & set("\x1b\x07\x9b\r\u202e")
