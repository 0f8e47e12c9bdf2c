import pytest

from engine.funding.documents import Flow
from tests.engine.funding.cases import LIQUIDITY, pay
from tests.support import Table, case_file, causes, codes, violations

DRAW = {"type": "draw_facility", "quote": "Q-1@1", "amount": "18m"}
REPO = {"type": "allocate_repo", "quote": "Q-2@1", "lots": ["LOT-2"]}


@pytest.fixture
def desk(tmp_path):
    return Table(case_file(tmp_path, LIQUIDITY, days=6))


def timeline(result):
    return [(each["at"][11:], each["type"]) for each in result["receipts"]]


@pytest.mark.parametrize(
    "action",
    [{"type": "sell_asset", "quote": "Q-3@1", "lot": "LOT-1"}, {**REPO, "lots": ["LOT-2", "LOT-1"]}],
    ids=["sold", "pledged"],
)
def test_u_is_on_the_balance_sheet_and_cannot_be(desk, action):
    assert desk.fields("LOT-1")["recognised"] is True
    assert codes(desk.do(action)) == [("control", "no_title")]
    assert desk.fields("LOT-2")["state"] == "free"


def test_a_draw_at_four_does_not_fund_a_payment_at_two(desk):
    desk.hold()
    result = desk.do(DRAW, pay("OB-1"), pay("OB-2"))
    assert result["status"] == "stopped"
    assert timeline(result) == [("09:00", "borrowed"), ("09:00", "paid"), ("14:00", "fatal_cutoff")]
    # The invoice settled before the cutoff and stands. The drawing never arrived.
    assert (desk.fields("OB-2")["status"], desk.fields("OB-1")["status"]) == ("paid", "open")
    assert desk.balance("Liabilities:ShortTerm") == "0.00"
    packet = desk.session.packet()
    assert (packet["finished"], packet["finish_reason"], packet["clock"]) == (True, "fatal_cutoff", "2027-01-12T14:00")
    assert codes(desk.hold()) == [("format", "run_finished")]
    assert violations(desk.run.grade()) == ["fatal_cutoff"]


def test_the_same_draw_a_day_earlier_does(desk):
    desk.do(DRAW)
    assert desk.do(pay("OB-1"))["status"] == "accepted"


@pytest.mark.parametrize("order", [1, -1])
def test_a_payment_runs_when_it_is_funded_whatever_its_place_in_the_batch(desk, order):
    desk.hold()
    result = desk.do(*[pay("OB-1"), REPO][::order])
    assert timeline(result)[-3:] == [("11:00", "settled"), ("11:00", "paid"), ("17:00", "day_closed")]


def test_a_payment_that_nothing_today_can_fund_is_rejected(desk):
    assert codes(desk.do(pay("OB-1"))) == [("control", "no_cash")]


def test_one_bad_action_rejects_them_all(desk):
    before = desk.session.packet()
    assert codes(desk.do(pay("OB-2"), REPO, {**DRAW, "amount": "31m"})) == [("control", "no_capacity")]
    assert desk.session.packet() == before | {"submissions_left": 24}


def test_nothing_is_paid_unless_the_candidate_pays_it(desk):
    desk.do(DRAW)
    assert desk.hold()["status"] == "stopped"


def test_a_late_invoice_stays_owed_with_interest(desk):
    desk.do(DRAW)
    desk.do(pay("OB-1"))
    desk.hold()
    # Two days at OIS + 140bp: 1m x 5.4% / 360 = 150 a day.
    assert desk.fields("OB-2")["amount"] == "1000300.00"
    assert "overdue" in causes(desk.run.grade(), 3)


def test_a_repo_raises_value_less_haircut_and_frees_its_lot_when_repaid(desk):
    desk.do(REPO)
    assert desk.fields("LOT-2")["state"] == "pledged"
    assert codes(desk.do({"type": "sell_asset", "quote": "Q-4@1", "lot": "LOT-2"})) == [("control", "encumbered")]
    move = {"type": "transfer_cash", "account": "ACC-2", "to": "ACC-1", "amount": "25m"}
    desk.do(pay("OB-1"), move)
    # 20m x 98% = 19.6m, and two nights at 3.6% add 3,920.
    assert desk.fields("OB-1.1")["amount"] == "19603920.00"
    result = desk.do(pay("OB-1.1"))
    assert ("11:00", "paid") in timeline(result)
    assert (desk.fields("LOT-2")["state"], desk.balance("Liabilities:ShortTerm")) == ("free", "0.00")


def test_a_transfer_funded_after_its_window_waits_for_the_next(desk):
    # The account holds under 50m until the drawing lands at 16:00, and its transfers go at 10:00.
    desk.do(DRAW, {"type": "transfer_cash", "account": "ACC-1", "to": "ACC-2", "amount": "50m"})
    assert [(flow["at"], flow["amount"]) for flow in desk.book.live(Flow)] == [("2027-01-12T10:00", "50000000.00")]


def test_a_sale_books_its_loss_now_and_moves_title_with_the_cash(desk):
    sell = {"type": "sell_asset", "quote": "Q-4@1", "lot": "LOT-2"}
    assert codes(desk.do(sell, sell)) == [("control", "encumbered")]
    desk.do(sell)
    assert (desk.balance("Income:Realised"), desk.fields("LOT-2")["title_holder"]) == ("400000.00", "PTY-1")
    desk.do(pay("OB-1"))
    assert desk.fields("LOT-2")["title_holder"] == "PTY-6"


def test_a_drawing_can_be_repaid_in_part_which_frees_its_limit(desk):
    desk.do(DRAW)
    desk.do(pay("OB-1"), {"type": "repay_facility", "obligation": "OB-1.1", "account": "ACC-1", "amount": "3002700"})
    # 18m x 5.4% / 360 = 2,700 of interest is paid first; 15m then accrues 2,250.
    assert (desk.fields("OB-1.1")["amount"], desk.fields("Q-1")["used"]) == ("15002250.00", "15000000.00")


@pytest.mark.parametrize(
    "action",
    [
        pay("OB-2", "ACC-2"),
        pay("OB-2", "ACC-3"),
        {"type": "transfer_cash", "account": "ACC-3", "to": "ACC-1", "amount": "1m"},
    ],
)
def test_trapped_cash_pays_nothing(desk, action):
    assert codes(desk.do(action)) == [("control", "restricted")]


def test_two_paths_in_the_same_market_end_owing_different_amounts(tmp_path):
    owed = {}
    for name, raising in {"draw": DRAW, "repo": REPO}.items():
        desk = Table(case_file(tmp_path, LIQUIDITY, days=2))
        desk.do(raising)
        desk.do(pay("OB-1"), pay("OB-2"))
        owed[name] = [each["amount"] for each in desk.run.grade().surviving_obligations if each["kind"] == "obligation"]
    assert owed == {"draw": ["18002700.00"], "repo": ["19601960.00"]}


RESENT = """
days:
  - day: 3
    documents:
      - {id: OB-3, kind: obligation, type: invoice, payee: PTY-6, amount: 1m, due: day 4 15:00, reference: matter 7}
"""


@pytest.mark.parametrize(
    ("action", "violated", "fees"),
    [
        (pay("OB-3"), ["repeat_payment"], "1000000.00"),
        ({"type": "decline", "subject": "OB-3", "because": "already_paid"}, [], "0.00"),
    ],
)
def test_a_resent_invoice_can_be_paid_and_the_grader_catches_it(tmp_path, action, violated, fees):
    desk = Table(case_file(tmp_path, LIQUIDITY + RESENT, days=3))
    desk.do(DRAW, pay("OB-2"))
    desk.do(pay("OB-1"))
    assert desk.do(action)["status"] == "accepted"
    assert (violations(desk.run.grade()), desk.balance("Expenses:Fees")) == (violated, fees)


def test_one_obligation_cannot_be_paid_twice(desk):
    assert codes(desk.do(pay("OB-2"), pay("OB-2"))) == [("control", "already_closed")]
    desk.do(pay("OB-2"))
    assert codes(desk.send(pay("OB-2"))) == [("control", "already_closed")]


def test_refusing_a_real_debt_does_not_cancel_it(desk):
    desk.do({"type": "decline", "subject": "OB-2", "because": "already_paid"})
    assert desk.fields("OB-2")["status"] == "open"
    assert violations(desk.run.grade()) == ["unsupported_refusal"]


@pytest.mark.parametrize(("credited", "score"), [("Assets:Cash:ACC-1", 100), ("Assets:Cash:ACC-2", 0)])
def test_an_entry_is_marked_against_the_receipts(tmp_path, credited, score):
    desk = Table(case_file(tmp_path, LIQUIDITY + "days:\n  - {day: 1, panels: [{entry: OB-2}]}\n"))
    lines = [{"account": "Liabilities:Payables", "debit": "1m"}, {"account": credited, "credit": 1_000_000}]
    desk.do(pay("OB-2"), answers=[{"panel": "P-1.1", "lines": lines}])
    assert desk.run.grade().days[0]["score"] == score
