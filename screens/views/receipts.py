"""Receipts, balances and the working behind the marks, as rows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from engine.core.receipts import Receipt, postings
from engine.core.values import Cents, Json, cents, date_words
from screens.text import FACT, MUTED, short_date, short_money, spaced, text, titled
from screens.widgets.rows import BLANK, Row, aside, heading, said, section


class Balance(NamedTuple):
    account: str


class Posted(NamedTuple):
    receipt: Receipt


class Working(NamedTuple):
    line: Json


def exact_money(amount: Cents) -> str:
    return f"{'-' * (amount < 0)}{abs(amount) // 100:,}.{abs(amount) % 100:02}"


def receipt_row(receipt: Receipt) -> Row:
    return Row(text(receipt["summary"]), Posted(receipt), text((f"{short_date(receipt['at']):>12} ", MUTED)))


def receipt_lines(receipts: Iterable[Mapping[str, Any]]) -> list[Row]:
    """What happened, by time of day. Takes whole receipts or a result's brief ones."""
    return [said(each["summary"], mark=(f"{each['at'][11:]} ", MUTED)) for each in receipts]


def journal_line(account: str, amount: Cents) -> Row:
    side = text(("Dr " if amount > 0 else "Cr ", MUTED))
    return Row(text(account), mark=side, notes=(text((exact_money(abs(amount)), FACT)),))


def receipt_rows(receipt: Receipt) -> list[Row]:
    lines = [journal_line(account, cents(amount)) for account, amount in postings(receipt)]
    touched = dict.fromkeys(effect["id"] for effect in receipt["effects"] if "id" in effect)
    return [
        said((receipt["id"], "bold"), " ", titled(receipt["type"])),
        aside(date_words(receipt["at"])),
        BLANK,
        said(receipt["summary"]),
        BLANK,
        *section("Journal", lines),
        *section("Records written", [said(", ".join(touched))] if touched else []),
    ]


def balance_row(account: str, amount: Cents) -> Row:
    side = "Dr" if amount >= 0 else "Cr"
    return Row(text(account), Balance(account), notes=(text((f"{short_money(abs(amount)):>7} {side}", MUTED)),))


def behind(account: str, receipts: Iterable[Receipt]) -> list[tuple[Receipt, Cents]]:
    """The receipts that make up a balance, newest first."""
    return [(each, cents(amount)) for each in receipts for name, amount in postings(each) if name == account][::-1]


def posting_row(receipt: Receipt, amount: Cents) -> Row:
    line = text((f"{short_date(receipt['at'][:10])} ", MUTED), receipt["summary"])
    return Row(line, Posted(receipt), notes=(text((short_money(amount).rjust(7), FACT)),))


def balance_rows(account: str, posted: list[tuple[Receipt, Cents]], most: int = 40) -> list[Row]:
    total = sum(amount for _, amount in posted)
    rows = [posting_row(*each)._replace(value=None) for each in posted[:most]]
    more = [aside(f"and {len(posted) - most} earlier; Enter lists them all")] * (len(posted) > most)
    return [journal_line(account, total), BLANK, heading("Receipts behind it"), *rows, *more]


def working_list(working: Json) -> Iterator[Row]:
    """A domain's working: its totals as they come, and each line that has a formula as a row to open."""
    for title, part in working.items():
        if isinstance(part, dict):
            yield aside(titled(title))
            yield from working_list(part)
        elif isinstance(part, list):
            lines = [each for each in part if isinstance(each, dict) and {"name", "amount"} <= each.keys()]
            yield from [aside(titled(title))] * (bool(lines) and title != "lines")
            yield from map(_working_row, lines)
        elif isinstance(part, str) and part.removeprefix("-").replace(".", "", 1).isdecimal():
            yield _working_row({"name": titled(title), "amount": part})


def _working_row(line: Json) -> Row:
    amount = short_money(round(float(line["amount"]) * 100))
    return Row(text(line["name"]), Working(line), notes=(text((amount, MUTED)),))


def working_rows(line: Json) -> list[Row]:
    inputs = [said((f"{titled(name)}: ", MUTED), (_input(each), FACT)) for name, each in line.get("inputs", {}).items()]
    return [
        said((line["name"], "bold")),
        said((_input(float(line["amount"])), FACT)),
        BLANK,
        *section("Formula", [said(line["formula"])] if "formula" in line else []),
        *section("Inputs", inputs),
        *section("Rule", [said(line["rule"])] if "rule" in line else []),
    ]


def _input(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.2f}" if abs(value) >= 1000 else f"{value:.6g}"
    if isinstance(value, dict):
        return ", ".join(f"{spaced(name)} {_input(each)}" for name, each in value.items())
    if isinstance(value, list | tuple):
        return "; ".join(map(_input, value)) or "none"
    return "none" if value is None else str(value)
