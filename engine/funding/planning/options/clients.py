"""The ways of funding a client's request."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import EARLIEST, Cents, Day, Moment
from engine.funding.actions import costs
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Lot, Mandate, MandateRule, Memo, Request, Risk
from engine.funding.finance import board, lenders, liquidity_items, market, new_contracts
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.matters import Matter
from engine.funding.planning.options.option import Change, Option, Resource, Shift, once
from engine.funding.planning.options.permissions import Window, can_be_had, window, windows
from engine.funding.planning.options.registry import meeting
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.client import on_client_terms
from engine.funding.relations.resources import capital_needed


class _Stretch(NamedTuple):
    """A quote's terms, with the first and the last day on which a trade on them settles in time."""

    quote: FundingQuote
    first: Day
    last: Day


class _Effect(NamedTuple):
    """The capital that a route uses, and how it moves each limit."""

    capital: Cents
    moves: dict[Gauge, Cents]


@meeting.offering(ExecuteFinancing)
def _financings(
    outlook: Outlook, baseline: Baseline, matters: Sequence[Matter], gauges: Sequence[Gauge]
) -> Iterator[Option]:
    if requests := [each.document for each in matters if isinstance(each.document, Request)]:
        routes = _Routes(outlook, gauges)
        for request in requests:
            yield from routes.options(request)


class _Routes:
    """Lists the routes for each request, and works out only once what many routes share."""

    def __init__(self, outlook: Outlook, gauges: Sequence[Gauge]) -> None:
        book = outlook.book
        self._outlook, self._gauges = outlook, gauges
        quotes = sorted(book.live(FundingQuote), key=lambda each: each.id)
        self._quotes = [each for each in quotes if can_be_had(book, each) and _has_its_lot(book, each)]
        self._turns = {each.id: outlook.turns_for(each) for each in self._quotes}
        self._stretches: dict[tuple[str, str], list[_Stretch]] = {}
        self._rooms: dict[tuple[FundingQuote, str], Cents | None] = {}
        rules = (rule.action for rule in book.live(MandateRule))
        is_instructed = any(each.bars for each in book.live(Memo))
        self._governed = is_instructed or FundingQuote.taken_with in (*rules, *book.only(Mandate).excludes)
        self._deals_at_risk = any(each.brings["deals"] for each in book.live(Risk))
        self._effects: dict[object, _Effect] = {}

    def options(self, request: Request) -> Iterator[Option]:
        """Each route on its first day and on its last. Whatever it needs is never harder to find for waiting."""
        outlook, book = self._outlook, self._outlook.book
        opens = outlook.first_day_from(request.opens)
        for listed in (each for each in self._quotes if each.is_open_to(request)):
            for quote, first, last in self._stretches_of(listed, request.deadline):
                if (first := max(first, opens)) > last or not on_client_terms(request, quote):
                    continue
                if self._governed or quote.may_firm:
                    spans = list(windows(outlook, Proposal.of(book, quote, request), last, first))
                else:
                    spans = window(outlook, first, last)
                yield from self._dated(request, quote, spans) if spans else ()

    def _stretches_of(self, listed: FundingQuote, deadline: Moment) -> list[_Stretch]:
        """A letter starts a new stretch."""
        if (found := self._stretches.get((listed.id, deadline))) is None:
            outlook, turns = self._outlook, self._turns[listed.id]
            found = self._stretches[listed.id, deadline] = []
            for turn, next_turn in zip(turns, [*turns[1:], None], strict=True):
                book = outlook.book_on(turn)
                by = board.last_start(book, quote := book[listed.id], deadline)
                if last := outlook.last_day_by(min(by, book.calendar.add(next_turn, -1)) if next_turn else by):
                    found.append(_Stretch(quote, turn, last))
        return found

    def _dated(self, request: Request, quote: FundingQuote, spans: Sequence[Window]) -> Iterator[Option]:
        book = self._outlook.book
        principal, effect = quote.converted(request.amount), self._effect(request, quote)
        own = board.own_cash(quote, request.amount)
        cost, actions = costs.financing(book, request, quote, effect.capital), partial(_finance, request, quote)
        uses = {Resource(quote.id, quote.remaining): request.amount}
        if quote.lot_sold:
            uses[once(quote.lot_sold)] = 1
        for first, last, awaits in spans:
            for day in (first,) if first == last else (first, last):
                cash = self._paid_out(request, quote, day, own) if own.fee > 0 or own.lent else ()
                if cash is None or ((room := self._room(quote, day)) is not None and principal > room):
                    continue
                yield Option(
                    " ".join([request.id, quote.id, day, *[each.name for each in awaits if each.places]]),
                    day,
                    cost,
                    actions,
                    matter=request.id,
                    quotes=(quote,),
                    uses=uses,
                    borrowed=principal if quote.is_borrowing else 0,
                    cash=cash,
                    shifts=[
                        Shift(gauge, day, move - own.fee * (gauge == HEADROOM)) for gauge, move in effect.moves.items()
                    ],
                    changes=self._changes(request, quote, day),
                    adds_capital=effect.capital > 0,
                    awaits=awaits,
                    lands=board.arrival(book, quote, day).day if self._deals_at_risk else EARLIEST,
                )

    def _changes(self, request: Request, quote: FundingQuote, day: Day) -> list[Change]:
        if not self._outlook.limits_liquidity:
            return []
        book, principal = self._outlook.book_on(day), quote.converted(request.amount)
        after = book.supposing(new_contracts.financing(book, request, quote, principal, new_contracts.supposed_id))
        if quote.lot_sold:
            after = after.supposing([after[quote.lot_sold].change(Lot.state.to("in_transit"))])
        old, new = (set(liquidity_items.beside_cash(each)) for each in (book, after))
        return [Change(day, 1, sorted(new - old, key=str)), Change(day, -1, sorted(old - new, key=str))]

    def _paid_out(self, request: Request, quote: FundingQuote, day: Day, own: board.OwnCash) -> list[CashMove] | None:
        """None if the quote's account cannot pay on that day."""
        if not self._outlook.book[quote.account].can_pay_on(day):
            return None
        paid = (day.close, own.fee), (min(request.deadline, day.close), own.lent)
        return [CashMove(quote.account, at, -amount) for at, amount in paid if amount > 0]

    def _room(self, quote: FundingQuote, day: Day) -> Cents | None:
        """What the limits on its lender's group leave on a day. None if there are no such limits."""
        if (quote, day) not in self._rooms:
            then = self._outlook.book_on(day)
            rooms = (lenders.room(then, each) for each in lenders.limits_on(then, quote))
            self._rooms[quote, day] = min(rooms, default=None)
        return self._rooms[quote, day]

    def _effect(self, request: Request, quote: FundingQuote) -> _Effect:
        """Only a swap makes one route unlike the rest."""
        book = self._outlook.book
        key = (request.id, quote.id) if quote.lot_sold else (request.id, quote.guarantor, quote.usd_per_unit)
        if key not in self._effects:
            used = capital_needed(book, request, quote)
            moves = {HEADROOM: -used}
            if quote.lot_sold:
                principal = quote.converted(request.amount)
                after = book.supposing(
                    new_contracts.financing(book, request, quote, principal, new_contracts.supposed_id)
                )
                moves |= {
                    each: each.read(after) - each.read(book) for each in self._gauges if each.measure == "exposure"
                }
            self._effects[key] = _Effect(used, moves)
        return self._effects[key]


def _has_its_lot(book: Book, quote: FundingQuote) -> bool:
    return not quote.lot_sold or market.is_free(book, book[quote.lot_sold])


def _finance(request: Request, quote: FundingQuote, amount: Cents) -> list[Action]:
    return [ExecuteFinancing(request=request.id, quote=quote.reference)]
