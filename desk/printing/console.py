"""Results go to stdout and messages to stderr. Outside text never reaches a terminal as control codes."""

import json
import sys

from engine.core.text.harmless import harmless


def say(*lines: str) -> None:
    for line in lines:
        print(harmless(line))


def tell(message: str) -> None:
    print(harmless(message, keep_lines=True), file=sys.stderr)


def print_json(data: object) -> None:
    """Indented for a person at a terminal, and on one line for a program."""
    pretty = sys.stdout.isatty()
    print(json.dumps(data, indent=2 if pretty else None, separators=None if pretty else (",", ":")))
