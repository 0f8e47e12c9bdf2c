"""Receipts, balances and the working behind the marks, as rows."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from engine.core.book.receipts import Receipt
from engine.core.documents.effects import documents_touched, journal_lines
from engine.core.grading.plain_words import plainly
from engine.core.values import Cents, Moment, date_words
from screens.widgets.rows import BLANK, Row, aside, heading, said, section
from screens.widgets.text import FACT, MUTED, short_date, short_money, text, titled


class Balance(NamedTuple):
    account: str


class PostedReceipt(NamedTuple):
    receipt: Receipt


class WorkingPage(NamedTuple):
    rows: list[Row]


def exact_money(amount: Cents) -> str:
    return f"{'-' * (amount < 0)}{abs(amount) // 100:,}.{abs(amount) % 100:02}"


def receipt_row(receipt: Receipt) -> Row:
    return Row(text(plainly(receipt.summary)), PostedReceipt(receipt), text((f"{short_date(receipt.at):>12} ", MUTED)))


def receipt_lines(receipts: Iterable[Mapping[str, Any]]) -> list[Row]:
    """What happened, by time of day. Takes whole receipts or a result's brief ones."""
    return [said(plainly(each["summary"]), mark=(f"{Moment(each['at']).time} ", MUTED)) for each in receipts]


def journal_line(account: str, amount: Cents) -> Row:
    side = text(("Dr " if amount > 0 else "Cr ", MUTED))
    return Row(text(account.replace(":", ": ")), mark=side, notes=(text((exact_money(abs(amount)), FACT)),))


def receipt_rows(receipt: Receipt) -> list[Row]:
    lines = [journal_line(account, amount) for account, amount in journal_lines(receipt.effects)]
    touched = dict.fromkeys(documents_touched(receipt.effects))
    return [
        said((receipt.id, "bold"), " ", titled(receipt.type)),
        aside(date_words(receipt.at)),
        BLANK,
        said(plainly(receipt.summary)),
        BLANK,
        *section("Journal", lines),
        *section("Records written", [said(", ".join(touched))] if touched else []),
    ]


def balance_row(account: str, amount: Cents) -> Row:
    side = "Dr" if amount >= 0 else "Cr"
    return Row(text(account), Balance(account), notes=(text((f"{short_money(abs(amount)):>7} {side}", MUTED)),))


def behind(account: str, receipts: Iterable[Receipt]) -> list[tuple[Receipt, Cents]]:
    """The receipts that make up a balance, newest first."""
    return [(each, amount) for each in receipts for name, amount in journal_lines(each.effects) if name == account][
        ::-1
    ]


def posting_row(receipt: Receipt, amount: Cents) -> Row:
    line = text((f"{short_date(receipt.at.day)} ", MUTED), plainly(receipt.summary))
    return Row(line, PostedReceipt(receipt), notes=(text((short_money(amount).rjust(7), FACT)),))


def balance_rows(account: str, posted: list[tuple[Receipt, Cents]], most: int = 40) -> list[Row]:
    total = sum(amount for _, amount in posted)
    rows = [posting_row(*each)._replace(value=None) for each in posted[:most]]
    more = [aside(f"and {len(posted) - most} earlier; Enter lists them all")] * (len(posted) > most)
    return [journal_line(account, total), BLANK, heading("Receipts behind it"), *rows, *more]
