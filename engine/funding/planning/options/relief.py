"""The ways of cutting exposure: collateral, protection, offsets, netting, and sending back bad collateral.

Their effects do not add up, since an offset helps only once it nets. So each set of them on one provider is one
option, and the engine itself works out what the set does.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Blotter, Book
from engine.core.documents import Ref
from engine.core.values import Cents, Day
from engine.funding.actions import costs
from engine.funding.actions.action import DeskAction
from engine.funding.actions.relief import BuyProtection, ConsolidateNetting, ExecuteCollateralAgreement, ExecuteOffset
from engine.funding.actions.substitution import SubstituteCollateral
from engine.funding.authority import Proposal
from engine.funding.day import margin_calls, settlement
from engine.funding.day.execution import Blocked, Execution, Q
from engine.funding.documents import (
    CollateralAgreement,
    CollateralQuote,
    Flow,
    NettingSet,
    OffsetQuote,
    Party,
    ProtectionQuote,
    Quote,
    ReliefQuote,
    Request,
    Swap,
)
from engine.funding.finance import collateral, market
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM, Gauge
from engine.funding.planning.options.option import Option, Shift, once
from engine.funding.planning.options.permissions import Window, can_be_had, windows
from engine.funding.planning.options.registry import easing
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.risk import netting_enforceable

# These bound the work for one provider. The cheapest remedies are combined first.
MOST_IN_A_SET = 3
MOST_SETS = 64


class _Remedy(NamedTuple):
    name: str
    provider: Ref[Party]
    actions: tuple[DeskAction, ...]
    cost: Cents
    window: Window
    quote: ReliefQuote | None = None


class _Rehearsal(Execution):
    """Answers are planned for apart, so here each is taken to be a yes."""

    def live_quote(self, reference: Ref[Q]) -> Q:
        quote = self.book[reference]
        return quote if quote.may_firm else super().live_quote(reference)

    def authorise(self, quote: Quote, request: Request | None = None, amount: Cents = 0) -> None:
        pass


@easing.offering(ExecuteCollateralAgreement, ExecuteOffset, BuyProtection, ConsolidateNetting, SubstituteCollateral)
def _relief(shortage: Shortage) -> Iterator[Option]:
    """Each set of remedies that moves a gauge the right way, on its first day and whenever an answer is due."""
    outlook, baseline, gauges, days = shortage.outlook, shortage.baseline, shortage.gauges, shortage.answer_days
    before = baseline.at_close(outlook.today)
    for chosen in _sets(outlook):
        first, last = max(each.window.first for each in chosen), min(each.window.last for each in chosen)
        # A merger comes last, so that it moves the new swap too.
        ordered = sorted(chosen, key=lambda each: each.quote is None)
        actions = [action for each in ordered for action in each.actions]
        if first > last or not (signed := _signed(before, actions)):
            continue
        steps = list(_steps(signed, before))
        moves = [(wait, {each: each.read(book) - each.read(before) for each in gauges}) for wait, book in steps]
        if any(move > 0 if gauge == HEADROOM else move < 0 for _, level in moves for gauge, move in level.items()):
            for day in sorted({first, *(each for each in days if first <= each <= last)}):
                yield _option(outlook, chosen, actions, day, moves)


def _group(book: Book, remedy: _Remedy) -> str:
    return book[remedy.provider].group or remedy.provider


def _sets(outlook: Outlook) -> Iterator[tuple[_Remedy, ...]]:
    by_group: dict[str, list[_Remedy]] = {}
    for remedy in sorted(_remedies(outlook), key=lambda each: (each.cost, each.name)):
        by_group.setdefault(_group(outlook.book, remedy), []).append(remedy)
    for remedies in by_group.values():
        sets = (chosen for size in range(1, MOST_IN_A_SET + 1) for chosen in combinations(remedies, size))
        yield from islice(sets, MOST_SETS)


def _option(
    outlook: Outlook,
    chosen: Sequence[_Remedy],
    actions: Sequence[Action],
    day: Day,
    moves: Sequence[tuple[int, dict[Gauge, Cents]]],
) -> Option:
    shifts, reached = list[Shift](), dict[Gauge, Cents]()
    for wait, level in moves:
        start = outlook.book.calendar.add(day, wait)
        shifts += [Shift(gauge, start, move - reached.get(gauge, 0)) for gauge, move in level.items()]
        reached = level
    quotes = [each.quote for each in chosen if each.quote]
    return Option(
        f"{' '.join(each.name for each in chosen)} {day}",
        day,
        sum(each.cost for each in chosen),
        partial(_all_of, actions),
        quotes=quotes,
        uses={once(f"remedies on {_group(outlook.book, chosen[0])}"): 1},
        cash=[CashMove(each.account, day.close, -each.fee) for each in quotes if each.fee],
        shifts=shifts,
        adds_capital=moves[0][1].get(HEADROOM, 0) < -sum(each.cost for each in chosen),
        awaits=tuple(awaited for each in chosen for awaited in each.window.awaits),
        rank=len(actions),
    )


def _all_of(actions: Sequence[Action], amount: Cents) -> Sequence[Action]:
    return actions


def _signed(book: Book, actions: Sequence[DeskAction]) -> Book | None:
    """The book with the actions agreed and their fees paid, or None if they do not go together."""
    rehearsal = _Rehearsal(Blotter(book), book)
    try:
        for action in actions:
            action.agree(rehearsal)
    except Blocked:
        return None
    for payment in rehearsal.payments:
        payment.make(rehearsal.blotter)
    return rehearsal.book


def _steps(signed: Book, before: Book) -> Iterator[tuple[int, Book]]:
    """The book at the close of the day of signing, and after each later delivery, with the business days to wait."""
    blotter, calendar = Blotter(signed), signed.calendar
    waits = {
        flow.id: calendar.between(signed.today, flow.settles.day) for flow in signed.live(Flow) if flow.id not in before
    }
    if any(each.id not in before for each in signed.live(CollateralAgreement)):
        margin_calls.call_margin(blotter)  # The first call is made the next morning.
        called = (each for each in blotter.book.live(Flow) if each.id not in signed)
        waits |= {flow.id: 1 + calendar.between(signed.today, flow.settles.day) for flow in called}
    for wait in sorted({0, *waits.values()}):
        for name in (name for name in waits if waits[name] == wait):
            settlement.settle(blotter, blotter.book[name])
        yield wait, blotter.book.copy()


def _remedies(outlook: Outlook) -> Iterator[_Remedy]:
    book = outlook.book
    any_day = Window(max(outlook.today, outlook.span[0]), min(outlook.ends, outlook.span[1]))
    for quote in book.live(ReliefQuote):
        last = outlook.last_day_by(min(outlook.ends, book.calendar.last_morning(quote.expires)))
        if last and can_be_had(book, quote) and (action := _taking(book, quote)):
            for window in windows(outlook, Proposal.of(book, quote), last):
                yield _Remedy(
                    quote.id,
                    _provider(quote),
                    (action,),
                    costs.relief(book, quote),
                    window,
                    quote,
                )
    sets = sorted((each for each in book.live(NettingSet) if not each.merged_into), key=lambda each: each.id)
    for one, other in combinations(sets, 2):
        if one.counterparty == other.counterparty and netting_enforceable(book, one, other).holds:
            # The set that holds more stays, so that its name goes on meaning the same trades.
            source, target = sorted((one, other), key=lambda each: len(market.swaps_in(book, each.id)))
            merger = ConsolidateNetting(netting_set=source.id, into=target.id)
            yield _Remedy(f"{source.id}>{target.id}", one.counterparty, (merger,), 0, any_day)
    bad = sorted((lot for lot in collateral.wrong_way_lots(book) if lot.state == "held"), key=lambda lot: lot.id)
    returns: dict[Ref[Party], list[DeskAction]] = {}
    for lot in bad:
        if agreement := collateral.agreement_behind(book, lot):
            returns.setdefault(agreement.counterparty, []).append(
                SubstituteCollateral(agreement=agreement.id, lot=lot.id)
            )
    for provider, actions in returns.items():  # Sending one back costs nothing, so all go together.
        yield _Remedy(f"bad collateral from {provider}", provider, tuple(actions), 0, any_day)


def _provider(quote: ReliefQuote) -> Ref[Party]:
    """Whose exposure it cuts."""
    if isinstance(quote, CollateralQuote):
        return quote.counterparty
    if isinstance(quote, OffsetQuote):
        return quote.provider
    assert isinstance(quote, ProtectionQuote)
    return quote.reference_entity


def _taking(book: Book, quote: ReliefQuote) -> DeskAction | None:
    if isinstance(quote, CollateralQuote):
        return ExecuteCollateralAgreement(quote=quote.reference)
    if isinstance(quote, OffsetQuote):
        return ExecuteOffset(quote=quote.reference)
    assert isinstance(quote, ProtectionQuote)
    hedged = [swap for swap in book.live(Swap) if market.related(book, swap.provider, quote.reference_entity)]
    if quote.risk != "default" or not hedged:
        return None
    return BuyProtection(quote=quote.reference, swap=max(hedged, key=lambda each: (each.notional, each.id)).id)
