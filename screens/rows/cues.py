"""Rows that lead to a command, such as making the claim, and not to a document."""

from enum import Enum

from screens.widgets.rows import Row
from screens.widgets.text import MUTED, text


class Cue(Enum):
    BRIEF = "Your brief"
    CLAIM = "Make your claim"
    REPORT = "Read your report"
    WORKING = "Open the working"
    CASH = "Cash"
    OTHER_QUOTES = "Other quotes"

    @property
    def row(self) -> Row:
        return Row(text((self.value, "bold")), self, text(("▸ ", MUTED)))
