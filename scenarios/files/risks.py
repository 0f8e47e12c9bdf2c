"""A scenario's risks and stresses: the documents that announce them, and what each brings on the day that it is known."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.core.book.draw import Consequences, Drawn, Script, as_drawn, delivered
from engine.core.documents.document import prose
from engine.core.documents.fields import RATE, Field
from engine.core.domain import Domain
from engine.core.values import EARLIEST, copied, date_words, parse_flag, shown
from engine.funding.documents import Risk, Stress
from scenarios.files.deals import deal_event
from scenarios.files.reader import authored_id, kind_of
from scenarios.files.references import Arrivals
from scenarios.files.seeds import Streams
from scenarios.files.source import FileEntry

RISK_KEYS = ("id", "title", "odds", "given", "announced", "day", "happens", "then", "when")
STRESS_KEYS = ("id", "title", "risks", "when")
THEN_KEYS = ("notices", "documents", "amend", "deals")
_ODDS = Field("odds")
_GRAINS = 10**12


class Written(NamedTuple):
    """A risk as far as it can be read before the days are."""

    entry: FileEntry
    id: str
    announced: int
    day: int
    given: dict[str, str]


def ids_in_risks(top: FileEntry, domain: Domain) -> list[tuple[str, str]]:
    """Each id that a risk or a stress brings, with its prefix."""
    risks = top.entries("risks")
    brought = (each for risk in risks for each in risk.table("then").entries("documents"))
    return [
        *((authored_id(each), Risk.schema.prefix) for each in risks),
        *((authored_id(each), Stress.schema.prefix) for each in top.entries("stresses")),
        *((authored_id(each), kind_of(each, domain.kinds).prefix) for each in brought),
    ]


class RiskWriter:
    def __init__(self, arrivals: Arrivals, dice: Streams) -> None:
        self._arrivals, self._reader, self._dice = arrivals, arrivals.reader, dice
        self._risks: dict[str, Written] = {}
        self._stresses: list[tuple[FileEntry, list[str]]] = []
        self._announced: dict[str, Risk] = {}
        self._happened: set[str] = set()

    def read_risk(self, entry: FileEntry, day_number: Callable[[FileEntry, str], int]) -> None:
        if Risk.kind not in self._reader.domain.kinds:
            raise entry.mistake("id", f"a {self._reader.domain.name} scenario has no risks.")
        name, day = self._arrivals.reserve(entry.only(*RISK_KEYS)), day_number(entry, "day")
        announced = day_number(entry, "announced") if "announced" in entry.values else 1
        if day <= announced:
            raise entry.mistake("day", f"day: a risk is known after it is announced, which is on day {announced}.")
        table = entry.table("given")
        given = {self._drawn_id(each): self._reader.value(table, each, _ODDS) for each in table.values}
        self._risks[name] = Written(entry, name, announced, day, given)

    def check_given(self, risk: Written) -> None:
        for name in risk.given:
            if (parent := self._risks.get(name)) is None:
                raise risk.entry.mistake("given", f"given: {self._authored(name)} is not a risk.")
            if risk.id in self._ancestors(risk):
                raise risk.entry.mistake("given", f"given: {self._authored(risk.id)} depends on itself, in a circle.")
            if parent.day > risk.day or parent.announced > risk.announced:
                late = "known" if parent.day > risk.day else "announced"
                raise risk.entry.mistake("given", f"given: {self._authored(name)} is {late} only after this risk is.")

    def read_stress(self, entry: FileEntry) -> None:
        self._arrivals.reserve(entry.only(*STRESS_KEYS))
        entry.required("risks")
        names = self._reader.value(entry, "risks", Stress.schema.fields[Stress.risks.name])
        for name in (each for each in names if each not in self._risks):
            raise entry.mistake("risks", f"risks: {self._authored(name)} is not a risk.")
        self._stresses.append((entry, names))

    @property
    def risks(self) -> list[Written]:
        """Each comes after those that it depends on."""
        return sorted(self._risks.values(), key=lambda each: (len(self._ancestors(each)), each.id))

    def announce(self, risk: Written, script: Script) -> None:
        entry, reader = risk.entry, self._reader
        entry.required("odds")
        brings = self._consequences(entry)
        fields = Risk.schema.filled(
            {
                Risk.odds.name: reader.value(entry, "odds", _ODDS),
                Risk.given.name: risk.given or None,
                Risk.known_on.name: str(reader.timeline.day(risk.day)),
                Risk.brings.name: brings,
                Risk.about.name: sorted({*risk.given, *self._named_by(brings)}) or None,
            }
        )
        drawn = Drawn(id=risk.id, kind=Risk.kind, title=self._title(entry, "Risk"), fields=fields)
        drawn["text"] = [re.sub("[{}]", "", each) for each in self._in_words(brings)]
        self._announced[risk.id] = Risk(risk.id, drawn["title"], fields)
        self._arrivals.book.hold(self._announced[risk.id])
        script["documents"].append(drawn)

    def name_stresses(self, day: int, script: Script) -> None:
        """A stress comes with the first of its risks, and is amended as each of the others is announced."""
        for entry, names in self._stresses:
            if any(self._risks[each].announced == day for each in names):
                name = self._drawn_id(authored_id(entry))
                fields = {Stress.risks.name: [each for each in names if self._risks[each].announced <= day]}
                if any(self._risks[each].announced < day for each in names):
                    script["amendments"].append({"id": name, "fields": fields})
                else:
                    title = self._title(entry, "Stress")
                    script["documents"].append(Drawn(id=name, kind=Stress.kind, title=title, fields=fields))

    def settle(self, risk: Written, script: Script) -> None:
        """Decide a risk, and add what it brings to the day's events."""
        if (document := self._announced.get(risk.id)) is None:  # Its own mistake has been reported.
            return
        if (written := self._reader.plain(risk.entry.values.get("happens", "by_odds"))) != "by_odds":
            with risk.entry.blaming("happens"):
                happens = parse_flag(written)
        else:
            roll = self._dice.below(f"risk:{authored_id(risk.entry)}", _GRAINS)
            happens = roll < document.odds_after(self._happened) * _GRAINS
        script.setdefault("outcomes", {})[risk.id] = happens
        if happens:
            self._happened.add(risk.id)
            brings: Consequences = copied(document.brings)
            script["notices"] += brings["notices"]
            script["documents"] += brings["documents"]
            script["amendments"] += brings["amendments"]
            if brings["deals"]:
                script.setdefault("deals", []).extend(brings["deals"])

    def _consequences(self, entry: FileEntry) -> Consequences:
        """Only this risk's own events may name a document that it brings, since that may never arrive."""
        then, reader = entry.table("then").only(*THEN_KEYS), self._reader
        arrivals = self._arrivals.supposed()

        def each_of(key: str) -> list[FileEntry]:
            return [each for each in then.entries(key) if reader.applies(each)]

        documents = [arrivals.arrive(each) for each in each_of("documents")]
        for drawn in documents:
            kind = reader.domain.kinds[drawn["kind"]]
            arrivals.check_references(arrivals.entry_of[drawn["id"]], kind, drawn["fields"])
            self._arrivals.uncertain[drawn["id"]] = authored_id(entry)
        notices = then.values.get("notices") or []
        with then.blaming("notices"):
            told = [reader.words(each) for each in (notices if isinstance(notices, list) else [notices])]
        return Consequences(
            notices=told,
            documents=sorted(documents, key=lambda each: each["id"]),
            amendments=[arrivals.amendment(each) for each in each_of("amend")],
            deals=[deal_event(each, arrivals) for each in each_of("deals")],
        )

    def _named_by(self, brings: Consequences) -> set[str]:
        book = self._arrivals.book
        named = {name for each in brings["documents"] for name in as_drawn(each, book.kinds).mentions()}
        for each in (each for each in brings["amendments"] if each["id"] in book):
            named |= {each["id"], *book[each["id"]].next_version(each["fields"], EARLIEST, amends=False).mentions()}
        return {each for each in (*named, *(each["about"] for each in brings["deals"])) if each in book}

    def _in_words(self, brings: Consequences) -> Iterator[str]:
        book = self._arrivals.book.supposing(map(delivered, brings["documents"]))
        for drawn in brings["documents"]:
            clauses = " ".join(prose(book[drawn["id"]], book.name_of))
            yield f"If it happens, {drawn['id']} ({drawn['title']}) arrives. {clauses}"
        for each in brings["amendments"]:
            document = book[each["id"]]
            specs = document.schema.fields
            terms = ", ".join(f"{name} {specs[name].words(value)}" for name, value in each["fields"].items())
            yield f"If it happens, {document.id} ({document.title}) changes to: {terms}."
        for event in brings["deals"]:
            terms = ", ".join(
                [
                    *([f"a spread of {RATE.words(event['spread'])}"] if "spread" in event else []),
                    *([f"settle at {date_words(event['settles'])}"] if "settles" in event else []),
                ]
            )
            fate = f"changes to {terms}" if terms else "is cancelled"
            yield f"If it happens, a financing with {book.name_of(event['about'])} that has yet to land {fate}."

    def _ancestors(self, risk: Written) -> set[str]:
        found, waiting = set[str](), list(risk.given)
        while waiting:
            if (name := waiting.pop()) not in found and name in self._risks:
                found.add(name)
                waiting += self._risks[name].given
        return found

    def _title(self, entry: FileEntry, default: str) -> str:
        with entry.blaming("title"):
            return self._reader.words(entry.values.get("title", default))

    def _drawn_id(self, authored: str) -> str:
        name = authored.strip().upper()
        return self._reader.ids.get(name, name)

    def _authored(self, name: str) -> str:
        return shown(next((old for old, new in self._reader.ids.items() if new == name), name))
