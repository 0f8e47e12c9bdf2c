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
from screens.rows.report import bar, verdict_rows
from screens.teaching.progress import SKILLS, Best, steps
from screens.widgets.rows import BLANK, Row, aside, said
from screens.widgets.text import BAD, FACT, GOOD, MUTED, counted, text, titled

# A scenario of this many days or more is a full book.
FULL_BOOK_DAYS = 10


class ListedScenario(NamedTuple):
    id: str
    title: str
    summary: str
    checkpoints: int
    generated: bool
    # Whether a seed changes it.
    seeded: bool


class PathStep(NamedTuple):
    """A scenario on the path."""

    scenario: str


class GuidedDrill(NamedTuple):
    scenario: str = "pending-approval"


class ListedDemo(NamedTuple):
    mode: str


class Mistakes(NamedTuple):
    mode: str
    found: list[tuple[str, Json]]


class SavedRun(NamedTuple):
    path: Path
    title: str
    day: str
    # Only once the claim is in.
    report: Report | None
    scenario: str


class UnreadableRun(NamedTuple):
    path: Path
    cause: str


def cases() -> list[ListedScenario]:
    found = []
    for name in every_id():
        with suppress(DeskError):  # `desk check` says what is wrong with one that has been edited.
            about = describe(load(name))
            found.append(ListedScenario._make(about[field] for field in ListedScenario._fields))
    order = {name: place for place, name in enumerate(SKILLS)}
    return sorted(found, key=lambda each: (order.get(each.id, len(order)), each.id))


def saved_runs(most: int) -> list[SavedRun | UnreadableRun]:
    """The latest first."""
    try:
        paths = sorted(runs_folder().glob("*.desk"), key=lambda path: path.lstat().st_mtime, reverse=True)
    except OSError:
        return []
    return [_opened(path) for path in paths[:most]]


def _opened(path: Path) -> SavedRun | UnreadableRun:
    try:
        run = resume(path)
        state = play_of(run).state
        day = "to claim" if state.finished else f"day {state.book.checkpoint}/{len(state.draw['days'])}"
        day = "assisted, " * state.assisted + day
        return SavedRun(path, state.draw["title"], day, run.grade() if state.claimed else None, state.draw["scenario"])
    except DeskError as error:
        return UnreadableRun(path, str(error))


def case_rows(found: Sequence[ListedScenario], *, full: bool) -> list[Row]:
    return [
        Row(text(each.title), each, notes=(text((counted(each.checkpoints, "day").ljust(7), MUTED)),))
        for each in found
        if (each.checkpoints >= FULL_BOOK_DAYS or each.generated) == full
    ]


def path_rows(found: Sequence[ListedScenario], bests: Mapping[str, Best]) -> list[Row]:
    """Two lines to a step. Its title and length are filled in once the scenarios have been read."""
    about, rows = {each.id: each for each in found}, []
    for name in steps():
        case, best = about.get(name), bests.get(name)
        mark = ("✓ ", GOOD) if best and best.qualified else ("○ ", MUTED)
        result = _best_words(best) if best else ""
        length = counted(case.checkpoints, "day") if case else ""
        rows += [
            Row(text((SKILLS[name], "bold")), PathStep(name), text(mark), (text((length, MUTED)),)),
            Row(text((case.title if case else "", MUTED)), mark=text("  "), notes=(text((result, FACT)),)),
        ]
    return rows


def _best_words(best: Best) -> str:
    figure = f"score {best.score:.0f}" if best.mark is None else f"mark {best.mark:.0f}"
    return f"best {figure}{', assisted' * (not best.unassisted)}"


def run_row(run: SavedRun | UnreadableRun) -> Row:
    if isinstance(run, UnreadableRun):
        return Row(text(run.path.name), run, text(("! ", BAD)))
    if run.report is None:
        return Row(
            text(run.title, (f" {run.path.stem.rpartition('-')[2]}", MUTED)), run, notes=(text((run.day, MUTED)),)
        )
    mark = ("✓ ", GOOD) if run.report.qualified else ("✗ ", BAD)
    score = "assisted " * run.report.assisted + ("no mark" if run.report.score is None else f"{run.report.mark:3.0f}")
    return Row(text(run.title), run, text(mark), (text((score, MUTED)),))


def result_rows(runs: Sequence[SavedRun | UnreadableRun]) -> list[Row]:
    ended = [(each, each.report) for each in runs if isinstance(each, SavedRun) and each.report]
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
    return [Row(text(titled(mode)), ListedDemo(mode)) for mode in FOUR_MODES]


def about_rows(value: object) -> list[Row]:
    meanings = {str(mode): meaning for mode, meaning in MEANINGS.items()}
    match value:
        case ListedScenario():
            return [said(value.summary), aside(f"desk play {value.id}")]
        case PathStep(scenario):
            return [said(f"{SKILLS[scenario]}.")]
        case GuidedDrill():
            return [
                said("You run a bank's funding desk: clients need money by a deadline, and lenders quote for it."),
                BLANK,
                said("The skill is to notice when the facts no longer support your plan. No finance is assumed."),
            ]
        case ListedDemo(mode):
            return [said(meanings[mode]), said("Step through a run that makes this mistake, beside a sound one.")]
        case Mistakes(mode, found):
            each = (
                said((f"{title}, day {one['checkpoint']}: ", MUTED), plainly(one["message"]), mark="· ")
                for title, one in found
            )
            return [said((meanings[mode], "bold")), *each]
        case SavedRun(path, _, _, report, _):
            return [*(verdict_rows(report) if report else [said("Your draft is as you left it.")]), aside(path.name)]
        case UnreadableRun(_, cause):
            return [said(cause)]
    return []
