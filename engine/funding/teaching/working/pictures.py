"""The book as data for pictures: who holds what, when it ends, and what moves its value."""

from collections.abc import Iterator

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import Cents, Day, Json, decimal_text, money_text, rate_words
from engine.funding.documents import (
    CollateralAgreement,
    Contract,
    Curve,
    Debt,
    Deposit,
    FloatingContract,
    Loan,
    Lot,
    Position,
    Protection,
    Swap,
)
from engine.funding.documents.quotes import TENORS, CurveRole
from engine.funding.finance import market, obligations

SPREAD_STEP, RATE_STEP = 0.0015, 0.01
SPREAD_STEPS, RATE_STEPS = 3, 2

_BORROWED = ("facility", "wholesale", "repo")
_JOBS: dict[CurveRole, str] = {
    "ois": "Discounts every value, sets floating payments, and is what cash earns.",
    "replacement": "What the swaps' funding would cost today, and so their locked-spread value.",
    "provider_cds": "What this provider's default would cost us.",
    "own_borrowing": "What being short of cash costs.",
    "issuer": "The price of this issuer's paper, and so any return payment on it.",
    "wholesale": "What unsecured money costs at each tenor. The rate shown is the spread at the shortest.",
}

Leg = tuple[str, str, str, str]


def flows(book: Book) -> list[Json]:
    """Who passes cash, title or a return to whom, under each contract."""
    us = market.our_entity(book)
    legs: list[tuple[str, Leg]] = [(each.id, leg) for each in book.live(Contract) for leg in _legs(book, each, us)]
    legs += [(each.id, _collateral_leg(book, each, us)) for each in book.live(CollateralAgreement) if each.cash_held]
    return [
        {"what": what, "from": book.name_of(giver), "to": book.name_of(taker), "label": label, "source": source}
        for source, (what, giver, taker, label) in legs
    ]


def _legs(book: Book, contract: Contract, us: str) -> Iterator[Leg]:
    size, them = book.bank.money(contract.notional), contract.other_party
    if isinstance(contract, Protection):
        yield "cash", us, them, f"{rate_words(contract.premium)} on {size}, for protection"
        return
    assert isinstance(contract, FloatingContract)
    floating = f"OIS + {rate_words(contract.spread)} on {size}, quarterly"
    if isinstance(contract, Swap):
        if contract.financing is not None:
            yield "title", us, them, f"{contract.lot}, which stays on our balance sheet"
            yield "cash", them, us, f"{size}, the sale price of {contract.lot}"
        taker, giver = (us, them) if contract.sign > 0 else (them, us)
        yield "return", giver, taker, f"Coupons and price moves of {contract.lot}, up or down"
        yield "cash", taker, giver, floating
    else:
        lender, borrower, verb = (us, them, "lent") if isinstance(contract, Loan) else (them, us, "borrowed")
        yield "cash", lender, borrower, f"{size}, {verb} until {contract.end[:4]}"
        yield "cash", borrower, lender, floating


def _collateral_leg(book: Book, agreement: CollateralAgreement, us: str) -> Leg:
    giver, taker = (agreement.counterparty, us) if agreement.cash_held > 0 else (us, agreement.counterparty)
    return "cash", giver, taker, f"{book.bank.money(abs(agreement.cash_held))} of collateral, to be returned"


def ladder(book: Book) -> list[Json]:
    """What is lent, held, borrowed, deposited and hedged, in the order in which it ends."""
    rungs: list[tuple[Document, str, Cents, Day]] = [
        *((each, "asset", each.notional, each.end) for each in book.live(Loan)),
        *(
            (each, "asset", each.carrying, each.maturity)
            for each in book.live(Lot)
            if each.recognised and each.maturity
        ),
        *((each, "funding", each.notional, each.end) for each in book.live(Debt)),
        *(
            (each, "hedge" if each.financing is None else "funding", each.notional, each.end)
            for each in book.live(Swap)
        ),
        *((each, "funding", each.amount, each.due.day) for each in obligations.owed(book) if each.type in _BORROWED),
        *(
            (each, "funding", each.balance, max(each.matures, book.today))
            for each in book.live(Deposit)
            if each.balance
        ),
        *(
            (each, "asset" if each.treatment.is_asset else "funding", each.amount, each.matures)
            for each in book.live(Position)
            if each.matures
        ),
        *((each, "hedge", each.notional, each.end) for each in book.live(Protection)),
    ]
    return [
        {
            "id": each.id,
            "title": each.title,
            "side": side,
            "amount": money_text(amount),
            "end": str(end),
            "years": round(market.years_to(book, end), 4),
            "on_demand": isinstance(each, Deposit) and end == book.today,
        }
        for each, side, amount, end in sorted(rungs, key=lambda rung: (rung[3], rung[1], rung[0].id))
    ]


def curves(book: Book) -> list[Json]:
    """Each curve with the one job that it does."""
    return [
        {
            "id": each.id,
            "title": each.title,
            "role": each.role,
            "rate": decimal_text(
                next((each.tenors[name] for name in TENORS if name in each.tenors), each.rate)
                if each.tenors
                else each.rate
            ),
            "job": _JOBS[each.role],
        }
        for each in sorted(book.live(Curve), key=lambda each: (list(_JOBS).index(each.role), each.id))
    ]


def value_grid(book: Book) -> Json | None:
    """The swaps' locked-spread value, a row for each OIS rate and a column for each replacement spread.

    It answers what panels ask, so it belongs with the working and never in a packet.
    """
    if not (swaps := book.live(Swap)):
        return None
    spreads = _around(market.level(book, "replacement"), SPREAD_STEP, SPREAD_STEPS)
    rates = _around(market.level(book, "ois"), RATE_STEP, RATE_STEPS)
    values = [
        [sum(market.locked_spread(book, swap, (ois, spread)).value for swap in swaps) for spread in spreads]
        for ois in rates
    ]
    return {"spreads": spreads, "rates": rates, "values": values, "today": [RATE_STEPS, SPREAD_STEPS]}


def _around(centre: float, step: float, steps: int) -> list[float]:
    return [round(centre + step * count, 12) for count in range(-steps, steps + 1)]
