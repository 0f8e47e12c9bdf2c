"""A class as it stands now: who is on which day, who is stuck, and how the room has split."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import DeskError
from engine.core.session.play import Play
from scenarios.runs.time_spent import time_spent
from scenarios.teaching.classes.choices import Authored
from scenarios.teaching.classes.origins import Origin, original_of
from scenarios.teaching.classes.register import (
    FIRST_ATTEMPT,
    Register,
    Standing,
    attempts_in,
    is_class,
    last_open,
    read_register,
)
from scenarios.teaching.demos.watching import FileFollower

STUCK_AFTER_REJECTIONS = 2
STUCK_AFTER_S = 8 * 60
QUIET_AFTER_S = 4 * 60


@dataclass(frozen=True)
class Progress:
    """One run. It holds nothing that its player cannot see, since the screen may be on a projector."""

    origin: Origin
    day: int
    days: int
    finished: bool
    claimed: bool
    # None until the claim and, in an exam, until its release.
    qualified: bool | None
    rejected_today: int
    seconds_today: float
    last_active: float
    # By day. Empty in an exam, until its release.
    choices: dict[int, str]

    @classmethod
    def of(cls, name: str, play: Play, *, withheld: bool = False) -> "Progress":
        state, days, spent, authored = play.state, list(play.days()), time_spent(play.store), Authored(play)
        return cls(
            origin=Origin.of(name, play),
            day=days[-1].checkpoint,
            days=len(state.draw["days"]),
            finished=state.finished is not None,
            claimed=state.claimed,
            qualified=play.grade().qualified if state.claimed and not withheld else None,
            rejected_today=sum(each.status == "rejected" for each in days[-1].submissions),
            seconds_today=spent.seconds.get(days[-1].checkpoint, 0),
            last_active=spent.last_active,
            choices={} if withheld else {day.checkpoint: choice for day in days if (choice := authored.choice(day))},
        )

    def stuck(self, now: float) -> str:
        """Why the player may need help, if they do."""
        if self.claimed:
            return ""
        if self.rejected_today >= STUCK_AFTER_REJECTIONS:
            return f"{self.rejected_today} batches rejected"
        if self.last_active and now - self.last_active >= QUIET_AFTER_S:
            return f"quiet for {minutes(now - self.last_active)}"
        return f"{minutes(self.seconds_today)} on this day" if self.seconds_today >= STUCK_AFTER_S else ""


def minutes(seconds: float) -> str:
    whole = round(seconds)
    return f"{whole} s" if whole < 60 else f"{whole // 60} min" if whole < 7200 else f"{whole // 3600} h"


class Seat(NamedTuple):
    """One learner. A run that cannot be read has its trouble in place of its progress."""

    number: int
    name: str
    link: str | None
    # The attempt that they are on.
    path: Path
    now: Progress | None
    first: Progress | None
    retries: int
    trouble: str
    standing: Standing = Standing.OPEN
    # When their time is up, in seconds since 1970.
    ends_at: float | None = None

    def stuck(self, now: float) -> str:
        return self.now.stuck(now) if self.now and self.standing is Standing.OPEN else ""


class Room:
    """A class's folder, or any folder of run files. It reads only the files that have changed, and locks none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # As `seats` last read it. A folder of hand-ins has none.
        self.register: Register | None = None
        self._followers: dict[Path, FileFollower[Progress]] = {}
        self._known: dict[Path, Progress] = {}
        self._numbers: dict[Path, int] = {}

    def seats(self) -> list[Seat]:
        if not self.folder.is_dir():
            raise DeskError(f"The folder {self.folder} is no longer there.")
        was_withheld = self.withholds_marks
        self.register = read_register(self.folder) if is_class(self.folder) else None
        if was_withheld != self.withholds_marks:
            self._followers.clear()
        return list(self._enrolled(self.register) if self.register else self._handed_in())

    @property
    def withholds_marks(self) -> bool:
        return bool(self.register and self.register.withholds_marks)

    def _enrolled(self, register: Register) -> Iterator[Seat]:
        for learner in register.present:
            own = self.folder / learner.folder
            (now, trouble), (first, lost) = self._read(path := last_open(own)), self._read(own / FIRST_ATTEMPT)
            retries = sum(each.name != FIRST_ATTEMPT for each in attempts_in(own))
            link, standing, ends_at = register.link(learner), register.standing(learner), register.ends_at(learner)
            yield Seat(
                learner.number, learner.name, link, path, now, first, retries, trouble or lost, standing, ends_at
            )

    def _handed_in(self) -> Iterator[Seat]:
        paths = (each.relative_to(self.folder) for each in sorted(self.folder.rglob("*.desk")))
        shown = [self.folder / each for each in paths if not any(part.startswith(".") for part in each.parts)]
        read = {path: self._read(path) for path in shown}
        origins = [run.origin for run, _ in read.values() if run]
        attempts: defaultdict[Path, list[Path]] = defaultdict(list)
        for path, (run, _) in read.items():
            original = original_of(run.origin, origins) if run and run.origin.left_from else None
            attempts[self.folder / original.name if original else path].append(path)
        for path, own in attempts.items():
            latest = max(own, key=lambda each: (each != path, len(each.name), each.name))
            (first, lost), (now, trouble) = read[path], read[latest]
            name = (first.origin.label if first else "") or path.stem
            number = self._numbers.setdefault(path, len(self._numbers) + 1)
            yield Seat(number, name, None, latest, now, first, len(own) - 1, trouble or lost)

    def _read(self, path: Path) -> tuple[Progress | None, str]:
        if path not in self._followers:
            name = path.relative_to(self.folder).as_posix()
            self._followers[path] = FileFollower(path, partial(Progress.of, name, withheld=self.withholds_marks))
        try:
            if not path.exists():
                raise DeskError(f"{path} is missing.")
            if news := self._followers[path].news():
                self._known[path] = news
        except DeskError as error:
            return None, str(error)
        except (KeyError, IndexError, TypeError, ValueError):
            return None, f"{path} is damaged: its log cannot be replayed."
        return self._known.get(path), ""


def splits(seats: Sequence[Seat]) -> dict[int, list[tuple[str, list[Seat]]]]:
    """By day, each choice with those who made it on their first attempt, the commonest first."""
    days: defaultdict[int, defaultdict[str, list[Seat]]] = defaultdict(lambda: defaultdict(list))
    for seat in seats:
        for day, choice in seat.first.choices.items() if seat.first else ():
            days[day][choice].append(seat)
    return {day: sorted(days[day].items(), key=lambda each: (-len(each[1]), each[0])) for day in sorted(days)}
