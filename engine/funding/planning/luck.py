"""What a morning's news did to the best expected cost. Over all its possible outcomes, that averages nil."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from engine.core.book import Book
from engine.core.values import Day
from engine.funding.documents import Approval, Quote, Risk
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.prospects import Parts
from engine.funding.planning.tree import expected_cost
from engine.funding.planning.unknowns import Unknown


def luck_of(expected: Plan, morning: Book) -> Parts:
    """`expected` is the plan from before the news, and `morning` the whole book after it. It is positive if dear."""
    today, change = morning.today, defaultdict[str, float](float)
    if is_sampled_by(expected, today):
        due = (each for policy in expected.policies for each in policy.unknowns if each.soonest <= today)
        told = plan(replace(expected.outlook, heard={each.key: _heard(each, morning) for each in due}))
        return Parts.of(told.cost).less(Parts.of(expected.cost))
    for policy in expected.policies:
        like_it = policy.courses
        for unknown in (each for each in policy.unknowns if each.soonest <= today):
            for news in (_heard(unknown, morning), None):  # A no may have been counted as silence.
                if agreeing := [each for each in like_it if each.path.results[unknown.key].heard_by(today) is news]:
                    like_it = agreeing
                    break
        for courses, sign in ((like_it, 1), (policy.courses, -1)) if like_it is not policy.courses else ():
            for heading, amount in expected_cost(courses).items():
                change[heading] += sign * amount
    return Parts.of(change)


def is_sampled_by(expected: Plan, day: Day) -> bool:
    """Representative paths keep each unknown's own odds, but not the others' once it is known. It takes a new plan."""
    return any(each.soonest <= day for policy in expected.policies if not policy.is_whole for each in policy.unknowns)


def _heard(unknown: Unknown, morning: Book) -> bool | None:
    if isinstance(risk := morning.documents.get(unknown.key), Risk):
        return risk.status == "happened"
    return _answer(unknown.about, morning)


def _answer(about: Sequence[str], morning: Book) -> bool | None:
    if len(about) == 1:
        subject = morning[about[0]]
        assert isinstance(subject, Quote | Approval)
        state = subject.status if isinstance(subject, Quote) else subject.confirmation
        return None if state in ("indicative", "awaited") else state in ("firm", "confirmed")
    new = (each for each in morning.live(Approval) if each.answers and each.dated == morning.today)
    answer = next((each for each in new if (each.rule, *each.subject) == about), None)
    return None if answer is None else answer.decision == "approved"
