"""What the task must do for any solver, and can do only through Inspect's hooks."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from inspect_ai.hooks import BeforeModelGenerate, Hooks, SampleAttemptStart, TaskEnd, TaskStart, hooks
from inspect_ai.log import EvalPlanStep
from inspect_ai.log._samples import sample_active

from desk.models.tools import offered
from desk.protocol.operations import OPERATIONS
from engine.core.files import OWNER_ONLY


class DeskHooks(Hooks):
    def __init__(self) -> None:
        # By evaluation, its solvers after the task's setup; and by sample, its evaluation.
        self._steps: dict[str, list[EvalPlanStep]] = {}
        self._evaluations: dict[str, str] = {}
        LISTENING.append(self)

    def solvers_of(self, sample: str) -> list[EvalPlanStep]:
        return self._steps.get(self._evaluations.get(sample, ""), [])

    async def on_task_start(self, data: TaskStart) -> None:
        if data.plan.steps and data.plan.steps[0].solver.endswith("desk_setup"):
            self._steps[data.eval_id] = data.plan.steps[1:]

    async def on_sample_attempt_start(self, data: SampleAttemptStart) -> None:
        if data.eval_id in self._steps:
            self._evaluations[data.sample_id] = data.eval_id

    async def on_task_end(self, data: TaskEnd) -> None:
        if self._steps.pop(data.eval_id, None) is not None:
            _make_private(data.log.location)
        self._evaluations = {sample: each for sample, each in self._evaluations.items() if each != data.eval_id}

    async def on_before_model_generate(self, data: BeforeModelGenerate) -> None:
        """Offer the strict form of each tool. Inspect has one schema for what it sends and for what it accepts."""
        for tool in data.tools if data.eval_id in self._steps else ():
            if tool.name in OPERATIONS and tool.description == OPERATIONS[tool.name].help:
                tool.parameters = offered(tool.name).parameters


LISTENING: list[DeskHooks] = []


@cache
def listener() -> DeskHooks:
    """Registered with the first task and not on import, so that other evaluations in this environment never meet it."""
    hooks(name="funding_desk", description="Gives the desk's tools to any solver, in strict form.")(DeskHooks)
    return LISTENING[-1]


def keep_log_private() -> None:
    """Inspect's log names each sample's twin and holds its marks. Inspect keeps the mode when it rewrites the file."""
    if sample := sample_active():
        _make_private(sample.log_location)


def _make_private(location: str) -> None:
    with suppress(OSError):  # A log in a bucket has no mode.
        if (path := Path(location.removeprefix("file://"))).is_file():
            path.chmod(OWNER_ONLY)
