"""An evaluation's folder: its files, its format, and the lock that gives it one writer."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from desk.evaluation.migrations import upgraded_manifest
from desk.evaluation.results import RESULTS
from engine.core.errors import DeskError
from engine.core.files import replacing
from engine.core.log import records
from engine.core.text.reading import decode
from engine.core.values import Json

FORMAT_VERSION = 3
RECORD = "funding-desk evaluation"
MANIFEST, SUMMARY_JSON, SUMMARY_CSV, EPISODES_CSV = "manifest.json", "summary.json", "summary.csv", "episodes.csv"
FILES = (MANIFEST, RESULTS, SUMMARY_JSON, SUMMARY_CSV, EPISODES_CSV)


def read_manifest(folder: Path) -> Json:
    """In today's form, whichever release wrote it."""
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
            return upgraded_manifest(manifest)
    raise DeskError(f"{path} is damaged, or is not the manifest of an evaluation.")


def _check_format(folder: Path, what: str, found: int, known: int) -> None:
    if found > known:
        raise DeskError(
            f"{folder} has a newer {what} ({found}) than this version reads ({known}). Upgrade Funding Desk."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """A new folder is for its owner alone. The system drops the lock when its holder dies."""
    try:
        new = not folder.exists()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise DeskError(f"Another `desk eval` is running in {folder}. Let it finish, or stop it first.") from None
    except FileExistsError:
        raise DeskError(f"{folder} is a file, and --out takes a folder.") from None
    except OSError as error:
        raise DeskError(f"{folder} cannot be used as a folder for results: {error.strerror}.") from None
    with held:
        try:
            yield
        finally:
            if new and not (folder / MANIFEST).exists():  # It never began.
                with suppress(OSError):
                    (folder / ".lock").unlink()
                    folder.rmdir()


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """One of the folder's files. It appears whole, and only its owner can read it."""
    try:
        with replacing(path, private=True) as file:
            yield file
    except OSError as error:
        raise DeskError(f"{path} cannot be written: {error.strerror}.") from None


def write_json(path: Path, data: Json) -> None:
    with writing(path) as file:
        file.write(json.dumps(data, indent=2) + "\n")


def regrade_step(folder: Path) -> str:
    return f"`desk regrade {shlex.quote(str(folder))} --out DIR2`"
