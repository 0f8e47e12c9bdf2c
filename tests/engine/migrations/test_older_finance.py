"""A player under rules 1 is held only to what was right, and on the desk, at the time."""

import pytest

import desk
from engine.core.book.panels import Panel
from engine.core.session.play import Play
from engine.funding.documents import Limit, Statement
from engine.funding.domain import FUNDING
from engine.migrations.older_finance import FIGURES
from scenarios.agents.policy import DeskPolicy
from scenarios.runs.run import play_of
from tests.engine.migrations.fixtures import AS_REPORTED, RUNS, copied, log_of, opened
from tests.support import causes, rewrite_log


def failed(report):
    return {each["check"] for each in report.findings}


def right_then(name):
    return {each["id"] for each in AS_REPORTED[name]["checks"] if each["passed"] and each["id"].startswith("P-")}


@pytest.mark.parametrize("name", [each for each in RUNS if each.startswith("release-1")])
def test_no_answer_that_was_right_is_now_wrong(tmp_path, name):
    assert failed(opened(name, tmp_path).grade()) & right_then(name) == set()


@pytest.mark.parametrize(
    ("name", "questions"),
    [("release-1/w3-qualified.desk", {"P-3.1", "P-3.3", "P-3.4"}), ("release-1/year-five-flawed.desk", {"P-3.1"})],
)
def test_a_figure_that_was_right_under_the_older_finance_is_left_unmarked(tmp_path, name, questions):
    run = opened(name, tmp_path)
    assert questions <= right_then(name) & failed(Play(play_of(run).store, FUNDING).grade())
    assert questions.isdisjoint(each["id"] for each in run.grade().checks)


def test_a_mistake_that_owes_nothing_to_the_older_finance_is_still_marked(tmp_path):
    name, mistakes = "release-1/w3-flawed.desk", {"P-1.1", "P-1.2", "P-2.1", "P-2.4"}
    assert mistakes <= {each["check"] for each in AS_REPORTED[name]["findings"]} & failed(
        opened(name, tmp_path).grade()
    )


class WrongSums(DeskPolicy):
    def batch(self, session, packet):
        batch = super().batch(session, packet)
        batch["answers"] = [each | {"value": "7bn"} if "value" in each else each for each in batch["answers"]]
        return batch


def test_every_morning_after_resuming_is_marked_by_todays_finance(tmp_path):
    run = opened("format-1/desk-begun.desk", tmp_path)
    resumed_on = run.session.packet()["checkpoint"]
    WrongSums().play(run.session)
    later = (day.opening for day in play_of(run).days() if day.checkpoint > resumed_on)
    asked = {each.id for book in later for each in book.live(Panel) if each.ask in FIGURES}
    assert asked
    assert asked <= failed(run.grade())


def test_the_capital_minimum_does_not_bind_a_desk_that_never_had_it(tmp_path):
    """Every party is downgraded on the last morning, which takes the requirement past equity."""
    path, log = copied("release-1/w3-half.desk", tmp_path), log_of("release-1/w3-half.desk")
    days = log[0]["draw"]["days"]
    parties = [each["id"] for each in days[0]["documents"] if each["kind"] == "party"]
    days[-1]["amendments"] += [{"id": each, "fields": {"rating": "CCC"}} for each in parties]
    rewrite_log(path, log)
    run = desk.resume(path)
    desk.agent("reference")(run.session)
    book, report = play_of(run).state.book, run.grade()
    assert (book.only(Statement).headroom < 0, book.live(Limit)) == (True, [])
    assert ("limit_breached" in causes(report), report.qualified) == (False, True)


def test_a_limit_that_was_on_the_desk_still_binds(tmp_path):
    run = opened("format-1/desk-begun.desk", tmp_path)
    desk.agent("hold-only")(run.session)
    assert "limit_breached" in causes(run.grade())
