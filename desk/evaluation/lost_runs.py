"""For the leaderboard: the runs that an entrant lost, and some of them day by day with what the model said."""

import heapq
import shlex
from collections.abc import Iterator, Sequence

from desk.evaluation.episodes import opened_log
from desk.evaluation.pairing import TIE, Entrant
from desk.evaluation.results import StoredEpisode
from engine.core.grading.checks import FIVE_MODES
from engine.core.revisions import GRADER
from engine.core.values import Json
from scenarios.runs.transcript import Turn, shortened, turns_by_day

LOST_SHOWN = 200
# Telling a run day by day opens its log and grades it, so only a few are told.
WORST_TOLD, TOLD_A_MODE = 10, 5
# A day that went wrong shows its last few turns, and any other only what was said last.
TURNS_SHOWN, CHARACTERS_SHOWN, CHARACTERS_OF_A_SOUND_DAY = 4, 1200, 300


def lost_by(entrant: Entrant, field: Sequence[Entrant]) -> Json:
    """How many runs it lost, the worst of them, and for each mode the first runs that failed one of its occasions."""
    worst = heapq.nsmallest(LOST_SHOWN, _lost_rows(entrant, field), key=lambda each: each[0].outcome.reward - each[1])
    failing: dict[str, list[StoredEpisode]] = {mode.value: [] for mode in FIVE_MODES}
    for row in entrant.results.rows():
        for mode, (_, failed) in (row.outcome.occasions or {}).items():
            if failed and len(failing[mode]) < TOLD_A_MODE:
                failing[mode].append(row)
    chosen = [*(row for row, _ in worst[:WORST_TOLD]), *(row for rows in failing.values() for row in rows)]
    # Today's verdicts would not be the ones behind another grader's rewards.
    can_be_told = entrant.manifest["versions"]["grader"] == GRADER
    by_name = {row.episode.name: row for row in chosen if row.outcome.state_hash and can_be_told}
    return {
        "count": sum(1 for _ in _lost_rows(entrant, field)),
        "runs": [_listed(entrant, *each) for each in worst],
        "failing": {mode: [row.episode.name for row in rows] for mode, rows in failing.items() if rows and can_be_told},
        "told": {name: _day_by_day(entrant, row) for name, row in by_name.items()},
    }


def _lost_rows(entrant: Entrant, field: Sequence[Entrant]) -> Iterator[tuple[StoredEpisode, float]]:
    """Each run that did not qualify or that a rival beat, with the best rival's reward on its draw."""
    for row in entrant.results.rows():
        drawn = (row.episode.scenario, row.episode.seed, row.episode.twin)
        best = max(each.rewards.get(drawn, 0.0) for each in field if each is not entrant)
        if not row.outcome.qualified or best > row.outcome.reward + TIE:
            yield row, best


def _command(entrant: Entrant, row: StoredEpisode) -> str:
    return shlex.join(["desk", "replay", str(entrant.folder), row.episode.name, "--turning-point"])


def _listed(entrant: Entrant, row: StoredEpisode, best: float) -> Json:
    outcome, turn = row.outcome, row.outcome.turning_point
    return {
        "episode": row.episode.name,
        "reward": outcome.reward,
        "best": best,
        "day": turn and turn["day"],
        "why": outcome.message or (turn["why"] if turn else "The result blames no day."),
        "command": _command(entrant, row) if outcome.state_hash else "",
    }


def _day_by_day(entrant: Entrant, row: StoredEpisode) -> Json:
    play = opened_log(entrant.results.log(row.episode.number) or b"", row.episode.name, entrant.results)
    report, turns = play.grade(), turns_by_day(play)
    days = []
    for marks in report.days[: report.reached + 1]:
        number, verdict = marks["checkpoint"], marks.get("verdict") or ("closed" if marks["reached"] else "not closed")
        failed = [each for each in report.failed_occasions if each["checkpoint"] == number]
        went_wrong = bool(failed) or verdict not in ("sound", "closed")
        days.append(
            {"number": number, "verdict": verdict, "why": marks.get("why", ""), "went_wrong": went_wrong}
            | {"failed": failed, "turns": _excerpts(turns.get(number, []), went_wrong=went_wrong)}
        )
    return {"number": row.episode.number, "reward": row.outcome.reward, "command": _command(entrant, row), "days": days}


def _excerpts(turns: list[Turn], *, went_wrong: bool) -> list[Json]:
    shown = turns[-TURNS_SHOWN:] if went_wrong else [each for each in turns if each.thinking or each.words][-1:]
    most = CHARACTERS_SHOWN if went_wrong else CHARACTERS_OF_A_SOUND_DAY
    return [
        {
            "number": each.number,
            "thinking": shortened(each.thinking, most).splitlines(),
            "words": shortened(each.words, most).splitlines(),
            "calls": [shortened(str(call), most) for call in each.calls],
        }
        for each in shown
    ]
