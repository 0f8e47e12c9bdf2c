"""The summary and the episodes as CSV, for a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from desk.evaluation.folder import EPISODES_CSV, SUMMARY_CSV, writing
from desk.evaluation.results import StoredEpisode
from desk.exports.csv import as_text
from engine.core.grading.checks import FIVE_MODES
from engine.core.values import Json


def write_sheets(folder: Path, summary: Json, rows: Iterable[StoredEpisode]) -> None:
    _write(folder / EPISODES_CSV, map(_episode, rows))
    _write(folder / SUMMARY_CSV, _groups(summary))


def _write(path: Path, rows: Iterable[Json]) -> None:
    with writing(path) as file:
        writer = csv.writer(file)
        for place, row in enumerate(rows):
            if not place:
                writer.writerow(row)
            writer.writerow(map(_cell, row.values()))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return as_text(value) if isinstance(value, str) else value


def _episode(row: StoredEpisode) -> Json:
    episode, outcome = row.episode, row.outcome
    return {
        "episode": episode.name,
        **{name: getattr(episode, name) for name in ("scenario", "seed", "twin", "trial")},
        **{name: getattr(outcome, name) for name in ("qualified", "score", "correctness", "client_outcome", "reward")},
        "claim": outcome.claim,
        "decisive_choice_right_for": " ".join(twin for twin, right in outcome.decisive.items() if right),
        "violations": " ".join(outcome.violations),
        "failure_modes": " ".join(outcome.failure_modes),
        **{name: getattr(outcome, name) for name in ("assisted", "state_hash", "error", "message")},
        "attempts": row.attempts,
        "decisions": outcome.decisions,
        "waste": outcome.waste,
        "turning_point": (outcome.turning_point or {}).get("day"),
        **_tokens(outcome.tokens),
        "stopped": outcome.stopped,
        "cut_off": outcome.cut_off,
        "currency": outcome.waste and outcome.currency,
        **{
            f"{mode}_{name}": outcome.occasions[mode][place] if outcome.occasions else None
            for mode in FIVE_MODES
            for place, name in enumerate(("occasions", "failed"))
        },
        **{f"message_{name}": (outcome.reading or {}).get(name) for name in ("claims", "verdict")},
    }


def _tokens(tokens: Json | None) -> Json:
    return {f"{name}_tokens": (tokens or {}).get(name) for name in ("input", "cached", "output")}


def _groups(summary: Json) -> Iterator[Json]:
    """The whole evaluation, then each family. Every row says how it was got, so that sheets can be stacked."""
    for group in (summary, *summary["families"]):
        whole = group is summary
        members = [each for each in summary["scenarios"] if whole or each["family"] == group["family"]]
        row = {"scope": "all" if whole else "family", "family": group.get("family"), "cluster": group.get("cluster")}
        row |= {name: group[name] for name in ("runs", "errored", "qualified", "null_scores", "assisted", "retried")}
        for name, ends in group["intervals"].items():
            low, high = ends or (None, None)
            row |= {name: group[name], f"{name}_low": low, f"{name}_high": high}
        row |= {"intervals_over": "clusters" if whole else "seeds", "units": group["clusters" if whole else "draws"]}
        row |= {mode: group["failure_modes"].get(mode, 0) for mode in summary["failure_modes"]}
        row |= {name: summary[name] for name in ("agent", "label", "isolation", "protected", "keyed", "seeds", "k")}
        row |= summary["limits"] | {f"{name}_version": version for name, version in summary["versions"].items()}
        row["scenario_hashes"] = " ".join(f"{each['id']}:{each['hash']}" for each in members)
        row["exposure"] = " | ".join(sorted({each["exposure"] for each in members}))
        row |= {name: group[name] for name in ("waste", "provider_errors")} | _tokens(group["tokens"])
        row |= {"currency": group["currency"], "signposts": summary["signposts"]}
        for mode in FIVE_MODES:
            rate = group["occasions"][mode] if group["occasions"] else {}
            cells = (*map(rate.get, ("count", "failed", "rate")), *(rate.get("interval") or (None, None)))
            names = (f"{mode}_{name}" for name in ("occasions", "failed", "rate", "low", "high"))
            row |= dict(zip(names, cells, strict=True))
        yield row
