"""Seeded small worlds, each with one to three risks."""

from functools import cache
from math import inf
from random import Random

from tests.engine.funding.planning.exhaustive.cash import CashWorld, Line, Lot
from tests.engine.funding.planning.exhaustive.clients import Client, ClientWorld, Gate, Quote
from tests.engine.funding.planning.exhaustive.search import Risk, Search, best_move


def _risks(dice, count, last_day, effect, percents=(10, 25, 40, 60)):
    risks = []
    for n, day in enumerate(sorted(dice.randint(2, last_day) for _ in range(count)), 1):
        given = {each.name: dice.choice((5, 50, 80)) for each in risks if dice.random() < 0.4}
        risks.append(Risk(f"RISK-{n}", dice.choice(percents), day, given, **effect(n, day)))
    return risks


def _line(dice, name, last_day, **terms):
    lag = dice.choice((0, 0, 1, 1, 2))
    price, capacity, term = dice.randrange(100, 1001, 50), dice.randint(1, 2), dice.randint(1, 4)
    hour = dice.choice((9, 11)) if lag else 11
    return Line(name, price, capacity, lag, term, dice.randint(1, last_day), hour)._replace(**terms)


def _cash_risks(dice, days, lines, last_due):
    """The first is a withdrawal. Each of the others is one too, or changes a line of its own."""

    def effect(n, day):
        line = lines[n % len(lines)]
        if n == 1 or line.expires < day or dice.random() < 0.3:
            return {"withdrawal": (dice.randint(day, last_due), dice.choice((1, 1, 2)))}
        changes = [{"price": dice.randrange(125, 1000, 50)}, {"status": "withdrawn"}, {"capacity": 3 - line.capacity}]
        return {"amends": {line.name: dice.choice(changes)}}

    return _risks(dice, dice.randint(1, 3), days, effect)


def lines(dice):
    """Everything is repaid within the period."""
    days = dice.randint(4, 6)
    board = [_line(dice, f"Q-{n}", days - 1) for n in range(1, dice.randint(3, 4))]
    bills = {dice.randint(1, days - 1): 1 for _ in range(dice.randint(0, 2))}
    inflows = {dice.randint(2, days - 1): 1 for _ in range(dice.randint(0, 1))} | {days: 9}
    return CashWorld(days, dice.randint(0, 1), bills, inflows, board, _cash_risks(dice, days - 1, board, days - 1))


def past_the_end(dice):
    """A debt falls due just after the last day. The money to repay comes later still, or a long line must carry it."""
    days = dice.randint(2, 4)
    due = days + dice.randint(1, 2)
    board = [_line(dice, "Q-1", due), _line(dice, "Q-2", days, term=dice.randint(3, 5))]
    board += [_line(dice, "Q-3", days, term=12, price=dice.randrange(100, 301, 50))] * dice.randint(0, 1)
    inflows = {due + dice.randint(1, 3): 9} if dice.random() < 0.8 else {}
    return CashWorld(days, dice.randint(0, 1), {due: 1}, inflows, board, _cash_risks(dice, days, board, due))


def stresses(dice):
    """The mandate names some of the withdrawals, and the others may go unpaid at its price."""
    days, count = dice.randint(4, 5), dice.randint(2, 3)
    board = [_line(dice, "Q-1", 1, term=4, capacity=2), _line(dice, "Q-2", days - 1, capacity=1)]
    risks = _risks(dice, count, days - 1, lambda _, day: {"withdrawal": (day, 1)}, percents=(2, 5, 10, 30))
    named = [dice.sample([each.name for each in risks], dice.randint(1, count - 1)) for _ in range(dice.randint(1, 2))]
    return CashWorld(days, 0, {}, {days: 9}, board, risks, stresses=named)


def lots(dice):
    days = dice.randint(4, 5)
    board = [
        _line(dice, "Q-1", days - 1, is_repo=True, fixed_term=dice.random() < 0.4, capacity=2),
        _line(dice, "Q-2", days - 1, is_repo=dice.random() < 0.6),
    ]
    held = [
        Lot(
            f"LOT-{n}",
            dice.randint(1, 2),
            dice.randrange(600, 4000, 200),
            dice.randint(0, 1),
            dice.randint(1, days - 1),
        )
        for n in (1, 2)
    ]
    bills = {dice.randint(1, days - 1): 1 for _ in range(dice.randint(0, 1))}
    return CashWorld(days, 0, bills, {days: 9}, board, _cash_risks(dice, days - 1, board, days - 1), held)


def _clients(dice, count, days):
    return [
        Client(
            f"REQ-{n}", dice.randrange(20, 60, 10), dice.randint(1, 6), dice.randint(3, days), dice.choice((150, 300))
        )
        for n in range(1, count + 1)
    ]


def _quote(dice, name, days, least=60, most=160, **terms):
    spread, fee, capacity = dice.randint(least, most), dice.choice((0, 0, 10)), dice.randrange(40, 110, 10)
    return Quote(name, spread, fee, capacity, dice.randint(0, 2), dice.randint(1, days))._replace(**terms)


def _quote_risks(dice, count, days, board):
    def effect(n, day):
        quote = board[n - 1]
        if quote.lag and day <= quote.expires + quote.lag and dice.random() < 0.5:
            return {"cancels": quote.name}
        changes = [{"spread": quote.spread + dice.choice((-40, -20, 30, 60))}, {"capacity": quote.capacity - 20}]
        return {"amends": {quote.name: dice.choice(changes + [{"status": "withdrawn"}] * (not quote.gate))}}

    return _risks(dice, count, days - 1, effect)


def clients(dice):
    days = dice.randint(4, 5)
    board = [_quote(dice, f"Q-{n}", days) for n in range(1, dice.randint(4, 5))]
    waiting = _clients(dice, dice.randint(2, 3), days)
    return ClientWorld(days, waiting, board, _quote_risks(dice, dice.randint(1, 3), days, board))


def answers(dice):
    """The cheap quotes hang on answers. There are at most three unknowns, counting the questions."""
    days, kinds = dice.randint(4, 5), dice.sample(("approval", "indicative", "condition"), dice.randint(1, 2))
    waiting = _clients(dice, dice.randint(1, 2), days)
    board = [_quote(dice, "Q-1", days - 1, 95, 120), _quote(dice, "Q-2", days, 121, 150, expires=days)]
    for n, kind in enumerate(kinds, 3):
        gate = Gate(
            kind, dice.choice((30, 50, 80)), dice.randint(1, 2), dice.choice((40, 90)) if kind == "approval" else 100
        )
        is_shared = kind == "indicative" or (kinds == ["approval"] and dice.random() < 0.5)
        only_for = None if is_shared else dice.choice(waiting).name
        board.append(
            _quote(dice, f"Q-{n}", days, 50, 90, gate=gate, only_for=only_for, expires=days, lag=dice.randint(0, 1))
        )
    return ClientWorld(days, waiting, board, _quote_risks(dice, 1, days, dice.sample(board, 1)))


FAMILIES = {each.__name__: each for each in (lines, past_the_end, stresses, lots, clients, answers)}


@cache
def searched(family, seed):
    """The seed's first world that can surely be got through, and in which the news changes what that costs."""
    dice = Random(f"{family} {seed}")
    while True:
        search = Search(FAMILIES[family](dice))
        if search.expected_cost < inf:
            runs = search.histories(best_move, search.world.days)
            if any(abs(day.luck) > 1 for _, run in runs for day in run):
                return search
