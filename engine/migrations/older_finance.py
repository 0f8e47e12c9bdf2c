"""Which failed checks are left unmarked on a day that was played under the finance of rules 1.

That finance is gone, so nobody can say what was right under it. A check is left unmarked wherever the two finances
could disagree about it, and the log does not show that it failed under both.
"""

from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.grading.checks import Check
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents, cents
from engine.funding.documents import (
    Conventions,
    Limit,
    Lot,
    Obligation,
    Protection,
    ProtectionTerms,
    Quote,
    Statement,
    Swap,
)
from engine.funding.finance import ledger, limits, losses, netting, protection
from engine.funding.finance.exposure import exposures
from engine.migrations.retired import FINANCE_SWITCHES

# The measures whose method changed.
FIGURES = frozenset(
    (
        *("exposure_at_default", "capital_requirement", "capital_shortfall", "capital_saved", "credit_reserve"),
        *("collateral_relief", "repo_cost", "curve_sensitivity"),
    )
)


def leaves_unmarked(day: PlayedDay, check: Check) -> bool:
    book = day.opening
    if not _has_older_finance(book):
        return False
    if check.cause == "limit_breached":
        return _may_have_been_kept(day, book.documents.get(check.subject[0]))
    if isinstance(panel := book.documents.get(check.id), Panel):
        return _may_have_been_right(day, panel, check)
    is_about_a_hedge = check.cause == "false_hedge" or (check.cause == "wrong_finding" and "hedge_covers" in check.id)
    return is_about_a_hedge and _names_a_wrong_way_seller(book, check.subject)


def _has_older_finance(book: Book) -> bool:
    """Rules 1 kept no running result on the statement. A scenario under rules 2 could turn a switch off."""
    stored = book.only(Conventions).hashed_only
    is_switched_off = any(stored.get(name) is False for name in FINANCE_SWITCHES)
    return is_switched_off or not book.only(Statement).has(Statement.results)


def _may_have_been_right(day: PlayedDay, panel: Panel, check: Check) -> bool:
    book = case_of(panel, day.opening)
    if check.cause == "wrong_entry":  # A financing's entry left out its fee.
        accounts = {line.account.lower() for line in day.answers[panel.id].lines}
        return ledger.FEES in check.message and ledger.FEES.lower() not in accounts
    if check.cause == "wrong_value" and panel.ask in FIGURES:
        return _finances_differ(book) or any(isinstance(book[each], Quote) for each in panel.about)
    if check.cause == "wrong_finding" and panel.ask == "capital_sufficient":
        return _finances_differ(book)
    return check.cause == "wrong_finding" and _names_a_wrong_way_seller(book, tuple(panel.about))


def _may_have_been_kept(day: PlayedDay, limit: object) -> bool:
    if not isinstance(limit, Limit) or limit.measure not in ("headroom", "exposure"):
        return False
    stated = _as_stated(day.opening, limit)
    is_unmoved = limits.limit_value(day.opening, limit) == limits.limit_value(day.closing, limit)
    return limit.room(stated) >= 0 if stated is not None and is_unmoved else _finances_differ(day.closing)


def _as_stated(book: Book, limit: Limit) -> Cents | None:
    """The limit's figure on the morning's statement, which the older finance wrote."""
    statement = book.only(Statement)
    if limit.measure == "headroom":
        return statement.headroom
    if statement.exposures is None:
        return None
    return sum(
        cents(each) for name, each in statement.exposures.items() if limit.party in (None, book[name]["counterparty"])
    )


def _finances_differ(book: Book) -> bool:
    """Whether the book holds anything that the two measure differently."""
    sets = exposures(book)
    return bool(
        netting.unpaid(book)
        or book.live(Protection)
        or any(each.lots for each in book.live(Obligation))
        or any(not each.netted or len(each.trades) < len(each.swaps) for each in sets)
        or any(each.hard_to_replace for each in book.live(Swap))
        or any(each.illiquid or (each.recognised and each.state == "posted") for each in book.live(Lot))
        or any(losses.losses(book, sets))
    )


def _names_a_wrong_way_seller(book: Book, names: tuple[str, ...]) -> bool:
    return any(
        isinstance(each := book[name], ProtectionTerms) and protection.is_wrong_way(book, each) for name in names
    )
