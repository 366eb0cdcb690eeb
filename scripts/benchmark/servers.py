"""Starting the servers on loopback, and asking the kernel what they have used."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

START_SECONDS = 120


@dataclass(frozen=True)
class Launch:
    command: Sequence[str | Path]
    environment: dict[str, str] = field(default_factory=dict)
    stdin: bytes = b""


# From a port and an empty working directory.
Launcher = Callable[[int, Path], Launch]


@dataclass(frozen=True)
class Programs:
    build: Path  # Holds understudy and ceiling.
    rivals: Path  # A virtual environment with moto and ministack.

    def understudy(self, *options: str, under: Sequence[str] = ()) -> Launcher:
        command = [*under, str(self.build / "understudy"), "serve", "--quiet", *options]
        return lambda port, _: Launch([*command, "--port", str(port)])

    def ceiling(self, reply: bytes) -> Launcher:
        return lambda port, _: Launch([self.build / "ceiling", str(port)], stdin=reply)

    def moto(self, port: int, _: Path) -> Launch:
        return Launch([self.rivals / "bin/moto_server", "-H", "127.0.0.1", "-p", str(port)])

    def ministack(self, port: int, directory: Path) -> Launch:
        """By default it listens on every interface, and removes Docker containers as it starts."""
        environment = {
            "BIND_HOST": "127.0.0.1",
            "GATEWAY_PORT": str(port),
            "DOCKER_HOST": f"unix://{directory}/no-such-socket",
            "SFTP_ENABLED": "0",
            "IOT_MTLS_ENABLED": "0",
            "LOG_LEVEL": "WARNING",
        }
        return Launch([self.rivals / "bin/ministack"], environment)


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    directory: Path
    started: float  # By time.perf_counter.

    def cpu_seconds(self) -> float:
        # The id that clock_getcpuclockid(3) gives on Linux; Python does not wrap that call.
        return time.clock_gettime(~self.pid << 3 | 2)

    def resident_megabytes(self) -> float:
        pages = Path(f"/proc/{self.pid}/smaps_rollup").read_text()
        return int(re.findall(r"^Rss: *(\d+) kB", pages, re.MULTILINE)[0]) * 1024 / 1e6


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _wait_for_port(process: subprocess.Popen[bytes], port: int, started: float) -> bool:
    while process.poll() is None and (waited := time.perf_counter() - started) < START_SECONDS:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(waited / 100)
    return False


@contextmanager
def running(launcher: Launcher) -> Iterator[Server]:
    """The server inherits none of the user's settings or credentials."""
    with TemporaryDirectory(prefix="understudy-bench-") as name:
        directory, port = Path(name), _free_port()
        launch = launcher(port, directory)
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": name,
            "TMPDIR": name,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_EC2_METADATA_DISABLED": "true",
            **launch.environment,
        }
        (directory / "stdin").write_bytes(launch.stdin)
        with (directory / "stdin").open("rb") as stdin, (directory / "log").open("wb") as log:
            started = time.perf_counter()
            process = subprocess.Popen(
                launch.command, env=environment, cwd=name, stdin=stdin, stdout=log, stderr=log
            )
        try:
            if not _wait_for_port(process, port, started):
                output = (directory / "log").read_text()
                raise RuntimeError(f"{launch.command} did not start:\n{output}")
            yield Server(process.pid, port, directory, started)
        finally:
            process.kill()
            process.wait()
