"""What a morning's news did to the best expected cost. Over all the ways that it could have fallen, that averages nil."""

from collections import defaultdict
from collections.abc import Sequence

from engine.core.book import Book
from engine.core.values import Day
from engine.funding.documents import Approval, Quote, Risk
from engine.funding.planning.plan import Plan
from engine.funding.planning.prospects import Parts
from engine.funding.planning.tree import Policy, expected_cost
from engine.funding.planning.unknowns import Result, Unknown


def luck_of(expected: Plan, morning: Book) -> Parts:
    """`expected` is the plan from before the news, and `morning` the whole book after it. It is positive if dear."""
    change: dict[str, float] = defaultdict(float)
    for policy in expected.policies:
        learnt = {each.key: _learnt(each, policy, morning) for each in policy.unknowns if each.soonest <= morning.today}
        # Representative paths keep each unknown's own odds, but not those of every combination.
        for news in [learnt] if policy.is_whole else [{key: each} for key, each in learnt.items()]:
            like_it = [
                course
                for course in policy.courses
                if all(_heard(course.path.results[key], morning.today) == each for key, each in news.items())
            ]
            if news and any(each.path.odds for each in like_it):
                for courses, sign in ((like_it, 1), (policy.courses, -1)):
                    for heading, amount in expected_cost(courses).items():
                        change[heading] += sign * amount
    return Parts.of(change)


def _heard(result: Result, today: Day) -> bool | None:
    return result.comes_true if result.known_on <= today else None


def _learnt(unknown: Unknown, policy: Policy, morning: Book) -> bool | None:
    """None stands for silence, and for a no that the plan had no need to tell from silence."""
    if isinstance(risk := morning.documents.get(unknown.key), Risk):
        return risk.status == "happened"
    is_yes = _answer(unknown.about, morning)
    tells_a_no = any(_heard(each.path.results[unknown.key], morning.today) is False for each in policy.courses)
    return is_yes if is_yes or tells_a_no else None


def _answer(about: Sequence[str], morning: Book) -> bool | None:
    if len(about) == 1:
        subject = morning[about[0]]
        assert isinstance(subject, Quote | Approval)
        state = subject.status if isinstance(subject, Quote) else subject.confirmation
        return None if state in ("indicative", "awaited") else state in ("firm", "confirmed")
    new = (each for each in morning.live(Approval) if each.answers and each.dated == morning.today)
    answer = next((each for each in new if (each.rule, *each.subject) == about), None)
    return None if answer is None else answer.decision == "approved"
