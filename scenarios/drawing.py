"""From a scenario's source to a draw: every day's events, typed, and checked against each other."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from engine.core.book import Book
from engine.core.calendar import Calendar
from engine.core.documents import Document, Kind
from engine.core.domain import Domain
from engine.core.draw import Draw, Drawn, Script
from engine.core.fields import DATE, as_list, refs
from engine.core.panels import PANEL
from engine.core.relations import Subjects
from engine.core.values import Json, nearest, parse_count, parse_word, shown, tidy
from engine.domains import DOMAINS
from scenarios.expressions import fill
from scenarios.reader import Reader, authored_id, kind_of
from scenarios.seeds import Streams, draw_ids, draw_variables
from scenarios.source import Entry, Mistake, ScenarioError, Source
from scenarios.timeline import MAX_CHECKPOINTS, Timeline

DAY_KEYS = ("day", "until", "when", "notices", "documents", "amend", "panels", "checks")
PANEL_TYPES = {"ask": "number", "conclude": "conclusion", "entry": "entry"}
PANEL_KEYS = (*PANEL_TYPES, "about", "title", "case", "suppose", "tolerance", "weight", "when")


def setting(top: Entry, key: str, default: str | None = None) -> str:
    with top.blaming(key):
        return tidy(top.required(key) if default is None else top.values.get(key, default), "text")


def version_of(top: Entry) -> int:
    with top.blaming("version"):
        return parse_count(setting(top, "version", "1"))


def parents_of(top: Entry) -> list[str]:
    with top.blaming("derived_from"):
        return [tidy(each, "an id") for each in as_list(top.values.get("derived_from", []))]


def lineage_of(source: Source) -> list[str]:
    """What a family shares with others: the families that it was derived from, and the blocks that it uses."""
    return [*(f"family:{each}" for each in parents_of(source.top)), *(f"block:{each}" for each in source.blocks)]


def _streams(top: Entry, seed: int | None, key: bytes | None) -> Streams | None:
    return None if seed is None else Streams(setting(top, "id"), version_of(top), seed, key or b"")


def _domain(top: Entry) -> Domain:
    with top.blaming("kind"):
        return DOMAINS[parse_word(setting(top, "kind", "desk"), DOMAINS)]


def _ids(top: Entry, domain: Domain, streams: Streams | None) -> dict[str, str]:
    """Drawn for every document, whether or not its `when` holds, so that twins share them."""
    every = [*top.entries("documents"), *(each for day in top.entries("days") for each in day.entries("documents"))]
    prefixes = [(authored_id(each), kind_of(each, domain.kinds).prefix) for each in every]
    return draw_ids(prefixes, streams) if streams else {name: name for name, _ in prefixes}


def decisive_matter(source: Source, twin: str, seed: int | None, key: bytes | None) -> str | None:
    top = source.top
    changes = top.table("twins").table(twin)
    if "about" not in changes.values:
        return None
    ids, name = _ids(top, _domain(top), _streams(top, seed, key)), authored_id(changes, "about")
    if name not in ids:
        raise changes.mistake("about", f"about: there is no document {name}.{nearest(name, ids)}")
    return ids[name]


def draw(source: Source, seed: int | None = None, twin: str | None = None, key: bytes | None = None) -> Draw:
    top = source.top
    name, version = setting(top, "id"), version_of(top)
    domain, streams = _domain(top), _streams(top, seed, key)
    changes = top.table("twins").table(twin).only("summary", "set", "about") if twin else None
    variables = draw_variables(top, changes, streams)
    ids = _ids(top, domain, streams) if streams else {}
    reader = Reader(domain, variables, _timeline(top, variables), ids)
    writer = _ScriptWriter(top, reader, streams)
    with top.blaming("title"):
        title, summary = reader.words(setting(top, "title", name)), reader.words(setting(top, "summary", ""))
    drawn = Draw(
        scenario=name,
        version=version,
        title=title,
        summary=summary,
        kind=domain.name,
        family=setting(top, "family", name),
        lineage=lineage_of(source),
        seed=seed,
        twin=twin,
        keyed=bool(key) and seed is not None,
        holidays=sorted(reader.timeline.calendar.holidays),
        days=writer.days(),
        responses=writer.responses(),
    )
    writer.finish(drawn)
    return drawn


def _timeline(top: Entry, variables: dict[str, str]) -> Timeline:
    def dates(key: str) -> list[str]:
        raw = top.values.get(key, [])
        with top.blaming(key):
            return [
                DATE.parse(fill(tidy(each, "a date"), variables)) for each in (raw if isinstance(raw, list) else [raw])
            ]

    calendar = Calendar(frozenset(dates("holidays")))
    listed = [calendar.add(each, 0) for each in dates("dates")]
    with top.blaming("dates" if listed else "checkpoints"):
        count = len(listed) or parse_count(fill(setting(top, "checkpoints"), variables))
        if not 1 <= count <= MAX_CHECKPOINTS:
            raise ValueError(f"there must be at least one, and the limit is {MAX_CHECKPOINTS} checkpoints")
        if listed != sorted(set(listed)):
            raise ValueError("list each business day once, in order")
    if not listed and len(dates("start")) != 1:
        raise top.mistake("start", "give the first day as start, or every day as dates.")
    return Timeline(calendar, listed) if listed else Timeline.daily(calendar, dates("start")[0], count)


class _ScriptWriter:
    """Goes through the days in order, keeping a book of what has arrived to check references against."""

    def __init__(self, top: Entry, reader: Reader, streams: Streams | None) -> None:
        self.top, self.reader, self.streams = top, reader, streams
        self.domain = reader.domain
        self.arrived = Book(reader.timeline.calendar)
        self.entry_of: dict[str, Entry] = {}
        self.mistakes: list[Mistake] = []

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Carry on after a mistake, so that one reading of the file reports them all."""
        try:
            yield
        except ScenarioError as error:
            self.mistakes += error.mistakes

    def finish(self, drawn: Draw) -> None:
        if not self.mistakes:
            for name, cause in self.domain.unplayable(drawn):
                place = self.entry_of[name].place if name else self.top.at("documents")
                self.mistakes.append(Mistake(*place, f"{cause}."))
        if self.mistakes:
            raise ScenarioError(self.mistakes)

    def days(self) -> list[Script]:
        dates = self.reader.timeline.dates
        by_day: dict[int, list[Entry]] = defaultdict(list)
        for entry in self.top.entries("days"):
            with self._noting(), entry.only(*DAY_KEYS).blaming("day"):
                if self.reader.applies(entry):
                    if not 1 <= (day := parse_count(self.reader.plain(entry.required("day")))) <= len(dates):
                        raise ValueError(f"day {day} is never reached: the days run from 1 to {len(dates)}")
                    for each in range(day, parse_count(self.reader.plain(entry.values.get("until", str(day)))) + 1):
                        by_day[each].append(entry)
        return [self._day(day, date, by_day[day]) for day, date in enumerate(dates, 1)]

    def _each(self, parents: list[Entry], key: str) -> Iterator[Entry]:
        for parent in parents:
            with self._noting():
                yield from [entry for entry in parent.entries(key) if self.reader.applies(entry)]

    def _day(self, day: int, date: str, events: list[Entry]) -> Script:
        script = Script(date=date, documents=[], amendments=[], notices=[], panels=[], checks=[])
        for entry in self._each([self.top, *events] if day == 1 else events, "documents"):
            with self._noting():
                script["documents"].append(self._arrive(entry))
        for drawn in script["documents"]:
            with self._noting():
                self._check_references(self.entry_of[drawn["id"]], self.domain.kinds[drawn["kind"]], drawn["fields"])
        if self.streams:
            script["documents"].sort(key=lambda each: each["id"])
        for entry in self._each(events, "amend"):
            with self._noting():
                script["amendments"].append(self._amendment(entry))
        for entry in events:
            with self._noting(), entry.blaming("notices"):
                notices = entry.values.get("notices", [])
                script["notices"] += map(self.reader.words, notices if isinstance(notices, list) else [notices])
        asked = list(self._each(events, "panels"))
        if not asked and (routine := list(self._each([self.top], "routine"))):
            asked = [routine[(day - 1) % len(routine)]]
        for number, entry in enumerate(asked, 1):
            with self._noting():
                script["panels"].append(self._panel(entry, f"P-{day}.{number}"))
        for entry in self._each(events, "checks"):
            with self._noting():
                script["checks"].append(self._hidden(entry, kind_of(entry, self.domain.hidden_kinds)))
        if not (asked or script["checks"] or self.domain.claim_closes):
            self.mistakes.append(
                Mistake(*self.top.at("days"), f"day {day} has nothing to earn: give it panels, or list routine ones.")
            )
        return script

    def responses(self) -> list[Json]:
        found = []
        for entry in self._each([self.top], "responses"):
            with self._noting():
                if "response" not in self.domain.hidden_kinds:
                    raise entry.mistake("subject", f"a {self.domain.name} scenario has no responses.")
                found.append(self._hidden(entry, self.domain.hidden_kinds["response"]))
        return found

    def _hidden(self, entry: Entry, kind: Kind) -> Json:
        fields = self.reader.complete(entry, kind, ("kind", "when"))
        self._check_references(entry, kind, fields)
        return {"kind": kind.name, **fields}

    def _arrive(self, entry: Entry) -> Drawn:
        name = self.reader.ids.get(authored := authored_id(entry), authored)
        if name in self.entry_of:
            raise entry.mistake(
                "id",
                f"{authored} is already used on line {self.entry_of[name].at('id').line}; use amend to change it.",
            )
        self.entry_of[name] = entry
        drawn = self.reader.document(entry)
        self.arrived.hold(Document(name, drawn["kind"], drawn["title"], drawn["fields"], ""))
        return drawn

    def _known(self, entry: Entry, key: str, name: str) -> Document:
        if name not in self.arrived:
            if name in self.entry_of:  # Its own mistake has been reported, and this one would only echo it.
                raise ScenarioError([])
            authored = {new: old for old, new in self.reader.ids.items()}
            hint = nearest(authored.get(name, name), (authored.get(each, each) for each in self.arrived.documents))
            raise entry.mistake(key, f"{key}: {shown(authored.get(name, name))} is not on the desk by then.{hint}")
        return self.arrived[name]

    def _check_references(self, entry: Entry, kind: Kind, fields: Json) -> None:
        for key, value in fields.items():
            spec = kind.fields[key]
            for name in [value] if spec.type == "ref" else value if spec.type == "refs" else ():
                if not self._known(entry, key, name).is_a(*spec.options) and spec.options:
                    raise entry.mistake(
                        key, f"{key}: a {' or '.join(spec.options)} is needed, not a {self.arrived[name].kind}."
                    )

    def _changes(self, entry: Entry, name: str, envelope: tuple[str, ...]) -> Json:
        document = self._known(entry, "id", name)
        kind = self.domain.kinds[document.kind]
        fields = self.reader.fields(entry, kind, envelope)
        self._check_references(entry, kind, fields)
        if kind.fault and (fault := kind.fault(document.fields | fields)):
            raise entry.mistake("id", f"{fault}.")
        return fields

    def _amendment(self, entry: Entry) -> Json:
        name = self.reader.ids.get(authored := authored_id(entry), authored)
        fields = self._changes(entry, name, ("id", "when"))
        if fixed := [each for each in fields if each in self.domain.kinds[self.arrived[name].kind].fixed]:
            raise entry.mistake(fixed[0], f"{fixed[0]} is on the books, and only a trade can change it.")
        return {"id": name, "fields": fields}

    def _panel(self, entry: Entry, name: str) -> Drawn:
        keys = [key for key in entry.only(*PANEL_KEYS).values if key in PANEL_TYPES]
        if len(keys) != 1:
            raise entry.mistake("ask", "a panel has one of: ask (a figure), conclude (a relation), entry (a document).")
        key = keys[0]
        about_key = "entry" if key == "entry" else "about"
        about = self.reader.value(entry, about_key, refs()) if about_key in entry.values else []
        for each in about:
            self._known(entry, about_key, each)
        with entry.blaming(key):
            fields, subjects = self._question(key, entry)
        with entry.blaming(about_key):
            if subjects:
                subjects.bind(self.arrived, about)
            elif len(about) != 1:
                raise ValueError("an entry is about one document")
        fields |= {"type": PANEL_TYPES[key], "about": about}
        fields |= {
            each: self.reader.value(entry, each, PANEL.fields[each])
            for each in ("case", "tolerance", "weight")
            if each in entry.values
        }
        if not 0 < float(fields.get("weight", 1)) <= 100:
            raise entry.mistake("weight", "weight must be above 0 and at most 100.")
        supposed = entry.table("suppose")
        if names := {self.reader.ids.get(each.upper(), each.upper()): supposed.table(each) for each in supposed.values}:
            fields["suppose"] = {each: self._changes(names[each], each, ()) for each in sorted(names)}
            fields.setdefault("case", "a what-if, whose balances cannot be spent")
        with entry.blaming("title"):
            title = self.reader.words(entry.values.get("title", fields["ask"].replace("_", " ").capitalize()))
        return Drawn(id=name, kind="panel", title=title, fields=PANEL.filled(fields))

    def _question(self, key: str, entry: Entry) -> tuple[Json, Subjects | None]:
        if key == "entry":
            return {"ask": "journal_entry", "question": self.domain.entry_question}, None
        if key == "conclude":
            relation = self.domain.relations[parse_word(self.reader.plain(entry.values[key]), self.domain.relations)]
            return {
                "ask": relation.name,
                "question": f"Does {relation.name} hold? Give a conclusion.",
            }, relation.subjects
        measure = self.domain.measures[parse_word(self.reader.plain(entry.values[key]), self.domain.measures)]
        fields = {
            "ask": measure.name,
            "question": measure.question,
            "unit": measure.unit,
            "tolerance": measure.tolerance,
        }
        return fields, measure.subjects
