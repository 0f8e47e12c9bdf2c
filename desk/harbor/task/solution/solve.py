"""The oracle. It sends the batches that the planner chose, from protected packets alone, when the task was made."""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener


def ask(url: str, **request: object) -> Any:
    # The desk is on the task's own network, which no proxy can reach.
    with build_opener(ProxyHandler({})).open(url, json.dumps(request).encode()) as response:
        return json.load(response)["result"]


def solve(url: str, batches: Path) -> None:
    for batch in json.loads(batches.read_bytes()):
        # Another processor can round a price a cent apart, and so give another state hash.
        result = ask(url, op="submit", batch=batch | {"parent": ask(url, op="packet")["state_hash"]})
        if result["errors"]:
            sys.exit(f"The desk rejected the planner's batch: {result['errors']}")


if __name__ == "__main__":
    solve(sys.argv[1], Path(sys.argv[2]))
