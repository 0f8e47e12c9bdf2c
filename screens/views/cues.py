"""Rows that stand for no document."""

from enum import Enum

from screens.text import MUTED, text
from screens.widgets.rows import Row


class Cue(Enum):
    BRIEF = "Your brief"
    CLAIM = "Make your claim"
    REPORT = "Read your report"
    WORKING = "Open the working"

    @property
    def row(self) -> Row:
        return Row(text((self.value, "bold")), self, text(("▸ ", MUTED)))
