"""Inspect's `react()` as the solver. An agent is never given a task's tools, so it is built again with them."""

from collections.abc import Sequence

from inspect_ai.agent import AgentState, as_solver
from inspect_ai.log import EvalPlanStep
from inspect_ai.solver import Generate, TaskState
from inspect_ai.util import registry_create

from desk.inspect.scoring import RUNS, STOPPED
from desk.models.conversation import NUDGE, Pace
from engine.core.errors import DeskError

# The claim ends the run, and the desk has a `submit` of its own.
_ENDINGS = ("submit", "attempts", "on_continue")


def is_react(steps: Sequence[EvalPlanStep]) -> bool:
    return len(steps) == 1 and steps[0].solver.rpartition("/")[2] == "react"


async def play_as_react(step: EvalPlanStep, state: TaskState, generate: Generate, turns_a_day: int) -> TaskState:
    session, pace = RUNS[state.uuid].session, Pace(turns_a_day)
    pace.take_turn(session.packet())

    async def go_on(agent: AgentState) -> bool | str:
        pace.heard(called=(called := bool(agent.output.message.tool_calls)))
        state.store.set(STOPPED, stopped := pace.take_turn(session.packet()))
        return False if stopped else called or NUDGE

    given = {name: value for name, value in step.params_passed.items() if name not in _ENDINGS}
    if not isinstance(given.get("prompt") or "", str):
        raise DeskError("Give react() its prompt as text, or call it from a solver of your own with tools=state.tools.")
    tools = [*(given.pop("tools", None) or ()), *state.tools]
    agent = registry_create("agent", step.solver, **given, tools=tools, submit=False, on_continue=go_on)
    state = await as_solver(agent)(state, generate)
    state.completed = True  # The agent that was given, which has no desk tools, is not run.
    return state
