"""What rules 2 write into a draw, and the papers that gain terms under them."""

import pytest

import desk
from engine.domains import book_of
from engine.funding.documents import Conventions, Limit, RuleExtract
from engine.funding.finance import ledger, limits
from engine.funding.questions import MEASURES, wording
from engine.funding.relations import RELATIONS
from scenarios.runs.run import play_of
from tests.engine.funding.finance.markets import MARGIN, at, bonds, document, opening, started, step


def test_an_authors_own_convention_stands(tmp_path):
    book = opening(tmp_path, "\n  - {id: CONV-1, posts_marks: no}")
    assert book.only(Conventions).full_exposure
    assert ledger.MARKED not in step(book, CV_5=at(0.01)).tomorrow.balances


@pytest.mark.parametrize(("rules", "millions"), [(1, []), (2, [5.651])])
def test_the_capital_minimum_is_always_a_limit(tmp_path, rules, millions):
    book = opening(tmp_path, rules=rules, equity="130m")  # The illustration needs 135.651m.
    assert [round(limits.excess(book, each) / 1e8, 3) for each in book.live(Limit)] == millions


@pytest.mark.parametrize("seed", [None, 4])
def test_a_scenarios_own_minimum_takes_the_place_of_the_usual_one(seed):
    (limit,) = play_of(desk.start("base-book", seed=seed, rules=2)).state.book.live(Limit)
    assert limit.applies_from > "2027-01-15"


def test_every_rewording_finds_the_words_that_it_replaces():
    for name, (words, _) in (wording._FULL_EXPOSURE | wording._POSTED_MARKS).items():
        assert MEASURES[name].question.count(words) == 1


@pytest.mark.parametrize(
    ("purposes", "verdict"), [({}, "holds"), ({"purposes": "[repo, sale]"}, "holds"), ({"purposes": "[sale]"}, "fails")]
)
def test_a_permission_to_reuse_serves_only_its_purposes(tmp_path, purposes, verdict):
    held = bonds(title_holder="PTY-2", recognised="no", state="held", under="CSA-1")
    terms = {"grantor": "PTY-2", "lots": "[LOT-2]", "decision": "granted", "valid_until": "day 9"}
    book = opening(tmp_path, MARGIN + held + document("RP-1", "reuse_permission", **terms, **purposes))
    found = RELATIONS["reuse_permitted"].find(book, ["LOT-2"])
    assert found.verdict == verdict
    assert all(("RP-1", "purposes") in each for each in found.because)
    assert RELATIONS["has_title"].find(book, ["LOT-2"]).fails


def test_a_packet_shows_whether_each_rule_extract_is_in_force(tmp_path):
    extracts = (
        document("RULE-6", "rule", source="A draft", in_force="day 2")
        + document("RULE-7", "rule", source="An old rule", in_force="2019-12-15", superseded_on="day 2")
        + document("RULE-8", "rule", source="An older rule", superseded_on="day 1")
    )
    session = started(tmp_path, extracts).session
    rules = book_of(session.packet()).live(RuleExtract)
    assert [each.id for each in rules if not each.in_force_on("2027-01-11")] == ["RULE-6", "RULE-8"]
    assert [each.id for each in rules if not each.in_force_on("2027-01-12")] == ["RULE-7", "RULE-8"]
    assert all("in_force" in session.read(f"RULE-{number}")["fields"] for number in range(1, 6))
