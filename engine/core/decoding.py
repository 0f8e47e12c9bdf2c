"""The one place where bytes from outside become text."""

from typing import NamedTuple

# With every encoding that it knows to choose from, the library takes some Windows-1252 files for others.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_LINE_ENCODINGS = ["utf_8", "cp1252"]


class Decoded(NamedTuple):
    text: str
    # As Python's codecs name it, such as `utf_8` or `cp1252`.
    encoding: str


def decoded(data: bytes, *, one_line: bool = False) -> Decoded | None:
    """The text, with plain line ends, or None if the bytes are not text.

    `one_line` is for a line cut from a stream, which cannot be UTF-16. It is too short to judge by how it reads:
    two euro signs would make UTF-8 look like Windows-1252. So only its first byte is sampled.
    """
    from charset_normalizer import from_bytes  # Late, since most commands read no text file.

    steps, size, encodings = (1, 1, _LINE_ENCODINGS) if one_line else (5, 512, _ENCODINGS)
    # The usual threshold is for prose, and refuses terse JSON. A file that mentions `coding:` declares nothing.
    best = from_bytes(data, steps, size, threshold=1, cp_isolation=encodings, preemptive_behaviour=False).best()
    if best is None:
        return None
    return Decoded(str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), best.encoding)
