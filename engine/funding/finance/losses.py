"""The swaps as they would stand without their losses, to find how much capital those losses have freed."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Ref
from engine.funding.documents import Swap
from engine.funding.finance import market
from engine.funding.finance.exposure import SetExposure, measured

_CENT = 0.01


class Loss(NamedTuple):
    name: str
    # The part of it that has come off equity.
    posted: float
    with_it: list[SetExposure]
    without_it: list[SetExposure]


def losses(book: Book, sets: list[SetExposure]) -> Iterator[Loss]:
    """Locked spreads, and then price returns. Each is taken alone, so that one cannot pay for the other's relief."""
    swaps = book.live(Swap)
    now = {swap.id: market.funding_value(book, swap) for swap in swaps}
    then = {swap.id: market.struck_value(book, swap) for swap in swaps}
    falls = {name: then[name] - now[name] for name in now}
    unfallen, fallen = _undone(book, sets, falls)
    if fallen:
        posted = min(0.0, sum(then.values())) - min(0.0, sum(now.values()))
        yield Loss("locked spreads", max(0.0, posted), sets, unfallen)
    owed = {swap.id: -fixed for each in sets for swap, fixed in zip(each.swaps, each.unpaid, strict=True)}
    for swap in swaps:
        owed[swap.id] -= market.price_return(book, swap)
    unmoved, lost = _undone(book, unfallen, owed)
    if lost:
        yield Loss("price returns", lost, unfallen, unmoved)


def _undone(book: Book, sets: list[SetExposure], lost: dict[Ref[Swap], float]) -> tuple[list[SetExposure], float]:
    """Each set that has a net loss, with that loss given back, and the sum of those losses."""
    found, total = [], 0.0
    for each in sets:
        gains = [lost.get(swap.id, 0.0) for swap in each.swaps]
        if (loss := sum(gains)) < _CENT:
            found.append(each)
            continue
        # Under margin, whatever came back above the threshold would have been collateralised.
        room = max(0.0, each.margin.threshold + each.margin.mta + each.collateral - each.value) if each.margin else loss
        found.append(measured(book, each._replace(collateral=each.collateral + max(0.0, loss - room)), gains))
        total += loss
    return found, total
