"""The task's own solver, and Inspect's `react()` as one."""

from collections.abc import Sequence

from inspect_ai.agent import AgentState, as_solver
from inspect_ai.log import EvalPlanStep
from inspect_ai.model import ChatMessage, ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import registry_create

from desk.inspect.scoring import OWN_LOOP, RUNS, STOPPED, VIEWS
from desk.models.conversation import REFUSALS, Conversation, Pace
from desk.models.settings import TURNS_A_DAY
from engine.core.errors import DeskError

# The claim ends the run, and the desk has a `submit` of its own.
_ENDINGS = ("submit", "attempts", "on_continue")


@solver
def desk_player(turns_a_day: int = TURNS_A_DAY, tools: bool = True, memory: str = "all") -> Solver:
    """Call the model until its claim is in, or it stops making progress."""

    async def play(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(OWN_LOOP, True)
        given = state.tools if tools else []

        async def reply(messages: list[ChatMessage]) -> ModelOutput:
            state.output = await get_model().generate(messages, given)
            return state.output

        session, view = RUNS[state.uuid].session, VIEWS[state.uuid]
        talk = Conversation(session, view, state.messages, given, reply, Pace(turns_a_day), memory)
        state.store.set(STOPPED, await talk.hold())
        return state

    return play


def is_react(steps: Sequence[EvalPlanStep]) -> bool:
    return len(steps) == 1 and steps[0].solver.rpartition("/")[2] == "react"


async def play_as_react(step: EvalPlanStep, state: TaskState, generate: Generate, turns_a_day: int) -> TaskState:
    """An agent is never given a task's tools, so it is built again with them."""
    session, pace = RUNS[state.uuid].session, Pace(turns_a_day)
    pace.take_turn(session.packet())

    async def go_on(agent: AgentState) -> bool | str:
        pace.heard(agent.output)
        state.store.set(STOPPED, stopped := pace.take_turn(session.packet()))
        return False if stopped else bool(agent.output.message.tool_calls) or pace.nudge

    given = {name: value for name, value in step.params_passed.items() if name not in _ENDINGS}
    if not isinstance(given.get("prompt") or "", str):
        raise DeskError("Give react() its prompt as text, or call it from a solver of your own with tools=state.tools.")
    tools = [*(given.pop("tools", None) or ()), *state.tools]
    agent = registry_create("agent", step.solver, **given, tools=tools, submit=False, on_continue=go_on)
    state = await as_solver(agent)(state, generate)
    if state.output.choices and state.output.stop_reason in REFUSALS:  # The agent leaves its loop without asking.
        state.store.set(STOPPED, REFUSALS[state.output.stop_reason])
    state.completed = True  # The agent that was given, which has no desk tools, is not run.
    return state
