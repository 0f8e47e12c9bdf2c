"""Results go to stdout and messages to stderr. Outside text never reaches a terminal as control codes."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from engine.core.errors import DeskError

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


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]


def opened_input(source: str) -> AbstractContextManager[BinaryIO]:
    """A file, or stdin for `-`."""
    try:
        return nullcontext(sys.stdin.buffer) if source == "-" else Path(source).open("rb")
    except OSError as error:
        raise DeskError(f"{source} cannot be opened: {error.strerror}.") from None


def write_output(text: str, out: Path | None) -> None:
    """To stdout, or to a file that is not a run, a scenario or a key."""
    if out is None or str(out) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))
        return
    try:
        if out.is_file():
            if out.suffix.lower() in (".key", ".yaml", ".yml"):
                raise DeskError(f"{out} looks like a key or a scenario, and is never overwritten.")
            with out.open("rb") as file:
                if file.read(6) == b"SQLite":
                    raise DeskError(f"{out} is a run or another database, and is never overwritten.")
        out.write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise DeskError(f"{out} cannot be written: {error.strerror}.") from None
