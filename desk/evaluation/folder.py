"""An evaluation's folder: its files, its format, and the lock that gives it one writer."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from desk.evaluation.results import RESULTS
from engine.core.errors import DeskError
from engine.core.log import records
from engine.core.text.reading import decode
from engine.core.values import Json

# Format 2 adds models, and the figures of rules 2. A folder that needs neither is still written in format 1.
FORMAT_VERSION = 2
RECORD = "funding-desk evaluation"
MANIFEST, SUMMARY_JSON, SUMMARY_CSV, EPISODES_CSV = "manifest.json", "summary.json", "summary.csv", "episodes.csv"
FILES = (MANIFEST, RESULTS, SUMMARY_JSON, SUMMARY_CSV, EPISODES_CSV)


def read_manifest(folder: Path) -> Json:
    path = folder / MANIFEST
    try:
        manifest: Json = json.loads(decode(path.read_bytes()))
    except OSError as error:
        raise DeskError(f"{folder} holds no evaluation: {MANIFEST} cannot be opened ({error.strerror}).") from None
    except (ValueError, RecursionError):
        manifest = {}
    with suppress(LookupError, TypeError):
        if manifest["record"] == RECORD:
            _check_format(folder, "format", manifest["format"], FORMAT_VERSION)
            _check_format(folder, "format of run", manifest["versions"]["run_format"], records.FORMAT_VERSION)
            return manifest
    raise DeskError(f"{path} is damaged, or is not the manifest of an evaluation.")


def _check_format(folder: Path, what: str, found: int, known: int) -> None:
    if found > known:
        raise DeskError(
            f"{folder} has a newer {what} ({found}) than this version reads ({known}). Upgrade Funding Desk."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies, so a kill leaves nothing to clear up."""
    import fcntl  # Here, so that results can be read where there is none.

    try:
        new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("a")
    except FileExistsError:
        raise DeskError(f"{folder} is a file, and --out takes a folder.") from None
    except OSError as error:
        raise DeskError(f"{folder} cannot be used as a folder for results: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DeskError(f"Another `desk eval` is running in {folder}. Let it finish, or stop it first.") from None
        except OSError as error:
            raise DeskError(f"{folder} cannot be locked: {error.strerror}. Choose one on a local disk.") from None
        try:
            yield
        finally:
            if new and not (folder / MANIFEST).exists():  # It never began.
                with suppress(OSError):
                    Path(lock.name).unlink()
                    folder.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file that appears whole. Only the holder of the folder's lock may call this."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise DeskError(f"{path} cannot be written: {error.strerror}.") from None


def write_json(path: Path, data: Json) -> None:
    with replacing(path) as file:
        file.write(json.dumps(data, indent=2) + "\n")
