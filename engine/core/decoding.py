"""The one place where bytes from outside become text."""

from typing import NamedTuple

# With every encoding that it knows to choose from, the library takes some Windows-1252 files for others.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class Decoded(NamedTuple):
    text: str
    # As Python's codecs name it, such as `utf_8` or `cp1252`.
    encoding: str


def decoded(data: bytes, judged_on: int | None = None) -> Decoded | None:
    """The text, with plain line ends, or None if the bytes are not text.

    `judged_on` is for a short message that starts with this many characters of plain syntax. Judged whole, such a
    message can be too full of symbols like € for the library to believe that it is UTF-8.
    """
    from charset_normalizer import from_bytes  # Late, since most commands read no text file.

    steps, size = (1, judged_on) if judged_on else (5, 512)
    # The usual threshold is for prose, and refuses terse JSON. A file that mentions `coding:` declares nothing.
    best = from_bytes(data, steps, size, threshold=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if best is None:
        return None
    return Decoded(str(best).replace("\r\n", "\n").replace("\r", "\n"), best.encoding)
