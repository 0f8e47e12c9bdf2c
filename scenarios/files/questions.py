"""A scenario's questions: a figure to work out, a relation to conclude, or a journal entry to write."""

from engine.core.book.draw import Drawn
from engine.core.book.panels import Panel
from engine.core.book.relations import Subjects
from engine.core.documents.fields import IDS
from engine.core.values import Json, parse_word, titled
from scenarios.files.reader import EntryReader
from scenarios.files.references import Arrivals
from scenarios.files.source import FileEntry

PANEL_TYPES = {"ask": "number", "conclude": "conclusion", "entry": "entry"}
PANEL_KEYS = (*PANEL_TYPES, "about", "title", "case", "suppose", "tolerance", "weight", "when")


def panel(entry: FileEntry, name: str, arrivals: Arrivals) -> Drawn:
    reader = arrivals.reader
    keys = [key for key in entry.only(*PANEL_KEYS).values if key in PANEL_TYPES]
    if len(keys) != 1:
        raise entry.mistake("ask", "a panel has one of: ask (a figure), conclude (a relation), entry (a document).")
    key = keys[0]
    about_key = "entry" if key == "entry" else "about"
    about = reader.value(entry, about_key, IDS) if about_key in entry.values else []
    for each in about:
        arrivals.known(entry, about_key, each)
    with entry.blaming(key):
        fields, subjects = _question(key, entry, reader)
    with entry.blaming(about_key):
        if subjects:
            subjects.bind(arrivals.book, about)
        elif len(about) != 1:
            raise ValueError("an entry is about one document")
    fields |= {"type": PANEL_TYPES[key], "about": about}
    fields |= {
        each: reader.value(entry, each, Panel.schema.fields[each])
        for each in ("case", "weight")
        if each in entry.values
    }
    if "tolerance" in entry.values:
        fields["tolerance"] = reader.figure(entry, "tolerance", fields.get("unit", ""))
    if not 0 < float(fields.get("weight", 1)) <= 100:
        raise entry.mistake("weight", "weight must be above 0 and at most 100.")
    supposed = entry.table("suppose")
    if names := {reader.ids.get(each.upper(), each.upper()): supposed.table(each) for each in supposed.values}:
        fields["suppose"] = {each: arrivals.changes(names[each], each, ()) for each in sorted(names)}
        fields.setdefault("case", "a what-if, whose balances cannot be spent")
    with entry.blaming("title"):
        title = reader.words(entry.values.get("title", titled(fields["ask"])))
    return Drawn(id=name, kind="panel", title=title, fields=Panel.schema.filled(fields))


def _question(key: str, entry: FileEntry, reader: EntryReader) -> tuple[Json, Subjects | None]:
    if key == "entry":
        return {"ask": "journal_entry", "question": reader.domain.entry_question}, None
    if key == "conclude":
        relation = reader.domain.relations[parse_word(reader.plain(entry.values[key]), reader.domain.relations)]
        fields = {"ask": relation.name, "question": f"Does {relation.name} hold? Give a conclusion."}
        return fields, relation.subjects
    measure = reader.domain.measures[parse_word(reader.plain(entry.values[key]), reader.domain.measures)]
    question, unit = reader.bank.filled(measure.question), reader.bank.filled(measure.unit)
    fields = {"ask": measure.name, "question": question, "unit": unit, "tolerance": measure.tolerance}
    return fields, measure.subjects
