"""The reward, paid day by day.

Each day earns an equal share of 1, less what its mistakes take off the reward that is still in reach. The last step
settles the difference from the report. Only the marks of days that have closed are read, so no payment can tell of
what is to come: even the number of matters and checks ahead is left out.
"""

from engine.core.book.relations import Function
from engine.core.grading.checks import Check, Decisions
from engine.core.grading.report import Report
from engine.core.grading.scoring import reward_for
from engine.core.values import cents

# By a day's verdict, the share of the matters assumed to survive it. Their true number is known only at the end.
_KEPT = {"lost": 0.5, "violation": 0.5, "risky": 0.75}
_TRUE_CLAIM = Check("claim", 0, Function.ACCOUNTING_CONTROL, True, "")


def earned_so_far(report: Report, first_day: int) -> float:
    played = (report.reached - first_day + 1) / (report.checkpoints - first_day + 1)
    return played - (1 - _in_reach(report))


def _in_reach(report: Report) -> float:
    """The reward if every day to come were faultless."""
    closed = report.days[: report.reached]
    correctness = 1 - sum(1 - day["score"] / 100 for day in closed) / report.checkpoints
    share = 1.0
    for day in closed:
        share *= _KEPT.get(day.get("verdict", ""), 1.0)
    cost = {name: cents(amount) for name, amount in (report.cost or {}).items()}
    base = max(1, cost.get("benchmark", 0) + cost.get("tolerance", 0))
    decisions = Decisions(share, base / (base + cost.get("waste", 0)), {}, [], [], [])
    violations = sum(each["checkpoint"] <= report.reached for each in report.violations)
    qualified = share == 1 and not any(each["cause"] == "overpaid" for each in report.findings)
    return reward_for(correctness, decisions, violations, _TRUE_CLAIM, qualified=qualified)
