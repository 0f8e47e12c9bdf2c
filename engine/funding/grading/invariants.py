"""What must be true of any honest log. Written apart from the actions, and sharing none of their code."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from types import MappingProxyType
from typing import Any, NamedTuple

from engine.core.book.receipts import Receipt

CASH = "Assets:Cash:"
SECURITIES = "Assets:Securities"
RECEIVABLES = "Assets:Receivables"
DEBTS = ("Liabilities:Payables", "Liabilities:SwapPayable", "Liabilities:ShortTerm", "Liabilities:Deposits")


class _Record(NamedTuple):
    """The few stored fields that are followed, of a document of any kind."""

    kind: str = ""
    status: str | None = None
    entity: str | None = None
    title_holder: str | None = None
    state: str | None = None
    recognised: bool = False
    carrying: str = "0"
    balance: str = "0"
    amount: str = "0"
    interest: str = "0"
    capacity: str = "0"
    used: str = "0"
    face: str = "0"
    pledged: str = "0"
    lodged: str = "0"

    def with_(self, changes: Mapping[str, Any]) -> "_Record":
        """A change of None removes the field."""
        followed = (name for name in changes if name in self._fields)
        return self._replace(**{name: changes[name] or self._field_defaults[name] for name in followed})

    @property
    def carried(self) -> int:
        return _cents(self.carrying) if self.kind == "lot" and self.recognised else 0

    @property
    def owed(self) -> int:
        """Negative interest has come off the amount, though the whole principal is still to be paid off."""
        if self.kind != "obligation" or self.status != "open":
            return 0
        return _cents(self.amount) - min(0, _cents(self.interest))


class _Effect(NamedTuple):
    op: str
    id: str = ""
    kind: str = ""
    fields: Mapping[str, Any] = MappingProxyType({})
    lines: Sequence[tuple[str, str]] = ()

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "_Effect":
        return cls(**{name: stored[name] for name in cls._fields if name in stored})


def broken_invariants(receipts: Iterable[Receipt]) -> Iterator[str]:
    books, said = _Books(), set[str]()
    for receipt in receipts:
        effects = [_Effect.read(each) for each in receipt.effects]
        misdeeds = books.misdeeds(receipt.type, receipt.about, effects)
        # A balance that has gone wrong stays wrong, and is reported once.
        for fault in (*misdeeds, *books.enter(effects), *books.disagreements()):
            if fault not in said:
                said.add(fault)
                yield f"receipt {receipt.id}: {fault}"


class _Books:
    """A second set of books, which follows each debt and each lot by its id."""

    def __init__(self) -> None:
        self.records: dict[str, _Record] = {}
        self.balances: Counter[str] = Counter()
        self.ours: str | None = None
        self.carried = 0

    def misdeeds(self, deed: str, about: Sequence[str], effects: Sequence[_Effect]) -> Iterator[str]:
        """What a receipt says that it does, against the records as it found them."""
        changed = {effect.id for effect in effects if effect.op == "set"}
        subjects = {name: self.records[name] for name in about if name in self.records}
        for name, record in subjects.items():
            if (deed, record.kind) == ("paid", "obligation") and name == about[0]:
                if record.status != "open":
                    yield f"{name} is paid again after it was {record.status}"
                elif name not in changed:
                    yield f"{name} is paid, yet stays owed in full"
            elif (deed, record.kind) == ("sold", "lot"):
                in_hand = record.title_holder == self.ours and record.state in ("free", "held", "split")
                if not in_hand or name not in changed:
                    yield f"{name} is sold again, or is not the desk's to sell"

    def enter(self, effects: Sequence[_Effect]) -> Iterator[str]:
        repaid = discharged = 0
        for effect in effects:
            if effect.op == "post":
                for account, amount in effect.lines:
                    self.balances[account] += _cents(amount)
                    repaid += _cents(amount) if account in DEBTS else 0
                continue
            before = _Record() if effect.op == "put" else self.records[effect.id]
            self.records[effect.id] = after = before.with_(effect.fields)._replace(kind=effect.kind or before.kind)
            self.ours = after.entity if after.kind == "mandate" else self.ours
            self.carried += after.carried - before.carried
            discharged += max(0, before.owed - after.owed)
            if before.kind and (fault := _impossible(before, after, effect, self.ours)):
                yield f"{effect.id} {fault}"
        if repaid > discharged:
            yield "more is paid off than was owed on the debts that it closes"

    def disagreements(self) -> Iterator[str]:
        for account, balance in self.balances.items():
            if account.startswith(CASH):
                name = account.removeprefix(CASH)
                if balance < 0:
                    yield f"{name} is overdrawn"
                if balance != _cents(self.records[name].balance):
                    yield f"the balance of {name} does not agree with the journal"
        if self.balances[SECURITIES] != self.carried:
            yield "the securities in the journal are not the lots on the books"
        if self.balances[RECEIVABLES] < 0:
            yield "more is collected than was receivable"


def _cents(amount: str) -> int:
    numerator, denominator = Decimal(amount).as_integer_ratio()
    return numerator * 100 // denominator


def _impossible(before: _Record, after: _Record, effect: _Effect, ours: str | None) -> str | None:
    if before.kind in ("obligation", "flow") and before.status not in ("open", "pending"):
        return f"is used again after it was {before.status}"
    if before.kind == "lot" and before.status == "sold":
        return "is used again after it was sold"
    if effect.op == "amend":  # The world may move a title or cut a capacity; the desk may not.
        return None
    if before.kind == "lot" and "title_holder" in effect.fields and before.title_holder != ours:
        return "is sold by a desk that has no title to it"
    pledges = before.kind == "lot" and "state" in effect.fields and after.state in ("pledged", "posted")
    if pledges and before.state in ("pledged", "posted", "elsewhere"):
        return "is pledged while it is not free"
    if before.kind == "lot" and _cents(after.pledged) + _cents(after.lodged) > _cents(after.face):
        return "is sold, pledged or lodged beyond what is free"
    if "used" in effect.fields and _cents(after.used) > max(_cents(before.capacity), _cents(before.used)):
        return "is used beyond its capacity"
    return None
