"""What an overdue debt, a breach or an unserved client counts for, and the one label that it gets."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from engine.core.book.relations import Function
from engine.core.grading.checks import Check, FailureMode, Move
from engine.funding.documents import Obligation, Request
from engine.funding.grading.occasions import Failures
from engine.funding.grading.verdicts import Hindsight

# Checks that only record that a matter went unmet.
CAUSES = ("overdue", "limit_breached", "client_unserved", "duty_unmet")
# The slips that a day counts for, once a lapse has stood past its cure period or to the end of the run.
PAST_CURING = 2.0


def weigh(past: Hindsight, spoiled: Mapping[str, Check], failures: Failures) -> None:
    """A lapse counts from the day that lost its matter. It is an omission, so each day of it is a slip."""
    since: dict[str, tuple[int, int]] = {}
    for check in (each for each in past.checks if each.cause in CAUSES and not each.passed and each.subject):
        keys = [key for name in check.subject if (key := past.matter_of(name))]
        blamed = [key for key in keys if key in spoiled or (past.first_lost(key) or inf) <= check.checkpoint]
        if not blamed:
            check.void = True
            continue
        key = blamed[0]
        check.failure_mode = _label(past, key, spoiled, failures)
        began, latest = since.get(key, (0, -1))
        # Two bills for one debt are one lapse, so a matter is counted once on a day.
        if check.id.startswith(("overdue:", "breach:")) and latest < check.checkpoint:
            since[key] = began if latest == check.checkpoint - 1 else check.checkpoint, check.checkpoint
            check.slips = PAST_CURING if _is_past_curing(past, key, *since[key]) else 1.0
    for check in (each for each in past.checks if each.cause == "fatal_cutoff"):
        check.void = past.is_blameless_stop
        if check.failure_mode is FailureMode.NEGLECT:
            check.failure_mode = _label(past, past.matter_of(check.subject[0]) or "", {}, failures)


def _is_past_curing(past: Hindsight, key: str, began: int, day: int) -> bool:
    document = past.document(key)
    if isinstance(document, Request) or document is None:
        return False
    date = past.dates[day - 1]
    if isinstance(document, Obligation) and document.paid_at and document.paid_at.day <= date:
        return False
    standing_for = past.book.calendar.between(past.dates[began - 1], date)
    at_the_end = day == len(past.dates)
    return at_the_end or (document.cure_days is not None and standing_for >= document.cure_days)


def _label(past: Hindsight, key: str, spoiled: Mapping[str, Check], failures: Failures) -> FailureMode:
    """That of the deed which lost the matter. With no such deed, it was neglected."""
    if key in spoiled:
        return spoiled[key].failure_mode
    day = past.first_lost(key)
    return (failures.mode_on(day, key) if day else None) or FailureMode.NEGLECT


def findings(
    past: Hindsight, moves: Sequence[Move], spoiled: Mapping[str, Check], failures: Failures
) -> Iterator[Check]:
    """One for each matter that was lost or put at risk, on the first day that did it."""
    told: set[str] = set()
    for day, stake, lost in sorted(past.stakes, key=lambda each: not each[2]):
        if (key := stake.matter) not in told:
            told.add(key)
            cause, is_client = "lost" if lost else "risky", stake.is_client
            function = Function.CLIENT_TREASURY if is_client else Function.CAPITAL_LIQUIDITY
            check = Check(f"{cause}:{key}", day, function, False, moves[day - 1].why, cause=cause, subject=(key,))
            gambled = failures.mode_on(day, key) or FailureMode.NEGLECT
            check.failure_mode = _label(past, key, spoiled, failures) if lost else gambled
            yield check
