"""What a line of business, such as the funding desk or booking, must supply to the core."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from engine.core.batches.batch import Action
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Blotter, Book
from engine.core.book.draw import Draw, Drawn
from engine.core.book.receipts import Receipt
from engine.core.documents import Document, Kind
from engine.core.errors import Problem
from engine.core.grading.checks import Move
from engine.core.grading.examiner import Examiner, Judge
from engine.core.values import Cents, Day, Json


class Domain(Vocabulary, ABC):
    name: str
    # What a scenario holds back from the candidate: its kinds of check and of response.
    hidden_kinds: Mapping[str, Kind]
    # How to play and how it is scored, in a few paragraphs. Every packet carries it.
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
    def examiner(self, draw: Draw, judgement: Json | None) -> Examiner: ...

    def judge(self, draw: Draw) -> Judge | None:
        """None for a line of business that needs no planner."""
        return None

    def hint(self, book: Book, dates: Sequence[Day]) -> Json | None:
        """The planner's move for today, as `actions` and `why`."""
        return None

    def deciding_sum(self, book: Book, dates: Sequence[Day], actions: Sequence[Action]) -> str:
        """Why a sound move beats the one that hope or fear would make. Empty if the odds decided nothing."""
        return ""

    def buffer_worth(self, draw: Draw, book: Book, moves: Sequence[Move], paid: Cents) -> str:
        """For a finished run, what being prepared was worth. It is empty where the case asks for no buffer."""
        return ""

    def witness(self, book: Book, dates: Sequence[Day], matters: Sequence[str]) -> list[Json]:
        """The planner's line from this morning, played out by the engine until these matters are settled."""
        return []

    @abstractmethod
    def broken_invariants(self, draw: Draw, receipts: Iterable[Receipt]) -> Iterable[str]:
        """Describe anything impossible in the receipts, such as a debt paid twice, without using the actions' code."""

    def superseded_terms(self, book: Book, on_desk: Sequence[Document]) -> Iterable[Document]:
        """The amended documents that still bear on an open matter."""
        return (document for document in on_desk if document.superseded)

    def not_in_use(self, on_desk: Sequence[Document]) -> frozenset[str]:
        """The actions and relations that none of these papers calls for. A packet's guide leaves them out."""
        return frozenset()

    def chart(self, book: Book) -> list[str]:
        """The ledger accounts that a journal entry may use."""
        return sorted(book.balances)

    def explain(self, book: Book) -> Json:
        """The working behind today's figures."""
        return {}

    def standing_documents(self, draw: Draw) -> list[Drawn]:
        """What every desk of this kind has on its first morning, unless the scenario gives its own."""
        return []

    def unplayable(self, draw: Draw) -> Iterable[tuple[str, str]]:
        """What a scenario lacks or gets wrong as a whole: a document's id (or nothing), and the cause."""
        return ()
