"""The sum that decides between two moves, in a form that a person can check: odds times costs, against the same."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from engine.core.book import Book
from engine.core.values.numbers import odds_words
from engine.funding.actions.wording import departure, listed, move_words
from engine.funding.planning.beliefs import believing
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.prospects import NEGLIGIBLE, Prospect, loss_between, prospect
from engine.funding.planning.tree import Course, Policy, expected_cost
from engine.funding.planning.unknowns import Unknown

# A sum with more terms than this is given by the two outcomes of the unknown that matters most.
MOST_TERMS = 4
# Setting a sound move against another takes two more plans, so it is done only up to this many paths times options.
MOST_WEIGHED_AGAIN = 2000
_LEAST_TERM = 5_00
Terms = list[tuple[float, float]]


def sum_between(one: Prospect, other: Prospect, names: tuple[str, str] = ("this move", "the better one")) -> str:
    """As "It turns on whether ...: 40% x 25,000 against 4,722". Empty unless an unknown bears on the difference."""
    headings = {each for each in (*one.cost, *other.cost) if abs(one.cost[each] - other.cost[each]) >= NEGLIGIBLE}
    (first, terms), (second, other_terms) = _terms(one, headings), _terms(other, headings)
    if (unknown := first or second) is None:
        return ""
    # A borrowing is charged in full when it is taken, so repaying it early costs less than nil. That reads badly.
    least = min(0.0, *(cost for _, cost in (*terms, *other_terms)))
    sides = [[(odds, cost - least) for odds, cost in each] for each in (terms, other_terms)]
    totals = [_whole(sum(odds * cost for odds, cost in each)) for each in sides]
    sums = [" + ".join(_term(odds, cost) for odds, cost in each if cost >= _LEAST_TERM) or "nil" for each in sides]
    turns_on = f"It turns on whether {unknown.words}: {sums[0]} against {totals[1]}."
    apart = f", which turns on whether {second.words}" if second and second.key != unknown.key else ""
    return f"{turns_on} That is {totals[0]} for {names[0]}, and {sums[1]} for {names[1]}{apart}."


def _term(odds: float, cost: float) -> str:
    return _whole(cost) if odds > 0.99995 else f"{odds_words(round(odds, 4))} x {_whole(cost)}"


def sum_for(best: Plan, book: Book) -> str:
    """Why the planner's move beats what a desk would do that was sure of the best, or of the worst."""
    paths = max(len(each.courses) for each in best.policies)
    if paths == 1:
        return ""
    if paths * len(best.options) > MOST_WEIGHED_AGAIN:
        return f"It weighs {paths} ways in which the unknowns could fall."
    for the_best in (False, True):
        moves = plan(believing(best, the_best=the_best)).actions
        if moves == best.actions or not (rival := prospect(best, book, moves)):
            continue
        taken = prospect(best, book, best.actions)
        assert taken
        lost, words = (
            loss_between(best, taken, rival),
            departure(move_words(book, moves), move_words(book, best.actions)),
        )
        if lost.given_up:
            known = {each.key: each.document for each in best.possible_matters}
            names = sorted({f"“{known[each.matter].title}”" for each in lost.given_up if each.matter in known})
            return f"The other choice, to {words}, would gamble {listed(names or ['a debt'])} on what is not yet known."
        if lost.loss.total and (working := sum_between(rival, taken, ("that choice", "this one"))):
            return (
                f"The other choice, to {words}, is expected to cost {book.bank.cost(lost.loss.total)} more. {working}"
            )
    return ""


def _terms(each: Prospect, headings: Collection[str]) -> tuple[Unknown | None, Terms]:
    """The odds of each cost under these headings, dearest first, and the unknown that moves them most."""

    def cost_on(courses: Sequence[Course]) -> float:
        expected = expected_cost(courses)
        return sum(expected.get(heading, 0.0) for heading in headings)

    def split(policy: Policy, by: Callable[[Course], object]) -> Terms:
        alike: dict[object, list[Course]] = defaultdict(list)
        for course in (course for course in policy.courses if course.path.odds):
            alike[by(course)].append(course)
        mean = cost_on(policy.courses)
        return [(sum(course.path.odds for course in courses), cost_on(courses) - mean) for courses in alike.values()]

    def by_unknown(policy: Policy, unknown: Unknown) -> Terms:
        return split(policy, lambda course: course.path.results[unknown.key].comes_true)

    def swing(pair: tuple[Policy, Unknown]) -> float:
        return sum(odds * abs(cost) for odds, cost in by_unknown(*pair))

    total = sum(each.cost[heading] for heading in headings)
    pairs = [(policy, unknown) for policy in (each.ahead.policies if each.ahead else ()) for unknown in policy.unknowns]
    if not pairs or swing(chief := max(pairs, key=swing)) < 100:
        return None, [(1.0, total)]
    terms = split(chief[0], lambda course: round(cost_on([course]) / 100))
    terms = by_unknown(*chief) if len(terms) > MOST_TERMS else terms
    return chief[1], sorted(((odds, total + cost) for odds, cost in terms), key=lambda term: -term[1])


def _whole(amount: float) -> str:
    return f"{round(amount / 100):,}"
