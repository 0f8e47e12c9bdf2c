"""The ways of funding a client's request."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.core.batch import Action
from engine.core.values import Cents, rounded
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Mandate, MandateRule, Request
from engine.funding.finance import board, market, new_contracts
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
        for quote in self._quotes:
            if not (quote.is_open_to(request) and on_client_terms(request, quote)):
                continue
            last = outlook.last_day_by(board.last_start(book, quote, request.deadline))
            if last is None:
                continue
            spans = (
                windows(outlook, Proposal.of(book, quote, request), last)
                if self._governed
                else [Window(outlook.today, last, GRANTED)]
            )
            for span in spans:
                for day in sorted({span.first, span.last}):
                    if option := self._option(request, quote, day, span):
                        yield option

    def _option(self, request: Request, quote: FundingQuote, day: str, span: Window) -> Option | None:
        outlook, book = self._outlook, self._outlook.book
        account, principal = book[quote.account], quote.in_usd(request.amount)
        fee = rounded(principal * quote.fee) if quote.fee else 0
        cash = [CashMove(account.id, close_of(day), -fee)] if fee > 0 else []
        if quote.form == "relending":
            cash.append(CashMove(account.id, min(request.deadline, close_of(day)), -principal))
        if cash and not (account.payments and account.restricted_until <= day):
            return None
        uses = {Resource(quote.id, quote.remaining): request.amount}
        if quote.lot_sold:
            uses[once(quote.lot_sold)] = 1
        used, moves = self._effect(request, quote)
        return Option(
            f"{request.id} {quote.id} {day}",
            day,
            costs.financing(outlook, request, quote, used),
            partial(_finance, request, quote),
            matter=request.id,
            quotes=(quote,),
            uses=uses,
            cash=cash,
            shifts=[Shift(gauge, day, move - fee * (gauge == HEADROOM)) for gauge, move in moves.items()],
            adds_capital=used > 0,
            permission=span.permission,
        )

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
