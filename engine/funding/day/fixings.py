"""The life of the quarterly contracts: fixing each period's net payment, and their end."""

from typing import Any

from engine.core.book import Blotter, Book
from engine.core.documents import Effect, Setting
from engine.core.values import Cents
from engine.funding.day.settlement import schedule
from engine.funding.documents import Contract, Debt, FloatingContract, Loan, Lot, Obligation, Protection, Swap
from engine.funding.documents.contracts import USUAL_CUTOFF
from engine.funding.documents.records import ObligationType
from engine.funding.finance import ledger, market, quarters
from engine.funding.finance.accruals import accrual_lines, carry_to, period_on


def fix_periods(blotter: Blotter) -> None:
    book = blotter.book
    for name in [each.id for each in quarters.fixed_by(book, book.today)]:
        while _ready_to_fix(book, book[name]):
            _fix(blotter, book[name])
    for cover in book.live(Protection):
        if cover.end <= book.today:
            summary = f"{cover.id} ({cover.title}) has expired."
            blotter.write("expired", summary, [cover.change(Contract.status.to("ended"))], [cover.id])


def _ready_to_fix(book: Book, contract: Contract) -> bool:
    if contract.closed or contract.period_start == contract.end:
        return False
    return book.calendar.add(quarters.payment_day(book, contract), -contract.notice) <= book.today


def _fix(blotter: Blotter, contract: Contract) -> None:
    """Turn a period's accruals into one amount owed or due, and roll the contract on."""
    book, end = blotter.book, contract.period_end
    carry, net = carry_to(book, contract, end), quarters.net_receipt(book, contract)
    price_move = net - carry.income + carry.expense
    swap = contract if isinstance(contract, Swap) else None
    # The note stays at cost, so its price return adjusts the financing and no loss counts twice.
    financing = swap.financing + price_move if swap and swap.financing is not None else None
    posting = ledger.entry(
        *accrual_lines(book, [contract], book.today, end),
        (ledger.ACCRUED_INCOME, -carry.income),
        (ledger.ACCRUED_INTEREST, carry.expense),
        (ledger.REALISED if financing is None else ledger.SALE_FINANCING, -price_move),
        (ledger.RECEIVABLES if net > 0 else ledger.SWAP_PAYABLE if swap else ledger.PAYABLES, net),
    )
    changes: list[Setting[Any]] = [] if financing is None else [Swap.financing.to(financing)]
    changes += [Swap.reset_price.to(quarters.fixing_price(book, swap))] if swap else []
    title = (
        f"{'Net payment' if swap else 'Premium' if isinstance(contract, Protection) else 'Interest'} on {contract.id}"
    )
    effects = [posting, *_falls_due(blotter, contract, net, title, "swap_payment" if swap else "interest")]
    if end < contract.end:
        changes += period_on(contract.start, contract.end, end)
        if isinstance(contract, FloatingContract):
            changes.append(FloatingContract.reset_rate.to(market.rate_of(book, "ois")))
        if book.today > end:  # With days far apart, the next period has begun to accrue already.
            rolled = contract.next_version(dict(changes), book.today, amends=False)
            effects.append(ledger.entry(*accrual_lines(book, [rolled], end, book.today)))
    elif isinstance(contract, Protection):  # The last premium is fixed ahead, but the cover runs to its own date.
        changes.append(Contract.period_start.to(end))
    else:
        changes.append(Contract.status.to("ended"))
        effects += _principal(blotter, contract, financing)
    summary = f"{title} is fixed: {book.bank.name} {'receives' if net > 0 else 'pays'} {book.bank.money(abs(net))}."
    blotter.write("fixing", summary, [*effects, contract.change(*changes)], [contract.id])


def _principal(blotter: Blotter, contract: Contract, financing: Cents | None) -> list[Effect]:
    """What happens to the principal when a contract ends."""
    title = f"Principal of {contract.id}"
    if isinstance(contract, Loan):
        repaid = ledger.move(contract.notional, debit=ledger.RECEIVABLES, credit=ledger.LOANS)
        return [repaid, *_falls_due(blotter, contract, contract.notional, title, "principal")]
    if isinstance(contract, Debt):
        return _falls_due(blotter, contract, -contract.notional, title, "principal")
    if financing is None or not isinstance(contract, Swap):
        return []
    # The provider owns the note and keeps what it redeems for, which discharges the financing.
    lot = blotter.book[contract.lot]
    posting = ledger.entry(
        (ledger.SALE_FINANCING, financing),
        (ledger.SECURITIES, -lot.carrying),
        (ledger.REALISED, lot.carrying - financing),
    )
    return [posting, lot.change(Lot.recognised.to(False), Lot.status.to("closed"))]


def _falls_due(blotter: Blotter, contract: Contract, net: Cents, title: str, purpose: ObligationType) -> list[Effect]:
    day, account = quarters.payment_day(blotter.book, contract), contract.account
    if net > 0:
        arrival = ledger.move(net, debit=ledger.CASH + account, credit=ledger.RECEIVABLES)
        return [schedule(blotter, title, day.opening, account, net, purpose, [contract.id], [arrival])]
    if net == 0:
        return []
    cutoff, fatal = (contract.cutoff, contract.fatal) if isinstance(contract, Swap) else (USUAL_CUTOFF, False)
    owed = Obligation.opened(
        blotter.new_id(Obligation),
        title,
        Obligation.type.to(purpose),
        Obligation.payee.to(contract.other_party),
        Obligation.amount.to(-net),
        Obligation.under.to(contract.id),
        Obligation.due.to(day.at(cutoff)),
        Obligation.fatal.to(fatal),
    )
    return [owed]
