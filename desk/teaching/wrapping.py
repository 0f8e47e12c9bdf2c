"""Long lines, broken for a page."""

import textwrap
from collections.abc import Iterable, Iterator

WIDTH = 100


def wrapped(lines: Iterable[str], indent: str = "") -> Iterator[str]:
    """Each line starts with `indent`, and hangs from it."""
    for line in lines:
        yield from textwrap.wrap(
            line, WIDTH, initial_indent=indent, subsequent_indent=" " * len(indent), break_on_hyphens=False
        )
