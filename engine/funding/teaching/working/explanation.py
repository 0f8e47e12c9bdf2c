"""The working behind today's marks and capital: inputs, formula, rule and result for each line."""

from engine.core.book import Book
from engine.core.values import Json, exact, money_text, rate_words, rounded, spaced
from engine.funding.documents import Swap
from engine.funding.finance import capital, ledger, market, pnl
from engine.funding.finance.capital import WorkedLine
from engine.funding.finance.exposure import exposures
from engine.funding.teaching.working import hedges, liquidity, pictures, results, steps

# An input's unit goes by the last word of its name. Any other number is money.
_RATES = ("ois", "spread", "coupon", "recovery", "haircut", "weight")
_PLAIN = ("years", "annuity", "price", "duration", "factor", "delta", "multiplier", "correlation", "nights")
_WORDS = ("rating", "class")
_LABELS = {"ois": "OIS", "cds_spread": "CDS spread", "scva": "sum of SCVA", "addon": "add-on"}


def explain(book: Book) -> Json:
    sets = exposures(book)
    lines = capital.lines(book)
    equity, requirement = ledger.equity(book), capital.total(lines)
    opening = -book.balances.get(ledger.OPENING_EQUITY, 0)
    posted = {"opening_equity": opening, **pnl.statutory(book), "equity": equity}
    return {
        "clock": book.clock,
        "currency": book.bank.currency,
        "funding_value": _money(sum(market.funding_value(book, swap) for swap in book.live(Swap))),
        "marks": [_shown(line, book) for line in steps.marks(book)],
        "exposures": [_shown(line, book) for line in steps.exposures(book, sets)],
        "reserves": [_shown(line, book) for line in steps.credit_reserves(book)],
        "capital": {
            "equity": money_text(equity),
            "requirement": money_text(requirement),
            "shortfall": money_text(max(0, requirement - equity)),
            "headroom": money_text(equity - requirement),
            "lines": [_shown(line, book) for line in lines],
        },
        "liquidity": [_shown(line, book) for line in liquidity.lines(book)],
        "pnl": {"statutory": {name: money_text(amount) for name, amount in posted.items()}},
        "flows": pictures.flows(book),
        "ladder": pictures.ladder(book),
        "curves": pictures.curves(book),
        "grid": _grid(book),
        "reconciliation": [_shown(line, book) for line in results.reconciled(book)],
        "hedges": [_shown(line, book) for line in hedges.left_open(book)],
    }


def input_words(line: Json) -> list[tuple[str, str]]:
    """A line's inputs for people, as label and value."""
    return [
        (_LABELS.get(name, spaced(name.replace("k_", "K_", name.startswith("k_")))), _words(name, value))
        for name, value in line["inputs"].items()
    ]


def is_money(line: Json) -> bool:
    """A currency is the only unit that is written in capitals."""
    return bool(line["unit"].isupper())


def amount_words(line: Json) -> str:
    return grouped(line["amount"]) if is_money(line) else f"{line['amount']} {line['unit']}"


def grouped(amount: str) -> str:
    """Money with its thousands marked, and always with its cents, so that a column lines up."""
    whole, _, part = amount.lstrip("-").partition(".")
    return f"{'-' * amount.startswith('-')}{int(whole):,}.{part}"


def _unit(name: str) -> str:
    last = name.rpartition("_")[2]
    if name == "locked_spread":
        return "money"
    if last in _RATES or name == "supervisory_factor":
        return "rate"
    return "plain" if last in _PLAIN else "words" if last in _WORDS else "money"


def _words(name: str, value: str) -> str:
    if (unit := _unit(name)) != "rate":
        return grouped(value) if unit == "money" else spaced(value)
    return rate_words(exact(value)) if name.endswith("spread") else f"{_decimal(float(value) * 100)}%"


def _money(amount: float) -> str:
    return money_text(rounded(amount * 100))


def _decimal(value: float) -> str:
    return f"{round(value, 10) + 0.0:.10f}".rstrip("0").rstrip(".")


def _shown(line: WorkedLine, book: Book) -> Json:
    inputs = {
        name: value if isinstance(value, str) else _money(value) if _unit(name) == "money" else _decimal(value)
        for name, value in line.inputs.items()
    }
    amount = _decimal(line.amount) if line.unit else _money(line.amount)
    return line._asdict() | {"amount": amount, "inputs": inputs, "unit": line.unit or book.bank.currency}


def _grid(book: Book) -> Json | None:
    if (grid := pictures.value_grid(book)) is None:
        return None
    axes = {name: [_decimal(each) for each in grid[name]] for name in ("spreads", "rates")}
    return grid | axes | {"values": [[_money(each) for each in row] for row in grid["values"]]}
