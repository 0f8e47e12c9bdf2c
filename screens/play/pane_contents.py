"""What each pane lists, and what the reader shows for the row under the cursor."""

from collections.abc import Sequence
from functools import partial

from engine.core.batches.batch import Need
from engine.core.book.panels import Panel
from engine.core.documents import Document
from screens.domains.lens import Ground, Route
from screens.open_run import batch_rows, today_rows
from screens.open_run.batch_rows import DraftedAction
from screens.open_run.run import MARKS_ASSISTED, OpenRun
from screens.rows import documents, receipts
from screens.rows.cues import Cue
from screens.rows.receipts import Balance, PostedReceipt, WorkingPage
from screens.widgets.rows import BLANK, LazyRows, Row, aside, said
from screens.widgets.tabs import Pages
from screens.widgets.text import WARNING


def pages_of(pane: str, open_run: OpenRun) -> Pages:
    sections, listed = open_run.sections, partial(_listed, open_run)
    match pane:
        case "today":
            return {"Today": partial(today_rows.today_rows, open_run)}
        case "quotes":
            return {"Quotes": partial(listed, sections["requests"] + sections["quotes"])}
        case "approvals":
            return {"Approvals": partial(listed, sections["approvals"])}
        case "documents":
            return _documents(open_run)
        case "ledger":
            return _ledger(open_run)
    empty = "Empty. Enter acts on a row." if not open_run.finished else "The run takes no more actions."
    return {"Batch": lambda: batch_rows.draft_rows(open_run) or [aside(empty)]}


def _listed(open_run: OpenRun, found: Sequence[Document]) -> list[Row]:
    return documents.grouped(found, open_run.book, open_run.domain, open_run.changed) or [aside("Nothing here.")]


def _documents(open_run: OpenRun) -> Pages:
    """A standing contract steps back until it changes, or a question, a bill or a quote on the desk names it."""
    papers, standing = open_run.sections["documents"], open_run.lens.standing_kinds

    def listed(*, in_play: bool) -> list[Row]:
        open_ones = (*open_run.panels, *open_run.sections["quotes"], *(each.document for each in open_run.dues))
        named = {name for each in open_ones for name in each.mentions() if open_run.book[name].kind != "party"}
        named |= open_run.changed
        return _listed(
            open_run, [each for each in papers if (each.kind not in standing or each.id in named) == in_play]
        )

    stepped_back = {"Standing": partial(listed, in_play=False)} if standing else {}
    return {
        "In play": partial(listed, in_play=True),
        **stepped_back,
        "Archive": lambda: _listed(open_run, open_run.archive),
    }


def _ledger(open_run: OpenRun) -> Pages:
    left, pages = open_run.sections["ledger"], {}
    for title, kinds in open_run.lens.ledger_tabs.items():
        if title not in open_run.lens.optional_tabs or open_run.book.live_named(*kinds):
            pages[title] = partial(_listed, open_run, [each for each in left if not kinds or each.kind in kinds])
        left = [each for each in left if each.kind not in kinds]
    balances = sorted(open_run.book.balances.items())
    return {
        **pages,
        **({"Balances": lambda: [receipts.balance_row(*each) for each in balances]} if balances else {}),
        "Receipts": lambda: LazyRows(open_run.receipts[::-1], receipts.receipt_row),
        **({"Marks": partial(open_run.lens.working, open_run)} if open_run.lens.explains else {}),
    }


def _route_rows(route: Route, open_run: OpenRun) -> list[Row]:
    """What it waits on, its own terms, and then the papers that the board points at."""
    title, *terms = reading(route.document, open_run)
    told = [said(route.remarks)] * bool(route.waits or route.also) + [said(route.note)] * bool(route.note)
    papers = filter(None, map(open_run.book.documents.get, " ".join((*route.waits, *route.also)).split()))
    return [title, *told, *terms, *(row for each in papers for row in (BLANK, *reading(each, open_run)))]


def reading(value: object, open_run: OpenRun) -> Sequence[Row]:
    match value:
        case Panel():
            return batch_rows.panel_rows(open_run, value)
        case Route():
            return _route_rows(value, open_run)
        case Cue.CASH:
            return [said("Enter opens the cash ladder."), *open_run.lens.cash_warnings(open_run)]
        case Document():
            rows = documents.document_rows(value, open_run.book, open_run.domain)
            return [rows[0], *open_run.lens.figures_on(value, open_run), *rows[1:]]
        case DraftedAction(place):
            return batch_rows.action_rows(open_run, open_run.draft.actions[place])
        case Ground(options, question, _):
            need = open_run.given(value) or (None if question else options[0])
            return batch_rows.conclusion_rows(open_run, need) if need else [said(question)]
        case Need():
            return batch_rows.conclusion_rows(open_run, value)
        case PostedReceipt(receipt):
            return receipts.receipt_rows(receipt)
        case Balance(account):
            return receipts.balance_rows(account, receipts.behind(account, open_run.receipts))
        case WorkingPage(rows):
            return rows
        case Cue.WORKING:
            return [
                said("The working gives away a figure that you are asked for today."),
                said((MARKS_ASSISTED, WARNING)),
            ]
        case Cue.CLAIM:
            return today_rows.claim_rows(open_run)
    return today_rows.brief_rows(open_run)
