"""A run's log in one SQLite file."""

import json
import logging
import os
import sqlite3
import tempfile
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.files import OWNER_ONLY
from engine.core.log.chain import BrokenChain, as_stored, check_links, linked
from engine.core.log.records import FORMAT_VERSION, Header, MalformedRecord, Record
from engine.core.log.store import DamagedRun, Store, Upgrade, records_in, text_of
from engine.core.text.harmless import harmless
from engine.core.values import Json

APPLICATION_ID = 0x4445534B  # "DESK"
BUSY_SECONDS = 15
# What sits beside the log is written between keystrokes and reads, so it waits only briefly and is tried again later.
ASIDE_BUSY_SECONDS, TRACE_BUSY_SECONDS = 2, 0.25
MAX_WAITING_TRACE = 10_000

_TABLES = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE log (seq INTEGER PRIMARY KEY, record TEXT NOT NULL, chain TEXT NOT NULL);
CREATE TABLE head (records INTEGER NOT NULL, chain TEXT NOT NULL);
CREATE TABLE aside (name TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE trace (seq INTEGER PRIMARY KEY, entry TEXT NOT NULL);
INSERT INTO head VALUES (0, '');
"""
_SET_ASIDE = "INSERT OR REPLACE INTO aside VALUES (?, ?)"


@dataclass
class _UnwrittenTrace:
    """Entries that the file could not take yet, and how many more there was no room to hold."""

    entries: list[str] = field(default_factory=list)
    dropped: int = 0


class FileStore(Store):
    """A log in a run file. No connection outlives an operation, so the file is always safe to copy."""

    path: Path

    def __init__(self, path: Path, upgrade: Upgrade = dict) -> None:
        super().__init__()
        self._upgrade = upgrade
        self.path = path.absolute()
        self._chain = ""
        self._unwritten = _UnwrittenTrace()
        weakref.finalize(self, _write_at_last, self.path, self._unwritten)

    @classmethod
    def open(cls, path: Path, upgrade: Upgrade) -> "FileStore":
        _check_signature(path)
        store = cls(path, upgrade)
        try:
            store.catch_up()
        except DamagedRun:
            _check_length(path)
            raise
        if path.stat().st_size % 512:  # SQLite reads a short last page as zeros, and says nothing.
            _check_length(path)
        if not store.records or not isinstance(store.records[0], Header):
            raise DamagedRun(f"{path} is damaged: its log has no header.")
        return store

    @classmethod
    def create(cls, path: Path, records: Sequence[Record]) -> "FileStore":
        """Build the file beside its place and link it in, so it appears whole and overwrites nothing."""
        try:
            with tempfile.TemporaryDirectory(prefix=".desk-", dir=path.absolute().parent) as folder:
                draft = cls(Path(folder, "run"))
                draft.path.touch(mode=OWNER_ONLY)  # A run file holds the future.
                with draft._failures(path), closing(sqlite3.connect(draft.path)) as database:
                    database.executescript(f"BEGIN;{_TABLES}")
                    draft._insert(database, records)
                    database.commit()
                _place(draft.path, path)
        except FileExistsError:
            raise DeskError(f"{path} already exists, and a run is never overwritten. Choose another name.") from None
        except OSError as error:
            raise DeskError(f"{path} cannot be created: {error.strerror}.") from None
        return cls.open(path, dict)

    @contextmanager
    def _failures(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (BrokenChain, MalformedRecord) as error:
            raise DamagedRun(f"{path} is damaged: {error}.") from None
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise _explained(error, path) from None

    @contextmanager
    def _transaction(self, *, writes: bool, patience_s: float | None = None) -> Iterator[sqlite3.Connection]:
        # Readers open read-write too: only then can SQLite roll back what a killed writer left.
        uri = f"{self.path.as_uri()}?mode=rw"
        timeout = BUSY_SECONDS if patience_s is None else patience_s
        with (
            self.lock,
            self._failures(self.path),
            closing(sqlite3.connect(uri, uri=True, timeout=timeout, isolation_level=None)) as database,
        ):
            database.execute("PRAGMA synchronous = EXTRA" if writes else "PRAGMA query_only = ON")
            database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield database
            database.execute("COMMIT")

    def catch_up(self) -> None:
        with self._transaction(writes=False) as database:
            self._read_new(database)

    def _read_new(self, database: sqlite3.Connection) -> None:
        known = len(self.records)
        rows = database.execute("SELECT record, chain FROM log WHERE seq > ? ORDER BY seq", (known,)).fetchall()
        new = records_in(check_links(rows, self._chain, known + 1), self._upgrade)
        chain = rows[-1][1] if rows else self._chain
        if database.execute("SELECT records, chain FROM head").fetchall() != [(known + len(new), chain)]:
            raise BrokenChain("the end of its log is missing or altered")
        self.records += new
        self._chain = chain

    @contextmanager
    def appending(self) -> Iterator[list[Record]]:
        added: list[Record] = []
        with self.lock:
            with self._transaction(writes=True) as database:
                self._read_new(database)
                yield added
                chain = self._insert(database, added)
            # Memory moves only once the commit is durable.
            self.records += added
            self._chain = chain
            self._write_trace(patience_s=0)

    def _insert(self, database: sqlite3.Connection, records: Sequence[Record]) -> str:
        rows = list(linked(map(text_of, records), self._chain))
        if not rows:
            return self._chain
        first = len(self.records) + 1
        database.executemany("INSERT INTO log VALUES (?, ?, ?)", [(n, *row) for n, row in enumerate(rows, first)])
        database.execute("UPDATE head SET records = ?, chain = ?", (first + len(rows) - 1, rows[-1][1]))
        return rows[-1][1]

    def texts(self) -> list[str]:
        with self._transaction(writes=False) as database:
            self._read_new(database)
            return list(check_links(database.execute("SELECT record, chain FROM log ORDER BY seq").fetchall()))

    def aside(self, name: str) -> str:
        with self._transaction(writes=False) as database:
            return _read_aside(database, name)

    def set_aside(self, name: str, text: str) -> None:
        with self._transaction(writes=True) as database:
            database.execute(_SET_ASIDE, (name, text))

    def revise_aside(self, name: str, revise: Callable[[str], str]) -> str:
        with self._transaction(writes=True, patience_s=ASIDE_BUSY_SECONDS) as database:
            database.execute(_SET_ASIDE, (name, text := revise(_read_aside(database, name))))
        return text

    def trace(self) -> list[Json]:
        with self._transaction(writes=False) as database:
            texts = [row[0] for row in database.execute("SELECT entry FROM trace ORDER BY seq")]
            texts += self._unwritten.entries
        with suppress(ValueError, TypeError):
            entries = [json.loads(text) for text in texts]
            if all(isinstance(each, dict) and each.keys() >= {"checkpoint", "op", "what"} for each in entries):
                return entries
        raise DamagedRun(f"{self.path} is damaged: its trace of reads cannot be read.", altered=False)

    def add_to_trace(self, entry: Json) -> None:
        """A locked or read-only file can still be read. Its entries wait in memory for the next write."""
        with self.lock:
            waiting = self._unwritten.entries
            if len(waiting) < MAX_WAITING_TRACE:
                waiting.append(as_stored(entry))
            else:
                self._unwritten.dropped += 1
            self._write_trace(TRACE_BUSY_SECONDS if len(waiting) == 1 else 0)

    def _write_trace(self, patience_s: float) -> None:
        if waiting := self._unwritten.entries:
            with suppress(DeskError):
                with self._transaction(writes=True, patience_s=patience_s) as database:
                    database.executemany("INSERT INTO trace (entry) VALUES (?)", zip(waiting))
                waiting.clear()


def _write_at_last(path: Path, unwritten: _UnwrittenTrace) -> None:
    """When a store is dropped or the program ends, write what still waits, or say that it is lost."""
    if unwritten.entries:
        store = FileStore(path)
        store._unwritten.entries, unwritten.entries = unwritten.entries, []
        store._write_trace(ASIDE_BUSY_SECONDS)
        unwritten.dropped += len(store._unwritten.entries)
        store._unwritten.entries.clear()
    if unwritten.dropped:
        message = "%s was locked or could not be written, so its trace lacks %d of the reads and calculations made."
        logging.getLogger("desk").warning(message, harmless(str(path)), unwritten.dropped)


def _read_aside(database: sqlite3.Connection, name: str) -> str:
    """Read as bytes, so that damage to the notes or the draft cannot stop the run from opening."""
    row = database.execute("SELECT CAST(text AS BLOB) FROM aside WHERE name = ?", (name,)).fetchone()
    return bytes(row[0] or b"").decode(errors="replace") if row else ""


def _place(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # A file system without hard links: claim the name, then move in.
        path.touch(exist_ok=False)
        draft.replace(path)


def _check_signature(path: Path) -> None:
    """Read the header ourselves: SQLite would take an empty file for a new database."""
    try:
        with path.open("rb") as file:
            header = file.read(100)
    except OSError as error:
        raise DeskError(f"{path} cannot be opened: {error.strerror}.") from None
    magic = b"SQLite format 3\0"
    if len(header) < 100 and magic.startswith(header[:16]):
        raise DeskError(f"{path} is {'truncated' if header else 'empty'}: it is too short to be a run file.")
    if not header.startswith(magic) or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise DeskError(f"{path} is not a Funding Desk run file.")
    if (version := int.from_bytes(header[60:64])) > FORMAT_VERSION:
        raise DeskError(
            f"{path} has a newer format ({version}) than this version reads ({FORMAT_VERSION}). Upgrade Funding Desk."
        )


def _check_length(path: Path) -> None:
    """Only for a file that already looks wrong: a sound one is short while a writer is growing it."""
    with path.open("rb") as file:
        header, size = file.read(100), os.fstat(file.fileno()).st_size
    if size < (expected := int.from_bytes(header[16:18]) * int.from_bytes(header[28:32])):
        raise DamagedRun(f"{path} is truncated: it has {size} of its {expected} bytes.", altered=False)


def _explained(error: Exception, path: Path) -> DeskError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return DeskError(f"{path} cannot be written: the disk is full or failing. The run is as it was.")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return DeskError(f"{path} cannot be written: it or its folder is read-only or gone. The run is as it was.")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return DeskError(f"{path} is locked by another program. The run is as it was; try again.")
    return DamagedRun(f"{path} is corrupted: {str(error)[:60]}.", altered=False)
