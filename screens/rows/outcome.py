"""The result of a submission or a dry run, as rows of text."""

import re

from engine.core.grading.plain_words import plainly
from engine.core.values import Json, spaced
from screens.rows.receipts import receipt_lines
from screens.widgets.rows import BLANK, Row, said, section
from screens.widgets.text import BAD, GOOD, WARNING

# Receipts that only say that nothing happened, and would push the next morning's news below the fold.
_EMPTY = ("held", "day_closed")
_STATUSES = {
    "accepted": ("✓ Accepted", GOOD),
    "recorded": ("✓ Recorded", GOOD),
    "well_formed": ("✓ Well formed", GOOD),
    "duplicate": ("This batch was accepted before, so nothing more happened.", WARNING),
    "stopped": ("✗ Stopped at a fatal cutoff", BAD),
    "rejected": ("✗ Rejected. Nothing was traded or paid.", BAD),
}


def _place(path: str) -> str:
    """`actions[0].quote` as `Action 1, quote: `."""
    words = re.sub(r"s?\[(\d+)\]", lambda match: f" {int(match[1]) + 1}", path).replace(".", ", ")
    return f"{spaced(words).capitalize()}: " if words else ""


def outcome_rows(result: Json, *, dry: bool = False) -> list[Row]:
    errors = [
        said((_place(each["path"]), "bold"), plainly(each["message"]), mark=("✗ ", BAD)) for each in result["errors"]
    ]
    if any(each["kind"] == "control" for each in result["errors"]):
        counts = "would count" if dry else "counts"
        errors += [BLANK, said((f"Being stopped by the bank's controls {counts} as a violation.", WARNING))]
    return [
        said("If you sent it: " * dry, _STATUSES[result["status"]]),
        BLANK,
        *section("Why", errors),
        *section("Receipts", receipt_lines(each for each in result["receipts"] if each["type"] not in _EMPTY)),
    ]
