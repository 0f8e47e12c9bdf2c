"""Every relation at its edge and one step to each side, at 09:00 on day 1."""

# ruff: noqa: E501 - each row of a table reads best on one line

import pytest

from engine.funding.relations import RELATIONS
from tests.engine.funding.cases import LIQUIDITY, RELIEF, REQUEST, approval, opinion
from tests.engine.funding.edges import cents_around, days_around, minutes_around, steps, table_on

HOLDS, FAILS, OPEN = "holds", "fails", "unresolved"
M = 1_000_000
APPROVED = REQUEST + approval()
ASKED = REQUEST + (
    "  - {id: ESC-1, kind: escalation, rule: MR-1, subject: [REQ-1, Q-1], amount: 150m, asked: day 0,\n"
    "     answer_due: day 2}\n"
)
COMING = LIQUIDITY + "  - {id: FL-1, kind: flow, at: day 2 10:00, account: ACC-1, amount: 10m}\n"
NETTING = RELIEF + opinion()
# Meridian holds LOT-2, which belongs to the provider.
HELD = LIQUIDITY + (
    "  - {id: CSA-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-1, threshold: 1bn,\n"
    "     minimum_transfer: 1bn, eligible: [cash, sovereign], account: ACC-1}\n"
    "  - {id: RP-1, kind: reuse_permission, grantor: PTY-2, lots: [LOT-2], decision: granted, valid_until: day 5}\n"
    "  - {id: SEC-1, kind: contingent_security, issuer: PTY-2, face: 20m, trigger: a downgrade}\n"
)
THEIRS = "LOT-2.title_holder=PTY-2; LOT-2.recognised=no; LOT-2.state=held; LOT-2.under=CSA-1; "
NO_BID, NO_REPO = "Q-4.status=withdrawn; ", "Q-2.status=withdrawn; "


def rule(body, question, edit, gives):
    return steps(body, question, edit=edit, gives=gives)


# fmt: off
CLIENT = [
    *rule(REQUEST, "meets_amount REQ-1 Q-1", "Q-1.capacity={}", cents_around(150 * M, FAILS, HOLDS, HOLDS)),
    *rule(REQUEST, "meets_amount REQ-1 Q-1", "REQ-1.currency={}", {"EUR": FAILS}),
    # Q-1 settles at 15:00 on day 2.
    *rule(REQUEST, "meets_deadline REQ-1 Q-1", "REQ-1.deadline={}", minutes_around(2, 15, FAILS, HOLDS, HOLDS)),
    # Q-1 costs 80bp + 20bp / 5 = 84bp.
    *rule(REQUEST, "within_price_limit REQ-1 Q-1", "REQ-1.price_limit={}", {"83.99bp": FAILS, "84bp": HOLDS, "84.01bp": HOLDS}),
    *rule(REQUEST, "form_permitted REQ-1 Q-1", "REQ-1.forms={}", {"[club_loan]": HOLDS, "[term_loan]": FAILS}),
    *rule(REQUEST, "form_permitted REQ-1 Q-1", "REQ-1.classification={}", {"debt": HOLDS, "hybrid": FAILS}),
]
AUTHORITY = [
    *rule(REQUEST, "approval_required REQ-1 Q-1", "REQ-1.amount={}", cents_around(100 * M, FAILS, FAILS, HOLDS)),
    *rule(REQUEST, "within_mandate REQ-1 Q-1", "REQ-1.amount={}", cents_around(100 * M, HOLDS, HOLDS, FAILS)),
    *rule(REQUEST, "approval_required REQ-1 Q-2", "MR-1.forms={}", {"[club_loan]": FAILS, "": HOLDS}),
    *rule(REQUEST, "approval_required REQ-1 Q-1", "MR-1.action={}", {"draw_facility": FAILS}),
    *rule(REQUEST, "approval_required Q-1", "Q-1.request=REQ-1; REQ-1.amount={}", {"100m": FAILS, "101m": HOLDS}),
    # At 1.25 dollars to the euro, the threshold is 80m euros.
    *rule(REQUEST, "approval_required REQ-1 Q-1", "Q-1.currency=EUR; Q-1.usd_per_unit=1.25; REQ-1.amount={}", cents_around(80 * M, FAILS, FAILS, HOLDS)),
    *rule(REQUEST, "within_mandate REQ-1 Q-2", "MAN-1.excludes={}", {"[sell_asset]": HOLDS, "[execute_financing]": FAILS}),
    *rule(APPROVED, "approval_effective REQ-1 Q-1", "APP-1.amount={}", cents_around(150 * M, FAILS, HOLDS, HOLDS)),
    *rule(APPROVED, "approval_effective REQ-1 Q-1", "APP-1.valid_until={}", days_around(1, FAILS, HOLDS, HOLDS)),
    *rule(APPROVED, "approval_effective REQ-1 Q-1", "APP-1.valid_from={}", days_around(1, HOLDS, HOLDS, FAILS)),
    *rule(APPROVED, "approval_effective REQ-1 Q-1", "APP-1.max_spread={}", {"79.99bp": FAILS, "80bp": HOLDS, "80.01bp": HOLDS}),
    *rule(APPROVED, "approval_effective REQ-1 Q-1", "APP-1.{}", dict.fromkeys(("decision=revoked", "entity=PTY-8", "action=sell_asset", "subject=[Q-1]"), FAILS)),
    *rule(ASKED, "within_mandate REQ-1 Q-1", "ESC-1.subject={}", {"[REQ-1, Q-1]": OPEN, "[REQ-1, Q-2]": FAILS}),
    # Q-1 takes a day and the deadline is on day 4, so day 3 is the last day to trade.
    *rule(REQUEST, "approval_in_time REQ-1 Q-1", "MR-1.answer_days={}", {"1": OPEN, "2": OPEN, "3": FAILS}),
    *rule(ASKED, "approval_in_time REQ-1 Q-1", "ESC-1.answer_due={}", days_around(3, OPEN, OPEN, FAILS)),
    *rule(REQUEST, "approval_in_time REQ-1 Q-1", "Q-1.expires={}", minutes_around(2, 9, FAILS, OPEN, OPEN)),
    *rule(REQUEST, "approval_in_time REQ-1 Q-1", "{}", {"MR-1.approver=": FAILS, "MAN-1.excludes=[execute_financing]": FAILS}),
    *rule(APPROVED, "approval_in_time REQ-1 Q-1", "APP-1.{}", {"amount=150m": HOLDS, "amount=1m": OPEN, "decision=refused": FAILS}),
    *rule(APPROVED, "approval_in_time REQ-1 Q-1", "APP-1.decision=refused; APP-1.{}", {"entity=PTY-8": OPEN, "subject=[Q-1]": OPEN}),
]
RESOURCES = [
    *rule(REQUEST, "quote_executable Q-1", "Q-1.expires={}", minutes_around(1, 9, FAILS, HOLDS, HOLDS)),
    *rule(REQUEST, "quote_executable Q-1", "Q-1.{}", {"capacity=0": FAILS, "capacity=0.01": HOLDS, "status=indicative": FAILS}),
    *rule(LIQUIDITY, "cash_available OB-1 ACC-1", "OB-1.amount={}", cents_around(40 * M, HOLDS, HOLDS, FAILS)),
    *rule(COMING, "cash_available OB-1 ACC-1", "FL-1.amount={}", cents_around(10 * M, FAILS, HOLDS, HOLDS)),
    *rule(COMING, "cash_available OB-1 ACC-1", "FL-1.at={}", minutes_around(2, 14, HOLDS, HOLDS, FAILS)),
    *rule(LIQUIDITY, "cash_available OB-2 ACC-3", "ACC-3.restricted_until={}", days_around(2, HOLDS, HOLDS, FAILS)),
    *rule(LIQUIDITY, "cash_available OB-2 ACC-2", "OB-2.due={}", minutes_around(2, 11, FAILS, HOLDS, HOLDS)),
    *rule(LIQUIDITY, "cash_available OB-2 ACC-2", "ACC-2.restricted_until=day 2; ACC-2.transfer={}", {"T+0 15:00": HOLDS, "T+0 15:01": FAILS}),
]
ASSETS = [
    *rule(HELD, "has_title LOT-2", "{}", {"": HOLDS, THEIRS: FAILS}),
    *rule(HELD, "recognised LOT-2", "{}", {"": HOLDS, THEIRS: FAILS}),
    *rule(HELD, "issued SEC-1", "SEC-1.issued={}", {"yes": HOLDS, "no": FAILS}),
    *rule(HELD, "has_title SEC-1", "SEC-1.issued={}", {"yes": FAILS}),
    *rule(HELD, "reuse_permitted LOT-2", THEIRS + "RP-1.valid_until={}", days_around(1, FAILS, HOLDS, HOLDS)),
    *rule(HELD, "reuse_permitted LOT-2", THEIRS + "RP-1.{}", {"decision=requested": OPEN, "decision=refused": FAILS, "grantor=PTY-6": FAILS, "lots=[LOT-1]": FAILS}),
    *rule(HELD, "reuse_permitted LOT-2", THEIRS + "RP-1.decision=refused; CSA-1.reuse=yes; LOT-2.state={}", {"held": HOLDS, "offered": FAILS}),
    *rule(HELD, "collateral_eligible LOT-2 CSA-1", "{}", {"": HOLDS, "CSA-1.eligible=[cash]": FAILS, "LOT-2.issuer=PTY-1": FAILS, "LOT-2.issuer=PTY-2": HOLDS, THEIRS + "LOT-2.issuer=PTY-2": FAILS}),
    # Basel recognises sovereign paper down to BB-.
    *rule(HELD, "collateral_eligible LOT-2 CSA-1", "LOT-2.rating={}", {"BB": HOLDS, "BB-": HOLDS, "B+": FAILS}),
    *rule(HELD, "collateral_eligible LOT-2 Q-2", "Q-2.haircuts={}", {"{sovereign: 2%}": HOLDS, "{corporate: 2%}": FAILS}),
    *rule(LIQUIDITY, "monetisable LOT-2 OB-1", NO_REPO + "OB-1.due={}", minutes_around(2, 11, FAILS, HOLDS, HOLDS)),
    *rule(LIQUIDITY, "monetisable LOT-2 OB-1", NO_REPO + "Q-4.capacity={}", cents_around(20 * M, FAILS, HOLDS, HOLDS)),
    *rule(LIQUIDITY, "monetisable LOT-2 OB-1", NO_REPO + "Q-4.price={}", {"0": FAILS, "0.00000005": HOLDS}),
    # The repo lends 20m less 2%.
    *rule(LIQUIDITY, "monetisable LOT-2 OB-1", NO_BID + "Q-2.capacity={}", cents_around(19_600_000, FAILS, HOLDS, HOLDS)),
    *rule(HELD, "monetisable LOT-2 OB-1", THEIRS + "{}", {"": HOLDS, NO_REPO: FAILS}),
    *rule(HELD, "monetisable LOT-2 OB-1", "LOT-2.state={}", {"pledged": FAILS}),
]
RISK = [
    *rule(NETTING, "netting_enforceable NS-1 NS-2", "OP-2.valid_until={}", days_around(1, FAILS, HOLDS, HOLDS)),
    *rule(NETTING, "netting_enforceable NS-1 NS-2", "OP-2.valid_from={}", days_around(1, HOLDS, HOLDS, FAILS)),
    *rule(NETTING, "netting_enforceable NS-1 NS-2", "OP-2.conclusion={}", {"draft": OPEN, "not_enforceable": FAILS}),
    *rule(NETTING, "netting_enforceable NS-1 NS-2", "{}", dict.fromkeys(("NS-2.counterparty=PTY-7", "NS-2.products=[repo]", "NS-2.place=Tokyo", "OP-2.agreements=[NS-1]", "OP-2.parties=[PTY-2]"), FAILS)),
    # The swap runs for twenty years from day 1.
    *rule(RELIEF, "hedge_covers Q-2 SW-1", "Q-2.years={}", {"19": FAILS, "20": HOLDS, "21": HOLDS}),
    *rule(RELIEF, "hedge_covers Q-2 SW-1", "Q-2.years=20; Q-2.{}", {"risk=note_price": FAILS, "reference_entity=PTY-7": FAILS}),
    *rule(RELIEF, "curve_applies CV-3 PTY-2", "CV-3.{}", {"party=PTY-2": HOLDS, "party=PTY-7": FAILS, "role=issuer": FAILS}),
    *rule(RELIEF, "curve_applies CV-5 LOT-1", "{}", {"": HOLDS}),
    *rule(LIQUIDITY, "curve_applies CV-4 OB-1", "{}", {"": HOLDS}),
    *rule(HELD, "wrong_way LOT-2 CSA-1", "{}", {"": FAILS, "LOT-2.issuer=PTY-2": HOLDS, "PTY-7.group=Corvane Bank": HOLDS}),
]
# fmt: on


def finding(tmp_path, body, question, edits):
    name, *subject = question.split()
    return RELATIONS[name].find(table_on(tmp_path, body, edits, days=1).book, subject)


@pytest.mark.parametrize(("body", "question", "edits", "verdict"), [*CLIENT, *AUTHORITY, *RESOURCES, *ASSETS, *RISK])
def test_a_relation_turns_at_its_edge(tmp_path, body, question, edits, verdict):
    assert finding(tmp_path, body, question, edits).verdict == verdict


# fmt: off
EVIDENCE = [
    *rule(REQUEST, "within_price_limit REQ-1 Q-1", "REQ-1.price_limit={}", {"79.99bp": "price_limit spread", "80bp": "fee price_limit spread"}),
    *rule(REQUEST, "within_price_limit REQ-1 Q-2", "{}", {"": "price_limit spread"}),
    *rule(COMING, "cash_available OB-1 ACC-1", "OB-1.amount={}", {"40m": "amount balance", "50m": "amount amount at balance", "51m": "amount balance"}),
    *rule(LIQUIDITY, "cash_available OB-2 ACC-3", "ACC-3.restricted_until={}", {"day 1": "amount balance", "day 2": "amount balance due restricted_until"}),
    *rule(REQUEST, "approval_in_time REQ-1 Q-1", "Q-1.expires=day 1 16:00; MR-1.answer_days={}", {"2": "answer_days expires", "3": "answer_days deadline settlement"}),
    *rule(REQUEST, "within_mandate REQ-1 Q-1", "{}", {"": "amount form forms threshold"}),
    *rule(APPROVED, "within_mandate REQ-1 Q-1", "{}", {"APP-1.entity=PTY-8": "entity"}),
    *rule(REQUEST, "approval_effective REQ-1 Q-2", "{}", {"": "threshold"}),
    *rule(HELD, "wrong_way LOT-2 CSA-1", "{}", {"": "issuer", "LOT-2.issuer=PTY-2": "counterparty issuer", "PTY-7.group=Corvane Bank": "counterparty group group issuer"}),
    *rule(HELD, "recognised LOT-1", "OP-1.conclusion={}", {"stays_recognised": "conclusion | recognised", "derecognised": "recognised"}),
    *rule(LIQUIDITY, "already_paid OB-2", "OB-2.reference={}", {"Matter 7": "reference", "": "status"}),
    *rule(REQUEST, "capital_sufficient REQ-1 Q-1", "{}", {"": "amount headroom"}),
]
# fmt: on


@pytest.mark.parametrize(("body", "question", "edits", "fields"), EVIDENCE)
def test_a_finding_rests_on_the_fields_that_decide_it_and_no_others(tmp_path, body, question, edits, fields):
    sets = finding(tmp_path, body, question, edits).because
    assert " | ".join(sorted(" ".join(sorted(name for _, name in each)) for each in sets)) == fields
