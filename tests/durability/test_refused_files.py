"""A --db file that cannot be used is refused with its cause, and left as it was."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from group_writes import CREATED, Groups, read_groups

FOREIGN = "is not an understudy database"
NOTES = "CREATE TABLE notes (text); INSERT INTO notes VALUES (zeroblob(100000))"


def files_beside(db):
    return {path.name: path.read_bytes() for path in db.parent.iterdir()}


@pytest.fixture
def refusal(binary, db):
    def start_in_vain(path=db):
        before = files_beside(db)
        command = [binary, "serve", "--port", "0", "--db", path]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stdout) == (1, "")
        assert str(path) in done.stderr
        assert files_beside(db) == before
        return done.stderr

    return start_in_vain


@pytest.fixture
def owner(start_server, db):
    server = start_server("--db", db)
    with closing(Groups(server)) as groups:
        groups.create("web")
    return server


def edit(db, script):
    with closing(sqlite3.connect(db)) as database:
        database.executescript(script)


def edit_and_crash(db, script):
    """Leaves the files as they are while the program that runs `script` has them open."""
    scratch = shutil.copytree(db.parent, db.parent.with_name("scratch"))
    with closing(sqlite3.connect(scratch / db.name)) as database:
        database.executescript(script)
        shutil.copytree(scratch, db.parent, dirs_exist_ok=True)


def test_a_second_server(owner, refusal):
    assert "another server or program is using it" in refusal()
    assert read_groups(owner) == {"web": CREATED}


def test_a_second_server_before_the_first_has_written(owner, start_server, db, refusal):
    owner.stop()
    start_server("--db", db)
    assert "another server or program is using it" in refusal()


@pytest.mark.parametrize("content", [b"x", b'{"version": 4}', bytes(8192), b"SQLite format 3\0"])
def test_a_file_that_is_no_database(db, refusal, content):
    db.write_bytes(content)
    assert FOREIGN in refusal()


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_the_database_of_another_program(db, refusal, journal):
    edit(db, f"PRAGMA journal_mode = {journal}; {NOTES}")
    assert FOREIGN in refusal()


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_the_database_of_another_program_that_crashed(db, refusal, journal):
    unfinished = "PRAGMA cache_size = 1; BEGIN; UPDATE notes SET text = randomblob(200000)"
    edit_and_crash(db, f"PRAGMA journal_mode = {journal}; {NOTES}; {unfinished}")
    assert FOREIGN in refusal()


@pytest.mark.parametrize("change", [edit, edit_and_crash])
def test_a_newer_format(owner, db, refusal, change):
    owner.stop()
    change(db, "PRAGMA user_version = 999")
    assert "has format 999, from a newer understudy" in refusal()


DAMAGE = {
    "cut short": lambda good: good[: len(good) // 2],
    "overwritten": lambda good: good[:8192] + b"\xff" * 8192 + good[16384:],
    "with a hole": lambda good: good[:-8192] + bytes(8192),
}


@pytest.mark.parametrize("spoil", DAMAGE.values(), ids=DAMAGE)
def test_a_corrupt_file(owner, db, refusal, spoil):
    owner.stop()
    db.write_bytes(spoil(db.read_bytes()))
    assert "is corrupt" in refusal()


def test_a_file_with_other_tables(owner, db, refusal):
    owner.stop()
    edit(db, "DROP TABLE links")
    assert "its tables are not those of format" in refusal()


def test_a_path_that_is_no_file(db, refusal):
    assert "No such file or directory" in refusal(db / "state.db")
    assert "Is a directory" in refusal(db.parent)


def test_an_empty_file_is_taken_for_a_new_one(start_server, db):
    db.touch()
    assert read_groups(start_server("--db", db)) == {}
