"""The morning's open matters, each with its terms and the routes that could meet it."""

from collections.abc import Iterable, Iterator, Sequence

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import money_words, rate_words, spaced
from engine.funding.actions.payments import action_that_pays
from engine.funding.documents import (
    Account,
    FundingQuote,
    Limit,
    Lot,
    Obligation,
    Quote,
    ReliefQuote,
    Request,
    SaleQuote,
    SettlingQuote,
)
from engine.funding.finance import board, buffer, cash, market, obligations
from screens.domains.funding import routes
from screens.domains.funding.cash_ladder import held_by_tonight, shortfalls, standing_words
from screens.domains.lens import Due, Matter, Route, Start
from screens.domains.run_facts import RunFacts
from screens.rows.cues import Cue
from screens.widgets.text import short_date


def matters(run: RunFacts, dues: Sequence[Due]) -> list[Matter]:
    """Cash is a matter too. It stands just before the first cutoff that it is short for, or else last."""
    book, found = run.book, [matter(run, each.document) for each in dues]
    placed = {route.document for each in found for route in each.routes if isinstance(route.document, Quote)}
    spare = [each for each in run.on_desk if isinstance(each, Quote) and each not in placed and not each.closed]
    lines = [each for each in spare if isinstance(each, SettlingQuote) and not isinstance(each, FundingQuote)]
    ways = _quoted(run, None, lines)
    payers = cash.paying_accounts(book, book.today)
    senders = (each for each in book.live(Account) if held_by_tonight(book, each) and payers not in ([], [each]))
    ways += (routes.transfer_route(book, each) for each in senders)
    if line := buffer.central_bank(book):
        ways += (routes.lodging_route(book, line, each) for each in book.live(Lot) if buffer.own_free_face(book, each))
    # The draft is left out here, so that the board does not reorder itself under the cursor.
    short = shortfalls(run, drafted=False)
    place = sum(each.at < short[0].at for each in dues) if short else len(found)
    found.insert(place, Matter(Cue.CASH, standing_words(run), ways))
    others = _quoted(run, None, (each for each in spare if isinstance(each, ReliefQuote)))
    return found + [Matter(Cue.OTHER_QUOTES, "", others)] * bool(others)


def matter(run: RunFacts, document: Document) -> Matter:
    book = run.book
    if isinstance(document, Request):
        return Matter(document, _terms(book, document), _quoted(run, document, board.routes(book, document)))
    if isinstance(document, Obligation):
        paying = Start(action_that_pays(document), document, {})
        is_fixed = document.due.day > book.today and not obligations.may_be_repaid_early(book, document)
        terms = book.bank.money(document.amount) + ", fixed term" * is_fixed
        return Matter(document, terms, _ways_to_pay(book, document), paying)
    return Matter(document, "", list(_ways_to_cure(run, document)) if isinstance(document, Limit) else [])


def _quoted(run: RunFacts, matter: Document | None, papers: Iterable[Document]) -> list[Route]:
    return [route for each in papers if isinstance(each, Quote) for route in routes.quote_routes(run, matter, each)]


def _terms(book: Book, request: Request) -> str:
    opens = [f"signs from {short_date(request.opens)}"] * (request.opens > book.today)
    classed = f" as {request.classification}" if request.classification else ""
    size = f"{request.currency} {money_words(request.amount)}, {request.years}y"
    limit = f"up to {rate_words(request.price_limit)}"
    return spaced(", ".join([*opens, size, limit, f"{' or '.join(request.forms)}{classed}"]))


def _ways_to_pay(book: Book, bill: Obligation) -> list[Route]:
    """None are listed where there is no choice, and the bill's own row pays it."""
    sources: list[Account | Lot] = [*cash.paying_accounts(book, book.today)]
    if bill.type == "margin_call":
        held = (each for each in book.live(Lot) if each.state == "held" and each.under == bill.under)
        sources += [*(each for each in book.live(Lot) if market.is_free(book, each)), *held]
    elif len(sources) < 2:
        return []
    return [routes.payment_route(bill, each) for each in sources]


def _ways_to_cure(run: RunFacts, limit: Limit) -> Iterator[Route]:
    """A limit on liquidity has none of its own, since the routes to cash serve it."""
    if limit.measure == "wrong_way_collateral":
        yield from (routes.exchange_route(limit, each) for each in run.book.live(Lot) if each.state == "held")
    elif limit.measure in ("headroom", "exposure"):
        kinds = (ReliefQuote, SaleQuote) if limit.measure == "headroom" else ReliefQuote
        quotes = (each for each in run.on_desk if isinstance(each, kinds) and not each.closed)
        yield from _quoted(run, limit, quotes)
