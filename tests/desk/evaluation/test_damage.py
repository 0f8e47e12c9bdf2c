"""An evaluation that is damaged or unfinished says so."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

from desk.evaluation.outcomes import Episode, EpisodeOutcome, Played
from desk.evaluation.results import Results
from engine.core.errors import DeskError
from tests.desk.evaluation.support import DRILL


def change(query, folder="out"):
    with closing(sqlite3.connect(f"{folder}/episodes.sqlite")) as database, database:
        database.execute(query)


def test_a_flipped_bit_changes_no_result_or_gives_a_message(tmp_path):
    results = Results(tmp_path)
    results.create()
    results.add(Played(Episode(n, "case", n, None, 1), EpisodeOutcome(score=n / 7), b"log") for n in range(40))
    whole, expected = results.path.read_bytes(), [row[:2] for row in results.rows()]
    chance, refused = random.Random(1), 0
    # The start of each page, where its pointers are, and anywhere else that holds something.
    places = [place for place in range(len(whole)) if place % 4096 < 12 and place > 4096]
    places += chance.sample([place for place, byte in enumerate(whole) if byte and place > 100], 200)
    for place in places:
        results.path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << chance.randrange(8)]) + whole[place + 1 :])
        try:
            results.check()
            found = [row[:2] for row in islice(results.rows(), 50)]
        except DeskError as error:
            assert "is damaged" in str(error), place
            refused += 1
        else:
            assert found == expected, place
    assert refused > 150


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE episodes SET outcome = replace(outcome, '\"reward\":', '\"reward\":-') WHERE number = 0",
        "UPDATE episodes SET number = 9 WHERE number = 0",
    ],
)
def test_report_and_eval_refuse_a_damaged_result(cli, evaluate, damage):
    evaluate("hold-only", DRILL)
    change(damage)
    for command in (("report", "out"), ("eval", "--agent", "hold-only", "--out", "out", DRILL)):
        status, printed, told = cli(*command)
        assert (status, printed) == (2, "")
        assert "episodes.sqlite is damaged" in told


def test_the_report_of_a_stopped_evaluation_counts_what_is_missing(cli):
    shutil.copytree(Path(__file__).parent / "format-1", "out")
    whole = json.loads(cli("report", "out", "--json")[1])
    change("DELETE FROM episodes WHERE number > 0")
    found = json.loads(cli("report", "out", "--json")[1])
    assert (len(found["runs"]), found["missing"]) == (1, whole["planned"] - 1)
    assert found["missing"] > whole["missing"]
    assert f"{found['missing']} of the {found['planned']} planned runs are missing" in cli("report", "out")[1]
    change("DELETE FROM logs")
    assert "the log of episode 0 is missing" in cli("report", "out")[2]
