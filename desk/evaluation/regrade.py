"""Grading an evaluation's stored logs afresh, into a new folder."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from desk.evaluation.episodes import checked_results, opened_log, progress
from desk.evaluation.evaluate import Progress, check_stored, write_summary
from desk.evaluation.folder import FORMAT_VERSION, MANIFEST, read_manifest, write_json
from desk.evaluation.judging import errored, judged
from desk.evaluation.manifest import check_whole, versions
from desk.evaluation.migrations import Recovered, recovered
from desk.evaluation.outcomes import Played
from desk.evaluation.readings import set_against
from desk.evaluation.results import Results, StoredEpisode
from desk.protocol.callables import described
from desk.protocol.errors import AgentError
from engine.core.errors import DeskError
from engine.core.revisions import GRADER
from engine.core.values import Json
from scenarios.catalogue.scenario import Scenario

EPISODES_A_COMMIT = 50


def regrade(source: Path, out: Path, files: Sequence[Scenario], report_progress: Progress) -> Json:
    """`files` are scenarios that cannot be found by their ids. Returns what `desk regrade --json` prints."""
    stored, counts, old = checked_results(source), progress(source), read_manifest(source)
    check_whole(source, old)
    check_stored(stored, old)
    known = {each["id"]: recovered(each, files) for each in old["scenarios"]}
    scenarios = [each.entry for each in known.values()]
    manifest: Json = old | {"format": FORMAT_VERSION, "versions": versions(), "scenarios": scenarios}
    if old["versions"]["grader"] == GRADER and "solver" in old["versions"]:
        # The logs hold that solver's judgements, and they are not worked out again.
        manifest["versions"]["solver"] = old["versions"]["solver"]
    manifest.setdefault("regraded_from", old["versions"])
    with _appearing_whole(out, source) as draft:
        (results := Results(draft)).create()
        regraded = (_regraded(row, stored, known[row.episode.scenario]) for row in stored.rows())
        while batch := list(islice(regraded, EPISODES_A_COMMIT)):
            results.add(batch)
            report_progress(*results.counts(), counts["planned"] - counts["missing"])
        write_json(draft / MANIFEST, manifest)
        counts = progress(draft)
        summary = None if counts["missing"] else write_summary(draft, manifest, results)
    unfound = [name for name, each in known.items() if each.lacks_its_file]
    return {"folder": str(out), "grader": GRADER, **counts, "unfound": unfound, "summary": summary}


def _regraded(row: StoredEpisode, stored: Results, scenario: Recovered) -> Played:
    """The log is kept byte for byte. An episode that ended in an error is still an error."""
    episode, outcome = row.episode, row.outcome
    if log := stored.log(episode.number):
        play = opened_log(log, episode.name, stored)
        failure = AgentError(outcome.error, outcome.message) if outcome.error else None
        try:
            outcome = judged(play, outcome.matters or scenario.matters(play.header.draw), failure)
        except Exception as error:  # As in `desk eval`, a fault in the grader costs one episode and no other.
            outcome = errored("desk_error", described(error))
        if row.outcome.reading and not outcome.error:
            outcome = replace(outcome, reading=set_against(row.outcome.reading["claims"], play.examined().standing))
    return Played(episode, outcome, log, row.attempts)


@contextmanager
def _appearing_whole(out: Path, source: Path) -> Iterator[Path]:
    """A hidden folder that becomes `out` at the end. Half of one would look like episodes that were never played."""
    target = out.resolve()
    if target.is_relative_to(source.resolve()):
        raise DeskError(f"{source} is left as it is, so --out must be a folder outside it.")
    try:
        if target.is_file() or (target.is_dir() and any(target.iterdir())):
            raise DeskError(f"{out} already exists, and is never overwritten. Choose a new or empty folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".desk-", dir=target.parent) as beside:
            (draft := Path(beside, "regraded")).mkdir(mode=0o700)
            yield draft
            with suppress(FileNotFoundError):
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise DeskError(f"{out} cannot be written: {error.strerror}.") from None
