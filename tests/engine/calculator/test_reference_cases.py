"""Stored answers from QuantLib, the Basel Committee and ORE, where the file lies beside the repository."""

import json
from pathlib import Path

import pytest

from engine.calculator import calculate

FILE = Path(__file__).resolve().parents[4] / "shared" / "reference" / "calc-cases.json"
if not FILE.exists():
    pytest.skip("the reference cases are not part of the repository", allow_module_level=True)


@pytest.mark.parametrize("case", json.loads(FILE.read_bytes())["cases"], ids=lambda case: case["id"])
def test_reference_case(case):
    answer = calculate(case["request"])
    assert "error" not in answer
    expected = pytest.approx(case["expect"], rel=case["rel_tol"], abs=case["abs_tol"])
    assert {name: answer[name] for name in case["expect"]} == expected


@pytest.mark.parametrize("case", json.loads(FILE.with_name("liquidity-cases.json").read_bytes()))
def test_liquidity_case(case):
    assert calculate(case["request"]) == pytest.approx(case["expected"], abs=1e-6)
