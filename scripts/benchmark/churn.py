"""Memory over a million calls that create and delete groups."""

from collections.abc import Iterator

from benchmark import calls
from benchmark.client import send_all
from benchmark.servers import Programs, running
from benchmark.tables import print_table

CHECKPOINTS = (2, 100_000, 250_000, 500_000, 750_000, 1_000_000)
PLACEHOLDER = "web-00000000"


def _churn(first: int, end: int) -> Iterator[calls.Call]:
    """Editing the bytes is much quicker than building each request."""
    pair = calls.create_group(PLACEHOLDER, tags={"Name": "web"}), calls.delete_group(PLACEHOLDER)
    for number in range(first, end, len(pair)):
        for call in pair:
            request = call.request.replace(PLACEHOLDER.encode(), b"web-%08d" % number)
            yield calls.Call(request, call.proof)


def report(programs: Programs) -> None:
    with running(programs.understudy()) as server:
        sent = 0
        memory = []
        for checkpoint in CHECKPOINTS:
            sent += send_all(server.port, _churn(sent, checkpoint))
            memory.append(f"{server.resident_megabytes():.1f} MB")
    print_table(
        "Memory while groups are created and deleted",
        ["Calls", *(f"{checkpoint:,}" for checkpoint in CHECKPOINTS)],
        [["Resident", *memory]],
    )
