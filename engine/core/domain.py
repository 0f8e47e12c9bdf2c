"""What a line of business, such as the funding desk or booking, must supply to the core."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from engine.core.batches.batch import Action
from engine.core.book import Blotter, Book
from engine.core.book.draw import Draw
from engine.core.book.panels import Measures
from engine.core.book.receipts import Receipt
from engine.core.book.relations import Relations
from engine.core.documents import Document, Kind
from engine.core.errors import Problem
from engine.core.grading.checks import Check, Standing
from engine.core.log.played_day import PlayedDay
from engine.core.rules import Rules
from engine.core.values import Json


class Examiner(ABC):
    """A domain's part of the grading. The grader calls it for each closed day in turn, and then for the final book."""

    @abstractmethod
    def day(self, day: PlayedDay, marked: Sequence[Check]) -> Iterable[Check]:
        """`marked` holds what the core has already found on the day."""

    def finish(self) -> None:  # noqa: B027
        """The run has ended, at its horizon or before. This comes ahead of `standing`."""

    @abstractmethod
    def standing(self, book: Book) -> Standing: ...


class Judge(ABC):
    """Compares each day's move with the planner's. What it finds is plain data, which is stored with the claim."""

    # How many days it has seen. A run keeps its judge, so that no day is planned twice.
    days = 0

    @abstractmethod
    def watch(self, day: PlayedDay) -> None: ...

    @abstractmethod
    def judgement(self, *, final: bool) -> Json:
        """Unless `final`, it rests only on the days that have been played."""


class Domain(ABC):
    name: str
    kinds: Mapping[str, Kind]
    # What a scenario holds back from the candidate: its kinds of check and of response.
    hidden_kinds: Mapping[str, Kind]
    actions: Mapping[str, type[Action]]
    relations: Relations
    measures: Measures
    briefing: Mapping[str, str]
    # What an entry panel asks.
    entry_question: str = "Write the journal entry, net, for what your own actions have settled on this by the close."
    # If so, actions leave the checkpoint open, and the claim closes it.
    claim_closes: bool = False

    @abstractmethod
    def open_day(self, blotter: Blotter, draw: Draw) -> None:
        """Write the morning of `blotter.checkpoint`."""

    @abstractmethod
    def execute(self, blotter: Blotter, actions: Sequence[Action]) -> list[Problem]:
        """Write what well-formed actions do, or return the control problems that reject them all."""

    @abstractmethod
    def on_desk(self, book: Book) -> list[Document]:
        """The documents that a packet lists. The candidate can still open any other with `read`."""

    @abstractmethod
    def examiner(self, draw: Draw, rules: Rules, judgement: Json | None) -> Examiner: ...

    def judge(self, draw: Draw) -> Judge | None:
        """None for a line of business that needs no planner."""
        return None

    def hint(self, book: Book, dates: Sequence[str]) -> Json | None:
        """The planner's move for today, as `actions` and `why`."""
        return None

    def witness(self, book: Book, dates: Sequence[str], matters: Sequence[str]) -> list[Json]:
        """The planner's line from this morning, played out by the engine until these matters are settled."""
        return []

    def guide(self, rules: Rules) -> Mapping[str, str]:
        """How to play and how it is scored, in a few paragraphs. Every packet carries it."""
        return self.briefing

    @abstractmethod
    def broken_invariants(self, draw: Draw, receipts: Iterable[Receipt]) -> Iterable[str]:
        """Describe anything impossible in the receipts, such as a debt paid twice, without using the actions' code."""

    def superseded_terms(self, book: Book, on_desk: Sequence[Document]) -> Iterable[Document]:
        """The amended documents that still bear on an open matter."""
        return (document for document in on_desk if document.superseded)

    def chart(self, book: Book) -> list[str]:
        """The ledger accounts that a journal entry may use."""
        return sorted(book.balances)

    def explain(self, book: Book) -> Json:
        """The working behind today's figures."""
        return {}

    def adopt(self, draw: Draw, rules: Rules) -> None:  # noqa: B027 - a domain may be the same under every edition
        """Write into a new draw's documents whatever its rules make different."""

    def unplayable(self, draw: Draw) -> Iterable[tuple[str, str]]:
        """What a scenario lacks or gets wrong as a whole: a document's id (or nothing), and the cause."""
        return ()
