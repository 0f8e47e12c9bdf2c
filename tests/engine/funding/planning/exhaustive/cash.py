"""One account, with its debts, lines and lots, by the manual's rules for drawing, pledging, selling and repaying.

Amounts are whole units of USD 100m, and OIS is nil. Rates are so low that the odd USD 60,000 in the account pays all
the interest. A desk that spends those odd dollars to borrow less saves under USD 5, so the best plan is on the grid to
within that, unless a full line is best rolled in halves, which `parts` allows. A bill is paid on its day, since paying
it sooner can only leave less cash.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from tests.engine.funding.planning.exhaustive.search import amended, outcomes
from tests.engine.funding.planning.papers import FREE_CAPITAL, inflow, repo
from tests.worlds import bid, bill, bonds, facility, world

UNIT, ODD_DOLLARS = 100_000_000, 60_000
# The mandate's price for a unit left unpaid outside the stresses. It is more than any borrowing here can cost.
SHORTFALL = 30_000


def nights(start, end):
    """Between two business days. Day 1 is a Monday."""
    return end - start + 2 * ((end - 1) // 5 - (start - 1) // 5)


class Line(NamedTuple):
    name: str
    # Dollars a night for one unit.
    price: int
    capacity: int
    lag: int
    term: int
    expires: int
    # A borrowing runs for at least a night, even if it arrives before the day's actions are agreed.
    hour: int = 11
    is_repo: bool = False
    fixed_term: bool = False
    status: str = "firm"


class Lot(NamedTuple):
    name: str
    units: int
    # What selling it loses, in dollars, with the bid's days to settle and its last day.
    loss: int
    lag: int
    expires: int

    @property
    def bid(self):
        return self.name.replace("LOT-", "Q-2")


class Loan(NamedTuple):
    line: str
    arrives: int
    due: int
    price: int
    units: int
    lot: str = ""


class Position(NamedTuple):
    day: int
    happened: frozenset
    cash: int
    loans: tuple = ()
    # Each lot that is sold, with the day of its cash while that is still to come.
    sold: tuple = ()
    # The bills that were missed, with their units. They bear no interest, and must be paid on the last day.
    overdue: tuple = ()


class Move(NamedTuple):
    borrowed: tuple = ()
    sold: tuple = ()
    # Pairs of a loan and the units repaid.
    repaid: tuple = ()
    paid: tuple = ()
    shortfall: int = 0


@dataclass
class CashWorld:
    days: int
    cash: int
    # By day, in units.
    bills: dict
    inflows: dict
    lines: list
    risks: list
    lots: list = ()
    stresses: list = ()
    # Into how many parts a unit may be split when it is drawn or repaid.
    parts: int = 1

    @property
    def opening(self):
        return Position(1, frozenset(), self.cash)

    @property
    def horizon(self):
        return self.days + 5

    def closing_cost(self, position):
        return sum(
            each.price * each.units * nights(max(position.day, each.arrives), each.due) for each in position.loans
        )

    def moves(self, morning):
        day, board = morning.day, amended(self.lines, self.risks, morning.happened)
        repayments, payments = list(self._ways_to_repay(morning, board)), list(self._payments(morning))
        for borrowed, sold in self._ways_to_raise(morning, board):
            raised = sum(each.units for each in borrowed if each.arrives == day)
            raised += sum(each.units for each in sold if not each.lag)
            gone = tuple(sorted((*morning.sold, *((each.name, each.lag and day + each.lag) for each in sold))))
            cost = _interest(borrowed, day) + sum(each.loss for each in sold)
            for (repaid, units_repaid, left, interest), (paid, units_paid, charge, overdue) in product(
                repayments, payments
            ):
                if (cash := morning.cash + raised - units_repaid - units_paid) >= 0:
                    evening = Position(day, morning.happened, cash, tuple(sorted(left + borrowed)), gone, overdue)
                    yield Move(borrowed, sold, repaid, paid, charge), cost + interest + charge, evening

    def _ways_to_repay(self, morning, board):
        """What is repaid and its units, and the loans that are left with their interest for the night."""
        for units in product(*(self._repayments(each, board[each.line], morning.day) for each in morning.loans)):
            pairs = list(zip(morning.loans, units, strict=True))
            left = tuple(each._replace(units=each.units - back) for each, back in pairs if back < each.units)
            yield tuple(each for each in pairs if each[1]), sum(units), left, _interest(left, morning.day)

    def _repayments(self, loan, line, day):
        if loan.due == day:
            return [loan.units]
        if loan.arrives >= day or line.fixed_term:
            return [0]
        return [0, loan.units] if loan.lot else [0, *self._up_to(loan.units)]

    def _up_to(self, units):
        return [each / self.parts for each in range(1, round(units * self.parts) + 1)]

    def _payments(self, morning):
        """The bills paid today, their units, the charge for the rest, and what is then overdue."""
        due = [(f"OB-{morning.day}", self.bills[morning.day])] if morning.day in self.bills else []
        due += [
            (_withdrawal_of(each), each.withdrawal[1])
            for each in self.risks
            if each.name in morning.happened and each.withdrawal and each.withdrawal[0] == morning.day
        ]
        must_survive = not self.stresses or any(morning.happened <= set(each) for each in self.stresses)
        for choice in product([True] if must_survive else [True, False], repeat=len(due)):
            paid = dict(each for each, pays in zip(due, choice, strict=True) if pays)
            missed = tuple(each for each in due if each[0] not in paid)
            charge, overdue = SHORTFALL * sum(units for _, units in missed), morning.overdue + missed
            if morning.day == self.days:
                paid, overdue = paid | dict(morning.overdue), missed
            yield tuple(paid), sum(paid.values()), charge, overdue

    def _ways_to_raise(self, morning, board):
        """Trades are agreed before payments are made, so today's repayments free no capacity and no lot for them."""
        day = morning.day
        live = [each for each in board.values() if each.status == "firm" and day <= each.expires]
        room = {
            line.name: max(0, line.capacity - sum(each.units for each in morning.loans if each.line == line.name))
            for line in live
        }

        def loan(line, units, lot=""):
            return Loan(line.name, day + line.lag, day + line.lag + line.term, line.price, units, lot)

        taken = {each.lot for each in morning.loans} | dict(morning.sold).keys()
        drawings = [
            [None, *(loan(each, units) for units in self._up_to(room[each.name]))] for each in live if not each.is_repo
        ]
        uses = [
            [None, *[lot] * (day <= lot.expires), *(loan(each, lot.units, lot.name) for each in live if each.is_repo)]
            for lot in self.lots
            if lot.name not in taken
        ]
        for choice in product(*drawings, *uses):
            borrowed = tuple(each for each in choice if isinstance(each, Loan))
            if all(sum(each.units for each in borrowed if each.line == name) <= most for name, most in room.items()):
                yield borrowed, tuple(each for each in choice if isinstance(each, Lot))

    def news(self, evening):
        day, landing = evening.day + 1, {name for name, at in evening.sold if at == evening.day + 1}
        cash = (
            evening.cash + self.inflows.get(day, 0) + sum(each.units for each in evening.loans if each.arrives == day)
        )
        cash += sum(each.units for each in self.lots if each.name in landing)
        sold = tuple((name, at * (at > day)) for name, at in evening.sold)
        for odds, happened in outcomes(self.risks, day, evening.happened):
            yield odds, 0, Position(day, happened, cash, evening.loans, sold, evening.overdue)

    def written(self, folder, reached):
        """As a scenario file, in which the news is that which led to a position."""
        documents = [
            FREE_CAPITAL,
            {"id": "MAN-1", "shortfall_price": f"{SHORTFALL / UNIT:%}"},
            *(bill(f"OB-{day}", units * UNIT, day) for day, units in self.bills.items()),
            *(inflow(f"FL-{day}", units * UNIT, day) for day, units in self.inflows.items()),
            *map(_quote, self.lines),
        ]
        for lot in self.lots:
            terms = {"settlement": f"T+{lot.lag} 11:00", "expires": f"day {lot.expires} 16:00"}
            price = f"{100 - 100 * lot.loss / (lot.units * UNIT):.6f}"
            documents += [bonds(lot.name, lot.units * UNIT), bid(lot.bid, lot.name, price, **terms)]
        return world(
            folder,
            *documents,
            length=self.days,
            variables={"equity": "5bn", "cash": self.cash * UNIT + ODD_DOLLARS, "ois": "0%", "own_spread": "0bp"},
            risks=[each.written(reached.happened, self._brought_by(each)) for each in self.risks],
            stresses=[{"id": f"STR-{n}", "risks": list(each)} for n, each in enumerate(self.stresses, 1)],
        )

    def _brought_by(self, risk):
        then = {"amend": [{"id": name} | _terms(**terms) for name, terms in risk.amends.items()]}
        if risk.withdrawal:
            day, units = risk.withdrawal
            fatal = "no" if self.stresses else "yes"
            then["documents"] = [bill(_withdrawal_of(risk), units * UNIT, day, type="client_payment", fatal=fatal)]
        return then

    def actions(self, move, book):
        for loan in move.borrowed:
            if loan.lot:
                yield {"type": "allocate_repo", "quote": book[loan.line].reference, "lots": [loan.lot]}
            else:
                yield {
                    "type": "draw_facility",
                    "quote": book[loan.line].reference,
                    "amount": f"{loan.units * UNIT:.2f}",
                }
        for lot in move.sold:
            yield {"type": "sell_asset", "quote": book[lot.bid].reference, "lot": lot.name}
        for name in move.paid:
            yield {"type": "settle_payable", "obligation": name, "account": "ACC-1"}
        for loan, units in move.repaid:
            debt = self._debt(loan, book)
            paying = {"obligation": debt.id, "account": "ACC-1"}
            if loan.lot:
                yield {"type": "settle_payable"} | paying
            else:  # A repayment goes to interest first.
                yield {"type": "repay_facility", "amount": f"{units * UNIT + debt.interest / 100:.2f}"} | paying

    def _debt(self, loan, book):
        agreed = loan.arrives - next(each.lag for each in self.lines if each.name == loan.line)
        debts = (each for name, each in book.documents.items() if name.startswith(f"OB-{agreed}."))
        return next(each for each in debts if (each.under, "".join(each.lots)) == (loan.line, loan.lot))


def _interest(loans, day):
    return nights(day, day + 1) * sum(each.price * each.units for each in loans if each.arrives <= day)


def _withdrawal_of(risk):
    return risk.name.replace("RISK-", "OB-3")


def _terms(price=None, capacity=None, status=None):
    terms = {"rate": price and f"{price * 360 / UNIT:%}", "capacity": capacity and capacity * UNIT, "status": status}
    return {name: each for name, each in terms.items() if each}


def _quote(line):
    terms = _terms(line.price, line.capacity) | {"term_days": line.term, "expires": f"day {line.expires} 16:00"}
    terms["settlement"] = f"T+{line.lag} {line.hour:02}:00"
    if line.is_repo:
        return repo(line.name, haircuts={"sovereign": "0%"}, fixed_term="yes" if line.fixed_term else "no", **terms)
    return facility(line.name, **terms)
