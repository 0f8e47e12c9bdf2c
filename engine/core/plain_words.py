"""A check's message as a person would say it, with titles where it has ids and words where it has codes."""

import re

from engine.core.book import Book
from engine.core.values import spaced

_UNSUPPORTED = re.compile(r"^\w+ is unsupported")
_RELATION = re.compile(r"\b([a-z_]+)\(([^()]+)\)")
_CODE = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")
# An id that is neither in brackets nor followed by them, since such a one has its title already.
_BARE_ID = re.compile(r"(?<![\w(-])[A-Z]+-\w+(?:[.-]\w+)*(?![\w-]|\.\w| \()")


def plainly(message: str, book: Book) -> str:
    told: set[str] = set()

    def titled(match: re.Match[str]) -> str:
        if (name := match[0]) in told or name not in book or book[name].title == name:
            return name
        told.add(name)
        return f"“{book[name].title}” ({name})"

    words = _UNSUPPORTED.sub("The move lacks support", message)
    words = _RELATION.sub(lambda match: f"the question “{match[1]}” on {match[2].replace(', ', ' and ')}", words)
    words = _BARE_ID.sub(titled, _CODE.sub(lambda match: spaced(match[0]), words))
    return words[:1].upper() + words[1:]
