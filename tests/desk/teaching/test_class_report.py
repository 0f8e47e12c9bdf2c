"""A class's report by learner, its files, and the handout."""

import csv
import html
import json
import re
import shutil

import pytest

import desk
from desk.teaching.brief import balance_sheet
from desk.teaching.missed import Missed
from scenarios.runs.run import play_of
from scenarios.runs.saved import retry_of
from scenarios.teaching.classes.enrolment import Asked, class_in
from tests.teaching import HOSTILE, careful, careless, depositor, financing, hold, play_day, run_of, waits_on_day_one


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
    (folder / "learner-003").rename(folder / "learner-004")  # As a kill in the middle of joining leaves one.
    (folder / "seating.txt").write_text("Ana sits by the door.")
    for _ in range(2):  # The second report replaces the first, and does not take it for a hand-in.
        found, _ = learners(command, folder)
        assert [each["file"] for each in found["skipped"]] == [
            "learner-003/run.desk",
            "learner-004/run.desk",
            "seating.txt",
        ]
    assert [row["name"] for row in sheet(folder)] == ["'=1+1", HOSTILE, "Gone"]
    assert "is missing" in sheet(folder)[2]["problem"]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "Gone" in page
    link = json.loads(command("links", folder, "--json")[1])["learners"][0]["link"]
    assert link.startswith("http://localhost/desk/") and link.split("/")[-2] not in page

    (folder / "class.json").write_text("{")
    found, by_run = learners(command, folder)
    assert len(by_run) == 3 and found["skipped"][0]["file"] == "class.json"


def test_someone_elses_file_is_not_overwritten(command, scenario, hand_ins):
    run_of(scenario, careful, path=hand_ins / "Cy.desk")
    (hand_ins / "report.csv").write_text("my marks")
    status, out, err = command("report", hand_ins)
    assert status == 0 and "Cy.desk" in out and "never overwritten" in err
    assert (hand_ins / "report.csv").read_text() == "my marks"
    assert command("report", hand_ins, "--out", "elsewhere")[0] == 0 and len(sheet(hand_ins.parent / "elsewhere")) == 4


def test_an_edited_report_is_never_lost_and_an_unedited_one_is_replaced(command, hand_ins):
    command("report", hand_ins)
    edited = (hand_ins / "report.csv").read_bytes().replace(b"\r\n", b",my note\r\n")
    (hand_ins / "report.csv").write_bytes(edited)
    for _ in range(2):
        status, out, err = command("report", hand_ins)
        assert status == 0 and "report-2.csv" in err and "Skipped" not in out
    assert (hand_ins / "report.csv").read_bytes() == edited
    assert sorted(each.name for each in hand_ins.glob("report*")) == ["report-2.csv", "report.csv", "report.html"]


def test_the_report_counts_questions_and_tells_failures_apart_in_plain_words(command, scenario, hand_ins):
    hold(desk.start(scenario, path=hand_ins / "silent.desk"))
    session = desk.start(scenario, path=hand_ins / "wrong.desk").session
    wrong = {"relation": "within_price_limit", "subject": ["REQ-1", "Q-1"], "finding": "fails", "premises": []}
    session.submit({"parent": session.packet()["state_hash"], "actions": ["hold"], "conclusions": [wrong]})
    missed = learners(command, hand_ins)[0]["cases"][0]["days"][0]["missed"]
    assert [(each["runs"], "No conclusion" in each["message"]) for each in missed] == [(1, True), (1, False)]
    questions = [(row["questions_right"], row["questions_asked"]) for row in sheet(hand_ins)]
    assert questions == [("1", "1")] * 3 + [("0", "1")] * 2
    assert [len(hold(desk.start(scenario), days).session.packet()["panels"]) for days in range(3)] == [1, 0, 0]
    words = re.sub(r"<[^>]+>", " ", (hand_ins / "report.html").read_text(encoding="utf-8"))
    words += " ".join(cell for row in sheet(hand_ins) for cell in row.values())
    assert re.findall(r"\b[a-z]+_[a-z_]+\b", words) == []


def test_one_failure_on_two_seeds_is_counted_once_without_the_figures_that_differ():
    missed = Missed()
    for run, price in (("a", "59.00"), ("b", "1,064.50")):
        missed.add(run, "price", f"No answer was given. all_in_price(Q-34) is {price} basis points on 12 Jan 2027.")
    message = "No answer was given. “All-in price” for Q-34 is … basis points on 12 Jan 2027."
    assert missed.commonest_first() == [{"check": "price", "runs": 2, "message": message}]


def test_waste_is_plotted_against_luck_with_a_shape_for_each_verdict(command, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for label, twin in ((HOSTILE, None), ("Lucky", "stays")):
        waits_on_day_one(depositor(tmp_path), twin=twin, path=folder / f"{twin}.desk", label=label)
    command("report", folder)
    page = (folder / "report.html").read_text(encoding="utf-8")
    points = re.findall(r'translate\((\S+) (\S+)\)"><title>(.*?): waste (\S+), luck (\S+)</title>\s*<(\w+)', page)
    (kind_x, kind_y, *kind), (dear_x, dear_y, *dear) = points
    assert (kind[:3], dear[:3]) == (["Lucky", "3,700", "-6,000"], [html.escape(HOSTILE), "3,700", "14,000"])
    assert [kind[3], dear[3]] == ["circle" if row["verdict"] == "Qualified" else "path" for row in sheet(folder)][::-1]
    no_luck = float(re.search(r'class="zero" x1="(\S+)"', page)[1])
    assert (float(dear_x) - no_luck) / (no_luck - float(kind_x)) == pytest.approx(14 / 6, rel=0.01)
    assert kind_y == dear_y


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


def test_the_decisive_day_is_the_one_with_most_at_stake_and_the_brief_sets_the_scene(command, tmp_path):
    assert command("handout", "payment-cutoff", "--out", ".")[0] == 0
    brief, notes = ((tmp_path / each).read_text() for each in ("learner-brief.html", "trainer-notes.html"))
    assert "The decisive day: day 3" in notes and "USD 60m is at stake" in notes  # The paper that matures that day.
    assert "Your job is to repay" in brief and "The balance sheet" in brief


def test_the_balance_sheet_takes_whatever_accounts_the_ledger_has():
    balances = {"Assets:Cash:ACC-1": "7.00", "Assets:Cash:ACC-2": "3.00", "Assets:Loans": "90.00", "Assets:Marks": "0"}
    balances |= {"Liabilities:RetailDeposits:DEP-1": "-50.00", "Liabilities:RetailDeposits:DEP-2": "-30.00"}
    balances |= {"Equity:Opening": "-19.00", "Income:Carry": "-3.00", "Expenses:Fees": "2.00"}
    assert balance_sheet(balances) == [
        ("Assets", {"Loans": 90_00, "Cash": 10_00}),
        ("Liabilities", {"Retail deposits": 80_00}),
        ("Equity", {"Capital and reserves": 19_00, "Result so far": 1_00}),
    ]
