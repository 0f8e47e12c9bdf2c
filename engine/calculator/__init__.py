"""The calculator: one request in, one answer out, from the same functions that value the book."""

from math import isfinite

from pydantic import ValidationError

from engine.calculator import book, collateral, dated, derivatives
from engine.calculator.fields import Calculation
from engine.core.models import problems
from engine.core.values import Json, parse_word, shown

KINDS: dict[str, type[Calculation]] = {
    "locked_spread_value": book.LockedSpreadValue,
    "note_price": book.NotePrice,
    "credit_reserve": book.CreditReserve,
    "margin_call": book.MarginCall,
    "simple_interest": dated.SimpleInterest,
    "saccr": derivatives.Saccr,
    "replacement_cost": derivatives.ReplacementCost,
    "ba_cva": derivatives.BaCva,
    "risk_weight": collateral.RiskWeight,
    "haircut": collateral.Haircut,
    "repo_exposure": collateral.RepoExposure,
    "netted_repo_exposure": collateral.NettedRepoExposure,
    "maturity_mismatch": collateral.MaturityMismatch,
    "discount_factor": dated.DiscountFactor,
    "spread_annuity": dated.SpreadAnnuity,
    "bond_price": dated.BondPrice,
    "cds": dated.Cds,
    "hazard_from_spread": dated.HazardFromSpread,
}


def calculate(request: object) -> Json:
    """The results by name, or `{"error": {"code", "path", "message"}}`. Bad input never raises."""
    if not isinstance(request, dict):
        return _error("invalid_value", "", f"expected an object with a 'kind', not {shown(request)}")
    key = next((key for key in request if isinstance(key, str) and key.strip().lower() == "kind"), None)
    if key is None or request[key] is None:
        return _error("missing_field", "kind", f"'kind' is required. Choose from: {', '.join(KINDS)}.")
    try:
        model = KINDS[parse_word(request[key], KINDS)]
    except ValueError as error:
        return _error("unknown_kind", "kind", str(error))
    try:
        calculation = model.model_validate({name: value for name, value in request.items() if name != key})
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        problem = min(problems(error, model), key=lambda problem: problem.code != "unknown_field")
        return _error(problem.code, problem.path, problem.message)
    return _answer(calculation)


def schemas() -> Json:
    """Each kind's request, as JSON Schema. A request also holds its `kind`."""
    return {kind: model.model_json_schema() for kind, model in KINDS.items()}


def _answer(calculation: Calculation) -> Json:
    try:
        answer = calculation.answer()
        if not all(value is None or isfinite(value) for value in answer.values()):
            raise OverflowError
    except OverflowError:
        return _error("no_answer", "", "The result is too large to hold; check the rates and the dates.")
    except ValueError as error:
        return _error("no_answer", "", str(error))
    return dict(answer)


def _error(code: str, path: str, message: str) -> Json:
    return {"error": {"code": code, "path": path, "message": message}}
