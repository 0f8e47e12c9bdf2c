"""The funding desk as a domain of the core."""

from collections.abc import Iterable, Iterator, Sequence

from engine.core.batches.batch import Action
from engine.core.book import Blotter, Book
from engine.core.book.draw import Draw, Drawn, drawn_documents
from engine.core.book.receipts import Receipt
from engine.core.documents import Document
from engine.core.domain import Domain
from engine.core.errors import Problem
from engine.core.grading.checks import Move
from engine.core.grading.examiner import Examiner, Judge
from engine.core.values import Cents, Day, Json
from engine.funding import listing, unplayable
from engine.funding.actions import ACTIONS
from engine.funding.day import execution, morning
from engine.funding.documents import (
    HIDDEN_KINDS,
    KINDS,
    Account,
    CentralBankQuote,
    CollateralAgreement,
    Limit,
    OnCall,
    WholesaleQuote,
)
from engine.funding.finance import ledger
from engine.funding.grading.examiner import DeskExaminer, Unmarked
from engine.funding.grading.invariants import broken_invariants
from engine.funding.grading.judge import DeskJudge
from engine.funding.grading.judgement import Judgement
from engine.funding.guide import BRIEFING
from engine.funding.planning import advice
from engine.funding.planning.outlook import Outlook
from engine.funding.questions import MEASURES
from engine.funding.relations import RELATIONS
from engine.funding.teaching.buffer_worth import buffer_words
from engine.funding.teaching.working.explanation import explain

CAPITAL_MINIMUM = "LIM-MIN"
_FOR_A_TREASURY = frozenset(
    ("borrow_wholesale", "lodge_collateral", "liquid_asset", "lodged_in_time", "can_roll", "limit_kept")
)


class Funding(Domain):
    name = "desk"
    kinds = KINDS
    hidden_kinds = HIDDEN_KINDS
    actions = ACTIONS
    relations = RELATIONS
    measures = MEASURES
    briefing = BRIEFING
    entry_question = f"{Domain.entry_question} Use the accounts in balances, or: {', '.join(ledger.PAID_THROUGH)}."

    def __init__(self, unmarked: Unmarked | None = None, *, looks_past_the_end: bool = True) -> None:
        self._unmarked, self._looks_past_the_end = unmarked, looks_past_the_end

    def open_day(self, blotter: Blotter, draw: Draw) -> None:
        morning.open_day(blotter, morning.News.of(draw, blotter.checkpoint))

    def execute(self, blotter: Blotter, actions: Sequence[Action]) -> list[Problem]:
        return execution.execute(blotter, actions)

    def on_desk(self, book: Book) -> list[Document]:
        return list(listing.on_desk(book))

    def superseded_terms(self, book: Book, on_desk: Sequence[Document]) -> Iterable[Document]:
        return listing.superseded_terms(book, on_desk)

    def examiner(self, draw: Draw, judgement: Json | None) -> Examiner:
        assert judgement is not None
        return DeskExaminer(
            draw, self, Judgement.read(judgement), self._unmarked, looks_past_the_end=self._looks_past_the_end
        )

    def judge(self, draw: Draw) -> Judge:
        return DeskJudge(draw)

    def hint(self, book: Book, dates: Sequence[Day]) -> Json:
        return advice.hint(Outlook.of(book, dates))

    def deciding_sum(self, book: Book, dates: Sequence[Day], actions: Sequence[Action]) -> str:
        return advice.deciding_sum(Outlook.of(book, dates), book, actions)

    def buffer_worth(self, draw: Draw, book: Book, moves: Sequence[Move], paid: Cents) -> str:
        return buffer_words(draw, book, moves, paid)

    def witness(self, book: Book, dates: Sequence[Day], matters: Sequence[str]) -> list[Json]:
        return advice.played_out(Outlook.of(book, dates), matters)

    def broken_invariants(self, draw: Draw, receipts: Iterable[Receipt]) -> Iterable[str]:
        return broken_invariants(receipts)

    def chart(self, book: Book) -> list[str]:
        cash = (ledger.CASH + account.id for account in book.live(Account))
        collateral = (ledger.CASH_COLLATERAL + each.id for each in book.live(CollateralAgreement))
        return sorted({*book.balances, *cash, *collateral, *ledger.PAID_THROUGH})

    def explain(self, book: Book) -> Json:
        return explain(book)

    def standing_documents(self, draw: Draw) -> list[Drawn]:
        authored = draw.get("authored_ids", {})
        if any(authored.get(each.id, each.id) == CAPITAL_MINIMUM for each in drawn_documents(draw, Limit)):
            return []
        fields = Limit.schema.filled(dict([Limit.measure.to("headroom"), Limit.minimum.to(0)]))
        return [Drawn(id=CAPITAL_MINIMUM, kind=Limit.kind, title="Capital minimum", fields=fields)]

    def unplayable(self, draw: Draw) -> Iterator[tuple[str, str]]:
        return unplayable.faults(draw)

    def not_in_use(self, on_desk: Sequence[Document]) -> frozenset[str]:
        has_a_treasury = any(isinstance(each, OnCall | WholesaleQuote | CentralBankQuote) for each in on_desk)
        return frozenset() if has_a_treasury else _FOR_A_TREASURY


FUNDING = Funding()
