"""The funding desk's limits: where each stands, by when a breach must be cured, and what moved it."""

from collections import Counter
from itertools import takewhile

from engine.core.batches.batch import Hold
from engine.core.book import Book
from engine.core.book.relations import Function
from engine.core.values import Cents, odds_words, rounded
from engine.funding.day.projection import project
from engine.funding.documents import Limit, Statement
from engine.funding.finance import capital, cash, collateral, ledger, limits, market, ratios
from engine.funding.finance.exposure import exposures
from engine.funding.questions import MEASURES
from screens.domains.funding.pictures import total_is_asked
from screens.domains.lens import LimitStanding
from screens.domains.run_facts import RunFacts
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import BAD, FACT, MUTED, counted, short_date, short_money, text

# By measure, the statement's field that is withheld on a day when a question asks for it.
_ON_STATEMENT = {"headroom": "headroom", "exposure": "exposures"}
# By measure, the questions whose answers follow from the money that is spare under a limit on it.
_GIVES_AWAY = {"lcr": ("lcr", "liquid_assets", "net_outflows"), "nsfr": ("nsfr",), "survival_days": ("survival_days",)}
_MOST_MOVERS = 4


def standings(run: RunFacts) -> list[LimitStanding]:
    """Where each limit stands this morning, with the breaches first."""
    book = run.book
    current = [each for each in book.live(Limit) if book.today <= each.applies_until]
    return sorted(
        (_standing(each, book, hidden=_is_asked(run, each)) for each in current), key=lambda each: not each.breached
    )


def breaches_tonight(run: RunFacts) -> list[LimitStanding]:
    """At the close, after the drafted batch. A protected run has no dry run, so its batch is left out."""
    book = run.book
    if not (in_force := [each for each in book.live(Limit) if each.in_force_on(book.today)]):
        return []
    step = project(book, run.drafted if run.practice and run.drafted else [Hold()], restated=False)
    tonight = (project(book, [Hold()], restated=False) if step.problems else step).tonight
    # Comparing tonight's figure with this morning's would give away what a trade raises or saves, if that is asked.
    may_show = not run.drafted or all(
        MEASURES[each].function != Function.CAPITAL_LIQUIDITY for each in run.figures_asked
    )
    found = (_standing(each, tonight, hidden=not may_show or _is_asked(run, each)) for each in in_force)
    return [each for each in found if each.breached]


def _is_asked(run: RunFacts, limit: Limit) -> bool:
    if limit.measure == "usable_cash":
        return total_is_asked(run)
    if limit.is_on_liquidity:
        return any(each in _GIVES_AWAY[limit.measure] for each in run.figures_asked)
    return any(_ON_STATEMENT.get(limit.measure) in MEASURES[each].withholds for each in run.figures_asked)


def _standing(limit: Limit, book: Book, *, hidden: bool) -> LimitStanding:
    room = limit.room(limits.limit_value(book, limit))
    words = f"{short_money(abs(room))} {'spare' if room >= 0 else 'short' if limit.maximum is None else 'over'}"
    if hidden:
        words = "kept" if room >= 0 else "breached"
    if room < 0 and not limit.in_force_on(book.today):
        words = f"{'not met' if hidden else words} for {short_date(limit.applies_from)}"
    due = limit.applies_from.close if room < 0 and limit.applies_from >= book.today else None
    return LimitStanding(limit, room < 0 and limit.in_force_on(book.today), words, due)


def cure_words(run: RunFacts, limit: Limit) -> str:
    """The cure period runs from the first close of an unbroken breach, which may be tonight's."""
    if limit.cure_days is None:
        return "Cure it before the period ends. Each close in breach loses marks."
    closes = [day.closing for day in reversed(run.history) if day.closed]
    broken = takewhile(
        lambda each: limit.id in each and limit.in_force_on(each.today) and limits.excess(each, limit), closes
    )
    began = min((each.today for each in broken), default=run.book.today)
    return f"Cure it by the close on {short_date(run.book.calendar.add(began, limit.cure_days))}."


def _value_and_bound(book: Book, limit: Limit) -> tuple[str | None, str]:
    """A ratio or a horizon is as the statement gives it, which may be not at all."""
    statement = book.only(Statement)
    if limit.measure == "survival_days":
        days = statement.survival_days
        return None if days is None else counted(days, "day"), f"at least {counted(limit.days or 0, 'day')}"
    if limit.floor is not None:
        ratio = statement.lcr if limit.measure == "lcr" else statement.nsfr
        return None if ratio is None else odds_words(ratio), f"at least {odds_words(limit.floor)}"
    bound = (
        f"at least {short_money(limit.minimum or 0)}"
        if limit.maximum is None
        else f"at most {short_money(limit.maximum)}"
    )
    return short_money(limits.limit_value(book, limit)), bound


def limit_detail(run: RunFacts, limit: Limit) -> list[Row]:
    book, hidden = run.book, _is_asked(run, limit)
    standing = _standing(limit, book, hidden=hidden)
    value, bound = _value_and_bound(book, limit)
    rows = [
        said(("Now: ", MUTED), (value if value and not hidden else "left off", FACT), f", and must be {bound}"),
        said(("Headroom: ", MUTED), (standing.words, BAD if standing.breached else FACT)),
        *([said((cure_words(run, limit), BAD))] if standing.breached else []),
        *([aside("A question asks for this figure today.")] if hidden else []),
        BLANK,
    ]
    if hidden or len(run.history) < 2:
        return rows
    moved = _parts(book, limit)
    moved.subtract(_parts(run.history[-2].opening, limit))
    largest = sorted(((name, each) for name, each in moved.items() if abs(each) >= 100), key=lambda each: -abs(each[1]))
    movers = [Row(text(name), notes=(text((_signed(each), FACT)),)) for name, each in largest[:_MOST_MOVERS]]
    title = f"Since yesterday: {_signed(sum(moved.values()))}"
    # The parts of the capital requirement are the working, which is not always on show.
    if limit.measure == "headroom" and (not run.practice or run.working_withheld):
        movers = [aside("Its parts are in the working.")]
    return rows + section(title, movers or [aside("Nothing moved it.")])


def _signed(amount: Cents) -> str:
    return f"{'+' * (amount > 0)}{short_money(amount)}"


def _parts(book: Book, limit: Limit) -> Counter[str]:
    """What the measure is the sum of."""
    parts: Counter[str] = Counter()
    if limit.measure == "headroom":
        parts["Equity"] = ledger.equity(book)
        for line in capital.lines(book):
            parts[f"Capital: {line.name}"] -= rounded(line.amount * 100)
    elif limit.measure == "usable_cash":
        parts.update({f"{each.id} {each.title}": each.balance for each in cash.paying_accounts(book, book.today)})
    elif limit.measure == "exposure":
        for each in exposures(book):
            if limit.party in (None, each.netting_set.counterparty):
                parts[f"{each.netting_set.id} {each.netting_set.title}"] += rounded(each.ead * 100)
    elif limit.measure == "wrong_way_collateral":
        parts.update(
            {f"{lot.id} {lot.title}": market.market_value(book, lot) for lot in collateral.wrong_way_lots(book)}
        )
    elif limit.measure == "lcr":
        parts["Liquid assets"] = round(ratios.coverage(book).hqla)
        parts["What the outflows call for"] = -ratios.needed(book, limit)
    elif limit.measure == "nsfr":
        parts["Stable funding"] = round(ratios.stability(book).available)
        parts["What the assets call for"] = -ratios.needed(book, limit)
    else:
        parts["In all"] = limits.limit_value(book, limit)
    return parts
