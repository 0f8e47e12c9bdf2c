"""What must be true of any honest log. Written apart from the actions, and sharing none of their code."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from engine.core.receipts import Receipt
from engine.core.values import Json

CASH = "Assets:Cash:"
SECURITIES = "Assets:Securities"
RECEIVABLES = "Assets:Receivables"
DEBTS = ("Liabilities:Payables", "Liabilities:SwapPayable", "Liabilities:ShortTerm")


def broken_invariants(receipts: Iterable[Receipt]) -> Iterator[str]:
    books, said = _Books(), set[str]()
    for receipt in receipts:
        # A balance that has gone wrong stays wrong, and is reported once.
        for fault in (*books.misdeeds(receipt), *books.enter(receipt), *books.disagreements()):
            if fault not in said:
                said.add(fault)
                yield f"receipt {receipt['id']}: {fault}"


class _Books:
    """A second set of books, which follows each debt and each lot by its id."""

    def __init__(self) -> None:
        self.records: dict[str, Json] = {}
        self.balances: Counter[str] = Counter()
        self.ours: str | None = None
        self.carried = 0

    def misdeeds(self, receipt: Receipt) -> Iterator[str]:
        """What a receipt says that it does, against the records as it found them."""
        changed = {effect["id"] for effect in receipt["effects"] if effect["op"] == "set"}
        subjects = {name: self.records[name] for name in receipt["about"] if name in self.records}
        for name, record in subjects.items():
            if (receipt["type"], record["kind"]) == ("paid", "obligation") and name == receipt["about"][0]:
                if record["status"] != "open":
                    yield f"{name} is paid again after it was {record['status']}"
                elif name not in changed:
                    yield f"{name} is paid, yet stays owed in full"
            elif (receipt["type"], record["kind"]) == ("sold", "lot"):
                in_hand = record["title_holder"] == self.ours and record["state"] in ("free", "held")
                if not in_hand or name not in changed:
                    yield f"{name} is sold again, or is not the desk's to sell"

    def enter(self, receipt: Receipt) -> Iterator[str]:
        repaid = discharged = 0
        for effect in receipt["effects"]:
            if effect["op"] == "post":
                for account, amount in effect["lines"]:
                    self.balances[account] += _cents(amount)
                    repaid += _cents(amount) if account in DEBTS else 0
                continue
            name = effect["id"]
            before = {} if effect["op"] == "put" else self.records[name]
            self.records[name] = after = {**before, **effect["fields"], "kind": effect.get("kind") or before["kind"]}
            self.ours = after["entity"] if after["kind"] == "mandate" else self.ours
            self.carried += _carried(after) - _carried(before)
            discharged += max(0, _owed(before) - _owed(after))
            if before and (fault := _impossible(before, effect, self.ours)):
                yield f"{name} {fault}"
        if repaid > discharged:
            yield "more is paid off than was owed on the debts that it closes"

    def disagreements(self) -> Iterator[str]:
        for account, balance in self.balances.items():
            if account.startswith(CASH):
                name = account.removeprefix(CASH)
                if balance < 0:
                    yield f"{name} is overdrawn"
                if balance != _cents(self.records[name]["balance"]):
                    yield f"the balance of {name} does not agree with the journal"
        if self.balances[SECURITIES] != self.carried:
            yield "the securities in the journal are not the lots on the books"
        if self.balances[RECEIVABLES] < 0:
            yield "more is collected than was receivable"


def _cents(amount: str) -> int:
    numerator, denominator = Decimal(amount).as_integer_ratio()
    return numerator * 100 // denominator


def _carried(record: Json) -> int:
    return _cents(record["carrying"]) if record.get("kind") == "lot" and record["recognised"] else 0


def _owed(record: Json) -> int:
    """Negative interest has come off the amount, though the whole principal is still to be paid off."""
    if record.get("kind") != "obligation" or record["status"] != "open":
        return 0
    return _cents(record["amount"]) - min(0, _cents(record.get("interest", "0")))


def _impossible(before: Json, effect: Json, ours: str | None) -> str | None:
    changes = effect["fields"]
    if before["kind"] in ("obligation", "flow") and before["status"] not in ("open", "pending"):
        return f"is used again after it was {before['status']}"
    if before["kind"] == "lot" and before.get("status") == "sold":
        return "is used again after it was sold"
    if effect["op"] == "amend":  # The world may move a title or cut a capacity; the desk may not.
        return None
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
