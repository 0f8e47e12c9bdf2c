"""An evaluation's episodes, in one SQLite file. Each is stored whole or not at all."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from desk.evaluation.outcomes import Episode, Outcome, Played
from engine.core.errors import DeskError
from engine.core.store import BUSY_SECONDS

RESULTS = "episodes.sqlite"
PAGE_ROWS = 500

# Logs have a table of their own, so that a summary reads none of them.
_TABLES = """
BEGIN;
CREATE TABLE IF NOT EXISTS episodes (
    number INTEGER PRIMARY KEY, scenario TEXT NOT NULL, seed INTEGER, twin TEXT, trial INTEGER NOT NULL,
    name TEXT NOT NULL, attempts INTEGER NOT NULL, error TEXT, outcome TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS logs (number INTEGER PRIMARY KEY, log BLOB);
COMMIT;
"""
_ADD = """
INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?)
ON CONFLICT (number) DO UPDATE SET attempts = attempts + 1, error = excluded.error, outcome = excluded.outcome
"""


class Row(NamedTuple):
    episode: Episode
    outcome: Outcome
    attempts: int


class Results:
    """No connection outlives an operation, so a slow reader never holds up the evaluation."""

    def __init__(self, folder: Path) -> None:
        self.path = (folder / RESULTS).absolute()

    @contextmanager
    def _database(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        # Readers open read-write too: only then can SQLite roll back what a killed writer left.
        uri = f"{self.path.as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise DeskError(f"{self.path} cannot be used: {error}. What it holds is unchanged.") from None

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._database() as database:
            return database.execute(query, values).fetchall()

    def create(self) -> None:
        with self._database("rwc") as database:
            database.executescript(_TABLES)

    def add(self, played: Iterable[Played]) -> None:
        with self._database() as database:
            for episode, outcome, log in played:
                text = json.dumps(vars(outcome), separators=(",", ":"))
                database.execute(_ADD, (*episode, episode.name, outcome.error, text))
                database.execute("INSERT OR REPLACE INTO logs VALUES (?, ?)", (episode.number, log))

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

    def rows(self) -> Iterator[Row]:
        query = (
            "SELECT number, scenario, seed, twin, trial, outcome, attempts FROM episodes"
            " WHERE number > ? ORDER BY number LIMIT ?"
        )
        last = -1
        while page := self._select(query, last, PAGE_ROWS):
            for *fields, text, attempts in page:
                episode = Episode(*fields)
                try:
                    outcome = Outcome(**json.loads(text))
                except (TypeError, ValueError):
                    raise DeskError(f"{self.path} is damaged: the result of {episode.name} cannot be read.") from None
                yield Row(episode, outcome, attempts)
            last = page[-1][0]

    def number_of(self, name: str) -> int | None:
        return next((number for (number,) in self._select("SELECT number FROM episodes WHERE name = ?", name)), None)

    def log(self, number: int) -> bytes | None:
        return next((log for (log,) in self._select("SELECT log FROM logs WHERE number = ?", number)), None)
