"""What holds a plan's options together: shared resources, each account's cash by the hour, and the limits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import floor
from typing import NamedTuple

from engine.core.values import LATEST, Cents, Day, Moment, days_between
from engine.funding.documents import Account, FundingQuote, LenderLimit, Letter, Limit
from engine.funding.finance import cash, lenders, market
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.matters import Goal, Matter
from engine.funding.planning.options.option import Option, Resource, Shift
from engine.funding.planning.outlook import Outlook

_Moves = list[tuple[Option, CashMove]]


class Constraint(NamedTuple):
    """`room`, with the weight of each option that is taken, must not fall below nil."""

    weights: Mapping[Option, Cents]
    room: Cents
    # It may be broken at the price of missing these goals. With none, it never may.
    goals: tuple[Goal, ...] = ()
    # It binds only if one of these options is taken. With none, it always does.
    only_if: tuple[Option, ...] = ()
    # For cash, the moment that it is about. For a limit, the gauge.
    cash_at: Moment | None = None
    gauge: Gauge | None = None

    def worst(self) -> Cents:
        """The least room that any choice could leave, taking one option for each matter."""
        by_matter: dict[object, Cents] = {}
        for option, weight in self.weights.items():
            if weight < by_matter.get(key := option.matter or option, 0):
                by_matter[key] = weight
        return self.room + sum(by_matter.values())

    def can_break(self) -> bool:
        return self.room < 0 or self.worst() < 0

    def best(self) -> Cents:
        return self.room + sum(weight for weight in self.weights.values() if weight > 0)


class Constraints:
    """Those that some choice among the options could break."""

    def __init__(self, outlook: Outlook, baseline: Baseline, matters: Sequence[Matter]) -> None:
        self._outlook, self._baseline = outlook, baseline
        self._limits = [(each.document, each.goals) for each in matters if isinstance(each.document, Limit)]
        # A payment runs as soon as its account can bear it, even ahead of one that is due sooner. So unless
        # `hourly`, all that leaves an account on a day must be there by the first cutoff of that day.
        self.hourly = False
        # By gauge, how much further inside its limits a plan must aim, once a check has found it too close.
        self.margins: dict[Gauge, Cents] = {}
        # The same for cash: what each account must have left after today's payments.
        self.spare_cash: Cents = 0

    def on(self, options: Sequence[Option]) -> list[Constraint]:
        every = (*_resources(options), *self._cash(options), *self._within_limits(options), *self._control(options))
        every += (*self._lender_limits(options), *(_cut_capacity(options) if self._outlook.book.live(Letter) else ()))
        return [each for each in every if each.can_break()]

    def _cash(self, options: Sequence[Option]) -> Iterator[Constraint]:
        for account in self._outlook.book.live(Account):
            moves = _moves_through([account], options)
            cutoffs = sorted({move.at for _, move in moves if move.amount < 0})
            if not self.hourly:
                cutoffs = sorted({at.day: at for at in reversed(cutoffs)}.values())
            for at, each in zip(cutoffs, self._balances([account], moves, cutoffs), strict=True):
                is_close = self.spare_cash and account.payments and at.day == self._outlook.today
                yield each._replace(room=each.room - self.spare_cash) if is_close else each

    def _balances(self, accounts: Sequence[Account], moves: _Moves, cutoffs: Sequence[Moment]) -> Iterator[Constraint]:
        """What the accounts hold at each cutoff, in order."""
        book, names = self._outlook.book, {each.id for each in accounts}
        waiting = sorted(moves, key=lambda each: each[1].at, reverse=True)
        coming, going = ([each for each in waiting if (each[1].amount < 0) == out] for out in (False, True))
        weights: dict[Option, Cents] = defaultdict(int)
        for at in cutoffs:
            for queue, until in ((coming, at), (going, at if self.hourly else at.day.close)):
                while queue and queue[-1][1].at <= until:
                    option, move = queue.pop()
                    weights[option] += move.amount
            room = sum(each.balance for each in accounts)
            room += sum(each.amount for each in self._baseline.inflows if each.account in names and each.at <= at)
            held = dict(weights)
            # Interest on cash is left out, unless the rate is negative and so eats into it.
            if decay := min(0.0, market.level(book, "ois")) * days_between(book.today, at.day) / 360:
                for option, move in (each for each in moves if each[1].amount > 0 and each[1].at <= at):
                    held[option] += floor(move.amount * decay)
            yield Constraint(held, room + floor(room * decay), cash_at=at)

    def _within_limits(self, options: Sequence[Option]) -> Iterator[Constraint]:
        shifts = _shifts_by_gauge(options) if self._limits else {}
        dates = {shift.day for each in shifts.values() for _, shift in each} | self._baseline.turning_days
        for limit, goals in self._limits:
            closes, gauge = self._outlook.days_of(limit), Gauge.of(limit)
            is_cash, sign = limit.measure == "usable_cash", 1 if limit.minimum is not None else -1
            turning = {move.at.day for option in options for move in option.cash} if is_cash else dates
            days = {closes[0], closes[-1], *map(self._outlook.first_day_from, turning)}
            for day in sorted(each for each in days if closes[0] <= each <= closes[-1]):
                level = self._usable_cash(options, day) if is_cash else self._level(gauge, shifts.get(gauge, ()), day)
                weights = level.weights if sign > 0 else {option: -each for option, each in level.weights.items()}
                room = limit.room(level.room) - self.margins.get(gauge, 0)
                yield Constraint(
                    weights, room, goals if day == closes[-1] else goals[:1], (), level.cash_at, level.gauge
                )

    def _usable_cash(self, options: Sequence[Option], day: Day) -> Constraint:
        accounts = cash.paying_accounts(self._outlook.book, day)
        return next(self._balances(accounts, _moves_through(accounts, options), [day.close]))

    def _level(self, gauge: Gauge, shifts: Iterable[tuple[Option, Shift]], day: Day) -> Constraint:
        """The gauge's reading at a day's close, in the form of a constraint."""
        weights: dict[Option, Cents] = {}
        for option, shift in shifts:
            if shift.day <= day:
                weights[option] = weights.get(option, 0) + shift.amount
        return Constraint(weights, self._baseline.level(gauge, day), gauge=gauge)

    def _lender_limits(self, options: Sequence[Option]) -> Iterator[Constraint]:
        """A trade is tested on its day, against all that was borrowed by then from that day's members."""
        outlook, book = self._outlook, self._outlook.book
        borrowing = [(each, each.quotes[0]) for each in options if each.borrowed] if book.live(LenderLimit) else []
        takeovers = (outlook.first_day_from(each.effective) for each in book.live(Letter) if each.group)
        turns = sorted({outlook.today, *takeovers})
        for first, end in zip(turns, [*turns[1:], LATEST], strict=True):
            then = outlook.book_on(first)
            members: dict[LenderLimit, dict[Option, Cents]] = defaultdict(dict)
            for option, quote in borrowing:
                for limit in lenders.limits_on(then, quote) if isinstance(quote, FundingQuote) else ():
                    if option.day < end and limit.in_force_on(option.day):
                        members[limit][option] = -option.borrowed
            for limit, weights in members.items():
                if tested := tuple(each for each in weights if each.day >= first):
                    only_if = tested if len(tested) < len(weights) else ()
                    yield Constraint(weights, lenders.room(then, limit), only_if=only_if)

    def _control(self, options: Sequence[Option]) -> Iterator[Constraint]:
        """The bank refuses a trade that adds to the requirement, unless equity then covers it."""
        adding: dict[Day, list[Option]] = defaultdict(list)
        for option in options:
            if option.adds_capital:
                adding[option.day].append(option)
        shifts = _shifts_by_gauge(options)[HEADROOM] if adding else []
        for day, trades in sorted(adding.items()):
            level = self._level(HEADROOM, shifts, day)
            yield level._replace(room=level.room - self.margins.get(HEADROOM, 0), only_if=tuple(trades))


def _shifts_by_gauge(options: Sequence[Option]) -> dict[Gauge, list[tuple[Option, Shift]]]:
    found = defaultdict(list)
    for option in options:
        for shift in option.shifts:
            found[shift.gauge].append((option, shift))
    return found


def _moves_through(accounts: Sequence[Account], options: Sequence[Option]) -> _Moves:
    names = {each.id for each in accounts}
    return [(option, move) for option in options for move in option.cash if move.account in names]


def _resources(options: Sequence[Option]) -> Iterator[Constraint]:
    users: dict[Resource, dict[Option, int]] = defaultdict(dict)
    for option in options:
        for resource, amount in option.uses.items():
            users[resource][option] = -amount
        for resource in option.permission.places:
            users[resource][option] = -1
    return (Constraint(weights, resource.available) for resource, weights in users.items())


def _cut_capacity(options: Sequence[Option]) -> Iterator[Constraint]:
    """Where a letter changes a quote's capacity, a trade must fit in that day's, with all that was taken by then."""
    takers: dict[str, list[tuple[Option, Cents, Cents]]] = defaultdict(list)
    for option in options:
        if option.quotes and isinstance(quote := option.quotes[0], FundingQuote):
            amount = next(used for resource, used in option.uses.items() if resource.name == quote.id)
            takers[quote.id].append((option, amount, quote.remaining))
    for each in takers.values():
        rooms = sorted({room for _, _, room in each})
        for room in rooms[:-1]:
            tested = tuple(option for option, _, left in each if left == room)
            last = max(option.day for option in tested)
            yield Constraint({option: -used for option, used, _ in each if option.day <= last}, room, only_if=tested)
