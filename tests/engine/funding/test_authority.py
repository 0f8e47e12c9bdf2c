"""How the mandate sizes each kind of deal, and when asking again is of use."""

import pytest

from engine.funding import authority
from engine.funding.authority import Proposal
from tests.engine.funding.cases import ASK, LIQUIDITY, RELIEF, REQUEST, approval
from tests.engine.funding.edges import cents_around, steps, table_on

RULE = "MR-9.kind=mandate_rule; MR-9.action={action}; MR-9.threshold={{}}"
SIZES = [
    (LIQUIDITY, "Q-1", "draw_facility", 30_000_000),
    (RELIEF, "Q-1", "execute_collateral_agreement", 300_000),
    (RELIEF, "Q-2", "buy_protection", 200_000_000),
    (RELIEF, "Q-4", "execute_offset", 500_000_000),
]


@pytest.mark.parametrize(
    ("body", "quote", "edits", "caught"),
    [
        case
        for body, quote, action, size in SIZES
        for case in steps(body, quote, edit=RULE.format(action=action), gives=cents_around(size, True, False, False))
    ],
)
def test_a_rule_catches_only_a_deal_above_its_threshold(tmp_path, body, quote, edits, caught):
    book = table_on(tmp_path, body, edits, days=1).book
    assert authority.needs_approval(book, Proposal.of(book, book[quote])).holds == caught


@pytest.mark.parametrize(
    ("asked", "answer", "hopeless"),
    [
        ("150m", "amount: 149999999.99", True),
        ("150m", "amount: 150m", False),
        ("150m", "max_spread: 79.99bp", True),
        ("150m", "max_spread: 80bp", False),
        ("120m", "amount: 120m", False),
        ("120m", "amount: 119999999.99", True),
    ],
)
def test_asking_again_is_hopeless_only_after_an_answer_that_fell_short(tmp_path, asked, answer, hopeless):
    table = table_on(tmp_path, REQUEST + f"responses: [{{subject: [REQ-1, Q-1], {answer}}}]")
    table.send(ASK | {"amount": asked})
    book = table.book
    assert authority.is_hopeless(book, book["MR-1"], Proposal.of(book, book["Q-1"], book["REQ-1"])) == hopeless


def test_an_overdue_answer_is_expected_tomorrow(tmp_path):
    table = table_on(tmp_path, REQUEST + "responses: [{subject: [REQ-1, Q-1], after_days: 9}]")
    table.send(ASK)
    book = table.book
    assert authority.answer_expected(book, book["MR-1"], Proposal.of(book, book["Q-1"], book["REQ-1"])) == "2027-01-13"


@pytest.mark.parametrize(("rule", "allowed"), [("MR-1", True), ("MR-9", False)])
def test_an_approval_under_one_rule_does_not_serve_for_another(tmp_path, rule, allowed):
    edits = RULE.format(action="execute_financing").format("1bn")
    book = table_on(tmp_path, REQUEST + approval(rule=rule), edits, days=1).book
    assert authority.authorised(book, Proposal.of(book, book["Q-1"], book["REQ-1"])).holds == allowed
