"""What holds a plan's options together: shared resources, each account's cash by the hour, and the limits."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor
from operator import itemgetter
from typing import NamedTuple

from engine.core.values import EARLIEST, LATEST, Cents, Day, Moment, days_between
from engine.funding.documents import Account, FundingQuote, LenderLimit, Letter, Limit
from engine.funding.finance import cash, lenders, market
from engine.funding.finance.cash import CashMove
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.liquidity_limits import Facet, LiquidityLevels
from engine.funding.planning.matters import Goal, Matter
from engine.funding.planning.options.option import Option, Shift
from engine.funding.planning.outlook import Outlook

_Moves = list[tuple[Option, CashMove]]


class Constraint(NamedTuple):
    """`room`, with the weight of each option that is taken, must not fall below nil."""

    weights: Mapping[Option, float]
    room: float
    # The last day on which an option that it weighs is taken.
    day: Day
    # It may be broken at the price of missing these goals. With none, it never may.
    goals: tuple[Goal, ...] = ()
    # It binds only if one of these options is taken. With none, it always does.
    only_if: tuple[Option, ...] = ()
    # For cash, the moment that it is about. For a limit, the gauge.
    cash_at: Moment | None = None
    gauge: Gauge | None = None
    # For an account's cash: the constraint at its cutoff before, and the weights that have been added since.
    follows: "tuple[Constraint, Mapping[Option, Cents]] | None" = None

    def worst(self) -> float:
        """The least room that any choice could leave, taking one option for each matter."""
        by_matter: dict[object, float] = {}
        for option, weight in self.weights.items():
            if weight < by_matter.get(key := option.matter or option, 0):
                by_matter[key] = weight
        return self.room + sum(by_matter.values())

    def can_break(self) -> bool:
        return self.room < 0 or self.worst() < 0

    def best(self) -> float:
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

    def __init__(
        self,
        outlook: Outlook,
        baseline: Baseline,
        liquidity: LiquidityLevels,
        matters: Sequence[Matter],
        caution: Caution,
    ) -> None:
        self._outlook, self._baseline, self._liquidity, self._caution = outlook, baseline, liquidity, caution
        self._limits = [(each.document, each.goals) for each in matters if isinstance(each.document, Limit)]

    def on_resources(self, options: Sequence[Option]) -> list[Constraint]:
        """Quotes, lots, lenders' limits and the approver's time."""
        every = (*_resources(self._outlook, options), *self._lender_limits(options))
        return [each for each in every if each.can_break()]

    def on_the_treasury(self, options: Sequence[Option], *, every_cutoff: bool = False) -> list[Constraint]:
        """Cash, capital and the limits. With `every_cutoff`, none for cash is left out, so each can follow the last."""
        on_cash = [each for each in self._cash(options) if every_cutoff or each.can_break()]
        return on_cash + [each for each in (*self._within_limits(options), *self._control(options)) if each.can_break()]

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
        first, last = self._outlook.span[0].at("00:00"), self._outlook.span[1].at("23:59")
        for account in self._outlook.book.live(Account):
            moves = _moves_through([account], options)
            cutoffs = sorted({move.at for _, move in moves if move.amount < 0 and first <= move.at <= last})
            if not self._caution.hourly:
                cutoffs = sorted({at.day: at for at in reversed(cutoffs)}.values())
            if cutoffs:
                yield from self._balances([account], moves, cutoffs, self._caution.spare_cash * account.payments)

    def _balances(
        self, accounts: Sequence[Account], moves: _Moves, cutoffs: Sequence[Moment], spare: Cents = 0
    ) -> Iterator[Constraint]:
        """What the accounts hold at each cutoff, in order. `spare` is kept back from today's."""
        book, names = self._outlook.book, {each.id for each in accounts}
        # All that leaves on a day counts at its first cutoff, unless cash is planned by the hour.
        closes = cutoffs if self._caution.hourly else [at.day.close for at in cutoffs]
        added: list[dict[Option, Cents]] = [{} for _ in range(len(cutoffs) + 1)]
        for option, (_, at, amount, undoes_payment) in moves:
            since = added[bisect_left(closes if amount < 0 or undoes_payment else cutoffs, at)]
            since[option] = since.get(option, 0) + amount
        inflows = [each for each in self._baseline.inflows if each.account in names]
        opening, ois = sum(each.balance for each in accounts), market.level(book, "ois")
        weights, before = dict[Option, Cents](), None
        for at, since in zip(cutoffs, added, strict=False):
            weights = weights | {option: weights.get(option, 0) + amount for option, amount in since.items()}
            room = opening + sum(each.amount for each in inflows if each.at <= at) - spare * (at.day == book.today)
            if ois >= 0:
                yield (before := Constraint(weights, room, at.day, cash_at=at, follows=before and (before, since)))
                continue
            # Interest on cash is left out, unless the rate is negative and so eats into it.
            held, decay = dict(weights), ois * days_between(book.today, at.day) / 360
            for option, move in (each for each in moves if each[1].amount > 0 and each[1].at <= at):
                held[option] += floor(move.amount * decay)
            yield Constraint(held, room + floor(room * decay), at.day, cash_at=at)

    def _within_limits(self, options: Sequence[Option]) -> Iterator[Constraint]:
        shifts = _shifts_by_gauge(options) if self._limits else {}
        dates = {shift.day for each in shifts.values() for _, shift in each} | self._baseline.turning_days
        for limit, goals in self._limits:
            every_close, gauge = self._outlook.days_of(limit), Gauge.of(limit)
            if not (closes := self._outlook.listed(every_close)):
                continue
            if limit.is_on_liquidity:
                yield from self._on_liquidity(limit, goals, closes, options)
                continue
            is_cash, sign = limit.measure == "usable_cash", 1 if limit.minimum is not None else -1
            turning = {move.at.day for option in options for move in option.cash} if is_cash else dates
            days = {closes[0], closes[-1], *map(self._outlook.first_day_from, turning)}
            for day in sorted(each for each in days if closes[0] <= each <= closes[-1]):
                level = self._usable_cash(options, day) if is_cash else self._level(gauge, shifts.get(gauge, ()), day)
                weights = level.weights if sign > 0 else {option: -each for option, each in level.weights.items()}
                room = limit.room(floor(level.room)) - self._caution.margins.get(gauge, 0)
                yield level._replace(weights=weights, room=room, goals=goals if day == every_close[-1] else goals[:1])

    def _on_liquidity(
        self, limit: Limit, goals: tuple[Goal, ...], closes: Sequence[Day], options: Sequence[Option]
    ) -> Iterator[Constraint]:
        """Each facet, at each close at which it differs from the one before. Cash is one way to raise any of them."""
        levels, gauge, last = self._liquidity, Gauge.of(limit), self._outlook.days_of(limit)[-1]
        tested: dict[Facet, list[Day]] = defaultdict(list)
        for day in closes:
            for facet in levels.facets(limit, day):
                tested[facet].append(day)
        for facet, days in tested.items():
            added: list[list[tuple[Option, Cents]]] = [[] for _ in range(len(days) + 1)]
            for option in options:
                for since, amount in levels.steps(option, facet):
                    added[bisect_left(days, since)].append((option, amount))
            weights, before = dict[Option, Cents](), None
            for day, steps in zip(days, added, strict=False):
                weights = dict(weights) if steps else weights
                for option, amount in steps:
                    weights[option] = weights.get(option, 0) + amount
                room = levels.level(facet, day) - self._caution.margins.get(gauge, 0)
                if steps or room != before or day == last:
                    yield Constraint(weights, room, day, goals if day == last else goals[:1], cash_at=day.close)
                before = room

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
    first, last = outlook.span
    tests: dict[str, dict[tuple[Day, float], list[Option]]] = defaultdict(lambda: defaultdict(list))
    for option in (each for each in options if each.uses and first <= each.day <= last):
        for name, available in option.uses:
            tests[name][option.day, available].append(option)
    changes: dict[str, list[tuple[Day, Option, float]]] = {name: [] for name in tests}
    for option in options if tests else ():
        for (name, _), amount in option.uses.items():
            if name in changes:
                changes[name].append((option.day, option, -amount))
        for name, day, amount in option.frees:
            if name in changes:
                changes[name].append((day, option, amount))
    for name, tested in tests.items():
        yield from _on_one_resource(name, tested, sorted(changes[name], key=itemgetter(0), reverse=True))


def _on_one_resource(
    name: str, tested: Mapping[tuple[Day, float], Sequence[Option]], waiting: list[tuple[Day, Option, float]]
) -> Iterator[Constraint]:
    """`tested` gives the options by their day and by how much there then is. `waiting` is the changes, latest first."""
    tests, weights = sorted(tested), dict[Option, float]()
    given_on = {day for day, _, amount in waiting if amount > 0}
    is_constant = len({available for _, available in tests}) == 1
    for (day, available), later in zip(tests, [*tests[1:], None], strict=True):
        while waiting and waiting[-1][0] <= day:
            _, option, amount = waiting.pop()
            if weight := weights.pop(option, 0) + amount:
                weights[option] = weight
        # Where there is less than there was, what has been taken stands, and only a new trade is tested.
        is_cut = available < 0 or any(
            each.name == name and each.available > available for option in weights for each in option.uses
        )
        if is_cut or later is None or not is_constant or any(day < each <= later[0] for each in given_on):
            yield Constraint(dict(weights), available, day, only_if=tuple(tested[day, available]) if is_cut else ())
