"""One run an episode, one operation a step."""

from typing import Any

import gymnasium

from desk.gym.reports import ReportInfo
from desk.gym.spaces import JsonText
from desk.protocol.callables import IN_PROCESS
from desk.protocol.lines import as_text, enveloped
from desk.protocol.operations import answer_to
from engine.core.errors import DeskError
from engine.core.log.store import Store
from engine.core.revisions import check_rules
from engine.core.text.reading import MIB
from engine.core.values import Json, nearest, shown
from engine.migrations.runs import play_on
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import MAX_SEED, Scenario
from scenarios.runs.run import PathLike, Run, begin, play_of, read_key

STEPS_A_DAY = 200
CLAIM_ATTEMPTS = 3


class FundingDeskEnv(gymnasium.Env[str, Any]):
    """An action is a batch, or a request of the line protocol. An observation is the packet, with the `reply`."""

    OPTIONS: tuple[str, ...] = ("scenario", "twin", "path")

    def __init__(
        self,
        scenario: PathLike = "practice",
        twin: str | None = None,
        protected: bool = True,
        key_file: PathLike | None = None,
        steps_a_day: int = STEPS_A_DAY,
        render_mode: None = None,
        rules: int | None = None,
    ) -> None:
        if not isinstance(steps_a_day, int) or steps_a_day < 1:
            raise DeskError(f"steps_a_day is a whole number of 1 or more, not {shown(steps_a_day)}.")
        self.observation_space = JsonText(16 * MIB)
        self.action_space = JsonText(MIB)
        self._scenario, self._twin, self._protected = load(scenario), twin, protected
        check_rules(rules)
        self._key = None if key_file is None else read_key(key_file)
        self._steps_a_day = steps_a_day
        self._run: Run | None = None
        self._packet: Json = {}
        self._paid = 0.0
        self._steps_today = self._claim_attempts = 0

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[str, Json]:
        """`seed` gives the draw that `desk start --seed` does. The options last for this episode."""
        super().reset(seed=seed)
        options = options or {}
        if unknown := [name for name in options if name not in self.OPTIONS]:
            hint = nearest(unknown[0], self.OPTIONS) or f" Choose from: {', '.join(self.OPTIONS)}."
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
        self._prepare(run, options)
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
        observation = as_text(self._observed(before) | {"reply": enveloped(answer)})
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
        if "scenario" in options:
            return load(options["scenario"]), options.get("twin")
        return self._scenario, options.get("twin", self._twin)

    def _prepare(self, run: Run, options: Json) -> None:
        """Anything to be done to a new run before its first observation."""

    def _observed(self, before: Json) -> Json:
        return self._packet

    def _earned(self, run: Run, before: Json) -> float:
        """What should have been paid by now, in an episode that goes on."""
        return 0.0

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
