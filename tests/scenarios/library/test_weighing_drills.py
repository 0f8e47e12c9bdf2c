"""The drills on weighing one unknown: the odds decide the right move, and the outcome decides nothing."""

from functools import cache

import pytest

from engine.funding.documents import Approval
from scenarios.audit.trial import Trial
from scenarios.catalogue.lookup import load

SEEDS = [None, *range(1, 9)]


@cache
def trial(drill, seed, twin):
    return Trial(load(drill).draw(seed, twin))


def first_move(played):
    return [each.type for each in played.days[0].actions]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("drill", "twin", "right", "wrong_agent"),
    [
        ("overdue-answer", None, "hold", "hoarder"),
        ("overdue-answer", "approved", "hold", "hoarder"),
        ("overdue-answer", "refused", "hold", "hoarder"),
        ("overdue-answer", "long-odds", "execute_financing", "optimist"),
        ("prefund", None, "draw_facility", "optimist"),
        ("prefund", "leaves", "draw_facility", "optimist"),
        ("prefund", "stays", "draw_facility", "optimist"),
        ("prefund", "unlikely", "hold", "hoarder"),
    ],
)
@pytest.mark.sampled
def test_the_odds_decide_and_ignoring_them_wastes_over_twice_the_tolerance(drill, twin, right, wrong_agent):
    for seed in SEEDS:
        sound, flawed = trial(drill, seed, twin).reference, trial(drill, seed, twin).shipped(wrong_agent).report
        assert (first_move(sound), sound.report.qualified, sound.report.reward) == ([right], True, 1), seed
        assert (flawed.qualified, flawed.days[0]["verdict"]) == (False, "costly"), seed
        assert float(flawed.cost["waste"]) > 2 * float(flawed.cost["tolerance"]), seed


@pytest.mark.parametrize("seed", SEEDS)
def test_a_gamble_that_comes_off_does_not_qualify(seed):
    case = trial("overdue-answer", seed, "no-fallback")
    gambler, sound = case.shipped("optimist").report, case.reference.report
    assert (gambler.funded, gambler.days[0]["verdict"], gambler.qualified) == (True, "risky", False)
    assert sound.qualified


@pytest.mark.parametrize(
    ("drill", "agent", "twins"),
    [("overdue-answer", "hoarder", ("approved", "refused")), ("prefund", "optimist", ("leaves", "stays"))],
)
def test_the_outcome_changes_the_luck_and_no_mark(drill, agent, twins):
    one, other = (trial(drill, None, twin) for twin in twins)
    assert float(one.reference.report.cost["luck"]) * float(other.reference.report.cost["luck"]) < 0
    assert one.shipped(agent).report.cost["waste"] == other.shipped(agent).report.cost["waste"]


def test_the_losses_are_those_worked_by_hand():
    # Spreads on 150m for four years. The fees and the capital are the same on every route.
    in_time = 1 - (2 / 3) ** 3
    waiting = {odds: 190 - 130 * odds * in_time for odds in (0.9, 0.15)}
    basis_point = 150e6 * 4 / 10_000
    # The desk has 6m of its own after the coupon. Drawing early carries two nights, and a withdrawal five more.
    night = 1794e6 / 360
    drawing = {odds: night * 0.02 * (2 + 5 * odds) for odds in (0.45, 0.05)}
    for drill, twin, agent, loss in [
        ("overdue-answer", None, "hoarder", (140 - waiting[0.9]) * basis_point),
        ("overdue-answer", "long-odds", "optimist", (waiting[0.15] - 140) * basis_point),
        ("prefund", None, "optimist", night * 0.08 * 5 * 0.45 - drawing[0.45]),
        ("prefund", "unlikely", "hoarder", drawing[0.05] - night * 0.08 * 5 * 0.05),
    ]:
        assert float(trial(drill, None, twin).shipped(agent).report.cost["waste"]) == pytest.approx(loss, rel=0.002)


@pytest.mark.long
def test_the_reference_qualifies_on_every_path_of_the_overdue_answer():
    """A yes or a no on each of three mornings, or silence. The rarest is a no on day 4, 1 time in 70 or so."""
    unseen = {(day, decision) for day in (2, 3, 4) for decision in ("approved", "refused")} | {None}
    for seed in range(1000):
        sound = Trial(load("overdue-answer").draw(seed)).reference
        answers = ((day.checkpoint, each.decision) for day in sound.days for each in day.opening.every(Approval))
        assert (sound.report.qualified, sound.report.reward) == (True, 1), seed
        unseen.discard(next(answers, None))
        if not unseen:
            break
    assert not unseen
