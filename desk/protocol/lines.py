"""The line protocol: one JSON request a line in, one reply a line out."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from desk.protocol.operations import perform
from engine.core.errors import error_reply
from engine.core.reading import MIB, Unreadable, decode, over_limit, read_json, read_message
from engine.core.session import Session
from engine.core.values import Json

CHUNK_BYTES = 64 * 1024
_EXAMPLE = 'a request is one JSON object on one line, like {"op": "packet"}'
_STARTS = [mark + first for mark in ("", "\ufeff") for first in "{ \r\n"]


class LineSplitter:
    """Whole lines from bytes as they arrive. Of a line over the limit, only enough is kept to refuse it."""

    def __init__(self) -> None:
        self._line = bytearray()

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """The lines that this chunk completes, blank ones left out. An empty chunk is the end of the input."""
        *ended, rest = (chunk or b"\n").split(b"\n")
        for piece in ended:
            self._keep(piece)
            line = bytes(self._line).removesuffix(b"\r")
            self._line.clear()
            if len(line) > MIB or line.removeprefix(codecs.BOM_UTF8).strip():
                yield line
        self._keep(rest)

    def _keep(self, piece: bytes) -> None:
        self._line += piece[: MIB + 2 - len(self._line)]


def reply_to(session: Session, line: bytes) -> Json:
    """`{"ok": true, "result"}` or `{"ok": false, "error"}`. A rejected batch is a result."""
    try:
        request = _request(line)
    except Unreadable as error:
        return enveloped(error_reply(error.code, str(error)))
    return enveloped(perform(session, request.pop("op"), request))


def enveloped(answer: Json) -> Json:
    return {"ok": False, **answer} if "error" in answer else {"ok": True, "result": answer}


def _request(line: bytes) -> Json:
    if len(line) > MIB:
        raise over_limit("1 MiB")
    try:
        request = read_json(decode(line))
    except json.JSONDecodeError as error:
        raise Unreadable(f"not valid JSON ({error.msg}, column {error.colno}); {_EXAMPLE}") from None
    if not isinstance(request, dict):
        raise Unreadable(_EXAMPLE)
    read_message(request)  # For its limit on nesting.
    if "op" not in request:
        raise Unreadable(f"'op' is required; {_EXAMPLE}", code="missing_field")
    return request


def as_text(reply: Json) -> str:
    """One line of ASCII."""
    return json.dumps(reply, separators=(",", ":"))


def serve(session: Session, chunks: Iterable[bytes], replies: BinaryIO) -> None:
    """Answer each line as it arrives, until the input ends."""
    splitter = LineSplitter()
    for chunk in chain(_as_utf8(iter(chunks)), [b""]):
        for line in splitter.feed(chunk):
            replies.write(f"{as_text(reply_to(session, line))}\n".encode())
            replies.flush()


def _as_utf8(chunks: Iterator[bytes]) -> Iterable[bytes]:
    """A file of requests saved as UTF-16 cannot be split into lines until it is decoded."""
    head = b""
    while len(head) < 4 and b"\n" not in head and (chunk := next(chunks, b"")):
        head += chunk
    whole = chain([head], chunks)
    for encoding in ("utf-16-le", "utf-16-be"):
        if any(head.startswith(start.encode(encoding)) for start in _STARTS):
            return (text.encode() for text in codecs.iterdecode(whole, encoding, "replace"))
    return whole
