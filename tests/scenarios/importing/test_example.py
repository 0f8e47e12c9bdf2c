"""The example bank, from `desk import --template` to a case that is worth playing."""

import json
import re

import pytest

import desk
from engine.core.batches.batch import Hold
from engine.funding.actions.payments import action_that_pays
from engine.funding.documents import Account, Limit, Obligation
from engine.funding.domain import FUNDING
from engine.funding.finance import limits
from scenarios.agents.policy import DeskPolicy
from scenarios.audit import audit
from scenarios.catalogue.authoring import check
from scenarios.catalogue.lookup import load
from scenarios.runs.run import play_of
from tests.manual import run_desk
from tests.scenarios.importing.sheets import example, imported
from tests.support import played

MILLION = 1_000_000_00


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return imported(example(), tmp_path_factory.mktemp("example"))


def test_the_folder_and_the_workbook_give_one_case_that_passes_the_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json.loads(run_desk(["import", "--template", "bank", "--json"]))["workbook"] == "bank/bank.xlsx"
    assert "the LCR is 159.4%" in run_desk(["import", "bank/bank.xlsx", "--out", "a.yaml"])
    told = json.loads(run_desk(["import", "bank", "--out", "cases/b.yaml", "--json"]))
    assert (tmp_path / "a.yaml").read_text() == (tmp_path / "cases/b.yaml").read_text()
    assert [each.partition(":")[0] for each in told["notes"]] == ["bank.xlsx"]
    assert check("a.yaml", seeds=1)[:2] == ([], [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--template bank", "bank.csv already exists"),
        ("bank --out mine.yaml", "mine.yaml already exists"),
        ("bank --out bank/bank.xlsx", "ends in .yaml"),
        ("bank/deposits.csv --out new.yaml", "Give the folder"),
        ("nowhere --out new.yaml", "cannot be opened"),
        (". --out new.yaml", "there is no bank sheet"),
        ("bank", "give the sheets and --out"),
    ],
)
def test_nothing_is_overwritten_and_bad_usage_is_named(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    run_desk(["import", "--template", "bank"])
    (tmp_path / "mine.yaml").write_text("mine")
    before = {each: each.read_bytes() for each in tmp_path.rglob("*.*")}
    with pytest.raises(AssertionError, match=f"(?s)exits 2.*{words}"):
        run_desk(["import", *arguments.split()])
    assert {each: each.read_bytes() for each in tmp_path.rglob("*.*")} == before


def test_the_opening_ratios_are_those_worked_by_hand(case):
    liquid = 800 + 1700 * 0.88 + 588 * 0.85
    on_call = 4200 * 0.05 + 1300 * 0.1 + 1600 * 0.25 + (1000 + 900) * 0.4 + 600 * 0.1
    assert case[1].opening.lcr == pytest.approx(liquid / (on_call + 200 + 9 + 14 - 60 * 0.5))
    available = 800 + 4200 * 0.95 + 1300 * 0.9 + (1600 + 1000 + 900 + 250) * 0.5 + 1000
    # The coupon and the payroll are on the books as debts, against other assets.
    required = 2000 * 0.05 + 588 * 0.15 + (2400 + 1500) * 0.85 + 4200 * 0.65 + 112 + 9 + 14 + 600 * 0.05
    assert case[1].opening.nsfr == pytest.approx(available / required)


class CarefulPerson(DeskPolicy):
    """Adds up the stress and lodges for it on day 1. Then borrows each day's gap in round sums, cheapest first."""

    def __init__(self, lodged):
        self.lodgings = [
            {"type": "lodge_collateral", "quote": "Q-3@1", "lot": lot, "face": face} for lot, face in lodged.items()
        ]

    def move(self, outlook):
        book = outlook.book
        due = [each for each in book.live(Obligation) if each.due.day <= book.today]
        gap = sum(each.amount for each in due) - book.only(Account).balance
        actions = self.lodgings * (book.checkpoint == 1)
        haircut = float(book["Q-2"].haircuts["sovereign"])
        sources = (("Q-2", "LOT-1", 0.88 * (1 - haircut)), ("Q-3", "LOT-3", 0.97 * 0.85), ("Q-3", "LOT-1", 0.88 * 0.96))
        for quote, lot, cash_a_unit in sources:
            borrowed = sum(each.face for each in book.live(Obligation) if each.under == quote and lot in each.lots)
            free = book[lot].lodged - borrowed if quote == "Q-3" else book[lot].free_face
            most = min(free, book[quote].remaining / cash_a_unit) // (10 * MILLION)
            if (tens := int(min(most, -(-gap / cash_a_unit // (10 * MILLION))))) > 0:
                actions.append(
                    {"type": "allocate_repo", "quote": book[quote].reference, "lots": [lot], "face": f"{tens}0m"}
                )
                gap -= tens * 10 * MILLION * cash_a_unit
        actions += [{"type": action_that_pays(each), "obligation": each.id, "account": "ACC-1"} for each in due]
        return [FUNDING.actions[each["type"]].model_validate(each) for each in actions] or [Hold()]

    def after_rejection(self, session, packet, rejected):
        raise AssertionError(session.check(rejected))


# The stress calls for 2,280m and other debts for 473m. Cash gives 800m, the repo 700m and what is lodged 82m.
# The other 1,171m, and the fee, need 1,423m of the loan notes, which a person rounds up.
@pytest.mark.long
@pytest.mark.parametrize("twin", ["stress", None])
def test_a_careful_person_wins_it_in_euros_without_a_solver(case, twin):
    run = desk.start(case[0], twin=twin)
    shown = json.dumps(run.session.packet(full=True))
    CarefulPerson({"LOT-3": "1450m"}).play(run.session)
    report = run.grade()
    assert report.qualified, report.reasons
    shown += json.dumps([report.to_dict(), run.session.packet(full=True)]) + case[0].read_text()
    assert "EUR" in shown
    assert not re.search("USD|Meridian", shown)


@pytest.mark.parametrize(
    ("value", "causes"),
    [(None, []), ("1.1", []), (1.1, []), ("1.10", []), ("110%", []), ("111%", ["false_premise"]), ("110", None)],
)
def test_a_floor_of_over_100_per_cent_can_be_cited_as_the_packet_states_it(case, tmp_path, value, causes):
    asked = "    panels:\n      - {conclude: limit_kept, about: [LIM-1]}\n"
    text = case[0].read_text().replace("floor: 100%", "floor: 110%").replace("    panels:\n", asked, 1)
    (path := tmp_path / "higher.yaml").write_text(text)
    run = desk.start(path)
    packet = run.session.packet()
    statement = next(each for each in packet["ledger"] if each["kind"] == "statement")
    floor = "LIM-1@1.floor" if value is None else {"source": "LIM-1", "version": 1, "field": "floor", "value": value}
    premises = [floor, f"{statement['id']}@{statement['version']}.lcr"]
    kept = {"relation": "limit_kept", "subject": ["LIM-1"], "finding": "holds", "premises": premises}
    result = run.session.submit({"parent": packet["state_hash"], "actions": ["hold"], "conclusions": [kept]})
    if causes is None:
        assert "ambiguous" in result["errors"][0]["message"]
    else:
        assert result["status"] == "accepted" and run.verify()
        assert [each["cause"] for each in run.grade().findings if each["check"] == "P-1.1"] == causes


def test_the_lcr_floor_binds_on_one_who_lodges_the_liquid_bonds(case):
    run = desk.start(case[0], twin="stress")
    person = CarefulPerson({"LOT-1": "850m", "LOT-3": "620m"})
    for _ in range(8):
        assert run.session.submit(person.batch(run.session, run.session.packet()))["status"] == "accepted"
    book = play_of(run).state.book
    assert not re.search("USD|Meridian", json.dumps(run.session.packet(full=True)))
    assert limits.excess(book, book.only(Limit)) > 0


@pytest.mark.long
def test_hoping_loses_it_and_hoarding_is_costly(case):
    """The mandate asks for the whole stress to be survived, so a hoarder only borrows a few days too soon."""
    assert not played(case[0], "optimist", twin="stress").grade().qualified
    hoarded = played(case[0], "hoarder", twin="stress").grade()
    assert hoarded.turning_point == 1 and hoarded.reward < 1


@pytest.mark.long
def test_it_passes_the_audit(case):
    assert audit(load(str(case[0]))).failures == []
