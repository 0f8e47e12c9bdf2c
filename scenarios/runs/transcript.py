"""What a language model saw and said. It is kept beside the log as JSON Lines, with messages in OpenAI's form."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from engine.core.log.records import DayOpened
from engine.core.session.play import Play
from engine.core.text.reading import Unreadable, read_message
from engine.core.values import Json

TRANSCRIPT = "transcript"
# Inspect writes a provider's thinking, signatures and other private state into the text, between these tags.
_THINKING = re.compile(r"<think(?P<marks>(?: [^>]*)?)>(?P<body>.*?)</think>", re.DOTALL)
_SUMMARY = re.compile(r"<summary>(.*?)</summary>", re.DOTALL)
_PRIVATE = re.compile(r"<content-internal>[\w+/=]*</content-internal>")
_STATE_HASH = re.compile(r'"state_hash":"(\w+)"')


class Call(NamedTuple):
    id: str
    tool: str
    # Without those that were null, which is the same as leaving them out.
    arguments: Json

    @classmethod
    def read(cls, call: Json) -> "Call":
        given = json.loads(call["function"]["arguments"])
        return cls(call["id"], call["function"]["name"], {key: each for key, each in given.items() if each is not None})

    def __str__(self) -> str:
        """Of a batch, only what it does. Its answers and citations would bury that."""
        given = list(self.arguments.values())
        with suppress(Unreadable):
            if isinstance(batch := read_message(self.arguments.get("batch")), dict):
                given = [batch[part] for part in ("actions", "claim") if batch.get(part)]
        values = (
            each if isinstance(each, str) else json.dumps(each, ensure_ascii=False, default=str) for each in given
        )
        return " ".join(" ".join((self.tool, *values)).split())


class Turn(NamedTuple):
    """One reply of the model's. `number` counts them from 1, through the whole episode."""

    number: int
    thinking: str
    words: str
    calls: list[Call]

    @classmethod
    def read(cls, message: Json, number: int = 0) -> "Turn":
        """With no signature, and no thinking that only the provider can read."""
        text = _PRIVATE.sub("", message.get("content") or "")
        thoughts = [message.get("reasoning_content"), message.get("reasoning")]
        for block in _THINKING.finditer(text):
            summary = _SUMMARY.search(block["body"])
            is_sealed = 'redacted="true"' in block["marks"]
            thoughts.append(summary[1] if summary else None if is_sealed else block["body"])
        calls = [Call.read(each) for each in message.get("tool_calls", ())]
        thinking = "\n\n".join(filter(None, (each.strip() for each in thoughts if each)))
        return cls(number, thinking, _THINKING.sub("", text).strip(), calls)


def shortened(text: str, most: int) -> str:
    """A long reply loses its middle, since its decision is at the end."""
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"


def entries_of(play: Play) -> list[Json]:
    """Empty unless a model played the run in `desk eval`."""
    return [json.loads(line) for line in play.store.aside(TRANSCRIPT).splitlines()]


def turns_by_day(play: Play) -> dict[int, list[Turn]]:
    """A turn belongs to the latest day whose state the desk had shown. So the claim goes with the last day."""
    opened = {each.state_hash: each.checkpoint for each in play.records if isinstance(each, DayOpened)}
    turns: dict[int, list[Turn]] = defaultdict(list)
    day, number = 1, 0
    for message in (each["message"] for each in entries_of(play) if "message" in each):
        if message["role"] == "assistant":
            turns[day].append(Turn.read(message, number := number + 1))
        else:
            day = max([day, *(opened.get(each, 1) for each in _STATE_HASH.findall(message["content"]))])
    return dict(turns)
