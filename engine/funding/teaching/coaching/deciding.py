"""The figures and clauses that set a better move apart from the one that was played, as known that morning."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.documents import Fact
from engine.core.grading.support import simplest
from engine.core.values import date_words, money_words, rate_words
from engine.funding import authority
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.payments import Discharge
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.actions.treasury import BorrowWholesale, LodgeCollateral
from engine.funding.authority import Proposal
from engine.funding.documents import (
    CentralBankQuote,
    Escalation,
    FundingQuote,
    Letter,
    Limit,
    MandateRule,
    Obligation,
    Quote,
    Request,
    SaleQuote,
    ShortTermLine,
    WholesaleQuote,
)
from engine.funding.finance import board, lenders, limits, market
from engine.funding.relations import RELATIONS
from engine.funding.relations.blockers import first_blocker
from engine.funding.teaching.coaching.findings import price_words, reason


class Point(NamedTuple):
    # It may be empty, where the clauses say it all.
    words: str
    facts: Sequence[Fact] = ()


def deciding(
    book: Book, played: Sequence[Action], better: Sequence[Action], at_stake: Sequence[str] = ()
) -> list[Point]:
    """What both moves do is left out. `at_stake` are the matters that the move lost or put at risk."""
    wrong, missed = [each for each in played if each not in better], [each for each in better if each not in played]
    requests = dict.fromkeys(each for action in (*missed, *wrong) for each in requests_in(book, action))
    points = [point for request in requests for point in _on_request(book, request, wrong, missed)]
    points += [point for action in (*missed, *wrong) if not requests_in(book, action) for point in _on(book, action)]
    for matter in (book[each] for each in at_stake if each in book):
        if isinstance(matter, Obligation):
            points.append(_on_debt(book, matter))
        elif isinstance(matter, Request) and matter not in requests:
            points += _on_request(book, matter, (), ())
        elif isinstance(matter, Limit):
            points.append(_on_limit(book, matter))
    if any(not requests_in(book, each) and not isinstance(each, Discharge | Decline) for each in missed):
        points += [_on_limit(book, each) for each in book.live(Limit) if limits.excess(book, each)]
    return list({(each.words, tuple(each.facts)): each for each in points}.values())


def requests_in(book: Book, action: Action) -> list[Request]:
    return [each for name in action.subject_ids() if isinstance(each := book.documents.get(name), Request)]


def letters_on(book: Book, quote: FundingQuote) -> list[Letter]:
    """Those that have yet to take effect, on the quote or on its lender."""
    return [each for each in book.live(Letter) if each.subject in (quote.id, quote.lender)]


def _route(book: Book, request: Request, actions: Sequence[Action]) -> FundingQuote | None:
    own = (each for each in actions if isinstance(each, ExecuteFinancing | Escalate) and each.request == request.id)
    return next((quote for each in own if isinstance(quote := book[each.quote], FundingQuote)), None)


def _on_request(book: Book, request: Request, wrong: Sequence[Action], missed: Sequence[Action]) -> Iterator[Point]:
    taken, best = _route(book, request, wrong), _route(book, request, missed)
    if taken and (need := first_blocker(book, request, taken)):
        yield _blocked(book, need)
    routes = board.routes(book, request)
    viable = [each for each in routes if not first_blocker(book, request, each)]
    if not viable:
        yield from (_blocked(book, need) for each in routes if (need := first_blocker(book, request, each)))
        return
    best = best or min(viable, key=lambda each: board.all_in(request, each))
    if taken and taken is not best:
        yield from _prices(book, request, taken, best)
    for letter in (each for quote in dict.fromkeys(filter(None, (best, taken))) for each in letters_on(book, quote)):
        words = (
            f"{letter.id} changes {book.name_of(letter.subject)} from the morning of {date_words(letter.effective)}."
        )
        yield Point(words, [(letter.id, each.name) for each in letter.terms()])
    last = date_words(board.last_start(book, best, request.deadline))
    words = f"On these terms, {last} is the last day to trade {best.id}: it settles {best.settlement}, lapses on "
    words += f"{date_words(best.expires)}, and the client's deadline is {date_words(request.deadline)}."
    yield Point(words, [*board.arrival_facts(book, best), *request.cite(Request.deadline)])
    proposal = Proposal.of(book, best, request)
    for rule in authority.rules_unmet(book, proposal):
        soonest = date_words(authority.answer_expected(book, rule, proposal))
        words = f"{best.id} needs approval from {rule.approver}, whose answer could come on {soonest}."
        yield Point(words, rule.cite(MandateRule.threshold, MandateRule.answer_days))
    for asked in book.live(Escalation):
        if request.id in asked.subject and best.id not in asked.subject:
            words = f"{asked.id} had no answer that morning, and an answer that is promised may be late or a no."
            yield Point(words, asked.cite(Escalation.answer_due))


def _prices(book: Book, request: Request, taken: FundingQuote, best: FundingQuote) -> Iterator[Point]:
    words = f"All in, {taken.id} costs {price_words(request, taken)} and {best.id} costs {price_words(request, best)}."
    if (gap := board.all_in(request, taken) - board.all_in(request, best)) > 0:
        size = f"{request.currency} {money_words(request.amount)}"
        words += f" That is {rate_words(round(gap, 6))} a year on {size} for {request.years} years."
    yield Point(words)
    rivals = [each.id for each in book.live(Request) if each is not request and taken.is_open_to(each)]
    if gap <= 0 and rivals:
        left = f"{taken.currency} {money_words(taken.remaining)}"
        yield Point(f"{taken.id} has only {left} left, which {', '.join(rivals[:3])} could also use.")
        yield Point(
            reason(book, Need.of("within_lender_limit", request.id, taken.id)) * bool(lenders.limits_on(book, taken))
        )


def _blocked(book: Book, need: Need) -> Point:
    return Point(reason(book, need), sorted(simplest(RELATIONS[need.relation].find(book, need.subject))))


def obstacles(book: Book, action: Action) -> Iterator[Point]:
    """Each condition of an action that was not met, or not yet known to be."""
    for need in () if isinstance(action, Decline) else action.needs(book):
        relation = RELATIONS[need.relation]
        if relation.blocks_on and relation.find(book, need.subject).verdict in (relation.blocks_on, "unresolved"):
            yield _blocked(book, need)


def _on(book: Book, action: Action) -> Iterator[Point]:
    yield from obstacles(book, action)
    if isinstance(action, Decline):
        yield from (_blocked(book, need) for need in action.needs(book))
    for document in (book[each] for each in action.subject_ids() if each in book):
        if isinstance(document, Obligation):
            yield _on_debt(book, document)
        elif isinstance(action, LodgeCollateral) and isinstance(document, CentralBankQuote):
            ready = date_words(book.calendar.add(book.today, document.lodging_days))
            words = f"What is lodged with {document.id} that day can be borrowed against only from {ready}."
            yield Point(words, document.cite(CentralBankQuote.lodging_days))
        elif isinstance(action, BorrowWholesale) and isinstance(document, WholesaleQuote):
            rates = ", ".join(f"{each.tenor} {rate_words(each.rate)}" for each in board.tenor_lines(book, document))
            words = f"{document.id} gives at most {book.bank.money(document.capacity)} a day: {rates}."
            yield Point(words, document.cite(WholesaleQuote.capacity))
        elif isinstance(document, ShortTermLine):
            lands = date_words(board.arrival(book, document))
            yield Point(f"Cash from {document.id} lands on {lands}, and costs {rate_words(document.rate)} a year.")
        elif isinstance(document, SaleQuote):
            lands, mark = date_words(board.arrival(book, document)), market.price(book, book[document.lot])
            yield Point(
                f"{document.id} bids {float(document.price):g} against a mark of {mark:g}, and pays on {lands}."
            )
        elif isinstance(document, Quote):
            terms = ("fee", "premium", "spread", "notional", "threshold", "expires")
            yield Point("", [(document.id, each) for each in terms if each in document.fields])
        elif isinstance(document, MandateRule):
            yield Point("", document.cite(MandateRule.threshold, MandateRule.answer_days))


def _on_debt(book: Book, debt: Obligation) -> Point:
    words = f"{debt.id} needs {book.bank.money(debt.amount)} by {date_words(debt.due)}."
    return Point(words, debt.cite(Obligation.due, Obligation.fatal))


def _on_limit(book: Book, limit: Limit) -> Point:
    """It gives no figure, since the day's questions may ask for one."""
    words = f"That morning the book was outside {limit.id} ({limit.title})." if limits.excess(book, limit) else ""
    return Point(words, limit.cite(Limit.minimum, Limit.maximum, Limit.floor, Limit.days, Limit.applies_from))
