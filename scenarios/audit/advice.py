"""For a failed audit: what the agent did, and what the author might change."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from engine.core.domain import Domain
from engine.core.log.played_day import PlayedDay
from scenarios.teaching.demos.decisions import decisions

_UNWINNABLE = (
    "Leave one route open that needs nothing unresolved: a later `expires` or `deadline`, a quicker `settlement`, "
    "more `capacity`, cash or equity, or a wider `price_limit`. Or move the news to an earlier day."
)
# By the name of the audit's test.
ADVICE = {
    "draw": "Run `desk check`, which gives the line. If only some seeds fail, narrow the variable's range.",
    "reference": _UNWINNABLE,
    "alternative": "A second valid route is marked down. Make it plainly invalid or too dear, or widen the tolerance.",
    "trivial": "Add a matter that takes a real decision, such as a request that can be funded or a bill that is due.",
    "reachable": "Move the event to a day on which its subject is open, give the rule an `approver`, or remove it.",
    "can_fail": "Tighten the limit or the duty until neglect fails it, or remove the check.",
    "beaten": "The planner misses a cheaper plan, so it would judge this case wrongly. Report it, with the file.",
    "ends_in_debt": "Leave a way to pay: an inflow by then, or a quote that `expires` after the debt falls due.",
    "twins": (
        "Use the twin's variable only in the event that reveals it, and make the move that is right on one draw "
        "invalid, or dearer than the tolerance, on the other."
    ),
}
OTHERWISE = "Check that the documents settle the point one way only. If they do, the fault is in the marking."


def what_was_done(name: str, days: Iterable[PlayedDay], domain: Domain) -> Iterator[str]:
    """A line for each day, with a stretch of like days as one."""
    done = ((day.checkpoint, "; ".join(map(str, decisions(day, domain))) or "No action") for day in days)
    for words, stretch in groupby(done, key=lambda each: each[1]):
        first, *rest = (day for day, _ in stretch)
        yield f"{name}, {f'days {first} to {rest[-1]}' if rest else f'day {first}'}: {words}"
