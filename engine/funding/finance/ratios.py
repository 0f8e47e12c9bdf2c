"""The LCR, the NSFR and the survival horizon of a book, and what it has to spare under a limit on one of them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from math import floor
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import Cents, Day, days_between
from engine.funding.documents import Commitment, Deposit, Limit
from engine.funding.documents.mandate import LONGEST_HORIZON
from engine.funding.finance.liquidity_items import Coming, Funded, Funding, Held, Item, Leaving, Secured, items
from engine.pricing import liquidity
from engine.pricing.liquidity import INFLOW_RATES, STRESS_DAYS, Coverage, DatedFlow, SecuredTrade, Tally

DAYS_A_MONTH = 365 / 12

# The items that count only for the NSFR.
_STABLE = Funding, Funded


def are_reported(book: Book) -> bool:
    """Only a bank with deposits, commitments or a limit on its liquidity has these figures on its statement."""
    return bool(book.live_named(Deposit.kind, Commitment.kind)) or any(
        each.is_on_liquidity for each in book.live(Limit)
    )


def tally(counted: Sequence[Item], day: Day) -> Tally:
    """In cents, as the items would stand on a day."""
    held: list[tuple[str, float]] = []
    outflows, inflows, secured = list[DatedFlow](), list[DatedFlow](), list[SecuredTrade]()
    for each in counted:
        if isinstance(each, Held):
            held.append((each.level, each.value))
        elif isinstance(each, Leaving):
            outflows.append(DatedFlow(each.category, each.amount, days_between(day, each.due), each.run_off))
        elif isinstance(each, Coming) and each.due >= day:
            inflows.append(DatedFlow(each.category, each.amount, days_between(day, each.due)))
        elif isinstance(each, Secured):
            lot, days = each.collateral, days_between(day, each.due)
            secured.append(SecuredTrade(True, each.cash, lot.level, lot.value, days, each.lender))
    return liquidity.tally(held, outflows, inflows, secured)


def coverage(book: Book) -> Coverage:
    """Its amounts are in cents."""
    return liquidity.coverage(tally(items(book), book.today))


class Stability(NamedTuple):
    available: float
    required: float

    @property
    def nsfr(self) -> float | None:
        return self.available / self.required if self.required else None


def stability_of(counted: Iterable[Item], day: Day) -> Stability:
    def months(until: Day) -> float:
        return days_between(day, until) / DAYS_A_MONTH

    available = required = 0.0
    for each in counted:
        if isinstance(each, Funding):
            available += liquidity.available_funding(each.category, each.amount, months(each.due))
        elif isinstance(each, Funded):
            terms = months(each.due), months(each.pledged_until)
            required += liquidity.required_funding(each.category, each.amount, *terms)
    return Stability(available, required)


def stability(book: Book) -> Stability:
    return stability_of(items(book), book.today)


def left_after(counted: Iterable[Item], day: Day, days: int) -> Cents:
    """The cash and usable collateral that would be left, so many calendar days after markets had shut on a day.

    Every debt is paid and none is rolled. What is on call runs off evenly, at its rate for each thirty days.
    """
    left = 0.0
    for each in counted:
        if isinstance(each, Held):
            left += each.usable
        elif isinstance(each, _STABLE) or (wait := days_between(day, each.due)) > days:
            continue
        elif isinstance(each, Coming):
            left += each.amount * INFLOW_RATES[each.category] * (wait >= 0)
        elif isinstance(each, Secured):
            left -= max(0, each.cash - each.collateral.usable)
        elif each.run_off is None:
            left -= each.amount
        else:  # A term deposit loses its share on the day that it matures.
            left -= each.amount * (each.run_off if wait > 0 else min(1.0, each.run_off * days / STRESS_DAYS))
    return round(left)


def days_of_least(counted: Iterable[Item], day: Day, horizon: int) -> list[int]:
    """What is left only falls between inflows, so it is least on the day before one, or at the horizon."""
    waits = (days_between(day, each.due) for each in counted if isinstance(each, Coming))
    return sorted({horizon, *(each - 1 for each in waits if 0 < each <= horizon)})


def survival_days(book: Book) -> int:
    """The last day through which something is left on every day. It is nil if the bank is short already."""
    # The search reads the items many times, so those that it would pass over are dropped once.
    counted, first = [each for each in items(book) if not isinstance(each, _STABLE)], 0
    for last in days_of_least(counted, book.today, LONGEST_HORIZON):
        if left_after(counted, book.today, last) < 0:
            days = range(first, last + 1)
            return max(0, days[bisect_left(days, True, key=lambda each: left_after(counted, book.today, each) < 0)] - 1)
        first = last + 1
    return LONGEST_HORIZON


def needed(book: Book, limit: Limit) -> Cents:
    """The liquid assets, or the stable funding, that a limit asks for."""
    if limit.measure == "lcr":
        return floor(float(limit.floor or 0) * coverage(book).net_outflows)
    if limit.measure == "nsfr":
        return floor(float(limit.floor or 0) * stability(book).required)
    flows = [each for each in items(book) if not isinstance(each, Held)]
    return -min(0, *_lows(flows, book.today, limit.days or 0))


def spare(book: Book, limit: Limit) -> Cents:
    """What the bank has, beyond what the limit asks for. It is negative in a breach."""
    if limit.measure == "survival_days":
        return min(_lows(items(book), book.today, limit.days or 0))
    has = coverage(book).hqla if limit.measure == "lcr" else stability(book).available
    return round(has) - needed(book, limit)


def _lows(counted: Sequence[Item], day: Day, horizon: int) -> list[Cents]:
    return [left_after(counted, day, each) for each in days_of_least(counted, day, horizon)]
