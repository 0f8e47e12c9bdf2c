"""A run as conversations for fine-tuning: one a line, in the form that TRL and Transformers' chat templates take."""

from collections.abc import Iterator
from itertools import count

from desk.protocol.briefing import Shown
from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS
from desk.protocol.tools import strict_parameters
from engine.core.log.records import Submission
from engine.core.log.state import State
from engine.core.session.packet import packet
from engine.core.session.play import Play
from engine.core.session.submission import decide
from engine.core.values import Json
from scenarios.runs.transcript import Call, Turn, entries_of


def render(play: Play) -> str:
    report = play.grade()
    name = play.store.path.stem if play.store.path else report.scenario
    return render_episode(play, name, qualified=report.qualified, reward=report.reward)


def render_episode(play: Play, name: str, *, qualified: bool, reward: float) -> str:
    """Each line carries its episode's name and verdict, so that it can be joined and filtered."""
    about = {"episode": name, "scenario": play.header.draw["scenario"], "qualified": qualified, "reward": reward}
    conversations = _as_held(entries_of(play)) or [{"messages": list(_as_if_held(play)), "tools": _tools()}]
    for each in conversations:
        # Training libraries refuse a conversation that does not end with the model's reply.
        while each["messages"] and each["messages"][-1]["role"] != "assistant":
            each["messages"].pop()
        _renumber(each["messages"])
    return "".join(f"{as_text(about | each)}\n" for each in conversations if each["messages"])


def _renumber(messages: list[Json]) -> None:
    """Mistral's templates take only ids of nine letters and digits, and a provider's own can be anything."""
    numbers, renamed = count(1), {}
    for message in messages:
        for call in message.get("tool_calls", ()):
            renamed[call["id"]] = call["id"] = f"call{next(numbers):05}"
        if "tool_call_id" in message:
            message["tool_call_id"] = renamed[message["tool_call_id"]]


def _tools() -> list[Json]:
    """Some templates write a null argument as `None`, so calls leave those out, and the tools allow that."""
    return [
        {
            "type": "function",
            "function": {
                "name": name,
                "description": each.help,
                "parameters": strict_parameters(name) | {"required": each.required},
            },
        }
        for name, each in OPERATIONS.items()
    ]


def _reply(turn: Turn) -> Json:
    """A template encodes the arguments itself, so they must not be text already."""
    calls = [
        {"id": each.id, "type": "function", "function": {"name": each.tool, "arguments": each.arguments}}
        for each in turn.calls
    ]
    extras = {"reasoning_content": turn.thinking, "tool_calls": calls}
    return {"role": "assistant", "content": turn.words} | {key: value for key, value in extras.items() if value}


def _as_held(entries: list[Json]) -> list[Json]:
    conversations: list[Json] = []
    for entry in entries:
        if "conversation" in entry:
            conversations.append({"messages": []} | ({"tools": _tools()} if entry["conversation"]["tools"] else {}))
        elif said := entry.get("message"):
            conversations[-1]["messages"].append(_reply(Turn.read(said)) if said["role"] == "assistant" else said)
    return conversations


def _as_if_held(play: Play) -> Iterator[Json]:
    """What `desk eval --model` would show a model that looked at the packet after each move, and sent these batches."""
    yield {"role": "user", "content": INSTRUCTIONS}
    for number, (name, arguments, answer) in enumerate(_calls(play), 1):
        call = Call(str(number), name, arguments)
        yield _reply(Turn(number, "", "", [call]))
        yield {"role": "tool", "content": as_text(answer), "tool_call_id": call.id}


def _calls(play: Play) -> Iterator[tuple[str, Json, Json]]:
    records = play.records
    state, shown = State(play.header, play.domain.kinds), Shown()
    for place, record in enumerate(records):
        if not isinstance(record, Submission):
            continue
        state.absorb(records[:place])
        if shown.is_behind(state.state_hash, finished=bool(state.finished)):
            yield "packet", {}, shown.news_in(packet(state, play.domain))
        batch = record.batch if isinstance(record.batch, str) else as_text(record.batch)
        yield "submit", {"batch": batch}, shown.note(decide(batch, state, play.domain).result)
