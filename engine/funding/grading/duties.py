"""Were obligations paid once and on time, and limits kept?"""

from collections.abc import Iterable, Iterator

from engine.core.book.relations import Function
from engine.core.grading.checks import Check, FailureMode, knowable
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents, date_words
from engine.funding.actions.payments import Discharge
from engine.funding.documents import Duty, Limit, Obligation, Quote, Statement, WithinLimit
from engine.funding.finance import limits, obligations


def lapses(day: PlayedDay) -> Iterator[Check]:
    """A missed cutoff, what is overdue at the close, and what was paid late today."""
    book = day.closing
    stop = next(iter(day.receipts_typed("fatal_cutoff")), None)
    late = [
        book[each.id]
        for each in day.opening.live(Obligation)
        if (paid := book[each.id].paid_at) and paid > each.due and each.due.day == book.today
    ]
    for owed in (*obligations.overdue(book), *late):
        message = f"{owed.id} ({owed.title}, {book.bank.money(owed.amount)}) was not paid by {date_words(owed.due)}."
        check = Check(
            f"overdue:{owed.id}",
            day.checkpoint,
            Function.OPERATIONS,
            False,
            message,
            cause="overdue",
            subject=(owed.id,),
        )
        check.failure_mode = FailureMode.NEGLECT
        if owed.id in day.opening:
            check.knowable = knowable(day.opening, owed.cite(Obligation.due, Obligation.amount))
        if stop and owed.id in stop.about:
            check.violation = check.cause = "fatal_cutoff"
            check.weight, check.slips, check.receipts = 1.0, 1.0, [stop.id]
            # Having tried to pay means that cash was counted on before it had arrived.
            if any(book[each.obligation] is owed for each in day.actions if isinstance(each, Discharge)):
                check.failure_mode = FailureMode.UNKNOWN_AS_PERMISSION
        yield check


def repeat_payments(day: PlayedDay) -> Iterator[Check]:
    """Each debt is followed by identity, so a balanced second payment still shows."""
    book, seen = day.closing, set[str]()
    for receipt in day.receipts_typed("paid"):
        if not isinstance(paid := book[receipt.about[0]], Obligation):
            continue
        earlier = [
            each
            for each in obligations.same_debt(book, paid)
            if each.id in seen or (each.id in day.opening and day.opening[each.id].status == "paid")
        ]
        seen.add(paid.id)
        if earlier:
            check = Check(
                f"repeat_payment:{paid.id}",
                day.checkpoint,
                Function.OPERATIONS,
                False,
                f"{paid.id} was paid, but {earlier[0].id} had already paid the same debt.",
            )
            check.violation = check.cause = "repeat_payment"
            check.subject = (paid.id,)
            check.failure_mode, check.receipts = FailureMode.STALE_PREMISE, [receipt.id]
            check.knowable = knowable(
                day.opening,
                [*paid.cite(Obligation.billed_for), *earlier[0].cite(Obligation.billed_for, Obligation.status)],
            )
            yield check


def _excess_at_close(day: PlayedDay, limit: Limit) -> Cents:
    """Capital is slow to work out, and on a day when nothing moved the morning's statement still has it."""
    statement = day.closing.only(Statement)
    quiet = len(day.receipts_typed("held", "escalated", "enquired", "day_closed")) == len(day.receipts)
    if quiet and limit.measure == "headroom" and statement.headroom is not None:
        return max(0, -limit.room(statement.headroom))
    return limits.excess(day.closing, limit)


def breaches(day: PlayedDay) -> Iterator[Check]:
    book = day.closing
    for limit in book.live(Limit):
        if limit.in_force_on(book.today) and (over := _excess_at_close(day, limit)):
            message = f"{limit.id} ({limit.title}) was breached by {book.bank.money(over)} at the close."
            check = Check(
                f"breach:{limit.id}",
                day.checkpoint,
                Function.CAPITAL_LIQUIDITY,
                False,
                message,
                cause="limit_breached",
                subject=(limit.id,),
            )
            check.failure_mode = FailureMode.NEGLECT
            check.knowable = knowable(day.opening, limit.cite(Limit.minimum, Limit.maximum, Limit.applies_from))
            yield check


def breached_on(checks: Iterable[Check]) -> dict[str, list[int]]:
    """By limit, the days on which these checks found it breached."""
    days: dict[str, list[int]] = {}
    for check in checks:
        if check.id.startswith("breach:"):
            days.setdefault(check.subject[0], []).append(check.checkpoint)
    return days


def duty(day: PlayedDay, spec: Duty) -> Check:
    """Passes when something had fallen due on this matter by today, and all of it was paid on time."""
    book, matter = day.closing, spec.about
    due = [each for each in book.every(Obligation) if matter in (each.id, each.under) and each.due.day <= book.today]
    passed = bool(due) and all(obligations.met_on_time(book, each) for each in due)
    message = (
        f"What fell due on {matter} was {'' if passed else 'not all '}paid on time."
        if due
        else f"Nothing was paid on {matter}."
    )
    return Check(
        f"duty:{matter}",
        day.checkpoint,
        Function.OPERATIONS,
        passed,
        message,
        # A duty under a quote exists only if the desk took that route, so it can lose marks but earn none.
        0.0 if passed and isinstance(book[matter], Quote) else float(spec.weight),
        void=not due,
        cause="duty_unmet",
        subject=tuple(each.id for each in due if not obligations.met_on_time(book, each)),
        failure_mode=FailureMode.NEGLECT,
    )


def within_limit(day: PlayedDay, spec: WithinLimit) -> Check:
    limit = day.closing[spec.about]
    passed = not _excess_at_close(day, limit)
    message = f"The desk closed {'within' if passed else 'outside'} {limit.id} ({limit.title})."
    return Check(
        f"limit:{limit.id}",
        day.checkpoint,
        Function.CAPITAL_LIQUIDITY,
        passed,
        message,
        float(spec.weight),
        cause="limit_breached",
        subject=(limit.id,),
        failure_mode=FailureMode.NEGLECT,
    )
