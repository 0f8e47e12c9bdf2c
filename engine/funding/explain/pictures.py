"""The book as data for pictures: who holds what, when it ends, and what moves its value."""

from collections.abc import Iterator

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import Json, money_text, rate_words
from engine.funding.finance import ledger, market, obligations

SPREAD_STEP, RATE_STEP = 0.0015, 0.01
SPREAD_STEPS, RATE_STEPS = 3, 2

_JOBS = {
    "ois": "Discounts every value, sets floating payments, and is what cash earns.",
    "replacement": "What the swaps' funding would cost today, and so their locked-spread value.",
    "provider_cds": "What this provider's default would cost us.",
    "own_borrowing": "What being short of cash costs.",
    "issuer": "The price of this issuer's paper, and so any return payment on it.",
}

Leg = tuple[str, str, str, str]


def flows(book: Book) -> list[Json]:
    """Who passes cash, title or a return to whom, under each contract."""
    return [
        {"what": what, "from": book.name_of(giver), "to": book.name_of(taker), "label": label, "source": contract.id}
        for contract in book.live("swap", "loan", "debt", "protection", "collateral_agreement")
        for what, giver, taker, label in _legs(book, contract, market.our_entity(book))
    ]


def _legs(book: Book, contract: Document, us: str) -> Iterator[Leg]:
    size = ledger.usd(contract.money("notional"))
    floating = f"OIS + {rate_words(contract.rate('spread'))} on {size}, quarterly"
    if contract.kind == "swap":
        provider, lot = contract["provider"], contract["lot"]
        if "financing" in contract.fields:
            yield "title", us, provider, f"{lot}, which stays on our balance sheet"
            yield "cash", provider, us, f"{size}, the sale price of {lot}"
        taker, giver = (us, provider) if market.sign(contract) > 0 else (provider, us)
        yield "return", giver, taker, f"Coupons and price moves of {lot}, up or down"
        yield "cash", taker, giver, floating
    elif contract.kind == "loan":
        yield "cash", us, contract["borrower"], f"{size}, lent until {contract['end'][:4]}"
        yield "cash", contract["borrower"], us, floating
    elif contract.kind == "debt":
        yield "cash", contract["lender"], us, f"{size}, borrowed until {contract['end'][:4]}"
        yield "cash", us, contract["lender"], floating
    elif contract.kind == "protection":
        yield "cash", us, contract["seller"], f"{rate_words(contract.rate('premium'))} on {size}, for protection"
    elif held := contract.money("cash_held"):
        giver, taker = (contract["counterparty"], us) if held > 0 else (us, contract["counterparty"])
        yield "cash", giver, taker, f"{ledger.usd(abs(held))} of collateral, to be returned"


def ladder(book: Book) -> list[Json]:
    """What is lent, held, borrowed and hedged, in the order in which it ends."""
    rungs = [
        *((each, "asset", "notional", "end") for each in book.live("loan")),
        *((each, "asset", "carrying", "maturity") for each in book.live("lot") if each["recognised"]),
        *((each, "funding", "notional", "end") for each in book.live("debt")),
        *(
            (each, "funding" if "financing" in each.fields else "hedge", "notional", "end")
            for each in book.live("swap")
        ),
        *((each, "funding", "amount", "due") for each in obligations.owed(book) if "drawn" in each.fields),
        *((each, "hedge", "notional", "end") for each in book.live("protection")),
    ]
    rows = [
        {
            "id": each.id,
            "title": each.title,
            "side": side,
            "amount": money_text(each.money(size)),
            "end": each[end][:10],
            "years": round(market.years_to(book, each[end]), 4),
        }
        for each, side, size, end in rungs
        if end in each.fields
    ]
    return sorted(rows, key=lambda row: (row["end"], row["side"], row["id"]))


def curves(book: Book) -> list[Json]:
    """Each curve with the one job that it does."""
    return [
        {"id": each.id, "title": each.title, "role": each["role"], "rate": each["rate"], "job": _JOBS[each["role"]]}
        for each in sorted(book.live("curve"), key=lambda each: (list(_JOBS).index(each["role"]), each.id))
    ]


def value_grid(book: Book) -> Json | None:
    """The swaps' locked-spread value in USD, a row for each OIS rate and a column for each replacement spread.

    It answers what panels ask, so it belongs with the working and never in a packet.
    """
    if not (swaps := book.live("swap")):
        return None
    from engine.pricing.grid import locked_spread_grid  # numpy is slow to load.

    spreads = _around(market.level(book, "replacement"), SPREAD_STEP, SPREAD_STEPS)
    rates = _around(market.level(book, "ois"), RATE_STEP, RATE_STEPS)
    first, *rest = (
        market.sign(swap)
        * locked_spread_grid(
            swap.dollars("notional"), float(swap["spread"]), spreads, rates, market.years_to(book, swap["end"])
        )
        for swap in swaps
    )
    values = sum(rest, first).T.tolist()
    return {"spreads": spreads, "rates": rates, "values": values, "today": [RATE_STEPS, SPREAD_STEPS]}


def _around(centre: float, step: float, steps: int) -> list[float]:
    return [round(centre + step * count, 12) for count in range(-steps, steps + 1)]
