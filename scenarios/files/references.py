"""The documents that have reached the desk so far, against which each later reference is checked."""

from copy import copy

from engine.core.book import Book
from engine.core.book.draw import Drawn, as_drawn
from engine.core.documents import Document, Kind
from engine.core.values import Json, nearest, shown
from scenarios.files.reader import EntryReader, authored_id
from scenarios.files.source import FileEntry, ScenarioError


class Arrivals:
    def __init__(self, reader: EntryReader) -> None:
        self.reader = reader
        self.book = Book(reader.domain.kinds, reader.timeline.calendar)
        self.entry_of: dict[str, FileEntry] = {}
        # By document that may never arrive, the risk that would bring it.
        self.uncertain: dict[str, str] = {}

    def supposed(self) -> "Arrivals":
        """For what a risk brings: ids are taken for good, and the documents reach only this copy's book."""
        branch = copy(self)
        branch.book = self.book.copy()
        return branch

    def hidden(self, entry: FileEntry, kind: Kind) -> Json:
        fields = self.reader.complete(entry, kind, ("kind", "when"))
        self.check_references(entry, kind, fields)
        return {"kind": kind.name, **fields}

    def reserve(self, entry: FileEntry) -> str:
        name = self.reader.ids.get(authored := authored_id(entry), authored)
        if name in self.entry_of:
            raise entry.mistake(
                "id",
                f"{authored} is already used on line {self.entry_of[name].at('id').line}; use amend to change it.",
            )
        self.entry_of[name] = entry
        return name

    def arrive(self, entry: FileEntry) -> Drawn:
        self.reserve(entry)
        drawn = self.reader.document(entry)
        self.book.hold(as_drawn(drawn, self.book.kinds))
        return drawn

    def known(self, entry: FileEntry, key: str, name: str) -> Document:
        if name not in self.book:
            if risk := self.uncertain.get(name):
                authored_name = authored_id(self.entry_of[name])
                raise entry.mistake(
                    key, f"{key}: {authored_name} arrives only if {risk} happens, so only it can name it."
                )
            if name in self.entry_of:  # That document's own mistake has been reported already.
                raise ScenarioError([])
            authored = {new: old for old, new in self.reader.ids.items()}
            hint = nearest(authored.get(name, name), (authored.get(each, each) for each in self.book.documents))
            raise entry.mistake(key, f"{key}: {shown(authored.get(name, name))} is not on the desk by then.{hint}")
        return self.book[name]

    def check_references(self, entry: FileEntry, kind: Kind, fields: Json) -> None:
        for key in filter(fields.__contains__, kind.references):
            spec, value = kind.fields[key], fields[key]
            for name in [value] if spec.type == "ref" else value:
                if not self.known(entry, key, name).is_a(*spec.options) and spec.options:
                    raise entry.mistake(
                        key, f"{key}: a {' or '.join(spec.options)} is needed, not a {self.book[name].kind}."
                    )

    def changes(self, entry: FileEntry, name: str, envelope: tuple[str, ...]) -> Json:
        document = self.known(entry, "id", name)
        kind = self.reader.domain.kinds[document.kind]
        fields = self.reader.fields(entry, kind, envelope)
        self.check_references(entry, kind, fields)
        if fault := kind.fault(document.fields | fields):
            raise entry.mistake("id", f"{fault}.")
        return fields

    def amendment(self, entry: FileEntry) -> Json:
        name = self.reader.ids.get(authored := authored_id(entry), authored)
        fields = self.changes(entry, name, ("id", "when"))
        if fixed := [each for each in fields if each in self.reader.domain.kinds[self.book[name].kind].fixed]:
            raise entry.mistake(fixed[0], f"{fixed[0]} is on the books, and only a trade can change it.")
        return {"id": name, "fields": fields}
