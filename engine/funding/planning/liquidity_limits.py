"""Limits on the LCR, the NSFR and the survival horizon, as sums that options add to.

A ratio with caps is no sum, but it is kept exactly when each of a few sums is at least nil. Those are its facets.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import pairwise
from math import floor
from typing import NamedTuple

from engine.core.values import EARLIEST, LATEST, Cents, Day, as_date, days_between
from engine.core.values.calendar import lag_days
from engine.funding.documents import Account, Flow, FundingQuote, Limit, SettlingQuote
from engine.funding.finance import liquidity_items, ratios
from engine.funding.finance.liquidity_items import Coming, Funded, Funding, Held, Item, Leaving, Secured, in_cash
from engine.funding.planning.baseline import Baseline
from engine.funding.planning.options.option import Change, Option
from engine.funding.planning.outlook import Outlook
from engine.pricing.liquidity import INFLOW_CAP, STRESS_DAYS, over_the_caps

# The last days on which a term is still under six months, and under twelve.
_NSFR_EDGES = (182, 364)
# Every movement of cash is a multiple of this item.
_UNIT = 1_000_000_00
_CASH = [in_cash("cash", _UNIT)]


class Facet(NamedTuple):
    measure: str
    floor: float = 0.0
    # For the LCR: which cap on level 2 is taken to bind, if any, and whether the cap on inflows is.
    cap: int | None = None
    caps_inflows: bool = False
    # For the survival horizon: how many days on it is tested, unless it is tested on one date.
    days: int = 0
    until: Day | None = None

    def of(self, items: Sequence[Item], day: Day) -> float:
        """What the items add to it at a day's close."""
        if self.measure == "nsfr":
            found = ratios.stability_of(items, day)
            return found.available - self.floor * found.required
        if self.measure == "survival_days":
            return ratios.left_after(items, day, days_between(day, self.until) if self.until else self.days)
        sums = ratios.tally(items, day)
        net = (1 - INFLOW_CAP) * sums.outflows if self.caps_inflows else sums.outflows - sums.inflows
        return sum(sums[:3]) - (0.0 if self.cap is None else over_the_caps(sums)[self.cap]) - self.floor * net


@lru_cache(maxsize=8192, typed=True)
def _steps_of(item: Item, facet: Facet, today: Day, last: Day) -> list[tuple[Day, float]]:
    """What an item adds to a facet today, and how that changes as the item comes nearer to its end."""
    edges = _NSFR_EDGES if facet.measure == "nsfr" else (facet.days or STRESS_DAYS,)
    ends = () if isinstance(item, Held) else {item.due, item.pledged_until} if isinstance(item, Funded) else {item.due}
    turns = (Day.of(as_date(end) - timedelta(edge)) for end in ends if EARLIEST < end < LATEST for edge in edges)
    days = [today, *sorted(each for each in turns if today < each <= last)]
    levels = [0.0, *(facet.of([item], each) for each in days)]
    return [(day, now - before) for day, (before, now) in zip(days, pairwise(levels), strict=True)]


class LiquidityLevels:
    """For one view of the desk: each facet's level at a close with no new trade, and what an option adds to it."""

    def __init__(self, outlook: Outlook, baseline: Baseline) -> None:
        self._outlook, self._baseline = outlook, baseline
        self._levels: dict[tuple[Facet, Day], Cents] = {}
        self._items: dict[Day, list[Item]] = {}

    @cached_property
    def _standing(self) -> list[Item]:
        """Every debt stays owed, until an option pays it. A contract's principal is there already, as the contract."""
        book, baseline = self._outlook.book, self._baseline
        expected = (each for each in baseline.expected_debts if each.type != "principal")
        flows = filter(None, (liquidity_items.due_in(book, each) for each in book.live(Flow)))
        owed = (item for each in expected for item in liquidity_items.of_debt(book, each))
        return [*liquidity_items.beside_cash(book), *flows, *owed]

    def _at_close(self, day: Day) -> list[Item]:
        if day not in self._items:
            accounts = {each.id: each.balance for each in self._outlook.book.live(Account) if each.can_release_on(day)}
            arrived = (
                each.amount for each in self._baseline.inflows if each.at.day <= day and each.account in accounts
            )
            waiting = (each for each in self._standing if not isinstance(each, Coming) or each.due > day)
            self._items[day] = [in_cash("cash", sum(accounts.values()) + sum(arrived)), *waiting]
        return self._items[day]

    def facets(self, limit: Limit, day: Day) -> list[Facet]:
        """Those that could be the least at a day's close."""
        items, least = self._at_close(day), float(limit.floor or 0)
        if limit.measure == "nsfr":
            return [Facet(limit.measure, least)]
        if limit.days:
            *sooner, horizon = ratios.days_of_least(items, day, limit.days)
            dates = (Day.of(as_date(day) + timedelta(each)) for each in sooner)
            return [Facet(limit.measure, days=horizon), *(Facet(limit.measure, until=each) for each in dates)]
        return [Facet(limit.measure, least, cap, each) for cap in self._caps for each in self._inflow_caps]

    @cached_property
    def _caps(self) -> tuple[int | None, ...]:
        held = (each.collateral if isinstance(each, Secured) else each for each in self._standing)
        levels = {each.level for each in held if isinstance(each, Held)}
        return (
            (None, 0, 1, 2) if levels & {"level2b", "level2b_rmbs"} else (None, 2) if "level2a" in levels else (None,)
        )

    @cached_property
    def _inflow_caps(self) -> tuple[bool, ...]:
        """Inflows cannot reach their cap if, with the cash of every slow trade, they are small beside the run-off."""
        book, end = self._outlook.book, self._outlook.ends
        slow = (
            each
            for each in book.live(SettlingQuote)
            if lag_days(each.settlement) and not isinstance(each, FundingQuote)
        )
        coming = sum(each.capacity for each in slow)
        coming += sum(
            each.amount
            for each in self._standing
            if isinstance(each, Coming) and days_between(end, each.due) <= STRESS_DAYS
        )
        on_call = [each for each in self._standing if isinstance(each, Leaving) and each.run_off is not None]
        is_far_off = len(book.live(Account)) == 1 and coming <= INFLOW_CAP * ratios.tally(on_call, book.today).outflows
        return (False,) if is_far_off else (False, True)

    def level(self, facet: Facet, day: Day) -> Cents:
        if (facet, day) not in self._levels:
            self._levels[facet, day] = floor(facet.of(self._at_close(day), day))
        return self._levels[facet, day]

    def steps(self, option: Option, facet: Facet) -> Sequence[tuple[Day, Cents]]:
        """What an option adds to a facet, from each of some days on."""
        if (found := option.steps.get(facet)) is None:
            added, is_nsfr = defaultdict[Day, float](float), facet.measure == "nsfr"
            today, last = self._outlook.today, self._outlook.last_day
            for since, size, items in (*option.changes, *self._in_cash(option)):
                for item in (each for each in items if isinstance(each, Funding | Funded) == is_nsfr):
                    for day, amount in _steps_of(item, facet, today, last):
                        added[max(day, since)] += size * amount
            found = option.steps[facet] = [(day, whole) for day, amount in added.items() if (whole := round(amount))]
        return found

    def _in_cash(self, option: Option) -> Iterator[Change]:
        """Cash that is agreed and has yet to land is an inflow until it does."""
        for account, at, amount, undoes_payment in option.cash:
            yield Change(max(at.day, self._outlook.book[account].restricted_until), amount / _UNIT, _CASH)
            if amount > 0 and at.day > option.day and not undoes_payment:
                coming = Change(option.day, 1, [Coming(option.name, "financial", amount, at.day)])
                yield from (coming, coming.undone_on(at.day))
