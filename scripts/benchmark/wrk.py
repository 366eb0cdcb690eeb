"""One timed run of wrk."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmark.calls import Call
from benchmark.servers import Server

CONNECTIONS = 8
SERIAL = "~" * 8  # In a request, wrk.lua replaces it by a number that rises.


@dataclass(frozen=True)
class Run:
    calls: int  # Those that succeeded, which alone count below.
    failures: int
    rate: float
    cpu_microseconds: float  # The server's, for one call.


def with_serial(call: Call, serial: int) -> Call:
    return Call(call.request.replace(SERIAL.encode(), b"%08d" % serial), call.proof)


def run(server: Server, call: Call, reply: bytes, seconds: int, last_serial: int) -> Run:
    """`reply` is a checked reply to `call`. Reading each reply in Lua would slow wrk down and so
    lower the ceiling; instead wrk counts the statuses, and the bytes must add up."""
    request = server.directory / "request"
    request.write_bytes(call.request)
    script = Path(__file__).with_suffix(".lua")
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=60s", f"-s{script}"]
    url = f"http://127.0.0.1:{server.port}"

    cpu_before = server.cpu_seconds()
    output = subprocess.check_output(["wrk", *options, url, "--", request, str(last_serial)])
    cpu = server.cpu_seconds() - cpu_before
    answered, microseconds, received, failures = map(int, output.rpartition(b"result")[2].split())
    calls = answered - failures
    if calls <= 0 or received < calls * len(reply):
        raise RuntimeError(f"the replies are missing or too short:\n{output.decode()}")
    return Run(calls, failures, calls / microseconds * 1e6, cpu / calls * 1e6)
