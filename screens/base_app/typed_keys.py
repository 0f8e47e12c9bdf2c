"""Turning what a terminal or a browser sends into events, whatever it sends."""

import codecs
import re
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import XTermParser  # Textual has no public key parser.
from textual.message import Message

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class TypedKeys:
    """Textual's parser stops for good at empty input, or at a sequence with an impossible number. This reads on."""

    def __init__(self) -> None:
        self._parser, self._decoder = XTermParser(), codecs.getincrementaldecoder("utf-8")("ignore")

    def read(self, data: bytes) -> Iterator[Message]:
        for character in self._decoder.decode(data):
            try:
                found = list(self._parser.feed(character))
            except (ValueError, ArithmeticError):
                self._parser = XTermParser()
            else:
                yield from filter(_can_be_shown, found)

    def timed_out(self) -> Iterator[Message]:
        """An Escape is known to be a key of its own only once nothing has followed it."""
        yield from self._parser.tick()


def _can_be_shown(event: Message) -> bool:
    return not (isinstance(event, events.Key) and _HALF_A_CHARACTER.search(event.key + (event.character or "")))
