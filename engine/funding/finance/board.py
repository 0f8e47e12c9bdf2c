"""What the quotes on the board would give: their price, their timing, and the cash that they raise or need."""

from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Fact
from engine.core.values import Calendar, Cents, Day, Moment, as_date, rounded
from engine.funding.documents import (
    CentralBankQuote,
    Closure,
    Curve,
    FundingQuote,
    Lot,
    Protection,
    ProtectionQuote,
    RepoQuote,
    Request,
    SaleQuote,
    SettlingQuote,
    ShortTermLine,
    TenorLine,
    WholesaleQuote,
)
from engine.funding.documents.quotes import TENORS, Tenor
from engine.funding.finance import market
from engine.funding.finance.accruals import months_after

# By tenor, its calendar days and its months. A day on which nothing settles rolls forward.
_TERMS: dict[Tenor, tuple[int, int]] = {"overnight": (1, 0), "1w": (7, 0), "1m": (0, 1), "3m": (0, 3)}


def routes(book: Book, request: Request) -> list[FundingQuote]:
    """The funding quotes that a request may use, in the order of their ids."""
    return sorted((each for each in book.live(FundingQuote) if each.is_open_to(request)), key=lambda quote: quote.id)


def all_in(request: Request, quote: FundingQuote) -> Fraction:
    """The price over OIS: the spread, plus the fee spread evenly over the client's term."""
    return quote.spread + quote.fee / request.years


class OwnCash(NamedTuple):
    """What a financing takes from the desk's account on the trade date."""

    fee: Cents
    # The principal of a relending. Under any other form the lender pays the client.
    lent: Cents


def own_cash(quote: FundingQuote, amount: Cents) -> OwnCash:
    """For an amount in the quote's own currency."""
    principal = quote.converted(amount)
    return OwnCash(rounded(principal * quote.fee) if quote.fee else 0, principal if quote.form == "relending" else 0)


def closures(book: Book, quote: SettlingQuote) -> list[Closure]:
    """The closures still to come in the place where a quote settles."""
    if not isinstance(quote, FundingQuote) or quote.place is None:
        return []
    place = quote.place.casefold()
    return [each for each in book.live(Closure) if each.place.casefold() == place and each.closed_on >= book.today]


def _calendar(book: Book, quote: SettlingQuote) -> Calendar:
    closed = closures(book, quote)
    return Calendar(book.calendar.holidays | {each.closed_on for each in closed}) if closed else book.calendar


def arrival(book: Book, quote: SettlingQuote, agreed: Day | None = None) -> Moment:
    """When the money arrives, if the quote is taken on a day. That is today unless another is given."""
    return _calendar(book, quote).settles(agreed or book.today, quote.settlement)


def arrival_facts(book: Book, quote: FundingQuote) -> list[Fact]:
    """The quote's settlement, and any closure that delays it."""
    lands = arrival(book, quote)
    facts = quote.cite(FundingQuote.settlement)
    if lands != book.calendar.settles(book.today, quote.settlement):
        delaying = (each for each in closures(book, quote) if each.closed_on <= lands.day)
        facts += [fact for each in delaying for fact in each.cite(Closure.closed_on)]
    return facts


def due_back(book: Book, quote: ShortTermLine, agreed: Day | None = None) -> Day:
    """The day on which a borrowing must be repaid."""
    arrives = arrival(book, quote, agreed).day
    if not isinstance(quote, TenorLine):
        return book.calendar.add(arrives, max(1, quote.term_days))
    days, months = _TERMS[quote.tenor]
    return book.calendar.add(Day.of(as_date(months_after(arrives, months)) + timedelta(days)), 0)


def tenor_lines(book: Book, quote: WholesaleQuote) -> list[TenorLine]:
    """A wholesale quote at each tenor that its curve gives today, shortest first."""
    return book.remembered_of(_tenor_lines, quote, Curve.kind)


def _tenor_lines(book: Book, quote: WholesaleQuote) -> list[TenorLine]:
    spreads, ois = book[quote.curve].tenors or {}, market.rate_of(book, "ois")
    terms = ([TenorLine.tenor.to(each), TenorLine.rate.to(ois + spreads[each])] for each in TENORS if each in spreads)
    return [TenorLine(quote.id, quote.title, quote.fields | dict(each), quote.dated, quote.version) for each in terms]


def short_term_lines(book: Book) -> list[ShortTermLine]:
    """Every repo, facility and tenor of wholesale money."""
    return [
        *book.live(ShortTermLine),
        *(line for each in book.live(WholesaleQuote) for line in tenor_lines(book, each)),
    ]


def last_in_time(book: Book, quote: SettlingQuote, deadline: Moment) -> Day:
    """The last morning on which a trade would still settle by a deadline."""
    day, calendar = book.calendar.last_start(quote.settlement, deadline), _calendar(book, quote)
    while calendar.settles(day, quote.settlement) > deadline:
        day = book.calendar.add(day, -1)
    return day


def last_start(book: Book, quote: SettlingQuote, deadline: Moment) -> Day:
    """The last morning on which a quote is still live and would still settle in time."""
    return min(last_in_time(book, quote, deadline), book.calendar.last_morning(quote.expires))


def protection_end(book: Book, cover: Protection | ProtectionQuote) -> Day:
    return cover.end if isinstance(cover, Protection) else months_after(book.today, 12 * cover.years)


def repo_cash(book: Book, lot: Lot, quote: RepoQuote) -> Cents | None:
    """What a lender would advance on a lot, or None if it does not take the lot."""
    haircut = quote.haircuts.get(lot.asset_class)
    if haircut is None or market.related(book, lot.issuer, market.our_entity(book)):
        return None
    return rounded(market.market_value(book, lot) * (1 - haircut))


def sale_cash(lot: Lot, quote: SaleQuote) -> Cents:
    """What the lot, or the part of it that is given, would fetch if it were sold next."""
    return sum(market.at_price(face, price) for face, price in quote.steps(lot.face))


def lodging_fee(line: CentralBankQuote, face: Cents) -> Cents:
    return rounded(face * line.lodging_fee)
