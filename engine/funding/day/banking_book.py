"""Passing a loan, a debt or a master agreement to the rest of the bank, on the day that it names."""

from collections import Counter
from collections.abc import Callable, Sequence

from engine.core.book import Blotter, Book
from engine.core.documents import Effect, Ref
from engine.core.documents.effects import journal_lines
from engine.core.values import Cents, Day
from engine.funding.documents import (
    Account,
    CollateralAgreement,
    Contract,
    Flow,
    Lot,
    NettingSet,
    Obligation,
    Swap,
    TermContract,
)
from engine.funding.finance import accruals, collateral, ledger, market, marks, pnl, reserves
from engine.funding.finance.cash import CashMove


def pass_on(blotter: Blotter) -> None:
    """The banking book pays for what it takes. What the desk owes it in return stays on account, at OIS."""
    book, prices = blotter.book, Counter[str]()
    for contract in book.live(TermContract):
        # One that has yet to land may still be cancelled.
        if contract.passes_on <= book.today and contract.start < book.today:
            prices[contract.account] += _write(blotter, contract, _taken_off(book, contract))
    for master in book.live(NettingSet):
        if master.passes_on <= book.today and _is_clear(book, master):
            swaps = market.swaps_in(book, master.id)
            price = _write(blotter, master, _with_its_swaps(book, master))
            prices.update({swap.account: price for swap in swaps[:1]})
    for account, price in sorted((+prices).items()):
        posting = ledger.move(price, debit=ledger.CASH + account, credit=ledger.BANKING_BOOK)
        summary = f"The banking book has paid {book.bank.money(price)} into {account} for what it took."
        ledger.record(blotter, "settled", summary, [posting], [account])


def expected_by(book: Book, last: Day, first_day_from: Callable[[Day], Day]) -> list[CashMove]:
    """What the banking book will pay for the loans and debts that pass by a day, at what they are carried at now."""
    prices = Counter[tuple[Ref[Account], Day]]()
    for contract in (each for each in book.live(TermContract) if book.today < each.passes_on <= last):
        day = first_day_from(max(contract.passes_on, book.calendar.add(contract.start, 1)))
        prices[contract.account, day] += sum(amount for _, amount in accruals.carried(book, contract))
    return [CashMove(account, day.opening, price) for (account, day), price in (+prices).items()]


def _write(blotter: Blotter, passed: TermContract | NettingSet, effects: Sequence[Effect]) -> Cents:
    """Returns what the banking book owes for it."""
    blotter.write("passed_on", f"{passed.id} ({passed.title}) has passed to the banking book.", effects, [passed.id])
    return sum(amount for account, amount in journal_lines(effects) if account == ledger.BANKING_BOOK)


def _taken_off(book: Book, contract: Contract) -> list[Effect]:
    """A payment that is already fixed stays with the desk."""
    lines = [(account, -amount) for account, amount in accruals.carried(book, contract)]
    posting = ledger.entry(*lines, (ledger.BANKING_BOOK, -sum(amount for _, amount in lines)))
    return [posting, contract.change(Contract.status.to("ended"))]


def _is_clear(book: Book, master: NettingSet) -> bool:
    swaps, annex = market.swaps_in(book, master.id), collateral.agreement_on(book, master.id)
    if annex and (annex.cash_held or collateral.lots_under(book, annex)):
        return False
    names: set[str] = {each.id for each in book.every(Swap) if each.netting_set == master.id}
    names |= {annex.id} if annex else set()
    return not (
        any(swap.financing is not None for swap in swaps)
        or any(each.under in names for each in book.live(Obligation))
        or any(names.intersection(each.about) for each in book.live(Flow))
    )


def _with_its_swaps(book: Book, master: NettingSet) -> list[Effect]:
    """They go at their whole value, less the reserve on them, so that leaving the desk neither gains nor loses."""
    swaps, annex = market.swaps_in(book, master.id), collateral.agreement_on(book, master.id)
    effects = [
        master.change(NettingSet.status.to("ended")),
        *(each for swap in swaps for each in _taken_off(book, swap)),
    ]
    effects += [annex.change(CollateralAgreement.status.to("ended"))] if annex else []
    after = book.supposing(effects)
    notes = {swap.lot for swap in swaps} - {swap.lot for swap in after.live(Swap)}
    others = (lot for lot in book.live(Lot) if lot.id in notes and lot.state == "elsewhere" and not lot.recognised)
    effects += (lot.change(Lot.status.to("closed")) for lot in others)
    marked = marks.total(book) - marks.total(after)
    value = _worth(book) - _worth(after)
    unmarked = (ledger.MARKS, -marked), (ledger.MARKED, marked)
    return [*effects, ledger.entry(*unmarked, (ledger.BANKING_BOOK, value), (ledger.REALISED, -value))]


def _worth(book: Book) -> Cents:
    return marks.total(book) + pnl.managed_value(book) - reserves.total(book)
