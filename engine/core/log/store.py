"""A run's log in memory, and what every store of one offers."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from engine.core.errors import DeskError
from engine.core.log.chain import as_stored
from engine.core.log.records import Header, MalformedRecord, Record, as_json, header_of, read_record
from engine.core.values import Json

# Brings a stored record into today's form.
Upgrade: TypeAlias = Callable[[Json], Json]


class DamagedRun(DeskError):
    """The file is a run, but is not as it was written. If `altered`, it can be read and its log is wrong."""

    def __init__(self, message: str, *, altered: bool = True) -> None:
        super().__init__(message)
        self.altered = altered


class Store:
    """A log in memory. Notes, drafts and the trace sit beside the log, outside its chain."""

    path: Path | None = None

    def __init__(self, records: Iterable[Record] = (), texts: Iterable[str] = ()) -> None:
        """`texts` are the bytes that these records were read from, if they were."""
        self.records = list(records)
        self.lock = threading.RLock()
        self._texts = list(texts)
        self._aside: dict[str, str] = {}
        self._trace: list[Json] = []

    @property
    def header(self) -> Header:
        return header_of(self.records)

    def catch_up(self) -> None:
        """Add to `records` what another process has appended."""

    @contextmanager
    def appending(self) -> Iterator[list[Record]]:
        """Hold the log alone and up to date. What the caller adds to the list is kept whole or not at all."""
        with self.lock:
            added: list[Record] = []
            yield added
            self.records += added

    def texts(self) -> list[str]:
        """The bytes that the chain covers."""
        with self.lock:
            self._texts += map(text_of, self.records[len(self._texts) :])
            return list(self._texts)

    def aside(self, name: str) -> str:
        return self._aside.get(name, "")

    def set_aside(self, name: str, text: str) -> None:
        self._aside[name] = text

    def revise_aside(self, name: str, revise: Callable[[str], str]) -> str:
        """Replace a text with what `revise` makes of it, with no other writer in between. Returns the new text."""
        with self.lock:
            self.set_aside(name, text := revise(self.aside(name)))
        return text

    def trace(self) -> list[Json]:
        return list(self._trace)

    def add_to_trace(self, entry: Json) -> None:
        self._trace.append(entry)


def text_of(record: Record) -> str:
    return as_stored(as_json(record))


def records_in(texts: Iterable[str], upgrade: Upgrade) -> list[Record]:
    try:
        return [read_record(upgrade(json.loads(text))) for text in texts]
    except json.JSONDecodeError:
        raise MalformedRecord("a record is not JSON") from None
    except (LookupError, TypeError, AttributeError) as error:
        raise MalformedRecord(f"a record is malformed ({error!r})") from None
