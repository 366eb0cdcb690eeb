"""Every operation, with random input that fits the model: no 5xx, and replies that fit it too.

A crash or a leak shows when the server stops.
"""

import re
import subprocess
from contextlib import closing

import pytest
from random_calls import Driver


def relax_everything(binary):
    """What a relaxed check lets through reaches code that otherwise never sees it."""
    refusal = subprocess.run([binary, "serve", "--relax", "?"], capture_output=True, text=True)
    ids = re.search("one of (.*), not", refusal.stderr)[1].split(", ")
    return [word for id in ids for word in ("--relax", id)]


@pytest.mark.parametrize("relaxed", [False, True])
@pytest.mark.parametrize(
    ("pace", "rounds", "most_never_accepted"),
    [("manual", 2, 50), pytest.param("instant", 30, 20, marks=pytest.mark.slow)],
)
def test_random_calls(binary, start_server, relaxed, pace, rounds, most_never_accepted):
    options = ["--pace", pace, *(relax_everything(binary) if relaxed else [])]
    driver = Driver(start_server("--seed", 1, *options), seed=rounds + relaxed)
    with closing(driver.caller):
        for _ in range(rounds):
            driver.run_round(calls_each=5)

    # Calls must get past their look-ups, or the test proves little.
    never_accepted = [each.name for each in driver.operations if each not in driver.succeeded]
    assert len(never_accepted) <= most_never_accepted, never_accepted
