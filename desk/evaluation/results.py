"""An evaluation's episodes, in one SQLite file. Each is stored whole or not at all."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from desk.evaluation.migrations import add_missing_tables
from desk.evaluation.outcomes import Episode, EpisodeOutcome, Played
from engine.core.errors import DeskError
from engine.core.files import OWNER_ONLY
from engine.core.log.run_file import BUSY_SECONDS
from engine.core.values import shown

RESULTS = "episodes.sqlite"
PAGE_ROWS = 500
_NOT_DAMAGE = tuple(f"SQLITE_{name}" for name in ("BUSY", "LOCKED", "FULL", "IOERR", "READONLY", "CANTOPEN", "PERM"))

# Logs have a table of their own, so that a summary reads none of them.
_TABLES = """
BEGIN;
CREATE TABLE IF NOT EXISTS episodes (
    number INTEGER PRIMARY KEY, scenario TEXT NOT NULL, seed INTEGER, twin TEXT, trial INTEGER NOT NULL,
    name TEXT NOT NULL, attempts INTEGER NOT NULL, error TEXT, outcome TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS logs (number INTEGER PRIMARY KEY, log BLOB);
CREATE TABLE IF NOT EXISTS checksums (number INTEGER PRIMARY KEY, crc INTEGER NOT NULL);
COMMIT;
"""
_ADD = """
INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (number) DO UPDATE SET attempts = attempts + 1, error = excluded.error, outcome = excluded.outcome
"""


class StoredEpisode(NamedTuple):
    episode: Episode
    outcome: EpisodeOutcome
    attempts: int


class Results:
    """No connection outlives an operation, so a slow reader never holds up the evaluation."""

    def __init__(self, folder: Path) -> None:
        self.path = (folder / RESULTS).absolute()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        # Readers open read-write too: only then can SQLite roll back what a killed writer left.
        uri = f"{self.path.as_uri()}?mode=rw"
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS)) as database, database:
                yield database
        except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:  # A damaged length can ask for any size.
            if not getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
                raise self.damaged(str(error)[:80] or "a length in it is wrong") from None
            raise DeskError(f"{self.path} cannot be used: {error}. What it holds is unchanged.") from None

    def damaged(self, cause: str) -> DeskError:
        return DeskError(f"{self.path} is damaged: {cause}. Restore it from a copy, or evaluate into a new folder.")

    def check(self) -> None:
        """Refuse a file whose structure is damaged, where a search could miss rows or never end."""
        if self._select("PRAGMA quick_check(1)") != [("ok",)]:
            raise self.damaged("its pages are not as they were written")
        if self._select("SELECT 1 FROM episodes WHERE number IS NOT rowid OR number < 0 LIMIT 1"):
            raise self.damaged("its episodes have lost their numbers")

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._database() as database:
            add_missing_tables(database)
            return database.execute(query, values).fetchall()

    def create(self) -> None:
        with suppress(FileExistsError):
            self.path.touch(mode=OWNER_ONLY, exist_ok=False)  # The logs hold whole draws.
        with self._database() as database:
            database.executescript(_TABLES)

    def add(self, played: Iterable[Played]) -> None:
        with self._database() as database:
            for episode, outcome, log, attempts in played:
                text = _with_checksum(database, episode, outcome)
                database.execute(_ADD, (*episode, episode.name, attempts, outcome.error, text))
                database.execute("INSERT OR REPLACE INTO logs VALUES (?, ?)", (episode.number, log))

    def amend(self, episode: Episode, outcome: EpisodeOutcome) -> None:
        """Add to what is known of an episode, which was not played again."""
        with self._database() as database:
            text = _with_checksum(database, episode, outcome)
            database.execute("UPDATE episodes SET outcome = ? WHERE number = ?", (text, episode.number))

    def counts(self) -> tuple[int, int]:
        """How many episodes are stored, and how many of those ended in an error."""
        stored, errored = self._select("SELECT count(*), count(error) FROM episodes")[0]
        return stored, errored

    def wanting(self, total: int, *, errored_too: bool) -> Iterator[int]:
        """The episode numbers below `total` that are still to be played."""
        query = "SELECT number FROM episodes WHERE number >= ? AND number < ? AND (error IS NULL OR NOT ?)"
        for first in range(0, total, PAGE_ROWS):
            page = range(first, min(first + PAGE_ROWS, total))
            settled = {number for (number,) in self._select(query, page.start, page.stop, errored_too)}
            yield from (number for number in page if number not in settled)

    def rows(self) -> Iterator[StoredEpisode]:
        """Every stored episode, in order. Raises DeskError at one that is not as it was written."""
        query = (
            "SELECT number, scenario, seed, twin, trial, name, error, outcome, attempts,"
            " (SELECT crc FROM checksums WHERE checksums.number = episodes.number)"
            " FROM episodes WHERE number > ? ORDER BY number LIMIT ?"
        )
        last = -1
        while page := self._select(query, last, PAGE_ROWS):
            for values in page:
                if (row := _sound_row(values)) is None or row.episode.number <= last:
                    raise self.damaged(f"the result of {shown(values[5])} cannot be read")
                last = row.episode.number
                yield row

    def number_of(self, name: str) -> int | None:
        return next((number for (number,) in self._select("SELECT number FROM episodes WHERE name = ?", name)), None)

    def log(self, number: int) -> bytes | None:
        """None for an episode that never began."""
        found = self._select("SELECT log FROM logs WHERE number = ?", number)
        if not found:
            raise self.damaged(f"the log of episode {number} is missing")
        log: bytes | None = found[0][0]
        return log


def _with_checksum(database: sqlite3.Connection, episode: Episode, outcome: EpisodeOutcome) -> str:
    """The outcome as text, once its checksum is stored."""
    text = json.dumps(vars(outcome), separators=(",", ":"))
    database.execute("INSERT OR REPLACE INTO checksums VALUES (?, ?)", (episode.number, _checksum(episode, text)))
    return text


def _checksum(episode: Episode, outcome: str) -> int:
    return zlib.crc32(json.dumps([*episode, outcome]).encode())


def _sound_row(values: tuple[Any, ...]) -> StoredEpisode | None:
    *fields, name, error, text, attempts, crc = values
    episode = Episode(*fields)
    with suppress(TypeError, ValueError):
        outcome = EpisodeOutcome(**json.loads(text))
        agrees = (name, error) == (episode.name, outcome.error) and crc in (None, _checksum(episode, text))
        if agrees and isinstance(attempts, int):
            return StoredEpisode(episode, outcome, attempts)
    return None
