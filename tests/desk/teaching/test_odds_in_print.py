"""What commands and pages say of a decision under risk. `tests/teaching.py` works out the figures."""

import csv
import re

import pytest

import desk
from engine.core.batches.intake import parse_batch
from engine.core.grading.support import conclude
from engine.domains import book_of, domain_of
from engine.funding.grading import judge
from tests.teaching import depositor, hold, waits_on_day_one


@pytest.fixture
def said(command):
    def call(*arguments):
        status, out, _ = command(*arguments)
        assert status == 0
        return " ".join(re.sub(r"<[^>]+>", " ", out).split())

    return call


@pytest.mark.parametrize(
    ("twin", "luck", "cost"),
    [
        (None, "dear: it added USD 14,000", "Paid USD 20,000 = benchmark 2,300 + waste 3,700 + luck 14,000."),
        ("stays", "kind: it took USD 6,000", "Paid USD 0 = benchmark 2,300 + waste 3,700 - luck 6,000."),
    ],
)
def test_waiting_gets_one_verdict_and_one_sum_whatever_the_news(said, tmp_path, twin, luck, cost):
    waits_on_day_one(depositor(tmp_path), twin=twin, path="a.desk")
    for page in (said("review", "a.desk"), said("export", "a.desk", "--format", "html")):
        for words in ("expected to cost USD 3,700 more", "30% x 20,000 against 2,300", luck, cost):
            assert words in page
        assert ("Good luck does not make day 1 sound" in page) == (twin == "stays")
    assert cost in said("grade", "a.desk")


def test_a_sound_move_that_met_dear_news_is_told_so_with_its_sum(said, tmp_path):
    waits_on_day_one(depositor(tmp_path), twin="unlikely", path="a.desk")
    for page in (said("review", "a.desk"), said("export", "a.desk", "--format", "html")):
        assert "very move was sound" in page
        assert "5% x 20,000" in page
        assert "dear: it added USD 19,000 to the expected cost. The moves before it were sound" in page


@pytest.mark.parametrize(
    ("twin", "days", "words"),
    [
        ("bare", 1, "It is a gamble, however it comes out."),
        ("bare-stays", 1, "It is a gamble, however it comes out."),
        ("bare-stays", 2, "The gamble came off, and is still a gamble."),
        ("bare", 3, "The gamble failed."),
    ],
)
def test_a_gamble_is_a_gamble_however_it_ends(said, tmp_path, twin, days, words):
    hold(desk.start(depositor(tmp_path), twin=twin, path="a.desk"), days)
    review = said("review", "a.desk")
    assert "Turning point: day 1 (risky)" in review
    assert "The safe move was to draw USD 36m" in review
    assert words in review


def test_nothing_is_called_paid_before_it_is(said, tmp_path):
    hold(desk.start(depositor(tmp_path), path="a.desk"))
    report = said("grade", "a.desk")
    assert "Spent or still expected: USD 6,000 = benchmark 2,300 + waste 3,700 + luck 0." in report
    assert "Paid USD" not in report


@pytest.mark.parametrize(("cause", "words"), [("bound", "the solver reached its bound"), ("paths", "representative")])
def test_each_day_that_was_not_fully_judged_is_named_with_its_cause(said, tmp_path, monkeypatch, cause, words):
    monkeypatch.setattr(judge, "_unjudged", lambda today, *_: cause if today.outlook.book.checkpoint < 3 else None)
    waits_on_day_one(depositor(tmp_path), twin="unlikely", path="a.desk")
    review = said("review", "a.desk")
    assert "Days not fully judged: 1, 2." in review
    assert "very move was sound" not in review
    assert review.count(words) == said("export", "a.desk", "--format", "html").count(words) == 2
    assert re.search(f"Day 1, 2: Not fully judged: [^.]*{words}", said("grade", "a.desk"))


def test_the_mark_is_the_reward_and_comes_with_its_reasons(said, tmp_path):
    (folder := tmp_path / "class").mkdir()
    report = waits_on_day_one(depositor(tmp_path), twin="bare-stays", path=folder / "a.desk", label="Ana").grade()
    mark, (reason,) = f"{100 * report.reward:.1f}", [each for each in report.reasons if "unresolved" in each]
    assert report.reward < 1
    assert f"Mark {mark} of 100 NOT QUALIFIED" in said("grade", folder / "a.desk")
    assert f"Mark, of 100 {mark.removesuffix('.0')} " in said("export", folder / "a.desk", "--format", "html")
    printed = said("report", folder)
    assert f"Not qualified, mark {mark.removesuffix('.0')}" in printed
    assert reason in printed and reason in (folder / "report.html").read_text()
    with (folder / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert float(row["first_mark"]) == pytest.approx(100 * report.reward)
    assert reason in row["first_reasons"]
    paid, *parts = (float(row[f"first_cost_{each}"]) for each in ("paid", "benchmark", "waste", "luck"))
    assert paid == pytest.approx(sum(parts))


def test_the_action_that_decides_a_busy_day_comes_first_and_alone(said, tmp_path):
    bill = "  - {id: OB-1%d, kind: obligation, title: 'Fee; and tax, and more %d', type: client_payment, payee: PTY-2,"
    bills = "".join(bill % (each, each) + " amount: 1k, due: day 1 14:00}\n" for each in range(8))
    run = desk.start(depositor(tmp_path, ("documents:\n", f"documents:\n{bills}")), path="a.desk")
    best = run.session.read("hint")["actions"]
    assert len(best) == 9
    domain, book = domain_of("desk"), book_of(run.session.packet())
    batch = {"parent": run.session.packet()["state_hash"], "actions": [e for e in best if "OB-17" not in e.values()]}
    needs = {need for action in parse_batch(batch, domain).actions for need in action.needs(book)}
    run.session.submit(batch | {"conclusions": [conclude(each, book, domain) for each in needs]})
    why = run.review().moves[0]["why"]
    assert "The better move was to also pay USD 1,000.00 on “Fee; and tax, and more 7” (OB-17)" in why
    assert "OB-16" not in why
