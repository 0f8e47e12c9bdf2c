"""The registry of families and its keys, through `desk family`."""

import json
import os
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import desk
from scenarios.catalogue import registry
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import LIBRARY, every_id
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


def listed(run):
    return {each["id"]: each for each in json.loads(run("family", "list", "--json")[1])}


def exposure(scenario):
    return desk.start(scenario, protected=True).grade().exposure


def test_a_key_is_private_new_each_time_and_never_printed(run):
    said = [run("family", "keygen", "--out", name) for name in ("a.key", "b.key")]
    keys = [Path(name).read_text().strip() for name in ("a.key", "b.key")]
    assert (len(bytes.fromhex(keys[0])), keys[0] != keys[1], keys[0] in str(said)) == (32, True, False)
    assert os.name != "posix" or stat.S_IMODE(Path("a.key").stat().st_mode) == 0o600


def test_whatever_ships_is_public(run):
    assert {name: (each["split"], each["published"]) for name, each in listed(run).items()} == dict.fromkeys(
        every_id(), ("practice", True)
    )
    assert exposure("inception").startswith("protected, not unseen")
    assert not registry.registry_file().exists()


def test_a_folder_is_registered_and_then_known_by_id(run):
    own("alpha", 1), own("beta", 2)
    assert "not registered" in exposure("sealed/alpha.yaml")
    assert run("family", "register", "sealed", "--split", "Sealed")[0] == 0
    os.chdir("sealed")
    assert [(each["split"], each["relatives"]) for each in map(listed(run).get, ("alpha", "beta"))] == [
        ("sealed", [])
    ] * 2
    assert "sealed split" in exposure("alpha")
    assert json.loads(registry.registry_file().read_text())["format"] == 1


@pytest.mark.parametrize("tie", ["family", "derived_from", "plot", "block", "cousin"])
def test_relatives_cannot_be_put_in_different_splits(run, tie):
    lines = {"family": ["family: alpha"], "derived_from": ["derived_from: alpha"], "cousin": ["derived_from: elder"]}
    alpha, beta = own("alpha", 1, "derived_from: elder"), own("beta", 1 if tie == "plot" else 2, *lines.get(tie, ()))
    if tie == "block":
        Path("sealed/blocks").mkdir()
        Path("sealed/blocks/storm.yaml").write_text("days: [{day: 2, notices: A storm.}]\n")
        for path in (alpha, beta):
            path.write_text(path.read_text().replace("[meridian-book]", "[meridian-book, storm]"))
    run("family", "register", alpha, "--split", "sealed")
    before = registry.registry_file().read_bytes()
    status, _, err = run("family", "register", own("gamma", 3), beta, "--split", "validation")
    assert (status, "beta is a relative of alpha, which is in the sealed split" in err) == (1, True)
    assert registry.registry_file().read_bytes() == before
    assert run("family", "register", beta, "--split", "sealed")[0] == 0


def test_a_small_case_is_no_relative_of_all_that_move_a_curve(run):
    path = case_file(Path(), 'days: [{day: 2, amend: [{id: CV-2, rate: "${ois}"}]}]')
    assert registry.standing(load(path))["relatives"] == []


def test_the_template_is_published_and_a_case_with_its_own_plot_is_not(run):
    run("new", "--out", "copy.yaml")
    status, _, err = run("family", "register", "copy.yaml", "--split", "sealed")
    assert (status, "a relative of template, which is published" in err) == (1, True)
    assert (registry.standing(load("copy.yaml"))["published"], "template" in listed(run)) == (True, False)
    assert run("family", "register", own("alpha", 1), "--split", "sealed")[0] == 0


def test_a_disguised_copy_of_a_shipped_family_cannot_be_sealed(run):
    text = re.sub(r"(?m)^#.*", "", (LIBRARY / "headroom.yaml").read_text(encoding="utf-8"))
    for old, new in (("id: headroom", "id: fresh"), ("Q-", "QQ-"), ("loan_spread", "price"), ("Term loan", "Advance")):
        text = text.replace(old, new)
    Path("fresh.yaml").write_text(text)
    status, _, err = run("family", "register", "fresh.yaml", "--split", "sealed")
    assert (status, err.strip()) == (1, "fresh is a relative of headroom, which is published, so it cannot be sealed.")
    assert json.loads(run("family", "register", "fresh.yaml", "--split", "sealed", "--json")[1])["error"]
    assert exposure("fresh.yaml").startswith("protected, not unseen")


def test_publishing_one_example_retires_its_relatives_for_good(run):
    alpha, _, _ = own("alpha", 1), own("beta", 2, "derived_from: alpha"), own("gamma", 3, "derived_from: beta")
    own("other", 4)
    run("family", "register", "sealed", "--split", "sealed")
    assert json.loads(run("family", "publish", "gamma", "--json")[1])["retired"] == ["alpha", "beta", "gamma"]
    stands = {name: (each["split"], each["retired"]) for name, each in listed(run).items()}
    assert (stands["alpha"], stands["other"]) == (("practice", True), ("sealed", False))
    assert exposure("alpha").startswith("protected, not unseen")
    assert run("family", "register", alpha, "--split", "sealed")[0] == 1
    alpha.unlink()
    assert run("family", "register", own("renamed", 1), "--split", "sealed")[0] == 1


def test_publishing_an_unregistered_copy_retires_its_original(run):
    run("family", "register", own("alpha", 1), "--split", "sealed")
    run("new", "--from", "alpha", "--out", "for-the-paper.yaml")
    assert "Retired from sealed use: alpha." in run("family", "publish", "for-the-paper.yaml")[1]
    assert run("family", "publish", "alpah")[::2] == (2, "'alpah' is not registered. Did you mean 'alpha'?\n")


def test_the_registry_gives_no_plot_away(run):
    run("family", "register", own("alpha", 987654), "--split", "sealed")
    assert not re.search("987654|invoice", registry.registry_file().read_text())


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ('{"format": 2}', "format 2"),
        ('{"format": 1, "scen', "damaged"),
        ("[]", "damaged"),
        ('{"format": 1, "scenarios": [{}]}', "damaged"),
    ],
)
def test_a_newer_or_damaged_registry_is_named_and_left_alone(run, stored, cause):
    registry.registry_file().parent.mkdir()
    registry.registry_file().write_text(stored)
    for command in (("list",), ("register", own("alpha", 1), "--split", "sealed")):
        status, _, err = run("family", *command)
        assert (status, cause in err, registry.registry_file().read_text()) == (2, True, stored)


def test_a_format_1_registry_still_reads(run):
    record = {
        "id": "old", "family": "old", "lineage": [], "split": "sealed", "published": True, "path": "/gone/old.yaml",
        "content_hash": "0" * 64, "ties": ["family:old"], "marks": [],
    }  # fmt: skip
    registry.registry_file().parent.mkdir()
    registry.registry_file().write_text(json.dumps({"format": 1, "scenarios": [record]}))
    assert listed(run)["old"]["retired"]
    assert run("family", "register", own("new", 1, "derived_from: old"), "--split", "sealed")[0] == 1


@pytest.mark.skipif(os.name != "posix", reason="Editors are kept apart by flock.")
def test_registering_at_the_same_time_loses_nothing(run):
    scenarios = [load(own(f"case{number}", number)) for number in range(1, 9)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: registry.register([each], "sealed"), scenarios))
    assert len(registry.registered_paths()) == 8
