"""Telling run files from exports and scenarios, and verifying either."""

from io import BytesIO
from itertools import islice
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.log.chain import BrokenChain, read_export
from engine.core.log.records import MalformedRecord
from engine.core.log.store import DamagedRun
from engine.core.session.verify import Verification
from engine.core.text.reading import MIB, Unreadable, decode, over_limit
from engine.core.text.streams import message_lines
from engine.migrations.runs import play_on, store_of
from scenarios.runs.run import play_of, resume

MAX_EXPORT_BYTES = 256 * MIB
# If none of this many first lines holds a record, the file is not an export at all.
_LINES_LOOKED_AT = 100


def _starts_with(path: Path, mark: bytes) -> bool:
    try:
        if not path.is_file():  # Looking into a pipe would use up its start.
            return False
        with path.open("rb") as file:
            return file.read(len(mark)) == mark
    except OSError:
        return False


def is_run_file(path: Path) -> bool:
    return path.suffix.lower() == ".desk" or _starts_with(path, b"SQLite")


def verify_file(path: Path, afresh: bool = False) -> Verification:
    """An altered log fails; a file that is no log at all cannot be opened."""
    try:
        return play_of(resume(path)).verify(afresh=afresh) if is_run_file(path) else _verify_export(path, afresh)
    except (BrokenChain, DamagedRun) as error:
        if isinstance(error, DamagedRun) and not error.altered:
            raise
        return Verification((str(error),))


def _read_up_to_limit(path: Path) -> BytesIO:
    held = BytesIO()
    with path.open("rb") as file:
        while chunk := file.read(MIB):
            if held.tell() + len(chunk) > MAX_EXPORT_BYTES:
                raise over_limit(f"{MAX_EXPORT_BYTES // MIB} MiB for an export; verify the run file instead")
            held.write(chunk)
    held.seek(0)
    return held


def _export_lines(path: Path) -> list[str]:
    try:
        held = _read_up_to_limit(path)
        # Check this before decoding, which takes several times a large file's size in memory.
        if not any(b"{" in line and b'"record"' in line for line in islice(message_lines(held), _LINES_LOOKED_AT)):
            raise DeskError(f"{path} is neither a run file nor a jsonl export of one.")
        return decode(held.getvalue()).removesuffix("\n").split("\n")
    except OSError as error:
        raise DeskError(f"{path} cannot be opened: {error.strerror}.") from None
    except Unreadable as error:
        raise DeskError(f"{path} cannot be read: {error}.") from None


def _verify_export(path: Path, afresh: bool) -> Verification:
    texts = read_export(_export_lines(path))
    try:
        return play_on(store_of(texts)).verify(afresh=afresh)
    except MalformedRecord as error:
        return Verification((str(error),))
    except (KeyError, TypeError, RecursionError):
        return Verification(("the export does not start with a header, or a record is not JSON",))
