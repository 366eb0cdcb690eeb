"""From starting the process to its first answer, and the memory that it then holds."""

import time
from statistics import median

from benchmark import calls
from benchmark.client import send
from benchmark.servers import Launcher, Programs, running
from benchmark.tables import against, figure, median_ratio, print_table

ROUNDS = 5
FIRST_CALL = calls.ec2("DescribeSecurityGroups", {}, "<groupName>default<")


def _start_once(launcher: Launcher) -> tuple[float, float]:
    with running(launcher) as server:
        send(server.port, FIRST_CALL)
        return (time.perf_counter() - server.started) * 1000, server.resident_megabytes()


def report(programs: Programs) -> None:
    launchers = {
        "understudy": programs.understudy(),
        "ceiling": programs.ceiling(FIRST_CALL.proof),
        "moto": programs.moto,
        "ministack": programs.ministack,
    }
    # The first round only fills the page cache.
    rounds = [
        {name: _start_once(launcher) for name, launcher in launchers.items()}
        for _ in range(1 + ROUNDS)
    ][1:]

    def row(title: str, column: int, unit: str, target: int) -> list[str]:
        values = {name: [each[name][column] for each in rounds] for name in launchers}
        return [
            title,
            *(f"{figure(median(values[name]))} {unit}" for name in launchers),
            against(median_ratio(values["moto"], values["understudy"]), "×", target),
            f"{target}×",
        ]

    print_table(
        "Start and memory",
        ["Measure", *launchers, "moto over understudy", "Target"],
        [row("Start to first answer", 0, "ms", 100), row("Memory, empty", 1, "MB", 10)],
    )
