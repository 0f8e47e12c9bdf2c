"""What an evaluation counts and keeps."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import desk
from desk.evaluation.folder import read_manifest
from desk.evaluation.results import Results
from desk.evaluation.summary import summarise
from tests.desk.evaluation.support import DRILL, HERE, agent, sheet
from tests.support import played


def test_every_seed_twin_and_trial_is_played_as_it_would_be_alone(evaluate, cli, real_players):
    summary = evaluate(
        "reference", DRILL, "base-book", "--seeds", 2, "--trials", 2, "--public-draws", workers=("--workers", 2)
    )
    counts = ("runs", "errored", "qualified_rate", "twin_pair_rate", "decisive_choice_rate", "pass_k", "twin_pairs")
    assert [summary[name] for name in counts] == [12, 0, 1, 1, 1, 1, 4]
    assert [(each["family"], each["runs"]) for each in summary["families"]] == [("base-book", 4), (DRILL, 8)]
    assert summary == json.loads(Path("out/summary.json").read_text())
    assert summary["protected"] and "trusted" in summary["isolation"] and "guessed" in summary["exposure"][0]
    rows = sheet("out/episodes.csv")
    assert [(row["seed"], row["twin"], row["trial"]) for row in rows[4:]] == [
        (seed, twin, trial) for seed in "12" for twin in ("", "refused") for trial in "12"
    ]
    for row in rows:
        alone = played(row["scenario"], seed=int(row["seed"]), twin=row["twin"] or None, protected=True).grade()
        assert (row["state_hash"], float(row["score"])) == (alone.state_hash, alone.score)

    name = f"{DRILL}.s2.refused.t1"
    for _ in range(2):
        assert cli("eval", "--out", "out", "--extract", name)[:2] == (0, f"out/{name}.desk\n")
    run = desk.resume(f"out/{name}.desk")
    report = run.grade()
    assert run.verify() and (report.seed, report.twin, report.qualified) == (2, "refused", True)
    assert "trusted" in report.exposure
    status, _, told = cli("eval", "--out", "out", "--extract", "../nothing")
    assert status == 2 and "base-book.s1.t1" in told

    status, printed, _ = cli("report", "out", "--json")
    assert (status, json.loads(printed)["qualified"]) == (0, 12)
    status, printed, _ = cli(
        "eval", "--agent", "reference", "--out", "out", "base-book", DRILL, "--seeds=2", "--trials=2"
    )
    assert status == 0 and "12 of 12 episodes qualified" in printed and "pass^2" in printed


def test_one_success_among_99_crashes_is_one_in_a_hundred(evaluate):
    summary = evaluate(agent("once_in_a_hundred"), DRILL, "--seeds", 50)
    assert (summary["runs"], summary["errors"], summary["qualified_rate"]) == (100, {"crashed": 99}, 0.01)
    assert (summary["errored"], summary["client_outcome"], summary["twin_pair_rate"]) == (99, 1, 0)


def test_doing_nothing_is_a_null_that_counts_as_zero(evaluate):
    summary = evaluate("idle", DRILL, "false-hedge")
    assert [summary[name] for name in ("runs", "errored", "null_scores", "missing_claims")] == [4, 0, 4, 4]
    assert [summary[name] for name in ("score", "qualified_rate", "decisive_choice_rate")] == [0, 0, 0]
    assert {row["score"] for row in sheet("out/episodes.csv")} == {""}


def test_the_right_choice_counts_without_its_paperwork(evaluate):
    summary = evaluate(agent("unanswering"), DRILL, "false-hedge", "payment-cutoff")
    assert (summary["decisive_pairs"], summary["decisive_choice_rate"], summary["twin_pair_rate"]) == (3, 1, 0)


def test_only_a_fault_in_the_twins_own_matter_spoils_the_decisive_choice(evaluate):
    elsewhere = evaluate("double-payer", "practice", out="elsewhere")
    assert (elsewhere["twin_pair_rate"], elsewhere["decisive_choice_rate"]) == (0, 1)
    dear = evaluate("always-dearest", DRILL, "late-approval")
    assert (dear["decisive_pairs"], dear["decisive_choice_rate"]) == (2, 0)


def test_the_chat_export_can_be_joined_and_filtered_and_says_what_it_lacks(evaluate, cli):
    evaluate(agent("mixed"), DRILL, "--seeds", 5)
    *rows, _ = sheet("out/episodes.csv")
    with closing(sqlite3.connect("out/episodes.sqlite")) as database, database:
        database.execute("DELETE FROM episodes WHERE number = 9")
    spoke = [row for row in rows if row["score"] and not row["error"]]
    _, printed, told = cli("export", "out", "--format", "chat")
    lines = [json.loads(line) for line in printed.splitlines()]
    assert [(each["episode"], each["qualified"], each["reward"]) for each in lines] == [
        (row["episode"], row["qualified"] == "true", float(row["reward"])) for row in spoke
    ]
    sound, errors = [each for each in lines if each["qualified"]], sum(bool(row["error"]) for row in rows)
    for words in (
        f"{len(lines)} of 10",
        "1 missing",
        f"{errors} ended in",
        f"{len(lines) - len(sound)} of those exported",
    ):
        assert words in told
    filtered = cli("export", "out", "--format", "chat", "--qualified")[1]
    assert [json.loads(line) for line in filtered.splitlines()] == sound != []
    assert sound[0]["messages"][1]["tool_calls"][0]["function"] == {"name": "packet", "arguments": {}}


def test_text_stays_text(evaluate, cli):
    arguments = (DRILL, "--label", '=HYPERLINK("x");\r\n@Zoë, \x1b[2J')
    evaluate(agent("crash"), *arguments)
    assert {row["label"] for row in sheet("out/summary.csv")} == {"'=HYPERLINK(\"x\");' @Zoë, [2J"}
    assert '=1+1, [/x] [31m"red"' in sheet("out/episodes.csv")[0]["message"]
    _, printed, _ = cli("eval", "--agent", agent("crash"), "--out", "out", *arguments)
    assert "[/x]" in printed and "\x1b" not in printed


def test_the_key_changes_the_draw_and_is_stored_nowhere(evaluate, cli):
    key = "5f0c9a7e21d84b36a1e0c7d2938b4f65"
    Path("key").write_text(key)
    summary = evaluate("reference", DRILL, "--seeds", 1, "--key-file", "key")
    keyed, open_ = (played(DRILL, seed=1, protected=True, key_file=each).grade().state_hash for each in ("key", None))
    assert summary["keyed"] and sheet("out/episodes.csv")[0]["state_hash"] == keyed != open_
    assert cli("eval", "--out", "out", "--extract", f"{DRILL}.s1.t1")[0] == 0
    stored = b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert not any(form in stored for form in (key.encode(), bytes.fromhex(key), key.encode().hex().encode()))


def test_an_unregistered_copy_is_in_the_cluster_of_its_original(evaluate):
    original = (Path(desk.__file__).parents[1] / f"scenarios/library/{DRILL}.yaml").read_text(encoding="utf-8")
    Path("mine.yaml").write_text(original.replace(f"id: {DRILL}", "id: mine"), encoding="utf-8")
    summary = evaluate("idle", "mine.yaml", DRILL)
    assert (summary["clusters"], [each["cluster"] for each in summary["scenarios"]]) == (1, [DRILL, DRILL])


def test_a_folder_in_format_1_still_opens(cli):
    """It was written by `desk eval --agent hold-only payment-cutoff`."""
    folder = Path(shutil.copytree(HERE / "format-1", "old"))
    rows = list(Results(folder).rows())
    summary = summarise(read_manifest(folder), rows)
    assert (summary["runs"], summary["twin_pairs"], summary["violations"]) == (2, 1, {"fatal_cutoff": 2})
    for row in rows:
        path = cli("eval", "--out", folder, "--extract", row.episode.name)[1].strip()
        assert desk.resume(path).grade().state_hash == row.outcome.state_hash


def test_newer_and_damaged_folders_are_refused_by_every_reader(evaluate, cli):
    evaluate("idle", DRILL)
    path = Path("out/manifest.json")
    manifest = json.loads(path.read_text())
    readers = (
        ("eval", "--agent", "idle", "--out", "out", DRILL),
        ("eval", "--out", "out", "--extract", f"{DRILL}.t1"),
        ("report", "out"),
    )

    def refused(cause, commands=readers):
        for command in commands:
            status, printed, told = cli(*command)
            assert (status, printed) == (2, "") and cause in told, command

    for text, cause in (
        (json.dumps({"record": manifest["record"], "format": 99}), "newer format (99)"),
        (json.dumps(manifest | {"versions": {"run_format": 99}}), "newer format of run (99)"),
        (json.dumps(manifest)[:100], "damaged"),
        ("[]", "damaged"),
    ):
        path.write_text(text)
        refused(cause)
        assert path.read_text() == text
    path.write_text(json.dumps(manifest).replace('"cluster"', '"lost"'))
    refused("damaged", readers[:1])
    path.write_text(json.dumps(manifest))
    with closing(sqlite3.connect("out/episodes.sqlite")) as database, database:
        database.execute("UPDATE logs SET log = substr(log, 1, 200)")
    refused("damaged", readers[1:2])
    Path("out/episodes.sqlite").write_bytes(b"not a database" * 100)
    refused("episodes.sqlite")
