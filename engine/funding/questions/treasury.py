"""The figures of a bank's liquidity. Each docstring is the question that the candidate reads."""

from engine.core.book import Book
from engine.core.book.panels import Figure
from engine.core.book.relations import Function
from engine.core.documents import Document
from engine.core.values import PER_CENT, days_between
from engine.funding.documents import (
    Account,
    Commitment,
    Curve,
    Deposit,
    Lot,
    OnCall,
    Position,
    SaleQuote,
    Statement,
    WholesaleQuote,
)
from engine.funding.finance import board, buffer, deposits, market, obligations, ratios
from engine.funding.finance.liquidity_items import Held, Leaving, items
from engine.funding.questions.measures import WORKING, measure


def _liquid(book: Book) -> list[Document]:
    """The accounts and the lots that count in the LCR."""
    return [book[each.source] for each in items(book) if isinstance(each, Held) and each.level != "other"]


def _about_the_bank(book: Book) -> list[Document]:
    """All that may fairly be cited for a ratio. The curves that price the desk's own borrowing are not."""
    return [each for each in book.live(Document) if not isinstance(each, Curve) or each.role in ("ois", "issuer")]


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="250000", withholds=WORKING)
def liquid_assets(book: Book) -> Figure:
    """What is the stock of liquid assets for the LCR: cash, and lots that secure nothing, at market value after
    haircuts and the caps on level 2 (calculator: lcr)? Sources: the accounts, and the lots that count."""
    return Figure(ratios.coverage(book).hqla / 100, _liquid(book), _about_the_bank(book))


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="250000", withholds=WORKING)
def net_outflows(book: Book) -> Figure:
    """What are the net outflows over thirty calendar days for the LCR, with inflows capped at 75% of outflows
    (calculator: lcr)? Sources: every deposit and commitment."""
    return Figure(ratios.coverage(book).net_outflows / 100, book.live(OnCall), _about_the_bank(book))


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="0.5", unit=PER_CENT, withholds="lcr")
def lcr(book: Book) -> Figure:
    """What is the liquidity coverage ratio: liquid assets over thirty days' net outflows (calculator: lcr)? Nil if
    nothing flows out. Sources: the accounts, the lots that count, and every deposit and commitment."""
    sources = [*_liquid(book), *book.live(OnCall)]
    return Figure(100 * (ratios.coverage(book).lcr or 0), sources, _about_the_bank(book))


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="0.5", unit=PER_CENT, withholds="nsfr")
def nsfr(book: Book) -> Figure:
    """What is the net stable funding ratio: available over required stable funding, at carrying values (calculator:
    nsfr)? Nil if none is required. Sources: the statement, and every deposit and position."""
    sources = [book.only(Statement), *book.live(Deposit), *book.live(Position)]
    return Figure(100 * (ratios.stability(book).nsfr or 0), sources, _about_the_bank(book))


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="1", unit="days", withholds="survival_days")
def survival_days(book: Book) -> Figure:
    """With markets shut, for how many calendar days, up to 365, would cash and usable collateral last? Lots count
    after their LCR haircut, or the central bank's if lodged and ready. Debts are paid and not rolled, inflows count
    at their LCR rates, and what is on call runs off evenly at its rate for each thirty days. Sources: the accounts,
    and every deposit and commitment."""
    return Figure(ratios.survival_days(book), [*book.live(Account), *book.live(OnCall)], _about_the_bank(book))


@measure("deposit|commitment", Function.CAPITAL_LIQUIDITY, tolerance="1000")
def run_off(book: Book, source: Deposit | Commitment) -> Figure:
    """How much of this does the LCR expect to go in thirty calendar days: its run-off rate x what has not already
    been called for? Nil if it is fixed for longer. Source: the deposit or commitment."""
    counted = (each for each in items(book) if isinstance(each, Leaving) and each.source == source.id)
    called = [each for each in obligations.owed(book) if deposits.behind(book, each) is source]
    return Figure(ratios.tally(list(counted), book.today).outflows / 100, [source], called)


@measure("lot", Function.ACCOUNTING_CONTROL, tolerance="10000")
def unbooked_loss(book: Book, lot: Lot) -> Figure:
    """By how much is this lot carried above its market value? Negative if below. Source: the lot."""
    also = [book.only(Statement), *market.curves(book, "ois", "issuer", party=lot.issuer)]
    return Figure((lot.carrying - market.market_value(book, lot)) / 100, [lot], also)


@measure("lot sale_quote", Function.ACCOUNTING_CONTROL, tolerance="10000")
def loss_on_sale(book: Book, lot: Lot, bid: SaleQuote) -> Figure:
    """What loss would reach equity if this bid took all that it can of the lot's free face value, at each step's
    price: that part's carrying amount less the cash? Negative for a gain. Sources: the lot and the bid."""
    part = buffer.most_sold(book, lot, bid)
    return Figure((part.carrying - board.sale_cash(part, bid)) / 100, [lot, bid])


@measure("wholesale_quote", Function.CAPITAL_LIQUIDITY, tolerance="100")
def term_premium(book: Book, quote: WholesaleQuote) -> Figure:
    """On one day's whole capacity, how much more does the longest tenor cost than the shortest would if it were
    rolled for as long at today's spread, ACT/360? Sources: the quote and its curve."""
    lines = board.tenor_lines(book, quote)
    shortest, longest = lines[0], lines[-1]
    days = days_between(board.arrival(book, quote).day, board.due_back(book, longest))
    extra = obligations.simple_interest(quote.capacity, longest.rate - shortest.rate, days)
    return Figure(extra / 100, [quote, book[quote.curve]], market.curves(book, "ois"))
