"""The line protocol: one JSON request a line in, one reply a line out."""

import json
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

from desk.protocol.operations import perform
from engine.core.errors import error_reply
from engine.core.session.session import Session
from engine.core.text.reading import MIB, Unreadable, decode, over_limit, read_json, read_message
from engine.core.text.streams import LineSplitter, splittable
from engine.core.values import Json

_EXAMPLE = 'a request is one JSON object on one line, like {"op": "packet"}'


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


def serve(session: Session, chunks: Iterable[bytes], replies: BinaryIO, encoding: str | None = None) -> None:
    """Answer each line as it arrives, until the input ends."""
    splitter = LineSplitter()
    for chunk in chain(splittable(iter(chunks), encoding), [b""]):
        for line in splitter.feed(chunk):
            replies.write(f"{as_text(reply_to(session, line))}\n".encode())
            replies.flush()
