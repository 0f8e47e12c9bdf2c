"""Bytes from outside become the text that was meant, and that text cannot steer a display."""

import io
import json

import pytest

import desk
from desk.protocol.lines import serve
from engine.core.errors import DeskError
from engine.core.text import streams
from engine.core.text.harmless import harmless
from engine.core.text.reading import MIB, Unreadable, decode
from engine.core.text.streams import listed_messages, message_lines

# How a file was saved, and the name that must be given to read it.
ENCODINGS = [
    ("utf-8", None),
    ("utf-8-sig", None),
    ("utf-16", None),
    ("utf-16-le", "UTF-16LE"),
    ("utf-16-be", "utf-16be"),
    ("cp1252", "windows-1252"),
    ("latin-1", "latin-1"),
    ("cp1250", "cp1250"),
    ("cp850", "cp850"),
    ("cp932", "Shift_JIS"),
    # A byte order mark overrules a name.
    ("utf-8-sig", "windows-1252"),
    ("utf-16", "windows-1252"),
]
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


@pytest.mark.parametrize(("encoding", "named"), ENCODINGS)
def test_a_file_reads_the_same_however_it_was_saved(encoding, named):
    for text in (shape.format(phrase) for shape in SHAPES for phrase in PHRASES):
        assert decode(saved(text.replace("\n", "\r\n"), encoding), named) == saved(text, encoding).decode(encoding)


@pytest.mark.parametrize("notes", ["€5m €6m", "Zoë €5m", "£ ½ ± →", "é"])
def test_a_short_request_full_of_symbols_is_still_utf8(notes):
    replies = io.BytesIO()
    serve(desk.start("base-book").session, [f'{{"text":"{notes}","op":"notes"}}\n'.encode()], replies)
    assert json.loads(replies.getvalue())["result"] == {"notes": notes}


@pytest.mark.parametrize(("encoding", "named"), ENCODINGS)
def test_a_stream_is_split_at_its_own_line_ends(encoding, named):
    # In UTF-16, one byte of the first letter is a line feed's.
    lines = ['{"kind": "first", "name": "上 Zoë"}', '{"kind": "second", "name": "Société"}']
    found = message_lines(io.BytesIO(saved("\r\n".join(lines), encoding)), named)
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
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("data", "named", "line", "cause"),
    [
        ("one\ntwo\nSociété".encode("cp1252"), None, 3, "0xe9 is not UTF-8"),
        ("Zoë\r\n€5m\r".encode() + b"\xa3\n", None, 3, "0xa3 is not UTF-8"),
        ("\n\n".encode("utf-8-sig") + b"\xa3", None, 3, "0xa3 is not UTF-8"),
        ("one\n€".encode()[:-1], None, 2, "0xe2 is not UTF-8"),
        # One byte of this letter is a line feed's.
        (b"\xff\xfe" + "上\nab".encode("utf-16-le")[:-1], None, 2, "0x62 is not UTF-16LE"),
        ("one\ntwo".encode("utf-16-le"), None, 1, "0x00 is not text"),
        ("one\ntwo".encode("utf-32"), None, 1, "0x00 is not text"),
        (b"one\n\x81", "cp1252", 2, "0x81 is not WINDOWS-1252"),
    ],
)
def test_bytes_that_are_not_text_are_refused_with_their_line_and_what_to_do(data, named, line, cause):
    with pytest.raises(Unreadable, match=f"line {line}: the byte {cause}.*Save the file as UTF-8.*--encoding"):
        decode(data, named)


@pytest.mark.parametrize("name", ["klingon", "", "base64", "rot13", "iso-2022-kr", "a\0b", "\ud800", 1252])
def test_an_unknown_encoding_is_refused_by_name(name):
    with pytest.raises(DeskError, match=r"There is no encoding .*windows-1252"):
        decode(b"plain", name)
    with pytest.raises(DeskError, match="There is no encoding"):
        desk.start("base-book", encoding=name)


def test_a_list_over_many_lines_is_read_in_the_named_encoding():
    assert list(listed_messages(io.BytesIO('[\n{"name": "€"}\n]'.encode("cp1252")), "cp1252")) == [{"name": "€"}]


def test_a_byte_order_mark_that_arrives_a_byte_at_a_time_is_still_seen():
    chunks = (bytes([each]) for each in "上\n{}\n".encode("utf-16"))
    assert b"".join(streams.splittable(chunks)) == "上\n{}\n".encode()


def test_a_short_first_line_is_passed_on_without_waiting_for_a_second():
    def chunks():
        yield b"1\n"
        pytest.fail("it waited")

    assert next(iter(streams.splittable(chunks()))) == b"1\n"
