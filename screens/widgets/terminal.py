"""Terminals that are too small, or that cannot draw beyond ASCII."""

import os
import sys
from typing import Any

from rich.segment import Segment
from textual.app import ComposeResult
from textual.color import Color
from textual.filter import LineFilter
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

LEAST_WIDTH, LEAST_HEIGHT = 60, 18
WIDTHS, HEIGHTS = [(0, "-narrow"), (120, "-wide")], [(0, "-short"), (36, "-tall")]

_LOOKALIKES = {
    "-": "─▔▁╌—",
    "=": "━═▓",
    "|": "│┃▏▕▎▊╎",
    "+": "╭╮╰╯┌┐└┘┏┓┗┛├┤┬┴┼✓",
    ">": "▌→▸▾»",
    '"': "“”",
    "<": "←◂",
    "#": "█▇▆▅▄▃▂▀▐",
    "*": "●•",
    "o": "○",
    "x": "✗",
    ".": "…·░",
    ":": "▒",
    "^": "↑",
    "v": "↓",
}
_TO_ASCII = {ord(each): plain for plain, drawn in _LOOKALIKES.items() for each in drawn}
_TO_ASCII |= dict.fromkeys(range(0x2801, 0x2900), "*") | {0x2800: " "}


def fit(screen: Screen[Any]) -> None:
    """Give a screen its size classes before its first frame. Textual does so after it, and draws twice."""
    for steps, size in zip((WIDTHS, HEIGHTS), screen.app.size, strict=True):
        screen.add_class([name for least, name in steps if size >= least][-1], update=False)
    screen.app.stylesheet.apply(screen)


def ascii_only() -> bool:
    encoding = getattr(sys.__stdout__, "encoding", None) or "utf-8"
    return os.environ.get("LC_ALL") in ("C", "POSIX") or not encoding.lower().startswith("utf")


class AsciiFilter(LineFilter):
    """Draws borders, marks and bars with plain characters."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(words.translate(_TO_ASCII), style, control) for words, style, control in segments]


class TooSmall(ModalScreen[None]):
    DEFAULT_CSS = """
    TooSmall {
        background: $background; overflow: hidden; align: center middle;
        & > Static { text-align: center; text-overflow: ellipsis; }
    }
    """

    def compose(self) -> ComposeResult:
        yield Static(f"Too small\nMake the window at least {LEAST_WIDTH} by {LEAST_HEIGHT}.")
