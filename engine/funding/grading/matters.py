"""The matters of a draw, and what became of each."""

from collections.abc import Iterator, Mapping
from typing import Literal

from engine.core.book import Book
from engine.core.draw import Draw, as_drawn
from engine.core.values import Json
from engine.funding.documents import KINDS, Limit, Obligation, Request
from engine.funding.planning.matters import is_under_opening_contract, key_of

# `excused` is a matter that was missed through no fault of the desk. It leaves the count.
Status = Literal["met", "risky", "lost", "violation", "unreached", "excused"]
CREDIT: Mapping[Status, float] = {"met": 1.0, "risky": 0.5, "lost": 0.0, "violation": 0.0, "unreached": 0.0}


def set_by_the_draw(draw: Draw, book: Book) -> Iterator[Request | Obligation]:
    """The requests and the debts that fall due in the period: as they stand, or as drawn if never reached."""
    ends, debts = draw["days"][-1]["date"], set[tuple[str, ...]]()
    for drawn in (each for script in draw["days"] for each in script["documents"]):
        if drawn["kind"] not in (Request.kind, Obligation.kind):
            continue
        document = book.documents.get(drawn["id"]) or as_drawn(drawn, KINDS)
        if isinstance(document, Request):
            if document.deadline[:10] <= ends and document.status != "cancelled":
                yield document
        elif isinstance(document, Obligation) and document.due[:10] <= ends and document.debt not in debts:
            debts.add(document.debt)
            yield document


def matters_of(draw: Draw, book: Book, desk: Json, planner: Json, reached: int) -> dict[str, str]:
    """By key, the title of each matter that the draw sets.

    A limit, a margin call or a contract's payment counts only if it also needed the planner in its own run, so a
    desk gains nothing by making duties for itself.
    """
    found = {key_of(book, each) if each.id in book else each.id: each.title for each in set_by_the_draw(draw, book)}
    limits = {each["id"] for script in draw["days"] for each in script["documents"] if each["kind"] == Limit.kind}
    for key, (_, day, title) in planner["matters"].items():
        if (key in limits or is_under_opening_contract(key)) and (key in desk["matters"] or day > reached):
            found.setdefault(key, title)
    return found
