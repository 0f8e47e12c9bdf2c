"""Effects: the four simple changes that can be made to a book. Each applies without knowing its cause."""

from collections.abc import Iterable, Sequence
from typing import Literal, NotRequired, TypeAlias, TypedDict

from engine.core.values import Cents, Json, cents, money_text


class Posting(TypedDict):
    """A journal entry. Each line is an account and an amount, which is positive for a debit."""

    op: Literal["post"]
    # The book's own. It is filled in as the entry is written to a receipt or a flow.
    currency: NotRequired[str]
    lines: list[list[str]]


class NewDocument(TypedDict):
    op: Literal["put"]
    id: str
    kind: str
    title: str
    fields: Json
    text: NotRequired[list[str]]
    hashed_only: NotRequired[Json]


class Change(TypedDict):
    """New values for some of a document's fields. None removes a field."""

    op: Literal["set", "amend"]
    id: str
    fields: Json
    hashed_only: NotRequired[Json]


# These stay plain data, because a flow keeps the effects of its settlement in one of its own fields.
Effect: TypeAlias = Posting | NewDocument | Change


def post(lines: Iterable[tuple[str, Cents]]) -> Posting:
    """A journal entry: debits are positive, credits negative, one line an account."""
    net: dict[str, Cents] = {}
    for account, amount in lines:
        net[account] = net.get(account, 0) + amount
    if sum(net.values()):
        raise AssertionError(f"unbalanced entry: {net}")
    written = [[account, money_text(amount)] for account, amount in net.items() if amount]
    return {"op": "post", "lines": written}


def in_currency(effects: Iterable[Effect], currency: str) -> list[Effect]:
    return [
        {"op": "post", "currency": currency, "lines": each["lines"]} if each["op"] == "post" else each
        for each in effects
    ]


def put(document_id: str, kind: str, title: str, fields: Json, text: Sequence[str] = ()) -> NewDocument:
    """Open a document: a quote, a contract, a lot, an obligation."""
    effect: NewDocument = {"op": "put", "id": document_id, "kind": kind, "title": title, "fields": fields}
    return {**effect, "text": list(text)} if text else effect


def change(document_id: str, /, **fields: object) -> Change:
    """Keep a record up to date: move a lot, close an obligation, use up capacity."""
    return {"op": "set", "id": document_id, "fields": fields}


def amend(document_id: str, fields: Json) -> Change:
    """An outside party changes a document's terms. Unlike `change`, this keeps the old values to show in the packet."""
    return {"op": "amend", "id": document_id, "fields": fields}


def journal_lines(effects: Iterable[Effect]) -> list[tuple[str, Cents]]:
    return [(account, cents(amount)) for each in effects if each["op"] == "post" for account, amount in each["lines"]]


def documents_touched(effects: Iterable[Effect]) -> list[str]:
    return [each["id"] for each in effects if each["op"] != "post"]
