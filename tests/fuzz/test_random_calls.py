"""Every operation, with random input that fits the model: no 5xx, and replies that fit it too.

A crash or a leak shows when the server stops.
"""

from contextlib import closing

import pytest
from random_calls import Driver

MANUAL = ("--pace", "manual")
INSTANT = ("--pace", "instant", "--relax", "sg-quota-groups")


def operations_never_accepted(server, seed, rounds):
    driver = Driver(server, seed)
    with closing(driver.caller):
        for _ in range(rounds):
            driver.run_round(calls_each=5)
    return [operation.name for operation in driver.operations if operation not in driver.succeeded]


@pytest.mark.parametrize(("seed", "options"), [(1, MANUAL), (2, INSTANT)])
def test_random_calls(start_server, seed, options):
    # Most calls must get past their look-ups, or the test proves little.
    assert len(operations_never_accepted(start_server("--seed", 1, *options), seed, 2)) < 40


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "options"), [(3, MANUAL), (4, INSTANT)])
def test_many_random_calls(start_server, seed, options):
    assert len(operations_never_accepted(start_server("--seed", 1, *options), seed, 30)) < 15
