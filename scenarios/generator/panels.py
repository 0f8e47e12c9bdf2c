"""The questions. A third ask for a figure, a third hold and a third do not, so no one answer passes."""

from itertools import cycle, islice

from scenarios.generator.routes import ClientNeed, Route
from scenarios.generator.world import WorldPart

_FIGURES = ("all_in_price", "yearly_cost")
_RELATIONS = (
    "meets_deadline",
    "meets_amount",
    "form_permitted",
    "within_price_limit",
    "within_lender_limit",
    "within_mandate",
    "approval_required",
    "quote_executable",
)
Pair = tuple[ClientNeed, Route]


def write(part: WorldPart) -> None:
    """Each is about a client who has yet to sign. What a twin changes is left out, so it has the same questions."""
    by_day: dict[int, list[Pair]] = {}
    for made in part.world.clients:
        for route in (each for each in made.routes if not each.twin):
            for day in range(route.arrives, made.opens + 1):
                by_day.setdefault(day, []).append((made, route))
    asked = set[tuple[str, ...]]()
    findings = part.dice.shuffled(list(islice(cycle((True, False, None)), len(by_day))))
    for (day, pairs), holds in zip(sorted(by_day.items()), findings, strict=True):
        questions = _figures(pairs) if holds is None else _conclusions(pairs, day, holds=holds)
        fresh = [left for each in questions if (left := [question for question in each if question not in asked])]
        if fresh:
            asked.add(question := part.dice.pick(part.dice.pick(fresh)))
            name, *about = question
            part.on(day, "panels", {"ask" if holds is None else "conclude": name, "about": about})


def _question(name: str, made: ClientNeed, route: Route) -> tuple[str, ...]:
    return (name, route.quote["id"]) if name == "quote_executable" else (name, made.request["id"], route.quote["id"])


def _figures(pairs: list[Pair]) -> list[list[tuple[str, ...]]]:
    with_fees = [each for each in pairs if "fee" in each[1].quote]
    return [[_question(name, *each) for each in chosen] for name in _FIGURES for chosen in (pairs, with_fees)]


def _conclusions(pairs: list[Pair], day: int, *, holds: bool) -> list[list[tuple[str, ...]]]:
    """By relation. Those that could have gone either way today come first, so that the relation is no clue."""
    wanted, either_way = [], []
    for name in _RELATIONS:
        alike = [_question(name, *each) for each in pairs if (day not in each[1].failing.get(name, ())) == holds]
        wanted.append(alike)
        if 0 < len(alike) < len(pairs):
            either_way.append(alike)
    return either_way or wanted
