"""Bytes from outside become the text that was meant, and that text cannot steer a display."""

import io
import json

import pytest

import desk
from desk.protocol.lines import serve
from engine.core.text import streams
from engine.core.text.decoding import decoded
from engine.core.text.harmless import harmless
from engine.core.text.reading import MIB, Unreadable, decode
from engine.core.text.streams import message_lines

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
PHRASES = [
    "plain",
    "Zoë",
    "Société Générale",
    "€5m",
    "“quoted” — so…",
    "½ ÷ ±",
    "coding: latin-1 é",
    "日本語",
    "Łódź 😀",
]
SHAPES = [
    '{{"parent": "9f8e7d6c5b4a3928", "claim": {{"status": "complete", "message": "{}"}}}}',
    "# {}\nparent: 9f8e7d6c5b4a3928\nactions:\n  - type: hold\n",
]


def saved(text, encoding):
    return text.encode(encoding, "ignore")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    for text in (shape.format(phrase) for shape in SHAPES for phrase in PHRASES):
        assert decode(saved(text.replace("\n", "\r\n"), encoding)) == saved(text, encoding).decode(encoding)


@pytest.mark.parametrize("notes", ["€5m €6m", "Zoë €5m", "£ ½ ± →", "é"])
def test_a_short_request_full_of_symbols_is_still_utf8(notes):
    replies = io.BytesIO()
    serve(desk.start("base-book").session, [f'{{"text":"{notes}","op":"notes"}}\n'.encode()], replies)
    assert json.loads(replies.getvalue())["result"] == {"notes": notes}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_stream_is_split_at_its_own_line_ends(encoding):
    # In UTF-16, one byte of the first letter is a line feed's.
    lines = ['{"kind": "first", "name": "上 Zoë"}', '{"kind": "second", "name": "Société"}']
    found = message_lines(io.BytesIO(saved("\r\n".join(lines), encoding)))
    assert [decode(each) for each in found] == [saved(each, encoding).decode(encoding) for each in lines]


class Endless(io.BufferedIOBase):
    def __init__(self, start, repeated):
        self.start, self.repeated, self.given = start, repeated, 0

    def read1(self, size):
        chunk, self.start = self.start or self.repeated * (size // len(self.repeated)), b""
        self.given += len(chunk)
        assert self.given < 8 * MIB, "it never stopped reading"
        return chunk


@pytest.mark.parametrize(("start", "repeated"), [(b"", b"\0"), (b"", b"x"), (b"\xff\xfe", b"x\0")])
def test_an_endless_line_is_refused_at_once_and_then_given_up(monkeypatch, start, repeated):
    monkeypatch.setattr(streams, "MAX_SKIPPED", 2 * MIB)
    lines = message_lines(stream := Endless(start, repeated))
    assert len(next(lines)) == MIB + 2
    assert stream.given < 2.2 * MIB
    with pytest.raises(Unreadable, match="over the limit of 2 MiB"):
        next(lines)


def test_endless_blank_lines_are_given_up(monkeypatch):
    monkeypatch.setattr(streams, "MAX_SKIPPED", 2 * MIB)
    with pytest.raises(Unreadable, match="over the limit"):
        next(message_lines(Endless(b"", b"\n")))


def test_the_line_after_one_that_is_too_long_is_read():
    assert [len(each) for each in message_lines(io.BytesIO(b"x" * 3 * MIB + b"\n{}\n"))] == [MIB + 2, 2]


def test_what_could_steer_a_display_is_spelt_out_and_nothing_else():
    assert (
        harmless("a\x1b[2J\r\n\t\x9b\u202e\u2066\u200f\u2028\ud800")
        == r"a\x1b[2J\r\n\t\x9b\u202e\u2066\u200f\u2028\ud800"
    )
    assert harmless("Zoë مرحبا 👩\u200d💻 [/x]") == "Zoë مرحبا 👩\u200d💻 [/x]"
    assert harmless("a\r\n\tb\rc", keep_lines=True) == "a\n        b\\rc"


@pytest.mark.parametrize("text", ['{"text":"üZo✓ë"}', "✓", "£", "→5m  ", "ßß§", "€€", "日本"])
def test_a_few_symbols_in_utf_8_are_never_taken_for_another_encoding(text):
    assert decoded(text.encode()) == (text, "utf_8")
