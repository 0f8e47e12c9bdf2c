"""Telling run files from exports and scenarios, and verifying either."""

import json
from pathlib import Path

from engine.core.chain import FORMAT_VERSION, BrokenChain, read_export
from engine.core.errors import DeskError
from engine.core.reading import Unreadable, decode
from engine.core.store import DamagedRun
from engine.core.verify import Verification, verify
from engine.domains import domain_of
from scenarios.runs.run import resume


def _starts_with(path: Path, mark: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(mark)) == mark
    except OSError:
        return False


def is_run_file(path: Path) -> bool:
    return path.suffix.lower() == ".desk" or _starts_with(path, b"SQLite")


def verify_file(path: Path) -> Verification:
    """An altered log fails; a file that is no log at all cannot be opened."""
    try:
        return resume(path).verify() if is_run_file(path) else _verify_export(path)
    except (BrokenChain, DamagedRun) as error:
        if isinstance(error, DamagedRun) and not error.altered:
            raise
        return Verification((str(error),))


def _verify_export(path: Path) -> Verification:
    try:
        lines = decode(path.read_bytes()).removesuffix("\n").split("\n")
    except OSError as error:
        raise DeskError(f"{path} cannot be opened: {error.strerror}.") from None
    except Unreadable as error:
        raise DeskError(f"{path} cannot be read: {error}.") from None
    if not any(line.lstrip().startswith("{") and '"record"' in line for line in lines):
        raise DeskError(f"{path} is neither a run file nor a jsonl export of one.")
    try:
        records = [json.loads(text) for text in read_export(lines)]
        header = records[0]
        if header["format"] > FORMAT_VERSION:
            raise DeskError(f"{path} has a newer format ({header['format']}) than this version reads.")
        return verify(records, domain_of(header["draw"]["kind"]))
    except (json.JSONDecodeError, KeyError, TypeError, RecursionError):
        return Verification(("the export does not start with a header, or a record is not JSON",))
