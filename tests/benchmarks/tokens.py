"""What a model is shown in the shortest sound episode: a packet and a batch each day. It needs `tokenizers<1`.

python -m tests.benchmarks.tokens [SCENARIO...]
"""

import json
import sys
from itertools import accumulate
from statistics import median

from tokenizers import Tokenizer

import desk
from desk.exports import chat
from scenarios.runs.run import play_of

TOKENIZER = "openai-community/gpt2"

if __name__ == "__main__":
    tokenizer = Tokenizer.from_pretrained(TOKENIZER)
    for name in sys.argv[1:] or ["committee"]:
        run = desk.start(name, protected=True)
        desk.agent("reference")(run.session)
        messages = json.loads(chat.render(play_of(run)))["messages"]
        shown = [each["content"] for each in messages if each["role"] != "assistant"]
        changes = [len(text) for text in shown if text.startswith('{"changes_since"')]
        tokens = sum(len(tokenizer.encode(text)) for text in shown)
        print(f"{name}: {tokens:,} tokens of observations; a day's changes take {median(changes):,.0f} bytes")
        texts = (
            each["content"] + "".join(json.dumps(call["function"]) for call in each.get("tool_calls", ()))
            for each in messages
        )
        history = list(accumulate(len(tokenizer.encode(text)) for text in texts))
        billed = sum(size for size, each in zip(history, messages, strict=True) if each["role"] == "assistant")
        print(f"  The context grows to {history[-1]:,} tokens, and {billed:,} are billed.")
