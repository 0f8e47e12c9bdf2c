"""What holds a plan's options together: shared resources, each account's cash by the hour, and the limits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor
from typing import NamedTuple

from engine.core.values import EARLIEST, LATEST, Cents, Day, Moment, days_between
from engine.funding.documents import Account, FundingQuote, LenderLimit, Letter, Limit
from engine.funding.finance import cash, lenders, market
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.matters import Goal, Matter
from engine.funding.planning.options.option import Option, Release, Shift
from engine.funding.planning.outlook import Outlook

_Moves = list[tuple[Option, CashMove]]


class Constraint(NamedTuple):
    """`room`, with the weight of each option that is taken, must not fall below nil."""

    weights: Mapping[Option, Cents]
    room: Cents
    # The last day on which an option that it weighs is taken.
    day: Day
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


@dataclass
class Caution:
    """How far inside its bounds a plan keeps. It grows when the engine finds that a choice was too close."""

    # A payment runs as soon as its account can bear it, even ahead of one that is due sooner. So unless `hourly`,
    # all that leaves an account on a day must be there by the first cutoff of that day.
    hourly: bool = False
    margins: dict[Gauge, Cents] = field(default_factory=dict)
    # What each account must have left after today's payments.
    spare_cash: Cents = 0


class Constraints:
    """Those that some choice among the options could break, on the days that an outlook lists."""

    def __init__(self, outlook: Outlook, baseline: Baseline, matters: Sequence[Matter], caution: Caution) -> None:
        self._outlook, self._baseline, self._caution = outlook, baseline, caution
        self._limits = [(each.document, each.goals) for each in matters if isinstance(each.document, Limit)]

    def on(self, options: Sequence[Option]) -> list[Constraint]:
        return [*self.on_resources(options), *self.on_the_treasury(options)]

    def on_resources(self, options: Sequence[Option]) -> list[Constraint]:
        """Quotes, lots, lenders' limits and the approver's time."""
        every = (*_resources(self._outlook, options), *self._lender_limits(options))
        return [each for each in every if each.can_break()]

    def on_the_treasury(self, options: Sequence[Option]) -> list[Constraint]:
        """Cash, capital and the limits."""
        every = (*self._cash(options), *self._within_limits(options), *self._control(options))
        return [each for each in every if each.can_break()]

    def short_until(self, options: Sequence[Option]) -> Moment:
        """The moment from which no account is short whatever is chosen, with a little to spare for interest."""
        floor_ = max((each.minimum or 0 for each, _ in self._limits if each.measure == "usable_cash"), default=0)
        until = EARLIEST.opening
        for account in self._outlook.book.live(Account):
            paid: dict[object, CashMove] = {}
            for option, move in sorted(_moves_through([account], options), key=lambda each: each[1].amount):
                paid.setdefault(option.matter or option, move)
            inflows = (each for each in self._baseline.inflows if each.account == account.id)
            level, deepest = account.balance - floor_ * account.payments, 0
            for move in sorted((*inflows, *paid.values()), key=lambda each: each.at):
                until = max(until, move.at) if level < deepest // 100 else until
                level += move.amount
                deepest = max(deepest, -level)
            until = LATEST.close if level < deepest // 100 else until
        return until

    def _cash(self, options: Sequence[Option]) -> Iterator[Constraint]:
        for account in self._outlook.book.live(Account):
            moves = _moves_through([account], options)
            cutoffs = sorted({move.at for _, move in moves if move.amount < 0 and self._outlook.lists(move.at.day)})
            if not self._caution.hourly:
                cutoffs = sorted({at.day: at for at in reversed(cutoffs)}.values())
            for at, each in zip(cutoffs, self._balances([account], moves, cutoffs), strict=True):
                is_close = self._caution.spare_cash and account.payments and at.day == self._outlook.today
                yield each._replace(room=each.room - self._caution.spare_cash) if is_close else each

    def _balances(self, accounts: Sequence[Account], moves: _Moves, cutoffs: Sequence[Moment]) -> Iterator[Constraint]:
        """What the accounts hold at each cutoff, in order."""
        book, names = self._outlook.book, {each.id for each in accounts}
        waiting = sorted(moves, key=lambda each: each[1].at, reverse=True)
        coming, going = (
            [each for each in waiting if (each[1].amount < 0 or each[1].undoes_payment) == out] for out in (False, True)
        )
        weights: dict[Option, Cents] = defaultdict(int)
        for at in cutoffs:
            for queue, until in ((coming, at), (going, at if self._caution.hourly else at.day.close)):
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
            yield Constraint(held, room + floor(room * decay), at.day, cash_at=at)

    def _within_limits(self, options: Sequence[Option]) -> Iterator[Constraint]:
        shifts = _shifts_by_gauge(options) if self._limits else {}
        dates = {shift.day for each in shifts.values() for _, shift in each} | self._baseline.turning_days
        for limit, goals in self._limits:
            every_close, gauge = self._outlook.days_of(limit), Gauge.of(limit)
            if not (closes := [each for each in every_close if self._outlook.lists(each)]):
                continue
            is_cash, sign = limit.measure == "usable_cash", 1 if limit.minimum is not None else -1
            turning = {move.at.day for option in options for move in option.cash} if is_cash else dates
            days = {closes[0], closes[-1], *map(self._outlook.first_day_from, turning)}
            for day in sorted(each for each in days if closes[0] <= each <= closes[-1]):
                level = self._usable_cash(options, day) if is_cash else self._level(gauge, shifts.get(gauge, ()), day)
                weights = level.weights if sign > 0 else {option: -each for option, each in level.weights.items()}
                room = limit.room(level.room) - self._caution.margins.get(gauge, 0)
                yield level._replace(weights=weights, room=room, goals=goals if day == every_close[-1] else goals[:1])

    def _usable_cash(self, options: Sequence[Option], day: Day) -> Constraint:
        accounts = cash.paying_accounts(self._outlook.book, day)
        return next(self._balances(accounts, _moves_through(accounts, options), [day.close]))

    def _level(self, gauge: Gauge, shifts: Iterable[tuple[Option, Shift]], day: Day) -> Constraint:
        """The gauge's reading at a day's close, in the form of a constraint."""
        weights: dict[Option, Cents] = {}
        for option, shift in shifts:
            if shift.day <= day:
                weights[option] = weights.get(option, 0) + shift.amount
        return Constraint(weights, self._baseline.level(gauge, day), day, gauge=gauge)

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
                if tested := tuple(each for each in weights if each.day >= first and outlook.lists(each.day)):
                    only_if = tested if len(tested) < len(weights) else ()
                    yield Constraint(
                        weights, lenders.room(then, limit), max(each.day for each in weights), only_if=only_if
                    )

    def _control(self, options: Sequence[Option]) -> Iterator[Constraint]:
        """The bank refuses a trade that adds to the requirement, unless equity then covers it."""
        adding: dict[Day, list[Option]] = defaultdict(list)
        for option in options:
            if option.adds_capital and self._outlook.lists(option.day):
                adding[option.day].append(option)
        shifts = _shifts_by_gauge(options)[HEADROOM] if adding else []
        for day, trades in sorted(adding.items()):
            level = self._level(HEADROOM, shifts, day)
            yield level._replace(room=level.room - self._caution.margins.get(HEADROOM, 0), only_if=tuple(trades))


def _shifts_by_gauge(options: Sequence[Option]) -> dict[Gauge, list[tuple[Option, Shift]]]:
    found = defaultdict(list)
    for option in options:
        for shift in option.shifts:
            found[shift.gauge].append((option, shift))
    return found


def _moves_through(accounts: Sequence[Account], options: Sequence[Option]) -> _Moves:
    names = {each.id for each in accounts}
    return [(option, move) for option in options for move in option.cash if move.account in names]


def _resources(outlook: Outlook, options: Sequence[Option]) -> Iterator[Constraint]:
    """A trade must fit in what there is on its day, with all that was taken and given back by then."""
    users: dict[str, list[tuple[Option, int, int]]] = defaultdict(list)
    givers: dict[str, list[tuple[Option, Release]]] = defaultdict(list)
    for option in options:
        for (name, available), amount in option.uses.items():
            users[name].append((option, amount, available))
        for release in option.frees:
            givers[release.name].append((option, release))
    for name, taking in users.items():
        tests = sorted({(option.day, available) for option, _, available in taking if outlook.lists(option.day)})
        given, most = givers.get(name, ()), max(available for _, _, available in taking)
        for place, (day, available) in enumerate(tests):
            later = tests[place + 1] if place + 1 < len(tests) else None
            if later and later[1] == available == most and not any(day < each.day <= later[0] for _, each in given):
                continue  # The next test is the stricter.
            weights = {option: -amount for option, amount, _ in taking if option.day <= day}
            for option, release in given:
                if release.day <= day:
                    weights[option] = weights.get(option, 0) + release.amount
            # Where there is less than there was, what has been taken stands, and only a new trade is tested.
            is_cut = available < max(0, most)
            tested = tuple(option for option, _, left in taking if (option.day, left) == (day, available))
            yield Constraint(weights, available, day, only_if=tested if is_cut else ())
