"""A class's report as a spreadsheet and as one page."""

import csv
import io
from collections import defaultdict
from pathlib import Path

from desk.exports.csv import as_text
from desk.teaching import luck_plot
from desk.teaching.learners import exam_words, names_apart, result_words, standing_words, time_words, twin_words
from desk.teaching.own_files import write_own
from desk.teaching.templates import render
from engine.core.values import Json
from scenarios.teaching.demos.story import score_words
from scenarios.teaching.lessons.outcomes import in_whole_units

SHEET, PAGE = "report.csv", "report.html"
_OF_AN_ATTEMPT = ("run", "verdict", "mark", "reached", "score", "correctness", "decisions", "turning_point")
_COSTS = ("paid", "benchmark", "waste", "luck")


def write_report(found: Json, title: str, folder: Path) -> list[Path]:
    names = names_apart(found["learners"])
    page = render(
        "report",
        title=title,
        found=found,
        names=names,
        plots=_plots(found["learners"], names),
        frame=luck_plot,
        exam_words=exam_words,
        twin=twin_words,
        result=result_words,
        standing=standing_words,
        time=time_words,
        score=score_words,
        in_whole_units=in_whole_units,
    )
    return write_own(folder, {SHEET: _sheet(found), PAGE: page})


def _plots(learners: list[Json], names: dict[str, str]) -> dict[str, luck_plot.LuckPlot]:
    """By currency, since hand-ins may be of several cases."""
    players: defaultdict[str, list[luck_plot.Player]] = defaultdict(list)
    for first in (each["first"] for each in learners if each["first"]["cost"]):
        cost = in_whole_units(first["cost"])
        player = luck_plot.Player(names[first["run"]], cost["luck"], cost["waste"], first["qualified"])
        players[first["currency"]].append(player)
    return {currency: luck_plot.luck_plot(each) for currency, each in players.items()}


def _sheet(found: Json) -> str:
    """One row a learner, even if their run could not be read, so that nobody drops out of the marks."""
    rows = [*map(_row, found["learners"]), *found["unread"]]
    days = range(1, max(each["first"]["checkpoints"] for each in found["learners"]) + 1)
    columns = [*(name for name in rows[0] if not name.startswith("day_")), "problem", *(f"day_{day}" for day in days)]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(
        {name: as_text(cell) if isinstance(cell, str) else cell for name, cell in row.items()} for row in rows
    )
    return "\N{BYTE ORDER MARK}" + text.getvalue()  # Without the mark, Excel misreads accents.


def _row(learner: Json) -> Json:
    first = learner["first"]
    row = {"name": learner["name"], "mark": first["mark"] and round(first["mark"], 1), "verdict": first["verdict"]}
    row["reasons"] = " ".join(first["reasons"])
    row |= {key: first[key] for key in ("scenario", "seed", "twin", "currency")}
    for which in ("first", "best"):
        run = learner[which]
        row |= {f"{which}_{key}": run[key] for key in _OF_AN_ATTEMPT}
        row[f"{which}_reasons"] = " ".join(run["reasons"])
        row |= {f"{which}_cost_{key}": float(run["cost"][key]) if run["cost"] else None for key in _COSTS}
    row |= {key: learner[key] for key in ("hints", "retries", "seconds")}
    row |= {"questions_right": first["questions_right"], "questions_asked": first["questions_asked"]}
    row["copied_with"] = ", ".join(learner["copies"])
    return row | {f"day_{day}": choice for day, choice in enumerate(first["choices"], 1)}
