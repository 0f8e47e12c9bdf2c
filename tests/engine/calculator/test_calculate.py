import copy
import json
import re
from math import exp, sqrt
from pathlib import Path

import jsonschema
import pytest

from engine.calculator import calculate
from engine.calculator.kinds import KINDS

# No interest, so that the dated answers can be worked out by counting days.
CURVE = {"valuation_date": "2026-01-01", "curve": [{"date": "2027-01-01", "zero_rate": "0"}]}
QUARTER = {"start_date": "2026-01-01", "end_date": "2026-04-01"}
SWAP = {"asset_class": "credit", "reference": "U", "rating": "AAA", "notional": "1bn", "delta": -1}
SWAP |= {"end_years": 20, "maturity_years": 20, "mtm": "41.166155m"}
HEDGE = {"risk_weight": "5%", "notional": 100, "maturity_years": 20}
DEFAULTS = 1 - exp(-2 * 90 / 365)
PAR_SPREAD = 0.6 * DEFAULTS / (0.25 - 0.125 * DEFAULTS)

EXAMPLES = {
    "locked_spread_value": (
        {"notional": "1bn", "spread": "30bp", "rate": "4%", "years": 20},
        {"pv": 41.16615e6},
    ),
    "note_price": ({"coupon": "8%", "rate": "4%", "years": 0.25}, {"clean": 102 / 1.01}),
    "credit_reserve": (
        {"value": 1000, "years": 5, "rate": 0, "cds_spread": "120bp", "recovery": 0.4, "cap": 10}
        | {"protection": [{"notional": 4, "years": 5}]},
        {"reserve": 3.6 * (1 - exp(-0.1))},
    ),
    "margin_call": (
        {"exposure": 41.166, "held": 40, "threshold": 0.1, "minimum_transfer": 1.066, "rounding": 0.005},
        {"transfer": 1.07},
    ),
    # Friday 8 January is closed and the Monday is a holiday, so the two open days are Tuesday and Wednesday.
    "settlement": (
        {
            "trade_date": "2027-01-07",
            "settlement": "T+2 15:00",
            "closed_on": ["2027-01-08"],
            "holidays": ["2027-01-11"],
        },
        {"settles": "2027-01-13T15:00", "date": "2027-01-13", "calendar_days": 6},
    ),
    # Unwinding the repo leaves 60 of Level 1 and 85 of Level 2A, of which 40 may count. So 45 comes off the 130 held.
    # The outflows are 40% of 100 and 15% of 70, and 75% of those 50.5 is the most that inflows can offset.
    "lcr": (
        {
            "assets": [
                {"category": "level1", "amount": 130},
                {"category": "level2a", "amount": 100, "encumbered": 100},
            ],
            "secured": [{"side": "funding", "cash": 70, "collateral": "level2a", "collateral_value": 100, "days": 7}],
            "outflows": [{"category": "corporate", "amount": 100}, {"category": "own_debt", "amount": 9, "days": 31}],
            "inflows": [{"category": "financial", "amount": 60, "days": 30}],
        },
        {"cap40_adjustment": 45, "hqla": 85, "net_outflows": 12.625, "lcr": 85 / 12.625},
    ),
    # Available: 50 + 95% of 200. Required: 85% of 100, half of 40 pledged for six months, 5% of 100, and 10 + 1.
    "nsfr": (
        {
            "funding": [{"category": "capital", "amount": 50}, {"category": "retail_stable", "amount": 200}],
            "assets": [
                {"category": "loan", "amount": 100, "months": 24},
                {"category": "level1", "amount": 40, "encumbered_months": 6},
            ],
            "undrawn": 100,
            "derivatives": {"assets": 30, "liabilities": 20, "addon_rate": "5%"},
        },
        {"asf": 240, "rsf": 121, "nsfr": 240 / 121},
    ),
    "simple_interest": (
        {"principal": "150,000,000", "rate": "4%", **QUARTER},
        {"interest": 1.5e6, "days": 90},
    ),
    "saccr": ({"trades": [SWAP], "margin": {"mta": "1m", "mpor_days": 10}}, {"addon": 0.3 * 48.04116e6}),
    "replacement_cost": (
        {"mtm": 5, "collateral": 4, "threshold": 9, "mta": 1, "nica": 3},
        {"replacement_cost": 7},
    ),
    "ba_cva": (
        {"ead": 140, "maturity_years": 20, "risk_weight": "5%", "hedges": [HEDGE]},
        {"capital_reduced": 41.087836, "capital": 41.087836 / 4},
    ),
    "risk_weight": (
        {"exposure_class": "Bank", "rating": " a- ", "exposure": 100},
        {"risk_weight": 0.3, "rwa": 30, "capital": 2.4},
    ),
    "haircut": (
        {"asset_class": "corporate", "rating": "AAA", "years": 4, "holding_days": 5, "own_issue": "yes"},
        {"eligible": False, "haircut": 1, "lent_haircut": 0.04 / sqrt(2)},
    ),
    "repo_exposure": (
        {"lent": 100, "lent_haircut": "4%", "received": 95, "received_haircut": 0},
        {"exposure": 9},
    ),
    "netted_repo_exposure": (
        {"lent": 100, "received": 95, "securities": [{"net": 100, "haircut": "4%"}]}
        | {"currencies": [{"net": -50, "haircut": "8%"}]},
        {"exposure": 13},
    ),
    "maturity_mismatch": (
        {"amount": 95, "exposure_years": 20, "protection_years": 2, "original_years": 5},
        {"recognised": 35},
    ),
    "discount_factor": (
        CURVE | {"curve": [{"date": "2027-01-01", "zero_rate": "-1%"}], "date": "1 Jan 2028"},
        {"discount_factor": exp(0.02)},
    ),
    "spread_annuity": (CURVE | QUARTER | {"notional": "1bn", "spread": "40bp"}, {"pv": 1e6}),
    "bond_price": (
        CURVE | {"coupon": "6%", "issue_date": "2025-11-01", "maturity_date": "2026-11-01"},
        {"dirty": 106, "clean": 105, "accrued": 1},
    ),
    "cds": (
        {**CURVE, **QUARTER, "notional": 100, "spread": "1%", "recovery": "40%"}
        | {"hazard_curve": [{"date": "2027-01-01", "hazard": "2"}]},
        {"protection_leg": 60 * DEFAULTS, "fair_spread": PAR_SPREAD},
    ),
    "hazard_from_spread": (CURVE | QUARTER | {"par_spread": PAR_SPREAD, "recovery": 0.4}, {"hazard": 2}),
}


def request(kind, **changes):
    return {"kind": kind, **copy.deepcopy(EXAMPLES[kind][0]), **changes}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_gives_its_worked_answer(kind):
    answer, expected = calculate(request(kind)), EXAMPLES[kind][1]
    assert {name: answer.get(name) for name in expected} == pytest.approx(expected), answer


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_describes_itself(kind):
    schema = KINDS[kind].model_json_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    for model in (schema, *schema.get("$defs", {}).values()):
        assert model["description"] and all(field["description"] for field in model["properties"].values())


def test_the_manual_lists_every_field_and_its_examples_are_right():
    page = (Path(__file__).resolve().parents[3] / "docs" / "calculator.md").read_text(encoding="utf-8")
    for kind, model in KINDS.items():
        (row,) = (line for line in page.splitlines() if line.startswith(f"| `{kind}` |"))
        assert set(model.model_fields) <= set(re.findall(r"\w+", row))
    sent, answered = (map(json.loads, block.splitlines()) for block in re.findall(r"```json\n(.*?)```", page, re.S))
    for line, expected in zip(sent, answered, strict=True):
        assert calculate(line) == (expected if "error" in expected else pytest.approx(expected))


def test_blank_optional_fields_are_left_out_and_names_are_forgiven():
    plain = calculate({"kind": "saccr", "trades": [SWAP]})
    assert plain["ead"] == pytest.approx(124.890e6, abs=500)
    assert calculate({"Kind": " SACCR ", "trades": [SWAP], "margin": None, "collateral": ""}) == plain


def test_expired_contracts_are_worth_nothing():
    old = {"start_date": "2025-01-01", "end_date": "2026-01-01"}
    assert calculate(request("spread_annuity", **old)) == {"pv": 0}
    assert calculate(request("cds", **old)) == {"premium_leg": 0, "protection_leg": 0, "fair_spread": None}
    assert calculate(request("bond_price", maturity_date="2026-01-01")) == {
        "dirty": 0,
        "clean": 0,
        "accrued": 0,
    }


@pytest.mark.parametrize(
    ("sent", "code", "path", "words"),
    [
        ([], "invalid_value", "", "an object"),
        ({}, "missing_field", "kind", "bond_price"),
        ({"kind": "bond_prise"}, "unknown_kind", "kind", "'bond_price'"),
        (request("note_price", years=None), "missing_field", "years", "required"),
        (request("note_price", coupon=None, cupon=0.04), "unknown_field", "cupon", "'coupon'"),
        (request("note_price", rate=float("nan")), "invalid_value", "rate", "finite"),
        (request("note_price", rate=70), "invalid_value", "rate", "ambiguous"),
        (request("note_price", years="1e9"), "invalid_value", "years", "200"),
        (request("spread_annuity", end_date="2025-01-01"), "invalid_value", "end_date", "after start_date"),
        (request("spread_annuity", end_date="9999-01-01"), "invalid_value", "end_date", "outside"),
        (request("bond_price", maturity_date="2025-11-01"), "invalid_value", "maturity_date", "issue_date"),
        (request("discount_factor", date="2025-12-31"), "invalid_value", "date", "valuation_date"),
        (request("cds", valuation_date="2027-01-01"), "invalid_value", "curve", "valuation_date"),
        (request("cds", curve=CURVE["curve"] * 2), "invalid_value", "curve", "the date before it"),
        (request("cds", hazard_curve=[]), "invalid_value", "hazard_curve", "at least 1"),
        (request("cds", model="isdaa"), "invalid_value", "model", "'isda'"),
        (request("cds", model="isda", end_of_month=True), "invalid_value", "end_of_month", "give a schedule"),
        (request("bond_price", schedule="backwards"), "invalid_value", "schedule", "'backward'"),
        (request("hazard_from_spread", model="isda", recovery=1), "no_answer", "", "100%"),
        (request("cds", recovery="120%"), "invalid_value", "recovery", "1"),
        (request("saccr", trades=[SWAP | {"start_years": 21}]), "invalid_value", "trades[0].end_years", "21"),
        (request("saccr", trades=[SWAP | {"rating": ""}]), "invalid_value", "trades[0]", "rating"),
        (
            request("saccr", trades=[SWAP, SWAP | {"rating": "B"}]),
            "invalid_value",
            "trades",
            "both AAA and B",
        ),
        (request("haircut", years=None), "invalid_value", "", "years"),
        (request("hazard_from_spread", par_spread=70), "no_answer", "", "700,000bp"),
        (request("hazard_from_spread", recovery=1), "no_answer", "", "100%"),
        (request("hazard_from_spread", valuation_date="2026-04-01"), "no_answer", "", "expired"),
        (
            request("discount_factor", date="2300-01-01")
            | {"curve": [{"date": "2027-01-01", "zero_rate": "100%"}, {"date": "2027-01-02", "zero_rate": "-100%"}]},
            "no_answer",
            "",
            "too large",
        ),
    ],
)
def test_an_error_names_the_field_and_the_cause(sent, code, path, words):
    error = calculate(sent)["error"]
    assert (error["code"], error["path"]) == (code, path)
    assert words in error["message"]


ODD_VALUES = [None, "", " ", True, [], {}, [[]], {1: 2}, b"1", "x", "\ud800", "NaN", float("inf"), 10**5000]
ODD_VALUES += [0, -1, 1, 200, "1e-24", "9e23", "-9e23", "-100%", "1000%", "1900-01-01", "2300-12-31"]


def variations(value):
    """Copies of `value` with one part, at any depth, swapped for each odd value."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        yield from (value | {key: odd} for key, part in value.items() for odd in variations(part))
    elif isinstance(value, list):
        yield from ([odd] for odd in variations(value[0]))


ROLLED = {"schedule": "backward", "end_of_month": True}
CONVENTIONS = [(kind, ROLLED) for kind in ("spread_annuity", "bond_price")]
CONVENTIONS += [(kind, {"model": "isda"} | roll) for kind in ("cds", "hazard_from_spread") for roll in ({}, ROLLED)]


@pytest.mark.parametrize(("kind", "convention"), [*((kind, {}) for kind in KINDS), *CONVENTIONS])
def test_any_input_gets_finite_numbers_or_an_error(kind, convention):
    for sent in variations(request(kind, **convention)):
        answer = json.loads(json.dumps(calculate(sent), allow_nan=False))
        if "error" in answer:
            assert list(answer["error"]) == ["code", "path", "message"] and answer["error"]["message"]
        else:
            figures = [value for name, value in answer.items() if name not in ("settles", "date")]
            assert figures and all(isinstance(value, int | float | None) for value in figures)
