"""A comparison as one page: no script, and nothing to fetch."""

import heapq
import shlex
from collections.abc import Iterator, Sequence

from desk.evaluation import pairing_text
from desk.evaluation.pairing import TIE, Entrant
from desk.evaluation.results import StoredEpisode
from desk.exports.templates import templates_in
from engine.core.values import Json, spaced

LOST_SHOWN = 200
# Okabe and Ito's palette, which colour-blind readers can tell apart. Each mark also carries its agent's number.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def render(found: Json, field: Sequence[Entrant]) -> str:
    environment = templates_in("desk", "evaluation")
    agents = pairing_text.ranked(found)
    return environment.get_template("leaderboard.jinja").render(
        found=found,
        agents=agents,
        text=pairing_text,
        colours=COLOURS,
        modes=_faults(agents),
        lost={each.name: _lost(each, field) for each in field},
    )


def _faults(agents: list[Json]) -> pairing_text.Table:
    names = dict.fromkeys(name for each in agents for name in each["failure_modes"])
    rows = [(each["name"], *(each["failure_modes"].get(name, 0) for name in names)) for each in agents]
    return ("Agent", *(spaced(name).capitalize() for name in names)), rows


def _lost(entrant: Entrant, field: Sequence[Entrant]) -> Json:
    """How many runs it lost, and the worst of them."""
    worst = heapq.nsmallest(LOST_SHOWN, _lost_rows(entrant, field), key=lambda each: each[0].outcome.reward - each[1])
    return {"count": sum(1 for _ in _lost_rows(entrant, field)), "runs": [_told(entrant, *each) for each in worst]}


def _lost_rows(entrant: Entrant, field: Sequence[Entrant]) -> Iterator[tuple[StoredEpisode, float]]:
    """Each run that did not qualify or that a rival beat, with the best rival's reward on its draw."""
    for row in entrant.results.rows():
        drawn = (row.episode.scenario, row.episode.seed, row.episode.twin)
        best = max(each.rewards.get(drawn, 0.0) for each in field if each is not entrant)
        if not row.outcome.qualified or best > row.outcome.reward + TIE:
            yield row, best


def _told(entrant: Entrant, row: StoredEpisode, best: float) -> Json:
    name, outcome = row.episode.name, row.outcome
    began = outcome.state_hash is not None
    turn = outcome.turning_point
    return {
        "episode": name,
        "reward": outcome.reward,
        "best": best,
        "day": turn["day"] if turn else "none",
        "why": outcome.message or (turn["why"] if turn else "The result blames no day."),
        "command": shlex.join(["desk", "replay", str(entrant.folder), name, "--turning-point"]) if began else "",
    }
