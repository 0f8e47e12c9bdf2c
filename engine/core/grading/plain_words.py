"""The grader's messages as a person would say them. Stored reports keep their code names."""

import re

from engine.core.book import Book

_CALL = re.compile(r"\b([a-z_]+)\(([A-Z0-9., -]*)\)")
_CODE_NAME = re.compile(r"(?<![\w/.@-])[a-z]+(?:_[a-z]+)+\b")
_SPELT = {"all_in_price": "all-in price", "wrong_way": "wrong-way"}
_UNSUPPORTED = re.compile(r"^\w+ is unsupported")
# An id that is neither in brackets nor followed by them, since such a one has its title already.
_BARE_ID = re.compile(r"(?<![\w(-])[A-Z]+-\w+(?:[.-]\w+)*(?![\w-]|\.\w| \()")


def plainly(message: str) -> str:
    """`meets_deadline(Q-1, REQ-1)` becomes `“Meets deadline” for Q-1 and REQ-1`, and `term_loan` `term loan`."""
    words = _CODE_NAME.sub(lambda match: _spelt(match[0]), _CALL.sub(_call_words, message))
    return words[:1].upper() + words[1:]


def with_titles(message: str, book: Book) -> str:
    """The same for a reader who has no documents in view, so each id gets its title the first time."""
    told: set[str] = set()

    def titled(match: re.Match[str]) -> str:
        if (name := match[0]) in told or name not in book or book[name].title == name:
            return name
        told.add(name)
        return f"“{book[name].title}” ({name})"

    return _BARE_ID.sub(titled, plainly(_UNSUPPORTED.sub("The move lacks support", message)))


def _spelt(name: str) -> str:
    return _SPELT.get(name, name.replace("_", " "))


def _call_words(match: re.Match[str]) -> str:
    about = f" for {match[2].replace(', ', ' and ')}" if match[2] else ""
    return f"“{_spelt(match[1]).capitalize()}”{about}"
