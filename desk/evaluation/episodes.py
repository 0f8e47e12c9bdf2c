"""Opening the episodes of an evaluation, which may still be running."""

import lzma
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from desk.evaluation.folder import EPISODES_CSV, MANIFEST, read_manifest
from desk.evaluation.logs import unpack
from desk.evaluation.manifest import planned
from desk.evaluation.outcomes import EpisodeOutcome
from desk.evaluation.results import RESULTS, Results, StoredEpisode
from desk.printing.progress import with_progress
from engine.core.errors import DeskError
from engine.core.log.run_file import FileStore
from engine.core.session.play import Play
from engine.core.values import Json, shown
from engine.migrations.runs import open_run, play_on
from scenarios.runs.transcript import TRANSCRIPT


def is_evaluation(folder: str | os.PathLike[str]) -> bool:
    return Path(folder, RESULTS).is_file()


def episodes(
    folder: str | os.PathLike[str], is_wanted: Callable[[EpisodeOutcome], bool] = lambda _: True
) -> Iterator[tuple[StoredEpisode, Play]]:
    """Each episode that began, with its result, loaded one at a time. One that ended in an error has a partial log.

    If going through them takes a while, the count is told on stderr.
    """
    results = checked_results(Path(folder))
    for row in with_progress(results.rows(), "episodes", results.counts()[0]):
        if is_wanted(row.outcome) and (log := results.log(row.episode.number)):
            yield row, opened_log(log, row.episode.name, results)


def progress(folder: Path) -> Json:
    """How many episodes were planned, are still missing, and ended in an error."""
    try:
        total = planned(read_manifest(folder))
    except (LookupError, TypeError, ValueError):
        raise DeskError(f"{folder / MANIFEST} is damaged: it is not as it was written.") from None
    stored, errored = Results(folder).counts()
    if stored > total:
        raise DeskError(f"{folder} is damaged: it holds {stored} episodes, and its {MANIFEST} plans {total}.")
    return {"planned": total, "missing": total - stored, "errored": errored}


def episode(folder: Path, name: str) -> Play:
    results = checked_results(folder)
    name = name.strip().encode(errors="replace").decode()
    if (number := results.number_of(name)) is None:
        example = next((f", such as {row.episode.name}" for row in results.rows()), "")
        raise DeskError(f"{folder} has no episode {shown(name)}. {EPISODES_CSV} lists their names{example}.")
    if not (log := results.log(number)):
        raise DeskError(f"{name} never began, so it has no log. {EPISODES_CSV} gives the cause.")
    return opened_log(log, name, results)


def extract(folder: Path, name: str) -> Path:
    """Write an episode as a run file in the folder. A file that differs from it is never overwritten."""
    store = episode(folder, name).store
    path = folder / (re.sub(r"[^\w.-]", "-", name.strip()) + ".desk")
    if path.is_file() and open_run(path).records == store.records:
        return path
    copy = FileStore.create(path, store.records)
    copy.set_aside("notes", store.aside("notes"))
    if transcript := store.aside(TRANSCRIPT):
        copy.set_aside(TRANSCRIPT, transcript)
    for entry in store.trace():
        copy.add_to_trace(entry)
    return path


def checked_results(folder: Path) -> Results:
    read_manifest(folder)
    results = Results(folder)
    results.check()
    return results


def opened_log(log: bytes, name: str, results: Results) -> Play:
    try:
        return play_on(unpack(log))
    except (lzma.LZMAError, ValueError, LookupError, TypeError):
        raise results.damaged(f"the log of {name} cannot be read") from None
