"""The files that a command reads and writes, where `-` means stdin or stdout."""

import sys
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from engine.core.errors import DeskError


def opened_input(source: str) -> AbstractContextManager[BufferedIOBase]:
    """A file, or stdin for `-`."""
    try:
        return nullcontext(cast(BufferedIOBase, sys.stdin.buffer)) if source == "-" else Path(source).open("rb")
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
