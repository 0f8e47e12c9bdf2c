"""An evaluation's folder: its files, its format, and the lock that gives it one writer."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from desk.evaluation.results import RESULTS
from engine.core.errors import DeskError
from engine.core.values import Json

FORMAT_VERSION = 1
RECORD = "funding-desk evaluation"
MANIFEST, SUMMARY_JSON, SUMMARY_CSV, EPISODES_CSV = "manifest.json", "summary.json", "summary.csv", "episodes.csv"
FILES = (MANIFEST, RESULTS, SUMMARY_JSON, SUMMARY_CSV, EPISODES_CSV)


def read_manifest(folder: Path) -> Json:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
    except OSError as error:
        raise DeskError(f"{folder} holds no evaluation: {MANIFEST} cannot be opened ({error.strerror}).") from None
    except (ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("record") != RECORD or type(manifest.get("format")) is not int:
        raise DeskError(f"{path} is damaged, or is not the manifest of an evaluation.")
    if manifest["format"] > FORMAT_VERSION:
        raise DeskError(
            f"{folder} has a newer format ({manifest['format']}) than this version reads ({FORMAT_VERSION}). "
            "Upgrade Funding Desk."
        )
    return manifest


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies, so a kill leaves nothing to clear up."""
    import fcntl  # Here, so that results can be read where there is none.

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("a")
    except OSError as error:
        raise DeskError(f"{folder} cannot be used as a folder for results: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DeskError(f"Another `desk eval` is running in {folder}. Let it finish, or stop it first.") from None
        except OSError as error:
            raise DeskError(f"{folder} cannot be locked: {error.strerror}. Choose one on a local disk.") from None
        yield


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
