"""On which days a trade can be done, and which answers it would have to wait for."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import EARLIEST, Cents, Day
from engine.funding import authority
from engine.funding.actions.referrals import Enquire, Escalate
from engine.funding.authority import Proposal
from engine.funding.documents import Approval, MandateRule, Quote, ShortTermLine
from engine.funding.planning.options.option import Awaited, Resource
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.unknowns import Question

# How many mornings of a capped approver's queue are planned for.
MOST_DAYS_QUEUED = 4


class Window(NamedTuple):
    """The first and the last day on which a trade can be done on one footing."""

    first: Day
    last: Day
    awaits: tuple[Awaited, ...] = ()

    def holds(self, day: Day) -> bool:
        return self.first <= day <= self.last


def window(outlook: Outlook, first: Day, last: Day, awaits: tuple[Awaited, ...] = ()) -> list[Window]:
    """The part of these days that is being listed, if any is."""
    first, last = max(first, outlook.span[0]), min(last, outlook.span[1])
    return [Window(first, last, awaits)] if first <= last else []


def can_be_had(book: Book, quote: Quote) -> bool:
    """It is firm, or an enquiry may make it so, and it has not lapsed."""
    return (quote.status == "firm" or quote.may_firm) and book.clock <= quote.expires


def windows(outlook: Outlook, proposal: Proposal, last: Day, first: Day = EARLIEST) -> Iterator[Window]:
    """From `first` to `last`: the days with authority in hand or, failing that, those after the answers are due."""
    book, first, firming = outlook.book, max(first, outlook.today), tuple[Awaited, ...]()
    quote = proposal.quote
    # An instruction may bind today and not then, or the reverse.
    if authority.in_scope(outlook.book_on(first) if authority.instructions_on(book, quote) else book, proposal).fails:
        return
    if quote.may_firm:
        firming = (Awaited(_enquiry(outlook, quote)),)
        first = max(first, firming[0].question.due)
    if not authority.rules_catching(book, proposal):
        yield from window(outlook, first, last, firming)
        return
    on_file = [each for each in book.live(Approval) if quote.id in each.subject]
    starts = (outlook.first_day_from(each.valid_from) for each in on_file)
    ends = (outlook.last_day_by(each.valid_until) for each in on_file)
    edges = sorted({day for day in (first, last, *starts, *ends) if day and first <= day <= last}) if on_file else []
    if covered := [day for day in edges if authority.authorised(outlook.book_on(day), proposal).holds]:
        yield from window(outlook, covered[0], covered[-1], firming)
    elif first <= last:
        yield from _hopes(outlook, proposal, Window(first, last, firming))


def _hopes(outlook: Outlook, proposal: Proposal, days: Window) -> Iterator[Window]:
    """Where answers are capped, there is a window for each morning on which the answer could be given a place."""
    book, then, last = outlook.book, outlook.book_on(days.first), days.last
    unmet = authority.rules_unmet(then, proposal)
    if not unmet or any(authority.is_hopeless(then, rule, proposal) for rule in unmet):
        return
    questions: dict[Question, MandateRule | None] = {}
    for rule in unmet:
        if awaiting := authority.unconfirmed(then, rule, proposal):
            questions[_enquiry(outlook, awaiting[0])] = None
            last = min(last, outlook.last_day_by(awaiting[0].valid_until) or EARLIEST)
        else:
            question = _escalation(outlook, rule, proposal)
            questions[question] = rule if question.ask and rule.answers_a_day is not None else None
    if not all(each.yes for each in questions):
        return
    for queued in range(MOST_DAYS_QUEUED if any(questions.values()) else 1):
        awaits = [_in_queue(book, question, capped, queued) for question, capped in questions.items()]
        if all(each.places is None or each.places.available > 0 for each in awaits):
            due = outlook.first_day_from(max(book.calendar.add(each.question.due, each.queued) for each in awaits))
            yield from window(outlook, max(due, days.first), last, (*days.awaits, *awaits))


def _in_queue(book: Book, question: Question, capped: MandateRule | None, queued: int) -> Awaited:
    if capped is None:
        return Awaited(question)
    day = book.calendar.add(question.due, queued)
    return Awaited(question, Resource(f"{day} {capped.id}", authority.answers_left(book, capped, day) or 0), queued)


def _escalation(outlook: Outlook, rule: MandateRule, proposal: Proposal) -> Question:
    book, ask = outlook.book, None
    if waiting := authority.pending(book, rule, proposal):
        due = min(each.answer_due for each in waiting)
    elif outlook.real and not _is_caught_today(outlook.real, rule, proposal):
        papers = filter(None, (rule, proposal.quote, proposal.request))
        due = book.calendar.add(max(book.today, *(each.dated for each in papers)), rule.answer_days)
    else:
        due = authority.next_answer_day(book, rule)
        # An approval that will have lapsed by then is asked for again only once it has.
        if not authority.approved(book, rule, proposal).holds:
            request = proposal.request.id if proposal.request else None
            ask = Escalate(rule=rule.id, quote=proposal.quote.id, request=request)
    words = f"{rule.approver} approves {proposal.quote.id}"
    return _question(outlook, (rule.id, *proposal.subject), words, ask, due, rule.approves, rule.on_time)


def _is_caught_today(book: Book, rule: MandateRule, proposal: Proposal) -> bool:
    """If not, it is a risk that makes approval necessary, and it can be asked for only from that risk's morning."""
    if not all(each in book for each in (rule.id, *proposal.subject)):
        return False
    request = proposal.request and book[proposal.request.id]
    return authority.catches(book[rule.id], Proposal.of(book, book[proposal.quote.id], request)).holds


def _enquiry(outlook: Outlook, subject: Quote | Approval) -> Question:
    if isinstance(subject, Quote):
        ask, yes, words = Enquire(quote=subject.id), subject.firms, f"{subject.id} is made firm"
    else:
        ask, yes, words = Enquire(approval=subject.id), subject.confirms, f"the condition on {subject.id} is confirmed"
    is_asked, due = authority.enquiry_on(outlook.book, subject), authority.enquiry_due(outlook.book, subject)
    real = outlook.real.documents.get(subject.id) if outlook.real else subject
    if real is None or any(real.get(each) != subject.get(each) for each in ("status", "confirmation")):
        due = outlook.book.calendar.add(max(outlook.today, subject.dated), max(1, subject.answer_days))
        return _question(outlook, (subject.id,), words, None, due, yes, Fraction(1))
    return _question(outlook, (subject.id,), words, None if is_asked else ask, due, yes, Fraction(1))


def _question(
    outlook: Outlook, about: tuple[str, ...], words: str, ask: Action | None, due: Day, yes: Fraction, on_time: Fraction
) -> Question:
    """An answer that is already overdue may come on the morning after the last news."""
    if due <= outlook.known_on:
        due, on_time = outlook.book.calendar.add(outlook.known_on, 1), outlook.overdue_comes
    return Question(about, words, outlook.first_day_from(due), float(yes), float(on_time), ask)


def borrowing_windows(outlook: Outlook, line: ShortTermLine, last: Day) -> list[tuple[Window, Cents]]:
    """A borrowing's authority goes by its size. Each window comes with the most that may be outstanding in it."""
    book, found = outlook.book, list[tuple[Window, Cents]]()
    thresholds = (rule.threshold for rule in book.live(MandateRule) if rule.action == line.taken_with)
    approved = (each.amount for each in book.live(Approval) if line.id in each.subject)
    for size in sorted({each for each in (line.capacity, *thresholds, *approved) if 0 < each <= line.capacity}):
        for each in windows(outlook, Proposal.of(book, line, amount=size), last):
            # Authority is asked for once, for the whole line. Short of that, only the largest size in hand matters.
            if size == line.capacity or len(each.awaits) == line.may_firm:
                found = [*(other for other in found if other[0].awaits != each.awaits), (each, size)]
    return found
