"""A lender cancels or amends a booked financing. Day 1 is Monday 11 January 2027."""

import pytest

import desk
from engine.funding.documents import Debt, Loan, Swap
from tests.engine.funding.cases import finance
from tests.support import Table, case_file, played, violations

CASE = """
documents:
  - {id: PTY-6, kind: party, title: Halvard Shipping, type: corporate, rating: BBB}
  - {id: PTY-7, kind: party, title: Aldergate Bank, type: bank, rating: A}
  - {id: PTY-8, kind: party, title: Norvik Savings, type: bank, rating: A}
  - {id: REQ-1, kind: request, client: PTY-6, amount: 20m, deadline: day 5 16:00,
     forms: [term_loan, relending, sale_and_swap], price_limit: 160bp, years: 3}
  - {id: Q-1, kind: funding_quote, lender: PTY-7, form: FORM, spread: 85bp, fee: 10bp, capacity: 100m,
     settlement: T+3 12:00, account: ACC-1, expires: day 1 16:00}
  - {id: Q-2, kind: funding_quote, lender: PTY-8, form: term_loan, spread: 135bp, capacity: 100m,
     settlement: T+1 12:00, account: ACC-1, expires: day BACKSTOP 16:00}
  - {id: LOT-2, kind: lot, issuer: PTY-8, asset_class: corporate, rating: A, face: 20m, price: 100, coupon: 5%,
     maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
days:
  - {day: 2, amend: [{id: Q-1, fee: 50bp}]}
  - {day: DAY, deals: [EVENT]}
"""


def case(folder, event="{cancel: Q-1}", form="term_loan", backstop=4, day=3):
    body = CASE.replace("EVENT", event).replace("FORM", form).replace("BACKSTOP", str(backstop))
    return case_file(folder, body.replace("DAY", str(day)), days=5)


def booked(path, quote="Q-1@1", **options):
    table = Table(path, **options)
    assert table.do(finance(quote))["status"] == "accepted"
    table.hold()
    return table


def news(table):
    return {each["type"]: each["summary"] for each in table.session.packet()["receipts"]}


@pytest.mark.parametrize(
    ("named", "form"),
    [("Q-1", "term_loan"), ("PTY-7", "relending"), ("REQ-1", "sale_and_swap, lot: LOT-2, netting_set: NS-1")],
)
def test_a_cancelled_deal_leaves_nothing_behind(tmp_path, named, form):
    path = case(tmp_path, f"{{cancel: {named}}}", form)
    table, bystander = booked(path), Table(path)
    bystander.hold(2)
    # The fee is 10bp of 20m, as it was on the trade date.
    assert "20,000" in news(table)["deal_cancelled"]
    assert "Aldergate Bank will not fund" in news(table)["notice"]
    assert (table.fields("REQ-1")["status"], table.fields("Q-1")["status"]) == ("open", "withdrawn")
    assert table.fields("LOT-2") == bystander.fields("LOT-2")
    for kind in (Loan, Debt, Swap):
        assert [each.id for each in table.book.live(kind)] == [each.id for each in bystander.book.live(kind)]
    table.hold(2), bystander.hold(2)
    for account in ("Expenses:Fees", "Assets:InTransit", "Assets:Loans", "Liabilities:Borrowings", "Assets:Marks"):
        assert table.balance(account) == bystander.balance(account)
    assert table.run.verify().ok


@pytest.mark.parametrize(("quote", "day"), [("Q-2@1", 2), ("Q-1@1", 5)])
def test_another_route_or_money_that_has_landed_is_left_alone(tmp_path, quote, day):
    table = booked(case(tmp_path, "{cancel: Q-1, notice: Sorry.}", day=day), quote)
    table.hold(2)
    assert table.fields("REQ-1")["status"] == "funded"


def test_funding_it_again_qualifies(tmp_path):
    report = played(case(tmp_path)).grade()
    assert report.qualified
    assert not violations(report)
    cost, matters = report.to_dict()["cost"], report.to_dict()["matters"]
    # On 20m for three years, the backstop's 135bp is 810,000, and capital of 75% x 8% at 10% is 360,000.
    assert cost["paid"] == cost["benchmark"] == "1170000.00"
    assert [(each["id"], each["status"]) for each in matters] == [("REQ-1", "met")]


def test_leaving_it_open_loses_it_on_the_last_day_that_it_could_be_saved(tmp_path):
    table = booked(case(tmp_path))
    assert table.finish().to_dict()["decisions"] == 0
    assert [each["verdict"] for each in table.run.review()["moves"]][:4] == ["sound", "sound", "sound", "lost"]


def test_nobody_is_blamed_if_no_route_is_left(tmp_path):
    path = case(tmp_path, "{cancel: REQ-1}", backstop=1, day=2)
    assert played(path).grade().qualified


def test_an_amendment_moves_the_price_and_the_day(tmp_path):
    table = booked(case(tmp_path, "{amend: Q-1, spread: 1%, settles: day 5 10:00, notice: Costs rose.}"))
    assert news(table)["notice"] == "Costs rose."
    debt = table.book.live(Debt)[-1]
    assert (float(debt.spread), debt.start, debt.end) == (0.01, "2027-01-15", "2030-01-15")
    table.hold(2)
    assert table.fields("REQ-1")["status"] == "agreed"
    table.hold()
    assert table.fields("REQ-1")["funded_at"] == "2027-01-15T10:00"
    assert table.run.verify().ok


@pytest.mark.parametrize("terms", ["spread: 2%", "settles: day 5 17:00"])
def test_an_amendment_that_breaks_the_clients_terms_cancels(tmp_path, terms):
    assert booked(case(tmp_path, f"{{amend: Q-1, {terms}}}")).fields("REQ-1")["status"] == "open"


@pytest.mark.parametrize(
    ("event", "cause"),
    [("{cancel: LOT-1}", "not a lot"), ("{amend: Q-1}", "needs a new spread"), ("{cancel: Q-9}", "not on the desk")],
)
def test_a_mistaken_event_is_named(tmp_path, event, cause):
    with pytest.raises(desk.DeskError, match=cause):
        desk.start(case(tmp_path, event))
