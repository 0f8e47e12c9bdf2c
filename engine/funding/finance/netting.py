"""What a netting set holds, and whether it may be netted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from engine.core.book import Book
from engine.core.documents import Ref
from engine.funding.documents import Flow, NettingOpinion, NettingSet, Obligation, Swap
from engine.funding.finance import market


def unpaid(book: Book) -> Counter[str]:
    """By swap, in cents: payments that are fixed and not yet made. They are positive if owed to the bank."""
    found: Counter[str] = Counter()
    for owed in book.live(Obligation):
        if owed.type == "swap_payment" and owed.under:
            found[owed.under] -= owed.amount
    for flow in book.live(Flow):
        for name in flow.about if flow.purpose == "swap_payment" else ():
            found[name] += flow.amount
    return found


def swaps_at_risk(book: Book, fixed: Counter[str]) -> list[Swap]:
    """The live swaps, and those that have ended with their last payment still to be made."""
    ended = (swap for name in fixed if isinstance(swap := book[name], Swap) and swap.closed)
    return [*book.live(Swap), *ended]


def home_of(book: Book, swap: Swap) -> Ref[NettingSet]:
    """A merger moves only the live swaps, so one that has ended follows its agreement."""
    return market.surviving_set(book, swap.netting_set).id if swap.closed else swap.netting_set


def mark_of(book: Book, swap: Swap) -> float:
    return 0.0 if swap.closed else market.swap_value(book, swap)


def nets(book: Book, netting_set: NettingSet, swaps: Sequence[Swap]) -> bool:
    """One swap needs no opinion. Several need one on their agreement, and on every merger that brought them there."""
    if len(swaps) < 2:
        return True
    if any(swap.provider != netting_set.counterparty for swap in swaps):
        return False
    opinions = book.live(NettingOpinion)
    return all(any(_covers(book, opinion, pair) for opinion in opinions) for pair in _joins(book, netting_set))


def _joins(book: Book, netting_set: NettingSet) -> Iterator[tuple[NettingSet, ...]]:
    yield (netting_set,)
    for each in book.live(NettingSet):
        if each.merged_into and market.surviving_set(book, each.id).id == netting_set.id:
            yield each, book[each.merged_into]


def _covers(book: Book, opinion: NettingOpinion, sets: Sequence[NettingSet]) -> bool:
    in_force = opinion.conclusion == "enforceable" and opinion.valid_from <= book.today <= opinion.valid_until
    return in_force and all(
        each.id in opinion.agreements
        and each.place in opinion.places
        and {market.our_entity(book), each.counterparty} <= {*opinion.parties}
        and {"total_return_swap", *each.products} <= {*opinion.products}
        for each in sets
    )
