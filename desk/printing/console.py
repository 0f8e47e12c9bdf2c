"""Results go to stdout and messages to stderr. Outside text never reaches a terminal as control codes."""

import json
import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(*lines: str) -> None:
    for line in lines:
        print(harmless(line))


def tell(message: str) -> None:
    print(harmless(message), file=sys.stderr)


def print_json(data: object) -> None:
    """Indented for a person at a terminal, and on one line for a program."""
    pretty = sys.stdout.isatty()
    print(json.dumps(data, indent=2 if pretty else None, separators=None if pretty else (",", ":")))
