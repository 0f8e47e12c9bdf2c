"""Collateral: what it counts for under an agreement, what it counts for in capital, and what is due to move."""

from collections.abc import Iterator, Sequence

from engine.core.book import Book
from engine.core.documents import Effect, Ref
from engine.core.values import Cents, Day, divided, rounded
from engine.funding.documents import CollateralAgreement, Flow, Lot, NettingSet, Obligation, Party
from engine.funding.finance import market, netting
from engine.pricing.haircuts import lent_haircut, supervisory_haircut
from engine.pricing.margin import margin_call

DERIVATIVE_HOLDING_DAYS = 10
REPO_HOLDING_DAYS = 5
ILLIQUID_HOLDING_DAYS = 20


def agreement_on(book: Book, netting_set: Ref[NettingSet]) -> CollateralAgreement | None:
    return next((each for each in book.live(CollateralAgreement) if each.netting_set == netting_set), None)


def agreement_behind(book: Book, secured: Lot | Obligation) -> CollateralAgreement | None:
    """The agreement that a lot is held or posted under, or that a margin call arises from."""
    found = book.documents.get(secured.under or "")
    return found if isinstance(found, CollateralAgreement) else None


def lots_under(book: Book, agreement: CollateralAgreement) -> list[Lot]:
    """The lots held or posted. One that is only offered has not moved."""
    return [lot for lot in book.live(Lot) if lot.under == agreement.id and lot.state != "offered"]


def posted_lots(book: Book, agreement: CollateralAgreement) -> list[Lot]:
    return [lot for lot in lots_under(book, agreement) if market.is_ours(book, lot)]


def wrong_way_lots(book: Book) -> list[Lot]:
    """Collateral that the bank holds and that its own poster, or a related company, issued."""
    return [
        lot
        for agreement in book.live(CollateralAgreement)
        for lot in lots_under(book, agreement)
        if market.related(book, lot.issuer, agreement.counterparty) and not market.is_ours(book, lot)
    ]


def returned(lot: Lot) -> Effect:
    """Collateral goes back to its owner: ours comes free, and theirs leaves the desk."""
    if lot.state == "posted":
        return lot.change(Lot.state.to("free"), Lot.under.to(None))
    return lot.change(Lot.state.to("elsewhere"), Lot.under.to(None), Lot.status.to("closed"))


def contract_value(book: Book, lot: Lot, agreement: CollateralAgreement) -> Cents:
    """What a lot counts for under the agreement's own haircut."""
    cut, whole = agreement.haircut.as_integer_ratio()
    return divided(market.market_value(book, lot) * (whole - cut), whole)


def lot_terms(book: Book, lot: Lot) -> tuple[str, str, float]:
    """What the supervisory haircut table looks up: asset class, rating and years to run."""
    return lot.asset_class, lot.rating, market.years_to(book, lot.maturity or book.today)


def margin_period(book: Book, agreement: CollateralAgreement) -> int:
    """The business days that closing out would take (CRE52.50, 52.51)."""
    slow = any(swap.hard_to_replace for swap in market.swaps_in(book, agreement.netting_set)) or any(
        lot.illiquid for lot in lots_under(book, agreement)
    )
    return ILLIQUID_HOLDING_DAYS if slow else DERIVATIVE_HOLDING_DAYS


def repo_period(book: Book, lots: Sequence[Lot], start: Day, end: Day) -> int:
    """The days that a repo's haircuts are scaled to: N + T - 1 of CRE22.57-59, where N is the whole term."""
    term, day = 1, book.calendar.add(start, 1)
    while day < end:
        term, day = term + 1, book.calendar.add(day, 1)
    return term + (ILLIQUID_HOLDING_DAYS if any(lot.illiquid for lot in lots) else REPO_HOLDING_DAYS) - 1


def capital_value(book: Book, lot: Lot, poster: Ref[Party], holding_days: int = DERIVATIVE_HOLDING_DAYS) -> float:
    """What a lot received takes off exposure. The poster's own paper takes off nothing."""
    haircut = supervisory_haircut(
        *lot_terms(book, lot), holding_days, own_issue=market.related(book, lot.issuer, poster)
    )
    return 0.0 if haircut is None else market.market_value(book, lot) / 100 * (1 - haircut)


def value_at_stake(book: Book, lot: Lot) -> Cents:
    """What losing a lot would cost. A fall in the price of one that is carried at cost has not reached equity."""
    value = market.market_value(book, lot)
    return max(value, lot.carrying) if lot.recognised else value


def grossed_up(book: Book, lot: Lot, holding_days: int) -> float:
    """What a lot lent or posted adds to exposure."""
    return value_at_stake(book, lot) / 100 * (1 + lent_haircut(*lot_terms(book, lot), holding_days))


def held_for_capital(book: Book, agreement: CollateralAgreement) -> float:
    total, days = agreement.cash_held / 100, margin_period(book, agreement)
    for lot in lots_under(book, agreement):
        if market.is_ours(book, lot):
            total -= grossed_up(book, lot, days)
        else:
            total += capital_value(book, lot, agreement.counterparty, days)
    return total


def _cash_held(book: Book, agreement: CollateralAgreement) -> Cents:
    """Negative if the bank has posted. Transfers that are on their way count as made."""
    coming = (each for each in book.live(Flow) if each.purpose == "margin" and agreement.id in each.about)
    going = (each for each in book.live(Obligation) if each.type == "margin_call" and each.under == agreement.id)
    return agreement.cash_held + sum(each.amount for each in coming) - sum(each.principal for each in going)


def transfer(book: Book, agreement: CollateralAgreement, posted: Sequence[Lot], *, whole_lots: bool = False) -> Cents:
    """What the agreement would move today, with these of our lots posted. It is positive if the bank receives it.

    Rounding applies neither to whole lots nor to the return of all that we have posted, or it would strand some.
    """
    theirs = (lot for lot in lots_under(book, agreement) if not market.is_ours(book, lot))
    held = _cash_held(book, agreement) + sum(contract_value(book, lot, agreement) for lot in theirs)
    held -= sum(contract_value(book, lot, agreement) for lot in posted)
    fixed = netting.unpaid(book)
    swaps = [
        each for each in netting.swaps_at_risk(book, fixed) if netting.home_of(book, each) == agreement.netting_set
    ]
    if not swaps:
        return -held  # With nothing left to secure it all goes back, however little it is.
    value = rounded(sum(netting.mark_of(book, swap) for swap in swaps) * 100) + sum(fixed[swap.id] for swap in swaps)
    all_comes_back = held < 0 and abs(value) <= agreement.threshold
    rounding = 0 if whole_lots or all_comes_back else agreement.rounding
    return margin_call(value, held, agreement.threshold, agreement.minimum_transfer, rounding)


def spare_lots(book: Book, agreement: CollateralAgreement) -> Iterator[Lot]:
    """Our posted lots that the agreement can do without, all together."""
    posted = posted_lots(book, agreement)
    spare = transfer(book, agreement, posted, whole_lots=True) if posted else 0
    for lot in posted:
        if lot.state == "posted" and 0 < (value := contract_value(book, lot, agreement)) <= spare:
            spare -= value
            yield lot


def call_due(book: Book, agreement: CollateralAgreement) -> Cents:
    """Today's transfer of cash. A lot that we have posted covers what we owe, but its excess never becomes cash."""
    posted = posted_lots(book, agreement)
    due = transfer(book, agreement, posted)
    if due > 0 and posted:
        return min(due, max(0, -_cash_held(book, agreement), transfer(book, agreement, [])))
    return due
