"""The contracts that taking a quote would create. Actions write them; what-ifs only suppose them."""

from collections.abc import Callable
from fractions import Fraction

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.receipts import Effect, change
from engine.core.values import Cents, Json, decimal_text, money_text, rounded
from engine.funding.finance import collateral, ledger, market
from engine.funding.finance.accruals import months_after, period_on
from engine.funding.kinds.terms import MARGIN_TERMS

NewId = Callable[[str], str]


def supposed_id(prefix: str) -> str:
    return f"{prefix}-SUPPOSED"


def all_in(request: Document, quote: Document) -> Fraction:
    """The price over OIS: the spread, plus the fee spread evenly over the client's term."""
    years: int = request["years"]
    return quote.rate("spread") + quote.rate("fee") / years


def arrival(book: Book, quote: Document) -> str:
    return book.calendar.settles(book.today, quote["settlement"])


def remaining(quote: Document) -> Cents:
    return quote.money("capacity") - quote.money("used")


def last_start(book: Book, quote: Document, deadline: str) -> str:
    """The last morning on which a quote is still live and would still settle in time."""
    return min(
        book.calendar.last_start(quote["settlement"], deadline),
        book.calendar.last_start("T+0 09:00", quote["expires"]),
    )


def routes(book: Book, request: Document) -> list[Document]:
    """The funding quotes on the board for a request, in the order of their ids."""
    quotes = (each for each in book.live("funding_quote") if each.get("request", request.id) == request.id)
    return sorted(quotes, key=lambda quote: quote.id)


def _term(book: Book, start: str, end: str, account: str) -> Json:
    return {
        "start": start,
        "end": end,
        "account": account,
        "reset_rate": decimal_text(market.rate_of(book, "ois")),
    } | period_on(start, end, start)


def _swap(book: Book, new_id: NewId, title: str, quote: Document, lot: Document, **fields: object) -> list[Effect]:
    """A swap, which inherits the classification letters written for its quote."""
    netting_set = market.surviving_set(book, quote["netting_set"]).id
    reset_price = market.price_text(market.price(book, lot))
    swap = ledger.opened(
        name := new_id("SW"),
        "swap",
        title,
        lot=lot.id,
        spread=quote["spread"],
        netting_set=netting_set,
        reset_price=reset_price,
        **fields,
    )
    letters = (each for each in book.live("classification_letter") if each["covers"] == quote.id)
    return [swap, *(change(letter.id, covers=name) for letter in letters)]


def financing(book: Book, request: Document, quote: Document, principal: Cents, new_id: NewId) -> list[Effect]:
    """The loan to the client, and whatever funds it."""
    start, notional, lender = arrival(book, quote)[:10], money_text(principal), book[quote["lender"]]
    loan_term = _term(book, start, months_after(start, 12 * request["years"]), quote["account"])
    spread = round(all_in(request, quote) + book.only("conventions").rate("client_margin"), 8)
    client = book[request["client"]]
    loan = ledger.opened(
        new_id("LN"),
        "loan",
        f"Loan to {client.title}",
        borrower=client.id,
        guarantor=quote.get("guarantor"),
        notional=notional,
        spread=decimal_text(spread),
        **loan_term,
    )
    term = _term(book, start, months_after(start, 12 * (quote.get("years") or request["years"])), quote["account"])
    if quote["form"] == "relending":
        return [loan]
    if quote["form"] == "sale_and_swap":
        lot = book[quote["lot"]]
        sizes = {"notional": notional, "face": lot["face"], "financing": notional}
        return [
            loan,
            *_swap(
                book,
                new_id,
                f"Total return swap on {lot.title}",
                quote,
                lot,
                provider=lender.id,
                **sizes,
                **term,
            ),
        ]
    return [
        loan,
        ledger.opened(
            new_id("DBT"),
            "debt",
            f"Funding from {lender.title}",
            lender=lender.id,
            notional=notional,
            spread=quote["spread"],
            **term,
        ),
    ]


def relief(book: Book, quote: Document, new_id: NewId) -> list[Effect]:
    """The contract behind a collateral, offset or protection quote."""
    if quote.kind == "collateral_quote":
        terms = {name: quote[name] for name in MARGIN_TERMS} | {
            "netting_set": market.surviving_set(book, quote["netting_set"]).id
        }
        return [
            ledger.opened(
                new_id("CSA"),
                "collateral_agreement",
                f"Collateral agreement with {book[quote['counterparty']].title}",
                **terms,
            )
        ]
    if quote.kind == "offset_quote":
        swap = book[quote["swap"]]
        face = money_text(rounded(Fraction(quote.money("notional") * swap.money("face"), swap.money("notional") or 1)))
        direction = "pays" if market.sign(swap) > 0 else "receives"
        term = _term(book, book.today, swap["end"], quote["account"])
        sizes = {"notional": quote["notional"], "face": face}
        return _swap(
            book,
            new_id,
            f"Offset of {swap.id}",
            quote,
            book[swap["lot"]],
            provider=quote["provider"],
            direction=direction,
            **sizes,
            **term,
        )
    terms = {name: quote[name] for name in ("seller", "reference_entity", "risk", "notional", "premium")}
    term = _term(book, book.today, protection_end(book, quote), quote["account"])
    return [
        ledger.opened(
            new_id("CDS"),
            "protection",
            f"Protection on {book[quote['reference_entity']].title}",
            **terms,
            **term,
        )
    ]


def protection_end(book: Book, cover: Document) -> str:
    return str(cover.get("end") or months_after(book.today, 12 * cover["years"]))


def with_relief(book: Book, quote: Document) -> Book:
    """The book as it would stand with a quote taken and any first margin call met in cash."""
    netting_set = market.surviving_set(book, quote["netting_set"]).id if quote.kind == "collateral_quote" else None
    if netting_set and collateral.agreement_on(book, netting_set):
        return book
    trial = book.supposing(relief(book, quote, supposed_id))
    if netting_set is None:
        return trial
    agreement = trial[supposed_id("CSA")]
    return trial.supposing([change(agreement.id, cash_held=money_text(collateral.call_due(trial, agreement)))])


def repo_cash(book: Book, lot: Document, quote: Document) -> Cents | None:
    """What a lender would advance on a lot; None if it does not take it."""
    haircut = quote["haircuts"].get(lot["asset_class"])
    if haircut is None or market.related(book, lot["issuer"], market.our_entity(book)):
        return None
    return rounded(market.market_value(book, lot) * (1 - Fraction(haircut)))


def sale_cash(lot: Document, quote: Document) -> Cents:
    return rounded(lot.money("face") * quote.rate("price") / 100)


def sale(lot: Document, quote: Document) -> list[Effect]:
    """A sale leaves the balance sheet on the trade date; title follows when the cash arrives."""
    cash, carrying = sale_cash(lot, quote), lot.money("carrying")
    posting = ledger.entry(
        (ledger.RECEIVABLES, cash), (ledger.SECURITIES, -carrying), (ledger.REALISED, carrying - cash)
    )
    return [posting, change(lot.id, state="in_transit", recognised=False)]
