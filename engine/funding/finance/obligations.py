"""Obligations: which are really owed, the interest on them, and what paying one does."""

from fractions import Fraction

from engine.core.book import Book
from engine.core.documents import Effect, Ref
from engine.core.values import Cents, Day, Moment, days_between, divided
from engine.funding.documents import Account, FacilityQuote, Lot, Obligation, RepoQuote
from engine.funding.finance import buffer, deposits, ledger, market


def same_debt(book: Book, obligation: Obligation) -> list[Obligation]:
    """Other bills from the same payee for the same thing, whatever their numbers."""
    if obligation.billed_for is None:
        return []
    return [each for each in book.every(Obligation) if each.debt == obligation.debt and each.id != obligation.id]


def is_repeat(book: Book, obligation: Obligation) -> bool:
    """Another bill for the same debt has been paid."""
    return any(each.status == "paid" for each in same_debt(book, obligation))


def owed(book: Book) -> list[Obligation]:
    """Open obligations, soonest first, without bills for what has been paid already."""
    real = (each for each in book.live(Obligation) if not is_repeat(book, each))
    return sorted(real, key=lambda each: (each.due, each.id))


def overdue(book: Book) -> list[Obligation]:
    # Telling a re-sent bill means searching every earlier one, so only the late ones are looked up.
    late = (each for each in book.live(Obligation) if each.due <= book.clock)
    return sorted((each for each in late if not is_repeat(book, each)), key=lambda each: (each.due, each.id))


def met_on_time(book: Book, obligation: Obligation) -> bool:
    bills = (obligation, *same_debt(book, obligation))
    return any(each.paid_at is not None and each.paid_at <= obligation.due for each in bills)


def simple_interest(amount: Cents, rate: Fraction, days: int) -> Cents:
    return divided(amount * days * rate.numerator, 360 * rate.denominator)


def interest_since(book: Book, obligation: Obligation, since: Day) -> Cents:
    """A borrowing accrues at its own rate. Anything else accrues only once it is late, at the bank's rate."""
    start = max(since, obligation.drawn.day if obligation.drawn else since)
    late = max(0, days_between(max(start, obligation.due.day), book.today))
    # Being late must never pay, however cheap the borrowing was.
    late_rate = max(market.own_borrowing_rate(book), Fraction(0)) if late else Fraction(0)
    if obligation.rate is None:
        return simple_interest(obligation.principal, late_rate, late)
    on_time = max(0, days_between(start, book.today)) - late
    return simple_interest(obligation.principal, obligation.rate * on_time + max(obligation.rate, late_rate) * late, 1)


def booking(obligation: Obligation, *, opening: bool) -> list[Effect]:
    """Bring an announced obligation on to the books. Only a new invoice is a new cost."""
    if obligation.type in ("margin_call", "withdrawal", "drawdown"):  # Nothing moves until it is paid.
        return []
    source = ledger.FEES if obligation.type == "invoice" and not opening else ledger.OTHER_LIABILITIES
    return [ledger.move(obligation.amount, debit=source, credit=ledger.owed_in(obligation))]


def discharge(book: Book, obligation: Obligation, amount: Cents, account: Ref[Account], at: Moment) -> list[Effect]:
    """Pay some or all of an obligation from an account: interest first, then principal."""
    interest = min(amount, obligation.interest)
    principal, left = amount - interest, obligation.amount - amount
    effects = [
        ledger.entry(
            (ledger.owed_in(obligation), principal),
            (ledger.ACCRUED_INTEREST, interest),
            (ledger.CASH + account, -amount),
        )
    ]
    if left:
        effects.append(
            obligation.change(Obligation.amount.to(left), Obligation.interest.to(obligation.interest - interest))
        )
    else:
        effects.append(obligation.change(Obligation.status.to("paid"), Obligation.paid_at.to(at)))
        effects += (_released(book[name]) for name in obligation.lots if obligation.face is None)
    if obligation.face is not None:
        effects += _part_released(book, obligation, obligation.face, principal if left else None)
    if source := deposits.behind(book, obligation):
        effects.append(deposits.paid_out(source, principal))
    if obligation.drawn and isinstance(line := book[obligation.under or ""], RepoQuote | FacilityQuote):
        effects.append(line.with_used(line.used - principal))
    return effects


def _part_released(book: Book, repo: Obligation, face: Cents, repaid: Cents | None) -> list[Effect]:
    """`repaid` is None if all of it is. What the central bank releases stays lodged with it."""
    freed = face if repaid is None else face * repaid // repo.principal
    effects: list[Effect] = [] if repaid is None else [repo.change(Obligation.face.to(face - freed))]
    return (
        effects
        if buffer.is_with_central_bank(book, repo)
        else [*effects, book[repo.lots[0]].with_parts(pledged=-freed)]
    )


def _released(lot: Lot) -> Effect:
    return lot.change(Lot.state.to("held" if lot.under else "free"), Lot.pledged_for.to(None))


def may_be_repaid_early(book: Book, borrowing: Obligation) -> bool:
    """A repo that the desk agreed keeps the terms of that day. One that a scenario delivers has those of its quote."""
    if borrowing.drawn:
        return not borrowing.fixed_term
    line = book.documents.get(borrowing.under or "")
    return borrowing.type != "wholesale" and not (isinstance(line, RepoQuote) and line.fixed_term)
