"""Evaluations side by side. Each draw is set against the same draw, so its luck cancels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from operator import truediv
from pathlib import Path
from statistics import fmean

from desk.evaluation.episodes import checked_results, progress
from desk.evaluation.folder import MANIFEST, read_manifest, regrade_step
from desk.evaluation.intervals import LEVEL, difference_interval, paired_interval
from desk.evaluation.manifest import draw_differences
from desk.evaluation.results import Results
from desk.evaluation.summary import summarise
from desk.evaluation.summary_text import grader_words
from desk.protocol.errors import PROVIDER_ERROR
from engine.core.errors import DeskError
from engine.core.grading.checks import FIVE_MODES
from engine.core.revisions import GRADER
from engine.core.values import Json

# A scenario, a seed and a twin.
Drawn = tuple[str, int | None, str | None]
# Reports give rewards to a millionth.
TIE = 5e-7
_FIGURES = (
    *("runs", "qualified", "qualified_rate", "reward", "decisions", "waste", "tokens", "intervals"),
    *("errored", "provider_errors", "failure_modes", "violations", "occasions", "occasion_units"),
    *("currency", "waste_by_currency", "short_prompts"),
)


@dataclass(frozen=True)
class Entrant:
    name: str
    folder: Path
    manifest: Json
    results: Results
    # The mean over each draw's trials. Those that a provider failed say nothing of the model, and are left out.
    rewards: dict[Drawn, float]
    # By mode and draw, the failures and the occasions, likewise.
    occasions: dict[str, dict[Drawn, tuple[float, float]]]


def entrants(folders: Sequence[Path]) -> list[Entrant]:
    """Raises DeskError unless all are whole, and played the same draws, and were graded by one revision."""
    manifests = [read_manifest(folder) for folder in folders]
    try:
        _check_one_grader(folders, [each["versions"]["grader"] for each in manifests])
        for folder, manifest in zip(folders[1:], manifests[1:], strict=True):
            if causes := "; ".join(draw_differences(manifests[0], manifest)):
                raise DeskError(f"{folders[0]} and {folder} cannot be paired: {causes}.")
        names = [
            (each["label"] or each["agent"]) + ", no signposts" * (not each.get("signposts", True))
            for each in manifests
        ]
    except (LookupError, TypeError):
        raise DeskError(f"A {MANIFEST} among these is damaged: it is not as it was written.") from None
    if len({folder.resolve() for folder in folders}) < len(folders):
        names = [f"{name} #{place}" for place, name in enumerate(names, 1)]
    return [
        _entrant(name if names.count(name) == 1 else f"{name} ({folder})", folder, manifest)
        for name, folder, manifest in zip(names, folders, manifests, strict=True)
    ]


def _check_one_grader(folders: Sequence[Path], graders: list[int | None]) -> None:
    if None in graders or len(set(graders)) > 1:
        graded = dict(zip(folders, graders, strict=True))
        by = ", ".join(f"{folder} by {grader_words(grader)}" for folder, grader in graded.items())
        steps = " and ".join(regrade_step(folder) for folder, grader in graded.items() if grader != GRADER)
        raise DeskError(f"Rewards from different graders cannot be compared, and these were graded: {by}. Run {steps}.")


def _entrant(name: str, folder: Path, manifest: Json) -> Entrant:
    results = checked_results(folder)
    if missing := (counts := progress(folder))["missing"]:
        raise DeskError(
            f"{folder} lacks {missing:,} of its {counts['planned']:,} episodes. Resume its `desk eval` first."
        )
    rows = (row for row in results.rows() if row.outcome.error != PROVIDER_ERROR)
    entrant = Entrant(name, folder, manifest, results, {}, {mode.value: {} for mode in FIVE_MODES})
    for drawn, trials in groupby(rows, lambda row: (row.episode.scenario, row.episode.seed, row.episode.twin)):
        outcomes = [row.outcome for row in trials]
        entrant.rewards[drawn] = fmean(each.reward for each in outcomes)
        for mode, by_draw in entrant.occasions.items():
            if counted := [each.occasions[mode] for each in outcomes if each.occasions]:
                by_draw[drawn] = fmean(failed for _, failed in counted), fmean(count for count, _ in counted)
    return entrant


def compare(field: Sequence[Entrant]) -> Json:
    """Agents stay in the order given. A pair's difference is the reward of `a` less that of `b`."""
    manifest = field[0].manifest
    agents = [_agent(each) for each in field]
    return {
        "measure": "reward",
        "interval_level": LEVEL,
        "agents": [each | {"rank": 1 + sum(other["reward"] > each["reward"] for other in agents)} for each in agents],
        "pairs": [_pair(a, b) for a, b in combinations(field, 2)],
        "scenarios": [each["id"] for each in manifest["scenarios"]],
        "generated": any(each.get("generated") for each in manifest["scenarios"]),
        "seeds": manifest["seeds"],
        "rules": manifest["versions"]["rules"],
        "grader": manifest["versions"]["grader"],
        "solvers": sorted({solver for each in field if (solver := each.manifest["versions"].get("solver"))}),
        "keyed": manifest["key_check"] is not None,
        "protected": manifest["protected"],
    }


def _agent(entrant: Entrant) -> Json:
    summary = summarise(entrant.manifest, entrant.results.rows())
    return {
        "name": entrant.name,
        "folder": str(entrant.folder),
        **{
            name: summary[name]
            for name in ("agent", "label", "model", "reader", "signposts", "trials", "isolation", *_FIGURES)
        },
        "levels": [{name: level[name] for name in ("scenario", *_FIGURES)} for level in summary["levels"]],
    }


def _pair(a: Entrant, b: Entrant) -> Json:
    scenarios = {each["id"]: each for each in a.manifest["scenarios"]}
    differences = {drawn: reward - b.rewards[drawn] for drawn, reward in a.rewards.items() if drawn in b.rewards}
    by_cluster: dict[str, list[float]] = defaultdict(list)
    by_level: dict[str, dict[Drawn, float]] = {name: {} for name in scenarios}
    for drawn, difference in differences.items():
        by_cluster[scenarios[drawn[0]]["cluster"]].append(difference)
        by_level[drawn[0]][drawn] = difference
    whole = _over_seeds(differences)
    planned = sum((a.manifest["seeds"] or 1) * (1 + len(each["twins"])) for each in scenarios.values())
    return {
        "a": a.name,
        "b": b.name,
        **whole,
        **({"interval": _interval(list(by_cluster.values()))} if len(by_cluster) > 1 else {}),
        "interval_over": "clusters" if len(by_cluster) > 1 else "seeds",
        "clusters": len(by_cluster),
        "interval_over_seeds": whole["interval"],
        "modes": {mode: _mode(a.occasions[mode], b.occasions[mode], scenarios) for mode in a.occasions},
        "unpaired": planned - len(differences),
        "levels": [{"scenario": name, **_over_seeds(each)} for name, each in by_level.items()],
    }


def _mode(a: dict[Drawn, tuple[float, float]], b: dict[Drawn, tuple[float, float]], scenarios: Json) -> Json:
    """The rate of `a` less that of `b`. Each has occasions of its own, since they follow from how it played."""
    shared = [drawn for drawn in a if drawn in b and (a[drawn][1] or b[drawn][1])]
    clusters = [{scenarios[drawn[0]]["cluster"] for drawn in shared if side[drawn][1]} for side in (a, b)]
    if not all(clusters):
        return {"difference": None, "interval": None}
    units: dict[object, list[Drawn]] = defaultdict(list)
    for drawn in shared:
        units[scenarios[drawn[0]]["cluster"] if min(map(len, clusters)) > 1 else drawn[:2]].append(drawn)
    ours, theirs = ([_added(side[drawn] for drawn in unit) for unit in units.values()] for side in (a, b))
    difference = truediv(*_added(ours)) - truediv(*_added(theirs))
    return {
        "difference": round(difference, 10),
        "interval": [round(end, 10) for end in difference_interval(ours, theirs)],
    }


def _added(counts: Iterable[tuple[float, float]]) -> tuple[float, float]:
    failures, occasions = zip(*counts, strict=True)
    return sum(failures), sum(occasions)


def _over_seeds(differences: dict[Drawn, float]) -> Json:
    """A scenario at one seed, with its twins, is one unit."""
    signs = Counter((each > TIE) - (each < -TIE) for each in differences.values())
    return {
        "wins": signs[1],
        "losses": signs[-1],
        "ties": signs[0],
        "difference": round(fmean(differences.values()), 10) if differences else None,
        "interval": _interval(list(_by_seed(differences))),
    }


def _by_seed(differences: dict[Drawn, float]) -> Iterator[list[float]]:
    for _, twins in groupby(differences, lambda drawn: drawn[:2]):
        yield [differences[each] for each in twins]


def _interval(units: list[list[float]]) -> list[float] | None:
    ends = paired_interval([(sum(each), len(each)) for each in units])
    return None if ends is None else [round(end, 10) for end in ends]
