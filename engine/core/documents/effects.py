"""Effects: the four simple changes that can be made to a book. Each applies without knowing its cause."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from engine.core.values import Cents, Json, cents, money_text

Effect: TypeAlias = Json


def post(currency: str, lines: Iterable[tuple[str, Cents]]) -> Effect:
    """A journal entry: debits are positive, credits negative, one line an account."""
    net: dict[str, Cents] = {}
    for account, amount in lines:
        net[account] = net.get(account, 0) + amount
    if sum(net.values()):
        raise AssertionError(f"unbalanced entry: {net}")
    written = [[account, money_text(amount)] for account, amount in net.items() if amount]
    return {"op": "post", "currency": currency, "lines": written}


def put(document_id: str, kind: str, title: str, fields: Json, text: Sequence[str] = ()) -> Effect:
    """Open a document: a quote, a contract, a lot, an obligation."""
    effect = {"op": "put", "id": document_id, "kind": kind, "title": title, "fields": fields}
    return {**effect, "text": list(text)} if text else effect


def change(document_id: str, /, **fields: object) -> Effect:
    """Keep a record up to date: move a lot, close an obligation, use up capacity."""
    return {"op": "set", "id": document_id, "fields": fields}


def amend(document_id: str, fields: Json) -> Effect:
    """An outside party changes a document's terms. Unlike `change`, this keeps the old values to show in the packet."""
    return {"op": "amend", "id": document_id, "fields": fields}


def journal_lines(effects: Iterable[Effect]) -> list[tuple[str, Cents]]:
    return [(account, cents(amount)) for effect in effects for account, amount in effect.get("lines", ())]
