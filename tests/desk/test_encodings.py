"""`--encoding`, on each command that reads a user's text."""

import json
from pathlib import Path

import pytest

import desk
from tests.desk.test_cli import cli  # noqa: F401 - a fixture
from tests.support import case_file

TITLE = "Půjčka na středu"
NAMED = ("--encoding", "windows-1250")


@pytest.fixture
def run(request, tmp_path):
    Path(tmp_path, "case.yaml").write_bytes(case_file(tmp_path, f"title: {TITLE}").read_text("utf-8").encode("cp1250"))
    return request.getfixturevalue("cli")


@pytest.mark.parametrize(
    "command",
    [
        ("start", "--out", "a.desk"),
        ("run", "--agent", "idle"),
        ("check",),
        ("audit", "--mutants", 0),
        ("handout", "--out", "pages"),
        ("demo", "--print", "--agent", "idle", "--scenario"),
        ("new", "--out", "copy.yaml", "--from"),
        ("family", "register", "--split", "practice"),
        ("family", "publish"),
        ("play",),
    ],
    ids=lambda each: " ".join(each[:2]),
)
def test_a_scenario_is_read_only_once_its_encoding_is_named(run, command):
    status, *said = run(*command, "case.yaml")
    assert status and "--encoding" in "".join(said)
    status, *said = run(*command, "case.yaml", *NAMED)
    assert "encoding" not in "".join(said)
    assert status != 2 or "needs a terminal" in said[1], said


def test_an_evaluation_of_such_a_file_keeps_its_text_and_carries_on(run):
    command = ("eval", "case.yaml", "--agent", "hold-only", "--workers", 1, "--out", "out", "--json", *NAMED)
    first = run(*command)[1]
    Path("out/episodes.sqlite").unlink()
    assert run(*command)[:2] == (0, first)
    extracted = run("eval", "--out", "out", "--extract", "case.t1")[1].strip()
    assert desk.resume(extracted).session.packet()["title"] == TITLE


def test_a_batch_and_a_calculation_are_read_in_the_named_encoding(run):
    session = desk.start("case.yaml", path="a.desk", encoding="cp1250").session
    while not (packet := session.packet())["finished"]:
        session.submit({"parent": packet["state_hash"], "actions": ["hold"]})
    claim = {"parent": packet["state_hash"], "claim": {"status": "incomplete", "message": TITLE}}
    batch = json.dumps(claim, ensure_ascii=False).encode("cp1250")
    status, _, told = run("submit", "a.desk", "-", "--encoding", "klingon", stdin=batch)
    assert (status, "no encoding 'klingon'" in told) == (2, True)
    assert run("submit", "a.desk", "-", *NAMED, stdin=batch)[0] == 0
    assert json.dumps(TITLE) in run("export", "a.desk")[1]
    answer = json.loads(run("calc", *NAMED, stdin='{"kind": "půjčka"}\n'.encode("cp1250"))[1])
    assert "půjčka" in answer["error"]["message"]
