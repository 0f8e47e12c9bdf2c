"""A run as conversations for fine-tuning: one a line, in OpenAI's chat format."""

import json
from collections.abc import Iterator
from typing import cast

from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS
from desk.protocol.tools import strict_parameters
from engine.core.log.records import Submission
from engine.core.log.state import State
from engine.core.session.changes import changes_between
from engine.core.session.packet import packet
from engine.core.session.play import Play
from engine.core.session.submission import decide
from engine.core.values import Json

# The name under which a model's transcript is kept beside the log, as JSON Lines.
TRANSCRIPT = "transcript"


def render(play: Play) -> str:
    stored = play.store.aside(TRANSCRIPT)
    conversations = _as_held(stored) if stored else [{"messages": list(_as_if_held(play)), "tools": _tools()}]
    for each in conversations:
        # Training libraries refuse a conversation that does not end with the model's reply.
        while each["messages"] and each["messages"][-1]["role"] != "assistant":
            each["messages"].pop()
    return "".join(f"{as_text(each)}\n" for each in conversations if each["messages"])


def _tools() -> list[Json]:
    return [
        {
            "type": "function",
            "function": {"name": name, "description": each.help, "parameters": strict_parameters(name)},
        }
        for name, each in OPERATIONS.items()
    ]


def _as_held(transcript: str) -> list[Json]:
    conversations: list[Json] = []
    for entry in map(json.loads, transcript.splitlines()):
        if "conversation" in entry:
            conversations.append({"messages": []} | ({"tools": _tools()} if entry["conversation"]["tools"] else {}))
        elif "message" in entry:
            conversations[-1]["messages"].append(entry["message"])
    return conversations


def _as_if_held(play: Play) -> Iterator[Json]:
    """What `desk eval --model` would show a model that looked at the packet after each move, and sent these batches."""
    yield {"role": "user", "content": INSTRUCTIONS}
    for number, (name, arguments, answer) in enumerate(_calls(play), 1):
        call = {
            "id": f"call{number:05}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        yield {"role": "assistant", "content": "", "tool_calls": [call]}
        yield {"role": "tool", "content": as_text(answer), "tool_call_id": call["id"]}


def _calls(play: Play) -> Iterator[tuple[str, Json, Json]]:
    records = play.records
    state, shown = State(play.header, play.domain.kinds), cast(Json | None, None)
    for place, record in enumerate(records):
        if not isinstance(record, Submission):
            continue
        state.absorb(records[:place])
        if not shown or (shown["state_hash"], shown["finished"]) != (state.state_hash, bool(state.finished)):
            before, shown = shown, packet(state, play.domain)
            yield "packet", {"full": None, "changes": None}, changes_between(before, shown) if before else shown
        batch = record.batch if isinstance(record.batch, str) else as_text(record.batch)
        yield "submit", {"batch": batch}, decide(batch, state, play.domain).result
