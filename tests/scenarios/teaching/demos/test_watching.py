import shutil
import sqlite3
from contextlib import closing

import pytest

import desk
from engine.core.errors import DeskError
from scenarios.runs.run import play_of
from scenarios.teaching.demos.watching import Follower, recording_of
from tests.teaching import careful, case, financing, play_day, run_of


@pytest.fixture
def live(tmp_path):
    return desk.start(case(tmp_path), path=tmp_path / "live.desk")


def test_news_comes_once_for_each_change(live):
    follower = Follower(live.path)
    assert len(follower.news().chapters) == 1
    assert follower.news() is None
    play_day(live.session)
    assert [each.closed for each in follower.news().chapters] == [True, False]
    live.session.read("Q-2")
    assert follower.news().chapters[1].opened == ["Q-2"]


def test_following_takes_no_lock_and_writes_nothing(live):
    """An exclusive lock shuts out every SQLite reader, so a follower that gets through it is not one."""
    before = live.path.read_bytes()
    with closing(sqlite3.connect(live.path, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert Follower(live.path).news().title == "The repriced quote"
    assert live.path.read_bytes() == before


def test_a_write_that_never_committed_is_not_shown(live, tmp_path):
    play_day(live.session)
    killed = tmp_path / "killed.desk"
    with closing(sqlite3.connect(live.path, isolation_level=None)) as writer:
        writer.execute("PRAGMA cache_size = 1")  # So that the changes reach the file before the commit.
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("UPDATE log SET record = hex(zeroblob(20000))")
        for ending in ("", "-journal"):
            shutil.copyfile(f"{live.path}{ending}", f"{killed}{ending}")
    assert b"0" * 1000 in killed.read_bytes()
    assert len(Follower(killed).news().chapters) == 2


def test_a_file_that_is_not_there_yet_is_no_news_and_one_that_goes_is_an_error(tmp_path):
    follower = Follower(path := tmp_path / "later.desk")
    assert follower.news() is None
    run_of(case(tmp_path), careful, path=path)
    assert follower.news().over
    path.unlink()
    with pytest.raises(DeskError, match=r"later\.desk is not a run file, or is no longer there"):
        follower.news()


def test_a_bad_file_goes_by_its_own_name(tmp_path):
    (path := tmp_path / "essay.desk").write_text("x" * 200)
    with pytest.raises(DeskError) as raised:
        Follower(path).news()
    assert str(raised.value) == f"{path} is not a Funding Desk run file."


def test_a_protected_run_is_not_graded_until_its_claim_is_in(tmp_path):
    run = desk.start(case(tmp_path), protected=True)
    for action in (None, financing("Q-1@2"), None):
        play_day(run.session, action)
    assert run.session.packet()["finished"]
    sealed = recording_of(play_of(run))
    assert sealed.report is None
    assert [(each.score, each.findings) for each in sealed.chapters] == [(None, [])] * 3
    assert recording_of(play_of(run), abandoned=True).chapters[1].violated
    run.session.submit({"parent": run.session.packet()["state_hash"], "claim": "incomplete"})
    assert recording_of(play_of(run)).chapters[1].violated


def test_an_open_day_in_practice_gives_away_no_marks():
    """A booking is one open day, whose findings would be the answers."""
    run = desk.start("fac-6105")
    assert run.grade().findings
    assert recording_of(play_of(run)).chapters[0].findings == []
