"""One client who shares nothing with another. Its lead gives the kind of matter its name."""

from scenarios.generator import contests, leads, lending
from scenarios.generator.dials import FALSE_COMPLETION, FLIPPED, TWINS
from scenarios.generator.plans import MatterKind
from scenarios.generator.routes import ClientNeed
from scenarios.generator.world import WorldPart

# No other quote settles there.
_LAST_DAYS_PLACE = "London"


def write(part: WorldPart, wanted: int) -> int:
    dice, made = part.dice, _client(part, may_be_doomed=True)
    lending.add_fallback(part, made, lapses=dice.chance(20))
    lending.add_ordinary(part, made, lapses=dice.chance(70))
    _finish(part, made, leads.add(part, made, part.kind if part.kind in leads.LEADS else "request").is_unsure)
    return 1


def _size(part: WorldPart) -> tuple[int, int]:
    """The amount in millions, and the years."""
    return part.dice.between(20, 95, 5), part.dice.pick((2, 3, 4, 5, 7))


def _client(part: WorldPart, *, may_be_doomed: bool) -> ClientNeed:
    span = part.dice.between(1, 2)
    opens = part.world.quiet_days(part.dice, 3, part.dials.days - span)
    return lending.client(part, part.arrival_for(opens), opens, span, *_size(part), may_be_doomed=may_be_doomed)


def _finish(part: WorldPart, made: ClientNeed, is_unsure: bool) -> None:
    if part.dice.chance(15 if is_unsure else 50) or part.dials.is_gentle:
        lending.add_decoy(part, made)
    contests.write_memos(part, [made])


def write_for_twin(part: WorldPart, twin: str, *, may_be_doomed: bool) -> None:
    """The twin's one fact decides it. With an unknown, the choice is between waiting and a quote that lapses."""
    is_last = twin == FALSE_COMPLETION
    made = (_on_the_last_day if is_last else _client)(part, may_be_doomed=may_be_doomed)
    lending.add_fallback(part, made, lapses=False)
    lending.add_ordinary(part, made, lapses=True)
    # The last day's request can serve `flipped` too, given news that can defeat a quote which settles at once.
    on_lead = (FLIPPED if "repriced" in part.dials.changes else None) if is_last else twin
    lead = leads.add(part, made, TWINS[twin], None if made.is_doomed else on_lead)
    if not made.is_doomed:
        part.world.twin_requests[twin] = part.world.twin_requests[on_lead or twin] = made.request["id"]
        lead.twin, lead.spared_until = on_lead, made.opens if lead.is_unsure else lead.last
    if lead.is_unsure:
        made.ordinary.spared_until = made.fallback.spared_until = lead.spared_until
    _finish(part, made, lead.is_unsure)


def _on_the_last_day(part: WorldPart, *, may_be_doomed: bool) -> ClientNeed:
    """Its quotes settle the same day, all in one place. If that is closed, the deal is agreed and has not landed."""
    last = part.dials.days
    made = lending.client(part, part.arrival_for(last), last, 1, *_size(part), may_be_doomed=may_be_doomed)
    made.place = _LAST_DAYS_PLACE
    part.world.shared(_last_notice)
    return made


def _last_notice(part: WorldPart) -> None:
    last = part.dials.days
    terms = {"place": _LAST_DAYS_PLACE, "closed_on": f"day {last if part.toss(FALSE_COMPLETION) else last + 2}"}
    part.add(last - part.dice.between(0, 2), "CLO", "closure", f"Settlement notice, {_LAST_DAYS_PLACE}", **terms)


KIND = MatterKind(write, weight=1, is_for_clients=True)
