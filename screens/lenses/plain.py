"""The screens' defaults, drawn from a domain's models alone."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from engine.core.batch import Action, Need
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.domain import Domain
from engine.core.values import Json
from screens.text import titled
from screens.widgets.rows import Row

if TYPE_CHECKING:
    from screens.sitting import Sitting


class Ground(NamedTuple):
    """One conclusion that an action must come with. Where there are several options, the person picks one."""

    options: tuple[Need, ...]
    question: str = ""


class Due(NamedTuple):
    document: Document
    at: str


class Lens:
    # The ledger's tabs, by the kinds of document on each. The last takes whatever is left.
    ledger_tabs: ClassVar[Mapping[str, tuple[str, ...]]] = {"Records": ()}

    # Whether it has working and pictures.
    explains = False
    complete_means = "all that was asked is done."

    def __init__(self, domain: Domain) -> None:
        self.domain = domain

    @property
    def task(self) -> str:
        """The domain's own briefing, up to where it turns to programs."""
        return self.domain.briefing["task"].partition(" read(id)")[0]

    def headline(self, sitting: "Sitting") -> list[tuple[str, str]]:
        """Figures for the top line, the most useful first."""
        return []

    def dues(self, book: Book) -> list[Due]:
        """What is waiting on the desk, soonest first."""
        return []

    def limits(self, book: Book) -> dict[Document, bool]:
        """Those in force, and whether a figure printed on the desk is beyond each."""
        return {}

    def grounds(self, action: Action, book: Book) -> list[Ground]:
        return [Ground((need,)) for need in dict.fromkeys(action.needs(book))]

    def question(self, relation: str) -> str:
        """A relation as a question to which yes means that it holds."""
        return f"{titled(relation)}?"

    def suits(self, action_type: str, document: Document) -> bool:
        """Whether to offer an action on a document that one of its fields could name."""
        return True

    def names_for(self, action: Json, field: str, book: Book) -> Sequence[str] | None:
        """The names that a text field can take, given the rest of the action; None if it is free text."""
        return None

    def goes_with(self, document: Document, book: Book) -> list[Document]:
        """What is named along with a document, in a field that takes several."""
        return []

    def likeliest(self, candidates: list[Document]) -> list[Document]:
        """Those that a form may be filled in with, if there is just one."""
        return candidates

    def to_hand(self, named: list[str], book: Book) -> list[str]:
        """The documents to show beside a form that names these."""
        return named

    def background(self, about: list[str], book: Book) -> list[str]:
        """What to show under the subject of a numeric question. It never depends on what is asked."""
        return []

    def raised(self, actions: Sequence[Json], sitting: "Sitting") -> str:
        """The cash that some actions would bring in, in words; nothing if it may not be told."""
        return ""

    def terms_left(self, document: Document, book: Book) -> list[tuple[str, str]]:
        """Figures that follow from a document's dates, for use in sums."""
        return []

    def working(self, sitting: "Sitting") -> list[Row]:
        """The marks, each standing for its working."""
        return []

    def pictures(self, sitting: "Sitting") -> dict[str, Callable[[int], list[Row]]]:
        """By title, what draws each picture to a width."""
        return {}
