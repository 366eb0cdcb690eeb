"""make_seeds.py BINARY DIRECTORY: what fuzz_requests starts from, made anew so that it stays true.

Writes `snapshot`, a populated account, and in `seeds/` calls of every operation that name its ids.
"""

import sys
from pathlib import Path

from random_calls import Driver

from support.server import Server

SEEDS_PER_OPERATION = 3


def as_input(request):
    head = [f"{request.method} {request.target}".encode()]
    head += [name.encode() + b": " + value for name, value in request.headers.items()]
    return b"\n".join(head) + b"\n\n" + request.body


def main(binary, directory):
    server = Server(binary, "--pace", "manual", "--seed", 1)
    try:
        driver = Driver(server, seed=1)
        examples = {operation: [] for operation in driver.operations}
        for _ in range(2):
            driver.run_round(calls_each=4)
            for operation, calls in driver.memory.examples.items():
                examples[operation] += calls
    finally:
        server.stop()

    (directory / "seeds").mkdir(parents=True, exist_ok=True)
    (directory / "snapshot").write_bytes(driver.snapshot)
    for operation, calls in examples.items():
        inputs = {as_input(driver.caller.request_for(operation, each)) for each in calls}
        inputs = sorted(inputs, key=lambda each: (-len(each), each))[:SEEDS_PER_OPERATION]
        inputs.append(as_input(driver.caller.request_for(operation, driver.invent(operation))))
        for number, seed in enumerate(inputs):
            name = f"{operation.service_model.service_name}-{operation.name}-{number}"
            (directory / "seeds" / name).write_bytes(seed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
