"""The journal for Beancount, with every closing balance asserted to the cent."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from desk.exports.journal import JournalEntry, entries, one_line
from engine.core.session.play import Play
from engine.core.values import as_date, money_text


def render(play: Play) -> str:
    with play.store.lock:
        journal, book, title = list(entries(play)), play.state.book, play.state.draw["title"]
    opened = {account: entry for entry in reversed(journal) for account, _ in entry.lines}
    names = _account_names(sorted(opened))
    lines = [f'option "title" {_quoted(title)}']
    lines += [f'option "operating_currency" "{each}"' for each in sorted({entry.currency for entry in journal})]
    lines += ["", *(f"{opened[each].receipt.at.day} open {names[each]} {opened[each].currency}" for each in names)]
    for entry in journal:
        lines += ["", *_transaction(entry, names)]
    # Beancount tests a balance as its day opens, and would allow a cent either way unless told not to.
    morning_after = as_date(book.today) + timedelta(days=1)
    lines += [""] if journal else ["; This run has posted nothing."]
    for account, name in names.items():
        balance = money_text(book.balances[account])
        lines.append(f"{morning_after} balance {name:<40} {balance:>18} ~ 0.00 {opened[account].currency}")
    return "".join(f"{line}\n" for line in lines)


def _transaction(entry: JournalEntry, names: dict[str, str]) -> Iterator[str]:
    receipt = entry.receipt
    day, time = receipt.at.split("T")
    yield f"{day} * {_quoted(receipt.summary)}"
    notes = {"receipt": receipt.id, "time": time, "type": receipt.type, "about": " ".join(receipt.about)}
    yield from (f"  {key}: {_quoted(value)}" for key, value in notes.items() if value)
    yield from (f"  {names[account]:<40} {amount:>18} {entry.currency}" for account, amount in entry.lines)


def _account_names(accounts: Iterable[str]) -> dict[str, str]:
    """Beancount allows only letters, digits and hyphens, so `CSA-4.1` becomes `CSA-4-1`. Two never share a name."""
    names: dict[str, str] = {}
    for account in accounts:
        name = re.sub(r"[^A-Za-z0-9:-]", "-", account)
        while name in names.values():
            name += "-2"
        names[account] = name
    return names


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", one_line(text)) + '"'
