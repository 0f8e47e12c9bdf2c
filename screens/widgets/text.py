"""Text for the screen. It is never read as markup, and control codes and line breaks are spelt out."""

import re
from collections.abc import Iterable
from typing import SupportsFloat

from textual.content import Content
from textual.style import Style

from engine.core.text.harmless import harmless
from engine.core.values import Cents, Day, as_date, date_words, spaced

TextPart = str | Content | tuple[str, str]

MUTED = "$foreground 62%"
FACT = "bold $text-primary"
HEADING = "bold $text-accent"
GOOD = "bold $text-success"
WARNING = "bold $text-warning"
BAD = "bold $text-error"

_INITIALS = re.compile(r"\b(?:saccr|ba cva|cds|cva|ead|hqla|lcr|mpor|mta|mtm|nica|nsfr|ois|pfe|pv|rwa)\b")
_SPELT = {"saccr": "SA-CCR", "ba cva": "BA-CVA"}
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def text(*parts: TextPart) -> Content:
    """Join plain strings, `(string, style)` pairs and finished content."""
    return Content.assemble(*map(_content, parts))


def joined(lines: Iterable[Content]) -> Content:
    return Content("\n").join(lines)


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def _content(part: TextPart) -> Content:
    if isinstance(part, tuple):
        return Content.styled(harmless(part[0]), part[1])
    return part if isinstance(part, Content) else Content(harmless(part))


def titled(name: str) -> str:
    words = _INITIALS.sub(lambda match: _SPELT.get(match[0], match[0].upper()), spaced(name))
    return words[:1].upper() + words[1:]


def prose(words: str) -> str:
    """A model's help text for people: no backticks, underscores or bars."""
    return " ".join(spaced(words).replace("`", "").replace("|", " or ").split())


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def short_money(amount: Cents) -> str:
    """Rounded for a glance, as `41.8m`. Documents show the exact figure."""
    for unit, size, places in (("bn", 10**11, 2), ("m", 10**8, 1), ("k", 10**5, 0)):
        if abs(amount) >= size:
            return f"{amount / size:,.{places}f}{unit}"
    return f"{amount / 100:.0f}"


def number_words(value: SupportsFloat) -> str:
    """A number with its thousands grouped, to two decimal places if it is large and at most six if not."""
    places = 2 if abs(float(value)) >= 1000 else 6
    return f"{float(value):,.{places}f}".rstrip("0").rstrip(".")


def short_date(moment: str) -> str:
    """`15 Jan`, with the time if there is one."""
    day, month, _, *time = date_words(moment).split()
    return " ".join((day, month, *time))


def weekday(day: Day) -> str:
    return _WEEKDAYS[as_date(day).weekday()]
