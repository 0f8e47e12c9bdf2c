"""The life of the quarterly contracts: each period's net settlement, and their end."""

from engine.core.book import Blotter, Book
from engine.core.calendar import OPENS
from engine.core.documents import Document
from engine.core.receipts import Effect, change
from engine.core.values import Cents, Json, decimal_text, exact, money_text, rounded
from engine.funding.finance import ledger, market
from engine.funding.finance.accruals import accrual_lines, carry_to, period_on
from engine.funding.finance.flows import schedule

PERIODIC = ("swap", "loan", "debt", "protection")
NOTICE_DAYS = {"loan": 0, "debt": 2, "protection": 2}
USUAL_CUTOFF = "15:00"


def price_payment(book: Book, swap: Document) -> Cents:
    """The price return that a fixing today would settle: positive if Meridian receives it."""
    moved = exact(_fixing_price(book, swap)) - swap.rate("reset_price")
    return market.sign(swap) * rounded(swap.money("face") * moved / 100)


def _fixing_price(book: Book, swap: Document) -> str:
    lot = book[swap["lot"]]
    redeemed = "price" not in lot.fields and lot["maturity"] <= swap["period_end"]
    return market.price_text(100.0 if redeemed else market.price(book, lot))


def net_receipt(book: Book, contract: Document) -> Cents:
    """The period's one payment, on today's prices: positive if Meridian receives it."""
    carry = carry_to(book, contract, contract["period_end"])
    return carry.income - carry.expense + (price_payment(book, contract) if contract.kind == "swap" else 0)


def payment_day(book: Book, contract: Document) -> str:
    return book.calendar.add(contract["period_end"], 0)


def fix_periods(blotter: Blotter) -> None:
    book = blotter.book
    longest_notice = max(*NOTICE_DAYS.values(), *(swap["notice_days"] for swap in book.live("swap")))
    horizon = book.calendar.add(book.today, longest_notice)  # Most periods end later, and need no closer look.
    for name in [contract.id for contract in book.live(*PERIODIC) if contract["period_end"] <= horizon]:
        while _ready_to_fix(book, book[name]):
            _fix(blotter, book[name])
    for cover in book.live("protection"):
        if cover["end"] <= book.today:
            summary = f"{cover.id} ({cover.title}) has expired."
            blotter.write("expired", summary, [change(cover.id, status="ended")], [cover.id])


def _ready_to_fix(book: Book, contract: Document) -> bool:
    if contract.closed or contract["period_start"] == contract["end"]:
        return False
    notice = contract.get("notice_days", NOTICE_DAYS.get(contract.kind))
    return book.calendar.add(payment_day(book, contract), -notice) <= book.today


def _fix(blotter: Blotter, contract: Document) -> None:
    """Turn a period's accruals into one amount owed or due, and roll the contract on."""
    book, end = blotter.book, contract["period_end"]
    carry, net = carry_to(book, contract, end), net_receipt(book, contract)
    price_move = net - carry.income + carry.expense
    is_swap = contract.kind == "swap"
    owed_in = ledger.RECEIVABLES if net > 0 else ledger.SWAP_PAYABLE if is_swap else ledger.PAYABLES
    # The note stays at cost, so its price return adjusts the financing and no loss counts twice.
    financed = "financing" in contract.fields
    posting = ledger.entry(
        *accrual_lines(book, [contract], book.today, end),
        (ledger.ACCRUED_INCOME, -carry.income),
        (ledger.ACCRUED_INTEREST, carry.expense),
        (ledger.SALE_FINANCING if financed else ledger.REALISED, -price_move),
        (owed_in, net),
    )
    changes: Json = {"financing": money_text(contract.money("financing") + price_move)} if financed else {}
    if is_swap:
        changes["reset_price"] = _fixing_price(book, contract)
    what = "Net payment" if is_swap else "Premium" if contract.kind == "protection" else "Interest"
    effects = [
        posting,
        *_falls_due(blotter, contract, net, f"{what} on {contract.id}", "swap_payment" if is_swap else "interest"),
    ]
    if end < contract["end"]:
        changes |= period_on(contract["start"], contract["end"], end)
        if contract.kind != "protection":
            changes["reset_rate"] = decimal_text(market.rate_of(book, "ois"))
        if book.today > end:  # Checkpoints far apart: the next period has begun to accrue already.
            rolled = contract.next_version(changes, book.today, amends=False)
            effects.append(ledger.entry(*accrual_lines(book, [rolled], end, book.today)))
    elif contract.kind == "protection":  # The last premium is fixed ahead, but the cover runs to its own date.
        changes["period_start"] = end
    else:
        changes["status"] = "ended"
        effects += _final(blotter, contract, contract.money("financing") + price_move)
    summary = f"{what} on {contract.id} is fixed: Meridian {'receives' if net > 0 else 'pays'} {ledger.usd(abs(net))}."
    blotter.write("fixing", summary, [*effects, change(contract.id, **changes)], [contract.id])


def _final(blotter: Blotter, contract: Document, financing: Cents) -> list[Effect]:
    notional, title = contract.money("notional"), f"Principal of {contract.id}"
    if contract.kind == "loan":
        repaid = ledger.move(notional, debit=ledger.RECEIVABLES, credit=ledger.LOANS)
        return [repaid, *_falls_due(blotter, contract, notional, title, "principal")]
    if contract.kind == "debt":
        return _falls_due(blotter, contract, -notional, title, "principal")
    if "financing" not in contract.fields:
        return []
    # The provider owns the note and keeps what it redeems for, which discharges the financing.
    lot = blotter.book[contract["lot"]]
    carrying = lot.money("carrying")
    posting = ledger.entry(
        (ledger.SALE_FINANCING, financing),
        (ledger.SECURITIES, -carrying),
        (ledger.REALISED, carrying - financing),
    )
    return [posting, change(lot.id, recognised=False, status="closed")]


def _falls_due(blotter: Blotter, contract: Document, net: Cents, title: str, kind: str) -> list[Effect]:
    day, account = payment_day(blotter.book, contract), contract["account"]
    if net > 0:
        arrival = ledger.move(net, debit=ledger.CASH + account, credit=ledger.RECEIVABLES)
        return [schedule(blotter, title, f"{day}T{OPENS}", account, net, kind, [contract.id], [arrival])]
    if net == 0:
        return []
    payee = next(contract[role] for role in ("provider", "lender", "seller", "borrower") if role in contract.fields)
    terms = {"due": f"{day}T{contract.get('cutoff', USUAL_CUTOFF)}", "fatal": contract.get("fatal", False)}
    return [
        ledger.opened(
            blotter.new_id("OB"),
            "obligation",
            title,
            type=kind,
            payee=payee,
            amount=money_text(-net),
            under=contract.id,
            **terms,
        )
    ]
