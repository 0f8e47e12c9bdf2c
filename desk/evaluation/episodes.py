"""Opening the episodes of an evaluation, which may still be running."""

import lzma
import os
import re
from collections.abc import Iterator
from pathlib import Path

from desk.evaluation.folder import EPISODES_CSV, read_manifest
from desk.evaluation.logs import play_from, unpack
from desk.evaluation.results import RESULTS, Results
from engine.core.errors import DeskError
from engine.core.play import Play
from engine.core.store import FileStore
from engine.core.values import shown


def is_evaluation(folder: str | os.PathLike[str]) -> bool:
    return Path(folder, RESULTS).is_file()


def episodes(folder: str | os.PathLike[str]) -> Iterator[tuple[str, Play]]:
    """Each episode that began, with its name, loaded one at a time. One that ended in an error has a partial log."""
    results = _results(Path(folder))
    for row in results.rows():
        if log := results.log(row.episode.number):
            yield row.episode.name, _opened(log, row.episode.name, results)


def episode(folder: Path, name: str) -> Play:
    results = _results(folder)
    name = name.strip().encode(errors="replace").decode()
    if (number := results.number_of(name)) is None:
        example = next((f", such as {row.episode.name}" for row in results.rows()), "")
        raise DeskError(f"{folder} has no episode {shown(name)}. {EPISODES_CSV} lists their names{example}.")
    if not (log := results.log(number)):
        raise DeskError(f"{name} never began, so it has no log. {EPISODES_CSV} gives the cause.")
    return _opened(log, name, results)


def extract(folder: Path, name: str) -> Path:
    """Write an episode as a run file in the folder. A file that differs from it is never overwritten."""
    store = episode(folder, name).store
    path = folder / (re.sub(r"[^\w.-]", "-", name.strip()) + ".desk")
    if path.is_file() and FileStore.open(path).records == store.records:
        return path
    copy = FileStore.create(path, store.records)
    copy.set_aside("notes", store.aside("notes"))
    for entry in store.trace():
        copy.add_to_trace(entry)
    return path


def _results(folder: Path) -> Results:
    read_manifest(folder)
    return Results(folder)


def _opened(log: bytes, name: str, results: Results) -> Play:
    try:
        return play_from(unpack(log))
    except (lzma.LZMAError, ValueError, LookupError, TypeError):
        raise DeskError(f"{results.path} is damaged: the log of {name} cannot be read.") from None
