"""The task's own solver."""

from inspect_ai.model import ChatMessage, ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from desk.inspect.scoring import OWN_LOOP, RUNS, STOPPED, VIEWS
from desk.models.conversation import Conversation
from desk.models.settings import TURNS_A_DAY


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
        talk = Conversation(session, view, state.messages, given, reply, turns_a_day, memory)
        state.store.set(STOPPED, await talk.hold())
        return state

    return play
