"""Evaluations that earlier releases stored: as they stand, and regraded."""

import json
import shutil
import signal
from dataclasses import replace
from pathlib import Path
from subprocess import PIPE

import pytest

import desk
from desk.evaluation.episodes import episodes
from desk.evaluation.judging import judged
from desk.evaluation.outcomes import EpisodeOutcome, Played
from desk.evaluation.results import Results
from engine.core.log.records import Submission
from engine.core.revisions import GRADER
from scenarios.runs.run import play_of
from tests.crashes import regradings
from tests.desk.evaluation.support import DRILL, HERE, agent, running, sheet

STORED = HERE.parents[1] / "stored"
EXPECTED = json.loads((STORED / "release-2/expected.json").read_text(encoding="utf-8"))["evaluations"]
COMMANDS = {name: each["command"][:-2] for name, each in EXPECTED.items()} | {
    "evaluation": ["eval", "--agent", "pricer.py:agent", "w3", "late-approval", "trainer-case.yaml", "--seeds", "2"],
}
UNFINISHED = ("evaluation-half", "evaluation-rules-1", "evaluation")
# These played the first version of `open-1`. A seed now draws another world, so nothing can be added to them.
OUTDATED = ("evaluation-half", "evaluation-rules-1")


@pytest.fixture(autouse=True)
def copies(cli):
    for release in ("release-1", "release-2"):
        shutil.copytree(STORED / release, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.desk", "home"))
    shutil.copytree(HERE / "format-1", "format-1")


@pytest.fixture
def printed(cli):
    def call(*arguments):
        status, text, told = cli(*arguments, "--json")
        assert status == 0, told
        return json.loads(text)

    return call


def as_far_as(found, stored):
    """Without the keys that the summary has gained since."""
    if isinstance(stored, list):
        return [as_far_as(*pair) for pair in zip(found, stored, strict=True)]
    return {key: as_far_as(found[key], each) for key, each in stored.items()} if isinstance(stored, dict) else found


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def conversations(export):
    return [json.loads(line)["messages"] for line in export.splitlines()]


def outcomes(folder):
    return {row.episode.name: row.outcome for row in Results(Path(folder)).rows()}


@pytest.mark.parametrize("name", COMMANDS)
def test_it_reports_as_stored_and_nothing_is_added_to_it(cli, printed, name):
    before, found = contents(name), printed("report", name)
    listed = {each["run"]: (each["score"], each["qualified"]) for each in found["runs"]}
    assert listed == {episode: (each.score, each.qualified) for episode, each in outcomes(name).items()}
    assert "desk regrade" in cli("report", name)[1]
    status, text, told = cli(*COMMANDS[name], "--out", name)
    if name in OUTDATED:
        assert (status, "the scenario open-1 has changed" in told) == (2, True), told
    elif name in UNFINISHED:
        assert (status, f"`desk regrade {name} --out DIR2`" in told) == (2, True), told
    else:
        assert (status, f"{found['qualified']} of {len(listed)} episodes qualified" in text) == (0, True), told
    assert contents(name) == before


@pytest.mark.parametrize("name", ["evaluation-keyed", "evaluation-model"])
def test_a_finished_ones_summary_is_the_one_that_it_stored(printed, name):
    stored = json.loads(Path(name, "summary.json").read_text())
    stored["versions"]["grader"] = 2
    found = printed(*COMMANDS[name], "--out", name)
    assert as_far_as(found, stored) == stored
    assert [found[each] for each in ("grader", "regraded_from", "occasions", "currency")] == [2, None, None, "USD"]


@pytest.mark.parametrize("name", COMMANDS)
def test_regrading_keeps_every_log_and_gives_todays_grades(cli, printed, name):
    before = contents(name)
    found = printed("regrade", name, "--out", "new")
    unfound = ["open-1"] * (name in OUTDATED)
    assert (found["grader"], found["unfound"], bool(found["missing"])) == (GRADER, unfound, name in UNFINISHED)
    assert (contents(name), Path("new").stat().st_mode & 0o777) == (before, 0o700)
    assert outcomes("new").keys() == outcomes(name).keys()
    old, new = (cli("export", folder, "--format", "chat")[1] for folder in (name, "new"))
    assert (conversations(old), len(new.splitlines())) == (conversations(new), len(outcomes(name)))
    for row, play in episodes("new"):
        report, number = play.grade(), row.episode.number
        assert (row.outcome.reward, row.outcome.decisions) == (report.reward, report.decisions)
        assert Results(Path("new")).log(number) == Results(Path(name)).log(number)
        if row.episode.scenario not in unfound:
            assert row.outcome.decisive.keys() == outcomes(name)[row.episode.name].decisive.keys()


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("evaluation-model", *OUTDATED)])
def test_once_regraded_it_resumes_with_its_own_command_and_pairs_with_a_new_one(cli, printed, name):
    printed("regrade", name, "--out", "new")
    resumed = printed(*COMMANDS[name], "--out", "new")
    fresh = printed(*COMMANDS[name], "--out", "fresh", *[] if resumed["keyed"] else ["--public-draws"])
    (pair,) = printed("compare", "new", "fresh")["pairs"]
    assert (pair["unpaired"], resumed["runs"], resumed["errored"]) == (0, fresh["runs"], 0)
    status, _, told = cli("compare", name, "fresh", "--html", "board.html")
    assert (status, f"`desk regrade {name} --out DIR2`" in told, Path("board.html").exists()) == (2, True, False)


@pytest.mark.parametrize("name", OUTDATED)
def test_one_on_an_older_generated_level_is_regraded_but_not_resumed(cli, printed, name):
    printed("regrade", name, "--out", "new")
    status, _, told = cli(*COMMANDS[name], "--out", "new")
    assert (status, "the scenario open-1 has changed" in told) == (2, True), told


def test_a_regraded_episode_earns_what_its_batches_earn_today(printed):
    """The batches are sent again, because the shipped agent that sent them now plays otherwise."""
    printed("regrade", "evaluation-keyed", "--out", "new")
    for (drawn, outcome, _), play in episodes("new"):
        run = desk.start(
            drawn.scenario, seed=drawn.seed, twin=drawn.twin, protected=True, key_file="evaluation-keyed.key"
        )
        for sent in (each for each in play.records if isinstance(each, Submission)):
            run.session.submit(sent.batch | {"parent": run.session.packet()["state_hash"]})
        assert replace(judged(play_of(run), outcome.matters, None), state_hash=None) == replace(
            outcome, state_hash=None
        )


def test_one_whose_shipped_scenario_has_since_changed_is_regraded_but_not_resumed(cli, printed):
    """The second release refused to resume this folder too."""
    assert len(printed("report", "format-1")["runs"]) == 2
    found = printed("regrade", "format-1", "--out", "new")
    summary = found["summary"]
    assert (found["unfound"], summary["decisive_choice_rate"]) == (["payment-cutoff"], None)
    assert (summary["runs"], summary["violations"], summary["decisions"] is None) == (2, {"fatal_cutoff": 2}, False)
    assert "payment-cutoff has changed" in cli("eval", "--agent", "hold-only", "payment-cutoff", "--out", "new")[2]


def test_only_evaluations_of_one_grader_are_compared_as_stored(cli, printed):
    assert printed("compare", "format-1", "format-1", "--html", "board.html")["grader"] == 1
    assert "by more than one grader" in cli("compare", "evaluation-rules-1", "evaluation-rules-1")[2]


def test_a_models_tokens_and_conversations_survive(cli, printed):
    name = "evaluation-model"
    summary, stored = printed("regrade", name, "--out", "new")["summary"], EXPECTED[name]["summary"]
    kept = ("tokens", "stopped", "model")
    assert [summary[each] for each in kept] == [stored[each] for each in kept]
    assert printed(*COMMANDS[name], "--out", "new") == summary
    old, new = (cli("export", folder, "--format", "chat")[1] for folder in (name, "new"))
    assert conversations(old) == conversations(new)
    assert [len(each) for each in conversations(new)] == EXPECTED[name]["chat_messages"]


def test_a_scenario_file_is_recognised_by_its_old_hash_unless_it_was_edited(cli, printed):
    original = Path("trainer-case.yaml").rename("moved.yaml")
    assert printed("regrade", "evaluation", original, "--out", "found")["unfound"] == []
    assert printed("regrade", "evaluation", "--out", "new")["unfound"] == ["trainer-case"]
    Path("trainer-case.yaml").write_text(original.read_text().replace("spread: 85bp", "spread: 86bp"))
    assert "the scenario trainer-case has changed" in cli(*COMMANDS["evaluation"], "--out", "new")[2]
    shutil.copy(original, "trainer-case.yaml")
    levels = printed(*COMMANDS["evaluation"], "--out", "new")["levels"]
    assert {each["scenario"]: each["decisive_pairs"] for each in levels}["trainer-case"] == 0


def test_regrading_todays_evaluation_changes_nothing_and_keeps_its_errors(evaluate, printed):
    work = (agent("every_third_fails"), DRILL, "--seeds", 5)
    evaluate(*work)
    evaluate(*work, "--retry-errored")
    results = Results(Path("out"))
    results.add([Played(next(results.rows()).episode, EpisodeOutcome(error="worker_lost"), None)])
    assert evaluate(*work)["errors"] == {"crashed": 1, "worker_lost": 1}
    printed("regrade", "out", "--out", "new")
    assert sheet("new/episodes.csv") == sheet("out/episodes.csv")


@pytest.mark.parametrize("out", ["format-1", "format-1/new", "evaluation-half", "pricer.py"])
def test_regrading_overwrites_nothing(cli, out):
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    assert cli("regrade", "format-1", "--out", out)[0] == 2
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_kills_at_random_moments_leave_the_stored_folder_as_it_was_and_the_new_one_whole_or_absent():
    assert regradings.crash(3)["kills"] == 3


@pytest.mark.long
def test_a_kill_leaves_no_half_of_a_folder_and_the_command_can_be_repeated(evaluate, printed):
    evaluate("hold-only", DRILL, "--seeds", 60)
    before = contents("out")
    with running("desk", "regrade", "out", "--out", "new", stderr=PIPE) as process:
        assert process.stderr.readline().startswith("50/120 ")
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert (Path("new").exists(), contents("out")) == (False, before)
    assert printed("regrade", "out", "--out", "new")["summary"]["runs"] == 120
