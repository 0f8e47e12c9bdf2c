"""From a file's dials and a seed to a world, and from that to the source that any scenario is drawn from."""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any, NamedTuple

from engine.core.values import USUAL_CURRENCY
from scenarios.files.drawing import setting
from scenarios.files.seeds import Streams
from scenarios.files.source import GENERATE, FileEntry, Place, Source
from scenarios.generator import news, panels, stage
from scenarios.generator.changes import CHANGES
from scenarios.generator.dials import TWINS, Dials, read_dials
from scenarios.generator.dice import Dice
from scenarios.generator.matters import MATTERS, request
from scenarios.generator.routes import Paper
from scenarios.generator.world import OPERATING, Told, World, millions

STAGE = "open-desk"
# In millions: what the stage's own book requires, which is 135.6, with a little for it to drift.
_STAGE_CAPITAL = 137
_WEEK = 5
# Where the dials allow both clients and the desk's own matters.
_CLIENTS_PERCENT = 65
# The generator writes these itself.
_OWN_KEYS = ("checkpoints", "dates", "twins")


class Composed(NamedTuple):
    source: Source
    told: list[Told]
    # Every document that a day delivers, by that day, as it was written.
    papers: dict[int, list[Paper]]


def dials_of(source: Source) -> Dials:
    top = source.top
    if STAGE not in source.blocks:
        raise top.mistake(GENERATE, f"a generated world is set on the block {STAGE}. Add `use: [{STAGE}]`.")
    for key in (each for each in _OWN_KEYS if each in top.values):
        raise top.mistake(key, f"a generated world sets its own {key}. Its length is the dial `days`.")
    currency = setting(top, "currency", USUAL_CURRENCY).strip().upper()
    dials = read_dials(block := top.table(GENERATE), MATTERS, CHANGES, currency)
    plain = [name for name, each in CHANGES.items() if each.fits_any_client]
    if not any(name in dials.changes and CHANGES[name].depth <= dials.depth for name in plain):
        message = f"changes: the twin needs one of these, within the dial `depth`: {', '.join(plain)}."
        raise block.mistake("changes", message)
    return dials


def compose(source: Source, streams: Streams, twin: str | None) -> Composed:
    world = World(dials_of(source), Dice(streams, "world"), twin)
    _write_clients(world)
    _write_own_matters(world)
    news.tell(world)
    opening_cash = _write_income(world)
    for touch in world.last_touches:
        touch()
    stage.finish(world.part("STAGE"))
    panels.write(world.part("PANELS"))
    variables = {
        "last_day": world.dials.days,
        "cost_tolerance": world.dials.cost_tolerance,
        "answers_a_day": world.dials.answers_a_day,
        "equity": millions(_STAGE_CAPITAL + world.opening_headroom),
        "cash": millions(opening_cash),
    }
    written = {
        "checkpoints": world.dials.days,
        "documents": world.staging,
        "days": [{"day": day, **events} for day, events in sorted(world.days.items())],
        "risks": world.risks,
        "variables": variables,
        "twins": {name: {"about": about} for name, about in world.twin_requests.items()},
    }
    papers = {day: events.get("documents", []) for day, events in world.days.items()}
    return Composed(source.extended(_as_read(written, source.top.at(GENERATE))), world.told, papers)


def _write_clients(world: World) -> None:
    dials = world.dials
    for twin in reversed(dials.twins):
        _write_for_twin(world, twin)
    kinds = [each for each in dials.kinds if MATTERS[each].is_for_clients]
    most = dials.matters if len(kinds) == len(dials.kinds) else dials.matters * _CLIENTS_PERCENT // 100
    alone: list[str] = []
    for number, dealt in enumerate(chain.from_iterable(_decks(world, "clients", kinds))):
        if len(world.clients) >= most:
            return
        month = world.month
        world.turn_to_the_month_at(len(world.clients), most)
        if number and world.month != month:
            # The twins' clients share nothing. Each later month gets as many such, so that it has the same load.
            alone = [TWINS[each] for each in dials.twins[1:]]
        kind = alone.pop() if alone else dealt
        MATTERS[kind].write(world.part(f"M{number}", kind), most - len(world.clients))


def _write_for_twin(world: World, twin: str) -> None:
    """Its request is as likely as any to be doomed, if there is room for a second to take its place."""
    has_room = len(world.clients) + len(world.twins_owed) < world.dials.matters
    for attempt, may_be_doomed in enumerate((has_room, False)):
        if twin in world.twins_owed:
            part = world.part(f"T{list(TWINS).index(twin)}{attempt}", TWINS[twin])
            request.write_for_twin(part, twin, may_be_doomed=may_be_doomed)


def _write_own_matters(world: World) -> None:
    """No kind comes twice in a month until all have, but for bills: they take little paper, and are a third."""
    kinds = [each for each in world.dials.kinds if not MATTERS[each].is_for_clients]
    months: dict[range, Iterator[str]] = {}
    most, written = world.dials.matters - len(world.clients), 0
    for number in count():
        if written >= most or not kinds:
            return
        world.turn_to_the_month_at(written, most)
        if world.month not in months:
            decks = _decks(world, f"own {len(months)}" if months else "own", kinds)
            months[world.month] = chain.from_iterable(map(dict.fromkeys, decks))
        kind = "bill" if number % 3 == 1 and "bill" in kinds else next(months[world.month])
        written += MATTERS[kind].write(world.part(f"O{number}", kind), most - written)


def _decks(world: World, name: str, kinds: list[str]) -> Iterator[list[str]]:
    """Kinds are dealt from shuffled decks, so that a world of some size has them all."""
    cards = [kind for kind in kinds for _ in range(MATTERS[kind].weight)]
    return (world.dice.named(f"deck {name} {round_}").shuffled(cards) for round_ in (count() if cards else ()))


def _write_income(world: World) -> float:
    """Each week's income covers its bills and fees, and no more. Returns the opening balance, which is the first."""
    part = world.part("INCOME")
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
