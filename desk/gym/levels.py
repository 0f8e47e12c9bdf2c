"""Where an episode starts: its level, and the day on which the desk is handed over."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from desk.protocol.arrays import plain
from engine.core.errors import DeskError
from engine.core.log.records import LATE_START
from engine.core.session.play import Play
from engine.core.session.session import Session
from engine.core.values import Json, shown
from engine.funding.grading.idling import last_day_with_a_decision
from scenarios.agents import agent
from scenarios.runs.run import Run, play_of

LEVELS = (1, 2, 3, 4, 5)
DEFAULT_LEVELS = (1, 2, 3)
RANDOM = "random"


def level_id(level: Any) -> str:
    if isinstance(level := plain(level), bool) or level not in LEVELS:
        raise DeskError(f"A level is a whole number from 1 to 5, not {shown(level)}.")
    return f"open-{int(level)}"


def checked_day(day: Any) -> int | str:
    if (day := plain(day)) != RANDOM and (type(day) is not int or day < 1):
        raise DeskError(f"start_day is a whole number of 1 or more, or 'random', not {shown(day)}.")
    return cast(int | str, day)


def hand_over(run: Run, wanted: int | str, choose: Callable[[Sequence[int]], int]) -> None:
    """The reference plays the days before the one that is wanted, so the desk is handed over in good order.

    The day is never later than the last that leaves a decision, or doing nothing would be sound play.
    """
    play = play_of(run)
    if isinstance(wanted, int) and wanted > (days := play.header.checkpoints):
        raise DeskError(f"start_day is {wanted}, and this scenario has {days} days.")
    if wanted == 1 or play.header.checkpoints == 1:
        return
    rehearsal = Play.begin(play.header.draw, play.domain, protected=True, submissions_a_day=None)
    agent("reference")(cast(Session, _WithoutTheClaim(Run(rehearsal).session)))
    sound = list(rehearsal.days())
    latest = last_day_with_a_decision(play.header.draw, sound)
    first = min(wanted, latest) if isinstance(wanted, int) else choose(range(1, latest + 1))
    for submission in (each for day in sound[: first - 1] for each in day.submissions):
        play.submit(submission.batch)
    if first > 1:
        play.assist(LATE_START)


class _WithoutTheClaim:
    """A session that drops the claim, which would set the judge to plan every day again."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def submit(self, batch: Json) -> Json:
        return {} if "claim" in batch else self._session.submit(batch)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)
