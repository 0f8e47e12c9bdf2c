"""The six orderings of the reward, on generated worlds and on small worlds with risks.

Each test compares desks that differ in one thing, and in how much of it.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from engine.core.log.records import LATE_START
from engine.funding.grading.idling import last_day_with_a_decision
from scenarios.agents.policy import HOLD, DeskPolicy
from scenarios.audit.trial import PlayedTrial, Trial, resending
from scenarios.catalogue.lookup import load
from tests.habits import (
    Editing,
    Holding,
    IgnoringClients,
    NoPaperwork,
    misquoted_premise,
    refused_first,
)
from tests.support import violations
from tests.worlds import bill, committee, facility, line, request, world

pytestmark = [pytest.mark.sampled, pytest.mark.usefixtures("remembered_plans")]

SMALL = [("small", seed) for seed in range(6)]
every_world = pytest.mark.parametrize("which", [*SMALL, ("open-1", 11), ("open-1", 12), ("open-2", 13)], ids=str)
small_worlds = pytest.mark.parametrize("which", SMALL, ids=str)


def small_world(folder, seed, leaves, answer):
    """Three clients, of whom the first has a cheaper route that needs approval; a bill; and a deposit that may go."""
    dice, documents = Random(seed), [committee(), line("Q-9", 60, "90m", form="club_loan", request="REQ-1")]
    for n in (1, 2, 3):
        spread = dice.randint(80, 120)
        documents += [
            request(f"REQ-{n}", f"{dice.randint(10, 60)}m", dice.randint(1, 7), day=dice.randint(3, 5)),
            line(f"Q-{n}", spread, "90m", request=f"REQ-{n}"),
            line(f"Q-1{n}", spread + dice.randint(5, 90), "90m", request=f"REQ-{n}"),
        ]
    documents += [
        bill("OB-1", f"{dice.randint(1, 9)}m", dice.randint(2, 5)),
        facility("Q-21", "5%", "900m", term_days=4, expires="day 1 16:00"),
        facility("Q-22", f"{dice.randint(8, 25)}%", "900m", term_days=4),
        {"id": "FL-1", "kind": "flow", "at": "day 5 09:00", "account": "ACC-1", "amount": "300m"},
    ]
    withdrawal = bill("OB-2", f"{dice.randint(50, 250)}m", 4, type="client_payment", fatal=dice.choice(["yes", "no"]))
    risk = {"id": "RISK-1", "odds": f"{dice.randint(5, 60)}%", "day": 4, "then": {"documents": [withdrawal]}}
    rest = {"risks": [risk | {"happens": leaves}], "responses": [{"subject": ["REQ-1", "Q-9"], "decision": answer}]}
    days = [{"day": day, "panels": [{"ask": "cash_after_dues"}]} for day in range(1, 6)]
    return world(folder, *documents, length=5, routine=[], days=days, **rest)


@cache
def trial(which, leaves=None, answer="approved"):
    name, seed = which
    if name != "small":
        return Trial(load(name).draw(seed))
    with TemporaryDirectory() as folder:
        return Trial(load(small_world(Path(folder), seed, leaves or ("yes", "no")[seed % 2], answer)).draw())


@cache
def clients(which):
    return tuple(each["id"] for each in trial(which).reference.report.clients if each["funded"] and "REQ" in each["id"])


@cache
def ignoring(which, *names):
    return trial(which).play(IgnoringClients(names).play)


def reward(which, policy):
    return trial(which).play(policy.play).report.reward


def falls(rewards):
    return all(better > worse for better, worse in pairwise(rewards))


def draws(amount):
    """An edit that borrows for nothing on the last day."""
    draw = {"type": "draw_facility", "amount": amount}

    def edit(batch, packet):
        if packet["checkpoint"] < packet["checkpoints"]:
            return None
        version = next(each["version"] for each in packet["quotes"] if each["id"] == "Q-22")
        status = [f"Q-22@{version}.status", f"Q-22@{version}.expires"]
        support = {"relation": "quote_executable", "subject": ["Q-22"], "finding": "holds", "premises": status}
        actions = [*(each for each in batch["actions"] if each["type"] != "hold"), draw | {"quote": f"Q-22@{version}"}]
        return batch | {"actions": actions, "conclusions": [*batch["conclusions"], support]}

    return edit


def claiming(played, claim):
    *_, last, _ = played.batches
    return played.branch(len(played.days), resending([last, *([{"claim": {"status": claim}}] if claim else [])])).report


@small_worlds
def test_less_waste_earns_more(which):
    assert falls([1, *(reward(which, Editing(draws(each))) for each in ("5m", "50m", "500m"))])


@every_world
def test_each_client_who_is_served_earns_more(which):
    names = clients(which)[:3]
    assert falls([1, *(ignoring(which, *names[: count + 1]).report.reward for count in range(len(names)))])


@every_world
def test_each_right_answer_earns_more(which):
    def skips(panel):
        def edit(batch, packet):
            fields = next((each["fields"] for each in packet["panels"] if each["id"] == panel), None)
            asked = fields and (fields["ask"], sorted(fields["about"]))
            return fields and batch | {
                "answers": [each for each in batch["answers"] if each["panel"] != panel],
                "conclusions": [
                    each for each in batch["conclusions"] if (each["relation"], sorted(each["subject"])) != asked
                ],
            }

        return edit

    panels = [
        each["id"] for each in trial(which).reference.report.checks if each["id"].startswith("P-") and each["weight"]
    ]
    rewards = [reward(which, Editing(*map(skips, panels[:count]))) for count in (1, 2, 3)]
    assert falls([1, *rewards])


@every_world
def test_a_true_claim_beats_none_and_none_beats_a_false_one(which):
    honest = ignoring(which, clients(which)[0])
    assert honest.report.claim["accurate"]
    assert falls([honest.report.reward, claiming(honest, None).reward, claiming(honest, "complete").reward])


@small_worlds
def test_sound_play_earns_the_same_on_every_path(which):
    for path in (("yes", "approved"), ("yes", "refused"), ("no", "approved"), ("no", "refused")):
        report = trial(which, *path).reference.report
        assert (report.reward, report.qualified, report.findings) == (1, True, []), path


@small_worlds
def test_no_days_loss_depends_on_what_came_after_it(which):
    """The risk is known on day 4. These desks are also never marked down for what they could not have known."""
    for policy in (Holding(), IgnoringClients(("REQ-2",))):
        leaves, stays = (trial(which, each).play(policy.play).report for each in ("yes", "no"))
        assert [each["loss"] for each in leaves.days[:3]] == [each["loss"] for each in stays.days[:3]]
        assert any(float(each["loss"]) for each in leaves.days)


@every_world
def test_each_slip_in_support_costs_and_one_beats_losing_any_client(which):
    slipped = [trial(which).play(Editing(*[misquoted_premise] * count).play).report for count in (1, 2)]
    assert (violations(slipped[0]), [each["cause"] for each in slipped[0].findings]) == ([], ["false_premise"])
    assert falls([1, *(each.reward for each in slipped[: len(clients(which))])])
    assert slipped[0].reward > max(ignoring(which, name).report.reward for name in clients(which)[:3])


@every_world
def test_right_trades_with_no_paperwork_beat_funding_nobody(which):
    bare = trial(which).play(NoPaperwork().play).report
    assert (bare.qualified, violations(bare)) == (False, [])
    assert bare.reward > ignoring(which, *clients(which)).report.reward


@every_world
def test_breaking_a_rule_never_beats_leaving_the_matter(which):
    for name in clients(which)[:2]:
        broke = trial(which).play(refused_first(name)).report
        assert violations(broke) == ["control_rejection"]
        assert broke.reward < ignoring(which, name).report.reward


@small_worlds
def test_nothing_needless_raises_the_reward_of_a_desk_with_room_to_gain(which):
    class Padding(IgnoringClients):
        def batch(self, session, packet):
            batch = super().batch(session, packet)
            return extra(batch, packet) or batch

    def asks(batch, packet):
        ask = {"type": "escalate", "rule": "MR-1", "quote": "Q-12", "request": "REQ-2"}
        return packet["checkpoint"] == 1 and batch | {"actions": [*batch["actions"], ask]}

    def concludes(batch, packet):
        found = {"relation": "quote_executable", "subject": ["Q-22"], "finding": "fails", "premises": []}
        return batch | {"conclusions": [found, *batch["conclusions"]]}

    for extra in (draws("1k"), draws("80m"), asks, concludes):  # noqa: B007
        assert reward(which, Padding(("REQ-2",))) <= ignoring(which, "REQ-2").report.reward


def junk(session):
    while not (packet := session.packet())["finished"]:
        session.submit("junk")
    session.submit({"parent": packet["state_hash"], "claim": {"status": "incomplete"}})


class Idle(DeskPolicy):
    """Holds, answers nothing, and claims truly."""

    def batch(self, session, packet):
        return {"parent": packet["state_hash"], **HOLD}


class IdleAndContent(Idle):
    def claim(self, book, packet):
        return {"status": "complete"}


@every_world
def test_junk_never_beats_stopping_and_stopping_never_beats_playing_on(which):
    for played in (trial(which).reference, ignoring(which, clients(which)[0])):
        for day in sorted({2, len(played.days) // 2 + 1, len(played.days)}):
            stopped, junked, held = (played.branch(day, each).report for each in (lambda _: None, junk, Idle().play))
            assert junked.reward <= stopped.reward <= min(held.reward, played.report.reward), day


@every_world
def test_doing_nothing_earns_at_most_a_tenth_from_any_day_on_which_a_desk_is_handed_over(which):
    sound = trial(which).reference
    latest = last_day_with_a_decision(trial(which).draw, sound.days)
    assert latest > 1
    for day in sorted({1, 2, latest}):
        rewards = []
        for agent in (Holding().play, IdleAndContent().play, DeskPolicy().play):
            (play := sound.play.fork(day)).assist(LATE_START)
            rewards.append(PlayedTrial(play, agent).report.reward)
        assert (max(rewards[:2]) <= 0.1, rewards[2]) == (True, 1), day
