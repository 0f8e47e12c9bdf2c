"""A lender cancels or amends a financing that the desk has booked, before the money lands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from engine.core.book import Blotter, Book
from engine.core.book.draw import Script, amendments_in, arrivals_in
from engine.core.documents import Effect
from engine.core.documents.effects import amend
from engine.core.values import EARLIEST, Day, Moment, date_words, rate_words, rounded
from engine.funding.documents import (
    KINDS,
    ClassificationLetter,
    Contract,
    Debt,
    FloatingContract,
    Flow,
    FundingQuote,
    Loan,
    Lot,
    Request,
    Swap,
)
from engine.funding.finance import board, ledger, new_contracts
from engine.funding.finance.accruals import months_after, period_on

C = TypeVar("C", bound=FloatingContract)


@dataclass(frozen=True)
class Deal:
    """A financing that is agreed and has not landed."""

    flow: Flow
    request: Request
    # The quote as it was on the trade date. The board may have moved since.
    quote: FundingQuote
    loan: Loan
    # A relending is the desk's own cash, and has neither.
    funding: Debt | Swap | None


class DealNews(NamedTuple):
    """A scenario's event for whatever is booked on a quote, with a lender or for a request."""

    does: Literal["cancel", "amend"]
    about: str
    spread: str | None = None
    settles: str | None = None
    notice: str | None = None

    @classmethod
    def of(cls, script: Script) -> "list[DealNews]":
        return [cls(**event) for event in script.get("deals", ())]

    def names(self, request: Request, quote: FundingQuote) -> bool:
        return self.about in (quote.id, quote.lender, request.id)

    def repriced(self, quote: FundingQuote) -> FundingQuote:
        return quote.next_version({FundingQuote.spread.name: self.spread}, EARLIEST, amends=False)

    def why_it_falls_away(self, request: Request, quote: FundingQuote) -> str | None:
        """None if the deal goes on. A client is not bound by an amendment that breaks its terms."""
        if self.does == "cancel":
            return "will not fund"
        if self.spread and board.all_in(request, self.repriced(quote)) > request.price_limit:
            return f"now asks {rate_words(Fraction(self.spread))}, past the client's price limit, and will not fund"
        if self.settles and self.settles > request.deadline:
            return f"cannot pay until {date_words(self.settles)}, past the client's deadline, and will not fund"
        return None


def change_deals(blotter: Blotter, script: Script, earlier: Sequence[Script]) -> None:
    """An event does nothing if the desk took another route, or if the money has landed."""
    for event in DealNews.of(script):
        changed = False
        for flow in in_flight(blotter.book, blotter.book.today):
            deal = _deal(blotter.book, flow, earlier)
            if event.names(deal.request, deal.quote):
                why = event.why_it_falls_away(deal.request, deal.quote)
                told = _cancel(blotter, deal, why) if why else _amend(blotter, deal, event)
                if not (changed and event.notice):
                    blotter.write("notice", event.notice or told)
                changed = True


def in_flight(book: Book, day: Day) -> list[Flow]:
    """The deliveries to clients that are agreed, and will not have landed before a morning."""
    agreed = (each for each in book.live(Flow) if each.purpose == "financing" and each.then is not None)
    return [each for each in agreed if each.settles.day >= day]


def request_behind(book: Book, flow: Flow) -> Request:
    return next(each for name in flow.about if isinstance(each := book[name], Request))


def quote_behind(book: Book, flow: Flow) -> FundingQuote:
    """As it stands now, which is all that a packet shows."""
    return next(each for name in flow.about if isinstance(each := book[name], FundingQuote))


def _deal(book: Book, flow: Flow, earlier: Sequence[Script]) -> Deal:
    request = request_behind(book, flow)
    quote = quote_behind(book, flow)
    if earlier:
        quote = _as_traded(quote.id, earlier[: _day_of(flow.id)])
    loans = (each for each in book.live(Loan) if each.borrower == request.client)
    loan = _booked_with(flow, loans, request.years, new_contracts.client_spread(book, request, quote))
    if quote.form == "relending":
        return Deal(flow, request, quote, loan, None)
    owed: list[Debt | Swap] = [*(book.live(Swap) if quote.lot_sold else book.live(Debt))]
    to_lender = (each for each in owed if each.other_party == quote.lender)
    return Deal(flow, request, quote, loan, _booked_with(flow, to_lender, quote.years or request.years, quote.spread))


def _day_of(name: str) -> int:
    """The checkpoint in an id that the engine gave, such as FL-3.1."""
    return int(name.rpartition("-")[2].partition(".")[0])


def _as_traded(name: str, days: Sequence[Script]) -> FundingQuote:
    since = next(
        day for day in reversed(range(len(days))) if any(each["id"] == name for each in days[day]["documents"])
    )
    quote = next(each for each in arrivals_in(days[since], KINDS) if each.id == name)
    for amendment in (each for script in days[since:] for each in amendments_in(script) if each.id == name):
        quote = quote.next_version(amendment.fields, EARLIEST, amends=False)
    assert isinstance(quote, FundingQuote)
    return quote


def _booked_with(flow: Flow, contracts: Iterator[C], years: int, spread: Fraction) -> C:
    """Stored runs hold no link from a flow to its contracts, so they are told by their terms."""
    start = flow.settles.day
    terms = _day_of(flow.id), flow.amount, start, months_after(start, 12 * years)
    same = (
        each
        for each in contracts
        if "." in each.id and (_day_of(each.id), each.notional, each.start, each.end) == terms
    )
    return min(same, key=lambda each: abs(each.spread - spread))


def _cancel(blotter: Blotter, deal: Deal, why: str) -> str:
    book, request, quote, principal = blotter.book, deal.request, deal.quote, deal.flow.amount
    listed = book[quote.id]
    taken = principal if quote.usd_per_unit is None else rounded(principal / quote.usd_per_unit)
    (fee, set_aside), cash = board.own_cash(quote, taken), ledger.CASH + quote.account
    effects = [
        deal.flow.change(Flow.status.to("cancelled")),
        *(each.change(Contract.status.to("cancelled")) for each in (deal.loan, deal.funding) if each),
        listed.with_used(max(0, listed.used - taken)),
    ]
    if fee or set_aside:
        effects.append(ledger.entry((cash, fee + set_aside), (ledger.FEES, -fee), (ledger.IN_TRANSIT, -set_aside)))
    if listed.status != "withdrawn":
        effects.append(amend(quote.id, dict([FundingQuote.status.to("withdrawn")])))
    if quote.lot_sold and deal.funding:
        letters = (each for each in book.live(ClassificationLetter) if each.covers == deal.funding.id)
        effects += (each.change(ClassificationLetter.covers.to(quote.id)) for each in letters)
        effects.append(book[quote.lot_sold].change(Lot.state.to("free")))
    # A request that was financed twice stays with its other deal.
    others = any(each is not deal.flow and request.id in each.about for each in book.live(Flow))
    reopens = request.status == "agreed" and not others
    effects += [request.change(Request.status.to("open"))] * reopens
    refund = f", and the fee of {book.bank.money(fee)} is returned" if fee else ""
    summary = f"The financing of {request.id} on {quote.id} is cancelled{refund}."
    summary += f" {request.id} is open again." * reopens
    ledger.record(blotter, "deal_cancelled", summary, effects, [request.id, quote.id])
    return f"{book[quote.lender].title} {why} {request.id} on {quote.id}."


def _amend(blotter: Blotter, deal: Deal, event: DealNews) -> str:
    book, request, quote = blotter.book, deal.request, deal.quote
    effects: list[Effect] = []
    terms = []
    if event.spread:
        repriced = event.repriced(quote)
        passed_on = new_contracts.client_spread(book, request, repriced)
        effects.append(amend(deal.loan.id, dict([FloatingContract.spread.to(passed_on)])))
        if deal.funding:
            effects.append(amend(deal.funding.id, dict([FloatingContract.spread.to(repriced.spread)])))
        terms.append(f"the spread is now {rate_words(repriced.spread)}")
    if event.settles:
        at = max(Moment(event.settles), blotter.clock)
        effects += _rescheduled(deal, at)
        terms.append(f"the money now lands on {date_words(at)}")
    summary = f"The financing of {request.id} on {quote.id} is amended: {' and '.join(terms)}."
    blotter.write("deal_amended", summary, effects, [request.id, quote.id])
    return f"{book[quote.lender].title} has changed the terms on which it funds {request.id}."


def _rescheduled(deal: Deal, at: Moment) -> Iterator[Effect]:
    request, start = deal.request, at.day
    funded = request.change(Request.status.to("funded"), Request.funded_at.to(at))
    then = [funded if each["op"] == "set" and each["id"] == request.id else each for each in deal.flow.then or ()]
    yield deal.flow.change(Flow.settles.to(at), Flow.then.to(then))
    for contract, years in ((deal.loan, request.years), (deal.funding, deal.quote.years or request.years)):
        if contract:
            end = months_after(start, 12 * years)
            yield contract.change(Contract.start.to(start), Contract.end.to(end), *period_on(start, end, start))
