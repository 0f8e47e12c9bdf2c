"""What a command reads and writes. In place of a file, `-` means stdin or stdout."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from desk.printing.console import print_json, say
from engine.core.errors import DeskError
from engine.core.files import replacing


def opened_input(source: str) -> AbstractContextManager[BufferedIOBase]:
    """A file, or stdin for `-`."""
    try:
        return nullcontext(cast(BufferedIOBase, sys.stdin.buffer)) if source == "-" else Path(source).open("rb")
    except OSError as error:
        raise DeskError(f"{source} cannot be opened: {error.strerror}.") from None


def write_output(pieces: Iterable[str], out: Path | None) -> None:
    """To stdout, or to a file that is not a run, a scenario or a key.

    The file is replaced whole or not at all. It may show answers or the future, so only its owner can read it.
    """
    encoded = (piece.encode(errors="replace") for piece in pieces)
    if out is None or str(out) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(encoded)
        return
    try:
        if out.is_file():
            _check_replaceable(out)
        elif out.exists():  # A pipe or a device is written to, and must not be replaced.
            with out.open("wb") as stream:
                stream.writelines(encoded)
            return
        with replacing(out, private=True) as file:
            file.writelines(map(bytes.decode, encoded))
    except OSError as error:
        raise DeskError(f"{out} cannot be written: {error.strerror}.") from None


def _check_replaceable(out: Path) -> None:
    if out.suffix.lower() in (".key", ".yaml", ".yml"):
        raise DeskError(f"{out} looks like a key or a scenario, and is never overwritten.")
    with out.open("r+b") as file:  # Opening it for writing refuses a file that was made read-only.
        if file.read(6) == b"SQLite":
            raise DeskError(f"{out} is a run or another database, and is never overwritten.")


def print_result(data: object, lines: Iterable[str], *, as_json: bool) -> None:
    """A command's result: as JSON for a program, or as lines for a person."""
    if as_json:
        print_json(data)
    else:
        say(*lines)
