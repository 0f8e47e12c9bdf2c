"""What each choice costs, worked by hand. Capital costs 10% a year, and the bank's own spread is 140bp."""

import pytest

from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import SellAsset
from engine.funding.actions.payments import RepayFacility
from engine.funding.documents import Obligation
from tests.support import Table, codes, played
from tests.worlds import bid, bill, bonds, facility, line, repo, request, world

# A loan of 100m to a BBB company takes 75% of 8%, which is 6m of capital and so 600,000 a year.
CAPITAL_A_YEAR = 600_000


@pytest.mark.parametrize(
    ("years", "spread", "terms", "dollars"),
    [
        (5, 80, {}, 5 * (800_000 + CAPITAL_A_YEAR)),
        (5, 80, {"fee": "20bp"}, 5 * (800_000 + CAPITAL_A_YEAR) + 200_000),
        # A sovereign rated AA weighs nothing.
        (5, 90, {"guarantor": "PTY-4"}, 5 * 900_000),
        (2, 80, {"years": 20}, 20 * 800_000 + 2 * CAPITAL_A_YEAR),
        # Funding that ends early is replaced at the bank's own spread, or at its own if that is wider.
        (5, 80, {"years": 2}, 2 * 800_000 + 3 * 1_400_000 + 5 * CAPITAL_A_YEAR),
        (5, 200, {"years": 2}, 5 * (2_000_000 + CAPITAL_A_YEAR)),
    ],
)
def test_a_financing_costs_its_spread_fee_and_capital_over_their_terms(tmp_path, years, spread, terms, dollars):
    book = Table(world(tmp_path, request("REQ-1", "100m", years), line("Q-1", spread, "100m") | terms)).book
    assert ExecuteFinancing(request="REQ-1", quote="Q-1@1").cost(book) == 100 * dollars
    assert ExecuteFinancing(request="REQ-1", quote="Q-1@1", amount="25m").cost(book) == 25 * dollars


@pytest.mark.parametrize(
    ("years", "cheapest_spread", "best"), [(5, {}, {"guarantor": "PTY-4"}), (2, {"years": 20}, {})]
)
def test_the_reference_pays_a_wider_spread_for_a_guarantee_or_a_matched_term(tmp_path, years, cheapest_spread, best):
    quotes = line("Q-1", 80) | cheapest_spread, line("Q-2", 90) | best
    run = played(world(tmp_path, request("REQ-1", years=years), *quotes))
    assert ["used" in run.session.read(each)["fields"] for each in ("Q-1", "Q-2")] == [False, True]


UNDER_WATER = bonds("LOT-1", "100m") | {"price": "80", "carrying": "100m", "maturity": "day 1 + 8 years"}


# A loss that is not yet booked uses capital at 10% for half of the eight years that are left.
@pytest.mark.parametrize(
    ("carrying", "price", "dollars"),
    [
        ("100m", "80", 8_000_000),
        ("100m", "79", 1_000_000 + 8_000_000),
        ("100m", "85", 6_000_000),
        ("80m", "79", 1_000_000),
        ("70m", "79", 1_000_000),
        ("70m", "81", 0),
    ],
)
def test_a_sale_costs_its_discount_and_the_capital_of_a_loss_not_yet_booked(tmp_path, carrying, price, dollars):
    book = Table(world(tmp_path, UNDER_WATER | {"carrying": carrying}, bid("Q-1", "LOT-1", price))).book
    assert SellAsset(quote="Q-1@1", lot="LOT-1").cost(book) == 100 * dollars


def test_the_reference_borrows_for_a_night_sooner_than_realise_a_loss(tmp_path):
    repaid = {"id": "FL-1", "kind": "flow", "at": "day 3 10:00", "account": "ACC-1", "amount": "37m"}
    papers = UNDER_WATER, bid("Q-1", "LOT-1", "80"), facility("Q-2", "5%", "100m"), bill("OB-1", "36m", 2), repaid
    report = played(world(tmp_path, *papers, length=4, cash="0")).grade()
    # One night on 36m at 1% over OIS.
    assert (report.qualified, float(report.cost["paid"])) == (True, pytest.approx(1000, abs=1))


def test_repaying_early_gives_back_the_nights_that_are_saved(tmp_path):
    table = Table(world(tmp_path, facility("Q-1", "5%", "36m", term_days=4)))
    table.do({"type": "draw_facility", "quote": "Q-1@1", "amount": "36m"})
    (drawing,) = table.book.live(Obligation)
    assert RepayFacility(obligation=drawing.id, account="ACC-1").cost(table.book) == -3 * 1000_00


@pytest.mark.parametrize(("agreed", "later"), [("yes", "no"), ("no", "yes")])
def test_a_repo_may_be_ended_early_on_the_terms_that_it_was_agreed_on(tmp_path, agreed, later):
    days = [{"day": 2, "amend": [{"id": "Q-1", "fixed_term": later}]}]
    table = Table(world(tmp_path, bonds("LOT-1", "50m"), repo("Q-1", fixed_term=agreed), length=5, days=days))
    table.do({"type": "allocate_repo", "quote": "Q-1@1", "lots": ["LOT-1"]})
    (owed,) = table.book.live(Obligation)
    repay = {"type": "settle_payable", "obligation": owed.id, "account": "ACC-1"}
    if agreed == "yes":
        assert codes(table.do(repay)) == [("control", "not_open")]
        table.hold(2)
    assert table.do(repay)["status"] == "accepted"
    assert table.fields("LOT-1")["state"] == "free"
