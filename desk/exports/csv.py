"""The journal as CSV, one row for each line of each entry."""

import csv
import io
import re

from desk.exports.journal import entries, one_line
from engine.core.session.play import Play

COLUMNS = "date time checkpoint entry receipt type account debit credit currency about summary"

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA = re.compile(r"(^|;)(?=[ \"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def render(play: Play) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS.split())
    for number, (receipt, currency, lines) in enumerate(entries(play), 1):
        source = (*receipt.at.split("T"), receipt.checkpoint, number, receipt.id, receipt.type)
        words = as_text(" ".join(receipt.about)), as_text(receipt.summary)
        for account, amount in lines:
            debit, credit = ("", amount[1:]) if amount.startswith("-") else (amount, "")
            writer.writerow((*source, as_text(account), debit, credit, currency, *words))
    return text.getvalue()


def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading a cell as a formula."""
    return _FORMULA.sub(r"\1'", one_line(cell))
