"""Every day's events, typed and in order. One reading of a file reports all of its mistakes."""

from collections import defaultdict
from collections.abc import Iterator
from types import TracebackType

from engine.core.book.draw import Draw, Script
from engine.core.values import Json
from engine.funding.documents import Response
from scenarios.files.deals import deal_event
from scenarios.files.effects import Places
from scenarios.files.outcomes import check_response
from scenarios.files.own_questions import own_question
from scenarios.files.questions import panel
from scenarios.files.reader import EntryReader, kind_of
from scenarios.files.references import Arrivals
from scenarios.files.risk_writer import RiskWriter
from scenarios.files.risks import RiskEntry, StressEntry, check_given, in_order, parents_first, read_risk, read_stress
from scenarios.files.seeds import TODAY, Streams
from scenarios.files.source import MAX_MISTAKES, FileEntry, FileMistake, ScenarioError

EVENTS = ("notices", "documents", "amend", "deals", "panels", "questions", "checks")
DAY_KEYS = ("day", "until", "when", *EVENTS)
MAX_EVENTS = 100_000


class _Noted(list[FileMistake]):
    """A context manager that records a mistake and lets the reading go on. It stops once there are too many."""

    def __enter__(self) -> None:
        if len(self) >= MAX_MISTAKES:
            raise ScenarioError(self)

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if isinstance(error, ScenarioError):
            self.extend(each for each in error.mistakes if each not in self)
        return isinstance(error, ScenarioError)


class ScriptWriter:
    def __init__(self, top: FileEntry, reader: EntryReader, dice: Streams) -> None:
        self.top, self.reader, self.domain = top, reader, reader.domain
        self.arrivals = Arrivals(reader)
        self.mistakes = _Noted()
        self._asked: list[Json] = []
        self.places: Places = {}
        self._risk_writer = RiskWriter(self.arrivals, dice, self.places)
        # By day: the risks that are announced, those that are settled, and the stresses that gain a risk.
        self._announcing, self._settling = (
            defaultdict[int, list[RiskEntry]](list),
            defaultdict[int, list[RiskEntry]](list),
        )
        self._stresses = defaultdict[int, list[StressEntry]](list)

    def days(self) -> list[Script]:
        by_day: dict[int, list[FileEntry]] = defaultdict(list)
        events = 0
        for entry in self.top.entries("days"):
            span = range(0)
            with self.mistakes:
                span = self._span(entry.only(*DAY_KEYS))
            events += len(span) * sum(len(each) if isinstance(each, list) else 1 for each in entry.values.values())
            if events > MAX_EVENTS:
                raise entry.mistake("day", f"over the limit of {MAX_EVENTS} events in a scenario")
            for day in span:
                by_day[day].append(entry)
        self._read_risks()
        routine = list(self._each([self.top], "routine"))
        return [self._day(day, date, by_day[day], routine) for day, date in enumerate(self.reader.timeline.dates, 1)]

    def _read_risks(self) -> None:
        """Each step needs the one before it to be sound, so a mistake here ends the reading."""
        risks: dict[str, RiskEntry] = {}
        earlier = len(self.mistakes)
        for entry in self._each([self.top], "risks"):
            with self.mistakes:
                risk = read_risk(entry, self.arrivals)
                risks[risk.id] = risk
        if len(self.mistakes) == earlier:
            with self.mistakes:
                parents_first(risks)
        if len(self.mistakes) == earlier:
            for risk in risks.values():
                with self.mistakes:
                    check_given(risk, risks, self.reader)
            for entry in self._each([self.top], "stresses"):
                with self.mistakes:
                    stress = read_stress(entry, risks, self.arrivals)
                    for day in {each.announced for each in stress.risks}:
                        self._stresses[day].append(stress)
        if len(self.mistakes) > earlier:
            raise ScenarioError(self.mistakes)
        for risk in in_order(risks):
            self._announcing[risk.announced].append(risk)
            self._settling[risk.day].append(risk)

    def responses(self) -> list[Json]:
        found = []
        for entry in self._each([self.top], "responses"):
            with self.mistakes:
                if "response" not in self.domain.hidden_kinds:
                    raise entry.mistake("subject", f"a {self.domain.name} scenario has no responses.")
                found.append(self.arrivals.hidden(entry, self.domain.hidden_kinds["response"]))
                check_response(entry, Response.of(found[-1]), self.arrivals)
        return found

    def finish(self, drawn: Draw) -> None:
        earning = (day["checks"] or len(day["panels"]) > len(day.get("answers", ())) for day in drawn["days"])
        if not (self.mistakes or self.domain.claim_closes or any(earning)):
            self.mistakes.append(
                FileMistake(*self.top.at("days"), "the scenario asks nothing: give it at least one panel.")
            )
        if not self.mistakes:
            for name, cause in self.domain.unplayable(self._risk_writer.with_every_document(drawn)):
                place = self.arrivals.entry_of[name].place if name else self.top.at("documents")
                self.mistakes.append(FileMistake(*place, f"{cause}."))
        if self.mistakes:
            raise ScenarioError(self.mistakes)

    def _span(self, entry: FileEntry) -> range:
        if not self.reader.applies(entry):
            return range(0)
        first = self.reader.day_number(entry, "day")
        last = self.reader.day_number(entry, "until") if "until" in entry.values else first
        if last < first:
            raise entry.mistake("until", f"until: day {last} comes before day {first}")
        return range(first, last + 1)

    def _each(self, parents: list[FileEntry], key: str) -> Iterator[FileEntry]:
        for parent in parents:
            if key in parent.values:
                found = []
                with self.mistakes:
                    found = [entry for entry in parent.entries(key) if self.reader.applies(entry)]
                yield from found

    def _day(self, day: int, date: str, events: list[FileEntry], routine: list[FileEntry]) -> Script:
        self.reader.variables[TODAY] = str(day)
        script, arrivals = (
            Script(date=str(date), documents=[], amendments=[], notices=[], panels=[], checks=[]),
            self.arrivals,
        )
        for entry in self._each([self.top, *events] if day == 1 else events, "documents"):
            with self.mistakes:
                script["documents"].append(arrivals.arrive(entry))
        written = list(script["documents"])
        for risk in self._announcing[day]:
            with self.mistakes:
                self._risk_writer.announce(risk, script)
        for stress in (each for each in self._stresses[day] if arrivals.announced[each.id] == day):
            self._risk_writer.name_stress(stress, day, script)
        for drawn in written:
            with self.mistakes:
                arrivals.check_references(
                    arrivals.entry_of[drawn["id"]], self.domain.kinds[drawn["kind"]], drawn["fields"]
                )
        if self.reader.ids:  # The order in which they were written could hint at the right one.
            script["documents"].sort(key=lambda each: each["id"])
        for entry in self._each(events, "amend"):
            with self.mistakes:
                script["amendments"].append(arrivals.amendment(entry))
                self.places.setdefault((day, "amend"), []).append(entry.place)
        for entry in self._each(events, "deals"):
            with self.mistakes:
                script.setdefault("deals", []).append(deal_event(entry, arrivals))
                self.places.setdefault((day, "deals"), []).append(entry.place)
        for entry in events:
            with self.mistakes:
                script["notices"] += self.reader.sentences(entry, "notices")
        for stress in (each for each in self._stresses[day] if arrivals.announced[each.id] < day):
            script["amendments"].append({"id": stress.id, "fields": stress.fields_on(day)})
        for risk in self._settling[day]:  # After the day's own events, so that what a risk brings has the last word.
            with self.mistakes:
                self._risk_writer.settle(risk, script)
        own = list(self._each(events, "panels"))
        asked = own or routine[(day - 1) % (len(routine) or 1) :][:1]
        for number, entry in enumerate(asked, 1):
            with self.mistakes:
                question = panel(entry, f"P-{day}.{number}", arrivals)
                if own or question["fields"] not in self._asked:
                    script["panels"].append(question)
                    self._asked.append(question["fields"])
        for number, entry in enumerate(self._each(events, "questions"), len(asked) + 1):
            with self.mistakes:
                question, key = own_question(entry, f"P-{day}.{number}", self.reader)
                script["panels"].append(question)
                script.setdefault("answers", {})[question["id"]] = key
        checks = list(self._each(events, "checks"))
        for entry in checks:
            with self.mistakes:
                script["checks"].append(arrivals.hidden(entry, kind_of(entry, self.domain.hidden_kinds)))
        return script
