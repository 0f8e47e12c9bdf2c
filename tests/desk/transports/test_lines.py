"""The line protocol, on lines as they really arrive."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import desk
from desk.protocol.lines import serve
from engine.core.text.streams import LineSplitter
from tests.desk.transports.carriers import complaints_when_abandoned

MIB = 1024 * 1024
NOTES = b'{"op": "notes"}'


@pytest.fixture(scope="module")
def session():
    return desk.start("payment-cutoff", protected=True).session


def replies(session, data, chunk=4096, encoding=None):
    out = io.BytesIO()
    serve(session, (data[at : at + chunk] for at in range(0, len(data), chunk)), out, encoding)
    return [json.loads(line.decode("ascii")) for line in out.getvalue().splitlines()]


BAD_LINES = [
    (b"Loading the model...", "unreadable", "not valid JSON"),
    (b'{"op": "packet"', "unreadable", "column 16"),
    (b'{"op": "packet"}{"op": "packet"}', "unreadable", "Extra data"),
    (b'["packet"]', "unreadable", '{"op": "packet"}'),
    (b"\xff\xfe\x00", "unreadable", "is not UTF-16LE text"),
    (b"\x81\x8d", "unreadable", "is not UTF-8 text"),
    (b'{"parent": "abc"}', "missing_field", "'op' is required"),
    (b'{"op": "pakcet"}', "unknown_op", "packet"),
    (b'{"op": "grade"}', "unknown_op", "grade"),
    (b'{"op": "__init__"}', "unknown_op", "__init__"),
    (b'{"op": ["packet"]}', "unknown_op", "op"),
    (b'{"op": "packet", "op": "notes"}', "repeated_key", "'op'"),
    (b'{"op": "submit"}', "missing_field", "'batch'"),
    (b'{"op": "submit", "bacth": {}}', "unknown_field", "Did you mean 'batch'"),
    (b'{"op": "packet", "full": "no"}', "invalid_value", "true or false"),
    (b'{"op": "read", "id": {"a": 1}}', "not_found", "not on the desk"),
    (b'{"op": "notes", "text": 7}', "invalid_value", "text"),
    (b'{"op": "notes", "text": "' + b"x" * 3 * MIB + b'"}', "limit_exceeded", "1 MiB"),
    (b'{"op": "submit", "batch": ' + b"[" * 32 + b"]" * 32 + b"}", "limit_exceeded", "32 levels"),
    (b"[" * 100_000, "limit_exceeded", "32 levels"),
]


@pytest.mark.parametrize(("line", "code", "words"), BAD_LINES, ids=[repr(each[0][:34]) for each in BAD_LINES])
def test_a_bad_line_gets_an_error_and_the_session_goes_on(session, line, code, words):
    before = session.packet()
    _, refusal, after = replies(session, b"\n".join((NOTES, line, b'{"op": "packet"}')))
    assert (refusal["ok"], refusal["error"]["code"]) == (False, code)
    assert words in refusal["error"]["message"]
    assert after == {"ok": True, "result": before}


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b""])
def test_the_limit_on_a_line_is_exact(session, ending):
    assert replies(session, NOTES.ljust(MIB) + ending)[0]["ok"]
    assert replies(session, NOTES.ljust(MIB + 1) + ending)[0]["error"]["code"] == "limit_exceeded"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("chunk", [1, 4096])
def test_a_file_of_requests_reads_the_same_however_it_was_saved(encoding, chunk):
    session = desk.start("payment-cutoff").session
    text = '\r\n{"op": " Notes ", "text": "Zoë’s €"}\r\n \r\n{"op": "notes", "text": null}'  # noqa: RUF001
    expected = {"ok": True, "result": {"notes": "Zoë’s €"}}  # noqa: RUF001
    must_be_named = encoding in ("utf-16-le", "utf-16-be", "cp1252")
    if must_be_named:
        assert "--encoding" in replies(session, text.encode(encoding), chunk)[0]["error"]["message"]
    assert replies(session, text.encode(encoding), chunk, encoding if must_be_named else None) == [expected] * 2


@given(st.lists(st.binary(min_size=1, max_size=8) | st.just(b"\n"), max_size=20))
def test_lines_do_not_depend_on_how_the_bytes_arrive(chunks):
    splitter = LineSplitter()
    found = [line for chunk in (*chunks, b"") for line in splitter.feed(chunk)]
    assert found == [line.removesuffix(b"\r") for line in b"".join(chunks).split(b"\n") if line.strip()]


def test_a_rejected_batch_is_a_result():
    (reply,) = replies(desk.start("payment-cutoff").session, b'{"op": "submit", "batch": {"parent": "old"}}')
    assert (reply["ok"], reply["result"]["status"]) == (True, "rejected")


def test_a_batch_is_kept_even_if_its_sender_has_gone(tmp_path):
    run = desk.start("payment-cutoff", path=tmp_path / "run.desk")
    request = {"op": "submit", "batch": {"parent": run.session.packet()["state_hash"], "actions": [{"type": "hold"}]}}
    assert complaints_when_abandoned("serve", run.path, request) == b""
    assert run.session.packet()["checkpoint"] == 2
