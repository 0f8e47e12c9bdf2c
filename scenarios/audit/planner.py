"""Checks on the planner that do not take its word: no agent does better, and it leaves no debt that cannot be paid."""

from collections.abc import Iterator
from itertools import islice

from engine.core.grading.report import Report
from engine.core.values import Bank, Cents, cents
from engine.funding.finance import obligations
from engine.funding.planning.advice import as_batch
from engine.funding.planning.outlook import DAYS_PAST_THE_END, Outlook
from engine.funding.planning.planner import plan
from scenarios.agents import AGENTS
from scenarios.agents.policy import DeskPolicy
from scenarios.audit.other_futures import with_quiet_days, without_surprises
from scenarios.audit.trial import Failure, Trial, resending
from scenarios.runs.run import Run

# The agents that may reach the same ends by other trades. The rest differ in their paperwork, or break a rule.
RIVALS = (
    *("alternative", "always-dearest", "cheapest-lender", "optimist", "hoarder", "greedy"),
    *(name for name, agent in AGENTS.items() if agent.role == "trivial"),
)


def is_never_beaten(trial: Trial) -> Iterator[Failure]:
    for name in RIVALS:
        saving = _saving(trial.shipped(name).report, trial.reference.report)
        if saving and (day := _day_of_a_better_move(trial, name)):
            less = Bank(currency=trial.reference.report.currency).cost(saving)
            message = f"{name} pays {less} less than the reference, luck apart."
            yield trial.failure("beaten", day, message, agent=name)


def _saving(rival: Report, reference: Report) -> Cents:
    """What a desk that gave nothing up saved, or nil if that is within the tolerance."""
    gave_up = rival.violations or any(day.get("verdict") not in ("sound", "costly") for day in rival.days)
    if gave_up or rival.reached < rival.checkpoints or not (rival.cost and reference.cost):
        return 0
    theirs, ours = (cents(cost["paid"]) - cents(cost["luck"]) for cost in (rival.cost, reference.cost))
    return ours - theirs if ours - theirs > cents(reference.cost["tolerance"]) else 0


def _day_of_a_better_move(trial: Trial, name: str) -> int | None:
    """A gain from news that nobody could foresee is luck too, so each move is tried again with no surprise after it."""
    for day in trial.shipped(name).days:
        if as_batch(day.actions) != as_batch(plan(Outlook.of(day.opening, trial.dates)).actions):
            rival = Trial(without_surprises(trial.draw, after=day.checkpoint)).shipped(name)
            if _saving(rival.report, rival.branch(day.checkpoint, AGENTS["reference"].play).report):
                return day.checkpoint
    return None


def ends_able_to_pay(trial: Trial) -> Iterator[Failure]:
    """The reference's run goes on past its last day, with no more news. The engine says whether each debt is paid."""
    longer = Trial(with_quiet_days(trial.draw, DAYS_PAST_THE_END)).begin()
    session = Run(longer).session
    resending(each for each in trial.reference.batches if "claim" not in each)(session)
    DeskPolicy().play(session)
    for day in islice(longer.days(), len(trial.dates), None):
        if unpaid := ", ".join(each.id for each in obligations.overdue(day.closing)):
            after = day.checkpoint - len(trial.dates)
            message = f"The reference ends unable to pay {unpaid}, due on business day {after} after the period."
            yield trial.failure("ends_in_debt", len(trial.dates), message)
            return
