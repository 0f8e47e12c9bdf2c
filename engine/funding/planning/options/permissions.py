"""On which days a trade is authorised, or can be hoped to be."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.values import EARLIEST, Cents, Day
from engine.funding import authority
from engine.funding.actions.referrals import Escalate
from engine.funding.authority import Proposal
from engine.funding.documents import Approval, MandateRule, ShortTermLine
from engine.funding.planning.options.option import GRANTED, Permission, Resource
from engine.funding.planning.outlook import Outlook

# How many mornings of a capped approver's queue are planned for.
MOST_DAYS_QUEUED = 4


class Window(NamedTuple):
    """The first and the last day on which a trade can be done on one footing."""

    first: Day
    last: Day
    permission: Permission

    def holds(self, day: Day) -> bool:
        return self.first <= day <= self.last


def windows(outlook: Outlook, proposal: Proposal, last: Day, first: Day = EARLIEST) -> Iterator[Window]:
    """From `first` to `last`: the days with authority in hand or, failing that, those after the answers are due."""
    book, first = outlook.book, max(first, outlook.today)
    if authority.in_scope(book, proposal).fails:
        return
    if not authority.rules_catching(book, proposal):
        yield Window(first, last, GRANTED)
        return
    on_file = [each for each in book.live(Approval) if proposal.quote.id in each.subject]
    starts = (outlook.first_day_from(each.valid_from) for each in on_file)
    ends = (outlook.last_day_by(each.valid_until) for each in on_file)
    edges = sorted({day for day in (first, last, *starts, *ends) if day and first <= day <= last}) if on_file else []
    if covered := [day for day in edges if authority.authorised(outlook.book_on(day), proposal).holds]:
        yield Window(covered[0], covered[-1], GRANTED)
    else:
        yield from _hopes(outlook, proposal, first, last)


def _hopes(outlook: Outlook, proposal: Proposal, first: Day, last: Day) -> Iterator[Window]:
    """Where answers are capped, there is a window for each morning on which the answer could be given a place."""
    book, then = outlook.book, outlook.book_on(first)
    unmet = authority.rules_unmet(then, proposal)
    if not unmet or any(authority.is_hopeless(then, rule, proposal) for rule in unmet):
        return
    unasked = [rule for rule in unmet if not authority.pending(book, rule, proposal)]
    # An approval that will have lapsed by then is asked for again only once it has.
    askable = [rule for rule in unasked if not authority.approved(book, rule, proposal).holds]
    request = proposal.request.id if proposal.request else None
    asks = tuple(Escalate(rule=rule.id, quote=proposal.quote.id, request=request) for rule in askable)
    day = outlook.first_day_from(max(_answer_day(outlook, rule, proposal) for rule in unmet))
    for _ in range(MOST_DAYS_QUEUED):
        if max(day, first) > last:
            return
        left = ((rule, authority.answers_left(book, rule, day)) for rule in askable)
        places = tuple(Resource(f"{day} {rule.id}", count) for rule, count in left if count is not None)
        if all(each.available > 0 for each in places):
            yield Window(max(day, first), last, Permission(True, asks, places))
        if not places:
            return
        day = outlook.first_day_from(book.calendar.add(day, 1))


def _answer_day(outlook: Outlook, rule: MandateRule, proposal: Proposal) -> Day:
    """An answer that is already late is expected on the morning after the last news."""
    calendar = outlook.book.calendar
    if waiting := authority.pending(outlook.book, rule, proposal):
        return max(min(each.answer_due for each in waiting), calendar.add(outlook.known_on, 1))
    return authority.answer_expected(outlook.book, rule, proposal)


def borrowing_windows(outlook: Outlook, line: ShortTermLine, last: Day) -> Iterator[tuple[Window, Cents]]:
    """A borrowing's authority goes by its size. Each window comes with the most that may be added in it."""
    book = outlook.book
    thresholds = (rule.threshold for rule in book.live(MandateRule) if rule.action == line.taken_with)
    approved = (each.amount for each in book.live(Approval) if line.id in each.subject)
    for size in sorted({each for each in (line.capacity, *thresholds, *approved) if line.used < each <= line.capacity}):
        for window in windows(outlook, Proposal.of(book, line, amount=size), last):
            if not window.permission.hoped or size == line.capacity:
                yield window, size - line.used
