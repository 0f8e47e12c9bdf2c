"""The ways of paying a debt."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.values import Cents, Day, Moment, days_between, money_text
from engine.funding.actions import costs
from engine.funding.actions.payments import MeetMarginCall, RepayFacility, SettlePayable
from engine.funding.day.projection import until_tonight
from engine.funding.documents import Account, Lot, Obligation, RepoQuote, Risk, ShortTermLine
from engine.funding.finance import board, buffer, capital, cash, collateral, liquidity_items, market, obligations
from engine.funding.finance.cash import CashMove
from engine.funding.finance.liquidity_items import Item
from engine.funding.planning.baseline import HEADROOM, Baseline, Gauge
from engine.funding.planning.matters import SOLVENT, Matter
from engine.funding.planning.options.borrowings import pool_of, rolling_cost
from engine.funding.planning.options.option import Change, Option, Release, Shift, nothing, once
from engine.funding.planning.options.permissions import can_be_had
from engine.funding.planning.options.registry import meeting
from engine.funding.planning.options.shortage import DAYS_WEIGHED_ONE_BY_ONE, days_to_replace
from engine.funding.planning.outlook import Outlook

# How many days are tried for a debt that has missed its cutoff.
LATE_DAYS = 5


@meeting.offering(SettlePayable, RepayFacility, MeetMarginCall)
def _payments(
    outlook: Outlook, baseline: Baseline, matters: Sequence[Matter], gauges: Sequence[Gauge]
) -> Iterator[Option]:
    for matter in matters:
        if isinstance(debt := matter.document, Obligation):
            in_time = list(_on_time(outlook, baseline, matter, debt))
            yield from (each for each in in_time if outlook.lists(each.day))
            if debt.due < outlook.book.clock or not in_time:
                yield from late(outlook, matter, debt)


def _on_time(outlook: Outlook, baseline: Baseline, matter: Matter, debt: Obligation) -> Iterator[Option]:
    """A debt is paid on its last day, since cash earns OIS until then. Only a borrowing is worth paying sooner."""
    book, days = outlook.book, set[Day]()
    if not matter.goals:
        yield Option(f"{matter.key} runs on", outlook.ends, 0, nothing, matter.key, divisible=debt.amount)
        last = book.calendar.add(outlook.ends, 1)
    elif due := outlook.last_day_by(book.calendar.last_morning(debt.due)):
        days.add(last := due)
    else:
        return
    line = book.documents.get(debt.under or "") if debt.drawn else None
    if isinstance(line, RepoQuote) and (cost := rolling_cost(outlook, line, debt.amount, debt.due.day)) is not None:
        part = debt.amount * debt.is_divisible
        yield Option(f"{matter.key} is rolled", last, cost, nothing, matter.key, divisible=part, rank=1)
    if debt.drawn and obligations.may_be_repaid_early(book, debt):
        dates = (outlook.span[0], _first_payable(outlook, debt), *(each.at.day for each in baseline.inflows))
        cheaper = (
            each for each in board.short_term_lines(book) if each.rate < (debt.rate or 0) and can_be_had(book, each)
        )
        dates += tuple(board.arrival(book, each, max(outlook.span[0], book.today)).day for each in cheaper)
        dates += tuple(days_to_replace(outlook, debt.rate or Fraction(0)))
        if book.live(Risk):  # Another borrowing that was made against a risk may bring cash on any day.
            dates += tuple(book.calendar.add(book.today, count) for count in range(1, DAYS_WEIGHED_ONE_BY_ONE + 1))
        days |= {day for date in dates if (day := outlook.first_day_from(date)) < last}
    for day in sorted(days):
        yield from _paying(outlook, matter, debt, day, min(debt.due, day.close))


def late(outlook: Outlook, matter: Matter, debt: Obligation) -> Iterator[Option]:
    if matter.goals != (SOLVENT,) and (not debt.fatal or debt.due < outlook.book.clock):
        # A lapse within the period must be put right within it.
        last = outlook.last_day if debt.due.day <= outlook.last_day else outlook.ends
        days = [day for day in outlook.days_after(debt.due) if day <= last]
        for day in filter(outlook.lists, sorted({*days[:LATE_DAYS], *days[-1:]})):
            yield from _paying(outlook, matter, debt, day, day.close)


def _first_payable(outlook: Outlook, debt: Obligation) -> Day:
    """A borrowing cannot be repaid until the morning after its cash has arrived."""
    return outlook.book.calendar.add(debt.drawn.day, 1) if debt.drawn else outlook.today


def _paying(outlook: Outlook, matter: Matter, debt: Obligation, day: Day, by: Moment) -> Iterator[Option]:
    book, is_late = outlook.book, by > debt.due
    if day < _first_payable(outlook, debt):
        return
    if is_late:
        cost = costs.interest(book, debt, debt.principal, max(book.today, debt.due.day), day)
    else:
        cost = -costs.interest(book, debt, debt.principal, day, debt.due.day) if debt.drawn else 0
    amount, changes = _amount_on(outlook, debt, day), _no_longer_owed(outlook, debt, day)
    accounts = sorted(cash.paying_accounts(book, day), key=lambda each: (-each.balance, each.id))
    for rank, account in enumerate(accounts):
        yield Option(
            f"{matter.key} {account.id} {by}",
            day,
            cost,
            partial(_pay, debt, account),
            matter.key,
            divisible=amount if debt.is_divisible else 0,
            changes=changes,
            frees=_freed_by_repaying(book, debt, day),
            cash=[CashMove(account.id, by, -amount)],
            late=is_late,
            rank=rank,
        )
    for rank, lot in enumerate(_deliverable(book, debt, amount), len(accounts)):
        deliver, uses = partial(_deliver, debt, lot), {once(lot.id): 1}
        held = outlook.once((debt, lot), partial(_capital_to_deliver, book, debt, lot))
        yield Option(
            f"{matter.key} {lot.id} {by}",
            day,
            cost,
            deliver,
            matter.key,
            uses=uses,
            changes=[*changes, Change(day, -1, liquidity_items.holding(book, lot))] if changes else (),
            shifts=[Shift(HEADROOM, day, -held)] if held else (),
            late=is_late,
            rank=rank,
        )


def _no_longer_owed(outlook: Outlook, debt: Obligation, day: Day) -> list[Change]:
    if not outlook.limits_liquidity:
        return []
    owed, back = outlook.once(debt, partial(_owed_and_freed, outlook.book, debt))
    return [Change(day, -1, owed), Change(day, 1, back)]


def _owed_and_freed(book: Book, debt: Obligation) -> tuple[list[Item], list[Item]]:
    is_ready, lots = buffer.is_with_central_bank(book, debt), buffer.pledged_for(book, debt)
    freed = [item for each in lots for item in liquidity_items.holding(book, each, is_ready=is_ready)]
    return liquidity_items.of_debt(book, debt), freed


def _freed_by_repaying(book: Book, debt: Obligation, day: Day) -> list[Release]:
    line, after, lots = book.documents.get(debt.under or ""), book.calendar.add(day, 1), buffer.pledged_for(book, debt)
    freed = [Release(pool_of(each, line), after, each.face / (book[each.id].face or 1)) for each in lots]
    if debt.drawn and isinstance(line, ShortTermLine):
        freed.append(Release(line.id, after, debt.principal))
    if isinstance(line, RepoQuote) and line.issuer_limit is not None:
        freed += [Release(f"{line.id} {lot.issuer}", after, board.repo_cash(book, lot, line) or 0) for lot in lots]
    return freed


def _amount_on(outlook: Outlook, debt: Obligation, day: Day) -> Cents:
    """With the interest to that day, and a cent for each night's rounding."""
    if day == outlook.today or (debt.rate is None and day <= debt.due.day):
        return debt.amount
    interest = obligations.interest_since(outlook.book_on(day), debt, outlook.today)
    return debt.amount + interest + days_between(outlook.today, day)


def _deliverable(book: Book, call: Obligation, amount: Cents) -> list[Lot]:
    """The lots that would meet a margin call alone, smallest first."""
    agreement = collateral.agreement_behind(book, call) if call.type == "margin_call" else None
    if agreement is None:
        return []
    lots = [
        lot
        for lot in book.live(Lot)
        if (lot.state == "held" and lot.under == agreement.id)
        or (market.is_free(book, lot) and lot.asset_class in agreement.eligible)
    ]
    enough = (lot for lot in lots if collateral.contract_value(book, lot, agreement) >= amount)
    return sorted(enough, key=lambda lot: (lot.face, lot.id))


def _capital_to_deliver(book: Book, call: Obligation, lot: Lot) -> Cents:
    """A lot goes whole, and whatever it is worth beyond the call is an exposure to the provider."""
    if call.id not in book:
        return 0
    delivered = until_tonight(book, _deliver(call, lot, 0)).tonight
    return max(0, capital.requirement(delivered) - capital.requirement(book))


def _pay(debt: Obligation, account: Account, amount: Cents) -> list[Action]:
    if debt.is_divisible:
        part = money_text(amount) if 0 < amount < debt.amount else None
        return [RepayFacility(obligation=debt.id, account=account.id, amount=part)]
    way = MeetMarginCall if debt.type == "margin_call" else SettlePayable
    return [way(obligation=debt.id, account=account.id)]


def _deliver(call: Obligation, lot: Lot, amount: Cents) -> list[Action]:
    return [MeetMarginCall(obligation=call.id, lot=lot.id)]
