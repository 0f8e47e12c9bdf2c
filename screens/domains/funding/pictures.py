"""The funding desk in pictures. Each is drawn with characters, so it reads without colour too."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import groupby

from textual.content import Content

from engine.core.book import Book
from engine.core.values import Cents, Json, cents, exact, rate_words
from engine.funding.documents import Mandate, Statement
from engine.funding.finance import pnl
from engine.funding.finance.cash import paying_accounts, usable_cash
from engine.funding.teaching.working import pictures
from screens.domains.run_facts import RunFacts
from screens.widgets.rows import BLANK, Row, aside, heading, said
from screens.widgets.text import FACT, MUTED, WARNING, TextPart, short_date, short_money, text

_MOST_CONTRACTS = 100
_LEVELS = "▁▂▃▄▅▆▇█"
_SIDES = {"asset": ("█", "$success"), "funding": ("▓", "$primary"), "hedge": ("▒", "$warning")}
_ARROWS = {"cash": ("─", "$success"), "title": ("═", "$warning"), "return": ("╌", "$primary")}


def _bar(amount: float, largest: float, width: int, style: str = "$primary") -> TextPart:
    """A negative amount is drawn in another character, as well as another colour."""
    cells = max(round(abs(amount) / (largest or 1) * width), bool(amount))
    return (("░" if amount < 0 else "█") * cells).ljust(width), "$error" if amount < 0 else style


def _cut(words: str, width: int) -> Content:
    return text(words).truncate(width - 1, ellipsis=True, pad=True) + " "


def cash_is_asked(run: RunFacts) -> bool:
    return "cash_after_dues" in run.figures_asked


def total_is_asked(run: RunFacts) -> bool:
    """Whether showing total cash could give an answer away. With one account, its balance is on the desk anyway."""
    return cash_is_asked(run) and len(paying_accounts(run.book, run.book.today)) > 1


def by_day(run: RunFacts, width: int) -> list[Row]:
    days = [(day.checkpoint, day.opening) for day in run.history]
    series = {
        "Cash": [None if day == run.checkpoint and total_is_asked(run) else usable_cash(book) for day, book in days],
        "Capital headroom": [_headroom(book) for _, book in days],
    }
    room = (width - 8) // 2 - 10
    rows = [
        aside("As each morning opened, the latest first."),
        said(" " * 8, *((name.ljust(room + 10), "bold") for name in series)),
    ]
    for place, (day, _) in reversed(list(enumerate(days))):
        parts: list[TextPart] = [(f"Day {day:<4}", MUTED)]
        for values, style in zip(series.values(), ("$primary", "$secondary"), strict=True):
            value, largest = values[place], max(abs(each or 0) for each in values)
            parts += [
                (f"{'asked' if value is None else short_money(value):>7} ", FACT),
                _bar(value or 0, largest, room, style),
                "  ",
            ]
        rows.append(said(*parts[:-1]))
    return rows


def _headroom(book: Book) -> Cents | None:
    statement = book.only(Statement)
    return statement.headroom if "headroom" in statement.fields else None


def curves(run: RunFacts, width: int) -> list[Row]:
    books = [day.opening for day in run.history][-(width - 52) :]
    rows = [aside("Each curve, its level morning by morning, and the one job that it does."), BLANK]
    for curve in pictures.curves(run.book):
        levels = [book[curve["id"]].rate for book in books if curve["id"] in book]
        low, span = min(levels), max(levels) - min(levels)
        line = "".join(_LEVELS[round((each - low) / span * 7) if span else 3] for each in levels)
        moved = f" from {rate_words(levels[0])}" * (levels[0] != levels[-1])
        title = _cut(f"{curve['id']} {curve['title']}", 30)
        rows += [
            said(title, (f"{rate_words(exact(curve['rate'])):>7} ", FACT), (line, "$primary"), (moved, WARNING)),
            said((curve["job"], MUTED), mark="  "),
        ]
    return rows


def contract_rows(every: Sequence[Json], width: int) -> list[Row]:
    largest = {each["id"] for each in nlargest(_MOST_CONTRACTS, every, key=lambda each: cents(each["amount"]))}
    rungs = [each for each in every if each["id"] in largest]
    longest, names = max((each["years"] for each in rungs), default=0) or 1, min(40, width // 2 - 6)
    room = width - names - 20
    key: list[TextPart] = [
        part for side, (block, style) in _SIDES.items() for part in ((block * 2, style), f" {side}   ")
    ]
    which = "each contract" if len(rungs) == len(every) else f"each of the {len(rungs)} largest contracts"
    rows = [heading(f"How long {which} has left to run"), said(*key), BLANK]
    for each in rungs:
        block, style = _SIDES[each["side"]]
        title, length = _cut(f"{each['id']} {each['title']}", names), max(1, round(each["years"] / longest * room))
        size = (f"{short_money(cents(each['amount'])):>7} ", FACT)
        end = "on demand" if each["on_demand"] else short_date(each["end"]) if each["years"] < 1 else each["end"][:4]
        rows.append(said(title, size, (block * length, style), (f" {end}", MUTED)))
    return rows if rungs else []


def who_holds(run: RunFacts, width: int) -> list[Row]:
    """Our own entity always stands on the left, so an arrow's direction says who gives."""
    book = run.book
    us, rows = book.name_of(book.only(Mandate)["entity"]), []
    for source, legs in groupby(pictures.flows(book), lambda each: each["source"]):
        rows.append(heading(f"{source} {book[source].title}"))
        for leg in legs:
            (line, style), outward = _ARROWS[leg["what"]], leg["from"] == us
            shaft = f" {leg['what']} ".center(12, line)
            arrow = (f" {line}{shaft}→ " if outward else f" ←{shaft}{line} ", f"bold {style}")
            other = leg["to" if outward else "from"]
            ends: list[TextPart] = [us.split()[0], arrow, _cut(other, 19)]
            rows.append(said((leg["label"], MUTED), mark=text(*ends)))
        rows.append(BLANK)
    return (
        [aside("Who passes cash, title or a return to whom."), BLANK, *rows]
        if rows
        else [aside("Nothing is on the book yet.")]
    )


def results(run: RunFacts, width: int) -> list[Row]:
    from screens.rows.report import signed_bars  # Late: the first frame does not need the report.

    split, half = pnl.statutory(run.book), (width - 29) // 2
    return [
        aside("What has moved statutory equity since the books opened. Posted marks count under realised."),
        BLANK,
        *signed_bars({**split, "change in equity": sum(split.values())}, half),
    ]


def value_grid(working: Json) -> list[Row]:
    if not (grid := working.get("grid")):
        return [aside("There is no swap on the book.")]
    spreads = "".join(f"{rate_words(exact(each)):>9}" for each in grid["spreads"])
    rows = [
        aside("What the swaps' locked spread is worth. Today's value is in brackets."),
        BLANK,
        said(("Replacement spread", MUTED), mark=" " * 11),
        said((f"{'OIS':>7}{spreads}", "bold")),
    ]
    for row, (rate, values) in enumerate(zip(grid["rates"], grid["values"], strict=True)):
        cells: list[TextPart] = []
        for column, value in enumerate(map(cents, values)):
            today, style = [row, column] == grid["today"], "$text-error" if value < 0 else "$text-success"
            words = f"[{short_money(value)}]" if today else short_money(value)
            cells.append((f"{words:>9}", f"bold {style}" if today else style))
        rows.append(said((f"{float(rate):>7.2%}", "bold"), *cells))
    return rows


PICTURES = {
    "By day": by_day,
    "Curves": curves,
    "Flows": who_holds,
    "P&L": results,
}
