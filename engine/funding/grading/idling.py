"""What would become of the desk if it only held from some morning on. Nothing here plans.

A matter earns credit only if such a desk would miss it, and a run that is left unfinished is charged for all that
such a desk would then go on to miss.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.core.batches.batch import Hold
from engine.core.book import Book
from engine.core.book.draw import Draw
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents
from engine.funding.day.morning import News
from engine.funding.day.projection import project, until_tonight
from engine.funding.documents import Limit, Obligation, Request
from engine.funding.finance import cash, limits, obligations
from engine.funding.planning.matters import key_of


@dataclass
class Idling:
    # The book at the last close.
    book: Book
    # It missed a fatal cutoff.
    stopped: bool = False
    # By debt or limit, the number of closes at which it was overdue or breached.
    lapses: Counter[str] = field(default_factory=Counter)
    # The limits that were still breached at the last close that tested them.
    uncured: set[str] = field(default_factory=set)
    # The most by which, at any close, the cash fell short of what was overdue and the limits were passed.
    shortfall: Cents = 0

    @classmethod
    def between(cls, draw: Draw, morning: Book, last: int) -> "Idling":
        """From the morning of a book to the close of the day numbered `last`."""
        idle = cls(morning)
        for day in range(morning.checkpoint, last + 1):
            held = until_tonight(morning if day == morning.checkpoint else morning_after(draw, idle.book), [Hold()])
            idle.note_close(held.tonight)
            if held.stopped:
                idle.stopped = True
                break
        return idle

    def note_close(self, book: Book) -> None:
        overdue = obligations.overdue(book)
        excess = {each.id: limits.excess(book, each) for each in book.live(Limit) if each.in_force_on(book.today)}
        breached = {name for name, amount in excess.items() if amount}
        self.book, self.uncured = book, self.uncured - excess.keys() | breached
        self.lapses.update({*(key_of(book, each) for each in overdue), *breached})
        unfunded = max(0, sum(each.amount for each in overdue) - cash.usable_cash(book))
        self.shortfall = max(self.shortfall, unfunded + sum(excess.values()))

    def met(self) -> set[str]:
        """The requests that were answered, the debts that were settled and the limits that were kept."""
        book = self.book
        met: set[str] = {each.id for each in book.every(Request) if each.closed}
        met |= {key_of(book, each) for each in book.every(Obligation) if each.closed}
        met |= {each.id for each in book.every(Limit) if not self.stopped or each.applies_until < book.today}
        return met - {key_of(book, each) for each in obligations.owed(book)} - self.lapses.keys()


def morning_after(draw: Draw, closing: Book) -> Book:
    return project(closing, (), News.of(draw, closing.checkpoint + 1)).tomorrow


def last_day_with_a_decision(draw: Draw, sound_run: Sequence[PlayedDay]) -> int:
    """The last morning from which a desk that only held would miss a matter that this run met. It is 1 if none is."""
    by_the_end = Idling(sound_run[-1].closing)
    for day in sound_run:
        by_the_end.note_close(day.closing)
    met = by_the_end.met()
    for day in reversed(sound_run[1:]):
        if not all(isinstance(each, Hold) for each in day.actions):
            idle = Idling.between(draw, day.opening, len(sound_run))
            if met.intersection([*idle.lapses, *(each.id for each in idle.book.live(Request))]):
                return day.checkpoint
    return 1
