"""The hash chain over a log's stored bytes, and the export that carries it."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator

from engine.core.values import Json, canonical

_EXPORTED = re.compile(r'(\{.*),"chain":"([0-9a-f]{64})"\}')


class BrokenChain(ValueError):
    """A record was added, changed or removed."""


def as_stored(record: Json) -> str:
    """A record's bytes. Keys keep their order, so a document's fields read the same after a restart."""
    return json.dumps(record, separators=(",", ":"), allow_nan=False)


def link(previous: str, text: str) -> str:
    return hashlib.sha256(f"{previous}\n{text}".encode(errors="replace")).hexdigest()


def linked(texts: Iterable[str], previous: str = "") -> Iterator[tuple[str, str]]:
    for text in texts:
        previous = link(previous, text)
        yield text, previous


def check_links(rows: Iterable[tuple[str, str]], previous: str = "", first: int = 1) -> Iterator[str]:
    """Yield each stored record after checking its hash against the one before. Raises BrokenChain on a mismatch."""
    for number, (text, chain) in enumerate(rows, first):
        previous = link(previous, text)
        if previous != chain:
            raise BrokenChain(
                f"record {number} does not follow from the one before: it was added or changed, or one is missing"
            )
        yield text


def _seal(records: int, chain: str) -> str:
    return canonical({"record": "seal", "records": records, "chain": chain}).decode()


def export_lines(texts: Iterable[str]) -> Iterator[str]:
    """One record a line with its link, then a seal, so that a missing last line shows too."""
    records, chain = 0, ""
    for text, chain in linked(texts):
        records += 1
        yield f'{text[:-1]},"chain":"{chain}"}}'
    yield _seal(records, chain)


def read_export(lines: list[str]) -> list[str]:
    """The stored texts of an export, if its chain and seal are whole."""
    rows = []
    for number, line in enumerate(lines[:-1], 1):
        if not (match := _EXPORTED.fullmatch(line)):
            raise BrokenChain(f"line {number} is not a record as it was exported")
        rows.append((match[1] + "}", match[2]))
    texts = list(check_links(rows))
    if not rows or lines[-1] != _seal(len(rows), rows[-1][1]):
        raise BrokenChain("the seal on the last line is missing or does not match: the export is cut off or altered")
    return texts
