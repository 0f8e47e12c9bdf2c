"""Each open request's quotes as a table. It gives their figures, and never says which one to take."""

from engine.core.values import money_words, rate_words, spaced
from engine.core.values.numbers import odds_words
from engine.funding.documents import FundingQuote, Request
from engine.funding.finance import board, lenders
from engine.funding.teaching.coaching.deciding import letters_on
from screens.domains.lens import Cell, QuoteLine, QuoteTable
from screens.domains.run_facts import RunFacts
from screens.widgets.text import short_date, short_money

_HEADINGS = ("Quote", "Form", "Spread", "Fee", "All-in", "Left", "Lands", "Expires")
_PRICE_QUESTIONS = ("all_in_price", "yearly_cost")
# Shortened, so that every column fits 80 cells.
_FORMS = {"private_placement": "placement", "debt_assumption": "assumption", "sale_and_swap": "sale, swap"}


def comparisons(run: RunFacts) -> list[QuoteTable]:
    """The soonest deadline first."""
    requests = sorted(run.book.live(Request), key=lambda each: (each.deadline, each.id))
    return [
        QuoteTable(each, _terms(each), _HEADINGS, [_offer(run, each, quote) for quote in board.routes(run.book, each)])
        for each in requests
    ]


def price_is_asked(run: RunFacts, quote: FundingQuote) -> bool:
    return any(each.ask in _PRICE_QUESTIONS and quote.id in each.about for each in run.panels)


def _terms(request: Request) -> str:
    opens = f" It cannot sign before {short_date(request.opens)}." if request.has(Request.opens) else ""
    classed = f", classed as {request.classification}" if request.classification else ""
    return spaced(
        f"Needs {request.currency} {money_words(request.amount)} by {short_date(request.deadline)}, "
        f"for {request.years} years, at no more than {rate_words(request.price_limit)} all in. "
        f"Accepts {' or '.join(request.forms)}{classed}.{opens}"
    )


def _offer(run: RunFacts, request: Request, quote: FundingQuote) -> QuoteLine:
    price, lands, asked = board.all_in(request, quote), board.arrival(run.book, quote), price_is_asked(run, quote)
    form, firm = _FORMS.get(quote.form, spaced(quote.form)), quote.status == "firm"
    cells = (
        Cell(quote.id, f"{quote.id:>12}"),
        Cell(form, form),
        Cell(rate_words(quote.spread), quote.spread),
        Cell(rate_words(quote.fee), quote.fee),
        Cell("asked", None) if asked else Cell(rate_words(round(price, 5)), price),
        Cell(short_money(quote.remaining).replace(".0m", "m"), quote.converted(quote.remaining)),
        Cell(short_date(lands), lands),
        Cell(short_date(quote.expires.day), quote.expires) if firm else Cell(spaced(quote.status), None),
    )
    lender, book = run.book[quote.lender], run.book
    group, place = f" ({lender.group} group)" if lender.group else "", f" in {quote.place}" if quote.place else ""
    papers = [
        each.id for each in (*letters_on(book, quote), *board.closures(book, quote), *lenders.limits_on(book, quote))
    ]
    note = (
        f"{lender.title}{group} lends {quote.currency}, classed as {spaced(quote.classification)}. "
        f"It settles {quote.settlement}{place}, and lapses on {short_date(quote.expires)}."
    )
    note += f" An enquiry makes it firm {odds_words(quote.firms)} of the time." * quote.may_firm
    note += f" See also {', '.join(papers)}." * bool(papers) + " A question asks for its price today." * asked
    return QuoteLine(quote, cells, note, quote.may_firm)
