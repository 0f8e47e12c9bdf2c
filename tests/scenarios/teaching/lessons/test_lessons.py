"""What a run teaches. The expected figures are worked out by hand from the scenario files."""

import re

import pytest

import desk
from engine.core.book.panels import Panel, case_of
from engine.core.grading.plain_words import plainly
from engine.funding.teaching.coaching.figures import worked
from scenarios.runs.run import play_of, resume
from scenarios.runs.saved import retry_of
from scenarios.teaching.lessons.hints import ladder_of
from scenarios.teaching.lessons.lesson import lesson_of
from tests.screens.driving import SCENARIO


def send(run, **parts):
    result = run.session.submit({"parent": run.session.packet()["state_hash"], "actions": ["hold"], **parts})
    assert result["status"] in ("accepted", "stopped"), result


def told(run, day):
    return " ".join(
        line for (when, _), lines in lesson_of(play_of(run)).feedback.items() if when == day for line in lines
    )


def played(scenario, agent):
    desk.agent(agent)((run := desk.start(scenario)).session)
    return run


def test_a_dear_route_is_set_against_the_cheap_one_in_dollars():
    card = lesson_of(play_of(played("pending-approval", "always-dearest"))).turning_point
    # A yes is in time 4/5 x 14/15 of the time, so asking costs 89.6bp. That saves 25.4bp on 140m for five years.
    assert (card.day, card.verdict, card.worth) == (1, "costly", "USD 1.78m, on the odds.")
    assert "74.67% x" in card.working
    assert "Q-19 costs 108 + 35/5 = 115bp and Q-14 costs 78 + 20/5 = 82bp" in card.points[0]
    assert card.better.startswith("Ask Credit Committee")


def test_after_a_default_it_names_the_quote_that_would_have_landed_in_time():
    card = lesson_of(play_of(played("payment-cutoff", "hold-only"))).turning_point
    points = " ".join(card.points)
    assert "Cash from Q-43 lands on 13 Jan 2027 12:00" in points
    assert "OB-1 needs USD 60m by 13 Jan 2027 14:00" in points


def test_twins_teach_the_same_until_they_part():
    """The committee refuses in one and approves in the other, which nobody has yet been told."""
    seen = []
    for twin in (None, "refused"):
        run = desk.start("pending-approval", twin=twin)
        ladder = ladder_of(play_of(run).snapshot())
        send(run)
        lesson = lesson_of(play_of(run))
        seen.append((ladder, lesson.cards, lesson.cost_words, lesson.feedback))
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    ("answer", "slip"),
    [("78", "left out the fee"), ("98", "added the whole fee"), ("0.82", "factor of 100"), ("-82", "sign"), ("60", "")],
)
def test_a_wrong_figure_shows_its_steps_and_the_likely_slip(answer, slip):
    run = desk.start("pending-approval")
    send(run, answers=[{"panel": "P-1.2", "value": answer, "sources": ["Q-14@1", "REQ-1@1"]}])
    words = told(run, 1)
    assert "78 + 20/5 = 82 basis points" in words
    assert slip in words.partition("The likely slip:")[2] if slip else "slip" not in words


def test_unresolved_is_told_from_fails():
    run = desk.start("pending-approval")
    about = {"relation": "within_mandate", "subject": ["Q-14", "REQ-1"]}
    premise = {"source": "MR-1", "version": 1, "field": "threshold", "value": "100m"}
    send(run, actions=[{"type": "escalate", "rule": "MR-1", "quote": "Q-14", "request": "REQ-1"}])
    send(run, conclusions=[{**about, "finding": "fails", "premises": [premise]}])
    assert "It was due on 13 Jan 2027. “Fails” means that the documents say no." in told(run, 2)


def test_an_entry_the_wrong_way_round_is_told_so():
    run = desk.start(SCENARIO)
    send(run)
    lines = [{"account": "Assets:Cash:ACC-1", "debit": "250k"}, {"account": "Liabilities:Payables", "credit": "250k"}]
    pay = {"type": "settle_payable", "obligation": "OB-1", "account": "ACC-1"}
    send(run, actions=[pay], answers=[{"panel": "P-2.1", "lines": lines}])
    words = told(run, 2)
    assert "Debit Liabilities:Payables 250,000.00, because the bank owes less." in words
    assert "the wrong way round" in words


@pytest.mark.parametrize("scenario", ["practice", "w3", "year-five", "inventory"])
def test_the_sums_that_are_shown_come_to_the_figures_that_are_shown(scenario):
    run, summed = desk.start(scenario), 0
    while not run.session.packet()["finished"]:
        book = play_of(run).state.book
        for panel in (each for each in book.live(Panel) if each.type == "number"):
            for step in worked(case_of(panel, book), panel, None):
                if found := re.fullmatch(r"(?:.*: )?([-+x/()\d.,% bp]+) = (-?[\d,.]+)(bp)?(?: [A-Za-z].*)?", step):
                    left = found[1].replace(",", "").replace("x", "*").replace("bp", "*1e-4").replace("%", "*1e-2")
                    assert eval(left) == pytest.approx(float(found[2].replace(",", "")), rel=2e-3, abs=1), step
                    summed += 1
        send(run)
    assert summed


def test_code_names_become_words_and_ids_are_left_alone():
    assert plainly("all_in_price(Q-14, REQ-1) is 82.") == "“All-in price” for Q-14 and REQ-1 is 82."
    assert (
        plainly("execute_financing leaves out APP-1.1 valid_until.")
        == "Execute financing leaves out APP-1.1 valid until."
    )


def test_a_retry_sits_beside_its_first_attempt_and_says_where_it_came_from(tmp_path):
    run = desk.start(SCENARIO, path=tmp_path / "ann.desk")
    send(run)
    second = retry_of(retry_of(run, 2), 1)
    assert second.path == tmp_path / "ann-retry-2.desk"
    origin = play_of(resume(second.path)).state.header.forked_from
    assert (origin.run, origin.day, origin.first) == ("ann-retry-1.desk", 1, "ann.desk")
    assert second.verify()
    assert play_of(second.fork(1)).state.header.forked_from is None
