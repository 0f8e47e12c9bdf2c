"""What a model is shown in the shortest sound episode: a packet and a batch each day. It downloads a tokenizer."""

import json
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from tokenizers import Tokenizer

import desk
from desk.exports import chat
from scenarios.runs.run import play_of

TOKENIZER = "openai-community/gpt2"


class Tokens(NamedTuple):
    shown: int
    context: int
    # Each call bills the whole history.
    billed: int


@cache
def _tokenizer():
    return Tokenizer.from_pretrained(TOKENIZER)


def _count(message):
    calls = "".join(json.dumps(call["function"]) for call in message.get("tool_calls", ()))
    return len(_tokenizer().encode(message["content"] + calls))


def of_episode(scenario, seed):
    run = desk.start(scenario, seed=seed, protected=True)
    desk.agent("reference")(run.session)
    messages = json.loads(chat.render(play_of(run)))["messages"]
    counts, is_reply = list(map(_count, messages)), [each["role"] == "assistant" for each in messages]
    shown = sum(count for count, replied in zip(counts, is_reply, strict=True) if not replied)
    billed = sum(count for count, replied in zip(accumulate(counts), is_reply, strict=True) if replied)
    return Tokens(shown, sum(counts), billed)
