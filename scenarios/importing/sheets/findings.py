"""What the trainer is told about their sheets: mistakes, which stop the import, and notes, which do not."""

from types import TracebackType
from typing import NamedTuple

from engine.core.errors import DeskError
from scenarios.files.source import MAX_MISTAKES

MAX_NOTES = 100


class Spot(NamedTuple):
    """A sheet, a row of it, or a cell. Rows count from 1 and columns from 0."""

    sheet: str
    row: int | None = None
    column: int | None = None
    heading: str = ""

    def __str__(self) -> str:
        row = "" if self.row is None else f", row {self.row}"
        column = "" if self.column is None else f", column {letters(self.column)}"
        return f"{self.sheet}{row}{column}" + (f" ({self.heading[:40]})" if self.heading else "")

    def says(self, message: object) -> str:
        return f"{self}: {message}" + "." * (not str(message).endswith((".", "?")))

    def mistake(self, message: object) -> "SheetError":
        return SheetError(self.says(message))


def letters(column: int) -> str:
    """A column as a spreadsheet names it."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class SheetError(DeskError):
    """The sheets cannot be imported. Each line of the message is one mistake."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__("\n".join(mistakes))
        self.mistakes = mistakes


class Findings:
    """As a context, it records a mistake and lets the reading go on, so that one run reports many."""

    def __init__(self) -> None:
        self._notes: dict[str, None] = {}
        self._mistakes: dict[str, None] = {}

    def note(self, spot: Spot, message: str) -> None:
        self._notes[spot.says(message)] = None

    @property
    def notes(self) -> list[str]:
        more = len(self._notes) - MAX_NOTES
        return list(self._notes)[:MAX_NOTES] + [f"There are {more} more notes like these."] * (more > 0)

    @property
    def has_mistakes(self) -> bool:
        return bool(self._mistakes)

    def stop_if_wrong(self) -> None:
        if self._mistakes:
            raise SheetError(*self._mistakes)

    def __enter__(self) -> None:
        if len(self._mistakes) >= MAX_MISTAKES:
            self.stop_if_wrong()

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if isinstance(error, SheetError):
            self._mistakes |= dict.fromkeys(error.mistakes)
        return isinstance(error, SheetError)
