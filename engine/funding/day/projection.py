"""Looking ahead with the real engine: what a batch would do, and the morning that would follow it."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Blotter, Book
from engine.core.book.receipts import Receipt
from engine.core.errors import Problem
from engine.funding.day.execution import execute
from engine.funding.day.morning import News, open_day


class Projection(NamedTuple):
    # Why the bank's controls would refuse the batch. If they would, both books are the one projected from.
    problems: list[Problem]
    # A fatal cutoff would be missed. No morning follows one, so `tomorrow` is then the book at the cutoff.
    stopped: bool
    receipts: list[Receipt]
    tonight: Book
    tomorrow: Book


def until_tonight(book: Book, actions: Sequence[Action]) -> Projection:
    """`project` without the night, for a caller that has no use for it. `tomorrow` is tonight's book."""
    day = Blotter(book)
    if actions and (problems := execute(day, actions)):
        return Projection(problems, False, [], book, book)
    return Projection([], day.stopped, day.receipts, day.book, day.book)


def project(
    book: Book, actions: Sequence[Action], news: News | None = None, *, restated: bool = True, accrued: bool = True
) -> Projection:
    """Play a batch on a copy of the book, and open the next business day. Unless `news` is given, none comes.

    With no actions the day is not played at all, and only the night passes.
    """
    day = until_tonight(book, actions)
    if day.problems or day.stopped:
        return day
    morning = Blotter(day.tonight)
    morning.checkpoint += 1
    open_day(morning, news or News.none(book.calendar.add(book.today, 1)), restated=restated, accrued=accrued)
    return day._replace(tomorrow=morning.book)
