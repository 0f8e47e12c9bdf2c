"""What must be true of any honest log. Written apart from the actions, and sharing none of their code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from engine.core.receipts import Receipt
from engine.core.values import Json

CASH = "Assets:Cash:"


def broken_invariants(receipts: Iterable[Receipt]) -> Iterator[str]:
    records: dict[str, Json] = {}
    cash: dict[str, int] = defaultdict(int)
    ours = None
    for receipt in receipts:
        for effect in receipt["effects"]:
            if effect["op"] == "post":
                for account, amount in effect["lines"]:
                    if account.startswith(CASH):
                        cash[account.removeprefix(CASH)] += _cents(amount)
            elif effect["op"] == "put":
                records[effect["id"]] = {**effect["fields"], "kind": effect["kind"]}
                ours = effect["fields"]["entity"] if effect["kind"] == "mandate" else ours
            else:
                before = records[effect["id"]]
                if effect["op"] == "set" and (fault := _impossible(before, effect["fields"], ours)):
                    yield f"receipt {receipt['id']}: {effect['id']} {fault}"
                records[effect["id"]] = {**before, **effect["fields"]}
        for account, balance in cash.items():
            if balance < 0:
                yield f"receipt {receipt['id']}: {account} is overdrawn"
            if balance != _cents(records[account]["balance"]):
                yield f"receipt {receipt['id']}: the balance of {account} does not agree with the journal"


def _cents(amount: str) -> int:
    numerator, denominator = Decimal(amount).as_integer_ratio()
    return numerator * 100 // denominator


def _impossible(before: Json, changes: Json, ours: str | None) -> str | None:
    if before["kind"] in ("obligation", "flow") and before["status"] not in ("open", "pending"):
        return f"is used again after it was {before['status']}"
    if before["kind"] == "lot" and "title_holder" in changes and before["title_holder"] != ours:
        return "is sold by a desk that has no title to it"
    if (
        before["kind"] == "lot"
        and changes.get("state") in ("pledged", "posted")
        and before["state"] in ("pledged", "posted", "elsewhere")
    ):
        return "is pledged while it is not free"
    if "used" in changes and _cents(changes["used"]) > max(_cents(before["capacity"]), _cents(before.get("used", "0"))):
        return "is used beyond its capacity"
    return None
