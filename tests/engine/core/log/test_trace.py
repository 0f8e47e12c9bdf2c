"""The trace of reads, while another program holds the run file."""

import gc
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

import desk
from engine.core.log import run_file
from scenarios.runs.run import play_of


@contextmanager
def being_read(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM log").fetchall()
        yield


@pytest.fixture
def path(tmp_path):
    return desk.start("base-book", path=tmp_path / "run.desk").path


def traced(path):
    return [each["what"] for each in play_of(desk.resume(path)).store.trace()]


@pytest.mark.parametrize("then", ["read", "submit", "leave"])
def test_reads_do_not_wait_and_are_written_once_the_file_is_free(path, then):
    session = desk.resume(path).session
    with being_read(path):
        started = time.monotonic()
        assert [session.read(name)["id"] for name in ("ACC-1", "LOT-1")] == ["ACC-1", "LOT-1"]
        assert time.monotonic() - started < run_file.BUSY_SECONDS / 2
    if then == "read":
        session.read("ACC-1")
    elif then == "submit":
        session.submit({"parent": session.packet()["state_hash"], "actions": ["hold"]})
    else:
        del session
        gc.collect()
    assert traced(path) == ["ACC-1", "LOT-1"] + ["ACC-1"] * (then == "read")


def test_entries_that_can_never_be_written_are_reported(path, monkeypatch, caplog):
    monkeypatch.setattr(run_file, "ASIDE_BUSY_SECONDS", 0)
    with being_read(path):
        desk.resume(path).session.read("ACC-1")
        gc.collect()
    assert f"{path} was locked or could not be written, so its trace lacks 1 of the reads" in caplog.text
    assert traced(path) == []


@pytest.mark.parametrize("entry", ["{", "[]", '{"op": "read"}'])
def test_a_damaged_trace_gives_a_message(path, entry):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO trace (entry) VALUES (?)", (entry,))
    with pytest.raises(desk.DeskError, match="damaged: its trace"):
        traced(path)
