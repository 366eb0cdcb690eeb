"""Calls a second, for understudy, the ceiling, moto and ministack."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

from benchmark import calls, wrk
from benchmark.client import send
from benchmark.servers import Programs, Server, running
from benchmark.tables import against, figure, median_ratio, print_table

ROUNDS = 5
SECONDS = 2
SERIALS_PER_ROUND = 10_000_000
RIVAL_TARGETS = {"moto": 100, "ministack": 10}


def group_read(port: int) -> calls.Call:
    tags = {"Name": "web", "Team": "data", "Stage": "test"}
    group = calls.first_id("sg", send(port, calls.create_group("web", tags=tags)))
    send(port, calls.authorize(group, range(10)))
    return calls.describe_group(group, "10.0.9.0/24")


def cluster_read(port: int) -> calls.Call:
    return calls.describe_cluster(calls.first_id("j", send(port, calls.run_cluster("etl"))))


def group_write(port: int) -> calls.Call:
    vpc = calls.first_id("vpc", send(port, calls.create_vpc()))
    return calls.create_group(f"web-{wrk.SERIAL}", vpc)


@dataclass(frozen=True)
class Workload:
    name: str
    prepare: Callable[[int], calls.Call]  # Sets a server up, and returns the call to time.
    share_target: int
    options: tuple[str, ...] = ()
    rivals: tuple[str, ...] = tuple(RIVAL_TARGETS)
    writes: bool = False


# A run makes many more groups than a region's quota.
NO_QUOTA = ("--relax", "sg-quota-groups")
WORKLOADS = (
    Workload("DescribeSecurityGroups", group_read, 25),
    Workload("DescribeCluster", cluster_read, 25),
    Workload("CreateSecurityGroup", group_write, 15, NO_QUOTA, writes=True),
    Workload(
        "CreateSecurityGroup, `--db`", group_write, 5, (*NO_QUOTA, "--db", "bench.db"), (), True
    ),
)


@dataclass(frozen=True)
class Contestant:
    server: Server
    call: calls.Call
    reply: bytes


def _ready(server: Server, workload: Workload) -> Contestant:
    call = workload.prepare(server.port)
    return Contestant(server, call, send(server.port, wrk.with_serial(call, 0)))


def _check_written(server: Server, serial: int) -> None:
    name = f"web-{serial:08}"
    send(server.port, calls.filter_groups("group-name", name, f">{name}<"))


def _measure(programs: Programs, workload: Workload) -> dict[str, list[wrk.Run]]:
    with ExitStack() as stack:
        ours = _ready(
            stack.enter_context(running(programs.understudy(*workload.options))), workload
        )
        ceiling = stack.enter_context(running(programs.ceiling(ours.reply)))
        field = {"understudy": ours, "ceiling": Contestant(ceiling, ours.call, ours.reply)}
        for name, launcher in (("moto", programs.moto), ("ministack", programs.ministack)):
            if name in workload.rivals:
                field[name] = _ready(stack.enter_context(running(launcher)), workload)

        runs: dict[str, list[wrk.Run]] = {name: [] for name in field}
        for serial in range(0, ROUNDS * SERIALS_PER_ROUND, SERIALS_PER_ROUND):
            for name, each in field.items():
                run = wrk.run(each.server, each.call, each.reply, SECONDS, serial)
                runs[name].append(run)
                if run.failures and name not in RIVAL_TARGETS:
                    raise RuntimeError(f"{name} failed {run.failures} calls of {workload.name}")
                if workload.writes and each.server is not ceiling and not run.failures:
                    _check_written(each.server, serial + max(2, run.calls // 2))
        return runs


def _rate_cell(runs: dict[str, list[wrk.Run]], name: str) -> str:
    if name not in runs:
        return ""
    cpu = median(run.cpu_microseconds for run in runs[name])
    failures = sum(run.failures for run in runs[name])
    note = f"; {failures} failed" if failures else ""
    return f"{figure(median(run.rate for run in runs[name]))} ({figure(cpu)} µs{note})"


def _ratio_row(workload: Workload, runs: dict[str, list[wrk.Run]]) -> list[str]:
    def times(name: str) -> float:
        return median_ratio((r.rate for r in runs["understudy"]), (r.rate for r in runs[name]))

    row = [workload.name, against(100 * times("ceiling"), "%", workload.share_target)]
    goals = [f"{workload.share_target}%"]
    for name, target in RIVAL_TARGETS.items():
        row.append(
            against(times(name), "×", 0 if workload.writes else target) if name in runs else ""
        )
        goals += [] if workload.writes else [f"{target}×"]
    return [*row, ", ".join(goals)]


def report(programs: Programs) -> None:
    results = {workload: _measure(programs, workload) for workload in WORKLOADS}
    names = ("understudy", "ceiling", *RIVAL_TARGETS)
    print_table(
        "Calls a second (and the server's CPU time for one)",
        ["Call", *names],
        ([w.name, *(_rate_cell(runs, name) for name in names)] for w, runs in results.items()),
    )
    print_table(
        "understudy's rate against the others'",
        ["Call", "Of the ceiling", *RIVAL_TARGETS, "Targets"],
        (_ratio_row(workload, runs) for workload, runs in results.items()),
    )
