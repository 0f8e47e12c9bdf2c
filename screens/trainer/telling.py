"""A run's days as rows."""

from collections.abc import Iterable, Sequence

from scenarios.demos.exhibits import Exhibit
from scenarios.demos.story import Chapter, Finding
from screens.text import BAD, FACT, GOOD, MUTED, WARNING, Part, titled
from screens.trainer.walk import FINDING, VIOLATION, Pane, Stop
from screens.widgets.rows import BLANK, Row, aside, said

EARLIER_DAYS = 8


def mark_of(chapter: Chapter | None) -> str:
    return "" if chapter is None or not chapter.findings else VIOLATION if chapter.violated else FINDING


def gist(chapter: Chapter) -> str:
    return "; ".join(map(str, chapter.decisions)) or "No decision"


def stop_of(chapter: Chapter) -> Stop:
    return Stop(str(chapter.checkpoint), gist(chapter), mark_of(chapter))


def result_of(chapter: Chapter) -> Part:
    if mark := mark_of(chapter):
        return f"{mark} {chapter.result}", BAD if chapter.violated else WARNING
    return (chapter.result, MUTED) if chapter.score is None else (f"✓ {chapter.result}", GOOD)


def deed_rows(chapter: Chapter) -> list[Row]:
    """What was decided, what the bank turned back, and what came of the rest."""
    rows = [said((str(each), BAD if each.stopped else "bold")) for each in chapter.decisions]
    rows += (said((f"Rejected: {each}", WARNING), mark=("· ", MUTED)) for each in dict.fromkeys(chapter.rejections))
    rows += (said(each, mark=("· ", MUTED)) for each in chapter.outcomes)
    if chapter.claim:
        rows.append(said((chapter.claim, "bold")))
    return rows or [aside("No decision." if chapter.closed else "No decision yet.")]


def earlier_rows(chapters: Sequence[Chapter], checkpoint: int) -> list[Row]:
    """The last few days, a line each."""
    return [
        said((gist(each), MUTED), mark=(f"Day {each.checkpoint:<3}{mark_of(each):<2}", MUTED))
        for each in chapters[max(0, checkpoint - 1 - EARLIER_DAYS) : checkpoint - 1]
    ]


def finding_rows(findings: Iterable[Finding]) -> list[Row]:
    rows = []
    for each in findings:
        mark, style = (VIOLATION, BAD) if each.violation else (FINDING, WARNING)
        rows.append(said((f"{titled(each.failure_mode)}. ", style), each.message, mark=(f"{mark} ", style)))
    return rows


def exhibit_rows(exhibits: Iterable[Exhibit], *, whole: bool) -> list[Row]:
    """Each document once, its deciding facts picked out. Unless `whole`, only the clauses that state them."""
    rows, shown = [], set()
    for each in exhibits:
        if (key := (each.heading, *each.facts)) in shown:
            continue
        shown.add(key)
        rows.append(said((each.heading, "bold"), (f"  {each.seen}", f"italic {MUTED}")))
        deciding = [clause for clause in each.clauses if any(piece.decides for piece in clause)]
        for clause in each.clauses if whole or not each.facts else deciding:
            pieces = ((words, f"{FACT} reverse") if decides else words for words, decides in clause)
            rows.append(said(*pieces, mark=("│ ", MUTED)))
        rows += (
            said((fact, FACT), mark=("▸ ", FACT)) for fact in each.facts if whole or not deciding or "(was" in fact
        )
        rows += [BLANK] * whole
    return rows


def news_rows(chapter: Chapter) -> list[Row]:
    quiet = "The desk opens." if chapter.checkpoint == 1 else "Nothing new."
    return [said(each, mark=("· ", MUTED)) for each in chapter.news] or [aside(quiet)]


def missed_pane(findings: Sequence[Finding], *, whole: bool) -> Pane | None:
    """The documents behind the findings, the first one's first."""
    rows = exhibit_rows((each for finding in findings for each in finding.exhibits), whole=whole)
    return Pane("What was there to see", rows) if rows else None
