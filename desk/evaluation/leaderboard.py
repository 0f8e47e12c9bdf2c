"""A comparison as one page: no script, and nothing to fetch."""

from collections.abc import Sequence

from desk.evaluation import pairing_text
from desk.evaluation.lost_runs import lost_by
from desk.evaluation.pairing import Entrant
from desk.evaluation.summary_text import rate_words
from desk.exports.templates import templates_in
from desk.printing.progress import with_progress
from engine.core.grading.checks import FIVE_MODES
from engine.core.values import Json, titled

# Okabe and Ito's palette, which colour-blind readers can tell apart. Each mark also carries its agent's number.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def render(found: Json, field: Sequence[Entrant]) -> str:
    agents: list[Json] = [
        each | {"place": place + 1, "colour": COLOURS[place % len(COLOURS)], "used": _tokens_an_episode(each)}
        for place, each in enumerate(pairing_text.ranked(found))
    ]
    template = templates_in("desk", "evaluation").get_template("leaderboard.jinja")
    return template.render(
        found=found,
        agents=agents,
        text=pairing_text,
        modes=[mode.value for mode in FIVE_MODES],
        rate_words=rate_words,
        titled=titled,
        token_ticks=_ticks(max(each["used"] for each in agents)),
        faults=_faults(agents),
        lost={each.name: lost_by(each, field) for each in with_progress(field, "evaluations", len(field))},
    )


def _tokens_an_episode(agent: Json) -> int:
    tokens = agent["tokens"]
    return round((tokens["input"] + tokens["output"]) / agent["runs"]) if tokens else 0


def _ticks(most: int) -> list[tuple[int, str]]:
    """Five round numbers from 0, the last of which is at least `most`, with their labels."""
    step = next(each * 10**power for power in range(15) for each in (1, 2, 5) if 4 * each * 10**power >= most)
    size, unit = next((each for each in ((10**6, "m"), (10**3, "k")) if 4 * step >= each[0]), (1, ""))
    return [(tick, f"{tick / size:g}{unit * bool(tick)}") for tick in range(0, 5 * step, step)]


def _faults(agents: list[Json]) -> pairing_text.Table:
    names = dict.fromkeys(name for each in agents for name in each["failure_modes"])
    rows = [(each["name"], *(each["failure_modes"].get(name, 0) for name in names)) for each in agents]
    return ("Agent", *map(titled, names)), rows
