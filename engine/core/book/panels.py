"""The day's questions, which the JSON calls panels, and the measures that answer the numeric ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal, NamedTuple

from engine.core.book.book import Book
from engine.core.book.relations import Function, Subjects
from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, data, number, refs_to, text
from engine.core.documents.effects import amend
from engine.core.values import Json


class Panel(Document, kind="panel", prefix="P", section="panels"):
    """One of the day's questions."""

    type: Attribute[Literal["number", "conclusion", "entry", "question"]] = choice(
        "Whether it wants a figure, a finding, an entry, or the answer to the scenario's own question."
    )
    ask = text("The measure or relation that it asks for.")
    about: Attribute[Sequence[str]] = refs_to("The documents that it is about.").default([])
    case = text("Which book it is about: the real one, or a what-if.").default("the book")
    suppose: Attribute[Json | None] = data("For a what-if: by document, the fields to suppose different.").optional()
    question = text("The question in words.").by_engine()
    choices: Attribute[Sequence[str] | None] = data("What a multiple-choice question offers.").by_engine()
    unit = text("The unit of a figure.").by_engine()
    tolerance = number("How far a figure may be from the right one.").absent_is(Fraction(0))
    weight = number("Its share of the marks, against other checks.").default(1)
    status: Attribute[Literal["open", "closed"]] = choice("It closes with its day.").default("open").by_engine()

    # Between a multiple-choice question and its choices, so that the packet says how to answer.
    CHOICES_FOLLOW: ClassVar[str] = " Give the number of your choice as the value: "

    clauses = (
        "{question}",
        "It is about {about}, in this case: {case}, as this morning opened.",
        "Answer in {unit}, to within {tolerance}, and name your sources.",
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
        self, about: str, function: Function, *, tolerance: str, unit: str = "<currency>", withholds: str = ""
    ) -> Callable[[Callable[..., Figure]], Callable[..., Figure]]:
        """Register a function under its own name. Its docstring is the question, method and sources."""

        def register(work_out: Callable[..., Figure]) -> Callable[..., Figure]:
            question = " ".join((work_out.__doc__ or "").split())
            name, hidden = work_out.__name__, tuple(withholds.split())
            self[name] = Measure(name, function, Subjects(about), question, unit, tolerance, hidden, work_out)
            return work_out

        return register


def case_of(panel: Panel, book: Book) -> Book:
    """The book that a question asks about: the real one, or its what-if copy."""
    supposed = panel.suppose
    return book.supposing(amend(name, fields) for name, fields in supposed.items()) if supposed else book
