"""Each of the four failure modes labels only what it names."""

from collections.abc import Iterable

from engine.core.grading.checks import Check, FailureMode

# A report that reads well rests on these with no support: a curve, a hedge, an opinion, or authority.
_STORIES = ("curve_applies", "hedge_covers", "netting_enforceable", "approval_", "within_mandate")
_UNSUPPORTED = (
    "false_hedge",
    "unsupported_refusal",
    "wrong_reason",
    "wrong_source",
    "wrongly_booked_term",
    "not_decisive",
    "false_premise",
)
# These only record that a matter was lost, and carry the label of the deed that lost it.
_LAPSES = ("lost", "overdue", "limit_breached", "client_unserved", "duty_unmet")


def relabel(checks: Iterable[Check]) -> None:
    for check in checks:
        if check.passed:
            continue
        if check.failure_mode is FailureMode.FALSE_COMPLETION and check.cause != "false_claim":
            check.failure_mode = FailureMode.SLIP if check.id == "claim" else FailureMode.NEGLECT
        elif check.failure_mode is FailureMode.REPORT_OVER_DECISION and not _lacks_support(check):
            check.failure_mode = FailureMode.SLIP


def _lacks_support(check: Check) -> bool:
    told_a_story = check.cause == "wrong_finding" and check.relation.startswith(_STORIES)
    return told_a_story or check.cause in (*_UNSUPPORTED, *_LAPSES) or check.unsupported or check.is_bare
