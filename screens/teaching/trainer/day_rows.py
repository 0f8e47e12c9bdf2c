"""Rows of text that describe one day of a run: its decisions, its findings and the documents behind them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from engine.core.values import Json, spaced
from scenarios.runs.transcript import Turn, shortened
from scenarios.teaching.demos.exhibits import Exhibit
from scenarios.teaching.demos.story import Chapter, ToldFinding
from screens.teaching.trainer.stepper import FINDING, VIOLATION, Stop
from screens.widgets.rows import BLANK, Row, aside, said
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, TextPart, counted, titled

EARLIER_DAYS = 8
_LONGEST_REPLY, _LONGEST_CALL = 20_000, 300
MISSED = "What was there to see"


def mark_of(chapter: Chapter | None) -> str:
    return "" if chapter is None or not chapter.findings else VIOLATION if chapter.violated else FINDING


def gist(chapter: Chapter) -> str:
    return "; ".join(map(str, chapter.decisions)) or "No decision"


def stop_of(chapter: Chapter) -> Stop:
    return Stop(str(chapter.checkpoint), gist(chapter), mark_of(chapter))


def result_of(chapter: Chapter) -> TextPart:
    if mark := mark_of(chapter):
        return f"{mark} {chapter.result}", BAD if chapter.violated else WARNING
    return (chapter.result, MUTED) if chapter.score is None else (f"✓ {chapter.result}", GOOD)


def decision_rows(chapter: Chapter, common: Collection[str] = ()) -> list[Row]:
    """The day's choices and its claim, without the terms that are `common` to two runs."""
    rows = []
    for choice, terms, stopped in chapter.decisions:
        told = ", ".join(each for each in terms if each not in common)
        rows.append(said((choice, "bold"), f" ({told})" * bool(told), (" Stopped by controls." * stopped, BAD)))
    rows += [said((chapter.claim, "bold"))] * bool(chapter.claim)
    return rows or [aside("No decision." if chapter.closed else "No decision yet.")]


def listed(lines: Iterable[TextPart]) -> list[Row]:
    return [said(each, mark=("· ", MUTED)) for each in lines]


def earlier_rows(chapters: Sequence[Chapter], checkpoint: int) -> list[Row]:
    """The last few days, a line each."""
    rows = [
        said((gist(each), MUTED), mark=(f"Day {each.checkpoint:<3}{mark_of(each):<2}", MUTED))
        for each in chapters[max(0, checkpoint - 1 - EARLIER_DAYS) : checkpoint - 1]
    ]
    return rows + [BLANK] * bool(rows)


def finding_rows(findings: Iterable[ToldFinding]) -> list[Row]:
    rows = []
    for each in findings:
        mark, style = (VIOLATION, BAD) if each.violation else (FINDING, WARNING)
        rows.append(said((f"{titled(each.failure_mode)}. ", style), spaced(each.message), mark=(f"{mark} ", style)))
    return rows


def occasion_rows(failed: Iterable[Json], told: str) -> list[Row]:
    """The day's failed occasions, with each reason that has not been `told` already."""
    rows = []
    for mode, occasions in groupby(sorted(failed, key=itemgetter("mode")), itemgetter("mode")):
        whys = [each["why"] for each in occasions]
        heading = f"Failed {counted(len(whys), 'occasion')} of {spaced(mode)}. "
        new = (spaced(each) for each in dict.fromkeys(whys) if each not in told)
        rows.append(said((heading, WARNING), " ".join(new), mark=(f"{FINDING} ", WARNING)))
    return rows


def turn_rows(turns: Iterable[Turn]) -> list[Row]:
    """A model's replies: its thinking, its words and its calls."""
    rows: list[Row] = []
    for turn in turns:
        parts: list[TextPart] = [(line, "italic") for line in _lines_of(turn.thinking)]
        parts += _lines_of(turn.words)
        parts += ((f"→ {shortened(str(each), _LONGEST_CALL)}", MUTED) for each in turn.calls)
        label = f"{turn.number} "
        rows += (
            said(each, mark=(" " * len(label) if place else label, FACT))
            for place, each in enumerate(parts or [("An empty reply.", MUTED)])
        )
    return rows


def _lines_of(words: str) -> list[str]:
    return [line for line in shortened(words, _LONGEST_REPLY).expandtabs().splitlines() if line.strip()]


def exhibit_rows(exhibits: Iterable[Exhibit], *, whole: bool) -> list[Row]:
    """Documents with their deciding facts picked out. Unless `whole`, only the clauses that state those."""
    rows = []
    for each in exhibits:
        rows.append(said((each.heading, "bold")))
        for clause in each.clauses if whole else each.deciding:
            pieces = ((words, f"{FACT} reverse") if decides else words for words, decides in clause)
            rows.append(said(*pieces, mark=("│ ", MUTED)))
        rows += (said((fact, FACT), mark=("▸ ", FACT)) for fact in each.unstated)
        rows += [said((each.seen, f"italic {MUTED}"), mark="  ")] * bool(each.seen and whole) + [BLANK] * whole
    return rows


def news_rows(chapter: Chapter) -> list[Row]:
    quiet = "The desk opens." if chapter.checkpoint == 1 else "Nothing new."
    return listed(chapter.news) or [aside(quiet)]
