"""Turns a scenario's entries into typed documents, for one draw of its variables, dates and ids."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.core.book.draw import Drawn
from engine.core.documents import Kind
from engine.core.documents.document import PLACEHOLDER
from engine.core.documents.fields import CURRENCY, RATE, Field, as_list
from engine.core.domain import Domain
from engine.core.values import (
    MERIDIAN,
    Bank,
    Json,
    Moment,
    check_currency,
    currency_mark,
    currency_of_unit,
    decimal_text,
    has_rate_unit,
    nearest,
    parse_amount,
    parse_count,
    parse_figure,
    parse_flag,
    parse_word,
    per_whole,
    shown,
    tidy,
)
from scenarios.files.expressions import Budget, fill
from scenarios.files.origins import Variables
from scenarios.files.source import BLOCKS, FileEntry, Place
from scenarios.files.timeline import Timeline

# An authored id has a hyphen, so that it can be found in prose, and no point, which marks a generated one.
ID = re.compile(r"\b[A-Z][A-Z0-9]{0,9}(?:-[A-Z0-9]{1,12}){1,2}\b")
_AS_SHIPPED = re.compile(r"\bUSD\b|\bMeridian(?: Bank(?: plc)?)?")
ENVELOPE = ("id", "kind", "title", "text", "when")
# The kinds that cannot be written under `documents`, with what to do instead.
NOT_DOCUMENTS = {
    "risk": "a risk is not written under documents. Put it in the file's own list, `risks`",
    "stress": "a stress is not written under documents. Put it in the file's own list, `stresses`",
    "enquiry": "only the desk makes an enquiry. Write an indicative quote, or an approval with a condition",
}


def authored_id(entry: FileEntry, key: str = "id") -> str:
    if (name := entry.values.get(key)) and isinstance(name, str) and ID.fullmatch(name):
        return name
    with entry.blaming(key):
        name = tidy(entry.required(key), "an id").upper()
        if not ID.fullmatch(name):
            raise ValueError(f"{shown(name)} is not an id; write letters, a hyphen and a number, like Q-41")
    return name


def kind_of(entry: FileEntry, kinds: Mapping[str, Kind], key: str = "kind") -> Kind:
    if isinstance(name := entry.values.get(key), str) and name in kinds and name != "panel":
        return kinds[name]
    with entry.blaming(key):
        return kinds[parse_word(entry.required(key), [name for name in kinds if name != "panel"])]


class EntryReader:
    def __init__(
        self, domain: Domain, variables: Variables, timeline: Timeline, ids: Mapping[str, str], bank: Bank
    ) -> None:
        self.domain = domain
        self.bank = bank
        self.variables = variables
        self.timeline = timeline
        self.ids = ids
        self._filled = Budget()

    def plain(self, raw: Any) -> Any:
        """A value with its variables filled in."""
        if isinstance(raw, str):
            return self._filled.spend(fill(raw, self.variables)) if "${" in raw else raw
        if isinstance(raw, list):
            return [self.plain(item) for item in raw]
        return {key: self.plain(item) for key, item in raw.values.items()}

    def applies(self, entry: FileEntry) -> bool:
        if "when" not in entry.values:
            return True
        with entry.blaming("when"):
            return parse_flag(self.plain(entry.values["when"]))

    def words(self, raw: Any, place: Place | None = None) -> str:
        """Prose with its variables filled in, and with each id in it replaced by the one that the seed drew.

        A shipped block is written about Meridian and its dollars, and serves any bank. `place` tells its text apart.
        """
        text = tidy(self.plain(raw), "text")
        if place and self.bank != MERIDIAN and Path(place.file).is_relative_to(BLOCKS):
            text = _AS_SHIPPED.sub(lambda match: self.bank.currency if match[0] == "USD" else self.bank.name, text)
        return ID.sub(lambda match: self.ids.get(match[0], match[0]), text) if self.ids and "-" in text else text

    def sentences(self, entry: FileEntry, key: str) -> list[str]:
        """One sentence or a list of them, under a key that may be absent."""
        raw = entry.values.get(key, [])
        with entry.blaming(key):
            return [self.words(each, entry.at(key)) for each in (raw if isinstance(raw, list) else [raw])]

    def title(self, entry: FileEntry, default: str) -> str:
        with entry.blaming("title"):
            return self.words(entry.values.get("title", default), entry.at("title"))

    def day_number(self, entry: FileEntry, key: str) -> int:
        days = len(self.timeline.dates)
        with entry.blaming(key):
            if not 1 <= (day := parse_count(self.plain(entry.required(key)))) <= days:
                raise ValueError(f"day {day} is never reached: the days run from 1 to {days}")
        return day

    def drawn_id(self, written: str) -> str:
        return self.ids.get(name := written.upper(), name)

    def as_written(self, drawn: str) -> str:
        """The id in the file, for a message to its author."""
        return self._written_ids.get(drawn, drawn)

    @cached_property
    def _written_ids(self) -> dict[str, str]:
        return {new: old for old, new in self.ids.items()}

    def value(self, entry: FileEntry, name: str, spec: Field, currency: str | None = None) -> Any:
        """An amount is in the books' currency, unless another is given."""
        value = entry.parsed.get(name)
        if value is None:
            try:
                value = self._parsed(entry, name, spec, currency or self.bank.currency)
            except ValueError as error:
                raise entry.mistake(name, f"{name}: {error}") from None
        if spec.type == "ref":
            return self.ids.get(value, value)
        if spec.type == "refs":
            return sorted(self.ids.get(each, each) for each in value)
        return value.copy() if isinstance(value, list | dict) else value

    def _parsed(self, entry: FileEntry, name: str, spec: Field, currency: str) -> Any:
        raw = entry.values[name]
        if spec.type == "text":
            return self.words(raw, entry.at(name))
        plain = self.plain(raw)
        if spec.type in ("date", "moment") and isinstance(plain, str):
            value = spec.parse(self.timeline.resolve(plain))
            if spec.type == "date":
                return value
            # Nothing settles on a weekend or holiday, so a cutoff on one rolls forward as the conventions say.
            return str(self.timeline.calendar.add(Moment(value).day, 0).at(Moment(value).time))
        if plain != raw:
            value = spec.parse(self.variables.with_its_unit(raw, plain) if spec.is_points else plain, currency)
            self._check_units(raw, plain, spec, currency)
            return value
        value = spec.parse_typed(raw, currency)
        if not (spec.takes_amounts and currency_mark(raw)):  # Another draw may be in another currency.
            entry.parsed[name] = value
        return value

    def figure(self, entry: FileEntry, key: str, unit: str) -> str:
        """A question's answer or tolerance, in its unit."""
        with entry.blaming(key):
            typed = self.words(raw := entry.required(key))
            if per_whole(unit) > 1:
                typed = self.variables.with_its_unit(raw, typed)
            elif has_rate_unit(typed):
                raise ValueError(f"{shown(typed)} is a rate, and this question's unit is not; give the bare number")
            elif typed == raw and unit == currency_of_unit(unit):
                parse_amount(typed, unit)  # It refuses `412.500`. What was worked out has only one reading.
            return decimal_text(parse_figure(typed, unit, currency_of_unit(unit) or self.bank.currency))

    def _check_units(self, raw: Any, plain: Any, spec: Field, currency: str) -> None:
        """Ask of the numbers behind a `${...}` what would be asked if they stood in the field itself."""
        if spec.type == "rates":
            for name, each in plain.items():
                self._check_units(raw.values[name], each, RATE, currency)
        elif spec.doubt(plain):
            for typed in self.variables.origin(raw).bare:
                if doubt := spec.doubt(typed, currency):
                    raise ValueError(f"in {shown(raw)}, {doubt}")
        if spec.takes_amounts and self.variables.name_a_currency:
            for mark in sorted(self.variables.origin(raw).marks):
                check_currency(mark, currency)

    def fields(self, entry: FileEntry, kind: Kind, envelope: Iterable[str], currency: str | None = None) -> Json:
        """The fields that an entry gives, typed. `currency` is the document's own, if the entry only amends it."""
        given = {}
        if "currency" in kind.fields and "currency" in entry.values:
            currency = self.value(entry, "currency", CURRENCY)
        for name in entry.places:
            spec = kind.fields.get(name)
            if spec is not None and not spec.kept:
                if name in entry.values:
                    given[name] = self.value(entry, name, spec, currency)
            elif name not in envelope:
                known = [each for each, spec in kind.fields.items() if not spec.kept]
                hint = entry.hint(name, [*known, *envelope])
                raise entry.mistake(name, f"a {kind.name} has no field {shown(name)}.{hint}")
        return given

    def complete(self, entry: FileEntry, kind: Kind, envelope: Iterable[str]) -> Json:
        given = kind.document.completed(self.fields(entry, kind, envelope))
        fields = kind.filled({"currency": self.bank.currency} | given if "currency" in kind.fields else given)
        if missing := [name for name in kind.required if name not in fields]:
            raise entry.mistake("kind", f"this {kind.name} needs: {', '.join(missing)}.")
        if fault := kind.fault(fields):
            raise entry.mistake("kind", f"{fault}.")
        return fields

    def document(self, entry: FileEntry) -> Drawn:
        name, kind = authored_id(entry), kind_of(entry, self.domain.kinds)
        if refusal := NOT_DOCUMENTS.get(kind.name):
            raise entry.mistake("kind", f"kind: {refusal}.")
        title = self.title(entry, kind.label)
        drawn = Drawn(
            id=self.ids.get(name, name), kind=kind.name, title=title, fields=self.complete(entry, kind, ENVELOPE)
        )
        if "text" in entry.values:
            drawn["text"] = self._clauses(entry, kind)
        return drawn

    def _clauses(self, entry: FileEntry, kind: Kind) -> list[str]:
        raw = entry.values["text"]
        with entry.blaming("text"):
            clauses = [
                self.words(clause, entry.at("text")) for clause in ([raw] if isinstance(raw, str) else as_list(raw))
            ]
            for match in PLACEHOLDER.finditer(" ".join(clauses)):
                if match[1] not in kind.fields:
                    raise ValueError(
                        f"a {kind.name} has no field {match[1]!r} to quote.{nearest(match[1], kind.fields)}"
                    )
        return clauses
