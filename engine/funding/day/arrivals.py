"""Delivering the scenario's documents, amendments and notices, and putting what arrives on the balance sheet."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.core.book import Blotter, Book
from engine.core.book.draw import Amendment, Script, amendments_in, arrivals_in, changes_to
from engine.core.documents import Document, Effect, Setting
from engine.core.documents.effects import journal_lines
from engine.core.values import Cents
from engine.funding.documents import (
    Account,
    CollateralAgreement,
    Contract,
    Deposit,
    FloatingContract,
    Lot,
    Obligation,
    Party,
    Position,
    Quote,
    Risk,
    Statement,
    Swap,
)
from engine.funding.finance import (
    accruals,
    buffer,
    cash,
    deposits,
    holdings,
    ledger,
    letters,
    market,
    marks,
    new_contracts,
    obligations,
    reserves,
)


def announce(blotter: Blotter, script: Script) -> None:
    if blotter.checkpoint == 1:
        _open_books(blotter, arrivals_in(script, blotter.book.kinds))
        script = script | {"documents": []}
    deliver(blotter, script)


def deliver(blotter: Blotter, script: Script) -> None:
    """A morning's documents, amendments and notices, once the books are open."""
    book = blotter.book
    if arrivals := arrivals_in(script, book.kinds):
        names = ", ".join(each.id for each in arrivals if not isinstance(each, Party)) or "a new party"
        blotter.write("arrived", f"New on the desk: {names}.", _booked(book, arrivals), [each.id for each in arrivals])
    for amendment in amendments_in(script):
        document = book[amendment.id]
        if effect := changes_to(document, _completed(document, amendment)):
            terms = ", ".join(
                f"{name} is now {'gone' if value is None else document.schema.fields[name].words(value)}"
                for name, value in effect["fields"].items()
            )
            blotter.write("amended", f"{document.id} {document.title}: {terms}.", [effect], [document.id])
    for notice in script["notices"]:
        blotter.write("notice", notice)


def _completed(document: Document, amendment: Amendment) -> Amendment:
    """An amendment implies what a new paper would: a new condition awaits confirmation, and an indication has odds."""
    changed = {name: value for name, value in amendment.fields.items() if document.get(name) != value}
    implied = document.completed(changed)
    if isinstance(document, Quote) and document.has(Quote.firms):
        implied.pop(Quote.firms.name, None)
    return amendment._replace(fields=amendment.fields | implied)


def settle_risks(blotter: Blotter, script: Script) -> None:
    for name, happened in sorted(script.get("outcomes", {}).items()):
        risk = blotter.book[name]
        assert isinstance(risk, Risk)
        summary = f"{risk.id} ({risk.title}) has {'happened' if happened else 'passed without happening'}."
        blotter.write(
            "risk_known", summary, [risk.change(Risk.status.to("happened" if happened else "passed"))], [name]
        )


def apply_letters(blotter: Blotter) -> None:
    book = blotter.book
    for letter in letters.due_by(book, book.today):
        summary = f"{letter.id} has taken effect on {letter.subject} {book[letter.subject].title}."
        blotter.write("amended", summary, letters.effects_of(book, letter), [letter.subject, letter.id])


def _open_books(blotter: Blotter, documents: Sequence[Document]) -> None:
    """The rest of the bank is whatever makes the stated equity balance the desk's positions."""
    effects = _booked(blotter.book, documents, opening=True)
    trial = blotter.book.supposing(effects)
    reserve, statement = reserves.total(trial), trial.only(Statement)
    rest = -trial.balances.get(ledger.OTHER_LIABILITIES, 0)
    marked = marks.total(trial)
    balancing = statement.equity + reserve - marked - rest
    balance = ledger.entry(
        (ledger.CREDIT_RESERVE, -reserve),
        (ledger.MARKS, marked),
        (ledger.OPENING_EQUITY, -statement.equity),
        (ledger.OTHER_LIABILITIES, rest),
        (ledger.OTHER_ASSETS if balancing > 0 else ledger.OTHER_LIABILITIES, balancing),
    )
    lines, opened = journal_lines([*effects, balance]), [each for each in effects if each["op"] != "post"]
    blotter.write("opening", "Opening documents and ledgers.", [*opened, ledger.entry(*lines)])
    if statement.setup_fee:
        _pay_setup_fee(blotter, statement.setup_fee)


def _pay_setup_fee(blotter: Blotter, fee: Cents) -> None:
    book = blotter.book
    account = cash.richest_account(book)
    paid = min(fee, account.balance)  # What the desk lacks, the rest of the bank advances.
    posting = ledger.entry(
        (ledger.FEES, fee), (ledger.CASH + account.id, -paid), (ledger.OTHER_LIABILITIES, paid - fee)
    )
    ledger.record(blotter, "fee", f"Setup fee of {book.bank.money(fee)} paid.", [posting])


def _booked(book: Book, arrivals: Sequence[Document], *, opening: bool = False) -> list[Effect]:
    """Each document, completed with what follows from the market, and its place on the balance sheet.

    What arrives after the books have opened is paid for by the rest of the bank, which charges interest.
    """
    payer = ledger.OTHER_LIABILITIES if opening else ledger.BANKING_BOOK
    trial = book.supposing(each.as_effect() for each in arrivals)
    effects: list[Effect] = []
    for drawn in arrivals:
        document = trial[drawn.id]
        derived = {name: value for name, value in _derived(trial, document) if name not in document.fields}
        if isinstance(document, Lot) and document.recognised and not opening:
            derived.update([Lot.bought.to(book.today)])
        if isinstance(document, Obligation) and (over := _beyond_its_source(trial, document)):
            derived.update([Obligation.amount.to(document.amount - over)])
        if derived:
            trial.hold(document := document.next_version(derived, trial.today, amends=False))
        effects.append(document.as_effect())
    for drawn in arrivals:
        document = trial[drawn.id]
        if isinstance(document, Obligation):
            effects += obligations.booking(document, opening=opening)
            if pledges := _pledges(trial, document):
                effects, trial = effects + pledges, trial.supposing(pledges)
        elif lines := _positions(trial, document):
            effects.append(ledger.entry(*lines, (payer, -sum(amount for _, amount in lines))))
    return effects


def _beyond_its_source(book: Book, call: Obligation) -> Cents:
    """Several calls on one deposit or commitment may come to more than there is."""
    source = deposits.behind(book, call)
    return max(0, min(call.amount, -deposits.not_called(book, source))) if source else 0


def _pledges(book: Book, repo: Obligation) -> list[Effect]:
    """What a repo that the scenario gives does to its lots."""
    lots = [book[each] for each in repo.lots]
    return buffer.pledging(lots, repo.face, repo.id, book.documents.get(repo.under or ""))


def _derived(book: Book, document: Document) -> Iterator[Setting[Any]]:
    """The fields that a scenario may leave for the market to fill in."""
    if isinstance(document, Contract):
        yield from accruals.period_on(document.start, document.end, book.today)
    if isinstance(document, FloatingContract):
        yield FloatingContract.reset_rate.to(market.rate_of(book, "ois"))
    if isinstance(document, Swap):
        lot = book[document.lot]
        yield Swap.face.to(document.notional)
        yield Swap.reset_price.to(market.exact_price(book, lot))
        yield from new_contracts.struck(book, market.rate_of(book, "replacement"))
        if lot.recognised and document.sign > 0 and not market.is_ours(book, lot):
            yield Swap.financing.to(document.notional)
    if isinstance(document, Lot) and document.recognised:
        is_at_par = document.price is None and document.held_at == "cost"
        yield Lot.carrying.to(document.face if is_at_par else market.market_value(book, document))


def _positions(book: Book, document: Document) -> list[tuple[str, Cents]]:
    if isinstance(document, Account):
        return [(ledger.CASH + document.id, document.balance)]
    if isinstance(document, CollateralAgreement):
        return [(ledger.CASH_COLLATERAL + document.id, -document.cash_held)]
    if isinstance(document, Lot) and document.recognised:
        coupon = holdings.accrued(book, document, book.today)
        return [(ledger.SECURITIES, document.carrying), (ledger.ACCRUED_COUPON + document.id, coupon)]
    if isinstance(document, Deposit | Position):
        return [deposits.carried(document)]
    if not isinstance(document, Contract):
        return []
    return accruals.carried(book, document)
