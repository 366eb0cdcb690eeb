"""Only the bytes that GET snapshot gave are restored, since handlers trust what they stored."""

import sqlite3
from contextlib import closing

import pytest
from group_writes import CREATED, Groups, read_groups

SNAPSHOT = "/_understudy/snapshot"


@pytest.fixture
def source(start_server):
    server = start_server()
    with closing(Groups(server)) as groups:
        groups.create("web")
    return server


def refusal_of(server, snapshot):
    reply = server.http("PUT", SNAPSHOT, snapshot)
    assert reply.status == 400
    assert read_groups(server) == {"web": CREATED}
    return reply.json()["error"]


def test_a_snapshot_whose_documents_were_emptied_is_refused(source, db):
    db.write_bytes(source.http("GET", SNAPSHOT).body)
    with closing(sqlite3.connect(db)) as database:
        database.executescript("UPDATE resources SET document = '{}'")
    assert "checksum" in refusal_of(source, db.read_bytes())


def test_a_snapshot_with_one_wrong_letter_is_refused(source):
    damaged = source.http("GET", SNAPSHOT).body.replace(b'"CidrBlock"', b'"CidrBlocc"', 1)
    assert "edited or damaged" in refusal_of(source, damaged)


def test_a_snapshot_serves_as_a_database_but_not_the_reverse(source, start_server, db):
    db.write_bytes(source.http("GET", SNAPSHOT).body)
    server = start_server("--db", db)
    with closing(Groups(server)) as groups:
        groups.create("more")
    server.stop()
    assert "serve it and get its snapshot" in refusal_of(source, db.read_bytes())

    snapshot = start_server("--db", db).http("GET", SNAPSHOT).body
    assert source.http("PUT", SNAPSHOT, snapshot).status == 200
    assert read_groups(source) == {"web": CREATED, "more": CREATED}
