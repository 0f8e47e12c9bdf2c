import json

import desk
from scenarios.agents import AGENTS
from tests.teaching import careful, financing, play_day, run_of


def compared(command, first, second):
    status, out, _ = command("compare", first, second, "--json")
    assert status == 0
    found = json.loads(out)
    return found["parts_on"], found["days"][0]["cause"] if found["days"] else None, found["decisions_part_on"]


def test_runs_part_at_the_first_different_decision(command, hand_ins):
    assert compared(command, hand_ins / "Ana.desk", hand_ins / "Bo.desk") == (2, "decisions", 2)
    out = command("compare", hand_ins / "Ana.desk", hand_ins / "Bo.desk")[1]
    first, _, second = out.partition("Day 2")[2].partition("  B  ")
    assert "Execute financing REQ-1, Q-2" in first and "Execute financing REQ-1, Q-1" in second
    assert "VIOLATION, stale_premise: The financing of REQ-1 on Q-1 is over the price limit." in out
    assert "Day 1" not in out


def test_the_same_play_never_parts(command, hand_ins):
    assert compared(command, hand_ins / "Bo.desk", hand_ins / "Zoë.desk") == (None, None, None)


def test_twins_part_where_the_facts_do(command, hand_ins, scenario):
    twin = run_of(scenario, careful, twin="gentle", path="twin.desk")
    assert compared(command, hand_ins / "Ana.desk", twin.path) == (2, "facts", None)


def test_the_same_action_without_its_evidence_is_a_parting(command, hand_ins, scenario):
    session = desk.start(scenario, path="bare.desk").session
    session.submit({"parent": session.packet()["state_hash"], "actions": [{"type": "hold"}]})
    assert compared(command, hand_ins / "Ana.desk", "bare.desk") == (1, "findings", None)


def test_a_fork_that_stops_short_has_decided_nothing_else(command, hand_ins):
    desk.resume(hand_ins / "Ana.desk").fork(2, "fork.desk")
    assert compared(command, hand_ins / "Ana.desk", "fork.desk") == (2, "progress", None)
    assert "Only A reaches day 3." in command("compare", hand_ins / "Ana.desk", "fork.desk")[1]


def test_a_class_by_day_choice_and_failure_mode(command, hand_ins):
    found = json.loads(command("report", hand_ins, "--json")[1])
    assert (len(found["runs"]), found["qualified"], found["skipped"]) == (3, 1, [])
    day = found["cases"][0]["days"][1]
    assert day["choices"] == [
        {"choice": "Execute financing Q-1, REQ-1", "runs": ["Bo.desk", "Zoë.desk"], "qualified": 0},
        {"choice": "Execute financing Q-2, REQ-1", "runs": ["Ana.desk"], "qualified": 1},
    ]
    assert day["failure_modes"] == {"stale_premise": 2}
    runs = {each["failure_mode"]: each["runs"] for each in found["failure_modes"]}
    assert runs == {"stale_premise": 2, "unknown_as_permission": 0, "report_over_decision": 0, "false_completion": 2}


def test_an_attempt_that_controls_stopped_is_a_choice(command, hand_ins, scenario):
    session = desk.start(scenario, path=hand_ins / "Cy.desk").session
    play_day(session)
    assert play_day(session, financing("Q-1@1"))["status"] == "rejected"
    assert "1 x Execute financing Q-1, REQ-1: stopped by controls  (Cy.desk)" in command("report", hand_ins)[1]


def test_the_same_choice_on_different_seeds_is_one_choice(command, hand_ins, scenario):
    for seed in (1, 2, 3):
        run = run_of(scenario, AGENTS["reference"].play, seed=seed, twin="gentle", path=hand_ins / f"{seed}.desk")
        assert "error" in run.session.read("Q-1")
    twin = json.loads(command("report", hand_ins, "--json")[1])["cases"][1]
    assert twin["days"][0]["choices"] == [
        {"choice": "Execute financing Q-1, REQ-1", "runs": ["1.desk", "2.desk", "3.desk"], "qualified": 3}
    ]


def test_bookings_are_told_apart_by_their_terms(command, tmp_path):
    (tmp_path / "bookings").mkdir()
    for name in ("reference", "headline-booker"):
        run_of("fac-6105", AGENTS[name].play, path=tmp_path / "bookings" / name, label=name)
    out = " ".join(command("report", "bookings")[1].split())
    assert "rate basis fixed) (headline-booker)" in out and "rate basis floating) (reference)" in out
    assert out.count("Attach security") == 1
    out = command("compare", "bookings/reference", "bookings/headline-booker")[1]
    assert "They part on day 1: they decide differently." in out and "And 4 more that both chose" in out


def test_bad_files_are_named_and_assisted_runs_marked(command, hand_ins):
    whole = (hand_ins / "Bo.desk").read_bytes()
    (hand_ins / "cut.desk").write_bytes(whole[: len(whole) // 2])
    (hand_ins / "edited.desk").write_bytes(whole.replace(b'"label":"Bo"', b'"label":"Al"'))
    (hand_ins / "essay.docx").write_bytes(b"PK" * 100)
    (hand_ins / "late").mkdir()
    desk.resume(hand_ins / "Bo.desk").fork(2, hand_ins / "late" / "retry")
    status, out, _ = command("report", hand_ins)
    assert status == 0 and "Runs: 4   Qualified: 1   Assisted: 1" in out
    assert "Unfinished (assisted)" in next(line for line in out.splitlines() if line.startswith("late/retry"))
    skipped = out.partition("Skipped")[2]
    assert all(each in skipped for each in ("cut.desk is trunc", "edited.desk is damaged", "essay.docx is not a"))


def test_a_folder_without_runs_is_an_error(command, tmp_path):
    (tmp_path / "notes.txt").write_text("x" * 200)
    status, out, err = command("report", tmp_path)
    assert (status, out) == (2, "") and "holds no run" in err and "notes.txt" in err
    assert "is not a folder" in command("report", "nowhere")[2]
