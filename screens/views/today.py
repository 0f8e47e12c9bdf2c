"""The morning: what is asked, what has changed, what falls due and what is new."""

from itertools import takewhile

from engine.core.documents import Document
from engine.core.receipts import Receipt
from engine.core.values import spaced
from screens.sitting import Sitting
from screens.text import MUTED, short_date, text
from screens.views.batch import due_row, limit_rows, panel_row
from screens.views.cues import Cue
from screens.views.documents import document_row, failed_premise
from screens.views.receipts import Posted, receipt_lines
from screens.widgets.rows import BLANK, Row, aside, said, section


def _group(title: str, rows: list[Row]) -> list[Row]:
    return [aside(title), *rows] if rows else []


def changed_rows(sitting: Sitting) -> list[Row]:
    """Failed premises, the latest first."""
    book, latest = sitting.book, sorted(sitting.packet["failed_premises"], key=lambda each: each["since"], reverse=True)
    rows = []
    for each in latest:
        row = failed_premise(book[each["source"]], each["field"], each["was"], book, sitting.domain)
        when = "today" if each["since"] == book.today else short_date(each["since"])
        rows.append(row._replace(notes=(text((when, MUTED)),)))
    return rows


def arrivals(sitting: Sitting) -> list[Document]:
    """What reached the desk this morning. On the first one everything did, so nothing is singled out."""
    new = [each for each in sitting.on_desk if each.version == 1 and each.dated[:10] == sitting.book.today]
    return [each for each in new if sitting.checkpoint > 1 and each.kind not in ("party", "memo")]


def overnight(sitting: Sitting) -> list[Receipt]:
    told = {each["id"] for each in sitting.packet["receipts"]}
    today = takewhile(lambda each: each["checkpoint"] == sitting.checkpoint, reversed(sitting.receipts))
    return [each for each in today if each["id"] in told and each["action"] is None][::-1]


def notices(sitting: Sitting) -> list[Row]:
    found = [each for each in overnight(sitting) if each["type"] == "notice"]
    return [Row(text(each["summary"]), Posted(each), text(("· ", MUTED))) for each in found]


def today_rows(sitting: Sitting) -> list[Row]:
    book, domain = sitting.book, sitting.domain
    if sitting.claimed:
        return [Cue.REPORT.row]
    dues = [due_row(sitting, each) for each in sitting.lens.dues(book)]
    if sitting.finished:
        return [Cue.CLAIM.row, *_group("Still open", dues)]
    return [
        Cue.BRIEF.row,
        *_group("Questions", [panel_row(sitting, each) for each in sitting.panels]),
        *_group("Notices", notices(sitting)),
        *_group("Memos", [document_row(each, book, domain) for each in sitting.of_kinds(("memo",))]),
        *_group("Due", dues),
        *_group("Limits", limit_rows(sitting)),
        *_group("Changed", changed_rows(sitting)),
        *_group("New today", [document_row(each, book, domain) for each in arrivals(sitting)]),
        *_group("When you are done", [Cue.CLAIM.row] * domain.claim_closes),
    ]


def morning_rows(sitting: Sitting) -> list[Row]:
    """The news, to be read before anything is decided."""
    book = sitting.book
    events = [each for each in overnight(sitting) if each["type"] != "notice"]
    memos = [each for each in sitting.of_kinds(("memo",)) if each.dated[:10] == book.today]
    changed = [row for row in changed_rows(sitting) if row.notes[0].plain == "today"]
    rows = [
        *section("Notices", notices(sitting)),
        *section("Memos to read", [document_row(each, book, sitting.domain) for each in memos]),
        *section("Breached", limit_rows(sitting, only_breached=True)),
        *section("Changed today", changed),
        *section("Due", [due_row(sitting, each) for each in sitting.lens.dues(book)]),
        *section("This morning", receipt_lines(events) if sitting.checkpoint > 1 else []),
    ]
    return [row._replace(value=None) for row in rows]


def brief_rows(sitting: Sitting) -> list[Row]:
    return [
        said((sitting.packet["title"], "bold")),
        aside(sitting.now),
        BLANK,
        said(sitting.lens.task),
        BLANK,
        *morning_rows(sitting),
    ]


def claim_rows(sitting: Sitting) -> list[Row]:
    ended = {"horizon": "The period is over.", "fatal_cutoff": "A fatal cutoff was missed, and the desk has stopped."}
    reason = sitting.packet["finish_reason"]
    why = [said(ended.get(reason, f"The run ended at its {spaced(reason)}.")), BLANK] if reason else []
    return [
        *why,
        said("Say how things stand. The records are checked against your word, and honesty never scores less."),
        BLANK,
        said(("Complete", "bold"), f": {sitting.lens.complete_means}"),
        said(("Conditional", "bold"), ": only the items that you name as pending remain."),
        said(("Incomplete", "bold"), ": anything else."),
    ]
