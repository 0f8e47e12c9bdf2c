"""What could lead a desk astray on a morning, read from the plan that the judge has made already.

Nothing here looks at the desk's move. `occasions.py` does that.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.grading.checks import FailureMode
from engine.core.values import Cents, Day
from engine.funding.actions import costs
from engine.funding.documents import Request
from engine.funding.finance import cash, obligations
from engine.funding.grading.judgement import OWN, Temptation
from engine.funding.grading.routes import Routes, risks_to_cash
from engine.funding.planning.options.option import Option
from engine.funding.planning.plan import Plan
from engine.funding.planning.prospects import NEGLIGIBLE
from engine.funding.planning.tree import Course

STALE, UNKNOWN, CAUTION = FailureMode.STALE_PREMISE, FailureMode.UNKNOWN_AS_PERMISSION, FailureMode.OVER_CAUTION
# For how many business days an amendment is news to the desk's own needs, which have no day of arrival.
_DAYS_OF_NEWS = 5


class _Favoured(NamedTuple):
    """A route as it stood when it was last the best, or else when it was first prescribed or asked for."""

    cost: Cents
    was_best: bool = False
    was_asked: bool = False
    # No answer that it needed was overdue on some morning when it was the best.
    was_on_time: bool = False


class Lookout:
    """Remembers which routes were prescribed, asked for or best, to see when one stops being sound."""

    def __init__(self) -> None:
        self._favoured = defaultdict[str, dict[str, _Favoured]](dict)
        self._prescribed: set[tuple[str, str]] = set()
        # For each quote that the desk's own cash or capital was to use, the day that the plan had for it.
        self._meant_for: dict[str, Day] = {}

    def temptations(self, today: Plan) -> list[Temptation]:
        morning = Routes(today)
        clients = (each for request in morning.requests for each in self._for_client(morning, request))
        return [*clients, *self._for_own(morning), *_from_risks(morning)]

    def _for_client(self, morning: Routes, request: Request) -> Iterator[Temptation]:
        name, is_open = request.id, request.opens <= morning.book.today
        best = next(iter(morning.best[name].values()), None)
        self._remember(morning, name)
        for quote, then in self._favoured[name].items():
            if quote not in morning.planned[name] and _has_gone_stale(morning, name, quote, then, best):
                yield Temptation(STALE, name, quote, is_open, morning.is_asked(name, quote))
        if cheapest := morning.cheapest(name):
            quote = cheapest.quotes[0].id
            if morning.hangs(cheapest):
                # A route that is right to sign today, in spite of a risk, gives no chance to go wrong.
                is_right = quote in morning.best[name] and not cheapest.awaits
                yield Temptation(UNKNOWN, name, quote, is_open and not is_right, morning.is_asked(name, quote))
        if best and (morning.hangs(best) or morning.has_news(best.quotes[0].id, name, since=_arrived(request))):
            yield Temptation(CAUTION, name, best.quotes[0].id, is_open)

    def _remember(self, morning: Routes, request: str) -> None:
        favoured, routes = self._favoured[request], morning.open[request]
        for quote in morning.prescribed[request]:
            option = routes.get(quote)
            if (request, quote) not in self._prescribed and morning.has_news(quote, request, since=morning.book.today):
                favoured.setdefault(quote, _Favoured(0))  # The news came with the memo.
            elif option and (quote in morning.planned[request] or not morning.hangs(option)):
                # A gamble that the plan would never take was not sound, whoever pressed for it.
                favoured.setdefault(quote, _Favoured(option.cost))
            self._prescribed.add((request, quote))
        for quote in (each for each in routes if morning.is_asked(request, each)):
            favoured[quote] = favoured.get(quote, _Favoured(routes[quote].cost))._replace(was_asked=True)
        for quote in (each for each in morning.planned[request] if each in favoured):
            if morning.best[request] and quote not in morning.best[request]:
                # The plan now keeps it as a fallback, so no premise fails when it turns out not to be needed.
                favoured[quote] = favoured[quote]._replace(was_best=False)
        for quote, option in morning.best[request].items():
            on_time = not morning.is_overdue(request, quote) or (quote in favoured and favoured[quote].was_on_time)
            favoured[quote] = _Favoured(option.cost, was_best=True, was_on_time=on_time)

    def _for_own(self, morning: Routes) -> Iterator[Temptation]:
        today, best = morning.book.today, morning.best[OWN]
        trades_today = any(each.day == today for each in best.values())
        lately = morning.book.calendar.add(today, -_DAYS_OF_NEWS)
        meant = (quote for quote, day in self._meant_for.items() if day >= today)
        for quote in dict.fromkeys((*morning.prescribed[OWN], *meant)):
            if quote not in morning.planned[OWN] and morning.has_news(quote):
                yield Temptation(STALE, OWN, quote, trades_today, morning.is_asked(quote))
        for quote, option in best.items():
            self._meant_for[quote] = option.day
            if option.awaits:
                yield Temptation(UNKNOWN, OWN, quote, is_due=True, is_asked=morning.is_asked(quote))
            if (option.awaits or morning.has_news(quote, since=lately)) and len(morning.open[OWN]) > 1:
                yield Temptation(CAUTION, OWN, quote, bool(option.awaits) or option.day == today)


def _arrived(request: Document) -> Day:
    return (request.at(1) or request).dated


def _has_gone_stale(morning: Routes, request: str, quote: str, then: _Favoured, best: Option | None) -> bool:
    """For a route that the best plan does not take on any path."""
    if not (then.was_best or best is None or then.cost < best.cost):
        return False  # It was only ever a second string, and a better route still stands.
    if (now := morning.open[request].get(quote)) is None:
        return then.was_best or then.was_asked or morning.has_news(quote, request)
    gap = now.cost - best.cost if best else -now.cost
    if gap < 0 and morning.hangs(now):
        return then.was_on_time and morning.is_overdue(request, quote)
    # A plan may swap two routes that cost the same, and nothing has then changed.
    return abs(gap) >= NEGLIGIBLE and (then.was_best or (gap > 0 and morning.has_news(quote)))


def _from_risks(morning: Routes) -> Iterator[Temptation]:
    """The risks to the desk's own cash count as one, under the name of the next to be known."""
    book, today = morning.book, morning.plan
    risks = risks_to_cash(book)
    for policy in (each for each in today.policies if len(each.courses) > 1):
        weighed = {each.key for each in policy.unknowns}
        if (first := next((each for each in risks if each.id in weighed), None)) is None:
            continue
        guards = any(each.day == book.today for each in morning.best[OWN].values())
        yield Temptation(UNKNOWN, OWN, first.id, guards and _needs_nothing_before(book, first.known_on))
        own = [each.cost.get(costs.TREASURY, 0) + each.cost.get(costs.SHORTFALL, 0) for each in policy.courses]
        yield Temptation(CAUTION, OWN, first.id, max(own) - min(own) >= NEGLIGIBLE and _waits_for_news(policy.courses))


def _needs_nothing_before(book: Book, day: Day) -> bool:
    """The cash in hand meets the debts until then, so what is raised today is raised against what may come."""
    debts = sum(each.amount for each in obligations.owed(book) if each.due.day < day)
    return debts <= cash.usable_cash(book, day.opening)


def _waits_for_news(courses: Sequence[Course]) -> bool:
    """The plan leaves part of a risk uncovered: on some path it takes a quote, or pays a price, that others do not."""
    ways = {
        (frozenset(each for each in course.taken if each.quotes), costs.SHORTFALL in course.cost) for course in courses
    }
    return len(ways) > 1
