"""One day of a run, as it was played."""

from dataclasses import dataclass, field

from engine.core.batches.batch import Action, Answer, Claim, Conclusion, Need
from engine.core.book import Book
from engine.core.book.receipts import Receipt
from engine.core.log.records import Submission


@dataclass
class PlayedDay:
    """What the candidate saw, sent and left behind on one day."""

    checkpoint: int
    # What the candidate saw that morning, and what was left at the close.
    opening: Book
    closing: Book
    morning: list[Receipt]
    receipts: list[Receipt] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    # If a question or a relation is answered twice in a day, only the later answer is kept.
    answers: dict[str, Answer] = field(default_factory=dict)
    conclusions: dict[Need, Conclusion] = field(default_factory=dict)
    claim: Claim | None = None
    closed: bool = False
    # The desk was handed to the candidate on this morning, and the earlier days were played for it.
    is_handover: bool = False

    def receipts_typed(self, *types: str) -> list[Receipt]:
        return [receipt for receipt in self.receipts if receipt.type in types]

    def receipts_of(self, place: int) -> list[str]:
        return [receipt.id for receipt in self.receipts if receipt.action == place]
