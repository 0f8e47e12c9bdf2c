"""Keeping within limits: the cheapest set of remedies on the board that cures each breach."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

from engine.core.batch import Action
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.receipts import change
from engine.core.values import Cents, money_text, rounded
from engine.funding import authority
from engine.funding.actions.liquidity import SellAsset
from engine.funding.actions.relief import BuyProtection, ConsolidateNetting, ExecuteCollateralAgreement, ExecuteOffset
from engine.funding.actions.substitution import SubstituteCollateral
from engine.funding.authority import Proposal
from engine.funding.documents import Limit, Lot, NettingSet, SaleQuote, Swap
from engine.funding.finance import board, collateral, limits, market, new_contracts
from engine.funding.finance.collateral import returned
from engine.funding.finance.new_contracts import merger
from engine.funding.relations.resources import quote_executable
from engine.funding.relations.risk import netting_enforceable
from scenarios.agents.desk.plan import Plan

MOST_REMEDIES_AT_ONCE = 3


class Remedy(NamedTuple):
    action: Action
    # Roughly, for a year. Only the order matters.
    cost: Cents
    applied: Callable[[Book], Book]
    quote: Document | None = None


class Limits:
    def keep(self, plan: Plan) -> None:
        for limit in sorted(plan.book.live(Limit), key=lambda each: each.id):
            if limit.measure != "usable_cash":  # That one is the treasurer's.
                binding = limit.in_force_on(plan.book.today)
                self.cure(plan, partial(limits.excess, limit=limit), or_ease=binding)

    def cure(self, plan: Plan, excess: Callable[[Book], Cents], *, or_ease: bool = False) -> bool:
        """Add the remedies that bring `excess` to nil. Failing that, `or_ease` takes those that help most."""
        if not excess(plan.book):
            return True
        offered = list(self.remedies(plan.book))
        book = _after(plan.book, [each for each in offered if each.action in plan.actions])
        unused = [each for each in offered if each.action not in plan.actions]
        outcomes = [
            (excess(_after(book, chosen)), chosen)
            for size in range(MOST_REMEDIES_AT_ONCE + 1)
            for chosen in combinations(unused, size)
            if _compatible(chosen)
        ]
        least = min(left for left, _ in outcomes)
        if least and not or_ease:
            return False
        chosen = self.choose([each for left, each in outcomes if left == least])
        authorised = [plan.secure_authority(each.quote) for each in chosen if each.quote]
        if all(authorised):
            for remedy in chosen:
                plan.add(remedy.action)
                plan.spending += remedy.quote.fee if remedy.quote else 0
        return not least

    def choose(self, cures: list[tuple[Remedy, ...]]) -> tuple[Remedy, ...]:
        return min(cures, key=lambda chosen: (sum(each.cost for each in chosen), len(chosen)))

    def remedies(self, book: Book) -> Iterator[Remedy]:
        for quote in sorted(
            book.live_named("collateral_quote", "offset_quote", "protection_quote", "sale_quote"),
            key=lambda each: each.id,
        ):
            if quote_executable(book, quote).holds and _obtainable(book, quote):
                yield from _taking(book, quote)
        sets = sorted(
            (each for each in book.live(NettingSet) if "merged_into" not in each.fields), key=lambda each: each.id
        )
        for one, other in combinations(sets, 2):
            both_margined = collateral.agreement_on(book, one.id) and collateral.agreement_on(book, other.id)
            if not both_margined and netting_enforceable(book, one, other).holds:
                # The set that holds more stays, so that its name goes on meaning the same trades.
                source, target = sorted((one, other), key=lambda each: len(market.swaps_in(book, each.id)))
                yield Remedy(
                    ConsolidateNetting(netting_set=source.id, into=target.id), 0, partial(_merged, source.id, target.id)
                )
        for lot in collateral.wrong_way_lots(book):
            if lot.state == "held":
                yield Remedy(SubstituteCollateral(agreement=lot.under, lot=lot.id), 0, partial(_swapped_for_cash, lot))


def _obtainable(book: Book, quote: Document) -> bool:
    proposal = Proposal.of(book, quote)
    rules = [
        rule for rule in authority.rules_catching(book, proposal) if not authority.approved(book, rule, proposal).holds
    ]
    hopeless = any("approver" not in rule.fields or authority.adverse_answers(book, rule, proposal) for rule in rules)
    return authority.in_scope(book, proposal).holds and not hopeless


def _taking(book: Book, quote: Document) -> Iterator[Remedy]:
    fee, taken = quote.fee, partial(new_contracts.with_relief, quote=quote)
    if quote.kind == "collateral_quote":
        if not collateral.agreement_on(book, market.surviving_set(book, quote.netting_set).id):
            yield Remedy(ExecuteCollateralAgreement(quote=quote.reference), fee, taken, quote)
    elif quote.kind == "offset_quote":
        given_up = quote.notional * (market.rate_of(book, "replacement") - quote.spread)
        yield Remedy(ExecuteOffset(quote=quote.reference), fee + max(0, rounded(given_up)), taken, quote)
    elif quote.kind == "protection_quote":
        swaps = [swap for swap in book.live(Swap) if market.related(book, swap.provider, quote.reference_entity)]
        if swaps:
            swap = max(swaps, key=lambda each: (each.notional, each.id))
            premium = rounded(quote.notional * quote.premium)
            yield Remedy(BuyProtection(quote=quote.reference, swap=swap.id), fee + premium, taken, quote)
    elif saleable(book, quote):
        lot = book[quote.lot]
        loss = max(1, lot.carrying - board.sale_cash(lot, quote))
        yield Remedy(SellAsset(quote=quote.reference, lot=lot.id), loss, partial(_sold, lot, quote), quote)


def saleable(book: Book, bid: SaleQuote) -> bool:
    lot = book[bid.lot]
    fits = lot.face <= bid.capacity and board.sale_cash(lot, bid) > 0
    return market.is_ours(book, lot) and lot.state == "free" and fits


def _compatible(chosen: tuple[Remedy, ...]) -> bool:
    """A lot is sold once, a set is margined once, and mergers are tried one at a time."""
    uses = [(each.action.type, getattr(each.action, "lot", None)) for each in chosen]
    limited = [use for use in uses if use[0] in ("sell_asset", "consolidate_netting")]
    margined = [each.quote.netting_set for each in chosen if each.quote and each.quote.kind == "collateral_quote"]
    return len(set(limited)) == len(limited) and len(set(margined)) == len(margined)


def _after(book: Book, remedies: Iterable[Remedy]) -> Book:
    for remedy in remedies:
        book = remedy.applied(book)
    return book


def _merged(source: str, target: str, book: Book) -> Book:
    return book.supposing(merger(book, book[source], book[target]))


def _swapped_for_cash(lot: Lot, book: Book) -> Book:
    agreement = book[lot.under]
    cash = agreement.cash_held + collateral.contract_value(book, lot, agreement)
    return book.supposing([returned(lot), change(agreement.id, cash_held=money_text(cash))])


def _sold(lot: Lot, bid: SaleQuote, book: Book) -> Book:
    return book.supposing(new_contracts.sale(lot, bid))
