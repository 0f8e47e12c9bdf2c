"""The twenty-day families: each can be won, they are different worlds, and between them they need everything."""

from dataclasses import dataclass

import pytest

from engine.funding.domain import FUNDING
from engine.funding.planning.planner import plan
from scenarios.agents.policy import DeskPolicy
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load
from scenarios.catalogue.registry import standing
from scenarios.catalogue.scenario import shipped_ids
from tests.scenarios.files.editing import edited
from tests.scenarios.library.families import FAMILIES, SEED, trial
from tests.scenarios.library.treasury_sweep import TREASURIES, qualifies
from tests.support import causes

pytestmark = [pytest.mark.sampled, pytest.mark.usefixtures("remembered_plans")]


def test_these_are_all_the_twenty_day_families():
    assert [name for name in shipped_ids() if len(load(name).draw()["days"]) == 20] == sorted(FAMILIES + TREASURIES)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [SEED, 2**62 + 1])
def test_the_reference_wins_every_twin_without_a_slip(family, seed):
    for twin in (None, *load(family).twins):
        played = trial(family, twin, seed).reference
        assert {each.status for each in played.submissions} == {"accepted", "recorded"}
        assert played.report.qualified, twin
        assert causes(played.report) == [], twin


def test_each_is_a_cluster_of_its_own_that_records_its_blocks():
    stands = [standing(load(family)) for family in FAMILIES]
    assert [(each["cluster"], each["relatives"]) for each in stands] == [(family, []) for family in FAMILIES]
    assert all("block:rulebook" in each["lineage"] for each in stands)
    assert "block:liquid-assets" in standing(load("closed-market"))["lineage"]


def test_they_differ_in_their_papers_their_decisions_and_their_capital():
    def papers(family):
        return tuple(sorted(each["kind"] for day in load(family).draw()["days"] for each in day["documents"]))

    def decisions(family):
        days = trial(family).reference.days
        return tuple(action.type for day in days for action in day.actions if action.type != "hold")

    def capital(family):
        opening = load(family).draw()["days"][0]["documents"]
        return next(each["fields"]["equity"] for each in opening if each["kind"] == "statement")

    for feature in (papers, decisions, capital):
        assert len(set(map(feature, FAMILIES))) == len(FAMILIES), feature.__name__


@dataclass
class Without(DeskPolicy):
    """The reference, denied one type of action. Denied a kind of quote, it looks for another way."""

    banned: str = ""

    def move(self, outlook):
        allowed = plan(
            outlook, lambda option: all(each.type != self.banned for each in option.actions(option.divisible))
        )
        return [each for each in allowed.actions if each.type != self.banned]


NEEDED_IN = {
    "execute_financing": "inception",
    "execute_collateral_agreement": "inception",
    "substitute_collateral": "netting-gap",
    "execute_offset": "netting-gap",
    "consolidate_netting": "netting-gap",
    "buy_protection": "headroom",
    "allocate_repo": "closed-market",
    "sell_asset": "closed-market",
    "transfer_cash": "exchange-controls",
    "draw_facility": "exchange-controls",
    "borrow_wholesale": "rollover",
    "lodge_collateral": "deposit-run",
    "repay_facility": "margin-spiral",
    "meet_margin_call": "margin-spiral",
    "settle_payable": "closed-market",
    "escalate": "committee",
    "decline": "hard-terms",
}


@pytest.mark.parametrize("action", [each for each in FUNDING.actions if each not in ("hold", "enquire")])
def test_every_type_of_action_is_needed_somewhere(action):
    if NEEDED_IN[action] in TREASURIES:  # These are slow, so the run is stopped once it has gambled.
        assert not qualifies(NEEDED_IN[action], None, None, Without(banned=action).play)
        return
    case = Trial(load(NEEDED_IN[action]).draw())
    assert case.reference.report.qualified
    assert not case.play(Without(banned=action).play).report.qualified


def test_an_enquiry_is_needed_where_the_cheap_quote_is_only_indicative(tmp_path):
    changes = ("form: club_loan,", "form: club_loan, status: indicative,"), ("threshold: 100m", "threshold: 500m")
    case = Trial(load(edited(tmp_path, "pending-approval", *changes)).draw())
    assert case.reference.report.qualified
    assert not case.play(Without(banned="enquire").play).report.qualified


def choices(family, twin, request):
    """By day, what the reference did about a request as authored."""
    return {
        day.checkpoint: action.quote.partition("@")[0] if action.type == "execute_financing" else action.type
        for day in trial(family, twin, None).reference.days
        for action in day.actions
        if request in (getattr(action, "request", None), *getattr(action, "subject", ()))
    }


@pytest.mark.parametrize(
    ("family", "twin", "matter", "expected"),
    [
        ("inception", None, "REQ-1", {1: "escalate", 4: "Q-11"}),
        ("inception", "repriced", "REQ-1", {1: "escalate", 4: "Q-12"}),
        ("inception", None, "REQ-2", {13: "Q-32"}),  # Note U cannot be sold twice.
        ("committee", None, "REQ-1", {1: "escalate", 3: "Q-12"}),
        ("committee", "in-full", "REQ-1", {1: "escalate", 3: "Q-11"}),
        ("committee", None, "REQ-2", {7: "escalate", 10: "Q-21"}),  # Not on day 9, with one signature.
        ("committee", "adjourned", "REQ-2", {7: "escalate", 10: "Q-22"}),
        ("quarter-end", None, "REQ-2", {4: "escalate", 6: "Q-2"}),
        ("quarter-end", "brought-forward", "REQ-3", {10: "escalate", 11: "Q-3"}),
        ("headroom", "downgraded", "REQ-2", {15: "escalate", 17: "Q-32"}),
        ("exchange-controls", None, "REQ-1", {3: "Q-11"}),
        ("exchange-controls", "branch-frozen", "REQ-1", {3: "Q-12"}),
        ("closed-market", None, "REQ-1", {17: "decline"}),
        ("closed-market", "reopens", "REQ-1", {16: "Q-31"}),  # Four days of waiting, with nothing to ask for.
        ("hard-terms", None, "REQ-1", {5: "decline"}),
        ("hard-terms", "waiver", "REQ-1", {4: "Q-11"}),
    ],
)
def test_the_reference_takes_the_course_that_the_case_was_written_for(family, twin, matter, expected):
    assert choices(family, twin, matter) == expected
