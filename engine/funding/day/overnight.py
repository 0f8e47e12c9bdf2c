"""What the night brings: interest on everything, coupons, and the redemption of lots."""

from engine.core.book import Blotter
from engine.core.values import Day, days_between
from engine.funding.documents import Account, CollateralAgreement, Contract, Lot, Obligation, WholesaleQuote
from engine.funding.finance import accruals, buffer, cash, deposits, holdings, ledger, market, obligations


def accrue(blotter: Blotter, yesterday: Day) -> None:
    book = blotter.book
    days, overnight = days_between(yesterday, book.today), market.rate_of(book, "ois")
    lines = accruals.accrual_lines(book, book.live(Contract), yesterday, book.today)
    lines += holdings.accrual_lines(book, yesterday)
    for account in book.live(Account):
        earned = obligations.simple_interest(account.balance, overnight, days)
        lines += [(ledger.CASH + account.id, earned), (ledger.CARRY_INCOME, -earned)]
    for agreement in book.live(CollateralAgreement):
        due = obligations.simple_interest(agreement.cash_held, overnight, days)
        lines += [(ledger.CARRY_EXPENSE, due), (ledger.CASH_COLLATERAL + agreement.id, -due)]
    if advanced := -book.balances.get(ledger.BANKING_BOOK, 0) - holdings.covering_their_funding(book):
        due = obligations.simple_interest(advanced, overnight, days)
        lines += [(ledger.CARRY_EXPENSE if due > 0 else ledger.CARRY_INCOME, due), (ledger.BANKING_BOOK, -due)]
    for balance, rate in deposits.accruing(book):
        earned = obligations.simple_interest(balance, rate, days)
        accrued, carry = (
            (ledger.ACCRUED_INCOME, ledger.CARRY_INCOME)
            if balance > 0
            else (ledger.ACCRUED_INTEREST, ledger.CARRY_EXPENSE)
        )
        lines += [(accrued, earned), (carry, -earned)]
    grown = []
    for owed in obligations.owed(book):
        if interest := obligations.interest_since(book, owed, yesterday):
            lines += [(ledger.CARRY_EXPENSE, interest), (ledger.ACCRUED_INTEREST, -interest)]
            grown.append(
                owed.change(
                    Obligation.amount.to(owed.amount + interest), Obligation.interest.to(owed.interest + interest)
                )
            )
    summary = f"Interest accrued for {days} day{'s' * (days != 1)}."
    ledger.record(blotter, "accrual", summary, [ledger.entry(*lines), *grown])


def collect(blotter: Blotter, yesterday: Day) -> None:
    """Coupons whose date has come, and the face of what has matured. A pledged lot redeems once it is free."""
    book = blotter.book
    for lot in book.every(Lot):
        earned = book.balances.get(ledger.ACCRUED_COUPON + lot.id, 0)
        if earned and holdings.coupons_left(lot, book.today) < holdings.coupons_left(lot, yesterday):
            due = earned - holdings.accrued(book, lot, book.today)
            posting = ledger.move(
                due, debit=ledger.CASH + cash.collecting_account(book), credit=ledger.ACCRUED_COUPON + lot.id
            )
            ledger.record(
                blotter, "coupon", f"Coupon on {lot.id}: {book.bank.money(due)} received.", [posting], [lot.id]
            )
        matured = lot.maturity is not None and lot.maturity <= book.today
        if matured and buffer.can_be_redeemed(book, lot):
            _redeem(blotter, lot)


def _redeem(blotter: Blotter, lot: Lot) -> None:
    posting = ledger.entry(
        (ledger.CASH + cash.collecting_account(blotter.book), lot.face),
        (ledger.SECURITIES, -lot.carrying),
        (ledger.REALISED, lot.carrying - lot.face),
    )
    gone = lot.change(Lot.recognised.to(False), Lot.state.to("elsewhere"), Lot.status.to("closed"))
    summary = f"{lot.id} has matured: {blotter.book.bank.money(lot.face)} received."
    ledger.record(blotter, "redeemed", summary, [posting, gone], [lot.id])


def reopen_markets(blotter: Blotter) -> None:
    """The wholesale market's cap is for one day."""
    if effects := [each.change(WholesaleQuote.used.to(0)) for each in blotter.book.live(WholesaleQuote) if each.used]:
        blotter.write("accrual", "The wholesale market opens afresh.", effects)
