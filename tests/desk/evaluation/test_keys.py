"""The key that an evaluation is drawn with, and where it goes."""

import json
import pickle
import stat
from pathlib import Path

import pytest

from desk.evaluation import worker
from scenarios.catalogue.lookup import load
from tests.desk.evaluation.support import DRILL, sheet
from tests.support import played

OWN_KEY = Path("home/secret.key")


def test_two_evaluations_by_one_user_share_a_key_and_pair(evaluate, cli):
    assert evaluate("reference", DRILL, "--seeds", 1, out="a")["keyed"]
    evaluate("idle", DRILL, "--seeds", 1, out="b")
    assert sheet("a/episodes.csv")[0]["state_hash"] == played(DRILL, seed=1, key_file=OWN_KEY).grade().state_hash
    assert json.loads(cli("compare", "a", "b", "--json")[1])["pairs"][0]["wins"] == 2
    assert {stat.S_IMODE(path.stat().st_mode) for path in Path("a").glob("[!.]*")} == {0o600}
    assert stat.S_IMODE(Path("a").stat().st_mode) == 0o700


@pytest.mark.parametrize(("first", "again"), [(["--public-draws"], []), (["--practice"], ["--practice"])])
def test_one_that_began_with_no_key_carries_on_with_none(evaluate, first, again):
    whole = evaluate("hold-only", DRILL, *first)
    Path("out/episodes.sqlite").unlink()
    assert (evaluate("hold-only", DRILL, *again), whole["keyed"]) == (whole, False)


def test_workers_get_each_draws_secret_and_never_the_key(evaluate, monkeypatch):
    sent, ask = [], worker.Player._ask
    monkeypatch.setattr(worker.Player, "_ask", lambda *given: sent.extend(given[1]) or ask(*given))
    evaluate("idle", DRILL, "open-1", "--seeds", 2)
    key = OWN_KEY.read_bytes().strip()
    assert key not in pickle.dumps(sent)
    assignments = [each for each in sent if hasattr(each, "secret")]
    assert (len(assignments), len({each.secret for each in assignments})) == (8, 4)
    for episode, secret in assignments:
        scenario = load(episode.scenario)
        assert scenario.draw(episode.seed, episode.twin, secret) == scenario.draw(episode.seed, episode.twin, key)
        assert repr(bytes(secret)) not in repr(assignments)
