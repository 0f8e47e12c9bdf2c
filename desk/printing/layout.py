"""Laying out plain text: wrapped paragraphs and aligned tables."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from engine.core.text.harmless import harmless

WIDTH = 100


def wrapped(lines: Iterable[str], indent: str = "") -> Iterator[str]:
    """Wrap each line to the page. Its first part starts with `indent`, and the rest line up under that."""
    for line in lines:
        yield from textwrap.wrap(
            harmless(line), WIDTH, initial_indent=indent, subsequent_indent=" " * len(indent), break_on_hyphens=False
        )


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [list(headings), *([harmless(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]
