"""The maturity ladder: what falls due and what comes in by time band, as the contracts say, beside the buffer."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import EARLIEST, LATEST, Cents, Day, as_date
from engine.funding.documents import Account, Commitment, Debt, Deposit, Flow, Loan, Lot, Obligation, Position
from engine.funding.finance import deposits
from engine.funding.finance.liquidity_items import Held, Secured, items

ON_DEMAND, TERM, WHOLESALE, REPOS, BILLS = OUTFLOWS = (
    "Demand deposits",
    "Term deposits",
    "Wholesale money",
    "Repos",
    "Other debts",
)
RECEIPTS, LOANS, SECURITIES = INFLOWS = "Receipts", "Loans", "Securities"
_DEBTS = {"wholesale": WHOLESALE, "facility": WHOLESALE, "principal": WHOLESALE, "repo": REPOS}
_POSITIONS = {"bonds_issued": WHOLESALE, "other_liabilities": BILLS, "other_assets": RECEIPTS}
_LEVELS = {"level1": "level 1", "other": "other lodged"}
# After the night, the calendar days to the end of each band.
_LENGTHS = {"1 week": 7, "1 month": 30, "3 months": 91, "1 year": 365}
NOTE = (
    "It counts principal only, and nothing rolls. A lot leaves the buffer when it matures, and returns when its repo "
    "ends."
)


class Band(NamedTuple):
    name: str
    # By the names in OUTFLOWS and INFLOWS. None is negative.
    amounts: Mapping[str, Cents]
    # What has come in less what has fallen due, in this band and all before it.
    gap: Cents
    # What is left of the buffer at the band's end: a lot leaves it by maturing, and a repo that ends gives one back.
    buffer: Cents

    @property
    def falls_due(self) -> Cents:
        return sum(self.amounts[each] for each in OUTFLOWS)

    @property
    def comes_in(self) -> Cents:
        return sum(self.amounts[each] for each in INFLOWS)


class Ladder(NamedTuple):
    bands: Sequence[Band]
    # Today's buffer, by its parts, each at the cash that it stands for once markets have shut.
    buffer: Mapping[str, Cents]
    # What clients may draw. It has no date, and is in no band.
    undrawn: Cents

    @property
    def kinds(self) -> list[str]:
        """Those that are in any band."""
        return [kind for kind in (*OUTFLOWS, *INFLOWS) if self.total(kind)]

    def total(self, kind: str) -> Cents:
        return sum(each.amounts[kind] for each in self.bands)

    def if_deposits_stay(self, band: Band) -> Cents:
        """Its gap with the buffer, if nobody asks for money that is on demand."""
        return band.gap + band.buffer + self.bands[0].falls_due


def ladder_of(book: Book) -> Ladder:
    ends = {"On demand": EARLIEST, "Overnight": book.calendar.add(book.today, 1)}
    ends |= {name: Day.of(as_date(book.today) + timedelta(days)) for name, days in _LENGTHS.items()} | {"Later": LATEST}
    amounts = {name: Counter[str]() for name in ends}
    for kind, due, amount in _dated(book):
        amounts[next(name for name, end in ends.items() if due <= end)][kind] += amount
    held, bands, gap = list(_buffer(book)), list[Band](), 0
    for name, end in ends.items():
        gap += sum(amount if kind in INFLOWS else -amount for kind, amount in amounts[name].items())
        left = sum(each.usable for each, free_from, until in held if free_from <= end and not (until and until <= end))
        bands.append(Band(name, amounts[name], gap, left))
    parts = Counter[str]()
    for each in (each for each, free_from, _ in held if free_from == EARLIEST and each.usable):
        parts["cash" if isinstance(book[each.source], Account) else _LEVELS.get(each.level, "level 2")] += each.usable
    return Ladder(bands, parts, sum(deposits.not_called(book, each) for each in book.live(Commitment)))


def _buffer(book: Book) -> Iterator[tuple[Held, Day, Day | None]]:
    """Each holding, with the day from which it secures nothing and the day on which it matures."""
    for item in items(book):
        held, free_from = (item.collateral, item.due) if isinstance(item, Secured) else (item, EARLIEST)
        if isinstance(held, Held):
            source = book[held.source]
            yield held, free_from, source.maturity if isinstance(source, Lot) else None


def _dated(book: Book) -> Iterator[tuple[str, Day, Cents]]:
    """Principal only. Every bill counts, even one that was sent twice: telling those apart is the desk's job."""
    for deposit in book.live(Deposit):
        is_fixed = deposit.matures > book.today
        left = deposits.not_called(book, deposit)
        yield (TERM, deposit.matures, left) if is_fixed else (ON_DEMAND, EARLIEST, left)
    for debt in book.live(Obligation):
        yield _kind_of(book, debt), debt.due.day, debt.principal
    repaid = Counter[str]()
    for flow in (each for each in book.live(Flow) if each.account):
        yield RECEIPTS, flow.settles.day, flow.amount
        repaid.update(dict.fromkeys(() if flow.income else flow.about, flow.amount))
    for each in book.live(Position):
        left = max(0, each.amount - repaid[each.id] * each.treatment.is_asset)
        yield _POSITIONS.get(each.category, LOANS), each.matures or LATEST, left
    yield from ((LOANS, LATEST, each.drawn) for each in book.live(Commitment))
    yield from ((LOANS, each.end, each.notional) for each in book.live(Loan))
    yield from ((WHOLESALE, each.end, each.notional) for each in book.live(Debt))
    # A note that was sold with its return taken back is redeemed to its buyer, which discharges the financing.
    ours = (each for each in book.live(Lot) if each.recognised and each.state != "elsewhere")
    yield from ((SECURITIES, each.maturity, each.face) for each in ours if each.maturity)


def _kind_of(book: Book, debt: Obligation) -> str:
    if isinstance(deposit := deposits.behind(book, debt), Deposit):
        return TERM if deposit.matures >= book.today else ON_DEMAND
    return _DEBTS.get(debt.type, BILLS)
