"""What a bank's buffer was worth: the same month, as it would have gone for a desk that prepared for no risk."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.core.batches.batch import Hold
from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of, drawn_documents, empty_book
from engine.core.grading.checks import Move
from engine.core.values import Bank, Cents, odds_words
from engine.funding.actions.wording import listed
from engine.funding.day.morning import News
from engine.funding.day.projection import project, until_tonight
from engine.funding.documents import KINDS, OnCall, Risk
from engine.funding.planning.matters import Priority
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.prospects import NEGLIGIBLE, Parts, prospect
from engine.funding.planning.spending import spent_on


class Unprepared(NamedTuple):
    """A desk that plans as well as can be for what has happened, and as if nothing more would."""

    paid: Cents
    # The first day on which it finds that it must miss a debt or a limit, and their titles.
    fails_on: int | None = None
    missing: Sequence[str] = ()
    # The chance of that, as it stood on the eve of the first news that could have brought it about.
    odds_of_failing: float = 0.0


def unprepared(draw: Draw) -> Unprepared:
    dates, book, spent, odds = dates_of(draw), empty_book(draw, KINDS), Counter[str](), 0.0
    for day in range(1, len(dates) + 1):
        book = project(book, (), News.of(draw, day)).tomorrow
        outlook = Outlook.of(book, dates)
        blind = plan(replace(outlook, book=_with_no_risk(outlook.book)))
        if missing := sorted({each.document.title for each in blind.matters if _is_failed(blind, each.key)}):
            return Unprepared(Parts.of(spent).total, day, missing, odds)
        if day == len(dates):
            spent.update(blind.cost)
            break
        if not odds and any(each.known_on <= outlook.tomorrow for each in book.live(Risk)):
            odds = _odds_of_failing(blind, outlook, book)
        tonight = until_tonight(book, blind.actions or [Hold()]).tonight
        spent.update(spent_on(outlook, book, blind.actions, tonight))
        book = tonight
    return Unprepared(Parts.of(spent).total, odds_of_failing=odds)


def _with_no_risk(book: Book) -> Book:
    return book.supposing(each.change(Risk.status.to("passed")) for each in book.live(Risk))


def _is_failed(best: Plan, matter: str) -> bool:
    return any(goal.matter == matter and goal.priority < Priority.CLIENT for goal in best.missed)


def _odds_of_failing(blind: Plan, outlook: Outlook, book: Book) -> float:
    """Even if it then planned for every risk."""
    after, safe = prospect(replace(blind, outlook=outlook), book, blind.actions), 1.0
    for policy in after.ahead.policies if after and after.ahead else ():
        safe *= sum(
            each.path.odds for each in policy.courses if all(goal.priority >= Priority.CLIENT for goal in each.missed)
        )
    return round(1 - safe, 3)


def buffer_words(draw: Draw, book: Book, moves: Sequence[Move], paid: Cents) -> str:
    """For a finished run. It is empty unless the case is a bank with risks. `book` is as the run ended."""
    if not (book.live(OnCall) and any(drawn_documents(draw, Risk))):
        return ""
    has_failed = len(moves) < len(draw["days"]) or any(each.verdict == "lost" or each.went_wrong for each in moves)
    other = unprepared(draw)
    outcome = _outcome(other, book.bank, paid, has_failed=has_failed)
    sentences = [f"On the same news, a desk with no buffer, which prepares for no risk, would {outcome}"]
    if other.odds_of_failing:
        chance = odds_words(other.odds_of_failing)
        sentences.append(f"Before the news, that desk had a {chance} chance of missing a debt or a limit.")
    if gambles := [str(each.checkpoint) for each in moves if each.verdict == "risky"]:
        sentences.append(
            f"You gave up cover that the mandate asks for on day{'s' * (len(gambles) > 1)} {listed(gambles)}."
        )
    elif not has_failed:
        sentences.append("You gave up no cover that the mandate asks for.")
    return " ".join(sentences)


def _outcome(other: Unprepared, bank: Bank, paid: Cents, *, has_failed: bool) -> str:
    if other.fails_on:
        names = listed(f"“{each}”" for each in other.missing)
        yours = "was not enough either" if has_failed else f"carried the bank through, for {bank.cost(paid)} in all"
        return f"by day {other.fails_on} have had no way to meet {names}. Yours {yours}."
    if has_failed:
        return f"have met every debt and limit, for {bank.cost(other.paid)}."
    if abs(other.paid - paid) < NEGLIGIBLE:
        return f"have paid {bank.cost(other.paid)}, which this time is about what you paid."
    net = f"{'saved' if other.paid > paid else 'cost'} {bank.cost(abs(other.paid - paid))}"
    return f"have paid {bank.cost(other.paid)}. You paid {bank.cost(paid)}, so this time yours {net}."
