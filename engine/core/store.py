"""Where a run's log lives: in memory, or in one SQLite file. This is the engine's only I/O."""

import json
import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from engine.core.chain import FORMAT_VERSION, BrokenChain, check_links, linked, stored
from engine.core.errors import DeskError
from engine.core.values import Json

APPLICATION_ID = 0x4445534B  # "DESK"
BUSY_SECONDS = 15

_TABLES = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE log (seq INTEGER PRIMARY KEY, record TEXT NOT NULL, chain TEXT NOT NULL);
CREATE TABLE head (records INTEGER NOT NULL, chain TEXT NOT NULL);
CREATE TABLE aside (name TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE trace (seq INTEGER PRIMARY KEY, entry TEXT NOT NULL);
INSERT INTO head VALUES (0, '');
"""


class DamagedRun(DeskError):
    """The file is a run, but is not as it was written. If `altered`, it can be read and its log is wrong."""

    def __init__(self, message: str, *, altered: bool = True) -> None:
        super().__init__(message)
        self.altered = altered


class Store:
    """A log in memory. Notes, drafts and the trace sit beside the log, outside its chain."""

    path: Path | None = None

    def __init__(self) -> None:
        self.records: list[Json] = []
        self.lock = threading.RLock()
        self._aside: dict[str, str] = {}
        self._trace: list[Json] = []

    def catch_up(self) -> None:
        """Add to `records` what another process has appended."""

    @contextmanager
    def appending(self) -> Iterator[list[Json]]:
        """Hold the log alone and up to date. What the caller adds to the list is kept whole or not at all."""
        with self.lock:
            added: list[Json] = []
            yield added
            self.records += added

    def texts(self) -> list[str]:
        """The bytes that the chain covers."""
        return [stored(record) for record in self.records]

    def aside(self, name: str) -> str:
        return self._aside.get(name, "")

    def set_aside(self, name: str, text: str) -> None:
        self._aside[name] = text

    def trace(self) -> list[Json]:
        return list(self._trace)

    def add_to_trace(self, entry: Json) -> None:
        self._trace.append(entry)


class FileStore(Store):
    """A log in a run file. No connection outlives an operation, so the file is always safe to copy."""

    path: Path

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self._chain = ""

    @classmethod
    def open(cls, path: Path) -> "FileStore":
        _check_signature(path)
        store = cls(path)
        try:
            store.catch_up()
        except DamagedRun:
            _check_length(path)
            raise
        if path.stat().st_size % 512:  # SQLite reads a short last page as zeros, and says nothing.
            _check_length(path)
        if not store.records or store.records[0].get("record") != "header":
            raise DamagedRun(f"{path} is damaged: its log has no header.")
        return store

    @classmethod
    def create(cls, path: Path, records: Sequence[Json]) -> "FileStore":
        """Build the file beside its place and link it in, so it appears whole and overwrites nothing."""
        try:
            with tempfile.TemporaryDirectory(prefix=".desk-", dir=path.absolute().parent) as folder:
                draft = cls(Path(folder, "run"))
                with draft._failures(path), closing(sqlite3.connect(draft.path)) as database:
                    database.executescript(f"BEGIN;{_TABLES}")
                    draft._insert(database, records)
                    database.commit()
                _place(draft.path, path)
        except FileExistsError:
            raise DeskError(f"{path} already exists, and a run is never overwritten. Choose another name.") from None
        except OSError as error:
            raise DeskError(f"{path} cannot be created: {error.strerror}.") from None
        return cls.open(path)

    @contextmanager
    def _failures(self, path: Path) -> Iterator[None]:
        try:
            yield
        except BrokenChain as error:
            raise DamagedRun(f"{path} is damaged: {error}.") from None
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise _explained(error, path) from None

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[sqlite3.Connection]:
        # Readers open read-write too: only then can SQLite roll back what a killed writer left.
        uri = f"{self.path.as_uri()}?mode=rw"
        with (
            self.lock,
            self._failures(self.path),
            closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)) as database,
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
        try:
            new = [json.loads(text) for text in check_links(rows, self._chain, known + 1)]
        except (json.JSONDecodeError, TypeError):
            raise BrokenChain("a record is not JSON") from None
        chain = rows[-1][1] if rows else self._chain
        if database.execute("SELECT records, chain FROM head").fetchall() != [(known + len(new), chain)]:
            raise BrokenChain("the end of its log is missing or altered")
        self.records += new
        self._chain = chain

    @contextmanager
    def appending(self) -> Iterator[list[Json]]:
        added: list[Json] = []
        with self.lock:
            with self._transaction(writes=True) as database:
                self._read_new(database)
                yield added
                chain = self._insert(database, added)
            # Memory moves only once the commit is durable.
            self.records += added
            self._chain = chain

    def _insert(self, database: sqlite3.Connection, records: Sequence[Json]) -> str:
        rows = list(linked(map(stored, records), self._chain))
        if not rows:
            return self._chain
        first = len(self.records) + 1
        database.executemany("INSERT INTO log VALUES (?, ?, ?)", [(n, *row) for n, row in enumerate(rows, first)])
        database.execute("UPDATE head SET records = ?, chain = ?", (first + len(rows) - 1, rows[-1][1]))
        return rows[-1][1]

    def _select(self, query: str, *values: object) -> list[str]:
        with self._transaction(writes=False) as database:
            return [row[0] for row in database.execute(query, values).fetchall()]

    def texts(self) -> list[str]:
        with self._transaction(writes=False) as database:
            self._read_new(database)
            return list(check_links(database.execute("SELECT record, chain FROM log ORDER BY seq").fetchall()))

    def aside(self, name: str) -> str:
        return next(iter(self._select("SELECT text FROM aside WHERE name = ?", name)), "")

    def set_aside(self, name: str, text: str) -> None:
        with self._transaction(writes=True) as database:
            database.execute("INSERT OR REPLACE INTO aside VALUES (?, ?)", (name, text))

    def trace(self) -> list[Json]:
        return [json.loads(entry) for entry in self._select("SELECT entry FROM trace ORDER BY seq")]

    def add_to_trace(self, entry: Json) -> None:
        # A run on a read-only disk can still be read; only its trace goes unkept.
        with suppress(DeskError), self._transaction(writes=True) as database:
            database.execute("INSERT INTO trace (entry) VALUES (?)", (stored(entry),))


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
