"""Watching a run file while someone else plays it, and what the watcher may be shown."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from engine.core.book import Book
from engine.core.domain import Domain
from engine.core.errors import DeskError
from engine.core.grading.report import Report
from engine.core.session.play import Play
from scenarios.runs.run import play_of, resume
from scenarios.teaching.demos.story import Chapter, chapters_of, fair_findings, for_review

T = TypeVar("T")


@dataclass(frozen=True)
class Recording:
    title: str
    player: str
    checkpoints: int
    domain: Domain
    chapters: list[Chapter]
    # As the log leaves it.
    book: Book
    # Whether the player can do no more.
    over: bool
    # None for a protected run that is not over: it is not even graded.
    report: Report | None
    # A copy in memory, for judging its moves. None while they may not be shown.
    play: Play | None


def recording_of(play: Play, *, abandoned: bool = False, withheld: bool = False) -> Recording:
    """What a watcher may see. Until the run is over, that is no more than its player can, so nothing can leak.

    A paper whose marks are `withheld` is not over, even once its claim is in.
    """
    state, records = play.state, play.records
    over = (state.claimed or abandoned) and not withheld
    report = play.grade() if over or not state.header.protected else None
    findings = fair_findings(report) if report else []
    if report and not over:
        findings = [each for each in findings if each["checkpoint"] <= report.reached and each["check"] != "claim"]
    chapters = chapters_of(records, play.store.trace(), play.domain, report.days if report else (), findings)
    title, player, days = state.draw["title"], state.header.label, len(state.draw["days"])
    reviewed = for_review(play) if report else None
    return Recording(title, player, days, play.domain, list(chapters), state.book, over, report, reviewed)


class FileFollower(Generic[T]):
    """Reads copies of a run file. It takes no lock, so even a suspended watcher cannot hold the player up."""

    def __init__(self, path: Path, read: Callable[[Play], T]) -> None:
        self.path, self._read = path, read
        self._journal = Path(f"{path}-journal")
        self._seen: object = None

    def news(self) -> T | None:
        """None if the file is as it was last time, is not there yet, or was caught in the middle of a write."""
        stamp = self._stamp()
        if stamp == self._seen:
            return None
        with tempfile.TemporaryDirectory(prefix="desk-") as folder:
            copy = Path(folder, "run")
            try:
                self._copy_to(copy)
                if self._stamp() != stamp:
                    return None
                found = self._read(play_of(resume(copy)))
            except DeskError as error:
                raise DeskError(str(error).replace(str(copy), str(self.path))) from None
        self._seen = stamp
        return found

    def _copy_to(self, copy: Path) -> None:
        """Copy the run file with its journal, so that SQLite can undo a half-finished write in the copy."""
        try:
            if not self.path.is_file():
                raise DeskError(f"{self.path} is not a run file, or is no longer there.")
            shutil.copyfile(self.path, copy)
            with suppress(FileNotFoundError):
                shutil.copyfile(self._journal, f"{copy}-journal")
        except OSError as error:
            raise DeskError(f"{self.path} cannot be opened: {error.strerror}.") from None

    def _stamp(self) -> object:
        """A value that changes with each write. It includes SQLite's count of commits, since file times are coarse."""
        try:
            status, header = self.path.stat(), b""
            if self.path.is_file():
                with self.path.open("rb") as file:
                    header = file.read(100)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise DeskError(f"{self.path} cannot be opened: {error.strerror}.") from None
        return status.st_mtime_ns, status.st_size, header, self._journal.exists()


class Follower(FileFollower[Recording]):
    def __init__(self, path: Path, *, abandoned: bool = False, withheld: bool = False) -> None:
        super().__init__(path, partial(recording_of, abandoned=abandoned, withheld=withheld))
