"""The ways of funding a client's request."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.core.batch import Action
from engine.core.values import Cents, rounded
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Mandate, MandateRule, Request
from engine.funding.finance import board, lenders, market, new_contracts
from engine.funding.planning import costs
from engine.funding.planning.baseline import HEADROOM, CashMove, Gauge
from engine.funding.planning.options.option import GRANTED, Option, Resource, Shift, once
from engine.funding.planning.options.permissions import Window, windows
from engine.funding.planning.outlook import Outlook, close_of
from engine.funding.relations.client import on_client_terms
from engine.funding.relations.resources import capital_needed, quote_executable


class Financings:
    """Lists the routes for each request, and works out only once what many routes share."""

    def __init__(self, outlook: Outlook, gauges: Sequence[Gauge]) -> None:
        book = outlook.book
        self._outlook, self._gauges = outlook, gauges
        quotes = sorted(book.live(FundingQuote), key=lambda each: each.id)
        self._quotes = [each for each in quotes if quote_executable(book, each).holds and self._has_its_lot(each)]
        self._turns = {each.id: outlook.turns_for(each) for each in self._quotes}
        self._left: dict[str, Cents] = {}
        rules = (rule.action for rule in book.live(MandateRule))
        self._governed = FundingQuote.taken_with in (*rules, *book.only(Mandate).excludes)
        self._effects: dict[object, tuple[Cents, dict[Gauge, Cents]]] = {}

    def _has_its_lot(self, quote: FundingQuote) -> bool:
        book = self._outlook.book
        return not quote.lot_sold or (
            market.is_ours(book, book[quote.lot_sold]) and book[quote.lot_sold].state == "free"
        )

    def options(self, request: Request) -> Iterator[Option]:
        """Each route on its first day and on its last. Whatever it needs is never harder to find for waiting."""
        outlook, book = self._outlook, self._outlook.book
        for quote, first, last in self._open_days(request):
            spans = (
                windows(outlook, Proposal.of(book, quote, request), last, first)
                if self._governed
                else [Window(first, last, GRANTED)]
            )
            for span in spans:
                for day in sorted({span.first, span.last}):
                    if option := self._option(request, quote, day, span):
                        yield option

    def _open_days(self, request: Request) -> Iterator[tuple[FundingQuote, str, str]]:
        """Each route with its terms, and its first and last day on them. A letter starts a new stretch."""
        outlook, calendar = self._outlook, self._outlook.book.calendar
        opens = outlook.first_day_from(request.opens) if request.opens else outlook.today
        for listed in (each for each in self._quotes if each.is_open_to(request)):
            turns = self._turns[listed.id]
            for turn, next_turn in zip(turns, [*turns[1:], None], strict=True):
                book = outlook.book_on(turn)
                if not on_client_terms(request, quote := book[listed.id]):
                    continue
                by = board.last_start(book, quote, request.deadline)
                last = outlook.last_day_by(min(by, calendar.add(next_turn, -1)) if next_turn else by)
                if last and max(turn, opens) <= last:
                    yield quote, max(turn, opens), last

    def _option(self, request: Request, quote: FundingQuote, day: str, span: Window) -> Option | None:
        outlook, book = self._outlook, self._outlook.book
        account, principal = book[quote.account], quote.in_usd(request.amount)
        fee = rounded(principal * quote.fee) if quote.fee else 0
        cash = [CashMove(account.id, close_of(day), -fee)] if fee > 0 else []
        if quote.form == "relending":
            cash.append(CashMove(account.id, min(request.deadline, close_of(day)), -principal))
        if cash and not (account.payments and account.restricted_until <= day):
            return None
        then = outlook.book_on(day)
        if any(principal > lenders.room(then, each) for each in lenders.limits_on(then, quote)):
            return None
        uses = {Resource(quote.id, self._most_left(quote)): request.amount}
        if quote.lot_sold:
            uses[once(quote.lot_sold)] = 1
        used, moves = self._effect(request, quote)
        return Option(
            " ".join((request.id, quote.id, day, *(each.name for each in span.permission.places))),
            day,
            costs.financing(outlook, request, quote, used),
            partial(_finance, request, quote),
            matter=request.id,
            quotes=(quote,),
            uses=uses,
            borrowed=principal if quote.is_borrowing else 0,
            cash=cash,
            shifts=[Shift(gauge, day, move - fee * (gauge == HEADROOM)) for gauge, move in moves.items()],
            adds_capital=used > 0,
            permission=span.permission,
        )

    def _most_left(self, quote: FundingQuote) -> Cents:
        """The most that a quote has left on any day. A letter that cuts it is a constraint of its own."""
        if quote.id not in self._left:
            books = map(self._outlook.book_on, self._turns[quote.id])
            self._left[quote.id] = max(book[quote.id].remaining for book in books)
        return self._left[quote.id]

    def _effect(self, request: Request, quote: FundingQuote) -> tuple[Cents, dict[Gauge, Cents]]:
        """The capital that a route uses, and how it moves each limit. Only a swap makes one route unlike the rest."""
        book = self._outlook.book
        key = (request.id, quote.id) if quote.lot_sold else (request.id, quote.guarantor, quote.usd_per_unit)
        if key not in self._effects:
            used = capital_needed(book, request, quote)
            moves = {HEADROOM: -used}
            if quote.lot_sold:
                principal = quote.in_usd(request.amount)
                after = book.supposing(
                    new_contracts.financing(book, request, quote, principal, new_contracts.supposed_id)
                )
                moves |= {
                    each: each.read(after) - each.read(book) for each in self._gauges if each.measure == "exposure"
                }
            self._effects[key] = used, moves
        return self._effects[key]


def _finance(request: Request, quote: FundingQuote, amount: Cents) -> list[Action]:
    return [ExecuteFinancing(request=request.id, quote=quote.reference)]
