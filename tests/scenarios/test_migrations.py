"""Scenario files, registries and classes from earlier releases. The expected values are what those releases gave."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import desk
from scenarios.agents import AGENTS
from scenarios.catalogue import registry
from scenarios.catalogue.authoring import check
from scenarios.catalogue.lookup import load
from scenarios.migrations import had_hash
from scenarios.runs.run import play_of, read_key
from scenarios.teaching.classes.enrolment import Asked, class_in
from scenarios.teaching.classes.register import last_open, read_register
from scenarios.teaching.classes.room import Room
from tests.support import case_file

STORED = Path(__file__).parents[1] / "stored"
RELEASE = STORED / "release-2"
EXPECTED = json.loads((RELEASE / "expected.json").read_bytes())
URL = "http://127.0.0.1:8000/"

# So many memos that some are sure to draw an id that another document already has. They sort before MEMO-900.
MEMOS = "".join(f"    - {{id: MEMO-{n}, kind: memo, author: Risk, says: More.}}\n" for n in range(100, 400))
OLD_MEMOS = "documents:\n" + "".join(
    f"  - {{id: MEMO-{n}, kind: memo, author: Risk, says: Old.}}\n" for n in range(900, 920)
)
ADDITIONS = f"""
under_rules_2:
  variables:
    another_bank: {{value: Norvik Savings, pool: banks}}
  documents:
    - {{id: PTY-0, kind: party, title: "${{another_bank}}", type: bank, rating: A}}
    - {{id: MEMO-900, says: Changed.}}
{MEMOS}
  days:
    - {{day: 2, documents: [{{id: MEMO-1, kind: memo, author: Risk, says: Later.}}]}}
"""


def with_block(folder, block, body=""):
    (folder / "blocks").mkdir(exist_ok=True)
    (folder / "blocks" / "extra.yaml").write_text(block)
    path = case_file(folder, body)
    path.write_text(path.read_text().replace("[meridian-book]", "[meridian-book, extra]"))
    return path


def documents(draw):
    """By the id in the file."""
    drawn = (each for day in draw["days"] for each in day["documents"])
    return {draw["authored_ids"].get(each["id"], each["id"]): each for each in drawn}


def copied(folder, name, *edits):
    text = (RELEASE / name).read_text(encoding="utf-8")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (path := folder / name).write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(("block", "own"), [("rules: 1", ""), ("rules: 1", "rules: 2"), ("rules: 2", "rules: 1")])
def test_the_rules_that_a_file_states_change_nothing(tmp_path, block, own):
    plain, stating = load(with_block(tmp_path, "rules:")), load(with_block(tmp_path, block, own))
    assert (stating.content_hash, stating.draw(3)) == (plain.content_hash, plain.draw(3))


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("rules: 3", 8, "There are no rules 3"),
        ("rules: latest", 8, "rules: "),
        ("rules: [2]", 8, "rules: "),
        ("under_rules_2: [a]", 8, "must be a mapping"),
        ("under_rules_2:\n  documants: []", 9, "Did you mean 'documents'?"),
        ("under_rules_2:\n  documents:\n    - id: ST-1\n      equity: lots", 11, "equity: "),
        ("under_rules_2:\n  documents:\n    - {id: ST-9, equity: 1m}", 10, "has no kind"),
    ],
)
def test_a_mistake_in_an_older_form_is_named_with_its_line(tmp_path, body, line, words):
    (mistake,) = check(str(case_file(tmp_path, body)), 0).mistakes
    assert (mistake.line, words in mistake.message) == (line, True)


@pytest.mark.parametrize("place", ["file", "block"])
def test_additions_leave_every_other_drawn_id_and_value_alone(tmp_path, place):
    block, body = ("variables: {cash: 41m}\n", OLD_MEMOS)
    if place == "block":
        block, body = block + body, ""
    plain = load(with_block(tmp_path, block, body))
    added = load(with_block(tmp_path, *((block + ADDITIONS, body) if place == "block" else (block, body + ADDITIONS))))
    assert added.content_hash != plain.content_hash
    for seed in (None, 1, 2):
        before, after = documents(plain.draw(seed)), documents(added.draw(seed))
        assert len(after) == len(before) + 302
        before["MEMO-900"]["fields"] = before["MEMO-900"]["fields"] | {"says": "Changed."}
        assert {name: after[name] for name in before} == before


def test_a_blocks_additions_come_after_the_file_and_reach_a_document_that_a_day_brings(tmp_path):
    block = "under_rules_2: {days: [{day: 2, documents: [{id: MEMO-1, says: Changed.}]}]}"
    body = "days: [{day: 2, documents: [{id: MEMO-1, kind: memo, author: Risk, says: Old.}]}]"
    assert documents(load(with_block(tmp_path, block, body)).draw())["MEMO-1"]["fields"]["says"] == "Changed."


def test_retired_fields_and_checks_are_dropped_and_the_variables_that_they_used_do_no_harm(tmp_path):
    body = """
    variables: {price_tolerance: 10bp, equity_2: 5%}
    summary: Within ${price_tolerance}.
    documents: [{id: MAN-1, price_tolerance: "${price_tolerance}"}, {id: CONV-1, posts_marks: yes}]
    days: [{day: 1, checks: [{kind: allocation, about: LOT-1, need: 1m, tolerance: "${equity_2}"}]}]
    """
    drawn = load(case_file(tmp_path, body)).draw()
    assert (drawn["summary"], drawn["days"]) == ("Within 10bp.", load(case_file(tmp_path)).draw()["days"])


@pytest.mark.parametrize("name", EXPECTED["scenarios"])
def test_a_stored_file_plays_and_is_known_by_its_old_hashes_until_it_is_edited(tmp_path, name):
    AGENTS["reference"].play((run := desk.start(RELEASE / name, seed=3)).session)
    assert run.grade().qualified
    first, second = (EXPECTED["scenarios"][name]["content_hash"][f"rules_{rules}"] for rules in (1, 2))
    same = load(copied(tmp_path, name, ("title:", "title:  ")))
    assert [had_hash(same, rules, each) for rules in (1, 2) for each in (first, second)] == [True, False, False, True]
    edited = load(copied(tmp_path, name, ("capacity: ", "capacity: 1")))
    assert not had_hash(edited, 1, first) and not had_hash(edited, 2, second)


def test_a_file_that_the_first_release_registered_is_known_by_its_hash():
    (record,) = json.loads((STORED / "format-1" / "registry.json").read_bytes())["scenarios"]
    assert had_hash(load(STORED / "format-1" / "own-case.yaml"), 1, record["content_hash"])


@pytest.fixture
def stored_registry(tmp_path, monkeypatch):
    monkeypatch.setenv("FUNDING_DESK_HOME", str(tmp_path))
    return Path(shutil.copy(RELEASE / "registry.json", tmp_path))


def test_a_stored_registry_lists_as_it_did_and_is_not_rewritten(stored_registry):
    assert [each for each in registry.listing() if each["path"]] == EXPECTED["registry"]["listing"]
    for name, told in EXPECTED["registry"]["exposure"].items():
        assert told["rules_2"].startswith(registry.exposure(load(RELEASE / name)))
    assert stored_registry.read_bytes() == (RELEASE / "registry.json").read_bytes()


@pytest.mark.parametrize("name", EXPECTED["scenarios"])
def test_an_unchanged_file_has_the_marks_and_ties_that_were_stored_so_a_renamed_copy_is_caught(
    stored_registry, tmp_path, name
):
    old = next(each for each in json.loads(stored_registry.read_bytes())["scenarios"] if each["path"].endswith(name))
    new = registry.Record.of(load(RELEASE / name), old["split"], published=False)
    assert (new.marks, new.ties, new.lineage) == (old["marks"], old["ties"], old["lineage"])
    renamed = load(copied(tmp_path, name, (f"id: {old['id']}\n", "id: another\n")))
    with pytest.raises(desk.DeskError, match=f"relative of {old['id']}"):
        registry.register([renamed], "practice")
    assert registry.register([load(RELEASE / name)], old["split"])[0]["split"] == old["split"]


def test_a_block_with_events_keeps_the_tie_that_was_stored_for_it(tmp_path):
    block = "documents: [{id: MAN-1, price_tolerance: 5bp}]\ndays: [{day: 2, notices: [News.]}]\n"
    said = b'{"days": [{"day": "2", "notices": ["News."]}], "documents": [{"id": "MAN-1", "price_tolerance": "5bp"}]}'
    scenario = load(with_block(tmp_path, block + "under_rules_2: {variables: {cash: 9m}}"))
    assert (
        f"block:{hashlib.sha256(said).hexdigest()[:16]}" in registry.Record.of(scenario, "sealed", published=False).ties
    )


def stored_class(folder, name="class", **terms):
    shutil.copytree(RELEASE / name, folder := folder / name)
    if terms:
        register = json.loads((folder / "class.json").read_bytes())
        register["terms"] |= terms
        (folder / "class.json").write_text(json.dumps(register))
    return folder


@pytest.mark.parametrize("name", EXPECTED["classes"])
def test_a_class_in_mid_lesson_keeps_its_learners_and_takes_new_ones(tmp_path, name):
    folder, expected = stored_class(tmp_path, name), EXPECTED["classes"][name]
    stored = json.loads(before := (folder / "class.json").read_bytes())
    assert [(each.name, each.trouble) for each in Room(folder).seats()] == [
        (each["name"], "") for each in stored["learners"]
    ]
    assert (folder / "class.json").read_bytes() == before
    asked = Asked(expected["scenario"], key=read_key(expected["key_file"] and RELEASE / expected["key_file"]))
    for newcomer in ("Gus", "Hana"):  # The second time, the register is in today's form.
        with class_in(folder, asked, URL) as enrolment:
            enrolment.enrol(newcomer)
    *old, gus, _ = read_register(folder).learners
    assert [each.model_dump(exclude_defaults=True) for each in old] == stored["learners"]
    first, new = (play_of(desk.resume(last_open(folder / each.folder))).header for each in (old[0], gus))
    assert (new.protected, new.draw["keyed"]) == (first.protected, first.draw["keyed"])
    assert (new.draw["authored_ids"] == first.draw["authored_ids"]) != stored["terms"]["own_draws"]
    for learner in (old[1], gus):
        AGENTS["reference"].play((run := desk.resume(last_open(folder / learner.folder))).session)
        assert run.grade().finished and run.verify()


def test_a_stored_class_still_refuses_another_key_and_another_scenario_of_the_same_id(tmp_path):
    with (
        pytest.raises(desk.DeskError, match="key"),
        class_in(stored_class(tmp_path, "exam"), Asked("payment-cutoff", key=b"k" * 32), URL),
    ):
        pass
    folder = stored_class(tmp_path, content_hash="0" * 64)
    with pytest.raises(desk.DeskError, match="before an edit"), class_in(folder, Asked("late-approval"), URL):
        pass


@pytest.mark.parametrize(("rules", "edit"), [(1, ("80bp", "81bp")), (2, ("80bp", "81bp")), (2, ("115bp", "116bp"))])
def test_a_class_on_a_trainers_own_file_carries_on_unless_the_file_was_edited(tmp_path, rules, edit):
    name = "under-rules-2.yaml"
    old_hash = EXPECTED["scenarios"][name]["content_hash"][f"rules_{rules}"]
    folder = stored_class(tmp_path, scenario="under-rules-2", rules=rules, content_hash=old_hash)
    with (
        pytest.raises(desk.DeskError, match="before an edit"),
        class_in(folder, Asked(str(copied(tmp_path, name, edit))), URL),
    ):
        pass
    with class_in(folder, Asked(str(copied(tmp_path, name))), URL) as enrolment:
        assert enrolment.enrol("Gus").number == 5


def test_a_class_on_a_shipped_scenario_under_rules_1_carries_on(tmp_path):
    manifest = json.loads((RELEASE / "evaluation-rules-1" / "manifest.json").read_bytes())
    old_hash = next(each["hash"] for each in manifest["scenarios"] if each["id"] == "late-approval")
    with class_in(stored_class(tmp_path, rules=1, content_hash=old_hash), Asked("late-approval"), URL) as enrolment:
        assert enrolment.enrol("Gus").number == 5
