"""Marking a scenario's own questions, whose answers its author gives.

No agent can work such an answer out from the desk, so these are marked and explained but carry no weight.
"""

from engine.core.batches.batch import Answer
from engine.core.book.draw import AnswerKey
from engine.core.book.panels import Panel
from engine.core.grading.checks import Check, FailureMode
from engine.core.values import exact

# The cause of a check that is listed, for its explanation, but is no finding.
PASSED_OVER = "passed_over"
WRONG = "wrong_answer"
CAUSES = (PASSED_OVER, WRONG)


def mark(check: Check, panel: Panel, key: AnswerKey, answer: Answer | None) -> None:
    told = f"{panel.title}: the answer is {key['words']} {key['explanation']}"
    check.failure_mode = FailureMode.SLIP
    if answer is None or answer.value is None:
        check.cause, check.message = PASSED_OVER, f"No answer was given. {told}"
    elif abs(exact(answer.value) - exact(key["value"])) > panel.tolerance:
        check.cause, check.message = WRONG, f"That is not right. {told}"
    else:
        check.message = told
