"""Choosing the paths that a group is planned on: the whole tree if the bound on work allows, or else a sample."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from engine.core.book import Book
from engine.funding.documents import (
    ReliefQuote,
    RepoQuote,
    Risk,
    SaleQuote,
)
from engine.funding.planning import unknowns
from engine.funding.planning.futures import Futures
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.unknowns import Path, Question, Unknown
from engine.funding.relations.assets import pledgeable

# The whole tree is used up to this many paths: six risks where amounts are divisible, and three whatever competes.
MOST_PATHS, PATHS_ALWAYS_WEIGHED = 64, 8
# Between those, the paths times the whole tickets that compete on each may not pass this.
MOST_TICKETS_ON_PATHS = 1500
# An answer has more results than a risk, since it may be late, but its paths share most of their choices.
MOST_PATHS_WITH_ANSWERS = 216
# One request with nothing scarce needs no solver, so its tree may be larger.
MOST_PATHS_ALONE = 400
STRATA = 16
# On whose options' days it matters whether a late answer has come. At the coarsest, a late answer is taken to be none.
Timing = Literal["any matter", "own matter", "on time"]
_COARSER: tuple[tuple[Timing, int], ...] = (("own matter", STRATA), ("own matter", 4), ("on time", 4), ("on time", 1))


class Paths(NamedTuple):
    unknowns: Sequence[Unknown]
    paths: Sequence[Path]
    # False if they only stand for a tree that is too large.
    is_whole: bool


def tickets_in(options: Iterable[Option]) -> int:
    """How many all-or-nothing trades compete."""
    return sum(bool(each.quotes and not each.divisible and not each.unrepaid) for each in options)


def tickets_on_the_board(book: Book) -> int:
    """About how many more the treasury could add."""
    repos = 3 * sum(not each.parts for each in book.live(RepoQuote)) * len(pledgeable(book))
    return repos + 2 * sum(not each.parts for each in book.live(SaleQuote)) + len(book.live(ReliefQuote))


def through_risks(futures: Futures, risks: Sequence[Risk], tickets: int) -> Paths:
    found = [unknowns.of_risk(each, futures.day_of(each), futures.happened) for each in risks]
    found = [unknowns.having_heard(each, futures.outlook.heard, futures.outlook.today) for each in found]
    if whole := unknowns.every_path(found, _most_paths(tickets, MOST_PATHS)):
        return Paths(found, whole, True)
    return Paths(found, _sample(found, STRATA, futures.stresses or [{each.id for each in risks}]), False)


def through_answers(outlook: Outlook, options: Sequence[Option]) -> Paths:
    """For one request that is planned alone."""
    found = _questions(outlook, options, "own matter")
    whole = unknowns.every_path(found, MOST_PATHS_ALONE)
    return Paths(found, whole or _sample(found, STRATA, [{each.key for each in found}]), whole is not None)


def with_answers(outlook: Outlook, risks: Paths, options: Sequence[Option], tickets: int) -> Paths:
    """Each path of the risks, with the finest tree of answers that the bound on work allows."""
    if not any(each.awaits for each in options):
        return risks
    most = _most_paths(tickets, MOST_PATHS_WITH_ANSWERS)
    timings: tuple[Timing, ...] = ("any matter", "own matter") if risks.is_whole else ()
    for timing in timings:
        found = [*risks.unknowns, *_questions(outlook, options, timing)]
        if whole := unknowns.every_path(found, most):
            return Paths(found, whole, True)
    for timing, strata in _COARSER:
        questions = _questions(outlook, options, timing)
        answers = _sample(questions, strata, [{each.key for each in questions}])
        if len(answers) * len(risks.paths) <= min(most, MOST_PATHS) // 2:
            break
    both = [Path(path.odds * each.odds, {**path.results, **each.results}) for path in risks.paths for each in answers]
    return Paths([*risks.unknowns, *questions], both, False)


def _most_paths(tickets: int, most: int) -> int:
    return max(PATHS_ALWAYS_WEIGHED, min(most, MOST_TICKETS_ON_PATHS // max(1, tickets)))


def _sample(found: Sequence[Unknown], strata: int, stresses: Iterable[Collection[str]]) -> list[Path]:
    """Representative paths, and one on which each stress comes out as badly as it can."""
    paths = unknowns.representative_paths(found, strata)
    for worst in (unknowns.extreme_path(found, each) for each in stresses):
        if all(each.results != worst.results for each in paths):
            paths.append(worst)
    return paths


def _questions(outlook: Outlook, options: Iterable[Option], timing: Timing) -> list[Unknown]:
    trades, calendar = [each for each in options if each.quotes], outlook.book.calendar
    waiting: dict[str, tuple[Question, list[tuple[Option, int]]]] = {}
    for option in trades:
        for question, _, queued in option.awaits:
            waiting.setdefault(question.key, (question, []))[1].append((option, queued))
    found = []
    for _, (question, own) in sorted(waiting.items()):
        last = max(question.due, *(calendar.add(option.day, -queued) for option, queued in own))
        matters = {option.matter for option, _ in own}
        days = (each.day for each in trades if each.matter and (timing == "any matter" or each.matter in matters))
        later = {last, *(day for day in days if question.due < day < last)} if timing != "on time" else ()
        mornings = sorted({question.due, *later})
        found.append(unknowns.of_question(question, mornings, calendar, float(outlook.overdue_comes)))
    return [unknowns.having_heard(each, outlook.heard, outlook.today) for each in found]
