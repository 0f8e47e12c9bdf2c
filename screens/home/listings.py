"""What the home screen lists: the shipped scenarios, the saved runs, and the demos."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import DeskError
from engine.core.grading.checks import FOUR_MODES
from engine.core.grading.plain_words import plainly
from engine.core.grading.report import Report
from engine.core.values import Json
from scenarios.catalogue.lookup import describe, load
from scenarios.catalogue.scenario import every_id
from scenarios.runs.run import play_of, resume
from scenarios.runs.saved import runs_folder
from scenarios.teaching.demos.story import MEANINGS
from screens.progress import SKILLS, Best, steps
from screens.text import BAD, FACT, GOOD, MUTED, counted, text, titled
from screens.views.report import bar, verdict_rows
from screens.widgets.rows import BLANK, Row, aside, said

# A scenario of this many days or more is a full book.
FULL_BOOK_DAYS = 10


class Case(NamedTuple):
    about: Json


class Step(NamedTuple):
    """A scenario on the path."""

    scenario: str


class Guide(NamedTuple):
    scenario: str = "pending-approval"


class Demo(NamedTuple):
    mode: str


class Mistakes(NamedTuple):
    mode: str
    found: list[tuple[str, Json]]


class Saved(NamedTuple):
    path: Path
    title: str
    day: str
    # Only once the claim is in.
    report: Report | None
    scenario: str


class Unopened(NamedTuple):
    path: Path
    cause: str


def cases() -> list[Case]:
    found = []
    for name in every_id():
        with suppress(DeskError):  # `desk check` says what is wrong with one that has been edited.
            found.append(Case(describe(load(name))))
    order = {name: place for place, name in enumerate(SKILLS)}
    return sorted(found, key=lambda each: (order.get(each.about["id"], len(order)), each.about["id"]))


def saved_runs(most: int) -> list[Saved | Unopened]:
    """The latest first."""
    try:
        paths = sorted(runs_folder().glob("*.desk"), key=lambda path: path.lstat().st_mtime, reverse=True)
    except OSError:
        return []
    return [_opened(path) for path in paths[:most]]


def _opened(path: Path) -> Saved | Unopened:
    try:
        run = resume(path)
        state = play_of(run).state
        day = "to claim" if state.finished else f"day {state.book.checkpoint}/{len(state.draw['days'])}"
        day = "assisted, " * state.assisted + day
        return Saved(path, state.draw["title"], day, run.grade() if state.claimed else None, state.draw["scenario"])
    except DeskError as error:
        return Unopened(path, str(error))


def case_rows(found: Sequence[Case], *, full: bool) -> list[Row]:
    return [
        Row(text(each.about["title"]), each, notes=(text((counted(each.about["checkpoints"], "day").ljust(7), MUTED)),))
        for each in found
        if (each.about["checkpoints"] >= FULL_BOOK_DAYS or each.about["generated"]) == full
    ]


def path_rows(found: Sequence[Case], bests: Mapping[str, Best]) -> list[Row]:
    """Two lines to a step. Its title and length are filled in once the scenarios have been read."""
    about, rows = {each.about["id"]: each.about for each in found}, []
    for name in steps():
        case, best = about.get(name), bests.get(name)
        mark = ("✓ ", GOOD) if best and best.qualified else ("○ ", MUTED)
        result = f"best {best.score:.0f}{', assisted' * (not best.unassisted)}" if best else ""
        length = counted(case["checkpoints"], "day") if case else ""
        rows += [
            Row(text((SKILLS[name], "bold")), Step(name), text(mark), (text((length, MUTED)),)),
            Row(text((case["title"] if case else "", MUTED)), mark=text("  "), notes=(text((result, FACT)),)),
        ]
    return rows


def run_row(run: Saved | Unopened) -> Row:
    if isinstance(run, Unopened):
        return Row(text(run.path.name), run, text(("! ", BAD)))
    if run.report is None:
        return Row(
            text(run.title, (f" {run.path.stem.rpartition('-')[2]}", MUTED)), run, notes=(text((run.day, MUTED)),)
        )
    mark = ("✓ ", GOOD) if run.report.qualified else ("✗ ", BAD)
    score = "assisted " * run.report.assisted + ("no score" if run.report.score is None else f"{run.report.score:3.0f}")
    return Row(text(run.title), run, text(mark), (text((score, MUTED)),))


def result_rows(runs: Sequence[Saved | Unopened]) -> list[Row]:
    ended = [(each, each.report) for each in runs if isinstance(each, Saved) and each.report]
    if not ended:
        return [aside("No run has been finished yet.")]
    found = [(run.title, finding) for run, report in ended for finding in report.findings]
    counts = Counter(finding["failure_mode"] for _, finding in found)
    modes = [
        Row(
            text(titled(mode)),
            Mistakes(mode, [each for each in found if each[1]["failure_mode"] == mode]),
            notes=(text(*bar(counts[mode] / max(1, len(found)), "$warning", 12), (f"{counts[mode]:>4}", FACT)),),
        )
        for mode in MEANINGS
    ]
    return [aside("Mistakes by failure mode"), *modes, aside("Finished runs"), *(run_row(run) for run, _ in ended)]


def demo_rows() -> list[Row]:
    return [Row(text(titled(mode)), Demo(mode)) for mode in FOUR_MODES]


def about_rows(value: object) -> list[Row]:
    meanings = {str(mode): meaning for mode, meaning in MEANINGS.items()}
    match value:
        case Case(about):
            return [said(about["summary"]), aside(f"desk play {about['id']}")]
        case Step(scenario):
            return [said(f"{SKILLS[scenario]}.")]
        case Guide():
            return [
                said("You run a bank's funding desk: clients need money by a deadline, and lenders quote for it."),
                BLANK,
                said("The skill is to notice when the facts no longer support your plan. No finance is assumed."),
            ]
        case Demo(mode):
            return [said(meanings[mode]), said("Step through a run that makes this mistake, beside a sound one.")]
        case Mistakes(mode, found):
            each = (
                said((f"{title}, day {one['checkpoint']}: ", MUTED), plainly(one["message"]), mark="· ")
                for title, one in found
            )
            return [said((meanings[mode], "bold")), *each]
        case Saved(path, _, _, report, _):
            return [*(verdict_rows(report) if report else [said("Your draft is as you left it.")]), aside(path.name)]
        case Unopened(_, cause):
            return [said(cause)]
    return []
