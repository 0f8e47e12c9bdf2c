"""The calculator's inputs, filled in from the document in view. A figure that a question asks for is left blank."""

from collections.abc import Iterator
from fractions import Fraction

from engine.core.documents import Document
from engine.core.values import Json, money_words, rate_words, rounded
from engine.funding.documents import (
    FundingQuote,
    Lot,
    NettingSet,
    OffsetQuote,
    ProtectionQuote,
    Request,
    SaleQuote,
    SettlingQuote,
    ShortTermLine,
    Swap,
)
from engine.funding.finance import board, collateral, market, reserves
from engine.funding.finance.exposure import SetExposure, exposures
from engine.funding.questions import MEASURES
from screens.domains.funding.routes import price_is_asked
from screens.domains.lens import FilledInputs
from screens.domains.run_facts import RunFacts

Found = Iterator[tuple[str, FilledInputs]]


def inputs_from(run: RunFacts, document: Document) -> Found:
    """Each calculation that the document has inputs for."""
    book = run.book
    match document:
        case Swap():
            yield from _swap(run, document)
        case NettingSet():
            for swap in market.swaps_in(book, market.surviving_set(book, document.id).id)[:1]:
                yield from ((kind, each) for kind, each in _swap(run, swap) if kind != "locked_spread_value")
        case OffsetQuote():
            yield from _swap(run, book[document.swap])
        case Lot():
            yield from _lot(run, document)
        case SaleQuote():
            yield from _lot(run, book[document.lot])
        case ShortTermLine():
            dates = {"start_date": board.arrival(book, document).day, "end_date": board.due_back(book, document)}
            yield "simple_interest", _filled([document], rate=rate_words(document.rate), **dates)
        case ProtectionQuote():
            years, sized = str(document.years), money_words(document.notional)
            terms = {"amount": sized, "protection_years": years, "original_years": years}
            yield "maturity_mismatch", _filled([document], **terms)
        case FundingQuote():
            requests = [each for each in book.live(Request) if document.is_open_to(each)]
            if len(requests) == 1 and not price_is_asked(run, document):
                price = f"{rate_words(document.spread)} + {rate_words(document.fee)} / {requests[0].years}"
                yield "arithmetic", _filled([document, *requests], sum=price)
    if isinstance(document, SettlingQuote):
        yield "settlement", _settlement(run, document)


def _settlement(run: RunFacts, quote: SettlingQuote) -> FilledInputs:
    book = run.book
    closed = [each.closed_on for each in board.closures(book, quote)]
    holidays = sorted(each for each in book.calendar.holidays if each >= book.today)
    return _filled([quote], trade_date=book.today, settlement=quote.settlement, closed_on=closed, holidays=holidays)


def _filled(sources: list[Document], **values: object) -> FilledInputs:
    return FilledInputs({name: each for name, each in values.items() if each}, tuple(each.id for each in sources))


def _money(amount: float) -> str:
    return money_words(rounded(amount * 100)) if abs(amount) >= 10**6 else f"{amount:.2f}"


def _years(years: float) -> str:
    return f"{years:.6f}".rstrip("0").rstrip(".")


def _rate(rate: float | Fraction) -> str:
    return rate_words(round(Fraction(rate), 10))


def _swap(run: RunFacts, swap: Swap) -> Found:
    book = run.book
    curves, locked = market.curves(book, "ois", "replacement"), market.locked_spread(book, swap)
    yield (
        "locked_spread_value",
        _filled(
            [swap, *curves],
            notional=money_words(rounded(locked.notional * 100)),
            spread=_rate(locked.market_spread - locked.own_spread),
            rate=_rate(locked.rate),
            years=_years(locked.years),
        ),
    )
    valued = not any("swap_values" in MEASURES[each].withholds for each in run.figures_asked)
    for found in (each for each in exposures(book) if swap in each.swaps):
        if found.trades:
            yield "saccr", _saccr(found, valued=valued)
        for terms in (
            each.terms for each in reserves.expected_losses(book, exposures(book)) if each.name == found.name
        ):
            yield (
                "credit_reserve",
                _filled(
                    [*found.swaps, *market.curves(book, "provider_cds", party=swap.provider)],
                    value=valued and _money(terms.value),
                    years=_years(terms.years),
                    rate=_rate(terms.ois),
                    cds_spread=_rate(terms.cds_spread),
                    recovery=_rate(terms.recovery),
                    cap=valued and terms.cap is not None and _money(terms.cap),
                    protection=[{"notional": _money(size), "years": _years(years)} for size, years in terms.protection],
                ),
            )


def _saccr(found: SetExposure, *, valued: bool) -> FilledInputs:
    trades: list[Json] = [
        {
            "asset_class": each.asset_class,
            "notional": _money(each.notional),
            "end_years": _years(each.end_years),
            "maturity_years": _years(each.maturity_years),
            "delta": f"{each.delta:g}",
            **({"mtm": _money(each.mtm)} if valued else {}),
            "reference": each.reference,
            "rating": each.rating,
        }
        for each in found.trades.values()
    ]
    margin = found.margin and {
        "threshold": _money(found.margin.threshold),
        "mta": _money(found.margin.mta),
        "mpor_days": str(found.margin.mpor_days),
    }
    sources: list[Document] = [*found.swaps, *([found.agreement] if found.agreement else [])]
    return _filled(sources, trades=trades, collateral=found.collateral and _money(found.collateral), margin=margin)


def _lot(run: RunFacts, lot: Lot) -> Found:
    book = run.book
    asset_class, rating, years = collateral.lot_terms(book, lot)
    if lot.price is None:
        curves = market.curves(book, "ois", "issuer", party=lot.issuer)
        rate = _rate(market.note_yield(book, lot).rate)
        yield "note_price", _filled([lot, *curves], coupon=_rate(lot.coupon), rate=rate, years=_years(years))
    yield "haircut", _filled([lot], asset_class=asset_class, rating=rating, years=_years(years))
