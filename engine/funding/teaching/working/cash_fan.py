"""Cash at each close if the desk trades no more, on every path through the open risks."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from engine.core.book import Book
from engine.core.values import Cents, Day, odds_words
from engine.funding.documents import Account, Contract, Debt, Loan, Lot, Obligation, Risk, Stress, TermContract
from engine.funding.finance import buffer, cash, obligations, quarters
from engine.funding.finance.cash import CashMove
from engine.funding.planning import unknowns
from engine.funding.planning.baseline import LOOK_AHEAD_DAYS
from engine.funding.planning.futures import Futures, View
from engine.funding.planning.outlook import DAYS_PAST_THE_END, Outlook, as_seen
from engine.funding.planning.paths import MOST_PATHS

# The most business days that a fan covers.
MOST_DAYS = 40
# The shares of the odds that its bands hold, the narrowest first, each with its name.
BANDS = {0.5: "middle 50% of the odds", 0.9: "middle 90%", 1.0: "any path"}
# Odds are floats, so a sum of them may miss a band's edge by this much.
_SLACK = 1e-9
_CALM = "No risk happens"


class Line(NamedTuple):
    """One way in which the risks come out."""

    title: str
    # Of exactly this. It is None for a line that is drawn beside a sample of the paths.
    odds: float | None
    # At each close of the fan's days. It is negative where the desk could not have paid.
    cash: Sequence[Cents]

    @property
    def lowest(self) -> Cents:
        return min(self.cash)


class OpenRisk(NamedTuple):
    risk: Risk
    day: Day
    # Its chance over all paths, whatever the risks that it depends on do.
    odds: float
    moves_cash: bool


class Fan(NamedTuple):
    days: Sequence[Day]
    risks: Sequence[OpenRisk]
    # The likeliest first.
    paths: Sequence[Line]
    calm: Line
    # For each stress, all that is still open in it happens. With none named, or a sample, every risk has a line too.
    stresses: Sequence[Line]
    # False if the paths only stand for a tree that is too large. Each risk has its own odds even then.
    is_whole: bool
    # How many risks are known only after the last of the days.
    later_risks: int

    @property
    def lines(self) -> list[Line]:
        return [self.calm, *self.stresses, *self.paths]

    def band(self, share: float) -> list[tuple[Cents, Cents]]:
        """By day, the least and the most cash once equal odds are cut from both ends, to leave this share."""
        lines, cut = self.lines if share == 1 else self.paths, (1 - share) / 2
        ranked = (sorted((each.cash[place], each.odds or 0) for each in lines) for place in range(len(self.days)))
        return [(_past(each, cut), _past(each[::-1], cut)) for each in ranked]

    @property
    def odds_of_running_out(self) -> float:
        return sum(each.odds or 0 for each in self.paths if each.lowest < 0)

    @property
    def notes(self) -> list[str]:
        """What a reader must know of how it was drawn."""
        notes = ["Every debt is paid when due and none is rolled. Nothing is raised, and no new request is funded."]
        if not self.is_whole:
            notes.append("There are too many paths to draw, so the bands are of a sample that keeps each risk's odds.")
        if self.later_risks:
            notes.append(f"Risks that are known only after these days are left out: {self.later_risks}.")
        return notes

    def lowest_on(self, line: Line) -> Day:
        return self.days[line.cash.index(line.lowest)]

    def runs_out_on(self, line: Line) -> Day | None:
        return next((day for day, left in zip(self.days, line.cash, strict=True) if left < 0), None)


def _past(ranked: Sequence[tuple[Cents, float]], cut: float) -> Cents:
    passed = accumulate(odds for _, odds in ranked)
    return next(amount for (amount, _), odds in zip(ranked, passed, strict=True) if not cut or odds > cut + _SLACK)


def chance_words(odds: float) -> str:
    """To a tenth of a point, and never so that a doubt reads as a certainty."""
    if _SLACK < odds < 0.001 or _SLACK < 1 - odds < 0.001:
        return "under 0.1%" if odds < 0.5 else "over 99.9%"
    return odds_words(round(odds, 3))


def cash_fan(book: Book, days_left: int) -> Fan:
    """From what a packet shows of a book, with so many days of the period to come after today."""
    seen = as_seen(book)
    days = _days(seen, days_left)
    futures = Futures(Outlook(seen, days, days[-1], seen.today))
    risks = [each for each in futures.risks if each.known_on <= days[-1]]
    tree = [unknowns.of_risk(each, futures.day_of(each), futures.happened) for each in risks]
    whole, odds = unknowns.every_path(tree, MOST_PATHS), defaultdict[tuple[Risk, ...], float](float)

    def happening(path: unknowns.Path) -> tuple[Risk, ...]:
        return tuple(each for each in risks if path.results[each.id].comes_true)

    @cache
    def closes(happened: tuple[Risk, ...]) -> list[Cents]:
        """A risk changes nothing before its own morning."""
        place = days.index(futures.day_of(happened[-1])) if happened else 0
        return (closes(happened[:-1])[:place] if happened else []) + _closes(futures.view(happened))[place:]

    def extreme(title: str, bad: Collection[str]) -> Line:
        happened = happening(unknowns.extreme_path(tree, bad))
        return Line(title, odds[happened] if whole else None, closes(happened))

    def told(risk: Risk) -> OpenRisk:
        ending_in_it = [each[: each.index(risk) + 1] for each in odds if risk in each]
        moves_cash = any(closes(each) != closes(each[:-1]) for each in ending_in_it)
        return OpenRisk(risk, futures.day_of(risk), sum(odds[each] for each in odds if risk in each), moves_cash)

    for path in whole or unknowns.representative_paths(tree, MOST_PATHS // 2):
        odds[happening(path)] += path.odds
    paths = [
        Line(" + ".join(risk.id for risk in each) or _CALM, odds[each], closes(each))
        for each in sorted(odds, key=lambda each: -odds[each])
    ]
    names = [each.id for each in risks]
    named = {f"{each.id} {each.title}": each.risks for each in seen.live(Stress) if set(names) & set(each.risks)}
    if risks and not (whole and named) and not any(set(names) <= set(each) for each in named.values()):
        named["Every risk happens"] = names
    stresses = [extreme(*each) for each in named.items()]
    calm = extreme(_CALM if risks else "What is agreed and due", ())
    return Fan(days, [*map(told, risks)], paths, calm, stresses, whole is not None, len(futures.risks) - len(risks))


def _days(book: Book, days_left: int) -> tuple[Day, ...]:
    """As far as a plan looks, or past the last risk if the period skips days."""
    days = (book.today, *(book.calendar.add(book.today, each) for each in range(1, MOST_DAYS)))
    to_risks = (bisect_left(days, each.known_on) for each in book.live(Risk))
    return days[: max(days_left, *to_risks, 0) + DAYS_PAST_THE_END + 1]


def _closes(view: View) -> list[Cents]:
    """Every bill counts, even one that was sent twice: telling those apart is the desk's job."""
    book, days = view.outlook.book, view.outlook.days
    moves = [*view.baseline.inflows, *_beyond_the_baseline(book)]
    owed, at_cutoff = Counter[Day](), book.copy()
    for debt in (*book.live(Obligation), *view.baseline.expected_debts):
        at_cutoff.move_to(max(debt.due, book.clock))
        owed[debt.due.day] += debt.amount + obligations.interest_since(at_cutoff, debt, book.today)

    def close(day: Day) -> Cents:
        paying = {each.id: each.balance for each in book.live(Account) if each.can_pay_on(day)}
        moved = sum(each.amount for each in moves if each.at.day <= day and (each.account in paying or each.amount < 0))
        return sum(paying.values()) + moved - sum(amount for due, amount in owed.items() if due <= day)

    return [close(day) for day in days]


def _beyond_the_baseline(book: Book) -> Iterator[CashMove]:
    """What a plan leaves for later: redemptions, and contracts' payments that are not fixed in the next few days."""
    calendar = book.calendar
    for lot in book.live(Lot):
        if lot.maturity and buffer.can_be_redeemed(book, lot):
            day = calendar.add(max(lot.maturity, calendar.add(book.today, 1)), 0)
            yield CashMove(cash.collecting_account(book), day.opening, lot.face)
    for contract in quarters.fixed_by(book, calendar.add(book.today, MOST_DAYS)):
        day = quarters.payment_day(book, contract)
        fixed = calendar.add(day, -contract.notice)
        has_passed_on = isinstance(contract, TermContract) and contract.passes_on <= fixed
        if fixed > calendar.add(book.today, LOOK_AHEAD_DAYS) and not has_passed_on:
            yield CashMove(contract.account, day.opening, quarters.net_receipt(book, contract) + _principal(contract))


def _principal(contract: Contract) -> Cents:
    sign = 1 if isinstance(contract, Loan) else -1 if isinstance(contract, Debt) else 0
    return sign * contract.notional if contract.period_end == contract.end else 0
