"""`desk new` and `desk check`, as a trainer meets them."""

import json
import re
from pathlib import Path

import pytest

import desk
from scenarios.catalogue.authoring import TEMPLATE
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import LIBRARY
from tests.desk.test_cli import cli  # noqa: F401 - a fixture
from tests.support import case_file

pytestmark = pytest.mark.usefixtures("cli")


@pytest.fixture
def run(request):
    return request.getfixturevalue("cli")


def own(name, plot, *lines):
    """An evaluator's file. Files with the same `plot` number tell the same story."""
    memos = (
        f"  - {{id: OB-{n}, kind: obligation, type: invoice, payee: PTY-2, amount: {plot}{n}, due: day 2 12:00}}"
        for n in (1, 2, 3)
    )
    Path("sealed").mkdir(exist_ok=True)
    draft = case_file(Path("sealed"), "\n".join((*lines, "documents:", *memos)))
    draft.write_text(draft.read_text().replace("id: case", f"id: {name}"))
    return draft.rename(f"sealed/{name}.yaml")


@pytest.mark.long
def test_the_guide_leads_from_an_empty_folder_to_an_audited_drill(run):
    guide = (LIBRARY.parents[1] / "docs" / "authoring.md").read_text(encoding="utf-8").split("\n## ")[1]
    for language, text in re.findall(r"```(sh|diff)\n(.*?)```", guide, re.DOTALL):
        if language == "sh":
            for command in (line.partition("#")[0].split() for line in text.splitlines()):
                if command[1] != "play":
                    status, out, err = run(*command[1:])
                    assert status == 0, out + err
            continue
        drill = Path("my-drill.yaml")
        for hunk in text.split("@@\n"):
            old, new = (
                "".join(line[1:] for line in hunk.splitlines(True) if line[0] in marks) for marks in (" -", " +")
            )
            assert old in drill.read_text()
            drill.write_text(drill.read_text().replace(old, new, 1))
    assert load("my-drill.yaml").twins == ["refused", "withdrawn"]
    assert len(TEMPLATE.read_text(encoding="utf-8").splitlines()) <= 55


@pytest.mark.parametrize("name", ["practice", "w2", "fac-6105"])
def test_a_copy_keeps_the_comments_and_the_case_and_names_its_original(run, name):
    assert run("new", "--from", name, "--out", "drafts/Étude 2.yaml")[0] == 0
    text, original = Path("drafts/Étude 2.yaml").read_text(encoding="utf-8"), load(name)
    assert text.splitlines()[0] == original.path.read_text(encoding="utf-8").splitlines()[0]
    drawn = load("drafts/Étude 2.yaml").draw()
    assert (drawn["scenario"], drawn["lineage"][0]) == ("étude-2", f"family:{name}")
    assert drawn["days"] == original.draw()["days"]


def test_a_copy_takes_the_authors_blocks_along_and_remembers_every_ancestor(run):
    first = own("first", 1, "derived_from:", "  - elder")
    first.write_text(first.read_text().replace("[meridian-book]", "[meridian-book, mine]"))
    Path("sealed/blocks").mkdir()
    Path("sealed/blocks/mine.yaml").write_text("use: till\n")
    Path("sealed/blocks/till.yml").write_text("variables: {cash: 7m}\n")
    assert run("new", "--from", first, "--out", "elsewhere/first.yaml")[0] == 0
    copy = load("elsewhere/first.yaml").draw()
    assert (copy["scenario"], copy["lineage"][:2]) == ("my-first", ["family:first", "family:elder"])
    assert copy["days"] == load(first).draw()["days"]
    assert "7000000.00" in str(copy["days"])


@pytest.mark.parametrize("command", [("new",), ("family", "keygen")])
def test_nothing_is_overwritten(run, command):
    Path("mine").write_text("a day's work")
    status, _, err = run(*command, "--out", "mine")
    assert (status, "never overwritten" in err, Path("mine").read_text()) == (2, True, "a day's work")
    status, _, err = run(*command, "--out", "mine/inside")
    assert (status, "already exists" in err) == (2, False)


def test_check_tells_a_mistake_from_a_missing_file(run):
    run("new", "--out", "a.yaml")
    Path("a.yaml").write_text(Path("a.yaml").read_text().replace("variables:", "variables:\n  zzz: 1"))
    status, out, _ = run("check", "a.yaml")
    assert (status, "a.yaml:12: warning: nothing uses the variable 'zzz'." in out) == (0, True)
    Path("a.yaml").write_text(Path("a.yaml").read_text().replace("checkpoints:", "checkpoint:"))
    status, out, _ = run("check", "a.yaml", "--json")
    message = "'checkpoint' is not a key here. Did you mean 'checkpoints'?"
    line = Path("a.yaml").read_text().partition("checkpoint:")[0].count("\n") + 1
    assert (status, json.loads(out)["mistakes"]) == (1, [{"file": "a.yaml", "line": line, "message": message}])
    run("start", "late-approval", "--twin", "Prompt Answer", "--out", "a.desk")
    assert desk.resume("a.desk").grade().twin == "prompt-answer"
    for name, cause in (("b.yaml", "no scenario or file"), (".", "is a folder"), ("a.desk", "is a run")):
        status, _, err = run("check", name)
        assert (status, cause in err) == (2, True)
