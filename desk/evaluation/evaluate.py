"""Run an evaluation to its end, from wherever it had got to."""

import math
import os
import pickle
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from desk.evaluation.cost import cost_words
from desk.evaluation.dispatch import dispatch
from desk.evaluation.folder import MANIFEST, SUMMARY_CSV, SUMMARY_JSON, locked, read_manifest, regrade_step, write_json
from desk.evaluation.job import Assignment, Job, Parcel
from desk.evaluation.manifest import Settings, earlier_manifest, episode_at, freeze, planned
from desk.evaluation.pools import cluster_pool, cores, local_pool
from desk.evaluation.readings import name_the_reader, read_messages
from desk.evaluation.results import Results
from desk.evaluation.sheets import write_sheets
from desk.evaluation.summary import summarise
from desk.evaluation.worker import check_agent
from desk.printing.console import tell
from desk.protocol.errors import Unusable
from engine.core.errors import DeskError
from engine.core.values import Json
from scenarios.catalogue.scenario import Scenario
from scenarios.files.drawing import setting, version_of
from scenarios.files.seeds import DrawSecret, Streams

if TYPE_CHECKING:
    from desk.models.reader import Reader

# Called with the number of episodes stored, how many of them are errors, and the number planned.
Progress = Callable[[int, int, int], None]


def evaluate(
    settings: Settings,
    scenarios: Sequence[Scenario],
    folder: Path,
    *,
    progress: Progress,
    workers: int | None = None,
    scheduler: str | None = None,
    retry_errored: bool = False,
    concurrency: int | None = None,
) -> Json:
    """Play what the folder lacks, then write the summary and return it."""
    if os.name != "posix":
        raise DeskError("`desk eval` needs Linux or macOS. On Windows, run it under WSL.")
    wanted = freeze(settings, scenarios)
    job, results = _job(settings, wanted), Results(folder)
    by_id = {setting(each.source.top, "id"): each for each in scenarios}
    reader = _reader(settings)
    with locked(folder):
        frozen = earlier_manifest(folder, wanted, scenarios)
        manifest = frozen or wanted
        total = planned(manifest)
        if frozen and frozen["versions"] != wanted["versions"]:
            if reader:
                raise DeskError(
                    f"{folder} was stored by another version. For --reader, first run {regrade_step(folder)}."
                )
            return _as_stored(folder, results, wanted["versions"], retry_errored=retry_errored)
        if frozen:
            results.create()
            check_stored(results, manifest)
        if settings.reader:
            name_the_reader(settings.reader.name, manifest, results)
        stored, errored = results.counts() if frozen else (0, 0)
        if retry_errored:
            stored, errored = stored - errored, 0
        if stored < total:
            if settings.model:
                rows = results.rows() if frozen else ()
                settled = (row.episode for row in rows if not (retry_errored and row.outcome.error))
                tell(cost_words(settings.model, settings.key, manifest, by_id, settled))
            processes = min(workers or concurrency or cores(), concurrency or math.inf)
            with (
                _undone_if_unusable(folder, results),
                cluster_pool(scheduler, job.id) if scheduler else local_pool(int(processes), job.id) as pool,
            ):
                # A misspelt agent must not be frozen into the folder. The check also starts every worker at once.
                list(pool.executor.map(check_agent, [job] * min(pool.slots(), total - stored, concurrency or total)))
                _begin(folder, manifest, results)
                progress(stored, errored, total)
                episodes = (episode_at(manifest, each) for each in results.wanting(total, errored_too=retry_errored))
                work = (Assignment(each, _secret(by_id[each.scenario], each.seed, settings.key)) for each in episodes)
                for played in dispatch(pool, job, work, _parcels(by_id, manifest), concurrency):
                    results.add(played)
                    stored += len(played)
                    errored += sum(each.outcome.error is not None for each in played)
                    progress(stored, errored, total)
        if reader:
            write_json(folder / MANIFEST, manifest)
            try:
                read_messages(reader, results, concurrency)
            except Unusable as error:
                write_summary(folder, manifest, results)
                raise DeskError(f"{error} The results are kept, and the same command reads their messages.") from None
        return write_summary(folder, manifest, results)


def _reader(settings: Settings) -> "Reader | None":
    """It is set up first, so that a wrong name or a missing key is told before anything is played."""
    if settings.reader is None:
        return None
    from desk.models.reader import Reader

    return Reader(settings.reader)


def write_summary(folder: Path, manifest: Json, results: Results) -> Json:
    summary = summarise(manifest, results.rows())
    write_sheets(folder, summary, results.rows())
    write_json(folder / SUMMARY_JSON, summary)
    return summary


def _as_stored(folder: Path, results: Results, own: Json, *, retry_errored: bool) -> Json:
    """The summary of another version's evaluation. Nothing is added to one, since that would mix two versions."""
    check_stored(results, manifest := read_manifest(folder))
    stored, errored = results.counts()
    if stored < planned(manifest) or (retry_errored and errored):
        if (solver := manifest["versions"].get("solver")) and manifest["versions"] == own | {"solver": solver}:
            raise DeskError(
                f"{folder} was begun with version {solver} of the solver, and this is {own['solver']}. "
                f"To resume it, run: pip install highspy=={solver}"
            )
        raise DeskError(
            f"{folder} was begun by another version of Funding Desk, and cannot be resumed. "
            f"Run {regrade_step(folder)}, and then this command with --out DIR2."
        )
    return summarise(manifest, results.rows())


@contextmanager
def _undone_if_unusable(folder: Path, results: Results) -> Iterator[None]:
    """A model's name and key are tried by its first call. If that fails, the mistake is not frozen into the folder."""
    try:
        yield
    except Unusable as error:
        if results.counts()[0]:
            raise DeskError(f"{error} The results so far are kept, and the same command resumes.") from None
        results.path.unlink(missing_ok=True)
        (folder / MANIFEST).unlink(missing_ok=True)
        raise


def check_stored(results: Results, manifest: Json) -> None:
    """Find any damage before more is played and added to it."""
    results.check()
    total = planned(manifest)
    for row in results.rows():
        if row.episode.number >= total or row.episode != episode_at(manifest, row.episode.number):
            raise results.damaged(f"{row.episode.name} is not where {MANIFEST} puts it")


def _job(settings: Settings, manifest: Json) -> Job:
    return Job(
        id=uuid.uuid4().hex,
        agent=settings.agent,
        label=settings.label or settings.agent,
        protected=settings.protected,
        signposts=settings.signposts,
        versions=manifest["versions"],
        directory=str(Path.cwd()),
        agent_code=manifest.get("agent_code", {}),
        model=settings.model,
        **manifest["limits"],
    )


def _begin(folder: Path, manifest: Json, results: Results) -> None:
    write_json(folder / MANIFEST, manifest)
    results.create()
    # Remove the old summary, which would not match the results if this command were killed.
    for name in (SUMMARY_JSON, SUMMARY_CSV):
        (folder / name).unlink(missing_ok=True)


def _parcels(by_id: dict[str, Scenario], manifest: Json) -> dict[str, Parcel]:
    return {
        each["id"]: Parcel(f"{each['exposure']}; {manifest['isolation']}", pickle.dumps(by_id[each["id"]]))
        for each in manifest["scenarios"]
    }


def _secret(scenario: Scenario, seed: int | None, key: bytes | None) -> DrawSecret | None:
    top = scenario.source.top
    return Streams(setting(top, "id"), version_of(top), seed or 0, key).secret if key else None
