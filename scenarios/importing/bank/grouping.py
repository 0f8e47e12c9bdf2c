"""Grouping a large bank's small lines, since the planner's work and each packet grow with their number.

Lines are joined only if the LCR and the NSFR count them alike on the first morning. A named line stays apart.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor

from engine.core.values import Day, date_words, exact, spaced, titled
from engine.funding.documents.balance_sheet import TREATMENTS
from engine.funding.finance.ratios import DAYS_A_MONTH
from engine.pricing.liquidity import OUTFLOW_RATES, STRESS_DAYS
from engine.pricing.weights import RATINGS
from scenarios.importing.bank.balance_sheet import BalanceSheet
from scenarios.importing.bank.lines import Counterparty, Debt, L, Line, OnCall, Position, Quote, Receipt, Security
from scenarios.importing.bank.risks import Risk

# A list of lines is left as it is up to this length.
MOST_LOTS = 6
MOST_OTHERS = 12
# A deposit run is about the largest depositors, so they keep their names.
LARGEST_DEPOSITS = 5
_HALF_YEAR, _YEAR = ceil(6 * DAYS_A_MONTH), ceil(12 * DAYS_A_MONTH)
_LARGE_SHARE = Fraction(1, 100)
_PLACES = 8
_WEIGHTS = {str(name): each.weight for name, each in TREATMENTS.items()}


def _mean(lines: Sequence[L], read: Callable[[L], Fraction | None], usual: Fraction = Fraction(0)) -> Fraction | None:
    """Weighted by amount. It is None if no line states a value."""
    values = [read(each) for each in lines]
    if len(set(values)) == 1 or not (whole := sum(each.amount for each in lines)):
        return values[0]
    total = sum(line.amount * (usual if value is None else value) for line, value in zip(lines, values, strict=True))
    return round(Fraction(total, whole), _PLACES)


def _party(parties: Iterable[tuple[Counterparty, int]], name: str) -> Counterparty:
    """If there are several, one that stands for them, with the rating of the middle unit of money."""
    ordered = sorted(parties, key=lambda each: RATINGS.index(each[0].rating))
    if len({party for party, _ in ordered}) == 1:
        return ordered[0][0]
    sums = list(accumulate(amount for _, amount in ordered))
    return ordered[bisect_left(sums, sums[-1] // 2)][0]._replace(name=name)


def _large_redemptions(books: BalanceSheet) -> set[Day]:
    """The days that are planned for on which enough is redeemed to deserve lots of its own."""
    by_day = Counter[Day]()
    for lot in books.securities:
        if lot.matures and lot.matures <= books.settings.horizon:
            by_day[lot.matures] += lot.face
    least = _LARGE_SHARE * sum(each.face for each in books.securities)
    return {day for day, face in by_day.items() if face >= least}


class Grouper:
    def __init__(self, books: BalanceSheet, quotes: list[Quote], receipts: list[Receipt], risks: list[Risk]) -> None:
        self._books, self._settings = books, books.settings
        wait = self._settings.wait
        # For the trainer: what was grouped.
        self.told: list[str] = []
        self._named: set[Line | None] = {
            *(each.lot for each in quotes),
            *(each.under for each in books.debts),
            *(each.repays for each in receipts),
            *(line for risk in risks for effect in risk.effects for line in effect.on),
            # A long repo changes how much stable funding its own collateral needs.
            *(each.lot for each in books.debts if wait(each.due) >= _HALF_YEAR),
        }
        self._redemptions = _large_redemptions(books)
        # Each is the first day of a band, counted from the first morning.
        weeks = range(STRESS_DAYS + 1, wait(self._settings.last_counted) + 8, 7)
        self._bands = sorted({*weeks, _HALF_YEAR, _YEAR})
        calls = (each.day for each in risks if any(effect.type == "withdrawal" for effect in each.effects))
        self._deposit_bands = sorted({*self._bands, *(wait(self._settings.timeline.day(day)) + 1 for day in calls)})

    def group_balance_sheet(self) -> None:
        books = self._books
        self._named.update(sorted(books.deposits, key=lambda each: -each.amount)[:LARGEST_DEPOSITS])
        books.securities = self._grouped(books.securities, "securities", self._lot_key, self._lot, MOST_LOTS)
        books.deposits = self._grouped(books.deposits, "deposits", self._on_call_key, self._on_call)
        books.commitments = self._grouped(books.commitments, "committed lines", self._on_call_key, self._on_call)
        books.positions = self._grouped(books.positions, "other positions", self._position_key, self._position)
        books.debts = self._grouped(books.debts, "debts", self._debt_key, self._debt)

    def group_receipts(self, receipts: list[Receipt]) -> list[Receipt]:
        def key(each: Receipt) -> Hashable:
            return self._when(each.due), each.time, each.inflow, each.is_income, each.repays

        def joined(lines: list[Receipt]) -> Receipt:
            return replace(lines[0], name="Receipts", due=self._mean_day(lines, lambda each: each.due) or lines[0].due)

        return self._grouped(receipts, "receipts", key, joined)

    def _grouped(
        self,
        lines: list[L],
        what: str,
        key: Callable[[L], Hashable],
        join: Callable[[list[L]], L],
        most: int = MOST_OTHERS,
    ) -> list[L]:
        """`join` is given a group's lines with the largest first."""
        if len(lines) <= most:
            return lines
        groups = defaultdict[Hashable, list[L]](list)
        for each in lines:
            groups[each if each in self._named else key(each)].append(each)
        grouped = []
        for members in groups.values():
            grouped.append(line := join(sorted(members, key=lambda each: -each.amount)) if members[1:] else members[0])
            if members[1:]:
                line.amount, line.name = sum(each.amount for each in members), f"{line.name} ({len(members)} rows)"
                line.remark = f"{len(members)} rows are grouped here."
        if len(grouped) < len(lines):
            self.told.append(f"{len(lines):,} {what} into {len(grouped)}")
        return grouped

    def _when(self, day: Day) -> Hashable:
        """The day itself while the planner could have to find its cash, and its band after that."""
        return day if day <= self._settings.horizon else bisect_right(self._bands, self._settings.wait(day))

    def _mean_day(self, lines: Sequence[L], read: Callable[[L], Day | None]) -> Day | None:
        """The one of their own days that is nearest the mean, so it stays in their band. None if a line has none."""
        days, wait = [day for each in lines if (day := read(each))], self._settings.wait
        if len(days) < len(lines):
            return None
        mean = _mean(lines, lambda each: Fraction(wait(read(each) or days[0]))) or Fraction(0)
        return min(days, key=lambda each: abs(wait(each) - mean))

    def _lot_key(self, lot: Security) -> Hashable:
        # Only what is no liquid asset needs stable funding by its term.
        is_short = lot.level == "other" and lot.matures is not None and self._settings.wait(lot.matures) < _YEAR
        return lot.asset_class, lot.level, lot.held_at, lot.matures if lot.matures in self._redemptions else is_short

    def _lot(self, lots: list[Security]) -> Security:
        first, face = lots[0], sum(each.face for each in lots)
        price = round(100 * sum((each.value for each in lots), Fraction(0)) / face, _PLACES)
        level = "not liquid" if first.level == "other" else spaced(first.level).replace("level", "level ")
        name = f"{titled(first.asset_class)} securities, {level}, at {spaced(first.held_at)}"
        issuer = _party(
            ((each.issuer, each.amount) for each in lots), f"Issuers of {spaced(first.asset_class)} securities"
        )
        group = replace(
            first, name=name, issuer=issuer, face=face, price=price, rate=_mean(lots, lambda each: each.rate)
        )
        # A small redemption must not bring the whole group's cash into the period.
        lasting = [each for each in lots if not each.matures or each.matures > self._settings.horizon]
        group.matures = self._mean_day(lasting or lots, lambda each: each.matures)
        # What is lodged or pledged keeps its market value, and so takes another face value at the group's price.
        group.lodged = min(face, floor(sum(each.lodged * each.price for each in lots) / price))
        members, free = set(lots), face - group.lodged
        for repo in self._books.debts:
            if repo.lot and repo.lot in members:
                repo.lot, repo.face = group, floor(repo.face * repo.lot.price / price)
                if not repo.is_central:
                    repo.face = min(repo.face, free)
                    free -= repo.face
        return group

    def _on_call_key(self, line: OnCall) -> Hashable:
        return line.category, line.matures and bisect_right(self._deposit_bands, self._settings.wait(line.matures))

    def _on_call(self, lines: list[OnCall]) -> OnCall:
        first, matures = lines[0], self._mean_day(lines, lambda each: each.matures)
        is_deposit = "facility" not in first.category
        term = f", fixed to about {date_words(matures)}" if matures else ""
        return replace(
            first,
            name=f"{titled(first.category)} {'deposits' if is_deposit else 'lines'}{term}",
            client=_party(
                ((each.client, each.amount) for each in lines), f"Clients in the class {spaced(first.category)}"
            ),
            run_off=_mean(lines, lambda each: each.run_off, exact(str(OUTFLOW_RATES[first.category]))),
            rate=_mean(lines, lambda each: each.rate),
            matures=matures,
        )

    def _position_key(self, line: Position) -> Hashable:
        """Its repayment falls on a business day, and the NSFR goes by the day that is written."""
        repaid = line.matures and self._settings.timeline.calendar.add(line.matures, 0)
        when = self._when(repaid) if repaid and repaid <= self._settings.last_counted else None
        wait = _YEAR if line.matures is None else self._settings.wait(line.matures)
        return line.category, when, bisect_right((_HALF_YEAR, _YEAR), wait)

    def _position(self, lines: list[Position]) -> Position:
        first, matures = lines[0], self._mean_day(lines, lambda each: each.matures)
        return replace(
            first,
            name=titled(first.category) + (f", to about {date_words(matures)}" if matures else ""),
            rate=_mean(lines, lambda each: each.rate),
            matures=matures,
            risk_weight=_mean(lines, lambda each: each.risk_weight, _WEIGHTS[first.category]),
        )

    def _debt_key(self, debt: Debt) -> Hashable:
        return debt.type, self._when(debt.due), debt.time, debt.payee.type, debt.under, debt.lot, debt.is_central

    def _debt(self, debts: list[Debt]) -> Debt:
        first = debts[0]
        names = {"wholesale": "Wholesale funding", "repo": "Repos", "invoice": "Payments"}
        others = f"Other {'lenders' if first.is_borrowing else 'payees'} ({spaced(first.payee.type)})"
        return replace(
            first,
            name=names.get(first.type, f"{titled(first.type)} due"),
            payee=_party(((each.payee, each.amount) for each in debts), others),
            due=self._mean_day(debts, lambda each: each.due) or first.due,
            rate=_mean(debts, lambda each: each.rate),
            face=sum(each.face for each in debts),
        )
