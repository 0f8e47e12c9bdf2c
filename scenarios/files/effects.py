"""Whether a day's event can do anything, however the desk plays. `desk check` warns of one that cannot."""

from collections.abc import Iterator, Sequence

from engine.core.book import Book
from engine.core.book.draw import Amendment, Script, amendments_in, arrivals_in, changes_to
from engine.core.values import Day, Moment, date_words
from engine.funding.day.booked_deals import DealNews
from engine.funding.documents import Flow, FundingQuote, Quote, Request
from engine.funding.finance import board
from scenarios.files.source import Place

# By day and by kind of event, where each was written.
Places = dict[tuple[int, str], list[Place]]


def effects(days: Sequence[Script], places: Places, book: Book) -> Iterator[tuple[Place, str | None]]:
    """Each amendment and deal event, with why it has no effect, or None if it may have one. `book` starts empty."""
    # Each financing that the desk could have booked so far, with the day on which its money lands.
    bookable: list[tuple[Request, FundingQuote, Day]] = []
    for day, script in enumerate(days, 1):
        book.move_to(Day(script["date"]).opening)
        for place, event in zip(places.get((day, "deals"), ()), DealNews.of(script), strict=False):
            yield place, _idle_deal(event, bookable, book.today)
            if event.settles:
                bookable += [
                    (request, quote, Moment(event.settles).day)
                    for request, quote, _ in bookable
                    if event.names(request, quote)
                ]
        for document in arrivals_in(script, book.kinds):
            book.hold(document)
        for place, amendment in zip(places.get((day, "amend"), ()), amendments_in(script), strict=False):
            yield place, _idle_amendment(book, amendment)
            book.hold(book[amendment.id].next_version(amendment.fields, book.today, amends=False))
        if any("deals" in later for later in days[day:]):
            bookable += _bookable(book)


def _bookable(book: Book) -> Iterator[tuple[Request, FundingQuote, Day]]:
    for quote in (each for each in book.live(FundingQuote) if each.status == "firm" and each.expires >= book.clock):
        for request in filter(quote.is_open_to, book.live(Request)):
            yield request, quote, board.arrival(book, quote).day


def _idle_deal(event: DealNews, bookable: Sequence[tuple[Request, FundingQuote, Day]], today: Day) -> str | None:
    landings = [lands for request, quote, lands in bookable if event.names(request, quote)]
    if not landings:
        return "no deal on it can have been booked before that morning"
    if max(landings) < today:
        return f"the money of any deal on it has landed by {date_words(max(landings))}"
    return None


def _idle_amendment(book: Book, amendment: Amendment) -> str | None:
    document, fields = book[amendment.id], amendment.fields
    if document.closed:
        return f"it is {document['status']} by then"
    if isinstance(document, Quote) and max(document.expires, fields.get("expires", "")) < book.clock:
        advice = " To change a deal that was booked on it, use `deals`" * isinstance(document, FundingQuote)
        return f"the quote lapsed on {date_words(document.expires)}.{advice}".removesuffix(".")
    if isinstance(document, Flow) and document.settles < book.clock:
        return f"the flow settled on {date_words(document.settles)}"
    return None if changes_to(document, amendment) else "it gives the values that the document already has"
