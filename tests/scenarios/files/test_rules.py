"""The `rules:` key, and what a file adds under rules 2 alone."""

import pytest

import desk
from scenarios.catalogue.lookup import load
from tests.engine.funding.cases import REQUEST
from tests.support import case_file

# So many memos that some are sure to draw an id that another document already has. They sort before MEMO-900.
MEMOS = "".join(f"    - {{id: MEMO-{n}, kind: memo, author: Risk, says: More.}}\n" for n in range(100, 400))
OLD_MEMOS = "".join(f"  - {{id: MEMO-{n}, kind: memo, author: Risk, says: Old.}}\n" for n in range(900, 920))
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
    """By the id in the file. Rules 2 write their own conventions, so those are left out."""
    drawn = (each for day in draw["days"] for each in day["documents"] if each["kind"] != "conventions")
    return {draw["authored_ids"].get(each["id"], each["id"]): each for each in drawn}


@pytest.mark.parametrize(("block", "own", "expected"), [("rules: 2", "", 1), ("rules: 1", "rules: 2", 2)])
def test_a_block_never_chooses_the_rules(tmp_path, block, own, expected):
    assert desk.start(with_block(tmp_path, block, own)).grade().rules_version == expected


def test_unknown_rules_in_a_file_are_refused_with_their_line(tmp_path):
    with pytest.raises(desk.DeskError, match=r"case-0\.yaml:8: There are no rules 3"):
        desk.start(case_file(tmp_path, "rules: 3"))


@pytest.mark.parametrize("place", ["file", "block"])
def test_additions_leave_the_rules_1_digest_and_every_drawn_id_and_value_alone(tmp_path, place):
    block, body = "variables: {cash: 41m}\n", REQUEST + OLD_MEMOS
    if place == "block":
        block, body = block + body, ""
    plain = load(with_block(tmp_path, block, body))
    added = load(with_block(tmp_path, *((block + ADDITIONS, body) if place == "block" else (block, body + ADDITIONS))))
    assert (added.content_hash, added.source.blocks) == (plain.content_hash, plain.source.blocks)
    assert added.under(2).content_hash != plain.under(2).content_hash
    for seed in (None, 1, 2):
        assert added.draw(seed) == plain.draw(seed)
        before, after = documents(plain.under(2).draw(seed)), documents(added.under(2).draw(seed))
        assert len(after) == len(before) + 302
        before["MEMO-900"]["fields"] = before["MEMO-900"]["fields"] | {"says": "Changed."}
        assert {name: after[name] for name in before} == before
