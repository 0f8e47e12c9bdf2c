"""Messages from a stream of bytes, one a line. No stream is held whole, however long it is."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedIOBase
from itertools import chain

import webencodings  # type: ignore[import-untyped]

from engine.core.text.reading import MIB, Unreadable, decode, encoding_named, over_limit, read_json

CHUNK_BYTES = 64 * 1024
# How much input may pass without a message in it before the stream is taken to be endless.
MAX_SKIPPED = 64 * MIB
_NOT_A_MESSAGE = re.compile(rb"|```\w*|//.*")


class LineSplitter:
    """Whole lines from bytes as they arrive. A line over the limit is given at once, cut short, to be refused."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._skipping = False

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """The lines that this chunk completes, blank ones left out. An empty chunk is the end of the input."""
        *ended, rest = re.split(rb"\n(?:\s*\n)?", chunk or b"\n")
        for piece in ended:
            yield from self._keep(piece)
            line = bytes(self._line).removesuffix(b"\r")
            self._line.clear()
            self._skipping = False
            if len(line) > MIB or line.removeprefix(codecs.BOM_UTF8).strip():
                yield line
        yield from self._keep(rest)

    def _keep(self, piece: bytes) -> Iterator[bytes]:
        if not self._skipping:
            self._line += piece[: MIB + 2 - len(self._line)]
        if len(self._line) == MIB + 2:
            line, self._line, self._skipping = bytes(self._line), bytearray(), True
            yield line


def splittable(chunks: Iterator[bytes], encoding: str | None = None) -> Iterable[bytes]:
    """The same stream in UTF-8. In UTF-16, a line feed's byte may be half of a letter."""
    named, head = encoding_named(encoding), b""
    # A program waits for the reply to its first line, so nothing past that line can be waited for.
    while len(head) < len(codecs.BOM_UTF8) and b"\n" not in head and (chunk := next(chunks, b"")):
        head += chunk
    whole = chain([head], chunks)
    if webencodings.decode(head[: len(codecs.BOM_UTF8)], named)[1] is webencodings.UTF8:
        return whole
    return (text.encode() for text in webencodings.iter_decode(whole, named, "backslashreplace")[0])


def message_lines(stream: BufferedIOBase, encoding: str | None = None) -> Iterator[bytes]:
    """Each line but blanks, code fences and comments, as it arrives. Raises Unreadable if none ever does."""
    splitter, skipped = LineSplitter(), 0
    for chunk in chain(splittable(iter(lambda: stream.read1(CHUNK_BYTES), b""), encoding), [b""]):
        skipped += len(chunk)
        for line in splitter.feed(chunk):
            for each in [line] if len(line) > MIB else line.splitlines():
                if len(each) > MIB or not _NOT_A_MESSAGE.fullmatch(each.removeprefix(codecs.BOM_UTF8).strip()):
                    skipped = 0
                    yield each
        if skipped > MAX_SKIPPED:
            raise over_limit(f"{MAX_SKIPPED // MIB} MiB without a request; each is one line of at most 1 MiB")


def listed_messages(stream: BufferedIOBase, encoding: str | None = None) -> Iterator[object]:
    """One message a line, or those of a file that is a single JSON list or object laid out over many."""
    if stream.seekable():
        start = stream.tell()
        with suppress(Unreadable, json.JSONDecodeError):
            if len(data := stream.read(MIB + 1)) <= MIB and (text := decode(data, encoding).strip()).count("\n"):
                whole = read_json(text)
                return iter(whole if isinstance(whole, list) else [whole])
        stream.seek(start)
    return message_lines(stream, encoding)
