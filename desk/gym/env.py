"""One run an episode, one operation a step."""

from collections.abc import Sequence
from typing import Any

import gymnasium

from desk.gym.daily import earned_so_far
from desk.gym.levels import DEFAULT_LEVELS, RANDOM, checked_day, hand_over, level_id
from desk.gym.reports import ReportInfo
from desk.gym.spaces import JsonText
from desk.protocol.arrays import plain
from desk.protocol.callables import IN_PROCESS
from desk.protocol.lines import as_text, enveloped
from desk.protocol.operations import answer_to
from engine.core.errors import DeskError
from engine.core.log.store import Store
from engine.core.revisions import check_rules
from engine.core.session.changes import changes_between
from engine.core.text.reading import MIB
from engine.core.values import Json, nearest, shown
from engine.migrations.runs import play_on
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import MAX_SEED, Scenario
from scenarios.runs.run import PathLike, Run, begin, play_of, read_key

STEPS_A_DAY = 200
CLAIM_ATTEMPTS = 3
OPTIONS = ("scenario", "twin", "path", "level", "start_day")


class FundingDeskEnv(gymnasium.Env[str, Any]):
    """An action is a batch, or a request of the line protocol.

    The first observation is the whole packet. Each later one is what the step changed, with the `reply`.
    """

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
        check_rules(rules)
        levels, steps_a_day = plain(levels), plain(steps_a_day)
        if scenario is not None and levels is not None:
            raise DeskError("Give a scenario or levels, not both.")
        wanted = DEFAULT_LEVELS if levels is None else levels if isinstance(levels, list | tuple | range) else [levels]
        if not (names := [level_id(each) for each in wanted] if scenario is None else [scenario]):
            raise DeskError("levels is empty. Choose from 1 to 5.")
        if not isinstance(steps_a_day, int) or steps_a_day < 1:
            raise DeskError(f"steps_a_day is a whole number of 1 or more, not {shown(steps_a_day)}.")
        self.observation_space = JsonText(16 * MIB)
        self.action_space = JsonText(MIB)
        self._choices, self._twin, self._protected = [load(name) for name in names], twin, protected
        self._start_day, self._daily_reward = checked_day(start_day), daily_reward
        self._key = read_key(key_file)
        self._steps_a_day = steps_a_day
        self._run: Run | None = None
        self._packet: Json = {}
        self._paid = 0.0
        self._steps_today = self._claim_attempts = 0

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[str, Json]:
        """`seed` gives the draw that `desk.start` does. The options last for this episode."""
        super().reset(seed=(seed := plain(seed)))
        options = options or {}
        if unknown := [name for name in options if name not in OPTIONS]:
            hint = nearest(unknown[0], OPTIONS) or f" Choose from: {', '.join(OPTIONS)}."
            raise DeskError(f"reset has no option {shown(unknown[0])}.{hint}")
        self._run = None
        scenario, twin = self._chosen(options)
        run = begin(
            scenario,
            seed=int(self.np_random.integers(MAX_SEED)) if seed is None else seed,
            twin=twin,
            protected=self._protected,
            path=options.get("path"),
            key=self._key,
            isolation=IN_PROCESS,
        )
        hand_over(run, checked_day(options.get("start_day", self._start_day)), self._any)
        self._run, self._packet, self._paid = run, run.session.packet(), 0.0
        self._steps_today = self._claim_attempts = 0
        return as_text(self._packet | {"reply": None}), self._info()

    def step(self, action: Any) -> tuple[str, float, bool, bool, Json]:
        """The reward is the report's, paid on the last step, whether the episode ends or is cut short."""
        if (run := self._run) is None:
            raise gymnasium.error.ResetNeeded("The episode is over or has not begun. Call reset.")
        before = self._packet
        answer = answer_to(run.session, action)
        self._packet = run.session.packet()
        self._steps_today = self._steps_today + 1 if self._packet["checkpoint"] == before["checkpoint"] else 0
        if self._packet["finished"] and not before["finished"]:
            self._steps_today = 0
        self._claim_attempts += before["finished"] and "status" in answer and "checked" not in answer
        terminated = self._packet["claimed"] or self._claim_attempts >= CLAIM_ATTEMPTS
        truncated = not terminated and self._steps_today >= self._steps_a_day
        observation = as_text(changes_between(before, self._packet) | {"reply": enveloped(answer)})
        if terminated or truncated:
            reward, report = self.settle()
            return observation, reward, terminated, truncated, self._info() | {"report": report}
        paid, self._paid = self._paid, self._earned(run, before)
        return observation, self._paid - paid, False, False, self._info()

    def settle(self) -> tuple[float, Json]:
        """End the episode. Returns what is still owed of its reward, and its report."""
        assert self._run
        report, self._run = self._run.grade(), None
        return report.reward - self._paid, ReportInfo(report.to_dict())

    def _chosen(self, options: Json) -> tuple[Scenario, str | None]:
        if "level" in options and "scenario" in options:
            raise DeskError("Give a scenario or a level, not both.")
        if name := level_id(options["level"]) if "level" in options else options.get("scenario"):
            scenario, twin = load(name), RANDOM if self._twin == RANDOM else None
        else:
            scenario, twin = self._any(self._choices), self._twin
        twin = options.get("twin", twin)
        return scenario, self._any([None, *scenario.twins]) if twin == RANDOM else twin

    def _any(self, choices: Sequence[Any]) -> Any:
        return choices[int(self.np_random.integers(len(choices)))]

    def _earned(self, run: Run, before: Json) -> float:
        """What should have been paid by now, in an episode that goes on."""
        has_moved_on = any(before[key] != self._packet[key] for key in ("checkpoint", "finished"))
        if not (self._daily_reward and has_moved_on):
            return self._paid
        if self._packet["finish_reason"] == "submission_limit":  # No claim can add to this.
            return run.grade().reward
        return earned_so_far(play_of(run).examined(), self._packet["checkpoints"])

    def __getstate__(self) -> Json:
        """A run holds a lock, and perhaps a file. A copy takes its log and notes, and plays on in memory."""
        if self._run is None:
            return dict(vars(self))
        play = play_of(self._run)
        return vars(self) | {"_run": (play.records, play.store.aside("notes"))}

    def __setstate__(self, state: Json) -> None:
        vars(self).update(state)
        if state["_run"]:
            records, notes = state["_run"]
            store = Store(records)
            store.set_aside("notes", notes)
            self._run = Run(play_on(store))

    def _info(self) -> Json:
        return {key: self._packet[key] for key in ("state_hash", "checkpoint", "finished")}
