"""Each of the bank's controls at its edge and one step to each side."""

# ruff: noqa: E501 - each row of a table reads best on one line

import pytest

from tests.engine.funding.cases import ASK, LIQUIDITY, RELIEF, REQUEST, finance, opinion, pay
from tests.engine.funding.edges import cents_around, days_around, minutes_around, steps, table_on

M, OK = 1_000_000, ""
DRAW = {"type": "draw_facility", "quote": "Q-1@1", "amount": "10m"}
REPO = {"type": "allocate_repo", "quote": "Q-2@1", "lots": ["LOT-2"]}
SELL = {"type": "sell_asset", "quote": "Q-4@1", "lot": "LOT-2"}
MOVE = {"type": "transfer_cash", "account": "ACC-2", "to": "ACC-1", "amount": "25m"}
MEET = {"type": "meet_margin_call", "obligation": "OB-3", "lot": "LOT-2"}
SWAP = {"type": "substitute_collateral", "agreement": "CSA-1", "lot": "LOT-2"}
NET = {"type": "consolidate_netting", "netting_set": "NS-2", "into": "NS-1"}
MARGIN = {"type": "execute_collateral_agreement", "quote": "Q-1@1"}
REFUSE = {"type": "decline", "subject": ["OB-2"], "because": "already_paid"}
CALLED = LIQUIDITY + (
    "  - {id: CSA-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-1, threshold: 1bn,\n"
    "     minimum_transfer: 1bn, eligible: [cash, sovereign], account: ACC-1}\n"
    "  - {id: OB-3, kind: obligation, type: margin_call, payee: PTY-2, amount: 1m, due: day 2 12:00, under: CSA-1}\n"
    "  - {id: LOT-3, kind: lot, issuer: PTY-7, asset_class: sovereign, rating: AA, face: 20m, price: 100,\n"
    "     maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}\n"
)
TWO_MARGINED = (
    RELIEF
    + opinion()
    + "".join(
        f"  - {{id: CSA-{n}, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-{n}, threshold: 1bn,\n"
        "     minimum_transfer: 1bn, account: ACC-1}\n"
        for n in (1, 2)
    )
)
POSTED = "LOT-2.state=posted; LOT-2.under=CSA-1; "
HELD = "LOT-2.title_holder=PTY-2; LOT-2.recognised=no; LOT-2.state=held; LOT-2.under=CSA-1; "
OFFERED = "LOT-3.title_holder=PTY-2; LOT-3.recognised=no; LOT-3.state=offered; LOT-3.under=CSA-1; "


def control(body, actions, edit, gives):
    return steps(body, actions, edit=edit, gives=gives)


def ceiling(action):
    return f"MR-9.kind=mandate_rule; MR-9.action={action}; MR-9.threshold={{}}"


# fmt: off
CONTROLS = [
    *control(REQUEST, [finance("Q-2@1")], "Q-2.capacity={}", cents_around(150 * M, "no_capacity", OK, OK)),
    *control(REQUEST, [finance("Q-2@1")], "Q-2.expires={}", minutes_around(1, 9, "quote_dead", OK, OK)),
    *control(REQUEST, [finance()], "MR-1.threshold={}", cents_around(150 * M, "no_authority", OK, OK)),
    *control(REQUEST, [finance(amount="100m")], "{}", {"": "no_authority"}),
    # The fee is 20bp of 150m.
    *control(REQUEST, [finance()], "MR-1.threshold=1bn; ACC-1.balance={}", cents_around(300_000, "no_cash", OK, OK)),
    *control(REQUEST, [finance("Q-2@1")], "REQ-1.forms=[relending]; Q-2.form=relending; ACC-1.balance={}", cents_around(150 * M, "no_cash", OK, OK)),
    *control(REQUEST, [ASK], "MR-1.approver={}", {"": "no_authority", "The board": OK}),
    *control(LIQUIDITY, [DRAW, DRAW], "Q-1.capacity={}", cents_around(20 * M, "no_capacity", OK, OK)),
    *control(LIQUIDITY, [DRAW, DRAW], ceiling("draw_facility"), cents_around(20 * M, "no_authority", OK, OK)),
    # The repo lends 20m less 2%, and so does the collateral agreement count it.
    *control(LIQUIDITY, [REPO], "Q-2.issuer_limit={}", cents_around(19_600_000, "concentration", OK, OK)),
    *control(LIQUIDITY, [REPO], "Q-2.capacity={}", cents_around(19_600_000, "no_capacity", OK, OK)),
    *control(LIQUIDITY, [REPO], "{}", {"LOT-2.issuer=PTY-1": "ineligible", "LOT-2.state=pledged": "encumbered"}),
    *control(CALLED, [MEET], "OB-3.amount={}", cents_around(19_600_000, OK, OK, "short_collateral")),
    *control(CALLED, [MEET], "{}", {"CSA-1.eligible=[cash]": "ineligible", HELD: OK, POSTED: "encumbered", HELD + "LOT-2.under=OB-1": "no_title"}),
    *control(LIQUIDITY, [SELL], "Q-4.capacity={}", cents_around(20 * M, "no_capacity", OK, OK)),
    *control(LIQUIDITY, [SELL], ceiling("sell_asset"), cents_around(20 * M, "no_authority", OK, OK)),
    *control(LIQUIDITY, [SELL], "Q-4.lot={}", {"LOT-1": "out_of_scope"}),
    *control(LIQUIDITY, [MOVE], "ACC-2.balance={}", cents_around(25 * M, "no_cash", OK, OK)),
    *control(LIQUIDITY, [pay("OB-1")], "ACC-1.balance={}", cents_around(50 * M, "no_cash", OK, OK)),
    *control(LIQUIDITY, [pay("OB-2", "ACC-3")], "ACC-3.restricted_until={}", days_around(1, OK, OK, "restricted")),
    *control(LIQUIDITY, [pay("OB-2", "ACC-2")], "ACC-2.payments={}", {"no": "restricted", "yes": OK}),
    *control(LIQUIDITY, [pay("OB-2"), REFUSE], "{}", {"": "already_closed"}),
    *control(CALLED, [SWAP], POSTED + "ACC-1.balance={}", cents_around(19_600_000, "no_cash", OK, OK)),
    *control(CALLED, [SWAP], "{}", {"": "encumbered", POSTED + "LOT-2.under=OB-1": "encumbered", HELD + "LOT-2.state=offered": "encumbered", HELD + "ACC-1.balance=0": OK}),
    *control(CALLED, [SWAP | {"replacement": "LOT-3"}], POSTED + "ACC-1.balance=0; LOT-3.face={}", {"19999999": "short_collateral", "20m": OK, "20000001": OK}),
    *control(CALLED, [SWAP | {"replacement": "LOT-3"}], HELD + "{}", {"": "no_title", OFFERED: OK, OFFERED + "LOT-3.under=OB-1": "no_title", OFFERED + "LOT-3.state=held": "no_title"}),
    *control(RELIEF + opinion(), [NET, NET], "{}", {"": "already_closed"}),
    *control(RELIEF + opinion(), [MARGIN, NET], "{}", {"": OK}),
    *control(TWO_MARGINED, [NET], "{}", {"": "already_margined"}),
]
# fmt: on


@pytest.mark.parametrize(("body", "actions", "edits", "code"), CONTROLS)
def test_a_control_turns_at_its_edge(tmp_path, body, actions, edits, code):
    result = table_on(tmp_path, body, edits, days=1).send(*actions)
    assert [(each["kind"], each["code"]) for each in result["errors"]] == ([("control", code)] if code else [])


@pytest.mark.parametrize(
    ("edits", "arrives"),
    list(steps(edit="Q-1.settlement=T+0 {}", gives={"10:59": "11", "11:00": "11", "11:01": "12"})),
)
def test_a_transfer_funded_at_its_window_still_leaves_today(tmp_path, edits, arrives):
    table = table_on(tmp_path, LIQUIDITY, f"{edits}; Q-1.account=ACC-2; ACC-2.transfer=T+0 11:00")
    table.send(DRAW, MOVE | {"amount": "35m"})
    assert table.fields("FL-1.2")["at"] == f"2027-01-{arrives}T11:00"


@pytest.mark.parametrize(("settlement", "errors"), [("T+0 17:00", []), ("T+1 09:00", ["no_cash"])])
def test_a_drawing_can_be_repaid_from_the_day_after_it_arrives(tmp_path, settlement, errors):
    table = table_on(tmp_path, LIQUIDITY, f"OB-1.fatal=no; Q-1.settlement={settlement}")
    table.send(DRAW)
    result = table.send({"type": "repay_facility", "obligation": "OB-1.1", "account": "ACC-1"})
    assert [each["code"] for each in result["errors"]] == errors


@pytest.mark.parametrize(("subject", "status"), [(["REQ-1"], "declined"), (["REQ-1", "Q-1"], "open")])
def test_declining_one_route_leaves_the_request_open(tmp_path, subject, status):
    table = table_on(tmp_path, REQUEST)
    table.send({"type": "decline", "subject": subject, "because": "meets_deadline"})
    assert table.fields("REQ-1")["status"] == status


def test_a_decline_must_cite_a_relation_that_fits_its_subject(tmp_path):
    result = table_on(tmp_path, LIQUIDITY).send(REFUSE | {"because": "meets_deadline"})
    assert [each["kind"] for each in result["errors"]] == ["format"]


@pytest.mark.parametrize(("edits", "account"), [(HELD, "ACC-1"), (POSTED, None)])
def test_a_substitution_brings_cash_in_only_for_a_lot_that_we_held(tmp_path, edits, account):
    table = table_on(tmp_path, CALLED, edits)
    table.send(SWAP)
    assert table.fields("FL-1.1").get("account") == account
