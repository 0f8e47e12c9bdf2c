"""Run files, and what machines and people do to them."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import desk
from scenarios.runs.run import play_of
from tests.support import case_file, played

ROOT = Path(__file__).parents[4]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return played("practice", path=tmp_path_factory.mktemp("runs") / "whole.desk")


@pytest.fixture
def copy(finished, tmp_path):
    return Path(shutil.copy(finished.path, tmp_path / "copy.desk"))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, cwd=ROOT)


def test_a_stored_run_is_the_same_run_as_one_in_memory(finished):
    assert desk.resume(finished.path).grade() == played("practice").grade()


def test_grading_and_verifying_leave_the_file_alone(copy):
    before = copy.read_bytes()
    run = desk.resume(copy)
    assert run.grade() == run.grade()
    assert run.verify()
    assert copy.read_bytes() == before


def test_starting_never_overwrites(copy):
    before = copy.read_bytes()
    with pytest.raises(desk.DeskError, match="already exists"):
        desk.start("practice", path=copy)
    assert copy.read_bytes() == before


@posix
def test_only_its_owner_can_read_a_run_or_its_fork(finished, tmp_path):
    assert [run.path.stat().st_mode & 0o777 for run in (finished, finished.fork(2, tmp_path / "b.desk"))] == [0o600] * 2


def _foreign_database(path):
    path.unlink()
    sql(path, "CREATE TABLE log (x)")


def _overwrite(path, at):
    data = bytearray(path.read_bytes())
    data[at : at + 2000] = b"\xff" * 2000
    path.write_bytes(data)


DAMAGE = {
    "empty": (lambda path: path.write_bytes(b""), "is empty"),
    "cut in its header": (lambda path: os.truncate(path, 40), "is truncated"),
    "cut in half": (lambda path: os.truncate(path, path.stat().st_size // 2), "is truncated"),
    "a byte short": (lambda path: os.truncate(path, path.stat().st_size - 1), "is truncated"),
    "a page overwritten": (lambda path: _overwrite(path, 4096), "is corrupted"),
    "a record overwritten": (
        lambda path: _overwrite(path, path.read_bytes().index(b"Fleet financing")),
        "is corrupted",
    ),
    "text": (lambda path: path.write_text("id: practice\n" * 20), "not a Funding Desk run"),
    "another database": (_foreign_database, "not a Funding Desk run"),
    "newer": (lambda path: sql(path, "PRAGMA user_version = 3"), "newer format"),
    "edited": (lambda path: sql(path, "UPDATE log SET record = replace(record, '150000', '150001')"), "changed"),
    "a record missing": (lambda path: sql(path, "DELETE FROM log WHERE seq = 50"), "missing"),
    "the last missing": (lambda path: sql(path, "DELETE FROM log WHERE seq = (SELECT max(seq) FROM log)"), "missing"),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_file_is_named_for_what_it_is_and_left_as_it_is(copy, how):
    damage, words = DAMAGE[how]
    damage(copy)
    before = copy.read_bytes()
    with pytest.raises(desk.DeskError, match=words):
        desk.resume(copy)
    assert copy.read_bytes() == before


def test_a_flipped_byte_is_refused_or_harmless(finished, copy):
    rng, sound, expected = random.Random(1), copy.read_bytes(), finished.session.packet()
    refused = 0
    for _ in range(150):
        data = bytearray(sound)
        data[rng.randrange(rng.choice([100, 4096 * 6, len(data)]))] ^= 1 << rng.randrange(8)
        copy.write_bytes(data)
        try:
            assert desk.resume(copy).session.packet() == expected
        except desk.DeskError:
            refused += 1
    assert refused > 30


def test_of_two_submitters_on_one_parent_exactly_one_wins(tmp_path):
    path = desk.start(case_file(tmp_path, days=15), path=tmp_path / "race.desk").path
    sessions, start = [desk.resume(path).session for _ in range(2)], threading.Barrier(2)

    def submit(place, parent):
        start.wait()
        return sessions[place].submit({"parent": parent, "actions": ["hold"] * (place + 1)})["status"]

    with ThreadPoolExecutor(2) as pool:
        for _ in range(12):
            parent = sessions[0].packet()["state_hash"]
            assert sorted(pool.map(submit, (0, 1), (parent, parent))) == ["accepted", "rejected"]
    assert desk.resume(path).verify()


def test_a_watcher_sees_only_whole_days_and_does_not_stop_the_writer(tmp_path):
    path = desk.start("practice", path=tmp_path / "live.desk").path
    watcher = desk.resume(path)
    code = "import desk, sys, scenarios.agents.sound as agents; agents.reference(desk.resume(sys.argv[1]).session)"
    seen = set()
    with subprocess.Popen([sys.executable, "-c", code, path], cwd=ROOT) as writer:
        while writer.poll() is None:
            state = play_of(watcher).state
            assert state.book.state_hash() == state.state_hash
            seen.add(state.book.clock[11:] if not state.finished else "09:00")
    assert (writer.returncode, seen, watcher.grade().qualified) == (0, {"09:00"}, True)


@posix
def test_a_killed_writer_loses_nothing_that_it_acknowledged():
    done = python("from tests.crashes.writers import crash; print(crash(12)['kills'])")
    assert (done.stdout, done.stderr) == ("12\n", "")


SUBMIT_UNDER = """
import os, resource, signal, sys, desk
from tests.support import played; played("practice")  # Import everything while that is still allowed.
run = desk.resume(sys.argv[1])
packet = run.session.packet()
{hardship}
try:
    run.session.submit({{"parent": packet["state_hash"], "actions": ["hold"], "answers": []}})
except desk.DeskError as error:
    print(error)
assert run.session.packet() == packet and run.session.read("REQ-1")["id"] == "REQ-1"
"""


@posix
def test_a_full_disk_gives_a_clear_error_and_leaves_the_run_as_it_was(tmp_path):
    path = desk.start("practice", path=tmp_path / "run.desk").path
    limit = "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    before = path.read_bytes()
    done = python(SUBMIT_UNDER.format(hardship=limit), path)
    assert (done.returncode, "the disk is full" in done.stdout) == (0, True), done.stderr
    assert (desk.resume(path).verify().ok, path.read_bytes()) == (True, before)


@posix
def test_a_read_only_folder_gives_a_clear_error_and_can_still_be_read():
    with tempfile.TemporaryDirectory() as folder:
        path = desk.start("practice", path=Path(folder, "run.desk")).path
        before = path.read_bytes()
        path.chmod(0o644)  # Another user reads it below.
        Path(folder).chmod(0o555)
        # Permissions do not bind root, so root stands down first.
        done = python(SUBMIT_UNDER.format(hardship="os.geteuid() or os.setuid(65534)"), path)
        Path(folder).chmod(0o755)
        assert (done.returncode, "read-only" in done.stdout) == (0, True), done.stderr
        assert path.read_bytes() == before
