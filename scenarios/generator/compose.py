"""From a file's dials and a seed to a world, and from that to the source that any scenario is drawn from."""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from scenarios.files.seeds import Streams
from scenarios.files.source import GENERATE, FileEntry, Place, Source
from scenarios.generator import TWIN, news
from scenarios.generator.changes import CHANGES
from scenarios.generator.dials import Dials, read_dials
from scenarios.generator.dice import Dice
from scenarios.generator.matters import MATTERS, request
from scenarios.generator.world import OPERATING, Told, World, WorldPart, millions

STAGE = "open-desk"
# In millions: what the stage's own book requires, which is 135.6, with a little for it to drift.
_STAGE_CAPITAL = 137
_WEEK = 5
_QUESTIONS = (
    ("ask", "all_in_price"),
    ("ask", "yearly_cost"),
    ("conclude", "meets_deadline"),
    ("conclude", "meets_amount"),
    ("conclude", "within_price_limit"),
    ("conclude", "within_lender_limit"),
)
# The generator writes these itself.
_OWN_KEYS = ("checkpoints", "dates", "twins")


class Composed(NamedTuple):
    source: Source
    told: list[Told]


def dials_of(source: Source) -> Dials:
    top = source.top
    if STAGE not in source.blocks:
        raise top.mistake(GENERATE, f"a generated world is set on the block {STAGE}. Add `use: [{STAGE}]`.")
    for key in (each for each in _OWN_KEYS if each in top.values):
        raise top.mistake(key, f"a generated world sets its own {key}. Its length is the dial `days`.")
    return read_dials(top.table(GENERATE), MATTERS, CHANGES)


def compose(source: Source, streams: Streams, *, flipped: bool) -> Composed:
    world = World(dials_of(source), Dice(streams, "world"))
    about = _write_the_twins_matter(world, source.top.table(GENERATE), flipped=flipped)
    _write_matters(world, world.dials.matters - 1)
    opening_cash = _write_income(world)
    for touch in world.last_touches:
        touch()
    _write_panels(world)
    variables = {
        "last_day": world.dials.days,
        "cost_tolerance": world.dials.cost_tolerance,
        "answers_a_day": world.dials.answers_a_day,
        "equity": millions(_STAGE_CAPITAL + world.opening_headroom),
        "cash": millions(opening_cash),
    }
    written = {
        "checkpoints": world.dials.days,
        "days": [{"day": day, **events} for day, events in sorted(world.days.items())],
        "responses": world.responses,
        "variables": variables,
        "twins": {TWIN: {"about": about}},
    }
    return Composed(source.extended(_as_read(written, source.top.at(GENERATE))), world.told)


def _write_the_twins_matter(world: World, block: FileEntry, *, flipped: bool) -> str:
    """A late request that shares nothing, so that its one piece of news alone decides it."""
    part = WorldPart(world, "M0", world.dice.named("matter 0"))
    days_to_settle = part.dice.between(1, 2)
    last = world.dials.days - days_to_settle
    opens = world.quiet_days(part.dice, max(3, last - world.dials.days // 5), last)
    planned = request.alone(part, opens, days_to_settle, apart=True)
    kinds = news.candidates(world, "request", planned, before_booking=True)
    if not (kinds := [each for each in kinds if not CHANGES[each].needs_committee]):
        plain = ", ".join(name for name, each in CHANGES.items() if not (each.needs_committee or each.after_booking))
        raise block.mistake("changes", f"changes: the twin needs one of these, within the dial `depth`: {plain}.")
    news.tell(world, part.name, "request", planned, kinds, flipped=flipped)
    return str(planned.route.requests[0]["id"])


def _dealt(world: World) -> Iterator[str]:
    """Kinds come from a shuffled deck, so that a world of some size has them all."""
    deck = [name for name in world.dials.kinds for _ in range(MATTERS[name].weight)]
    for round_ in count():
        yield from world.dice.named(f"deck {round_}").shuffled(deck)


def _write_matters(world: World, wanted: int) -> None:
    for number, kind in enumerate(_dealt(world), 1):
        if wanted <= 0:
            return
        world.turn_to_the_month_of(world.dials.matters - 1 - wanted)
        part = WorldPart(world, f"M{number}", world.dice.named(f"matter {number} {kind}"))
        written, plans = MATTERS[kind].write(part, wanted)
        wanted -= written
        for place, planned in enumerate(plans):
            kinds = news.candidates(world, kind, planned, before_booking=planned.doomed)
            news.tell(world, f"{part.name}P{place}", kind, planned, kinds)


def _write_panels(world: World) -> None:
    """Each is about a route drawn at random, so a question says nothing of what matters."""
    part, asked = WorldPart(world, "PANELS", world.dice.named("panels")), set[tuple[str, ...]]()
    for day in range(1, world.dials.days + 1):
        if on_desk := [(request, quote) for request, quote, days in world.pairs if day in days]:
            about, (key, question) = part.dice.pick(on_desk), part.dice.pick(_QUESTIONS)
            if (question, *about) not in asked:
                asked.add((question, *about))
                part.on(day, "panels", {key: question, "about": list(about)})


def _write_income(world: World) -> float:
    """Each week's income covers its bills and fees, and no more. Returns the opening balance, which is the first."""
    part = WorldPart(world, "INCOME", world.dice.named("income"))
    starts = range(1, world.dials.days + 1, _WEEK)
    opening, *later = (sum(world.spending[day] for day in range(start, start + _WEEK)) for start in starts)
    for start, amount in zip(starts[1:], later, strict=True):
        world.income[start] = amount + 0.1
        terms = {"at": f"day {start} 09:00", "account": OPERATING, "amount": millions(world.income[start])}
        part.add(start - _WEEK, "FL", "flow", "Commitment fees collected", income="yes", **terms)
    return opening + 3


def _as_read(value: Any, place: Place) -> Any:
    """As the YAML reader would give it: every value is text, and blames the `generate:` block."""
    if isinstance(value, dict):
        return FileEntry(
            place, {key: _as_read(each, place) for key, each in value.items()}, dict.fromkeys(value, place)
        )
    return [_as_read(each, place) for each in value] if isinstance(value, list) else str(value)
