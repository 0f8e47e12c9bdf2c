"""Where an episode starts: its level, and the day on which the desk is handed over."""

from contextlib import suppress
from typing import Any, cast

from engine.core.errors import DeskError
from engine.core.session.session import Session
from engine.core.values import Json, shown
from scenarios.agents import agent
from scenarios.runs.run import Run, play_of

LEVELS = (1, 2, 3, 4, 5)
DEFAULT_LEVELS = (1, 2, 3)
RANDOM = "random"


def level_id(level: Any) -> str:
    if isinstance(level, bool) or level not in LEVELS:
        raise DeskError(f"A level is a whole number from 1 to 5, not {shown(level)}.")
    return f"open-{int(level)}"


def checked_day(day: int | str) -> int | str:
    if day != RANDOM and (type(day) is not int or day < 1):
        raise DeskError(f"start_day is a whole number of 1 or more, or 'random', not {shown(day)}.")
    return day


def play_until(run: Run, day: int) -> None:
    """The reference plays the days before this one, so the desk is handed over in good order."""
    if day > (days := play_of(run).header.checkpoints):
        raise DeskError(f"start_day is {day}, and this scenario has {days} days.")
    if day > 1:
        with suppress(_HandedOver):
            agent("reference")(cast(Session, _Until(run.session, day)))
        play_of(run).assist("late_start")


class _HandedOver(Exception):
    pass


class _Until:
    """A session that stops its agent on the morning of a day."""

    def __init__(self, session: Session, day: int) -> None:
        self._session, self._day = session, day

    def submit(self, batch: Any) -> Json:
        result = self._session.submit(batch)
        if self._session.packet()["checkpoint"] >= self._day:
            raise _HandedOver
        return result

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)
