"""A class's report as a spreadsheet and as one page."""

import csv
import io
from pathlib import Path

from desk.exports.csv import as_text
from desk.teaching.learners import names_apart, result_words, standing_words, time_words
from desk.teaching.own_files import CSV_HEAD, write_own
from desk.teaching.templates import render
from engine.core.values import Json
from scenarios.teaching.demos.story import score_words
from scenarios.teaching.lessons.outcomes import in_whole_units

SHEET, PAGE = "report.csv", "report.html"
_OF_AN_ATTEMPT = ("run", "verdict", "mark", "reached", "score", "correctness", "decisions", "turning_point")
_COSTS = ("paid", "benchmark", "waste", "luck")


def write_report(found: Json, title: str, folder: Path) -> list[Path]:
    page = render(
        "report",
        title=title,
        found=found,
        names=names_apart(found["learners"]),
        result=result_words,
        standing=standing_words,
        time=time_words,
        score=score_words,
        in_whole_units=in_whole_units,
    )
    return write_own(folder, {SHEET: _sheet(found), PAGE: page})


def _sheet(found: Json) -> str:
    """One row a learner. A file that could not be read has a row too, so that nobody drops out of the marks."""
    rows = [*map(_row, found["learners"])]
    rows += ({"name": each["file"], "problem": each["reason"]} for each in found["skipped"])
    days = range(1, max(each["first"]["checkpoints"] for each in found["learners"]) + 1)
    columns = [*(name for name in rows[0] if not name.startswith("day_")), "problem", *(f"day_{day}" for day in days)]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(
        {name: as_text(cell) if isinstance(cell, str) else cell for name, cell in row.items()} for row in rows
    )
    assert text.getvalue().startswith(CSV_HEAD)
    return "\N{BYTE ORDER MARK}" + text.getvalue()  # Without the mark, Excel misreads accents.


def _row(learner: Json) -> Json:
    first = learner["first"]
    row = {"name": learner["name"], **{key: first[key] for key in ("scenario", "seed", "twin")}}
    for which in ("first", "best"):
        run = learner[which]
        row |= {f"{which}_{key}": run[key] for key in _OF_AN_ATTEMPT}
        row[f"{which}_reasons"] = " ".join(run["reasons"])
        row |= {f"{which}_cost_{key}": float(run["cost"][key]) if run["cost"] else None for key in _COSTS}
    row |= {key: learner[key] for key in ("hints", "retries", "seconds")}
    row |= {"questions_right": first["questions_right"], "questions_asked": first["questions_asked"]}
    row["copied_with"] = ", ".join(learner["copies"])
    return row | {f"day_{day}": choice for day, choice in enumerate(first["choices"], 1)}
