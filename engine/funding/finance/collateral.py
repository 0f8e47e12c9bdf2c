"""Collateral: what it counts for under an agreement, what it counts for in capital, and the daily call."""

from collections.abc import Sequence

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.receipts import change
from engine.core.values import Cents, money_text, rounded
from engine.funding.finance import ledger, market
from engine.funding.finance.flows import schedule
from engine.pricing.haircuts import lent_haircut, supervisory_haircut
from engine.pricing.margin import margin_call

DERIVATIVE_HOLDING_DAYS = 10


def agreement_on(book: Book, netting_set: str) -> Document | None:
    return next((each for each in book.live("collateral_agreement") if each["netting_set"] == netting_set), None)


def lots_under(book: Book, agreement: Document) -> list[Document]:
    """Those held or posted. One that is only offered has not moved."""
    return [lot for lot in book.live("lot") if lot.get("under") == agreement.id and lot["state"] != "offered"]


def is_ours(book: Book, lot: Document) -> bool:
    return bool(lot["title_holder"] == market.our_entity(book))


def contract_value(book: Book, lot: Document, agreement: Document) -> Cents:
    return rounded(market.market_value(book, lot) * (1 - agreement.rate("haircut")))


def lot_terms(book: Book, lot: Document) -> tuple[str, str, float]:
    """What the supervisory haircut table looks up: asset class, rating and years to run."""
    return lot["asset_class"], lot["rating"], market.years_to(book, lot.get("maturity", book.today))


def capital_value(book: Book, lot: Document, poster: str) -> float:
    """What a lot received takes off exposure. The poster's own paper takes off nothing."""
    haircut = supervisory_haircut(*lot_terms(book, lot), own_issue=market.related(book, lot["issuer"], poster))
    return 0.0 if haircut is None else market.market_value(book, lot) / 100 * (1 - haircut)


def grossed_up(book: Book, lot: Document, holding_days: int) -> float:
    """What a lot lent or posted adds to exposure."""
    return market.market_value(book, lot) / 100 * (1 + lent_haircut(*lot_terms(book, lot), holding_days))


def held_for_capital(book: Book, agreement: Document) -> float:
    total = agreement.dollars("cash_held")
    for lot in lots_under(book, agreement):
        if is_ours(book, lot):
            total -= grossed_up(book, lot, DERIVATIVE_HOLDING_DAYS)
        else:
            total += capital_value(book, lot, agreement["counterparty"])
    return total


def wrong_way_lots(book: Book) -> list[Document]:
    return [
        lot
        for agreement in book.live("collateral_agreement")
        for lot in lots_under(book, agreement)
        if market.related(book, lot["issuer"], agreement["counterparty"]) and not is_ours(book, lot)
    ]


def _posted(book: Book, agreement: Document) -> list[Document]:
    return [lot for lot in lots_under(book, agreement) if is_ours(book, lot)]


def _cash_held(book: Book, agreement: Document) -> Cents:
    """Negative if Meridian has posted. Transfers in flight count as made."""
    coming = (each for each in book.live("flow") if each["purpose"] == "margin" and agreement.id in each["about"])
    going = (
        each for each in book.live("obligation") if each["type"] == "margin_call" and each["under"] == agreement.id
    )
    return (
        agreement.money("cash_held")
        + sum(each.money("amount") for each in coming)
        - sum(each.money("amount") - each.money("interest") for each in going)
    )


def _transfer(book: Book, agreement: Document, posted: Sequence[Document]) -> Cents:
    """What the agreement would move today, counting these of our lots: positive to Meridian, negative from it."""
    theirs = (lot for lot in lots_under(book, agreement) if not is_ours(book, lot))
    held = _cash_held(book, agreement) + sum(contract_value(book, lot, agreement) for lot in theirs)
    held -= sum(contract_value(book, lot, agreement) for lot in posted)
    if not (swaps := market.swaps_in(book, agreement["netting_set"])):
        return -held  # With nothing left to secure it all goes back, however little it is.
    value = sum(market.swap_value(book, swap) for swap in swaps)
    terms = (agreement.money(name) for name in ("threshold", "minimum_transfer", "rounding"))
    return margin_call(rounded(value * 100), held, *terms)


def call_due(book: Book, agreement: Document) -> Cents:
    """Today's transfer of cash. A lot that we have posted covers what we owe, but its excess never becomes cash."""
    posted = _posted(book, agreement)
    due = _transfer(book, agreement, posted)
    if due > 0 and posted:
        return min(due, max(0, -_cash_held(book, agreement), _transfer(book, agreement, [])))
    return due


def call_margin(blotter: Blotter) -> None:
    book = blotter.book
    for agreement in book.live("collateral_agreement"):
        for lot in _posted(book, agreement):
            spare = _transfer(book, agreement, _posted(book, agreement))
            if lot["state"] == "posted" and 0 < contract_value(book, lot, agreement) <= spare:
                _recall(blotter, agreement, lot)
        if (amount := call_due(book, agreement)) > 0:
            _call(blotter, agreement, amount)
        elif amount < 0:
            _be_called(blotter, agreement, -amount)


def _recall(blotter: Blotter, agreement: Document, lot: Document) -> None:
    book, about = blotter.book, [agreement.id, lot.id]
    at, value = book.calendar.settles(book.today, agreement["delivery"]), contract_value(book, lot, agreement)
    flow = schedule(blotter, f"Return of {lot.id}", at, None, value, "return", about, [change(lot.id, state="free")])
    effects = [change(lot.id, state="in_transit", under=None), flow]
    blotter.write("margin_called", f"Meridian calls back {lot.id} under {agreement.id}.", effects, about)


def _call(blotter: Blotter, agreement: Document, amount: Cents) -> None:
    book, account = blotter.book, agreement["account"]
    title, at = (
        f"Margin from {book.name_of(agreement['counterparty'])}",
        book.calendar.settles(book.today, agreement["delivery"]),
    )
    arrival = ledger.move(amount, debit=ledger.CASH + account, credit=ledger.CASH_COLLATERAL + agreement.id)
    flow = schedule(blotter, title, at, account, amount, "margin", [agreement.id], [arrival])
    blotter.write("margin_called", f"Meridian calls {ledger.usd(amount)} under {agreement.id}.", [flow], [agreement.id])


def _be_called(blotter: Blotter, agreement: Document, amount: Cents) -> None:
    book, party = blotter.book, blotter.book[agreement["counterparty"]]
    call = ledger.opened(
        name := blotter.new_id("OB"),
        "obligation",
        f"Margin call from {party.title}",
        type="margin_call",
        payee=party.id,
        amount=money_text(amount),
        due=book.calendar.settles(book.today, agreement["calls_due"]),
        fatal=agreement["fatal"],
        under=agreement.id,
    )
    summary = f"{party.title} calls {ledger.usd(amount)} under {agreement.id} ({name})."
    blotter.write("margin_called", summary, [call], [agreement.id, name])
