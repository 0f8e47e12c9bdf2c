"""A grid of characters to draw a chart on."""

from collections.abc import Sequence
from itertools import groupby

from textual.content import Content

from screens.widgets.text import text

# Along, upright, and the corners: where a fall starts and ends, and where a rise does.
HEAVY, LIGHT = "━┃┓┗┛┏", "─│╮╰╯╭"


class Canvas:
    """Row 0 is the lowest. Whatever falls outside is left off, and every character must be one cell wide."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[(" ", "")] * width for _ in range(height)]

    def write(self, column: int, row: int, words: str, style: str) -> None:
        for place, character in enumerate(words, column):
            if 0 <= place < self.width and 0 <= row < self.height:
                self._cells[row][place] = character, style

    def label(self, column: int, row: int, words: str, style: str) -> bool:
        """Write only where there is room for all of it, with a gap on each side. Returns whether there was."""
        around = self._cells[row][max(0, column - 1) : column + len(words) + 1]
        if fits := 0 <= column <= self.width - len(words) and all(each == " " for each, _ in around):
            self.write(column, row, words, style)
        return fits

    def steps(self, rows: Sequence[int], pen: str, style: str) -> None:
        """A line through one row in each column."""
        along, upright, *corners = list(pen)
        for column, (before, row) in enumerate(zip([*rows[:1], *rows], rows, strict=False)):
            for between in range(min(before, row) + 1, max(before, row)):
                self.write(column, between, upright, style)
            start, end = corners[:2] if row < before else corners[2:] if row > before else (along, along)
            self.write(column, before, start, style)
            self.write(column, row, end, style)

    def line(self, row: int) -> Content:
        runs = groupby(self._cells[row], lambda cell: cell[1])
        return text(*(("".join(each for each, _ in cells), style) for style, cells in runs))
