"""An episode's whole log, notes, trace and transcript as one small value. It needs no scenario or key to open."""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, BinaryIO

from engine.core.log.chain import as_stored
from engine.core.log.records import Record
from engine.core.log.store import Store, text_of
from engine.core.text.reading import MIB
from engine.core.values import Json
from engine.migrations.runs import store_of
from scenarios.runs.transcript import TRANSCRIPT

# The default preset takes eight times as long, and its output is only a seventh smaller.
_XZ = [{"id": lzma.FILTER_LZMA2, "preset": 1, "pb": 0, "dict_size": 1 << 17}]
# The run's limits bound its log, but nothing bounds how often an agent reads or writes notes.
MAX_ASIDE_BYTES = 4 * MIB


class Journal(Store):
    """A log in memory that copies itself to a file as it grows, so that it outlives its process."""

    def __init__(self, records: list[Record], file: BinaryIO) -> None:
        super().__init__(records)
        self._file = file
        self._transcript: list[str] = []
        self._aside_bytes = Counter[str]()
        self._copy(records)

    @contextmanager
    def appending(self) -> Iterator[list[Record]]:
        with super().appending() as added:
            yield added
            self._copy(added)

    def set_aside(self, name: str, text: str) -> None:
        super().set_aside(name, text)
        self._copy_aside(name, json.dumps(text))

    def add_to_trace(self, entry: Json) -> None:
        if self._copy_aside("trace", as_stored(entry)):
            super().add_to_trace(entry)

    def add_to_transcript(self, entries: list[Json]) -> None:
        """The limits on a model's turns and time bound this."""
        texts = [json.dumps(each, separators=(",", ":")) for each in entries]
        self._transcript += texts
        self._write(_line(TRANSCRIPT, texts))

    def aside(self, name: str) -> str:
        return "\n".join(self._transcript) if name == TRANSCRIPT else super().aside(name)

    def _copy_aside(self, name: str, text: str) -> bool:
        self._aside_bytes[name] += len(text)
        if fits := self._aside_bytes[name] <= MAX_ASIDE_BYTES:
            self._write(_line(name, [text]))
        return fits

    def _copy(self, records: list[Record]) -> None:
        texts = [text_of(record) for record in records]
        self._texts += texts
        self._write(_line("log", texts))

    def _write(self, line: bytes) -> None:
        self._file.write(line)
        self._file.flush()


def _line(name: str, texts: Iterable[str]) -> bytes:
    """All that a submission added goes on one line, so a crash keeps either all of it or none."""
    return f"{name} [{','.join(texts)}]\n".encode()


def pack(store: Store) -> bytes:
    lines = [
        _line("log", store.texts()),
        _line("trace", map(as_stored, store.trace())),
        _line("notes", [json.dumps(store.aside("notes"))]),
    ]
    if transcript := store.aside(TRANSCRIPT):
        lines.append(_line(TRANSCRIPT, transcript.splitlines()))
    return lzma.compress(b"".join(lines), filters=_XZ)


def unpack(packed: bytes) -> Store:
    return read_lines(lzma.decompress(packed).splitlines(keepends=True))


def read_lines(lines: Iterable[bytes]) -> Store:
    parts: dict[str, list[Any]] = defaultdict(list)
    for line in takewhile(lambda each: each.endswith(b"\n"), lines):
        name, _, text = line.partition(b" ")
        parts[name.decode()] += json.loads(text)
    store = store_of([as_stored(each) for each in parts.pop("log", ())])
    for entry in parts.pop("trace", ()):
        store.add_to_trace(entry)
    store.set_aside(
        TRANSCRIPT, "\n".join(json.dumps(each, separators=(",", ":")) for each in parts.pop(TRANSCRIPT, ()))
    )
    for name_aside, texts in parts.items():
        store.set_aside(name_aside, texts[-1])
    return store
