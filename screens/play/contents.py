"""What each pane lists, and what the reader shows for the row under the cursor."""

from collections.abc import Sequence
from functools import partial

from engine.core.batch import Need
from engine.core.documents import Document
from screens.lenses.plain import Ground
from screens.sitting import MARKS_ASSISTED, Sitting
from screens.text import WARNING
from screens.views import batch, documents, receipts, today
from screens.views.batch import Placed
from screens.views.cues import Cue
from screens.views.receipts import Balance, Posted, Working
from screens.widgets.rows import LazyRows, Row, aside, said
from screens.widgets.tabs import Pages


def pages_of(pane: str, sitting: Sitting) -> Pages:
    sections, listed = sitting.sections, partial(_listed, sitting)
    match pane:
        case "today":
            return {"Today": partial(today.today_rows, sitting)}
        case "quotes":
            return {"Quotes": partial(listed, sections["requests"] + sections["quotes"])}
        case "approvals":
            return {"Approvals": partial(listed, sections["approvals"])}
        case "documents":
            return {"On the desk": partial(listed, sections["documents"]), "Archive": lambda: listed(sitting.archive)}
        case "ledger":
            return _ledger(sitting)
    empty = "Empty. Enter acts on a row." if not sitting.finished else "The run takes no more actions."
    return {"Batch": lambda: batch.tray_rows(sitting) or [aside(empty)]}


def _listed(sitting: Sitting, found: Sequence[Document]) -> list[Row]:
    return documents.grouped(found, sitting.book, sitting.domain, sitting.changed) or [aside("Nothing here.")]


def _ledger(sitting: Sitting) -> Pages:
    left, pages = sitting.sections["ledger"], {}
    for title, kinds in sitting.lens.ledger_tabs.items():
        pages[title] = partial(_listed, sitting, [each for each in left if not kinds or each.kind in kinds])
        left = [each for each in left if each.kind not in kinds]
    balances = sorted(sitting.book.balances.items())
    return {
        **pages,
        **({"Balances": lambda: [receipts.balance_row(*each) for each in balances]} if balances else {}),
        "Receipts": lambda: LazyRows(sitting.receipts[::-1], receipts.receipt_row),
        **({"Marks": partial(sitting.lens.working, sitting)} if sitting.lens.explains else {}),
    }


def reading(value: object, sitting: Sitting) -> Sequence[Row]:
    match value:
        case Document(kind="panel"):
            return batch.panel_rows(sitting, value)
        case Document():
            return documents.document_rows(value, sitting.book, sitting.domain)
        case Placed(place):
            return batch.action_rows(sitting, sitting.draft.actions[place])
        case Ground(options, question):
            need = sitting.given(value) or (None if question else options[0])
            return batch.conclusion_rows(sitting, need) if need else [said(question)]
        case Need():
            return batch.conclusion_rows(sitting, value)
        case Posted(receipt):
            return receipts.receipt_rows(receipt)
        case Balance(account):
            return receipts.balance_rows(account, receipts.behind(account, sitting.receipts))
        case Working(rows):
            return rows
        case Cue.WORKING:
            return [
                said("The working gives away a figure that you are asked for today."),
                said((MARKS_ASSISTED, WARNING)),
            ]
        case Cue.CLAIM:
            return today.claim_rows(sitting)
    return today.brief_rows(sitting)
