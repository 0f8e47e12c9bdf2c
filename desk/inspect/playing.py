"""The six tools, and the loop that keeps a model playing."""

from typing import Any

from inspect_ai.model import ChatMessage, ChatMessageTool, ChatMessageUser, execute_tools, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParam, ToolParams

from desk.inspect.scoring import RUNS, STOPPED
from desk.protocol.lines import as_text
from desk.protocol.operations import OPERATIONS, Argument, perform
from engine.core.session import Session

TURNS_A_DAY = 50
SILENT_TURNS = 3
NUDGE = "That was not a tool call, so nothing happened at the desk. Call packet to see it, or submit to act."
REPLACED = "A later packet replaces this one."


def desk_tools(session: Session) -> list[Tool]:
    return [_tool(session, name) for name in OPERATIONS]


def _tool(session: Session, name: str) -> Tool:
    async def call(**kwargs: Any) -> str:  # Inspect passes arguments through untouched only under this name.
        answer = perform(session, name, kwargs)
        if "error" in answer:
            raise ToolError(as_text(answer))
        return as_text(answer)

    operation = OPERATIONS[name]
    properties = {key: _parameter(argument) for key, argument in operation.arguments.items()}
    parameters = ToolParams(properties=properties, required=operation.required)
    # Inspect would otherwise cut a result off at 16 KB, which is less than a packet.
    return ToolDef(call, name, operation.help, parameters, parallel=False, max_output=0).as_tool()


def _parameter(argument: Argument) -> ToolParam:
    """Inspect enforces these, so a batch's are loose: its faults must reach the desk, to be named and logged."""
    if argument.type != "object":
        return ToolParam.model_validate({"type": argument.type, "description": argument.help})
    forms = [ToolParam(type="object", additionalProperties=True), ToolParam(type="string")]
    return ToolParam(anyOf=forms, description=argument.help)


@solver
def desk_player(turns_a_day: int = TURNS_A_DAY) -> Solver:
    """Call the model until its claim is in, or it stops making progress."""

    async def play(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(STOPPED, await _play(state, RUNS[state.uuid].session, turns_a_day))
        return state

    return play


async def _play(state: TaskState, session: Session, turns_a_day: int) -> str:
    """Returns why it stopped."""
    today, turns, silent = None, 0, 0
    while not (packet := session.packet())["claimed"]:
        if today != (packet["checkpoint"], packet["finished"]):
            today, turns = (packet["checkpoint"], packet["finished"]), 0
        if turns >= turns_a_day:
            return "turn_limit"
        turns += 1
        state.output = await get_model().generate(_latest_packet_only(state.messages), state.tools)
        if state.output.stop_reason == "model_length":
            return "context_full"
        state.messages.append(state.output.message)
        if state.output.message.tool_calls:
            silent = 0
            state.messages.extend((await execute_tools(state.messages, state.tools)).messages)
        elif (silent := silent + 1) < SILENT_TURNS:
            state.messages.append(ChatMessageUser(content=NUDGE))
        else:
            return "no_tool_calls"
    return "claimed"


def _latest_packet_only(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Twenty packets would fill most models' context. The log keeps them all."""
    packets = [
        place
        for place, message in enumerate(messages)
        if isinstance(message, ChatMessageTool) and message.function == "packet" and not message.error
    ]
    shown = list(messages)
    for place in packets[:-1]:
        shown[place] = messages[place].model_copy(update={"content": REPLACED})
    return shown
