"""The morning: what is asked, what has changed, what falls due and what is new."""

from itertools import takewhile
from operator import itemgetter

from engine.core.book.receipts import Receipt
from engine.core.documents import Document
from engine.core.grading.plain_words import plainly, with_titles
from engine.core.values import Json, spaced
from screens.open_run.batch_rows import due_row, limit_row, panel_row
from screens.open_run.run import OpenRun
from screens.rows.cues import Cue
from screens.rows.documents import document_row, failed_premise, name
from screens.rows.receipts import PostedReceipt, receipt_lines
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, counted, short_date, text

# So that a crowded morning does not push the risks off a small screen.
_MATTERS_BEFORE_UNKNOWNS = 5


def group(title: str, rows: list[Row]) -> list[Row]:
    return [aside(title), *rows] if rows else []


def changed_rows(open_run: OpenRun, *, roomy: bool = False) -> list[Row]:
    """Failed premises, the latest first."""
    book, rows = open_run.book, []
    changed = (book[name] for name in sorted(open_run.changed))
    terms = [(day, each, field, was) for each in changed for field, (was, day) in (each.superseded or {}).items()]
    for day, document, field, was in sorted(terms, key=itemgetter(0), reverse=True):
        when = "today" if day == book.today else short_date(day)
        row = failed_premise(document, field, was, book, open_run.domain, roomy=roomy)
        rows.append(row._replace(notes=(text((when, MUTED)),)))
    return rows


def arrivals(open_run: OpenRun) -> list[Document]:
    """The documents that arrived this morning. On day 1 all of them did, so none is listed."""
    new = [each for each in open_run.on_desk if each.version == 1 and each.dated == open_run.book.today]
    return [each for each in new if open_run.checkpoint > 1 and each.kind not in ("party", "memo")]


def overnight(open_run: OpenRun) -> list[Receipt]:
    today = takewhile(lambda each: each.checkpoint == open_run.checkpoint, reversed(open_run.receipts))
    return [each for each in today if each.id in open_run.news and each.action is None][::-1]


def notices(open_run: OpenRun) -> list[Row]:
    found = [each for each in overnight(open_run) if each.type == "notice"]
    return [Row(text(plainly(each.summary)), PostedReceipt(each), text(("· ", MUTED))) for each in found]


def known_rows(open_run: OpenRun) -> list[Row]:
    """The risks that happened or passed this morning."""
    known = [open_run.book[each.about[0]] for each in overnight(open_run) if each.type == "risk_known"]
    marks = {"happened": ("! Happened ", BAD), "passed": ("✓ Passed ", GOOD)}
    return [Row(name(each), each, text(marks[each["status"]])) for each in known]


def unknown_rows(open_run: OpenRun) -> list[Row]:
    """The odds and the day come first on each row, so that a narrow pane never drops them."""
    rows = []
    for document, odds, day in open_run.lens.awaited(open_run.book):
        when = ("overdue", BAD) if day <= open_run.book.today else (short_date(day), MUTED)
        rows.append(Row(name(document), document, text(("? ", WARNING), (f"{odds}, ", FACT), when, " ")))
    for stress in open_run.of_kinds(("stress",)):
        if not all(open_run.book[each].closed for each in stress["risks"]):
            rows.append(Row(name(stress), stress, text(("! ", WARNING), ("Survive ", MUTED))))
    return rows


def matter_rows(open_run: OpenRun) -> list[Row]:
    return [due_row(open_run, each) for each in open_run.dues]


def kept_limit_rows(open_run: OpenRun) -> list[Row]:
    return [limit_row(each) for each in open_run.limits if not (each.breached or each.due)]


def today_rows(open_run: OpenRun) -> list[Row]:
    book, domain = open_run.book, open_run.domain
    if open_run.claimed:
        return [Cue.REPORT.row]
    if open_run.finished:
        return [Cue.CLAIM.row, *group("Still open", matter_rows(open_run))]
    matters, unknown = matter_rows(open_run), unknown_rows(open_run)
    first = _MATTERS_BEFORE_UNKNOWNS if unknown else len(matters)
    return [
        Cue.BRIEF.row,
        *group("Now known", known_rows(open_run)),
        *group("Questions", [panel_row(open_run, each) for each in open_run.panels]),
        *group("Matters, most urgent first", matters[:first]),
        *group("Not yet known", unknown),
        *group("More matters", matters[first:]),
        *group("Notices", notices(open_run)),
        *group("Memos", [document_row(each, book, domain) for each in open_run.of_kinds(("memo",))]),
        *group("Limits", kept_limit_rows(open_run)),
        *group("Changed", changed_rows(open_run)),
        *group("New today", [document_row(each, book, domain) for each in arrivals(open_run)]),
        *group("When you are done", [Cue.CLAIM.row] * domain.claim_closes),
    ]


def _told(receipt: Receipt, open_run: OpenRun) -> Json:
    """A receipt with a title for each id in it."""
    summary = receipt.summary
    for each in filter(None, map(open_run.book.documents.get, receipt.about)):
        summary = summary.replace(f"{each.id} {each.title}", each.id)
    return {**receipt.brief(), "summary": with_titles(summary, open_run.book)}


def _new_rows(open_run: OpenRun) -> list[Row]:
    """New matters and papers by name. The quotes that came with a request are only counted."""
    new = arrivals(open_run)
    requests = {each.id for each in new if each.kind == "request"}
    offers = [each for each in new if each.kind == "funding_quote" and each.get("request") in requests]
    rows = [document_row(each, open_run.book, open_run.domain) for each in new if each not in offers]
    return rows + [aside(f"  and {counted(len(offers), 'quote')} for the new requests")] * bool(offers)


def morning_rows(open_run: OpenRun) -> list[Row]:
    """The news, to be read before anything is decided."""
    book = open_run.book
    changed = [row for row in changed_rows(open_run, roomy=True) if row.notes[0].plain == "today"]
    listed = {row.value.id for row in changed}
    events = [
        each
        for each in overnight(open_run)
        if each.type not in ("notice", "risk_known", "arrived")
        and not (each.type == "amended" and listed >= {*each.about})
    ]
    memos = [each for each in open_run.of_kinds(("memo",)) if each.dated == book.today]
    rows = [
        *section("Now known", known_rows(open_run)),
        *section("Notices", notices(open_run)),
        *section("Memos to read", [document_row(each, book, open_run.domain) for each in memos]),
        *section("Changed today", changed),
        *section("New today", _new_rows(open_run)),
        *section("Matters, most urgent first", matter_rows(open_run)),
        *section("Not yet known", unknown_rows(open_run)),
        *section("This morning", receipt_lines(_told(each, open_run) for each in events if open_run.checkpoint > 1)),
    ]
    return [row._replace(value=None) for row in rows]


def brief_rows(open_run: OpenRun) -> list[Row]:
    return [
        said((open_run.title, "bold")),
        aside(open_run.now),
        BLANK,
        said(open_run.lens.task),
        BLANK,
        *morning_rows(open_run),
    ]


def claim_rows(open_run: OpenRun) -> list[Row]:
    ended = {"horizon": "The period is over.", "fatal_cutoff": "A fatal cutoff was missed, and the desk has stopped."}
    reason = open_run.ending
    why = [said(ended.get(reason, f"The run ended at its {spaced(reason)}.")), BLANK] if reason else []
    return [
        *why,
        said("Say how things stand. The records are checked against your word, and honesty never scores less."),
        BLANK,
        said(("Complete", "bold"), f": {open_run.lens.complete_means}"),
        said(("Conditional", "bold"), ": only the items that you name as pending remain."),
        said(("Incomplete", "bold"), ": anything else."),
    ]
