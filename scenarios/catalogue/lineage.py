"""What makes two scenarios relatives: having seen one, a candidate has seen something of the other."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from scenarios.files.drawing import parents_of, setting
from scenarios.files.reader import ID
from scenarios.files.source import FileEntry, Source

# Two plots count as the same when this share of the shorter one's items is also in the longer one.
COPIED_SHARE = 0.6
# Fewer in common can be chance, such as a move in a curve, unless that is all there is to either.
COPIED_AT_LEAST = 3
# Every case has these, so they say nothing about where it came from.
COMMONPLACE = ("party", "rule", "conventions", "curve", "mandate", "statement", "account")
_NAMES = re.compile(rf"\$\{{[^{{}}]*\}}|{ID.pattern}")


@dataclass(frozen=True)
class Kinship:
    """All that is needed to recognise a scenario's relatives, and nothing that gives its content away."""

    id: str
    family: str
    # Its own names, those of its parents, and the digests of the blocks of events that it uses.
    ties: frozenset[str]
    marks: frozenset[str]

    def is_related(self, other: "Kinship") -> bool:
        shared, shorter = len(self.marks & other.marks), min(len(self.marks), len(other.marks))
        copied = shared >= max(COPIED_AT_LEAST, COPIED_SHARE * shorter) or (shared > 0 and self.marks == other.marks)
        return copied or bool(self.ties & other.ties)


def kinship(source: Source) -> Kinship:
    name = setting(source.top, "id")
    family = setting(source.top, "family", name)
    ties = {f"family:{each.lower()}" for each in (name, family, *parents_of(source.top))}
    ties |= {f"block:{block.digest}" for block in source.blocks.values() if block.digest}
    return Kinship(name, family, frozenset(ties), frozenset(map(_mark, _plot(source))))


def relatives(one: Kinship, others: Iterable[Kinship]) -> list[Kinship]:
    """Those of `others` that are related to it, directly or through each other."""
    found, rest = [one], list(others)
    for each in found:
        found += [other for other in rest if each.is_related(other)]
        rest = [other for other in rest if other not in found]
    return found[1:]


def _plot(source: Source) -> Iterator[FileEntry]:
    """The documents and amendments that make this case what it is."""
    stage = {block.file for block in source.blocks.values() if not block.digest}
    top = source.base
    for parent in (top, *top.entries("days"), *(each.table("then") for each in top.entries("risks"))):
        for entry in (*parent.entries("documents"), *parent.entries("amend")):
            if entry.place.file not in stage and entry.values.get("kind") not in COMMONPLACE:
                yield entry


def _mark(entry: FileEntry) -> str:
    """A digest that survives new ids, titles, prose, variable names, comments and layout."""

    def blurred(value: Any) -> Any:
        if isinstance(value, FileEntry):
            return {key: blurred(item) for key, item in value.values.items() if key not in ("title", "text", "says")}
        if isinstance(value, list):
            return [blurred(item) for item in value]
        return " ".join(_NAMES.sub("*", value).lower().split())

    return hashlib.sha256(json.dumps(blurred(entry), sort_keys=True).encode()).hexdigest()[:12]
