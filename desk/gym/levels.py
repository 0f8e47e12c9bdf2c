"""`FundingDesk-v1`: short observations, and a fresh level and twin for each episode."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from desk.gym.daily import earned_so_far
from desk.gym.env import STEPS_A_DAY, FundingDeskEnv
from engine.core.errors import DeskError
from engine.core.session.changes import changes_between
from engine.core.session.session import Session
from engine.core.values import Json, shown
from scenarios.agents import agent
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import PathLike, Run, play_of

LEVELS = (1, 2, 3, 4, 5)
DEFAULT_LEVELS = (1, 2, 3)
RANDOM = "random"


class LevelsEnv(FundingDeskEnv):
    """The first observation is the whole packet. Each later one is what the step changed, with the `reply`."""

    OPTIONS = (*FundingDeskEnv.OPTIONS, "level", "start_day")

    def __init__(
        self,
        scenario: PathLike | None = None,
        levels: int | Sequence[int] | None = None,
        twin: str | None = RANDOM,
        start_day: int | str = 1,
        daily_reward: bool = False,
        protected: bool = True,
        key_file: PathLike | None = None,
        steps_a_day: int = STEPS_A_DAY,
        render_mode: None = None,
        rules: int | None = None,
    ) -> None:
        if scenario is not None and levels is not None:
            raise DeskError("Give a scenario or levels, not both.")
        wanted = DEFAULT_LEVELS if levels is None else levels if isinstance(levels, list | tuple | range) else [levels]
        if not (names := [_level(each) for each in wanted] if scenario is None else [scenario]):
            raise DeskError("levels is empty. Choose from 1 to 5.")
        super().__init__(names[0], twin, protected, key_file, steps_a_day, render_mode, rules)
        self._choices = [load(name) for name in names]
        self._start_day, self._daily_reward, self._first_day = _checked_day(start_day), daily_reward, 1

    def _chosen(self, options: Json) -> tuple[Scenario, str | None]:
        if "level" in options and "scenario" in options:
            raise DeskError("Give a scenario or a level, not both.")
        if name := _level(options["level"]) if "level" in options else options.get("scenario"):
            scenario, twin = load(name), RANDOM if self._twin == RANDOM else None
        else:
            scenario, twin = self._any(self._choices), self._twin
        twin = options.get("twin", twin)
        return scenario, self._any([None, *scenario.twins]) if twin == RANDOM else twin

    def _any(self, choices: Sequence[Any]) -> Any:
        return choices[int(self.np_random.integers(len(choices)))]

    def _prepare(self, run: Run, options: Json) -> None:
        """The reference plays the days before the start, so the desk is handed over in good order."""
        days, wanted = run.session.packet()["checkpoints"], _checked_day(options.get("start_day", self._start_day))
        self._first_day = int(self._any(range(1, days + 1)) if wanted == RANDOM else wanted)
        if self._first_day > days:
            raise DeskError(f"start_day is {self._first_day}, and this scenario has {days} days.")
        if self._first_day > 1:
            with suppress(_HandedOver):
                agent("reference")(cast(Session, _Until(run.session, self._first_day)))
            play_of(run).assist("late_start")

    def _observed(self, before: Json) -> Json:
        return changes_between(before, self._packet)

    def _earned(self, run: Run, before: Json) -> float:
        day_closed = any(before[key] != self._packet[key] for key in ("checkpoint", "finished"))
        return earned_so_far(run.grade(), self._first_day) if self._daily_reward and day_closed else self._paid


def _level(level: Any) -> str:
    if isinstance(level, bool) or level not in LEVELS:
        raise DeskError(f"A level is a whole number from 1 to 5, not {shown(level)}.")
    return f"open-{int(level)}"


def _checked_day(day: int | str) -> int | str:
    if day != RANDOM and (type(day) is not int or day < 1):
        raise DeskError(f"start_day is a whole number of 1 or more, or 'random', not {shown(day)}.")
    return day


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
