"""The working behind today's marks and capital: inputs, formula, rule and result for each line."""

from engine.core.book import Book
from engine.core.values import Json, money_text, rounded
from engine.funding import capital, ledger, market
from engine.funding.capital import Line


def explain(book: Book) -> Json:
    sets = capital.exposures(book)
    lines = capital.lines(book, sets)
    equity, requirement = ledger.equity(book), capital.total(lines)
    return {
        "clock": book.clock,
        "funding_value": _money(sum(market.funding_value(book, swap) for swap in book.live("swap"))),
        "marks": [_shown(line) for line in _marks(book)],
        "exposures": [
            _shown(
                Line(
                    f"Exposure at default {each.netting_set.id}",
                    "exposure",
                    each.ead,
                    "1.4 x (replacement cost + multiplier x add-on)",
                    "CRE52.1, 52.10, 52.18, 52.23",
                    each.inputs,
                )
            )
            for each in sets
        ],
        "reserves": [_shown(line) for line in capital.reserve_lines(book, sets)],
        "capital": {
            "equity": money_text(equity),
            "requirement": money_text(requirement),
            "shortfall": money_text(max(0, requirement - equity)),
            "headroom": money_text(equity - requirement),
            "lines": [_shown(line) for line in lines],
        },
    }


def _marks(book: Book) -> list[Line]:
    marks = []
    for swap in book.live("swap"):
        lot = book[swap["lot"]]
        locked = {
            "notional": swap.dollars("notional"),
            "spread": float(swap["spread"]),
            "replacement_spread": float(market.rate_of(book, "replacement")),
            "ois": float(market.rate_of(book, "ois")),
            "years": market.years_to(book, swap["end"]),
        }
        formula = "notional x (replacement spread - spread) x sum over quarters of 0.25 x (1 + OIS/4)^-k"
        marks.append(
            Line(
                f"Locked spread {swap.id}",
                "mark",
                market.funding_value(book, swap),
                formula,
                "Desk convention",
                locked,
            )
        )
        moved = {
            "face": swap.dollars("face"),
            "price": market.price(book, lot),
            "reset_price": float(swap["reset_price"]),
        }
        marks.append(
            Line(
                f"Price return {swap.id}",
                "mark",
                market.price_return(book, swap),
                "face x (price - reset price) / 100",
                "Desk convention",
                moved,
            )
        )
    return marks


def _money(amount: float) -> str:
    return money_text(rounded(amount * 100))


def _shown(line: Line) -> Json:
    return line._asdict() | {"amount": _money(line.amount)}
