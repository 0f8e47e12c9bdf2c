"""Panels: the questions of the day, and the measures that answer the numeric ones."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Document, Kind
from engine.core.fields import DATA, NUMBER, TEXT, choice, refs
from engine.core.receipts import amend
from engine.core.relations import Function, Subjects
from engine.core.values import Json

PANEL = Kind(
    "panel",
    "P",
    "panels",
    {
        "type": choice("number", "conclusion", "entry"),
        "ask": TEXT,
        "about": refs().optional([]),
        "case": TEXT.optional("the book"),
        # A what-if: by document, the fields to suppose different.
        "suppose": DATA.optional(),
        "question": TEXT.by_engine(),
        "unit": TEXT.by_engine(),
        "tolerance": NUMBER.optional(),
        "weight": NUMBER.optional(1),
        "status": choice("open", "closed").by_engine("open"),
    },
    (
        "{question}",
        "It is about {about}, in this case: {case}, as this morning opened.",
        "Answer in {unit}, to within {tolerance}, and name your sources.",
    ),
)


class Figure(NamedTuple):
    """A measured value, with what a sound answer cites."""

    value: float | Fraction
    sources: Iterable[Document]
    # May be cited too, without counting as a wrong source.
    also: Iterable[Document] = ()
    # Unresolved facts that the value assumes.
    depends_on: Iterable[Document] = ()


@dataclass(frozen=True)
class Measure:
    name: str
    function: Function
    subjects: Subjects
    question: str
    unit: str
    tolerance: str
    # Statement fields that would give the answer away, and so are withheld on the day it is asked.
    withholds: tuple[str, ...]
    work_out: Callable[..., Figure]

    def of(self, book: Book, ids: Iterable[str]) -> Figure:
        return self.work_out(book, *self.subjects.bind(book, ids))


class Measures(dict[str, Measure]):
    """A domain's measures by name."""

    def define(
        self, about: str, function: Function, *, tolerance: str, unit: str = "USD", withholds: str = ""
    ) -> Callable[[Callable[..., Figure]], Callable[..., Figure]]:
        """Register a function under its own name. Its docstring is the question, method and sources."""

        def register(work_out: Callable[..., Figure]) -> Callable[..., Figure]:
            question = " ".join((work_out.__doc__ or "").split())
            name, hidden = work_out.__name__, tuple(withholds.split())
            self[name] = Measure(name, function, Subjects(about), question, unit, tolerance, hidden, work_out)
            return work_out

        return register


def case_of(panel: Document, book: Book) -> Book:
    """The book that a panel asks about: the real one, or its what-if copy."""
    supposed: Json = panel.get("suppose", {})
    return book.supposing(amend(name, fields) for name, fields in supposed.items()) if supposed else book
