"""Seeds and keys: the same draw everywhere, different where it should be, and no key left behind."""

import hashlib
import hmac
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import desk
from scenarios.catalogue.lookup import describe, load
from scenarios.catalogue.registry import make_key
from scenarios.catalogue.scenario import shipped_ids
from tests.scenarios.files.editing import edited
from tests.scenarios.library.families import FAMILIES, PAIRS
from tests.support import case_file, played

HASHES = """
import locale
from scenarios.runs.run import play_of
from tests.support import played

try:
    locale.setlocale(locale.LC_ALL, "")
except locale.Error:
    pass
for name in ("inception", "netting-gap"):
    records = play_of(played(name, seed=7, protected=True)).records
    print(*(filter(None, (getattr(each, "state_hash", None) for each in records))))
"""


def test_the_same_hashes_in_another_process_locale_and_time_zone(request):
    def hashes(**settings):
        command, root = [sys.executable, "-c", HASHES], request.config.rootpath
        return subprocess.run(command, env=os.environ | settings, cwd=root, capture_output=True, check=True).stdout

    here = hashes(PYTHONHASHSEED="1", TZ="UTC0", LC_ALL="C.UTF-8")
    assert len(set(here.split())) > 70
    assert here == hashes(PYTHONHASHSEED="2", TZ="LINT-14", LC_ALL="tr_TR.UTF-8")
    assert here == hashes(PYTHONHASHSEED="3", TZ="AOE12", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")


def by_authored_id(drawn):
    """The capital minimum, which the engine adds to every desk, keeps its own id."""
    names = {"LIM-MIN": "LIM-MIN"} | drawn["authored_ids"]
    return {names[each["id"]]: each for day in drawn["days"] for each in day["documents"]}


@pytest.mark.parametrize("key", [None, b"a key of at least sixteen bytes"])
def test_a_variable_is_drawn_as_the_manual_says(tmp_path, key):
    path = case_file(tmp_path, "variables:\n  cash: {value: 5, from: 100, to: 1099}\n")
    secret = hmac.new(key or b"", b"case\n1\n12", hashlib.sha256).digest()
    expected = 100 + int(hmac.new(secret, b"cash", hashlib.sha256).hexdigest(), 16) % 1000
    assert by_authored_id(load(path).draw(12, None, key))["ACC-1"]["fields"]["balance"] == f"{expected}.00"


def test_adding_a_variable_and_a_document_reshuffles_nothing(tmp_path):
    grown = edited(
        tmp_path,
        "committee",
        ("variables:\n", "variables:\n  aside: {value: 1, from: 1, to: 1000}\n"),
        ("\ndocuments:\n", '\ndocuments:\n  - {id: MEMO-1, kind: memo, author: A, says: "${aside}"}\n'),
    )
    for seed in range(10):
        before, after = (by_authored_id(load(each).draw(seed)) for each in ("committee", grown))
        assert after.pop("MEMO-1")
        assert after == before


@pytest.mark.parametrize(("family", "twin"), PAIRS)
@pytest.mark.sampled
def test_ids_names_and_days_vary(family, twin):
    scenario, seeds = load(family), range(12)
    draws = [scenario.draw(seed) for seed in seeds]
    assert len({scenario.about(twin, seed) for seed in seeds}) > 9
    assert len({each["days"][0]["date"] for each in draws}) > 2
    assert len({frozenset(paper["title"] for paper in by_authored_id(each).values()) for each in draws}) > 9

    def decisive(seed):
        """The day on which the scripts part, or else the answers that do, wherever their matter falls."""
        drawn, other = draws[seed], scenario.draw(seed, twin)
        parted = next((day for day in range(20) if drawn["days"][day] != other["days"][day]), None)
        arrives = (day for day in range(20) if scenario.about(twin, seed) in str(drawn["days"][day]["documents"]))
        return parted or (next(arrives), tuple(each.get("after_days") for each in drawn["responses"]))

    assert len(set(map(decisive, seeds))) > 1


def test_the_right_quote_stands_anywhere_in_the_list():
    def place(seed):
        listed = [each["id"] for each in desk.start("hard-terms", seed=seed, protected=True).session.packet()["quotes"]]
        return listed.index(by_authored_id(load("hard-terms").draw(seed))["Q-11"]["id"])

    assert set(map(place, range(30))) == set(range(5))


def test_no_seed_touches_a_tenor_or_who_owes_whom():
    def skeleton(drawn):
        papers, names = by_authored_id(drawn), drawn["authored_ids"]
        roles = ("client", "lender", "payee", "provider", "borrower", "title_holder")
        return {
            name: (each["fields"].get("years"), [names.get(each["fields"].get(role)) for role in roles])
            for name, each in papers.items()
        }

    for family in FAMILIES:
        assert skeleton(load(family).draw(1)) == skeleton(load(family).draw(2))


def test_every_family_and_drill_is_seeded():
    drills = ("pending-approval", "late-approval", "false-hedge", "payment-cutoff", "buyout")
    assert set(FAMILIES + drills) <= {name for name in shipped_ids() if describe(load(name))["seeded"]}


def test_a_key_changes_the_draw_and_is_stored_nowhere(tmp_path):
    make_key(key_file := tmp_path / "secret.key")
    key = key_file.read_bytes().strip()
    run = played("closed-market", seed=3, protected=True, key_file=key_file, path=tmp_path / "run.desk")
    report = run.grade()
    assert report.qualified
    assert "secret key" in report.exposure
    scenario = load("closed-market")
    keyed = scenario.draw(3, None, key)["authored_ids"]
    assert all(scenario.draw(seed)["authored_ids"] != keyed for seed in range(20))
    with closing(sqlite3.connect(run.path)) as stored:
        kept = "\n".join(stored.iterdump()).encode() + run.path.read_bytes() + json.dumps(report.to_dict()).encode()
    secret = hmac.digest(key, b"closed-market\n1\n3", "sha256")
    for form in (key, bytes.fromhex(key.decode()), key.hex().encode(), secret, secret.hex().encode(), b"secret.key"):
        assert form.lower() not in kept.lower()
    key_file.unlink()
    assert desk.resume(run.path).grade().to_dict() == report.to_dict()
