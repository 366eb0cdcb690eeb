"""What --db keeps when the server is killed, or when the end of its log never reached the disk."""

import http.client
import itertools
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from threading import Event

from group_writes import ABSENT, AUTHORIZED, CREATED, Groups, read_groups

ROUNDS = 200
WRITERS = 4
MOST_GROUPS_PER_WRITER = 1000


def write_until_killed(server, prefix, under_way):
    """Returns the states that each group may be in: the acknowledged one, or that in flight."""
    allowed = {}
    with closing(Groups(server)) as groups:
        life = [(groups.create, CREATED), (groups.authorize, AUTHORIZED), (groups.delete, ABSENT)]
        for number in range(MOST_GROUPS_PER_WRITER):
            name = f"{prefix}-{number}"
            allowed[name] = {ABSENT}
            for write, state in life if number else life[:-1]:
                allowed[name].add(state)
                try:
                    status, body = write(name)
                except (OSError, http.client.HTTPException):
                    return allowed
                assert status == 200, body
                allowed[name] = {state}
            under_way.set()
    return allowed


def kill_among_writers(server, pool, prefix, delay):
    under_way = Event()
    writers = [
        pool.submit(write_until_killed, server, f"{prefix}-{n}", under_way) for n in range(WRITERS)
    ]
    under_way.wait(60)
    time.sleep(delay)
    server.kill()
    return {name: states for writer in writers for name, states in writer.result().items()}


def test_kills_lose_no_acknowledged_write_and_leave_no_half_applied_one(start_server, db):
    random = Random(1)
    kept = {}
    server = start_server("--db", db)
    with ThreadPoolExecutor(WRITERS) as pool:
        for number in range(ROUNDS):
            allowed = kill_among_writers(server, pool, number, random.uniform(0, 0.01))
            server = start_server("--db", db)
            found = read_groups(server, f"{number}-*")
            assert found.keys() <= allowed.keys()
            assert {name for name in allowed if found.get(name) not in allowed[name]} == set()
            kept |= found

    assert len(kept) >= ROUNDS
    assert read_groups(server) == kept
    server.stop()
    with closing(sqlite3.connect(db)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        orphans = "FROM rules WHERE security_group NOT IN (SELECT key FROM resources)"
        assert database.execute(f"SELECT count(*) {orphans}").fetchone() == (0,)


def test_a_log_that_lost_its_end_gives_the_state_after_some_earlier_call(start_server, db):
    server = start_server("--db", db)
    history = [read_groups(server)]
    with closing(Groups(server)) as groups:
        for name, write in itertools.product("abcde", (groups.create, groups.authorize)):
            write(name)
            history.append(read_groups(server))
    server.kill()

    log = db.with_name("state.db-wal").read_bytes()
    reached = []
    for twentieths in range(21):
        copy = db.with_name(f"{twentieths}.db")
        shutil.copy(db, copy)
        copy.with_name(f"{copy.name}-wal").write_bytes(log[: len(log) * twentieths // 20])
        survivor = start_server("--db", copy)
        reached.append(history.index(read_groups(survivor)))
        survivor.stop()
    assert reached == sorted(reached)
    assert (reached[0], reached[-1]) == (0, len(history) - 1)
