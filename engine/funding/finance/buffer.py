"""The liquid buffer: each lot's level, and how much of it is free, lodged with the central bank or pledged."""

from collections.abc import Iterable

from engine.core.book import Book
from engine.core.documents import Document, Effect, Ref
from engine.core.values import Cents, Day
from engine.funding.documents import CentralBankQuote, Flow, Lot, Obligation, RepoQuote, SaleQuote
from engine.funding.documents.records import Level
from engine.funding.finance import collateral, market
from engine.pricing.weights import rating_band

# The purpose of a flow that brings lodged collateral into use.
LODGING = "lodging"
# By asset class and band of rating (LCR30.41-45). A securitisation counts only if its lot says so.
_LEVELS: dict[tuple[str, str], Level] = {
    ("sovereign", "AA"): "level1",
    ("sovereign", "A"): "level2a",
    ("sovereign", "BBB"): "level2b",
    ("corporate", "AA"): "level2a",
    ("corporate", "A"): "level2b",
    ("corporate", "BBB"): "level2b",
}


def level_of(book: Book, lot: Lot) -> Level:
    if lot.level:
        return lot.level
    if lot.illiquid or book[lot.issuer].type == "bank":
        return "other"
    if lot.asset_class == "main_index_equity":
        return "level2b"
    return _LEVELS.get((lot.asset_class, rating_band(lot.rating)), "other")


def own_free_face(book: Book, lot: Lot) -> Cents:
    """What the desk could sell, pledge or lodge of it today."""
    return lot.free_face if market.is_ours(book, lot) and not lot.closed and not lot.under else 0


def central_bank(book: Book) -> CentralBankQuote | None:
    """Its line, if that is open today."""
    lines = book.live(CentralBankQuote)
    return next((each for each in lines if each.status == "firm" and book.today <= each.expires.day), None)


def is_with_central_bank(book: Book, repo: Obligation) -> bool:
    return isinstance(book.documents.get(repo.under or ""), CentralBankQuote)


def pledging(lots: Iterable[Lot], face: Cents | None, repo: Ref[Obligation], line: Document | None) -> list[Effect]:
    """What a repo on a line does to its lots: to so much of each, or to the whole."""
    if face is None:
        return [each.change(Lot.state.to("pledged"), Lot.pledged_for.to(repo)) for each in lots]
    if isinstance(line, CentralBankQuote):  # It lends against what is lodged with it already.
        return []
    return [each.with_parts(pledged=face) for each in lots]


def pledged_for(book: Book, repo: Obligation) -> list[Lot]:
    """The lots, or the part of one, that secure a repo."""
    return [book[each] if repo.face is None else book[each].part(repo.face) for each in repo.lots]


def lodgings(book: Book, lot: Lot) -> list[Flow]:
    """Those that the central bank has yet to accept."""
    return [each for each in book.live(Flow) if each.purpose == LODGING and lot.id in each.about]


def borrowed_against(book: Book, lot: Lot) -> Cents:
    """The lodged face value that secures the central bank's loans."""
    repos = (each for each in book.live(Obligation) if lot.id in each.lots and is_with_central_bank(book, each))
    return sum(each.face or 0 for each in repos) if lot.lodged else 0


def ready(book: Book, lot: Lot, day: Day) -> Cents:
    """The lodged face value that could be borrowed against on a day, if nothing else changed."""
    if not lot.lodged:
        return 0
    waiting = sum(each.amount for each in lodgings(book, lot) if each.settles.day > day)
    return lot.lodged - waiting - borrowed_against(book, lot)


def can_be_redeemed(book: Book, lot: Lot) -> bool:
    """None of it secures anything. What is only lodged does not."""
    is_only_lodged = lot.state == "split" and not (lot.pledged or borrowed_against(book, lot))
    return lot.recognised and (market.is_free(book, lot) or (is_only_lodged and not lot.closed))


def is_at_our_disposal(book: Book, lot: Lot) -> bool:
    """It is our own, or collateral that its agreement lets us use again."""
    agreement = collateral.agreement_behind(book, lot)
    return market.is_ours(book, lot) or (agreement is not None and agreement.reuse)


def takes_part(book: Book, line: RepoQuote, lot: Lot) -> bool:
    """Collateral that others have posted always goes whole."""
    return line.parts and market.is_ours(book, lot)


def available_to(book: Book, line: RepoQuote, lot: Lot, day: Day) -> Cents:
    """The face value that a lender who takes parts could be given on a day, if nothing else changed."""
    return ready(book, lot, day) if isinstance(line, CentralBankQuote) else own_free_face(book, lot)


def most_sold(book: Book, lot: Lot, bid: SaleQuote) -> Lot:
    """As much of a lot as is free and within the bid's size."""
    return lot.part(min(own_free_face(book, lot), bid.remaining) if bid.lot == lot.id else 0)
