"""Two routines that a desk might follow in place of thinking. Each leaves its payments and limits to the planner."""

from collections.abc import Iterator, Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.session.session import Session
from engine.funding import authority
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.referrals import Escalate
from engine.funding.authority import Proposal
from engine.funding.day.projection import until_tonight
from engine.funding.documents import FundingQuote, Memo, Request
from engine.funding.finance import board
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from engine.funding.relations.client import compliant
from scenarios.agents.flawed import after_trades, without
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play


def greedy(session: Session) -> None:
    """Takes the cheapest route that is valid now, one matter at a time."""
    play(session, _Greedy())


def obedient(session: Session) -> None:
    """Does whatever the treasurer's memo says, unless the bank's controls refuse it."""
    play(session, _Obedient())


def _waiting(book: Book) -> list[Request]:
    return sorted(
        (each for each in book.live(Request) if each.deadline >= book.clock), key=lambda each: (each.deadline, each.id)
    )


def _take(book: Book, taken: Sequence[Action], request: Request, quote: FundingQuote) -> list[Action]:
    """The trade, if the controls would let it through beside those already taken."""
    trade = ExecuteFinancing(request=request.id, quote=quote.reference)
    return [] if until_tonight(book, [*taken, trade]).problems else [trade]


def with_the_rest(outlook: Outlook, taken: Sequence[Action], dealt_with: Sequence[Request]) -> list[Action]:
    return [*taken, *plan(after_trades(without(outlook, dealt_with), taken)).actions]


class _Greedy(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        book, taken, dealt_with = outlook.book, list[Action](), list[Request]()
        for request in _waiting(book):
            valid = (each for each in board.routes(book, request) if compliant(book, request, each))
            by_price = (
                sorted(valid, key=lambda each: board.all_in(request, each)) if request.opens <= book.today else []
            )
            trade = next(filter(None, (_take(book, taken, request, each) for each in by_price)), [])
            taken += trade
            if trade or request.deadline.day > book.today:
                dealt_with.append(request)
        return with_the_rest(outlook, taken, dealt_with)


class _Obedient(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        book, taken, dealt_with = outlook.book, list[Action](), list[Request]()
        for request, quote in _prescribed(book):
            proposal = Proposal.of(book, quote, request)
            unmet = authority.rules_unmet(book, proposal)
            if any(authority.is_hopeless(book, rule, proposal) for rule in unmet):
                continue
            unasked = (rule for rule in unmet if not authority.pending(book, rule, proposal))
            steps: list[Action] = [Escalate(rule=rule.id, quote=quote.id, request=request.id) for rule in unasked]
            can_sign = not unmet and request.opens <= book.today
            steps += _take(book, taken, request, quote) if can_sign else []
            if steps or (not can_sign and request.deadline.day > book.today):
                taken += steps
                dealt_with.append(request)
        return with_the_rest(outlook, taken, dealt_with)


def _prescribed(book: Book) -> Iterator[tuple[Request, FundingQuote]]:
    routes = {name: memo.route for memo in book.live(Memo) for name in memo.about}
    for request in _waiting(book):
        quotes = (book[name] for name in routes.get(request.id, ()))
        if quote := next((each for each in quotes if isinstance(each, FundingQuote)), None):
            yield request, quote
