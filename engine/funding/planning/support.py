"""Listing the trades that could ease whatever binds on any path: relief, borrowings, transfers and sales."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from engine.core.values import Moment
from engine.funding.planning.baseline import HEADROOM
from engine.funding.planning.branches import Routes, Staged, along
from engine.funding.planning.futures import Stage
from engine.funding.planning.matters import gauges_of
from engine.funding.planning.options.option import Option
from engine.funding.planning.options.registry import easing, raising
from engine.funding.planning.options.shortage import Shortage
from engine.funding.planning.paths import PATHS_ALWAYS_WEIGHED, tickets_on_the_board

# With no more whole tickets than this on the board, a small tree can afford more days for ending a borrowing.
_FEW_TICKETS = 20


def add_support(routes: Routes, options: Staged, allowed: Callable[[Option], bool]) -> None:
    """Add them to the options of each stage."""
    binding = [each for found in routes.on_the_treasury(options).values() for each in found]
    gauges = {each.gauge for each in binding if each.gauge}
    short_at = {each.cash_at for each in binding if each.cash_at}
    if not (gauges or short_at):
        return
    borrow_by = set[Moment]()
    shortages = _shortages(routes, options, borrow_by, short_at, needs_capital=HEADROOM in gauges)

    def add_from(listers: Sequence[Callable[[Shortage], Iterable[Option]]]) -> bool:
        before = sum(map(len, options.values()))
        for stage, shortage in shortages.items():
            options[stage].extend(each for lister in listers for each in lister(shortage) if allowed(each))
        return sum(map(len, options.values())) > before

    if gauges and add_from(easing):  # Their fees need cash too.
        short_at |= {
            each.cash_at for found in routes.on_the_treasury(options).values() for each in found if each.cash_at
        }
    borrow_by |= short_at
    if short_at:
        until = max(routes.constraints_in(each[-1]).short_until(along(each, options)) for each in routes.every)
        for shortage in shortages.values():
            shortage.allow_for_rolling(until)
    add_from(raising)


def _shortages(
    routes: Routes, options: Staged, borrow_by: set[Moment], cash_by: set[Moment], *, needs_capital: bool
) -> dict[Stage, Shortage]:
    """In the order of their days. They share the two sets of moments, so a repayment in one is a need in the next."""
    futures, outlook = routes.futures, routes.futures.outlook
    answer_days = {each.day for listed in options.values() for each in listed if each.awaits}
    news_days = {each.first for each in routes.stages}
    inflows = {each.at.day for route in routes.every for each in futures.view(route[-1].happened).baseline.inflows}
    relief_days = news_days.union(map(outlook.first_day_from, inflows))
    is_small = 1 < len(routes.every) <= PATHS_ALWAYS_WEIGHED and tickets_on_the_board(outlook.book) <= _FEW_TICKETS
    shared: dict[object, dict[object, Any]] = defaultdict(dict)
    return {
        stage: Shortage(
            outlook=futures.outlook_in(stage),
            baseline=futures.view(stage.happened).baseline,
            gauges=gauges_of(futures.view(stage.happened).matters),
            borrow_by=borrow_by,
            cash_by=cash_by,
            answer_days=answer_days,
            capital_days={stage.first, *answer_days} if needs_capital else set(),
            relief_days=relief_days,
            news_days=news_days,
            is_small=is_small,
            shared=shared[futures.on_the_board(stage), stage.first],
        )
        for stage in sorted(routes.stages, key=lambda each: each.first)
    }
