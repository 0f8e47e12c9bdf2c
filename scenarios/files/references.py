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
        self.book = Book(reader.domain.kinds, reader.timeline.calendar, bank=reader.bank)
        self.entry_of: dict[str, FileEntry] = {}
        # By document that may never arrive, the risk that would bring it.
        self.brought_by: dict[str, str] = {}
        # By risk and by stress, the day on which it reaches the desk. One with a mistake is left out.
        self.announced: dict[str, int] = {}
        self.amended: set[str] = set()
        self._as_of = "by then"

    def supposed(self) -> "Arrivals":
        """For what a risk brings: ids are taken for good, and the documents reach only this copy's book."""
        branch = copy(self)
        branch.book, branch._as_of = self.book.copy(), "when the risk is announced"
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
        if name in self.book:
            return self.book[name]
        written = self.reader.as_written(name)
        if risk := self.brought_by.get(name):
            raise entry.mistake(key, f"{key}: {written} arrives only if {risk} happens, so only that risk can name it.")
        if name in self.announced:
            raise entry.mistake(key, f"{key}: {written} is not on the desk {self._as_of}.")
        if name in self.entry_of:  # That document's own mistake has been reported already.
            raise ScenarioError([])
        hint = nearest(written, map(self.reader.as_written, self.book.documents))
        raise entry.mistake(key, f"{key}: {shown(written)} is not on the desk {self._as_of}.{hint}")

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
        fields = self.reader.fields(entry, kind, envelope, document.get("currency"))
        self.check_references(entry, kind, fields)
        if fault := kind.fault(document.fields | fields):
            raise entry.mistake("id", f"{fault}.")
        return fields

    def amendment(self, entry: FileEntry) -> Json:
        name = self.reader.ids.get(authored := authored_id(entry), authored)
        if name in self.announced:
            advice = "Use `given` for odds that change, and `announced` for news that comes later"
            raise entry.mistake("id", f"id: a risk or a stress cannot be amended. {advice}.")
        fields = self.changes(entry, name, ("id", "when"))
        self.amended.add(name)
        if fixed := [each for each in fields if each in self.reader.domain.kinds[self.book[name].kind].fixed]:
            raise entry.mistake(fixed[0], f"{fixed[0]} is on the books, and only a trade can change it.")
        return {"id": name, "fields": fields}
