"""The loop that keeps a model playing, by tool calls or in plain text."""

from inspect_ai.model import ChatMessage, ChatMessageTool, ChatMessageUser, execute_tools, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from desk.inspect.scoring import RUNS, STOPPED
from desk.protocol.lines import as_text
from desk.protocol.operations import OPERATIONS, answer_to
from engine.core.session import Session
from engine.core.values import Json

TURNS_A_DAY = 50
SILENT_TURNS = 3
NUDGE = "That was not a tool call, so nothing happened at the desk. Call packet to see it, or submit to act."
REPLACED = "A later packet replaces this one."


@solver
def desk_player(turns_a_day: int = TURNS_A_DAY, tools: bool = True) -> Solver:
    """Call the model until its claim is in, or it stops making progress."""

    async def play(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(STOPPED, await _play(state, RUNS[state.uuid].session, turns_a_day, tools))
        return state

    return play


async def _play(state: TaskState, session: Session, turns_a_day: int, tools: bool) -> str:
    """Returns why it stopped."""
    today, turns, silent = None, 0, 0
    while not (packet := session.packet())["claimed"]:
        if today != (packet["checkpoint"], packet["finished"]):
            today, turns = (packet["checkpoint"], packet["finished"]), 0
        if turns >= turns_a_day:
            return "turn_limit"
        turns += 1
        shown = state.messages if tools else [*state.messages[:-1], _prompt(state.messages[-1], packet)]
        state.output = await get_model().generate(_latest_packet_only(shown), state.tools if tools else [])
        if state.output.stop_reason == "model_length":
            return "context_full"
        state.messages.append(state.output.message)
        if not tools:
            answer = answer_to(session, state.output.completion)
            state.messages.append(ChatMessageUser(content=as_text(answer), metadata={"packet": "guide" in answer}))
        elif state.output.message.tool_calls:
            silent = 0
            state.messages.extend((await execute_tools(state.messages, state.tools)).messages)
        elif (silent := silent + 1) < SILENT_TURNS:
            state.messages.append(ChatMessageUser(content=NUDGE))
        else:
            return "no_tool_calls"
    return "claimed"


def _prompt(last: ChatMessage, packet: Json) -> ChatMessageUser:
    """For a model without tools. It is one message, because some chat templates want turns to alternate."""
    shown = "" if _is_packet(last) else f"The packet:\n{as_text(packet)}\n\n"
    example = {"claim": {"status": "incomplete"}} if packet["finished"] else {"actions": [{"type": "hold"}]}
    # No example is followed by prose on its line, because small models copy both.
    lines = (
        f"{last.text}\n\n{shown}To ask something first, name an op beside its arguments:",
        *(
            f"- {name}({', '.join(operation.arguments)}): {operation.help}"
            for name, operation in OPERATIONS.items()
            if name not in ("packet", "submit")
        ),
        as_text({"op": "read", "id": "schema:batch"}),
        "Reply with one JSON object and nothing else. Without an op, it is submitted as your batch:",
        as_text({"parent": packet["state_hash"], **example}),
    )
    return ChatMessageUser(content="\n".join(lines), metadata={"packet": True})


def _is_packet(message: ChatMessage) -> bool:
    if isinstance(message, ChatMessageTool):
        return message.function == "packet" and not message.error
    return bool(message.metadata and message.metadata.get("packet"))


def _latest_packet_only(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Drop old packets from the history: twenty would fill most models' context. The log keeps them all."""
    packets = [place for place, message in enumerate(messages) if _is_packet(message)]
    shown = list(messages)
    for place in packets[:-1]:
        shown[place] = messages[place].model_copy(update={"content": REPLACED})
    return shown
