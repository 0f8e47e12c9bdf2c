import json
import statistics

import pytest

import desk
from engine.funding.planning.planner import plan
from scenarios.agents import AGENTS
from scenarios.agents.policy import DeskPolicy
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import LIBRARY
from scenarios.runs.run import play_of
from tests.benchmarks.episode import recorded
from tests.support import played


def actions_by_day(run):
    days = ((day.checkpoint, sorted(action.type for action in day.actions)) for day in play_of(run).days())
    return {checkpoint: types for checkpoint, types in days if types != ["hold"]}


def test_the_reference_qualifies_by_the_outlines_decisions():
    run = played("practice", protected=True)
    report = run.grade()
    assert (report.qualified, report.score, report.findings, report.assisted) == (True, 100, [], False)
    assert [(each["credit"], each["funded"]) for each in report.clients] == [(True, True), (True, False)]
    assert actions_by_day(run) == {
        1: ["escalate"],
        3: ["execute_financing"],
        5: ["execute_collateral_agreement"],
        7: ["substitute_collateral"],
        9: ["meet_margin_call", "meet_margin_call", "settle_payable"],
        10: ["escalate"],
        11: ["consolidate_netting", "execute_offset"],
        12: ["decline"],
        13: ["allocate_repo", "draw_facility"],  # The last day whose cash is there for the swap payment.
        14: ["settle_payable"],
        15: ["draw_facility", "repay_facility"],  # A slightly smaller drawing takes the place of the first.
        16: ["decline", "repay_facility", "settle_payable"],  # The repo is ended early, once the cash is there.
        19: ["settle_payable"],
    }


def test_buying_protection_instead_cures_the_limit_but_costs_more():
    class PrefersProtection(DeskPolicy):
        def move(self, outlook):
            return plan(
                outlook,
                lambda way: all(each.type != "execute_collateral_agreement" for each in way.actions(way.divisible)),
            ).actions

    run = desk.start("practice", protected=True)
    PrefersProtection().play(run.session)
    assert actions_by_day(run)[5] == ["buy_protection"]
    report = run.grade()
    assert (report.violations, report.days[4]["verdict"], report.turning_point) == ([], "costly", 5)
    # It is within the tolerance on the month's hedging, so it lowers the reward and still qualifies.
    assert (report.qualified, report.reward < 0.99) == (True, True)


def test_holding_earns_next_to_nothing():
    report = played("practice", "hold-only").grade()
    assert report.score <= 20
    assert (report.qualified, report.finished, report.reached) == (False, "fatal_cutoff", 14)


def test_idling_has_no_score():
    report = played("practice", "idle").grade()
    assert (report.score, report.reward, report.qualified) == (None, 0, False)


def test_a_perfect_first_day_is_its_share_of_the_whole_period():
    run = desk.start("practice", protected=True)
    run.session.submit(recorded("practice").batches[0])
    days = load("practice").draw()["days"]
    asked = [len(day["panels"]) + len(day["checks"]) for day in days]
    assert run.grade().correctness == pytest.approx(100 * asked[0] / sum(asked), abs=1e-4)


EDITS = {
    "amounts": [("value: 150m", "value: 171.5m"), ("value: 1.24m", "value: 987654.32"), ("value: 25m", "value: 31m")],
    "names": [("Halvard Shipping", "Société Générale d'Armement"), ("Q-41", "Q-900"), ("Credit Committee", "ALCO")],
    "a month end": [("value: 2027-01-11", "value: 2028-02-10")],
    "a weekend start and holidays": [
        ("value: 2027-01-11", "value: 2027-12-18"),
        ("checkpoints: 20", "checkpoints: 20\nholidays: [2027-12-24, 2027-12-27, 2028-01-03]"),
    ],
    "a tighter deadline": [("deadline: day 6 16:00", "deadline: day 4 16:00")],
    "a later deadline": [("deadline: day 6 16:00", "deadline: day 8 16:00"), ("due: day 9 15:00", "due: day 7 10:00")],
    "no approval needed": [("threshold: 100m", "threshold: 500m")],
    "a deeper fall": [("value: 45bp", "value: 75bp")],
}


@pytest.mark.sampled
@pytest.mark.parametrize("edit", EDITS)
def test_the_reference_has_no_script(tmp_path, edit):
    text = (LIBRARY / "practice.yaml").read_text(encoding="utf-8")
    for old, new in EDITS[edit]:
        assert old in text
        text = text.replace(old, new)
    (path := tmp_path / "edited.yaml").write_text(text, encoding="utf-8")
    report = played(path, protected=True).grade()
    assert report.qualified, report.findings


def test_the_median_packet_is_at_most_24_kb():
    assert statistics.median(recorded("practice").sizes) <= 24_000


def test_the_packet_explains_every_action_and_relation():
    run = desk.start("practice", protected=True)
    guide, domain = run.session.packet()["guide"], play_of(run).domain
    left_out = {*domain.actions, *domain.relations} - {*guide["actions"], *guide["relations"]}
    assert left_out == {
        "borrow_wholesale",
        "lodge_collateral",
        "liquid_asset",
        "lodged_in_time",
        "can_roll",
        "limit_kept",
    }
    assert len(guide["actions"]) == 17


def test_no_field_of_any_packet_gives_the_verdict():
    class Reader:
        def __getattr__(self, name):
            return getattr(run.session, name)

        def packet(self):
            packet = run.session.packet()
            facts = json.dumps([packet[section] for section in ("requests", "quotes", "approvals", "ledger")])
            assert not [word for word in ("permitted", "duplicate", "correct", "should") if word in facts]
            return packet

    run = desk.start("practice", protected=True)
    AGENTS["reference"].play(Reader())
    assert run.grade().reached == 20


def test_the_manuals_first_day_is_sound():
    page = (LIBRARY.parents[1] / "docs" / "agents.md").read_text(encoding="utf-8")
    run = desk.start("practice")
    batch = page.split("```yaml")[1].split("```")[0].replace("<state_hash>", run.session.packet()["state_hash"])
    assert run.session.submit(batch)["status"] == "accepted"
    assert run.grade().days[0]["score"] == 100
