"""The screens' defaults, drawn from a domain's models alone."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from engine.core.batch import Action, Need
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.domain import Domain
from engine.core.values import Json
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
    task = (
        "Read the papers, then key in what they call for. Each batch takes effect at once, and you can inspect and "
        "correct it. Your claim closes the work."
    )

    def __init__(self, domain: Domain) -> None:
        self.domain = domain

    def headline(self, sitting: "Sitting") -> list[tuple[str, str]]:
        """Figures for the top line, the most useful first."""
        return []

    def dues(self, book: Book) -> list[Due]:
        """What is waiting on the desk, soonest first."""
        return []

    def grounds(self, action: Action, book: Book) -> list[Ground]:
        return [Ground((need,)) for need in dict.fromkeys(action.needs(book))]

    def suits(self, action_type: str, document: Document) -> bool:
        """Whether to offer an action on a document that one of its fields could name."""
        return True

    def names_for(self, action: Json, field: str, book: Book) -> Sequence[str] | None:
        """The names that a text field can take, given the rest of the action; None if it is free text."""
        return None

    def goes_with(self, document: Document, book: Book) -> list[Document]:
        """What is named along with a document, in a field that takes several."""
        return []

    def to_hand(self, named: list[str], book: Book) -> list[str]:
        """The documents to show beside a form that names these: by default, those that they stem from too."""
        requests = [each for name in named for each in book[name].mentions(self.domain.kinds)]
        return [*(each for each in requests if self.domain.kinds[book[each].kind].section == "requests"), *named]

    def terms_left(self, document: Document, book: Book) -> list[tuple[str, str]]:
        """Figures that follow from a document's dates, for use in sums."""
        return []

    def working(self, sitting: "Sitting") -> list[Row]:
        """The marks, each standing for its working."""
        return []

    def pictures(self, sitting: "Sitting") -> dict[str, Callable[[int], list[Row]]]:
        """By title, what draws each picture to a width."""
        return {}
