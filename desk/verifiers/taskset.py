"""A task for each draw. A rollout gets a protected run of its own, in a file that the agent's runtime is not given."""

import asyncio
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import verifiers.v1 as vf
from pydantic import Field
from verifiers.v1.harnesses.null import NullHarness

from desk.protocol.operations import INSTRUCTIONS
from desk.scores import scores_of
from desk.verifiers.tools import DeskState, DeskTools
from scenarios.agents import agent
from scenarios.catalogue.lookup import load
from scenarios.runs.keys import chosen_key
from scenarios.runs.run import Run, begin, resume

ISOLATION = "in verifiers: given the six operations, and whatever else its harness gives it"


class DeskData(vf.TaskData):
    scenario: str
    seed: int | None = None
    twin: str | None = None


class DeskTaskConfig(vf.TaskConfig):
    key_file: Path | None = None
    """Draw with this secret key, in place of your own."""
    public_draws: bool = False
    """Draw with no key, so that anyone can repeat it."""
    encoding: str | None = None
    """That of your scenario files, if they are not Unicode."""
    out: Path | None = None
    """Keep each rollout's run file in this folder."""

    def draw_key(self) -> bytes | None:
        return chosen_key(self.key_file, public_draws=self.public_draws, keyed_by_default=True)


class DeskTask(vf.Task[DeskData, DeskState, DeskTaskConfig]):
    @classmethod
    def toolsets(cls, config: DeskTaskConfig) -> list[Any]:
        """Their placement is not a setting: beside the agent, the tool server would show it the run file."""
        return [DeskTools(vf.ToolsetConfig())]

    async def setup(self, trace: Any, runtime: object) -> None:
        folder = (self.config.out or Path(_scratch().name)).absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        run = await asyncio.to_thread(self._begun, folder / f"{trace.id}.desk")
        trace.state.run_file = str(run.path)

    def _begun(self, path: Path | None = None) -> Run:
        return begin(
            load(self.data.scenario, self.config.encoding),
            seed=self.data.seed,
            twin=self.data.twin,
            protected=True,
            key=self.config.draw_key(),
            path=path,
            isolation=ISOLATION,
        )

    async def finalize(self, trace: Any, runtime: object) -> None:
        """The report goes into the trace, so that the trace can be scored again without the run."""
        path = Path(trace.state.run_file)
        trace.info["report"] = await asyncio.to_thread(lambda: resume(path).grade().to_dict())
        if self.config.out is None:
            path.unlink()

    @vf.reward
    async def reward(self, trace: Any) -> float:
        return float(trace.info["report"]["reward"])

    @vf.metric
    async def scores(self, trace: Any) -> dict[str, float]:
        return {name: value for name, value in scores_of(trace.info["report"]).items() if name != "reward"}

    async def validate(self, runtime: object) -> bool:
        """For `vf-validate`: whether the planner qualifies on this draw."""

        def planner_qualifies() -> bool:
            agent("reference")((run := self._begun()).session)
            return run.grade().qualified

        return await asyncio.to_thread(planner_qualifies)


class DeskConfig(vf.TasksetConfig):
    scenario: str = "practice"
    """Ids or files, with commas between them."""
    seeds: int | None = Field(None, ge=1)
    """Play seeds 1 to this. Without it, one draw."""
    twins: bool = False
    """Also play every twin of each draw."""
    task: DeskTaskConfig = DeskTaskConfig()


class DeskTaskset(vf.Taskset[DeskTask, DeskConfig]):
    def load(self) -> Iterator[DeskTask]:
        """Each seed has every scenario before the next begins, so that the first few tasks are a fair sample."""
        config = self.config
        config.task.draw_key()  # A key that cannot be read stops the evaluation, and not each rollout in turn.
        scenarios = {name: load(name, config.task.encoding) for name in map(str.strip, config.scenario.split(","))}
        for seed in range(1, config.seeds + 1) if config.seeds else [None]:
            for name, scenario in scenarios.items():
                for twin in (None, *(scenario.twins if config.twins else ())):
                    label = "/".join(str(each) for each in (name, seed, twin) if each)
                    data = DeskData(name=label, prompt=INSTRUCTIONS, scenario=name, seed=seed, twin=twin)
                    yield DeskTask(data, config.task)


class DeskHarness(NullHarness):
    """A plain loop of tool calls. Without this, verifiers would give the model a shell by default."""


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It goes when the process ends, with the run of any rollout that failed before it was graded."""
    return tempfile.TemporaryDirectory(prefix="desk-")
