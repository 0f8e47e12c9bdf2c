"""Is the buffer there when it is needed, can a maturity be rolled, and are the ratios kept?"""

from engine.core.book import Book
from engine.core.book.relations import Finding, Function, all_of, any_of, compare
from engine.funding.documents import CentralBankQuote, Limit, Lot, Obligation, Risk, WholesaleQuote
from engine.funding.finance import board, buffer, limits
from engine.funding.relations.registry import relation
from engine.funding.relations.resources import quote_executable


@relation(
    "lot",
    Function.CAPITAL_LIQUIDITY,
    blocks_on=None,
    takes={"lot": "level asset_class rating illiquid issuer state face pledged lodged title_holder", "party": "type"},
)
def liquid_asset(book: Book, lot: Lot) -> Finding:
    """Some of it counts in the LCR: it has a level, and secures nothing. Cite its state, and its level or else its
    asset_class."""
    counts = compare(buffer.level_of(book, lot) != "other", lot.cite(Lot.level) or lot.cite(Lot.asset_class))
    unused = lot.free_face + lot.lodged - buffer.borrowed_against(book, lot)
    return all_of(counts, compare(unused > 0 and buffer.is_at_our_disposal(book, lot), lot.cite(Lot.state)))


@relation(
    "lot central_bank_quote obligation",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "lot": "state lodged face pledged asset_class issuer title_holder",
        "central_bank_quote": "lodging_days settlement haircuts status expires",
        "obligation": "due",
        "flow": "at amount",
    },
)
def lodged_in_time(book: Book, lot: Lot, line: CentralBankQuote, obligation: Obligation) -> Finding:
    """The central bank takes the lot, and some of it is lodged, or could be today, soon enough to bring cash by the
    due time. Cite the haircuts, the due time, and lodged or else lodging_days."""
    last, due = board.last_start(book, line, obligation.due), obligation.cite(Obligation.due)
    takes_it = compare(bool(board.repo_cash(book, lot, line)), line.cite(CentralBankQuote.haircuts))
    if last >= book.today and buffer.ready(book, lot, last):
        return all_of(takes_it, compare(True, lot.cite(Lot.lodged), due))
    if book.calendar.add(book.today, line.lodging_days) > last:
        return all_of(takes_it, compare(False, line.cite(CentralBankQuote.lodging_days), due))
    is_free = buffer.own_free_face(book, lot) > 0
    decided_by = [*line.cite(CentralBankQuote.lodging_days), *due] if is_free else lot.cite(Lot.state)
    return all_of(takes_it, compare(is_free, decided_by))


@relation(
    "obligation wholesale_quote",
    Function.CAPITAL_LIQUIDITY,
    takes={"obligation": "amount due", "wholesale_quote": "status expires capacity settlement", "risk": "odds brings"},
)
def can_roll(book: Book, obligation: Obligation, quote: WholesaleQuote) -> Finding:
    """The market is open, and one day's capacity covers the debt in time. Unresolved while an open risk could change
    the quote by then: cite its odds."""
    in_time = board.last_start(book, quote, obligation.due) >= book.today
    stands = all_of(
        quote_executable(book, quote),
        compare(
            quote.capacity >= obligation.amount, quote.cite(WholesaleQuote.capacity), obligation.cite(Obligation.amount)
        ),
        compare(in_time, obligation.cite(Obligation.due)),
    )
    threats = [
        risk
        for risk in book.live(Risk)
        if risk.known_on <= obligation.due.day and any(each["id"] == quote.id for each in risk.brings["amendments"])
    ]
    return any_of(*(compare(None, each.cite(Risk.odds)) for each in threats)) if threats and stands.holds else stands


@relation(
    "limit",
    Function.CAPITAL_LIQUIDITY,
    blocks_on=None,
    takes={"limit": "measure minimum maximum floor days", "statement": "lcr nsfr survival_days headroom equity"},
)
def limit_kept(book: Book, limit: Limit) -> Finding:
    """The book is within the limit this morning. Cite its bound."""
    return compare(not limits.excess(book, limit), limit.cite(Limit.minimum, Limit.maximum, Limit.floor, Limit.days))
