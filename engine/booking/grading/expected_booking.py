"""The correct booking: which offer binds, and the facility and payments that should follow from it."""

from collections.abc import Iterator
from datetime import date, timedelta
from fractions import Fraction
from itertools import chain, count, pairwise, takewhile

from engine.booking.documents import KINDS, Approval, Facility, Offer
from engine.core.book import Book
from engine.core.book.draw import Draw, delivered, empty_book
from engine.core.documents.effects import amend
from engine.core.values import Day, Json, cents, decimal_text, money_text

_ONLY_ON_AN_OFFER = ("application", "issued", "signed", "replaces", "fee_rate")


def opening_book(draw: Draw) -> Book:
    """The documents as the scenario delivers them, before any payments are worked out."""
    script, book = draw["days"][0], empty_book(draw, KINDS)
    book.move_to(Day(script["date"]).opening)
    amendments = [amend(given["id"], given["fields"]) for given in script["amendments"]]
    return book.supposing([*map(delivered, script["documents"]), *amendments])


def binding_offers(book: Book) -> list[Offer]:
    signed = [offer for offer in book.live(Offer) if offer.signed]
    spent = {each.offer for each in book.live(Facility) if each.status == "active"}
    for offer in signed:
        # A signed offer also displaces whatever an unsigned draft before it was to replace.
        while offer.replaces and offer.replaces not in spent:
            offer = book[offer.replaces]
            spent.add(offer.id)
    return [offer for offer in signed if offer.id not in spent]


def covering_approvals(book: Book, offer: Offer) -> list[Approval]:
    return [
        each
        for each in book.live(Approval)
        if (each.offer, each.decision) == (offer.id, "approved")
        and each.valid_until >= book.today
        and each.limit >= offer.limit
    ]


def facility_for(offer: Offer) -> Json:
    terms = {name: value for name, value in offer.fields.items() if name not in _ONLY_ON_AN_OFFER}
    return terms | {"offer": offer.id, "fee": money_text(round(offer.limit * offer.fee_rate))}


def payments_for(terms: Json, book: Book) -> Iterator[Json]:
    """Work out each payment from its number alone. The loan system uses a running balance, so each checks the other."""
    if "drawn" not in terms:
        return
    dates = _period_ends(terms)
    drawn, last = cents(terms["drawn"]), len(dates) - 2
    part = 0 if terms["repayment"] == "bullet" else drawn // (last + 1)
    for number, (start, end) in enumerate(pairwise(dates)):
        balance, days = drawn - number * part, _days(start, end, terms["day_count"])
        year = int(terms["day_count"][-3:])
        rate = Fraction(terms["rate"])
        if "margin" in terms and "review_date" in terms and str(start) >= terms["review_date"]:
            rate = Fraction(book[terms["base_rate"]]["projected"]) + Fraction(terms["margin"])
        unused = cents(terms["limit"]) - (drawn if terms["product"] == "term_loan" else balance)
        yield {
            "start": str(start),
            "end": str(end),
            "due": _payable_on(end, book.calendar.holidays),
            "days": days,
            "balance": money_text(balance),
            "rate": decimal_text(rate),
            "interest": money_text(round(rate * balance * days / year)),
            "fee": money_text(round(Fraction(terms["commitment_fee"]) * unused * days / year)),
            "principal": money_text(balance if number == last else part),
        }


def _period_ends(terms: Json) -> list[date]:
    """The start, then the end of each period."""
    start, maturity = date.fromisoformat(terms["start"]), date.fromisoformat(terms["maturity"])
    step = {"monthly": 1, "quarterly": 3, "half_yearly": 6}[terms["frequency"]]
    dates = [start]
    while dates[-1] < maturity:
        years, month = divmod(start.month + step * len(dates), 12)
        month_end = date(start.year + years, month + 1, 1) - timedelta(days=1)
        dates.append(min(month_end.replace(day=min(start.day, month_end.day)), maturity))
    return dates


def _payable_on(end: date, holidays: frozenset[str]) -> str:
    onwards = takewhile(lambda day: day.month == end.month, (end + timedelta(days) for days in count()))
    backwards = (end - timedelta(days) for days in count(1))
    return next(str(day) for day in chain(onwards, backwards) if day.weekday() < 5 and str(day) not in holidays)


def _days(start: date, end: date, day_count: str) -> int:
    if day_count != "30/360":
        return end.toordinal() - start.toordinal()
    months = 12 * (end.year - start.year) + end.month - start.month
    return 30 * months + (min(end.day, 30) if start.day >= 30 else end.day) - min(start.day, 30)
