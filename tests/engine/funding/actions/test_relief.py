"""Expected figures are worked here from the Basel formulas, on the base illustration's inputs."""

from math import exp, sqrt

import pytest

from tests.engine.funding.cases import RELIEF, opinion
from tests.support import Table, case_file, codes

VALUE = 1e9 * 0.003 * 0.25 * sum(1.01**-k for k in range(1, 81))
DURATION = (1 - exp(-1)) / 0.05
ADDON = 0.0038 * DURATION * 1e9
SIGN = {"type": "execute_collateral_agreement", "quote": "Q-1@1"}
OFFSET = {"type": "execute_offset", "quote": "Q-4@1"}
NET = {"type": "consolidate_netting", "netting_set": "NS-2", "into": "NS-1"}


def table(tmp_path, extra="", days=5):
    return Table(case_file(tmp_path, RELIEF + extra, days))


def near(expected):
    """A day or two of run-off moves these by a few hundredths of a per cent."""
    return pytest.approx(expected, rel=1e-3)


def exposures(desk):
    return {name: float(amount) for name, amount in desk.fields("ST-1")["exposures"].items()}


def cva(desk):
    return next(
        float(line["amount"]) for line in desk.session.read("working")["capital"]["lines"] if line["kind"] == "cva"
    )


def test_the_opening_statement_follows_from_the_book(tmp_path):
    statement = table(tmp_path).fields("ST-1")
    ead = 1.4 * (VALUE + ADDON)
    assert float(statement["swap_values"]["SW-1"]) == pytest.approx(VALUE, abs=0.01)
    required = 80e6 + 16e6 + ead * 0.3 * 0.08 + 0.65 * 0.05 * ead * DURATION / 1.4
    assert float(statement["requirement"]) == pytest.approx(required, abs=0.05)
    assert round(required / 1e6, 3) == 135.651


def test_margin_cuts_the_add_on_at_once_and_the_value_only_when_cash_arrives(tmp_path):
    desk = table(tmp_path)
    desk.do(SIGN)
    assert exposures(desk) == {"NS-1": near(1.4 * (VALUE + 0.3 * ADDON))}
    desk.hold()
    assert float(desk.fields("CSA-1.1")["cash_held"]) == near(VALUE - 10e6)
    assert exposures(desk) == {"NS-1": near(1.4 * (11e6 + 0.3 * ADDON))}


def test_collateral_is_called_back_when_the_value_falls(tmp_path):
    desk = table(tmp_path, "days:\n  - {day: 3, amend: [{id: CV-2, rate: 85bp}]}\n")
    desk.do(SIGN)
    desk.hold()
    call = desk.fields("OB-3.1")
    assert (float(call["amount"]), call["due"]) == (near(VALUE / 2), "2027-01-14T12:00")
    desk.hold()
    assert "error" in desk.session.read("OB-4.1")  # A call in flight is not made twice.
    desk.do({"type": "meet_margin_call", "obligation": "OB-3.1", "account": "ACC-1"})
    assert float(desk.fields("CSA-1.1")["cash_held"]) == pytest.approx(VALUE / 2 - 10e6, rel=3e-3)


PROVIDER_SCVA = 0.05 * (VALUE + ADDON) * DURATION


def seller_scva(factor, years):
    """The seller of 200m of protection, margined daily, so that its add-on takes a maturity factor of 0.3."""
    duration = (1 - exp(-0.05 * years)) / 0.05
    return 0.05 * (factor * 200e6 * duration * 0.3) * duration


def combined(*scvas):
    return sqrt((0.5 * sum(scvas)) ** 2 + 0.75 * sum(each**2 for each in scvas))


def test_protection_on_the_provider_hedges_cva_on_its_own_maturity(tmp_path):
    desk = table(tmp_path)
    desk.do({"type": "buy_protection", "quote": "Q-2@1", "swap": "SW-1"})
    seller = seller_scva(0.0042, 5)
    hedge = 0.05 * 200e6 * (1 - exp(-0.25)) / 0.05
    assert cva(desk) == near(
        0.65 * (0.25 * combined(PROVIDER_SCVA, seller) + 0.75 * combined(PROVIDER_SCVA - hedge, seller))
    )
    assert desk.sound("hedge_covers", "CDS-1.1", "SW-1")["finding"] == "fails"
    assert desk.fields("CDS-1.1")["end"] == "2032-01-11"


def test_protection_on_the_issuer_hedges_nothing(tmp_path):
    desk = table(tmp_path)
    desk.do({"type": "buy_protection", "quote": "Q-3@1", "swap": "SW-1"})
    assert cva(desk) == near(0.65 * combined(PROVIDER_SCVA, seller_scva(0.0038, 20)))


def test_an_offset_adds_exposure_until_it_nets(tmp_path):
    desk = table(tmp_path, opinion())
    desk.do(OFFSET)
    assert exposures(desk) == {"NS-1": near(1.4 * (VALUE + ADDON)), "NS-2": near(1.4 * ADDON / 2)}
    desk.do(NET)
    assert exposures(desk) == {"NS-1": near(1.4 * (VALUE + ADDON / 2))}
    assert desk.fields("LOT-1")["recognised"] is True


def test_netting_before_the_offset_comes_to_the_same(tmp_path):
    desk = table(tmp_path, opinion())
    desk.do(NET, OFFSET)
    assert exposures(desk) == {"NS-1": near(1.4 * (VALUE + ADDON / 2))}


@pytest.mark.parametrize(
    "near_miss",
    [
        {"parties": "[PTY-1, PTY-7]"},
        {"agreements": "[NS-1]"},
        {"products": "[repo]"},
        {"places": "[London]"},
        {"valid_until": "day 0"},
        {"valid_from": "day 2"},
        {"conclusion": "draft"},
    ],
    ids=str,
)
def test_an_opinion_covers_only_what_it_names(tmp_path, near_miss):
    assert codes(table(tmp_path, opinion(**near_miss)).do(NET)) == [("control", "not_enforceable")]


HELD = """
  - {id: CSA-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-1, threshold: 0, minimum_transfer: 5m,
     eligible: [cash, corporate], account: ACC-1, reuse: %s}
  - {id: LOT-2, kind: lot, issuer: %s, asset_class: corporate, rating: A, face: 40m, price: 100, under: CSA-1,
     maturity: day 1 + 2 years, custodian: Clearhaven, title_holder: PTY-2, recognised: no, state: held}
  - {id: Q-5, kind: repo_quote, lender: PTY-6, rate: 4%%, haircuts: {corporate: 8%%}, capacity: 1bn,
     settlement: T+0 11:00, term_days: 2, account: ACC-1, expires: day 9 16:00}
"""
SUBSTITUTE = {"type": "substitute_collateral", "agreement": "CSA-1", "lot": "LOT-2"}
REUSE = {"type": "allocate_repo", "quote": "Q-5@1", "lots": "LOT-2"}


@pytest.mark.parametrize(("issuer", "relief"), [("PTY-2", 0), ("PTY-7", 0), ("PTY-6", 40e6 * 0.96)])
def test_the_posters_own_paper_earns_no_relief(tmp_path, issuer, relief):
    desk = table(tmp_path, HELD % ("no", issuer))
    assert exposures(desk) == {"NS-1": near(1.4 * (max(VALUE - relief, 5e6) + 0.3 * ADDON))}


def test_substitution_returns_the_lot_for_its_value_after_the_haircut(tmp_path):
    desk = table(tmp_path, HELD % ("no", "PTY-2"))
    desk.do(SUBSTITUTE)
    # 40m less 2% is 39.2m, which then earns its poster a night at 4%.
    assert desk.fields("CSA-1")["cash_held"] == "39204355.56"
    assert desk.fields("LOT-2")["state"] == "elsewhere"


def test_collateral_is_pledged_only_with_a_right_of_reuse_and_must_come_back(tmp_path):
    assert codes(table(tmp_path, HELD % ("no", "PTY-6")).do(REUSE)) == [("control", "no_title")]
    desk = table(tmp_path, HELD % ("yes", "PTY-6"))
    assert desk.do(REUSE)["status"] == "accepted"
    assert codes(desk.do(SUBSTITUTE)) == [("control", "encumbered")]
