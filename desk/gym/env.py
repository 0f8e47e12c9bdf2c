"""One run an episode, one operation a step."""

from typing import Any

import gymnasium

from desk.gym.spaces import JsonText
from desk.protocol.callables import IN_PROCESS
from desk.protocol.lines import as_text, enveloped
from desk.protocol.operations import answer_to
from engine.core.errors import DeskError
from engine.core.reading import MIB
from engine.core.values import Json, nearest, shown
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import MAX_SEED
from scenarios.runs.run import PathLike, Run, begin, read_key

STEPS_A_DAY = 200
CLAIM_ATTEMPTS = 3
OPTIONS = ("scenario", "twin", "path")


class FundingDeskEnv(gymnasium.Env[str, Any]):
    """An action is a batch, or a request of the line protocol. An observation is the packet, with the `reply`."""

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
        self._scenario, self._twin, self._protected = load(scenario).under(rules), twin, protected
        self._rules = rules
        self._key = None if key_file is None else read_key(key_file)
        self._steps_a_day = steps_a_day
        self._run: Run | None = None
        self._packet: Json = {}
        self._steps_today = self._claim_attempts = 0

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[str, Json]:
        """`seed` gives the draw that `desk start --seed` does. The options last for this episode."""
        super().reset(seed=seed)
        options = options or {}
        if unknown := [name for name in options if name not in OPTIONS]:
            hint = nearest(unknown[0], OPTIONS) or f" Choose from: {', '.join(OPTIONS)}."
            raise DeskError(f"reset has no option {shown(unknown[0])}.{hint}")
        scenario, twin = (
            (load(options["scenario"]).under(self._rules), None)
            if "scenario" in options
            else (self._scenario, self._twin)
        )
        self._run = begin(
            scenario,
            seed=int(self.np_random.integers(MAX_SEED)) if seed is None else seed,
            twin=options.get("twin", twin),
            protected=self._protected,
            path=options.get("path"),
            key=self._key,
            isolation=IN_PROCESS,
        )
        self._packet = self._run.session.packet()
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
        observation = as_text(self._packet | {"reply": enveloped(answer)})
        if not (terminated or truncated):
            return observation, 0.0, False, False, self._info()
        self._run, report = None, run.grade()
        return observation, float(report.reward), terminated, truncated, self._info() | {"report": report.to_dict()}

    def _info(self) -> Json:
        return {key: self._packet[key] for key in ("state_hash", "checkpoint", "finished")}
