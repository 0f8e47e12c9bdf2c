"""What could fall short in a plan, which decides the days on which a supporting trade is worth listing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from engine.core.values import Day, Moment
from engine.funding.documents import SettlingQuote
from engine.funding.planning.baseline import Baseline, Gauge
from engine.funding.planning.options.permissions import Window
from engine.funding.planning.outlook import Outlook


@dataclass
class Shortage:
    outlook: Outlook
    baseline: Baseline
    # The figures that the limits bound.
    gauges: Sequence[Gauge]
    # The moments at which an account may lack cash.
    cash_by: set[Moment]
    # The mornings on which answers are due, and those on which freeing capital could help.
    answer_days: Collection[Day]
    capital_days: Collection[Day]
    _listed: set[object] = field(default_factory=set)

    def is_new(self, *key: object) -> bool:
        """For a lister that is asked again as needs grow: whether it has yet to list what this key stands for."""
        known = key in self._listed
        self._listed.add(key)
        return not known

    def last_day(self, quote: SettlingQuote) -> Day | None:
        live_until = self.outlook.book.calendar.last_morning(quote.expires)
        return self.outlook.last_day_by(min(live_until, self.outlook.ends))

    def starts(self, lag: str, window: Window) -> list[Day]:
        """A window's first day, and the last day in it that still brings cash by each moment when it may be short."""
        calendar, outlook = self.outlook.book.calendar, self.outlook
        latest = (outlook.last_day_by(min(window.last, calendar.last_start(lag, at))) for at in self.cash_by)
        useful = {day for day in latest if day and window.holds(day)}
        return sorted({window.first, *useful}) if useful else []
