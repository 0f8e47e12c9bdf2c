"""The one place where bytes from outside become text."""

from math import inf
from typing import NamedTuple

# With every encoding that it knows to choose from, the library takes some Windows-1252 files for others.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
# Text in these always holds a nil byte, and text in the others only if it has a byte order mark.
_WIDE = ["utf_16_le", "utf_16_be", "utf_32"]


class Decoded(NamedTuple):
    text: str
    # As Python's codecs name it, such as `utf_8` or `cp1252`.
    encoding: str


def decoded(data: bytes) -> Decoded | None:
    """The text, with plain line ends, or None if the bytes are not text."""
    from charset_normalizer import from_bytes  # Late, since most commands read no text file.

    wide = _WIDE * (b"\0" in data)
    # The usual threshold is for prose, and refuses terse JSON. A file that mentions `coding:` declares nothing.
    fitting = from_bytes(data, threshold=inf, cp_isolation=_ENCODINGS + wide, preemptive_behaviour=False)
    # The library ranks by how a text reads, and two euro signs would make UTF-8 look like Windows-1252.
    best = fitting.best() if wide else min(fitting, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if best is None:
        return None
    return Decoded(str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), best.encoding)
