"""A class's report by learner, its files, and the handout."""

import csv
import json
import shutil

import desk
from scenarios.runs.run import play_of
from scenarios.runs.saved import retry_of
from scenarios.teaching.classes.enrolment import Asked, class_in
from tests.teaching import HOSTILE, careful, careless, financing, play_day, run_of


def learners(command, folder):
    status, out, _ = command("report", folder, "--json")
    assert status == 0
    return (found := json.loads(out)), {each["first"]["run"]: each for each in found["learners"]}


def sheet(folder):
    with (folder / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_retry_counts_with_its_first_attempt(command, scenario, tmp_path):
    (folder := tmp_path / "hand-ins").mkdir()
    first, _ = (desk.start(scenario, path=folder / f"{name}.desk") for name in ("a", "b"))
    play_of(first).hint()
    play_day(first.session)
    play_day(first.session, financing("Q-1@2"))
    again = retry_of(first, 2)
    play_of(again).hint()
    play_day(again.session, financing("Q-2@1"))
    play_day(again.session)
    again.session.submit({"parent": again.session.packet()["state_hash"], "claim": "complete"})
    retry_of(again, 1)

    found, by_run = learners(command, folder)
    a = by_run["a.desk"]
    assert (list(by_run), a["retries"], a["hints"], a["copies"]) == (["a.desk", "b.desk"], 2, 2, [])
    assert (a["first"]["turning_point"], a["best"]["run"], a["best"]["claimed"]) == (2, "a-retry-1.desk", True)
    assert [each["choice"] for each in found["cases"][0]["days"][1]["choices"]] == ["Execute financing Q-1, REQ-1"]
    row = sheet(folder)[0]
    # Q-2 is 100bp of 50m for five years and a fee of 10bp, with 10% a year on capital of 8% x 75% of it.
    assert float(row["best_cost_paid"]) == 2_500_000 + 50_000 + 1_500_000
    assert (row["first_turning_point"], row["day_2"], row["retries"]) == ("2", "Execute financing Q-1, REQ-1", "2")


def test_copies_are_flagged_and_those_who_only_chose_alike_are_not(command, hand_ins):
    shutil.copy(hand_ins / "Ana.desk", hand_ins / "Cy.desk")
    assert command("fork", hand_ins / "Bo.desk", "--day", 3, "--out", hand_ins / "Di.desk", "--label", "Di")[0] == 0
    (hand_ins / "Zoë.desk").rename(aside := hand_ins.parent / "Zoë.desk")
    copies = {name: each["copies"] for name, each in learners(command, hand_ins)[1].items()}
    assert copies == {"Ana.desk": ["Cy.desk"], "Bo.desk": ["Di.desk"], "Cy.desk": ["Ana.desk"], "Di.desk": ["Bo.desk"]}
    aside.rename(hand_ins / "Di.desk")
    assert learners(command, hand_ins)[1]["Bo.desk"]["copies"] == []
    assert "Copied: Ana.desk" in command("report", hand_ins)[1]


def test_names_stay_text_and_nobody_drops_out(command, scenario, tmp_path):
    with class_in(folder := tmp_path / "monday", Asked(str(scenario)), "http://localhost/") as enrolment:
        for name, agent in (("=1+1", careful), (HOSTILE, careless), ("Gone", careful)):
            agent(desk.resume(folder / enrolment.enrol(name).folder / "run.desk").session)
    shutil.rmtree(folder / "learner-003")
    for _ in range(2):  # The second report replaces the first, and does not take it for a hand-in.
        found, _ = learners(command, folder)
        assert found["skipped"] == [{"file": "learner-003/run.desk", "reason": "is missing. It was the run of Gone."}]
    assert [row["name"] for row in sheet(folder)] == ["'=1+1", HOSTILE, "learner-003/run.desk"]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "Gone" in page
    link = json.loads(command("links", folder, "--json")[1])["learners"][0]["link"]
    assert link.startswith("http://localhost/desk/") and link.split("/")[-2] not in page

    (folder / "class.json").write_text("{")
    found, by_run = learners(command, folder)
    assert len(by_run) == 2 and found["skipped"][0]["file"] == "class.json"


def test_someone_elses_file_is_not_overwritten(command, scenario, hand_ins):
    run_of(scenario, careful, path=hand_ins / "Cy.desk")
    (hand_ins / "report.csv").write_text("my marks")
    status, out, err = command("report", hand_ins)
    assert status == 0 and "Cy.desk" in out and "never overwritten" in err
    assert (hand_ins / "report.csv").read_text() == "my marks"
    assert command("report", hand_ins, "--out", "elsewhere")[0] == 0 and len(sheet(hand_ins.parent / "elsewhere")) == 5


def test_the_brief_is_the_same_for_both_twins_and_the_notes_tell_all(command, tmp_path):
    for folder, options in (("plain", ()), ("calm", ("--twin", "calm"))):
        assert command("handout", "market-disruption", "--out", folder, *options)[0] == 0
    brief, other = ((tmp_path / each / "learner-brief.html").read_text() for each in ("plain", "calm"))
    assert brief == other and "Halvard Ferries" in brief
    assert not any(words in brief for words in ("Q-2", "11.2", "fallback", "booked"))
    notes = (tmp_path / "plain" / "trainer-notes.html").read_text()
    for words in ("Tell a deal that is booked", "The decisive day: day 3", "</strong> Execute financing REQ-1, Q-2"):
        assert words in notes
    assert "1,350,000 USD" in notes and "What would you tell the client" in notes  # 90m at 50bp for three years.
