"""A facility's payments. Nobody enters them: they follow from its terms, and change when those do."""

from collections.abc import Iterator
from fractions import Fraction

from engine.booking.documents import Facility, Payment
from engine.core.book import Blotter, Book
from engine.core.documents import Effect, Ref
from engine.core.documents.effects import change, put
from engine.core.values import Calendar, Day, Json, as_date, decimal_text, money_text, rounded
from engine.pricing.dates import FORWARD, days_30_360

MONTHS_APART = {"monthly": 1, "quarterly": 3, "half_yearly": 6}
DAYS_A_YEAR = {"act/360": 360, "act/365": 365, "30/360": 360}


def payments(book: Book, facility: Facility) -> Iterator[Json]:
    if facility.closed or facility.drawn is None or facility.frequency is None:
        return
    first, maturity = as_date(facility.start), as_date(facility.maturity)
    periods = FORWARD.live_periods(first, maturity, MONTHS_APART[facility.frequency], first)
    balance = facility.drawn
    instalment = balance // len(periods) if facility.repayment == "equal_principal" else 0
    # What a line of credit repays can be drawn again; what a term loan repays cannot.
    revolves = facility.product == "line_of_credit"
    for start, end in periods:
        days = days_30_360(start, end) if facility.day_count == "30/360" else (end - start).days
        years = Fraction(days, DAYS_A_YEAR[facility.day_count])
        rate = _rate_from(book, facility, Day.of(start))
        undrawn = facility.limit - (balance if revolves else facility.drawn)
        principal = balance if end == maturity else instalment
        yield {
            "facility": facility.id,
            "start": start.isoformat(),
            "end": end.isoformat(),
            "due": str(_modified_following(book.calendar, Day.of(end))),
            "days": days,
            "balance": money_text(balance),
            "rate": decimal_text(rate),
            "interest": money_text(rounded(balance * rate * years)),
            "fee": money_text(rounded(undrawn * facility.commitment_fee * years)),
            "principal": money_text(principal),
            "status": "scheduled",
        }
        balance -= principal


def _modified_following(calendar: Calendar, day: Day) -> Day:
    """The first business day from this one, or the last one before it if that would be in the next month."""
    following = calendar.add(day, 0)
    return following if following[:7] == day[:7] else calendar.add(following, -1)


def _rate_from(book: Book, facility: Facility, day: Day) -> Fraction:
    """Only a review resets a floating rate, so one without a review date stays where it opened."""
    if facility.base_rate and day >= (facility.review_date or facility.maturity):
        return book[facility.base_rate].projected + facility.margin
    return facility.opening_rate


def derive(blotter: Blotter, facility_id: Ref[Facility]) -> None:
    """Bring a facility's payments into line with its terms."""
    book = blotter.book
    rows = {f"{facility_id}.P{number:03}": row for number, row in enumerate(payments(book, book[facility_id]), 1)}
    effects: list[Effect] = [
        each.change(Payment.status.to("cancelled"))
        for each in book.live(Payment)
        if each.facility == facility_id and each.id not in rows
    ]
    for number, (name, row) in enumerate(rows.items(), 1):
        if name not in book:
            effects.append(put(name, "payment", f"Payment {number} on {facility_id}", row))
        elif book[name].fields != row:
            effects.append(change(name, **row))
    if effects:
        blotter.write("schedule_derived", f"{facility_id} has {len(rows)} scheduled payments.", effects, [facility_id])
