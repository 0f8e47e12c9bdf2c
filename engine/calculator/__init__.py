"""The calculator: one request in, one answer out, from the same functions that value the book."""

from math import isfinite

from pydantic import ValidationError

from engine.calculator.fields import Calculation
from engine.core.batches.models import problems
from engine.core.values import Json, OneCurrency, parse_word, shown


def calculate(request: object) -> Json:
    """The results by name, or `{"error": {"code", "path", "message"}}`. Bad input never raises."""
    from engine.calculator.kinds import KINDS  # Late, so that a run opens without building every model.

    if not isinstance(request, dict):
        return _error("invalid_value", "", f"expected an object with a 'kind', not {shown(request)}")
    key = next((key for key in request if isinstance(key, str) and key.strip().lower() == "kind"), None)
    if key is None or request[key] is None:
        return _error("missing_field", "kind", f"'kind' is required. Choose from: {', '.join(KINDS)}.")
    try:
        model = KINDS[parse_word(request[key], KINDS)]
    except ValueError as error:
        return _error("unknown_kind", "kind", str(error))
    fields = {name: value for name, value in request.items() if name != key}
    try:
        calculation = model.model_validate(fields, context=OneCurrency())
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        problem = min(problems(error, model), key=lambda problem: problem.code != "unknown_field")
        return _error(problem.code, problem.path, problem.message)
    return _answer(calculation)


def schemas() -> Json:
    """Each kind's request, as JSON Schema. A request also holds its `kind`."""
    from engine.calculator.kinds import KINDS

    return {kind: model.model_json_schema() for kind, model in KINDS.items()}


def _answer(calculation: Calculation) -> Json:
    try:
        answer = calculation.answer()
        if not all(isfinite(value) for value in answer.values() if isinstance(value, float)):
            raise OverflowError
    except OverflowError:
        return _error("no_answer", "", "The result is too large to hold; check the rates and the dates.")
    except ValueError as error:
        return _error("no_answer", "", str(error))
    return dict(answer)


def _error(code: str, path: str, message: str) -> Json:
    return {"error": {"code": code, "path": path, "message": message}}
