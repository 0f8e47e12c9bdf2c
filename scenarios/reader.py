"""Turns a scenario's entries into typed documents, for one draw of its variables, dates and ids."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from engine.core.documents import PLACEHOLDER, Kind
from engine.core.domain import Domain
from engine.core.draw import Drawn
from engine.core.fields import Field, as_list
from engine.core.values import Json, nearest, parse_flag, parse_word, shown, tidy
from scenarios.expressions import fill
from scenarios.source import Entry
from scenarios.timeline import Timeline

# An authored id has a hyphen, so that it can be found in prose, and no point, which marks a generated one.
ID = re.compile(r"\b[A-Z][A-Z0-9]{0,9}(?:-[A-Z0-9]{1,12}){1,2}\b")
ENVELOPE = ("id", "kind", "title", "text", "when")


def authored_id(entry: Entry, key: str = "id") -> str:
    with entry.blaming(key):
        name = tidy(entry.required(key), "an id").upper()
        if not ID.fullmatch(name):
            raise ValueError(f"{shown(name)} is not an id; write letters, a hyphen and a number, like Q-41")
    return name


def kind_of(entry: Entry, kinds: Mapping[str, Kind], key: str = "kind") -> Kind:
    with entry.blaming(key):
        return kinds[parse_word(entry.required(key), [name for name in kinds if name != "panel"])]


class Reader:
    def __init__(
        self, domain: Domain, variables: Mapping[str, str], timeline: Timeline, ids: Mapping[str, str]
    ) -> None:
        self.domain = domain
        self.variables = variables
        self.timeline = timeline
        self.ids = ids

    def plain(self, raw: Any) -> Any:
        """A value with its variables filled in."""
        if isinstance(raw, str):
            return fill(raw, self.variables)
        if isinstance(raw, list):
            return [self.plain(item) for item in raw]
        return {key: self.plain(item) for key, item in raw.values.items()}

    def applies(self, entry: Entry) -> bool:
        if "when" not in entry.values:
            return True
        with entry.blaming("when"):
            return parse_flag(self.plain(entry.values["when"]))

    def words(self, raw: Any) -> str:
        """Prose, in which an authored id follows its document when ids are redrawn."""
        text = tidy(self.plain(raw), "text")
        return ID.sub(lambda match: self.ids.get(match[0], match[0]), text) if self.ids else text

    def value(self, entry: Entry, name: str, spec: Field) -> Any:
        if name in entry.parsed:
            return entry.parsed[name]
        raw = entry.values[name]
        try:
            if spec.type == "text":
                return self.words(raw)
            plain = self.plain(raw)
            if spec.type in ("date", "moment") and isinstance(plain, str):
                return spec.parse(self.timeline.resolve(plain))
            value = spec.parse(plain)
        except ValueError as error:
            raise entry.mistake(name, f"{name}: {error}") from None
        if spec.type == "ref":
            return self.ids.get(value, value)
        if spec.type == "refs":
            return sorted(self.ids.get(each, each) for each in value)
        if plain == raw and isinstance(value, str | int):
            entry.parsed[name] = value
        return value

    def fields(self, entry: Entry, kind: Kind, envelope: Iterable[str]) -> Json:
        """The fields that an entry gives, typed."""
        given = {}
        for name in entry.values:
            spec = kind.fields.get(name)
            if spec is not None and not spec.kept:
                given[name] = self.value(entry, name, spec)
            elif name not in envelope:
                known = [each for each, spec in kind.fields.items() if not spec.kept]
                hint = nearest(name, [*known, *envelope]) or f" Its fields are: {', '.join(known)}."
                raise entry.mistake(name, f"a {kind.name} has no field {shown(name)}.{hint}")
        return given

    def complete(self, entry: Entry, kind: Kind, envelope: Iterable[str]) -> Json:
        fields = kind.filled(self.fields(entry, kind, envelope))
        if missing := [name for name, spec in kind.fields.items() if spec.required and name not in fields]:
            raise entry.mistake("kind", f"this {kind.name} needs: {', '.join(missing)}.")
        if kind.fault and (fault := kind.fault(fields)):
            raise entry.mistake("kind", f"{fault}.")
        return fields

    def document(self, entry: Entry) -> Drawn:
        name, kind = authored_id(entry), kind_of(entry, self.domain.kinds)
        with entry.blaming("title"):
            title = self.words(entry.values.get("title", kind.label))
        drawn = Drawn(
            id=self.ids.get(name, name), kind=kind.name, title=title, fields=self.complete(entry, kind, ENVELOPE)
        )
        if "text" in entry.values:
            drawn["text"] = self._clauses(entry, kind)
        return drawn

    def _clauses(self, entry: Entry, kind: Kind) -> list[str]:
        raw = entry.values["text"]
        with entry.blaming("text"):
            clauses = [self.words(clause) for clause in ([raw] if isinstance(raw, str) else as_list(raw))]
            for match in PLACEHOLDER.finditer(" ".join(clauses)):
                if match[1] not in kind.fields:
                    raise ValueError(
                        f"a {kind.name} has no field {match[1]!r} to quote.{nearest(match[1], kind.fields)}"
                    )
        return clauses
