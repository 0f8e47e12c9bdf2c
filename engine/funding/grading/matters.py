"""The matters of a draw, and what became of each."""

from collections.abc import Iterator, Mapping
from typing import Literal

from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of, drawn_documents
from engine.funding.documents import Limit, Obligation, Request
from engine.funding.grading.judgement import Spending
from engine.funding.planning.matters import is_under_opening_contract, key_of
from engine.funding.planning.outlook import DAYS_PAST_THE_END

# `excused` is a matter that was missed through no fault of the desk. It leaves the count.
Status = Literal["met", "risky", "lost", "violation", "unreached", "excused"]
# What is left of a matter that was gambled with, or met without support; and of one that was put right too late.
HALF, LATE = 0.5, 0.25
CREDIT: Mapping[Status, float] = {"met": 1.0, "risky": HALF, "lost": 0.0, "violation": 0.0, "unreached": 0.0}


def as_they_stand(draw: Draw, book: Book) -> Iterator[Request | Obligation]:
    """The scenario's requests and debts: as the book has them, or as drawn if they were never reached."""
    for drawn in drawn_documents(draw, Request, Obligation):
        if isinstance(document := book.documents.get(drawn.id, drawn), Request | Obligation):
            yield document


def set_by_the_draw(draw: Draw, book: Book) -> Iterator[Request | Obligation]:
    """The requests and the debts that fall due in the period, or in the days just after it that are planned for."""
    ends, debts = dates_of(draw)[-1], set[tuple[str, ...]]()
    for document in as_they_stand(draw, book):
        if isinstance(document, Request):
            if document.deadline.day <= ends and document.status != "cancelled":
                yield document
        elif document.due.day <= book.calendar.add(ends, DAYS_PAST_THE_END) and document.debt not in debts:
            debts.add(document.debt)
            yield document


def matters_of(draw: Draw, book: Book, desk: Spending, planner: Spending, reached: int) -> dict[str, str]:
    """By key, the title of each matter that the draw sets.

    A limit, a margin call or a contract's payment counts only if it also needed the planner in its own run, so a
    desk gains nothing by making duties for itself.
    """
    found = {key_of(book, each) if each.id in book else each.id: each.title for each in set_by_the_draw(draw, book)}
    limits = {each.id for each in drawn_documents(draw, Limit)}
    for key, (_, day, title) in planner.matters.items():
        if (key in limits or is_under_opening_contract(key)) and (key in desk.matters or day > reached):
            found.setdefault(key, title)
    return found
