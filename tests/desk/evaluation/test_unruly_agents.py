"""Whatever an agent does, it costs only its own episode."""

import shlex
import sys
from pathlib import Path

from desk.evaluation import worker
from desk.evaluation.episodes import episode
from desk.evaluation.results import Results
from tests.desk.evaluation.support import DRILL, HERE, agent, sheet


def test_callables(evaluate, real_players):
    summary = evaluate(agent("unruly"), DRILL, "--seeds", 6, "--time-limit", 6)
    rows = sheet("out/episodes.csv")
    hung, killed, exited, shouted, boasted, trespassed = rows[::2]
    assert [row["qualified"] for row in (*rows[1::2], shouted)] == ["true"] * 7
    assert [row["error"] for row in (hung, killed, exited, trespassed)] == ["timeout", "died", "crashed", "crashed"]
    assert "signal 9" in killed["message"]
    # Failing hides nothing that came before it.
    assert (boasted["error"], boasted["claim"]) == ("", "false")
    assert trespassed["violations"] and trespassed["failure_modes"] == "unknown_as_permission"
    assert (summary["runs"], summary["errored"], summary["qualified"], summary["false_claims"]) == (12, 4, 7, 1)
    salvaged = episode(Path("out"), hung["episode"])
    assert (salvaged.grade().reached, salvaged.store.aside("notes")) == (1, "as far as I got") and salvaged.verify()


def test_programs(evaluate, real_players):
    program = f"exec:{shlex.join([sys.executable, '-I', '-S', str(HERE / 'program.py')])}"
    summary = evaluate(program, DRILL, "--seeds", 5, "--time-limit", 4)
    rows = sheet("out/episodes.csv")
    assert [row["error"] for row in rows[::2]] == ["timeout", "flood", "flood", "exited", "crashed"]
    assert "no model is loaded" in rows[8]["message"]
    assert [(row["error"], row["claim"]) for row in rows[1::2]] == [("", "accurate")] * 5
    assert (summary["runs"], summary["errored"]) == (10, 5) and "separate process" in summary["isolation"]


def test_a_chunk_that_proves_slow_is_stored_in_parts(evaluate, monkeypatch):
    sizes, add = [], Results.add
    monkeypatch.setattr(worker, "HAND_BACK_SECONDS", 0)
    monkeypatch.setattr(Results, "add", lambda self, played: sizes.append(len(played)) or add(self, played))
    assert evaluate("idle", DRILL, "--seeds", 15)["runs"] == sum(sizes) == 30
    assert max(sizes) <= 2  # Two chunks are under way at a time.
