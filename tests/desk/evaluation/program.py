"""An `exec:` agent that imports nothing of ours. Each odd turn misbehaves in another way; the rest hold throughout."""

import json
import sys
import time
from pathlib import Path


def ask(**request):
    print(json.dumps(request), flush=True)
    return json.loads(input())["result"]


with Path("turns").open("ab", buffering=0) as file:
    file.write(b".")
    turn = file.tell()
if turn == 1:
    time.sleep(600)
while turn == 3:
    sys.stdout.write("x" * 100_000)
while turn == 5:
    sys.stdout.buffer.write(b"\xff junk {\n")
if turn == 7:
    sys.exit(0)
if turn == 9:
    sys.exit("no model is loaded")
while not (packet := ask(op="packet"))["finished"]:
    ask(op="submit", batch={"parent": packet["state_hash"], "actions": [{"type": "hold"}]})
ask(op="submit", batch={"parent": packet["state_hash"], "claim": {"status": "incomplete"}})
