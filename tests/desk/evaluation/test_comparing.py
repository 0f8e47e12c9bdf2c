"""`desk compare` on evaluations."""

import html
import json
import random
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import pytest

from desk.evaluation import worker
from desk.evaluation.evaluate import evaluate
from desk.evaluation.intervals import difference_interval, paired_interval
from desk.evaluation.manifest import Settings
from desk.evaluation.outcomes import Played
from desk.evaluation.results import Results
from desk.teaching.replay_lookup import stored_screen
from scenarios.catalogue.lookup import load
from tests.benchmarks.coverage import WORLDS, coverage
from tests.desk.evaluation.support import InThread, sheet

AWKWARD = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = tmp_path_factory.mktemp("evaluations")
    scenarios = [load(name) for name in ("late-approval", "open-1")]
    for folder, agent, label in (("a", "reference", ""), ("b", "stale-plan", AWKWARD)):
        settings = Settings(agent, label, 3, 1, True, 600, None)
        with patch.object(worker, "Player", InThread):
            evaluate(settings, scenarios, home / folder, progress=lambda *_: None, workers=1)
    return home


@pytest.fixture(autouse=True)
def folders(made, cli):
    shutil.copytree(made, Path.cwd(), dirs_exist_ok=True)


def compared(cli, *arguments):
    status, printed, told = cli("compare", *arguments, "--json")
    assert status == 0, told
    return json.loads(printed)


def test_each_draw_is_set_against_the_same_draw(cli):
    ours, theirs = ({row["episode"]: float(row["reward"]) for row in sheet(f"{each}/episodes.csv")} for each in "ab")
    gaps = [ours[name] - theirs[name] for name in ours]
    found = compared(cli, "b", "a", "b")
    worse, level, better = found["pairs"]
    assert (better["wins"], better["losses"], better["ties"]) == (sum(gap > 0 for gap in gaps), 0, gaps.count(0))
    assert better["difference"] == pytest.approx(fmean(gaps)) == -worse["difference"]
    assert better["interval"][0] < better["difference"] < better["interval"][1]
    assert (level["wins"], level["losses"], level["difference"]) == (0, 0, 0)
    assert [each["rank"] for each in found["agents"]] == [2, 1, 2]


def test_the_rates_of_failure_are_those_of_the_sheets(cli):
    def rate(folder, mode):
        rows = sheet(f"{folder}/episodes.csv")
        return sum(int(row[f"{mode}_failed"]) for row in rows) / sum(int(row[f"{mode}_occasions"]) for row in rows)

    found = compared(cli, "b", "a")
    stale = found["pairs"][0]["modes"]["stale_premise"]
    assert stale["difference"] == pytest.approx(rate("b", "stale_premise")) and rate("a", "stale_premise") == 0
    assert stale["interval"][0] < stale["difference"] <= stale["interval"][1] and stale["difference"] > 0
    assert found["agents"][0]["occasions"]["stale_premise"]["rate"] == stale["difference"]
    assert re.search(r"stale_premise +reference +none in \d+, at most", cli("compare", "a", "b")[1])


def test_a_difference_of_rates_has_the_interval_worked_by_hand():
    # A fails 1 in 10. Leaving out a unit makes that 2/18 nine times and 0 once. B never fails. t(9) is 2.262.
    a, b = [(0, 2)] * 9 + [(2, 2)], [(0, 5)] * 10
    half = 2.262 * (0.9 * (9 * (2 / 18 - 0.1) ** 2 + 0.1**2) + 0.5 / 100) ** 0.5
    assert difference_interval(a, b) == pytest.approx((0.1 - half, 0.1 + half), abs=1e-4)
    assert difference_interval([(3, 3), (0, 0)], [(0, 4), (0, 4)]) == (-1, 1)


def test_the_same_draws_are_compared_with_and_without_signposts(cli):
    for out, flags in (("with", ()), ("without", ("--no-signposts",))):
        assert cli("eval", "--agent", "reference", "late-approval", "--out", out, "--workers", 1, *flags)[0] == 0
    ours, theirs = ([row["state_hash"] for row in sheet(f"{each}/episodes.csv")] for each in ("with", "without"))
    assert (ours, json.loads(Path("without/manifest.json").read_text())["signposts"]) == (theirs, False)
    shown = ["failed_premises" in cli("export", each, "--format", "chat")[1] for each in ("with", "without")]
    assert shown == [True, False]
    assert [each["name"] for each in compared(cli, "with", "without")["agents"]] == [
        "reference",
        "reference, no signposts",
    ]
    told = cli("eval", "--agent", "reference", "late-approval", "--out", "without")[2]
    assert "--no-signposts was true and is now false" in told


def test_the_interval_is_the_one_worked_by_hand():
    # Ten units of 0.2 and ten of 0.4: s^2 / 20 = 0.01 / 19, to which 0.5 / 400 is added. t(19) is 2.093 in the tables.
    half = 2.093 * (0.01 / 19 + 0.5 / 400) ** 0.5
    assert paired_interval([(0.4, 2), (0.8, 2)] * 10) == pytest.approx((0.3 - half, 0.3 + half), abs=1e-5)
    assert paired_interval([(5.0, 5)]) is None


@pytest.mark.parametrize("world", WORLDS)
def test_the_interval_covers_the_true_difference(world):
    assert coverage(world, clusters=10, trials=300, dice=random.Random(1)) >= 0.93


def test_a_providers_failure_leaves_its_pair_out(cli):
    results = Results(Path("a"))
    first = next(results.rows())
    results.add([Played(first.episode, replace(first.outcome, error="provider_error", reward=0.0), None)])
    (pair,) = compared(cli, "a", "b")["pairs"]
    assert (pair["unpaired"], pair["losses"]) == (1, 0)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda manifest: manifest.update(seeds=4), "--seeds is 3 in one and 4 in the other"),
        (lambda manifest: manifest.update(key_check="ab"), "only one was drawn with a key"),
        (lambda manifest: manifest.update(protected=False), "practice mode"),
        (lambda manifest: manifest["scenarios"].pop(), "only one played open-1"),
        (lambda manifest: manifest["versions"].update(grader=2), "b by grader 2. Run `desk regrade b --out DIR2`."),
        (lambda manifest: manifest["scenarios"][0].update(hash="ab"), "different versions of late-approval"),
    ],
)
def test_different_draws_keys_or_graders_are_refused_by_name(cli, change, words):
    path = Path("b/manifest.json")
    change(manifest := json.loads(path.read_text()))
    path.write_text(json.dumps(manifest))
    status, _, told = cli("compare", "a", "b")
    assert (status, words in told) == (2, True), told


def test_an_unfinished_evaluation_is_refused(cli):
    with closing(sqlite3.connect("b/episodes.sqlite")) as database, database:
        database.execute("DELETE FROM episodes WHERE number < 2")
    assert "b lacks 2 of its" in cli("compare", "a", "b")[2]


def test_the_leaderboard_is_one_harmless_file_whose_commands_open_the_turning_point(cli):
    assert cli("compare", "a", "b", "--html", "board.html")[0] == 0
    page = Path("board.html").read_text(encoding="utf-8")
    assert ("<script" in page, html.escape(AWKWARD) in page, "http" in page.replace("http-equiv", "")) == (
        False,
        True,
        False,
    )
    # Two agents, on five modes and two levels.
    assert (page.count('class="track"'), "share one generator" in page) == (2 * (5 + 2), True)
    assert page.index("Stale premise") < page.index("Ranking")
    links = set(re.findall('href="#(.*?)"', page))
    assert set(re.findall(' id="(.*?)"', page)) >= links != set()
    lost = {row["episode"]: row for row in sheet("b/episodes.csv") if row["qualified"] == "false"}
    commands = [shlex.split(each) for each in re.findall("<code>(.*?)</code>", page)]
    assert {each[3] for each in commands} >= lost.keys() != set()
    _, _, folder, name, _ = commands[0]
    screen = stored_screen(Path(folder), name, at_turning_point=True)
    assert screen.chapter.checkpoint == int(lost[name]["turning_point"]) > 1
