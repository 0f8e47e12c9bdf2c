"""Executing a batch: agree each action, then run the day's payments and flows against the clock."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

from engine.core.batches.batch import Action
from engine.core.book import Blotter, Book
from engine.core.documents import Ref
from engine.core.documents.effects import documents_touched
from engine.core.documents.fields import split_reference
from engine.core.errors import Problem
from engine.core.values import Cents, Moment, date_words, spaced
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.day import settlement
from engine.funding.day.revaluation import revalue
from engine.funding.documents import Account, Flow, Obligation, Quote, Request
from engine.funding.finance import capital, cash, ledger, obligations
from engine.funding.relations.resources import quote_executable

Q = TypeVar("Q", bound=Quote)


class Blocked(Exception):
    """The bank's controls refuse an action. Caught in `execute`, where it becomes data."""

    def __init__(self, code: str, field: str, message: str) -> None:
        super().__init__(message)
        self.code, self.field = code, field


@dataclass
class QueuedPayment:
    action: int
    account: Ref[Account]
    amount: Cents
    # Writes the receipt, at the first moment when the account can bear it.
    make: Callable[[Blotter], None]


@dataclass
class Execution:
    """One batch while its actions are being agreed."""

    blotter: Blotter
    # Versions and authority are judged on what the candidate saw, not on the batch's own effects.
    morning: Book
    payments: list[QueuedPayment] = field(default_factory=list)
    being_paid: set[str] = field(default_factory=set)

    @property
    def book(self) -> Book:
        return self.blotter.book

    def live_quote(self, reference: Ref[Q]) -> Q:
        """The quote as it stands now, if the candidate named its current version and it can be traded."""
        quote = self.book[reference]
        if split_reference(reference)[1] != self.morning[reference].version:
            raise Blocked(
                "superseded",
                "quote",
                f"{reference} has been superseded by {self.morning[reference].reference}.",
            )
        if quote.may_firm and self.book.clock <= quote.expires:
            raise Blocked("not_firm", "quote", f"{quote.id} is indicative. Enquire, and trade once it is firm.")
        if quote.status != "firm" or not quote_executable(self.book, self.morning[reference]).holds:
            state = spaced(quote.status) if quote.status != "firm" else "expired or used up"
            raise Blocked("quote_dead", "quote", f"{quote.id} cannot be traded: it is {state}.")
        return quote

    def authorise(self, quote: Quote, request: Request | None = None, amount: Cents = 0) -> None:
        proposal = Proposal.of(self.morning, quote, request, amount)
        found = authority.authorised(self.morning, proposal)
        if not found.holds:
            if authority.binding_on(self.morning, quote):
                why = "a memo's instruction bars its lender"
            elif found.verdict == "unresolved":
                why = "its approval is still pending or unconfirmed"
            else:
                why = "no approval in force covers it"
            raise Blocked(
                "no_authority", "quote", f"{' and '.join(proposal.subject)} is beyond the mandate, and {why}."
            )

    def pay(
        self, account: Ref[Account], amount: Cents, make: Callable[[Blotter], None], *, transfer: bool = False
    ) -> None:
        source = self.book[account]
        if not source.can_release_on(self.book.today):
            raise Blocked(
                "restricted",
                "account",
                f"No money may leave {source.id} before {date_words(source.restricted_until)}.",
            )
        if not transfer and not source.can_pay_on(self.book.today):
            raise Blocked("restricted", "account", f"{source.id} cannot make payments; transfer from it first.")
        self.payments.append(QueuedPayment(self.blotter.action or 0, source.id, amount, make))

    def pay_fee(self, quote: Quote, fee: Cents) -> None:
        posting = ledger.move(fee, debit=ledger.FEES, credit=ledger.CASH + quote.account)
        summary = f"Fee of {self.book.bank.money(fee)} paid on {quote.id}."
        if fee:
            self.pay(
                quote.account,
                fee,
                lambda blotter: ledger.record(blotter, "fee", summary, [posting], [quote.id]),
            )


class Executable(Action):
    """What running a day needs of an action. `DeskAction` adds the rest."""

    moves_capital: ClassVar[bool] = False

    @abstractmethod
    def agree(self, execution: Execution) -> None:
        """Reserve what the action needs and write its receipts, or raise Blocked before writing any."""


def execute(blotter: Blotter, actions: Sequence[Action]) -> list[Problem]:
    execution = Execution(blotter, blotter.book.copy())
    problems, adding = [], []
    trades = any(isinstance(action, Executable) and action.moves_capital for action in actions)
    required = capital.requirement(blotter.book) if trades else 0
    for place, action in enumerate(actions):
        blotter.action = place
        if not isinstance(action, Executable):
            blotter.write("held", "Everything is carried forward.")
            continue
        try:
            action.agree(execution)
        except Blocked as blocked:
            problems.append(Problem(blocked.code, "control", f"actions[{place}].{blocked.field}", str(blocked)))
        if action.moves_capital:
            before, required = required, capital.requirement(blotter.book)
            adding += [place] * (required > before)
    if problems:
        return problems
    # Capital and cash are judged on the batch as a whole, so the order of its actions does not matter.
    if adding and _overdraws_capital(execution, required):
        short = blotter.book.bank.money(required - ledger.equity(blotter.book))
        return [
            Problem(
                "no_capital",
                "control",
                f"actions[{place}]",
                f"The requirement would exceed equity by {short}.",
            )
            for place in adding
        ]
    unfunded = _run_day(execution)
    return [
        Problem(
            "no_cash",
            "control",
            f"actions[{each.action}]",
            f"{each.account} will not hold {blotter.book.bank.money(each.amount)} at any time today.",
        )
        for each in unfunded
    ]


def _overdraws_capital(execution: Execution, required: Cents) -> bool:
    """A batch that leaves the requirement lower than it found it is a cure, and is never blocked."""
    return required > ledger.equity(execution.book) and required > capital.requirement(execution.morning)


def _run_day(execution: Execution) -> list[QueuedPayment]:
    """Run to the close, or to a fatal cutoff. Returns the payments that the whole day could not have funded."""
    blotter, queue = execution.blotter, execution.payments
    close = blotter.book.today.close
    missed = _advance(blotter, queue, close, stop_at_cutoff=True)
    if missed is None:
        blotter.clock, blotter.action = close, None
        if any(each.effects for each in blotter.receipts):
            revalue(blotter)
        blotter.write("day_closed", f"Day {blotter.checkpoint} closes.")
        return queue
    _advance(Blotter(blotter.book), queue, close, stop_at_cutoff=False)
    blotter.stopped, blotter.action = True, None
    revalue(blotter)
    summary = f"{missed.id} ({missed.title}) was unpaid at its cutoff. The desk is stopped."
    blotter.write("fatal_cutoff", summary, [], [missed.id])
    return queue


def _advance(blotter: Blotter, queue: list[QueuedPayment], close: Moment, *, stop_at_cutoff: bool) -> Obligation | None:
    book = blotter.book
    while True:
        for flow in cash.flows_due_by(book, blotter.clock):
            blotter.action = _agreed_by(blotter, flow)
            settlement.settle(blotter, flow)
        funded = next((each for each in queue if book[each.account].balance >= each.amount), None)
        if funded:
            queue.remove(funded)
            blotter.action = funded.action
            funded.make(blotter)
            continue
        fatal = [each for each in obligations.owed(book) if stop_at_cutoff and each.fatal and each.due.day <= close.day]
        if fatal and min(fatal[0].due, close) <= blotter.clock:
            return fatal[0]
        moments = [flow.settles for flow in cash.flows_due_by(book, close)] + [min(each.due, close) for each in fatal]
        if not moments:
            return None
        blotter.clock = min(moments)


def _agreed_by(blotter: Blotter, flow: Flow) -> int | None:
    """The action in today's batch that agreed a flow, if one did."""
    return next((each.action for each in blotter.receipts if flow.id in documents_touched(each.effects)), None)
