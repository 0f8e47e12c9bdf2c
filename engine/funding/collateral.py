"""Collateral: what it counts for under an agreement, what it counts for in capital, and the daily call."""

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.values import Cents, money_text, rounded
from engine.funding import ledger, market
from engine.funding.flows import schedule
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


def held_for_calls(book: Book, agreement: Document) -> Cents:
    """At the agreement's own haircut; negative if Meridian has posted. Transfers in flight count as made."""
    held = agreement.money("cash_held")
    held += sum(
        (-1 if is_ours(book, lot) else 1) * contract_value(book, lot, agreement) for lot in lots_under(book, agreement)
    )
    held += sum(
        flow.money("amount")
        for flow in book.live("flow")
        if flow["purpose"] == "margin" and agreement.id in flow["about"]
    )
    held -= sum(
        each.money("amount") - each.money("interest")
        for each in book.live("obligation")
        if each["type"] == "margin_call" and each["under"] == agreement.id
    )
    return held


def call_due(book: Book, agreement: Document) -> Cents:
    """Today's transfer: positive to Meridian, negative from it."""
    held, swaps = held_for_calls(book, agreement), market.swaps_in(book, agreement["netting_set"])
    if not swaps:  # With nothing left to secure, it all goes back, however little it is.
        return -held
    value = sum(market.swap_value(book, swap) for swap in swaps)
    terms = (agreement.money(name) for name in ("threshold", "minimum_transfer", "rounding"))
    return margin_call(rounded(value * 100), held, *terms)


def call_margin(blotter: Blotter) -> None:
    book = blotter.book
    for agreement in book.live("collateral_agreement"):
        amount, party = call_due(book, agreement), book[agreement["counterparty"]]
        if amount > 0:
            at = book.calendar.settles(book.today, agreement["delivery"])
            arrival = ledger.move(
                amount, debit=ledger.CASH + agreement["account"], credit=ledger.CASH_COLLATERAL + agreement.id
            )
            flow = schedule(
                blotter,
                f"Margin from {party.title}",
                at,
                agreement["account"],
                amount,
                "margin",
                [agreement.id],
                [arrival],
            )
            blotter.write(
                "margin_called",
                f"Meridian calls {ledger.usd(amount)} under {agreement.id}.",
                [flow],
                [agreement.id],
            )
        elif amount < 0:
            call = ledger.opened(
                name := blotter.new_id("OB"),
                "obligation",
                f"Margin call from {party.title}",
                type="margin_call",
                payee=party.id,
                amount=money_text(-amount),
                due=book.calendar.settles(book.today, agreement["calls_due"]),
                fatal=agreement["fatal"],
                under=agreement.id,
            )
            summary = f"{party.title} calls {ledger.usd(-amount)} under {agreement.id} ({name})."
            blotter.write("margin_called", summary, [call], [agreement.id, name])
