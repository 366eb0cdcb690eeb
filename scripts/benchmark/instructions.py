"""Instructions for one call, by callgrind: the figure to tune by, since load does not move it."""

import re
import subprocess

from benchmark import wrk
from benchmark.client import send_all
from benchmark.rates import WORKLOADS, Workload
from benchmark.servers import Programs, Server, running
from benchmark.tables import figure, print_table

CALLS = 500
CALLGRIND = ("valgrind", "--tool=callgrind", "--callgrind-out-file=profile", "--vgdb-prefix=vgdb")


def _tell_callgrind(server: Server, command: str) -> None:
    vgdb = ["vgdb", "--vgdb-prefix=vgdb", f"--pid={server.pid}", command]
    subprocess.run(vgdb, cwd=server.directory, check=True, capture_output=True)


def _row(programs: Programs, workload: Workload) -> list[str]:
    with running(programs.understudy(*workload.options, under=CALLGRIND)) as server:
        call = workload.prepare(server.port)
        send_all(server.port, (wrk.with_serial(call, n) for n in range(CALLS)))
        _tell_callgrind(server, "zero")
        send_all(server.port, (wrk.with_serial(call, n) for n in range(CALLS, 2 * CALLS)))
        _tell_callgrind(server, "dump")
        profile = (server.directory / "profile.1").read_text()
    label = "-".join(re.findall(r"\w+", workload.name))
    (programs.build / f"callgrind.out.{label}").write_text(profile)
    total = int(re.findall(r"^totals: (\d+)", profile, re.MULTILINE)[0])
    return [workload.name, figure(total / CALLS)]


def report(programs: Programs) -> None:
    rows = [_row(programs, workload) for workload in WORKLOADS]
    print_table("Instructions for one call", ["Call", "Instructions"], rows)
