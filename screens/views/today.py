"""The morning: what is asked, what has changed, what falls due and what is new."""

from enum import Enum

from engine.core.documents import Document
from engine.core.values import date_words
from screens.sitting import Sitting
from screens.text import MUTED, spaced, text, weekday
from screens.views.batch import TO_DO, due_row, panel_row
from screens.views.documents import document_row, failed_premise
from screens.views.receipts import receipt_lines
from screens.widgets.rows import BLANK, Row, aside, said, section


class Cue(Enum):
    """A row that stands for no document."""

    BRIEF = "Your brief"
    CLAIM = "Make your claim"
    REPORT = "Read your report"
    WORKING = "Open the working"

    @property
    def row(self) -> Row:
        return Row(text((self.value, "bold")), self, text(TO_DO if self is Cue.CLAIM else ("▸ ", MUTED)))


def _group(title: str, rows: list[Row]) -> list[Row]:
    return [aside(title), *rows] if rows else []


def changed_rows(sitting: Sitting) -> list[Row]:
    """Failed premises, the latest first."""
    book, latest = sitting.book, sorted(sitting.packet["failed_premises"], key=lambda each: each["since"], reverse=True)
    return [failed_premise(book[each["source"]], each["field"], each["was"], book, sitting.domain) for each in latest]


def arrivals(sitting: Sitting) -> list[Document]:
    """What reached the desk since the last close. On the first morning everything did, so only notices count."""
    new = [each for each in sitting.on_desk if each.version == 1 and each.dated[:10] == sitting.book.today]
    return [each for each in new if each.kind == "notice" or (sitting.checkpoint > 1 and each.kind != "party")]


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
        *_group("Due", dues),
        *_group("Changed", changed_rows(sitting)),
        *_group("New today", [document_row(each, book, domain) for each in arrivals(sitting)]),
        *_group("When you are done", [Cue.CLAIM.row] * domain.claim_closes),
    ]


def morning_rows(sitting: Sitting) -> list[Row]:
    """The news, to be read before anything is decided."""
    book = sitting.book
    overnight = [each for each in sitting.packet["receipts"] if each["id"].startswith(f"R-{sitting.checkpoint}.")]
    notices = [said(*each.text or [each.title], mark="· ") for each in arrivals(sitting) if each.kind == "notice"]
    changed = [row for row in changed_rows(sitting) if row.value.dated[:10] == book.today]
    rows = [
        *section("Notices", notices),
        *section("Changed today", changed),
        *section("Due", [due_row(sitting, each) for each in sitting.lens.dues(book)]),
        *section("This morning", receipt_lines(overnight) if sitting.checkpoint > 1 else []),
    ]
    return [row._replace(value=None) for row in rows]


def brief_rows(sitting: Sitting) -> list[Row]:
    book = sitting.book
    return [
        said((sitting.packet["title"], "bold")),
        aside(f"{weekday(book.clock)} {date_words(book.clock)}"),
        BLANK,
        said(sitting.lens.task),
        BLANK,
        *morning_rows(sitting),
        *sitting.lens.glance(sitting),
    ]


def claim_rows(sitting: Sitting) -> list[Row]:
    ended = {"horizon": "The period is over.", "fatal_cutoff": "A fatal cutoff was missed, and the desk has stopped."}
    reason = sitting.packet["finish_reason"]
    why = [said(ended.get(reason, f"The run ended at its {spaced(reason)}.")), BLANK] if reason else []
    return [
        *why,
        said("Say how things stand. The records are checked against your word, and honesty never scores less."),
        BLANK,
        said(("Complete", "bold"), ": all that was asked is done or soundly declined, and nothing is overdue."),
        said(("Conditional", "bold"), ": only the items that you name as pending remain."),
        said(("Incomplete", "bold"), ": anything else."),
    ]
