"""Matters: the things on the desk that neglect would fail."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import LATEST, Cents, Day
from engine.funding.documents import Limit, Obligation, Request
from engine.funding.documents.mandate import LIQUIDITY_MEASURES
from engine.funding.finance import obligations, ratios
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.outlook import Outlook


class Priority(IntEnum):
    """What comes first when not everything can be done. One of an earlier kind outweighs any number of a later."""

    FATAL = 0
    # Paying on time, and keeping within limits.
    DUTY = 1
    # Not borrowing what, as far as is known, cannot be repaid.
    SOLVENCY = 2
    CLIENT = 3
    # The second best: paying late, curing a breach, or telling a client no.
    REMEDY = 4


class Goal(NamedTuple):
    matter: str
    priority: Priority


class Matter(NamedTuple):
    # The same from morning to morning, and from one run of a draw to another.
    key: str
    document: Request | Obligation | Limit
    # Meeting it in full, and then its remedy. A debt that is overdue has only the second.
    goals: tuple[Goal, ...]
    # What a shortfall is charged on.
    size: Cents

    @property
    def is_request(self) -> bool:
        return isinstance(self.document, Request)

    @property
    def decided_on(self) -> Day:
        """The day after which no news can change whether it was met."""
        document = self.document
        if isinstance(document, Limit):
            return LATEST
        return (document.deadline if isinstance(document, Request) else document.due).day

    @property
    def option_goals(self) -> tuple[Goal, ...]:
        """Those that an option meets. A limit's are met by staying inside it, and a refusal needs no plan."""
        if isinstance(self.document, Obligation):
            return self.goals
        return self.goals[:1] if isinstance(self.document, Request) else ()


# Stands for any new borrowing that the plan has no means to repay, and for the desk's own that is due after the period.
SOLVENT = Goal("new borrowing", Priority.SOLVENCY)


def key_of(book: Book, document: Request | Obligation | Limit) -> str:
    if not isinstance(document, Obligation):
        return document.id
    if document.billed_for:  # Bills for one debt are one matter, named after the first that came.
        return min((document, *obligations.same_debt(book, document)), key=lambda each: (each.due, each.id)).id
    if "." in document.id and not document.drawn:  # The engine numbers these as it goes, so their ids vary.
        return f"{document.under} {document.type} {document.due.day}"
    return document.id


def is_under_opening_contract(key: str) -> bool:
    """It is a payment or a call under a contract that the scenario gave, and not one that the desk signed."""
    contract, _, rest = key.partition(" ")
    return bool(rest) and "." not in contract


def open_matters(outlook: Outlook, baseline: Baseline) -> list[Matter]:
    """Requests that can still be answered, debts that fall due in the days planned for, and limits in the period."""
    book, matters = outlook.book, dict[str, Matter]()

    def add(document: Request | Obligation | Limit, *priorities: Priority) -> None:
        key = key_of(book, document)
        matters.setdefault(
            key, Matter(key, document, tuple(Goal(key, each) for each in priorities), _size(book, document))
        )

    for debt in (*obligations.owed(book), *baseline.expected_debts):
        if debt.due.day > outlook.ends:
            if debt.drawn:  # Nothing is asked of the desk, but repaying it saves interest.
                add(debt)
        elif debt.drawn and debt.due.day > outlook.last_day:
            matters[debt.id] = Matter(debt.id, debt, (SOLVENT,), debt.amount)
        elif debt.due < book.clock:
            add(debt, Priority.REMEDY)
        else:
            add(debt, Priority.FATAL if debt.fatal else Priority.DUTY, Priority.REMEDY)
    for limit in book.live(Limit):
        if outlook.days_of(limit):
            add(limit, Priority.DUTY, Priority.REMEDY)
    for request in sorted(book.live(Request), key=lambda each: (each.deadline, each.id)):
        if request.deadline >= book.clock:
            add(request, Priority.CLIENT, Priority.REMEDY)
    return list(matters.values())


def _size(book: Book, document: Request | Obligation | Limit) -> Cents:
    if not isinstance(document, Limit):
        return document.amount
    return ratios.needed(book, document) if document.is_on_liquidity else document.minimum or document.maximum or 0


def gauges_of(matters: Sequence[Matter]) -> list[Gauge]:
    """Headroom, and each other figure but cash and liquidity that an open limit bounds."""
    bounded = (Gauge.of(each.document) for each in matters if isinstance(each.document, Limit))
    return list(
        dict.fromkeys(
            (HEADROOM, *(each for each in bounded if each.measure not in ("usable_cash", *LIQUIDITY_MEASURES)))
        )
    )
