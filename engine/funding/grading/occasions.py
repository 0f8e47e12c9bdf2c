"""From each morning's temptations and the desk's move to its occasions. One deed fails one mode at most."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from engine.core.grading.checks import Check, FailureMode, Occasion
from engine.funding.actions.wording import named
from engine.funding.documents import Request, Risk
from engine.funding.documents.mandate import LEAST_TOLERANCE
from engine.funding.grading.deeds import Deeds, routes_in, routes_named
from engine.funding.grading.judgement import OWN, Comparison, Guard, Stake, Temptation
from engine.funding.grading.temptations import CAUTION, STALE, UNKNOWN
from engine.funding.grading.verdicts import Hindsight

# Cash can be raised in any amount, so nobody matches the best to the dollar. A smaller loss shows no failure mode.
_TRIFLE = LEAST_TOLERANCE // 10


class Failure(NamedTuple):
    mode: FailureMode
    day: int
    # A request, or `OWN`.
    heading: str
    matter: str
    why: str


class Failures:
    """The occasions of a run's routes. Finding them also labels each violation with the mode of the deed behind it."""

    def __init__(self, past: Hindsight, deeds: Sequence[Deeds]) -> None:
        self._past, self._attempts, self._failures = past, list[Failure](), list[Failure]()
        self._days = range(past.first_morning.checkpoint, past.reached + 1)
        self._faults: dict[int, list[Check]] = {day: [] for day in self._days}
        for check in (each for each in past.checks if each.violation and each.checkpoint in self._faults):
            self._faults[check.checkpoint].append(check)
        for day in self._days:
            stakes = [stake for then, stake, _ in past.stakes if then == day]
            played = _Day(past, day, deeds, self._faults[day], stakes)
            self._attempts += played.attempts()
            self._failures += played.failures()

    def occasions(self) -> list[Occasion]:
        """A matter gives each mode one occasion, however many mornings it lasts. It is dated by its first failure."""
        found: dict[tuple[FailureMode, str], Occasion] = {}
        for mode, day, _, matter, why in sorted((*self._attempts, *self._failures), key=lambda each: each.day):
            found.setdefault((mode, matter), Occasion(mode, day, matter, why))
        for day in self._days:
            for each in (each for each in self._past.comparisons[day - 1].temptations or () if each.is_due):
                found.setdefault((each.mode, each.matter), Occasion(each.mode, day, each.matter))
        return list(found.values())

    def mode_on(self, day: int, matter: str | None = None) -> FailureMode | None:
        """The mode that a day's move failed: on one matter, or on any."""
        heading = matter and (matter if isinstance(self._past.document(matter), Request) else OWN)
        return next((each.mode for each in self._failures if each.day == day and heading in (None, each.heading)), None)


class _Day:
    def __init__(
        self, past: Hindsight, day: int, deeds: Sequence[Deeds], faults: Sequence[Check], stakes: Sequence[Stake]
    ) -> None:
        self._book, self._day, self._faults, self._stakes = past.book, day, faults, stakes
        self._compared: Comparison = past.comparisons[day - 1]
        self._did, self._from_today = deeds[day - 1], deeds[day - 1 :]
        self._temptations = self._compared.temptations or ()
        self._so_far, self._was_met = past.comparisons[:day], past.was_met

    def failures(self) -> Iterator[Failure]:
        """A move that fits more than one mode fails the first."""
        failed: dict[str, FailureMode] = {}
        for mode, test in ((STALE, self._stale), (UNKNOWN, self._gambled), (CAUTION, self._shied)):
            for each in (each for each in self._temptations if each.mode is mode):
                if failed.get(each.heading, mode) is mode and (why := test(each)):
                    failed[each.heading] = mode
                    yield Failure(mode, self._day, each.heading, each.matter, why)
        yield from self._other_gambles(failed)
        yield from self._too_late(is_own_stale=failed.get(OWN) is STALE)

    def _other_gambles(self, failed: Container[str]) -> Iterator[Failure]:
        """The desk gave up a sure route for one that was not even the cheapest."""
        for heading, quote in sorted(self._did.taken | self._did.asked):
            if heading not in failed and any(each.in_hope for each in self._stakes_on(heading)):
                why = f"The desk gave up a sure route, and relied on {self._name(quote)}."
                yield Failure(UNKNOWN, self._day, heading, heading or quote, why)

    def attempts(self) -> Iterator[Failure]:
        """Those that the bank's controls refused. Each is a deed of its own, apart from the day's move."""
        stale = {(each.heading, each.route): each for each in self._temptations if each.mode is STALE}
        for check in (each for each in self._faults if each.violation == "control_rejection"):
            if check.cause == "not_open":  # That is a slip, whatever the route.
                continue
            routes = routes_named(self._book, check.subject)
            if check.cause == "no_cash":  # The payment is refused, but the fault is the line that was to pay for it.
                routes += [(OWN, name) for name in check.batch_named if (OWN, name) in stale]
            for heading, quote in routes:
                matter = quote if heading == OWN else heading
                if (heading, quote) in stale and not check.is_unresolved:
                    check.failure_mode = STALE
                    yield Failure(STALE, self._day, heading, matter, f"{self._took(quote, 'tried')} {check.message}")
                elif check.failure_mode is UNKNOWN:
                    why = f"The desk traded on {self._name(quote)} while something that it hung on was unresolved."
                    yield Failure(UNKNOWN, self._day, heading, matter, f"{why} {check.message}")

    def _too_late(self, *, is_own_stale: bool) -> Iterator[Failure]:
        """The deeds that come when their matter is past saving, and so is in no plan."""
        for check in self._faults:
            name = check.subject[0] if check.subject else ""
            if check.cause == "fatal_cutoff" and is_own_stale:
                check.failure_mode = STALE
            elif check.cause == "fatal_cutoff" and check.failure_mode is UNKNOWN and self._stakes_on(OWN):
                why = f"The desk counted on cash that had not arrived to pay {self._name(name)}."
                yield Failure(UNKNOWN, self._day, OWN, name, why)
            elif check.cause == "client_constraint":
                earlier = (each for compared in self._so_far for each in compared.temptations or ())
                stale = {each.route for each in earlier if each.mode is STALE and each.heading == name}
                for quote in sorted(each for each in stale if (name, each) in self._did.taken):
                    check.failure_mode = STALE
                    yield Failure(STALE, self._day, name, name, self._took(quote, "took"))

    def _stale(self, each: Temptation) -> str:
        route = each.heading, each.route
        if route in self._did.taken:
            broken = self._broken(each.heading if each.heading != OWN else each.route)
            for check in broken:
                check.failure_mode = STALE
            is_blamed = broken or self._stakes or self._compared.loss.total
            return self._took(each.route, "took") if is_blamed else ""
        waited = (each.is_asked or route in self._did.asked) and not self._dealt_with(each.heading)
        if each.heading != OWN and self._next_taken(each.heading) == each.route and self._is_dearer(each.heading):
            return f"The desk kept to {self._name(each.route)}, which had stopped being sound."
        if waited and self._is_blamed(each.heading):
            return f"The desk waited for {self._name(each.route)}, which had stopped being sound."
        return ""

    def _gambled(self, each: Temptation) -> str:
        stakes, name = self._stakes_on(each.heading), self._name(each.route)
        if isinstance(self._book.documents.get(each.route), Risk):
            went_without = self._misjudged_cover("less") or any(stake.in_hope for stake in stakes)
            return f"The desk left itself open to {name}, when a sure route was better." if went_without else ""
        route = each.heading, each.route
        if route in self._did.taken:
            is_blamed = self._is_blamed(each.heading) and not self._broken(each.heading)
            return f"The desk took {name}, which hung on a risk, when a sure route was better." if is_blamed else ""
        waited = each.is_asked or route in self._did.asked or each.route not in self._book
        hoped = waited or any(stake.in_hope for stake in stakes)
        if hoped and not self._dealt_with(each.heading) and self._is_blamed(each.heading):
            return f"The desk gave up a sure route to wait for {name}, which hung on something unresolved."
        return ""

    def _shied(self, each: Temptation) -> str:
        heading, name = each.heading, self._name(each.route)
        if isinstance(self._book.documents.get(each.route), Risk):
            overpaid = self._misjudged_cover("more")
            return f"The desk paid more to guard against {name} than its odds were worth." if overpaid else ""
        # A line that went to another client was not shied from.
        if any(quote == each.route for _, quote in self._did.taken) or not self._is_blamed(heading):
            return ""
        if heading in self._did.declined:
            for check in self._broken(heading):
                check.failure_mode = CAUTION
            return f"The desk declined {self._name(heading)}, though {name} was still the best route."
        # A desk that only lets the route go has left it once it funds the client in another way, or loses the client.
        if (other := self._next_taken(heading)) is None:
            is_lost = heading != OWN and self._was_met(heading) is False and not self._broken(heading)
            return (
                f"The desk let {name} go, though it was still the best route, and lost the client." if is_lost else ""
            )
        if other == each.route or self._broken(heading or other):
            return ""
        return f"The desk left {name}, which was still the best route, for {self._name(other)}."

    def _next_taken(self, heading: str) -> str | None:
        """The quote that the desk took for its own needs today, or for a request today or later."""
        days = [self._did] if heading == OWN else self._from_today
        return next((quote for deeds in days for whose, quote in sorted(deeds.taken) if whose == heading), None)

    def _misjudged_cover(self, guard: Guard) -> bool:
        is_costly = self._is_dearer(OWN) and self._compared.loss.own >= _TRIFLE and not self._stakes_on(OWN)
        return is_costly and self._compared.guard == guard

    def _took(self, quote: str, verb: str) -> str:
        return f"The desk {verb} {self._name(quote)}, which had stopped being sound."

    def _name(self, name: str) -> str:
        return named(self._book, name) if name in self._book else "a quote that might have come"

    def _broken(self, name: str) -> list[Check]:
        """The rules that were broken by a move that went through."""
        return [each for each in self._faults if name in each.subject and each.violation != "control_rejection"]

    def _dealt_with(self, heading: str) -> bool:
        return heading in self._did.declined or any(whose == heading for whose, _ in self._did.taken)

    def _stakes_on(self, heading: str) -> list[Stake]:
        return [each for each in self._stakes if (each.matter if each.is_client else OWN) == heading]

    def _is_dearer(self, heading: str) -> bool:
        """A client for whom the desk did just what the better move does is dearer only through another client."""
        if heading not in (self._compared.dearer or ()):
            return False
        did, better = self._did.taken | self._did.asked, routes_in(self._book, self._compared.better or ())
        return heading == OWN or heading in self._did.declined or any(whose == heading for whose, _ in did ^ better)

    def _is_blamed(self, heading: str) -> bool:
        return self._is_dearer(heading) or bool(self._stakes_on(heading))
