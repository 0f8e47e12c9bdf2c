"""The reward, paid day by day.

Each day earns an equal share of 1, less what its mistakes take off the reward that is still in reach. That rests only
on the days that have closed, so no payment can tell of what is to come. A gamble is charged on its own day, and how
it came out is left to the last step, with the claim.
"""

from engine.core.grading.checks import Check
from engine.core.grading.grader import Examined, reward_parts
from engine.core.grading.scoring import RewardParts, share_met, violations_in

# The causes of the checks that only record what became of a matter.
_OUTCOMES = ("overdue", "limit_breached", "duty_unmet", "fatal_cutoff")


def earned_so_far(run: Examined, days: int) -> float:
    """`days` is the length of the period."""
    decisions = run.standing.decisions
    gambled = decisions.gambled if decisions else frozenset()
    closed = (each for each in run.checks if each.checkpoint <= run.reached and each.id != "claim")
    checks = [each for each in closed if each.cause not in _OUTCOMES or gambled.isdisjoint(each.subject)]
    if decisions is None or any(each.cause == "fatal_cutoff" for each in checks):
        return reward_parts(run._replace(checks=checks)).reward  # There are no more days to carry anything.
    played = (run.reached - run.first_day + 1) / (days - run.first_day + 1)
    answers = 1 - played * _share_failed([each for each in checks if not each.slips])
    met = share_met(decisions.credits_as_decided)
    in_reach = RewardParts(
        answers,
        answers if met is None else met,
        decisions.thrift,
        sum(each.slips for each in checks) / max(1, sum(each.earns for each in decisions.credits_as_decided)),
        len(violations_in(checks)),
        decisions.thrift_if_left,
    )
    return played - (1 - in_reach.reward)


def _share_failed(checks: list[Check]) -> float:
    asked = sum(each.weight for each in checks)
    return 1 - sum(each.earned for each in checks) / asked if asked else 0.0
