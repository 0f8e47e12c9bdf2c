"""A learner's brief. It is made from the first packet of a protected run, so it can give nothing away."""

import re
from collections import Counter
from typing import NamedTuple

from desk.teaching.templates import render
from engine.core.values import Bank, Cents, Json, Moment, cents, date_words


class Side(NamedTuple):
    """Assets, liabilities or equity, with an amount for each heading."""

    title: str
    lines: dict[str, Cents]

    @property
    def total(self) -> Cents:
        return sum(self.lines.values())


def brief_of(packet: Json, bank: Bank) -> str:
    papers = [each for section in ("requests", "ledger", "documents", "approvals") for each in packet[section]]
    by_kind = {kind: [each for each in papers if each["kind"] == kind] for kind in ("request", "obligation", "risk")}
    return render(
        "learner_brief",
        title=packet["title"],
        packet=packet,
        bank=bank,
        begins=date_words(Moment(packet["clock"]).day),
        notices=[each["summary"] for each in packet["receipts"] if each["type"] == "notice"],
        papers=by_kind,
        sheet=balance_sheet(packet.get("balances", {})),
        whole=lambda amount: f"{round(amount / 100):,}",
    )


def balance_sheet(balances: dict[str, str]) -> list[Side]:
    """The ledger's accounts, summed under their second names. Empty if there is no ledger."""
    sides = {name: Counter[str]() for name in ("Assets", "Liabilities", "Equity")}
    for account, balance in balances.items():
        root, heading, *_ = *account.split(":"), "Other"
        if root == "Assets":
            sides[root][_in_words(heading)] += cents(balance)
        elif root == "Liabilities":
            sides[root][_in_words(heading)] -= cents(balance)
        else:
            sides["Equity"]["Capital and reserves" if root == "Equity" else "Result so far"] -= cents(balance)
    found = [Side(title, _in_order(lines)) for title, lines in sides.items()]
    return found if any(each.lines for each in found) else []


def _in_order(lines: Counter[str]) -> dict[str, Cents]:
    """The largest first and Other last, without those that are nil."""
    return {name: amount for name, amount in sorted(lines.most_common(), key=lambda each: each[0] == "Other") if amount}


def _in_words(name: str) -> str:
    """`CashCollateral` becomes `Cash collateral`."""
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda letter: f" {letter[0].lower()}", name)
