"""Reading a scenario's `risks` and `stresses`: their days, their odds, and how they depend on one another."""

from collections.abc import Collection, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from engine.core.documents.fields import Field
from engine.core.domain import Domain
from engine.core.values import Json, nearest, parse_flag, shown
from engine.funding.documents import Risk, Stress
from scenarios.files.reader import EntryReader, authored_id, kind_of
from scenarios.files.references import Arrivals
from scenarios.files.source import FileEntry

RISK_KEYS = ("id", "title", "odds", "given", "announced", "day", "happens", "then", "when")
STRESS_KEYS = ("id", "title", "risks", "when")
# As the value of `happens`, it means the same as leaving the key out. A variable can hold it, for a twin to change.
BY_ODDS = "by_odds"
_ODDS = Field("odds")


class RiskEntry(NamedTuple):
    """All of a risk but its `then`, which is read against the desk on the day that the risk is announced."""

    entry: FileEntry
    id: str
    title: str
    announced: int
    day: int
    odds: str
    given: dict[str, str]
    # None leaves the outcome to the seed.
    happens: bool | None


class StressEntry(NamedTuple):
    id: str
    title: str
    risks: list[RiskEntry]

    def fields_on(self, day: int) -> Json:
        """A stress comes with the first of its risks, and is amended as each of the others is announced."""
        return {Stress.risks.name: [each.id for each in self.risks if each.announced <= day]}


def ids_in_risks(top: FileEntry, domain: Domain) -> list[tuple[str, str]]:
    """The id of each risk, each stress and each document that a risk brings, with its prefix."""
    risks = top.entries("risks")
    brought = (each for risk in risks for each in risk.table("then").entries("documents"))
    return [
        *((authored_id(each), Risk.schema.prefix) for each in risks),
        *((authored_id(each), Stress.schema.prefix) for each in top.entries("stresses")),
        *((authored_id(each), kind_of(each, domain.kinds).prefix) for each in brought),
    ]


def read_risk(entry: FileEntry, arrivals: Arrivals) -> RiskEntry:
    reader = arrivals.reader
    if Risk.kind not in reader.domain.kinds:
        raise entry.mistake("id", f"a {reader.domain.name} scenario has no risks.")
    name, day = arrivals.reserve(entry.only(*RISK_KEYS)), reader.day_number(entry, "day")
    announced = reader.day_number(entry, "announced") if "announced" in entry.values else 1
    if day <= announced:
        raise entry.mistake("day", f"day: a risk is known after it is announced, which is on day {announced}.")
    table = entry.table("given")
    given = {reader.drawn_id(each): _odds(table, each, reader) for each in table.places}
    title, odds = reader.title(entry, "Risk"), _odds(entry, "odds", reader)
    happens = _written_outcome(entry, reader)
    arrivals.announced[name] = announced
    return RiskEntry(entry, name, title, announced, day, odds, given, happens)


def _odds(entry: FileEntry, key: str, reader: EntryReader) -> str:
    entry.required(key)
    return str(reader.value(entry, key, _ODDS))


def _written_outcome(entry: FileEntry, reader: EntryReader) -> bool | None:
    with entry.blaming("happens"):
        if (written := reader.plain(entry.values.get("happens", BY_ODDS))) == BY_ODDS:
            return None
        try:
            return parse_flag(written)
        except ValueError:
            raise ValueError(f"{shown(written)} is not yes, no or {BY_ODDS}") from None


def check_given(risk: RiskEntry, risks: Mapping[str, RiskEntry], reader: EntryReader) -> None:
    for name in risk.given:
        parent = _named(risk.entry, "given", name, risks, reader)
        if parent.day > risk.day or parent.announced > risk.announced:
            late = "known" if parent.day > risk.day else "announced"
            raise risk.entry.mistake("given", f"given: {authored_id(parent.entry)} is {late} only after this risk is.")


def parents_first(risks: Mapping[str, RiskEntry]) -> list[str]:
    """The ids, each after those that it depends on. A circle is a mistake."""
    try:
        graph = {name: [each for each in risk.given if each in risks] for name, risk in risks.items()}
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        circle = [risks[name].entry for name in reversed(error.args[1])]
        names = " on ".join(map(authored_id, circle))
        raise circle[0].mistake("given", f"given: these odds depend on each other in a circle: {names}.") from None


def in_order(risks: Mapping[str, RiskEntry]) -> list[RiskEntry]:
    """The order in which they are settled. Within a morning it is the planner's, as a later amendment overrides."""
    depth: dict[str, int] = {}
    for name in parents_first(risks):
        same_morning = (each for each in risks[name].given if risks[each].day == risks[name].day)
        depth[name] = 1 + max((depth[each] for each in same_morning), default=0)
    return sorted(risks.values(), key=lambda each: (each.day, depth[each.id], each.id))


def read_stress(entry: FileEntry, risks: Mapping[str, RiskEntry], arrivals: Arrivals) -> StressEntry:
    name, reader = arrivals.reserve(entry.only(*STRESS_KEYS)), arrivals.reader
    names: Collection[str] = ()
    if "risks" in entry.values:
        names = reader.value(entry, "risks", Stress.schema.fields[Stress.risks.name])
    if not names:
        raise entry.mistake("risks", "risks: a stress with no risks can have no effect. List at least one.")
    members = [_named(entry, "risks", each, risks, reader) for each in names]
    arrivals.announced[name] = min(each.announced for each in members)
    return StressEntry(name, reader.title(entry, "Stress"), members)


def _named(entry: FileEntry, key: str, name: str, risks: Mapping[str, RiskEntry], reader: EntryReader) -> RiskEntry:
    if name not in risks:
        written = reader.as_written(name)
        hint = nearest(written, map(reader.as_written, risks))
        raise entry.mistake(key, f"{key}: {shown(written)} is not one of this draw's risks.{hint}")
    return risks[name]
