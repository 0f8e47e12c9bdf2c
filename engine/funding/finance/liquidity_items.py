"""The book as the liquidity rules see it: what is held, what may leave, what is due, and what funds what.

Every item counts in proportion to its amounts, so the planner can add and take away the items of a trade.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.values import EARLIEST, LATEST, Cents, Day, rounded
from engine.funding.documents import (
    Account,
    CentralBankQuote,
    Commitment,
    Debt,
    Deposit,
    Flow,
    Loan,
    Lot,
    Obligation,
    Party,
    Position,
    Swap,
)
from engine.funding.finance import board, buffer, capital, deposits, ledger, market, obligations
from engine.funding.finance.exposure import exposures
from engine.pricing.liquidity import ASSETS, required_for_commitments, required_for_derivatives

# The least that a supervisor may charge on gross derivative liabilities (NSF30.32).
DERIVATIVE_ADD_ON = 0.05
_LOW_RISK_WEIGHT = 0.35
_FUNDING_FROM = {"bank": "financial", "retail_group": "retail_less_stable"}
_DUE_FROM = {"bank": "financial", "retail_group": "retail"}
_BORROWINGS = ("facility", "wholesale", "repo", "principal")


class Held(NamedTuple):
    """Cash, or securities that secure nothing."""

    source: str
    level: str
    value: Cents
    # The cash that it stands for once markets have shut.
    usable: Cents


class Leaving(NamedTuple):
    source: str
    category: str
    amount: Cents
    due: Day
    # For a deposit or a commitment, which runs off at its own rate. A debt has none, and leaves whole.
    run_off: float | None = None


class Coming(NamedTuple):
    source: str
    category: str
    amount: Cents
    due: Day


class Secured(NamedTuple):
    source: str
    cash: Cents
    collateral: Held
    due: Day
    lender: str


class Funding(NamedTuple):
    """For the NSFR: capital or a liability."""

    source: str
    category: str
    amount: Cents
    due: Day = LATEST


class Funded(NamedTuple):
    """For the NSFR: an asset, or anything else that needs stable funding."""

    source: str
    category: str
    amount: Cents
    due: Day = LATEST
    pledged_until: Day = EARLIEST


Item = Held | Leaving | Coming | Secured | Funding | Funded


def items(book: Book) -> list[Item]:
    cash = (each for each in book.live(Account) if each.can_release_on(book.today))
    flows = (due_in(book, each) for each in book.live(Flow))
    return [*(in_cash(each.id, each.balance) for each in cash), *filter(None, flows), *beside_cash(book)]


def in_cash(source: str, amount: Cents) -> Held:
    return Held(source, "level1", amount, amount)


def due_in(book: Book, flow: Flow) -> Coming | None:
    """What the desk has agreed with the market comes in full. What a client owes counts by its class."""
    if flow.account is None:
        return None
    loans = (each for name in flow.about if isinstance(each := book.documents.get(name), Loan))
    usual = next((_due_from(book, each.borrower) for each in loans), "corporate" if flow.then is None else "financial")
    return Coming(flow.id, flow.inflow or usual, flow.amount, flow.settles.day)


def _due_from(book: Book, party: Ref[Party]) -> str:
    return _DUE_FROM.get(book[party].type, "corporate")


def beside_cash(book: Book) -> Iterator[Item]:
    """All but the accounts and the flows into them."""
    for lot in book.live(Lot):
        yield from _of_lot(book, lot)
    for debt in obligations.owed(book):
        yield from of_debt(book, debt)
    yield from _on_call(book)
    for loan in book.live(Loan):
        yield Coming(loan.id, _due_from(book, loan.borrower), loan.notional, loan.end)
        yield lent(book, loan.id, loan.borrower, loan.notional, loan.end)
    for owed in book.live(Debt):
        yield from unsecured(book, owed.id, owed.lender, owed.notional, owed.end)
    for each in book.live(Position):
        kind = Funded if each.treatment.is_asset else Funding
        yield kind(each.id, each.treatment.stable, each.amount, each.matures or LATEST)
    yield from _derivatives(book)
    yield Funding("equity", "capital", ledger.equity(book))
    yield Funded("other assets", "other", max(0, book.balances.get(ledger.OTHER_ASSETS, 0)))


def _on_call(book: Book) -> Iterator[Item]:
    for deposit in book.live(Deposit):
        left = deposits.not_called(book, deposit)
        yield Leaving(deposit.id, deposit.category, left, deposit.matures, float(deposit.run_off))
        yield Funding(deposit.id, deposit.category.removesuffix("_insured"), left, deposit.matures)
    for line in book.live(Commitment):
        left = deposits.not_called(book, line)
        yield Leaving(line.id, line.category, left, EARLIEST, float(line.run_off))
        yield Funded(line.id, "other", rounded(required_for_commitments(left)))
        yield lent(book, line.id, line.client, line.drawn + line.undrawn - left, LATEST)


def lent(book: Book, source: str, borrower: Ref[Party], amount: Cents, due: Day) -> Funded:
    party = book[borrower]
    usual = "loan_low_risk" if capital.party_weight(party) <= _LOW_RISK_WEIGHT else "loan"
    return Funded(source, "loan_financial" if party.type == "bank" else usual, amount, due)


def _derivatives(book: Book) -> Iterator[Item]:
    for swap in (each for each in book.live(Swap) if each.financing):
        yield Funding(swap.id, _funding_from(book, swap.provider), swap.financing or 0, swap.end)
    if sets := exposures(book):
        held = [each.agreement.cash_held for each in sets if each.agreement]
        owed_to_us, owed_by_us = (sum(max(0.0, sign * 100 * each.value) for each in sets) for sign in (1, -1))
        received, posted = (sum(max(0, sign * each) for each in held) for sign in (1, -1))
        needed = required_for_derivatives(owed_to_us, received, owed_by_us, posted, DERIVATIVE_ADD_ON)
        yield Funded("derivatives", "other", rounded(needed))


def _of_lot(book: Book, lot: Lot) -> Iterator[Item]:
    """What secures a repo is among that repo's items."""
    if lot.free_face:
        yield from holding(book, lot.part(lot.free_face))
    elif lot.state in ("posted", "in_transit", "elsewhere"):
        # A note that was sold with its return taken back is encumbered for as long as the swap runs.
        ends = (each.end for each in book.live(Swap) if each.lot == lot.id and each.financing is not None)
        yield from _on_the_books(book, lot, max(ends, default=EARLIEST))
    ready = buffer.ready(book, lot, book.today)
    if waiting := lot.lodged - ready - buffer.borrowed_against(book, lot):
        yield from holding(book, lot.part(waiting))
    if ready:
        yield from holding(book, lot.part(ready), is_ready=True)


def holding(book: Book, lot: Lot, *, is_ready: bool = False) -> list[Item]:
    """A lot, or a part of one, that secures nothing. If `is_ready`, the central bank would lend on it today."""
    return [_held(book, lot, is_ready=is_ready), *_on_the_books(book, lot)]


def _held(book: Book, lot: Lot, *, is_ready: bool) -> Held:
    level = buffer.level_of(book, lot) if buffer.is_at_our_disposal(book, lot) else "other"
    value = market.market_value(book, lot)
    line = buffer.central_bank(book) if is_ready else None
    from_the_line = line and board.repo_cash(book, lot, line)
    return Held(lot.id, level, value, max(rounded(value * (1 - ASSETS[level][1])), from_the_line or 0))


def _on_the_books(book: Book, lot: Lot, pledged_until: Day = EARLIEST) -> list[Item]:
    level = buffer.level_of(book, lot)
    category = "securities" if level == "other" else level
    return [Funded(lot.id, category, lot.carrying, lot.maturity or LATEST, pledged_until)] * lot.recognised


def of_debt(book: Book, debt: Obligation) -> list[Item]:
    """A borrowing counts without its interest."""
    if debt.lots:
        line = book.documents.get(debt.under or "")
        return secured(book, debt.id, debt.payee, debt.principal, debt.due.day, buffer.pledged_for(book, debt), line)
    if debt.type in _BORROWINGS:
        return unsecured(book, debt.id, debt.payee, debt.principal, debt.due.day)
    return [Leaving(debt.id, "own_debt", debt.principal, debt.due.day)]


def _funding_from(book: Book, lender: Ref[Party]) -> str:
    return _FUNDING_FROM.get(book[lender].type, book[lender].type)


def unsecured(book: Book, source: str, lender: Ref[Party], amount: Cents, due: Day) -> list[Item]:
    category = "corporate" if book[lender].type in ("corporate", "sovereign") else "financial"
    return [Leaving(source, category, amount, due), Funding(source, _funding_from(book, lender), amount, due)]


def secured(
    book: Book, source: str, lender: Ref[Party], cash: Cents, due: Day, lots: Sequence[Lot], line: object
) -> list[Item]:
    """A repo on several lots is one trade on each, with its cash shared by their value."""
    is_central = isinstance(line, CentralBankQuote)
    held = [_held(book, each, is_ready=is_central) for each in lots]
    whole, who = sum(each.value for each in held), "central_bank" if is_central else "market"
    found: list[Item] = [
        Secured(source, rounded(cash * each.value / whole) if whole else cash // len(held), each, due, who)
        for each in held
    ]
    found.append(Funding(source, "central_bank" if is_central else _funding_from(book, lender), cash, due))
    return found + [item for each in lots for item in _on_the_books(book, each, due)]
