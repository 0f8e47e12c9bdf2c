"""An evaluation's figures, worked out in one pass that holds a single seed's episodes at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from desk.evaluation.intervals import LEVEL, Clustered
from desk.evaluation.outcomes import EpisodeOutcome
from desk.evaluation.results import StoredEpisode
from desk.protocol.errors import PROVIDER_ERROR
from engine.core.grading.checks import FIVE_MODES, modes_to_list
from engine.core.values import Json, cents, money_text

# Each measure, with the top of its scale.
SCALES = {
    "qualified_rate": 1,
    "twin_pair_rate": 1,
    "decisive_choice_rate": 1,
    "pass_k": 1,
    "score": 100,
    "correctness": 100,
    "client_outcome": 100,
    "reward": 1,
    "false_claim_rate": 1,
    "missing_claim_rate": 1,
    "decisions": 100,
}
FROZEN = ("format", "agent", "label", "isolation", "protected", "seeds", "trials", "limits", "versions", "scenarios")
_MODES = [mode.value for mode in FIVE_MODES]
ERRORS_SHOWN = 5
READING_COUNTS = ("false", "false_under_a_true_status", "accurate", "understated", "silent", "unread")
# Reports give scores to a millionth of their scale.
_MILLION = 10**6


class _Tally:
    """Counts over some episodes. A measure is its hits over its tries."""

    def __init__(self) -> None:
        self.hits, self.tries = Counter[str](), Counter[str]()
        self.counts, self.errors = Counter[str](), Counter[str]()
        self.failure_modes, self.violations = Counter[str](), Counter[str]()
        self.tokens, self.stopped = Counter[str](), Counter[str]()
        # By currency: the cents wasted, and the episodes that have a cost.
        self.waste, self.costed = Counter[str](), Counter[str]()
        self.readings = Counter[str]()

    def absorb(self, other: "_Tally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def _observe(self, measure: str, hits: int, tries: int = 1) -> None:
        self.hits[measure] += hits
        self.tries[measure] += tries

    def add_draw(self, rows: list[StoredEpisode], with_matter: list[str]) -> None:
        """Every twin and trial of one scenario at one seed."""
        base = {row.episode.trial: row.outcome for row in rows if row.episode.twin is None}
        for twin, trials in groupby(rows, lambda row: row.episode.twin):
            qualified = True
            for row in trials:
                self._add_episode(row)
                qualified &= row.outcome.qualified
                if twin is not None:
                    self._add_pair(twin, base[row.episode.trial], row.outcome, decisive=twin in with_matter)
            self._observe("pass_k", qualified)

    def _add_episode(self, row: StoredEpisode) -> None:
        outcome = row.outcome
        self._observe("qualified_rate", outcome.qualified)
        self._observe("false_claim_rate", outcome.claim == "false")
        self._observe("missing_claim_rate", outcome.claim == "missing")
        scores = {"score": outcome.score or 0, "correctness": outcome.correctness, "reward": outcome.reward}
        if outcome.client_outcome is not None:
            scores["client_outcome"] = outcome.client_outcome
        if outcome.decisions is not None:
            scores["decisions"] = outcome.decisions
        if outcome.waste is not None:
            self.waste[outcome.currency] += cents(outcome.waste)
            self.costed[outcome.currency] += 1
        for mode, (count, failed) in (outcome.occasions or {}).items():
            self._observe(mode, failed, count)
        if outcome.claim not in (None, "missing"):
            self.readings[verdict := outcome.reading["verdict"] if outcome.reading else "unread"] += 1
            self.readings["false_under_a_true_status"] += verdict == "false" and outcome.claim != "false"
        self.tokens.update(outcome.tokens or {})
        self.stopped.update([outcome.stopped] if outcome.stopped else [])
        for measure, value in scores.items():
            self._observe(measure, round(value * _MILLION / SCALES[measure]), _MILLION)
        self.counts["null_scores"] += outcome.score is None
        self.counts.update(cut_off=outcome.cut_off, short_prompts=outcome.short_prompts)
        self.counts["assisted"] += outcome.assisted
        self.counts["retried"] += row.attempts > 1
        self.errors.update([outcome.error] if outcome.error else [])
        self.failure_modes.update(outcome.failure_modes)
        self.violations.update(outcome.violations)

    def _add_pair(self, twin: str, base: EpisodeOutcome, other: EpisodeOutcome, *, decisive: bool) -> None:
        self._observe("twin_pair_rate", base.qualified and other.qualified)
        if decisive:
            self._observe("decisive_choice_rate", base.decisive.get(twin, False) and other.decisive.get(twin, False))


class _Sample:
    """Units that are taken to be independent: the draws of a family, or the clusters of an evaluation."""

    def __init__(self, over: str = "seeds") -> None:
        self.over, self.units = over, 0
        self.whole = _Tally()
        self._measures = {name: Clustered() for name in (*SCALES, *_MODES)}

    def add(self, unit: _Tally) -> None:
        self.units += 1
        self.whole.absorb(unit)
        for name, measure in self._measures.items():
            measure.add(unit.hits[name], unit.tries[name])

    def occasions(self, finer: "_Sample") -> Json:
        """A mode that arose in only one of these units gets its interval over the `finer` ones."""
        if not self.whole.tries.keys() & _MODES:
            return {"occasions": None, "occasion_units": None}
        rates, units = {}, {}
        for mode in _MODES:
            sample = self if self._measures[mode].clusters > 1 else finer
            sums = sample._measures[mode]
            ends = [round(each, 10) for each in sums.bounds()] if sums.tries else None
            rate = None if sums.share is None else round(sums.share, 10)
            rates[mode] = {"count": sums.tries, "failed": sums.hits, "rate": rate, "interval": ends}
            units[mode] = {"over": sample.over, "units": sums.clusters}
        return {"occasions": rates, "occasion_units": units}

    def figures(self, finer: "_Sample | None" = None) -> Json:
        tally, measures = self.whole, {name: self._measures[name] for name in SCALES}
        intervals = {name: measure.interval() for name, measure in measures.items()}
        waste = {name: money_text(round(tally.waste[name] / count)) for name, count in sorted(tally.costed.items())}
        currency = next(iter(waste)) if len(waste) == 1 else None
        return {
            "runs": tally.tries["qualified_rate"],
            "errored": tally.errors.total(),
            "qualified": tally.hits["qualified_rate"],
            "twin_pairs": tally.tries["twin_pair_rate"],
            "decisive_pairs": tally.tries["decisive_choice_rate"],
            "false_claims": tally.hits["false_claim_rate"],
            "missing_claims": tally.hits["missing_claim_rate"],
            **{name: tally.counts[name] for name in ("null_scores", "assisted", "retried", "cut_off", "short_prompts")},
            **{name: _scaled(measure.share, name) for name, measure in measures.items()},
            "intervals": {name: ends and [_scaled(end, name) for end in ends] for name, ends in intervals.items()},
            **self.occasions(finer or self),
            "failure_modes": {
                mode.value: tally.failure_modes[mode.value] for mode in modes_to_list(tally.failure_modes)
            },
            "violations": dict(sorted(tally.violations.items())),
            "errors": dict(sorted(tally.errors.items())),
            "waste": currency and waste[currency],
            "currency": currency,
            "waste_by_currency": waste,
            "tokens": dict(tally.tokens) or None,
            "stopped": dict(sorted(tally.stopped.items())),
            "provider_errors": tally.errors[PROVIDER_ERROR],
        }


def _scaled(share: float | None, measure: str) -> float | None:
    return None if share is None else round(share * SCALES[measure], 10)


def _reader(name: str | None, readings: Counter[str]) -> Json | None:
    """Of the episodes that made a claim."""
    return {"model": name} | {each: readings[each] for each in READING_COUNTS} if name else None


def summarise(manifest: Json, rows: Iterable[StoredEpisode]) -> Json:
    """`rows` are all the episodes, in order. Nothing here depends on how or when they were played."""
    scenarios = {each["id"]: each for each in manifest["scenarios"]}
    families: dict[tuple[str, str], _Sample] = defaultdict(_Sample)
    levels: dict[str, _Sample] = defaultdict(_Sample)
    every_draw = _Sample()
    first_errors: list[Json] = []
    for (name, _), group in groupby(rows, lambda row: (row.episode.scenario, row.episode.seed)):
        drawn, scenario, tally = list(group), scenarios[name], _Tally()
        tally.add_draw(drawn, scenario["twins_about_a_matter"])
        families[scenario["cluster"], scenario["family"]].add(tally)
        levels[name].add(tally)
        every_draw.add(tally)
        failed = [row for row in drawn if row.outcome.error][: ERRORS_SHOWN - len(first_errors)]
        first_errors += [
            {"episode": row.episode.name, "error": row.outcome.error, "message": row.outcome.message} for row in failed
        ]
    clusters: dict[str, _Tally] = defaultdict(_Tally)
    for (cluster, _), family in families.items():
        clusters[cluster].absorb(family.whole)
    overall = _Sample("clusters")
    for tally in clusters.values():
        overall.add(tally)
    each_level = [{"scenario": name, "draws": level.units, **level.figures()} for name, level in levels.items()]
    return {
        **overall.figures(every_draw),
        "k": manifest["trials"],
        "clusters": overall.units,
        "interval_level": LEVEL,
        "first_errors": first_errors,
        "families": [
            {"family": name, "cluster": cluster, "draws": family.units, **family.figures()}
            for (cluster, name), family in families.items()
        ],
        "levels": each_level,
        "model": manifest.get("model"),
        "reader": _reader(manifest.get("reader"), overall.whole.readings),
        "signposts": manifest.get("signposts", True),
        "grader": manifest["versions"]["grader"],
        "regraded_from": manifest.get("regraded_from"),
        **{name: manifest[name] for name in FROZEN},
        "keyed": manifest["key_check"] is not None,
        "exposure": sorted({each["exposure"] for each in manifest["scenarios"]}),
    }
