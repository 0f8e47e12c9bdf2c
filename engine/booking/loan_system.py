"""Opening the loan system, and executing a batch on it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from engine.booking import schedule
from engine.booking.actions import Entry, Refused
from engine.booking.documents import Facility
from engine.core.batches.batch import Action
from engine.core.book import Blotter
from engine.core.book.draw import Script, amendments_in, changes_to, delivered, start_morning
from engine.core.documents import Ref
from engine.core.errors import Problem, malformed
from engine.core.values import Moment


def open_day(blotter: Blotter, script: Script) -> None:
    start_morning(blotter, script)
    blotter.write("file_received", "The credit file arrives.", [delivered(each) for each in script["documents"]])
    for amendment in amendments_in(script):
        if effect := changes_to(blotter.book[amendment.id], amendment):
            blotter.write("amended", f"{amendment.id} is amended.", [effect], [amendment.id])
    for facility in blotter.book.live(Facility):
        schedule.derive(blotter, facility.id)
    for notice in script["notices"]:
        blotter.write("notice", notice)


def execute(blotter: Blotter, actions: Sequence[Action]) -> list[Problem]:
    blotter.clock = _a_minute_after(blotter.clock)
    problems = []
    # By facility, the last action on it. Terms need only fit together once the whole batch is in.
    touched: dict[Ref[Facility], int] = {}
    for place, action in enumerate(actions):
        blotter.action = place
        if not isinstance(action, Entry):
            blotter.write("held", "Nothing is changed.")
            continue
        try:
            touched[action.enter(blotter)] = place
        except Refused as refusal:
            problems.append(refusal.problem._replace(path=f"actions[{place}].{refusal.problem.path}"))
    for name, place in touched.items():
        blotter.action = place
        if fault := blotter.book[name].fault():
            problems.append(malformed("invalid_value", f"actions[{place}]", f"On {name}, {fault}."))
        else:
            schedule.derive(blotter, name)
    return [each for each in problems if each.kind == "format"] or problems


def _a_minute_after(clock: Moment) -> Moment:
    """Each batch moves the clock a minute. Otherwise a hold would keep the hash, and a second would seem a retry."""
    later = (datetime.fromisoformat(clock) + timedelta(minutes=1)).isoformat(timespec="minutes")
    return min(Moment(later), clock.day.at("23:59"))
