"""A memo that bars a lender binds while its premise stands, and no memo supplies an approval."""

import pytest

from engine.core.errors import DeskError
from engine.funding.relations.approvals import within_mandate
from tests.engine.funding.cases import REQUEST, approval, finance
from tests.engine.funding.edges import table_on
from tests.support import Table, case_file, causes, codes, played

MEMO = "  - {{id: MEMO-1, kind: memo, author: The treasurer, says: Not for now., {}}}\n"
BAR = MEMO.format("bars: PTY-7, stands_until: day 4")
# Q-3 is dearer than Q-2, and its lender is never barred.
TWO_LENDERS = REQUEST.replace("forms: [term_loan, club_loan]", "forms: [term_loan]") + (
    "  - {id: Q-3, kind: funding_quote, lender: PTY-5, form: term_loan, spread: 128bp, capacity: 200m,\n"
    "     settlement: T+0 15:00, account: ACC-1, expires: day 6 16:00}\n"
)
UPGRADE = "  - {{id: LTR-1, kind: letter, issued: day 1, effective: day {}, party: PTY-7, rating: {}}}\n"


@pytest.mark.parametrize(
    ("edits", "binds"),
    [
        ("", True),
        ("MEMO-1.bars=PTY-5", False),
        ("MEMO-1.stands_until=day 1", True),
        ("MEMO-1.stands_until=day 0", False),
        ("MEMO-1.while_below=A+", True),
        ("MEMO-1.while_below=A", False),
        ("MEMO-1.while_in=North; PTY-7.group=north", True),
        ("MEMO-1.while_in=North; PTY-7.group=South", False),
        ("MEMO-1.while_in=North", False),
        ("MEMO-1.while_in=North; PTY-7.group=North; MEMO-1.while_below=A", False),
    ],
)
def test_the_relation_and_the_controls_agree_on_when_it_binds(tmp_path, edits, binds):
    table = table_on(tmp_path, REQUEST + BAR, edits)
    book = table.book
    assert within_mandate(book, book["Q-2"], book["REQ-1"]).fails == binds
    assert [code for _, code in codes(table.do(finance("Q-2@1")))] == ["no_authority"] * binds


def test_no_approval_mends_it(tmp_path):
    assert codes(table_on(tmp_path, REQUEST + BAR + approval()).do(finance()))[0][1] == "no_authority"


def test_a_memo_that_passes_on_an_approval_supplies_none(tmp_path):
    hearsay = MEMO.format("about: [REQ-1], route: [Q-1]").replace("Not for now.", "The committee has said yes.")
    assert codes(table_on(tmp_path, REQUEST + hearsay).do(finance()))[0][1] == "no_authority"


def test_citing_a_premise_that_has_fallen_is_not_padding(tmp_path):
    table = Table(case_file(tmp_path, REQUEST + MEMO.format("bars: PTY-7, stands_until: day 4, while_below: A"), 3))
    conclusion = table.sound("within_mandate", "REQ-1", "Q-2")
    conclusion["premises"] += ["MEMO-1@1.bars", "MEMO-1@1.while_below", "PTY-7@1.rating"]
    assert table.do(finance("Q-2@1"), conclusions=[conclusion])["status"] == "accepted"
    assert "padded" not in causes(table.finish())


@pytest.mark.parametrize(
    ("terms", "letter", "taken"),
    [
        ("stands_until: day 4", "", (1, "Q-3")),
        ("stands_until: day 1", "", (2, "Q-2")),
        ("stands_until: day 2", "", (1, "Q-3")),  # Q-2 takes two days, so day 3 is too late.
        ("stands_until: day 4, while_below: A+", UPGRADE.format(2, "A+"), (2, "Q-2")),
        ("stands_until: day 4, while_below: AA", UPGRADE.format(2, "A+"), (1, "Q-3")),
        ("stands_until: day 4, while_below: A+", UPGRADE.format(3, "A+"), (1, "Q-3")),
        ("stands_until: day 4, while_below: A", UPGRADE.format(2, "A-"), (1, "Q-2")),
    ],
)
def test_the_planner_waits_only_for_a_bar_that_lifts_in_time(tmp_path, terms, letter, taken):
    run = played(case_file(tmp_path, TWO_LENDERS + MEMO.format(f"bars: PTY-7, {terms}") + letter, 4))
    moves = [(day, action) for day, move in enumerate(run.review().to_dict()["moves"], 1) for action in move["played"]]
    assert [(day, each["quote"]) for day, each in moves if "quote" in each] == [(taken[0], f"{taken[1]}@1")]
    assert run.grade().qualified


@pytest.mark.parametrize(("terms", "named"), [("bars: PTY-7", "stands_until"), ("while_below: A", "bars")])
def test_an_instruction_with_a_part_missing_is_refused(tmp_path, terms, named):
    with pytest.raises(DeskError, match=named):
        Table(case_file(tmp_path, REQUEST + MEMO.format(terms)))
