"""Whether an event or a risk can do anything, however the desk plays. `desk check` names one that cannot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.book import Book
from engine.core.book.draw import Amendment, Draw, amendments_in, arrivals_in, as_drawn, changes_to, drawn_documents
from engine.core.values import Day, Moment, date_words, exact
from engine.funding.day.booked_deals import DealNews
from engine.funding.documents import Flow, FundingQuote, Memo, Party, Quote, Request, Risk
from engine.funding.finance import board
from scenarios.files.source import Place

# Where each event was written: by its day or the id of its risk, and by its key.
Places = dict[tuple[int | str, str], list[Place]]
# A financing that the desk could have booked, with the day on which its money lands.
Bookable = tuple[Request, FundingQuote, Day]


class Reach(NamedTuple):
    """What one amendment, deal event or risk can do on one draw."""

    place: Place
    # Why it has no effect, or None if it may have one.
    why_idle: str | None
    is_risk: bool = False


def effects(drawn: Draw, places: Places, book: Book) -> Iterator[Reach]:
    """`book` starts empty. It takes no risk's amendments, so the result does not depend on the draw's luck."""
    bookable: list[Bookable] = []
    risks: dict[str, Risk] = {each.id: each for each in drawn_documents(drawn, Risk)}
    # What a risk may have changed is in no known state, so any other amendment of it may have an effect.
    risks_amending = Counter(
        name for risk in risks.values() for name in {each["id"] for each in risk.brings["amendments"]}
    )
    has_deals = any(places[key] for key in places if key[1] == "deals")
    acting: dict[str, bool] = {}
    for day, script in enumerate(drawn["days"], 1):
        book.move_to(Day(script["date"]).opening)
        settled = [risks[name] for name in script.get("outcomes", {})]
        yield from _deals(DealNews.of(script), places.get((day, "deals"), ()), bookable, book.today)
        unsent = (as_drawn(each, book.kinds) for risk in settled for each in risk.brings["documents"])
        for document in (*arrivals_in(script, book.kinds), *unsent):
            book.hold(document)
        for place, amendment in zip(places.get((day, "amend"), ()), amendments_in(script), strict=False):
            yield Reach(place, None if risks_amending[amendment.id] else _idle_amendment(book, amendment))
            book.hold(book[amendment.id].next_version(amendment.fields, book.today, amends=False))
        for risk in settled:
            news = [DealNews(**each) for each in risk.brings["deals"]]
            events = list(_deals(news, places[risk.id, "deals"], bookable, book.today))
            for place, each in zip(places[risk.id, "amend"], risk.brings["amendments"], strict=True):
                amendment = Amendment(each["id"], each["fields"])
                events.append(
                    Reach(place, None if risks_amending[amendment.id] > 1 else _idle_amendment(book, amendment))
                )
            yield from events
            papers = any(each["kind"] not in (Party.kind, Memo.kind) for each in risk.brings["documents"])
            acting[risk.id] = papers or any(each.why_idle is None for each in events)
        if has_deals:
            bookable += _bookable(book)
    # Latest first, so that a risk is looked at after every risk that depends on it.
    foretelling = set[str]()
    for risk in (risks[name] for name in reversed(acting)):
        if not (why := _idle_risk(risk, acts=acting[risk.id] or risk.id in foretelling)):
            foretelling.update(risk.parents)
        yield Reach(places[risk.id, "risk"][0], why, is_risk=True)


def _idle_risk(risk: Risk, *, acts: bool) -> str | None:
    if not (risk.odds or any(map(exact, (risk.given or {}).values()))):
        return "its odds are 0%"
    if acts:
        return None
    if risk.brings["amendments"] or risk.brings["deals"]:
        return "nothing in its `then` can change anything on its day"
    return "it changes no paper and no other risk's odds. Give its `then` some documents, amend or deals"


def _deals(news: Sequence[DealNews], places: Sequence[Place], bookable: list[Bookable], today: Day) -> Iterator[Reach]:
    """A deal that an event delays is added to `bookable` with its new day."""
    for place, event in zip(places, news, strict=False):
        yield Reach(place, _idle_deal(event, bookable, today))
        if event.settles:
            lands = Moment(event.settles).day
            bookable += [(request, quote, lands) for request, quote, _ in bookable if event.names(request, quote)]


def _bookable(book: Book) -> Iterator[Bookable]:
    quotes = (each for each in book.live(FundingQuote) if each.status == "firm" or each.may_firm)
    for quote in (each for each in quotes if each.expires >= book.clock):
        for request in filter(quote.is_open_to, book.live(Request)):
            yield request, quote, board.arrival(book, quote).day


def _idle_deal(event: DealNews, bookable: Sequence[Bookable], today: Day) -> str | None:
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
