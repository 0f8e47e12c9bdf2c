"""Opening a short-term borrowing, which every action that borrows has in common."""

from collections.abc import Iterable, Sequence

from engine.core.book import Book
from engine.core.values import Cents, date_words
from engine.funding.actions import costs
from engine.funding.actions.action import CashLeg
from engine.funding.actions.controls import use_capacity
from engine.funding.day.execution import Execution
from engine.funding.day.settlement import schedule
from engine.funding.documents import Lot, Obligation, RepoQuote, ShortTermLine, TenorLine
from engine.funding.documents.contracts import USUAL_CUTOFF
from engine.funding.documents.records import ObligationType
from engine.funding.finance import board, buffer, ledger
from engine.funding.finance.cash import CashMove

_TITLES: dict[ObligationType, str] = {"repo": "Repo with", "facility": "Drawing from", "wholesale": "Money from"}


def unsecured_cost(book: Book, line: ShortTermLine, amount: Cents) -> Cents:
    return costs.over_ois(book, amount, line.rate, board.arrival(book, line).day, board.due_back(book, line))


def unsecured_cash(book: Book, line: ShortTermLine, amount: Cents) -> Iterable[CashLeg]:
    yield CashLeg(f"Draw on {line.id}", CashMove(line.account, board.arrival(book, line), amount))


def borrow(
    execution: Execution, quote: ShortTermLine, amount: Cents, lots: Sequence[Lot] = (), face: Cents | None = None
) -> None:
    """Open the debt now, and have its cash arrive at the quoted time. With `face`, that part of one lot secures it."""
    book, blotter = execution.book, execution.blotter
    used = use_capacity(book, quote, amount)
    execution.authorise(quote, amount=quote.used + amount)
    at, name, pledged = board.arrival(book, quote), blotter.new_id(Obligation), [lot.id for lot in lots]
    kind: ObligationType = "repo" if lots else "wholesale" if isinstance(quote, TenorLine) else "facility"
    is_fixed = kind == "wholesale" or (isinstance(quote, RepoQuote) and quote.fixed_term)
    title = f"{_TITLES[kind]} {book[quote.lender].title}"
    debt = Obligation.opened(
        name,
        title,
        Obligation.type.to(kind),
        Obligation.payee.to(quote.lender),
        Obligation.amount.to(amount),
        Obligation.due.to(board.due_back(book, quote).at(USUAL_CUTOFF)),
        Obligation.under.to(quote.id),
        Obligation.rate.to(quote.rate),
        Obligation.drawn.to(at),
        Obligation.face.to(face),
        *([Obligation.lots.to(pledged)] if lots else []),
        *([Obligation.fixed_term.to(True)] if is_fixed else []),
    )
    arrival = ledger.move(amount, debit=ledger.CASH + quote.account, credit=ledger.SHORT_TERM)
    effects = [
        used,
        debt,
        *buffer.pledging(lots, face, name, quote),
        schedule(blotter, title, at, quote.account, amount, kind, [quote.id], [arrival]),
    ]
    summary = f"Borrowed {book.bank.money(amount)} on {quote.id} ({name}), to arrive {date_words(at)}."
    blotter.write("borrowed", summary, effects, [quote.id, *pledged])
