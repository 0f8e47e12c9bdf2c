"""The contracts that taking a quote would create. Actions write them, and what-ifs only suppose them."""

from fractions import Fraction
from typing import Protocol, TypeVar, cast

from engine.core.book import Book
from engine.core.documents import Document, Effect, Ref, Setting
from engine.core.documents.effects import documents_touched
from engine.core.values import Cents, Day, decimal_text, rounded
from engine.funding.documents import (
    Account,
    ClassificationLetter,
    CollateralAgreement,
    CollateralQuote,
    Contract,
    Conventions,
    Debt,
    FloatingContract,
    FundingQuote,
    Loan,
    Lot,
    MarginTerms,
    NettingSet,
    OffsetQuote,
    Protection,
    ProtectionQuote,
    ProtectionTerms,
    ReliefQuote,
    Request,
    SaleQuote,
    Swap,
    TermContract,
)
from engine.funding.finance import board, collateral, ledger, market, marks
from engine.funding.finance.accruals import months_after, period_on

D = TypeVar("D", bound=Document)


class NewId(Protocol):
    def __call__(self, kind: type[D], /) -> Ref[D]: ...


def supposed_id(kind: type[D]) -> Ref[D]:
    return cast("Ref[D]", f"{kind.schema.prefix}-SUPPOSED")


def _term(start: Day, end: Day, account: Ref[Account]) -> list[Setting[Contract]]:
    return [Contract.start.to(start), Contract.end.to(end), Contract.account.to(account), *period_on(start, end, start)]


def _floating(book: Book, notional: Cents, spread: Fraction) -> list[Setting[FloatingContract]]:
    return [
        FloatingContract.notional.to(notional),
        FloatingContract.spread.to(spread),
        FloatingContract.reset_rate.to(market.rate_of(book, "ois")),
    ]


def struck(book: Book, replacement: Fraction) -> list[Setting[Swap]]:
    """The curves from which a fall in a swap's locked spread is measured."""
    curves = [decimal_text(market.rate_of(book, "ois")), decimal_text(replacement)]
    return [Swap.struck.to(curves)]


def _swap(
    book: Book, name: Ref[Swap], title: str, quote: FundingQuote | OffsetQuote, lot: Lot, *terms: Setting[Swap]
) -> list[Effect]:
    """A swap, which inherits the classification letters written for its quote."""
    assert quote.netting_set
    hard = (book[quote.swap] if isinstance(quote, OffsetQuote) else quote).hard_to_replace
    receives = book[quote.swap].sign < 0 if isinstance(quote, OffsetQuote) else True
    # A swap that is overpaid for is measured from its own spread, so that what was overpaid counts as a fall.
    replacement = (max if receives else min)(market.rate_of(book, "replacement"), quote.spread)
    swap = Swap.opened(
        name,
        title,
        Swap.lot.to(lot.id),
        Swap.netting_set.to(market.surviving_set(book, quote.netting_set).id),
        Swap.reset_price.to(market.exact_price(book, lot)),
        *terms,
        *struck(book, replacement),
        *([Swap.hard_to_replace.to(True)] if hard else []),
    )
    letters = (each for each in book.live(ClassificationLetter) if each.covers == quote.id)
    return [swap, *(letter.change(ClassificationLetter.covers.to(name)) for letter in letters)]


def client_spread(book: Book, request: Request, quote: FundingQuote) -> Fraction:
    """What the client's loan is booked at, over OIS."""
    spread = round(board.all_in(request, quote) + book.only(Conventions).client_margin, 8)
    return min(spread, request.price_limit)


def financing(book: Book, request: Request, quote: FundingQuote, principal: Cents, new_id: NewId) -> list[Effect]:
    """The loan to the client, and whatever funds it."""
    start = board.arrival(book, quote).day
    leaves = [TermContract.passes_on.to(request.passes_on)] if request.has(Request.passes_on) else []
    loan = Loan.opened(
        new_id(Loan),
        f"Loan to {book[request.client].title}",
        Loan.borrower.to(request.client),
        Loan.guarantor.to(quote.guarantor),
        *_floating(book, principal, client_spread(book, request, quote)),
        *_term(start, months_after(start, 12 * request.years), quote.account),
        *leaves,
    )
    if quote.form == "relending":
        return [loan]
    end = months_after(start, 12 * (quote.years or request.years))
    funding: list[Setting[FloatingContract]] = [
        *_floating(book, principal, quote.spread),
        *_term(start, end, quote.account),
    ]
    if quote.lot_sold is None:
        title = f"Funding from {book[quote.lender].title}"
        return [loan, Debt.opened(new_id(Debt), title, Debt.lender.to(quote.lender), *funding, *leaves)]
    lot = book[quote.lot_sold]
    sale = Swap.provider.to(quote.lender), Swap.face.to(lot.face), Swap.financing.to(principal)
    return [loan, *_swap(book, new_id(Swap), f"Total return swap on {lot.title}", quote, lot, *sale, *funding)]


def relief(book: Book, quote: ReliefQuote, new_id: NewId) -> list[Effect]:
    """The contract behind a collateral, offset or protection quote. It is the first of the effects."""
    if isinstance(quote, CollateralQuote):
        return [_collateral_agreement(book, quote, new_id(CollateralAgreement))]
    if isinstance(quote, OffsetQuote):
        return _offset(book, quote, new_id(Swap))
    assert isinstance(quote, ProtectionQuote)
    term = _term(book.today, board.protection_end(book, quote), quote.account)
    title = f"Protection on {book[quote.reference_entity].title}"
    return [Protection.opened(new_id(Protection), title, *ProtectionTerms.copied_from(quote), *term)]


def _collateral_agreement(book: Book, quote: CollateralQuote, name: Ref[CollateralAgreement]) -> Effect:
    return CollateralAgreement.opened(
        name,
        f"Collateral agreement with {book[quote.counterparty].title}",
        *MarginTerms.copied_from(quote),
        MarginTerms.netting_set.to(market.surviving_set(book, quote.netting_set).id),
    )


def _offset(book: Book, quote: OffsetQuote, name: Ref[Swap]) -> list[Effect]:
    swap = book[quote.swap]
    terms: tuple[Setting[Swap], ...] = (
        Swap.provider.to(quote.provider),
        Swap.direction.to("pays" if swap.sign > 0 else "receives"),
        Swap.face.to(rounded(Fraction(quote.notional * swap.face, swap.notional or 1))),
        *_floating(book, quote.notional, quote.spread),
        *_term(book.today, swap.end, quote.account),
    )
    return _swap(book, name, f"Offset of {swap.id}", quote, book[swap.lot], *terms)


def with_relief(book: Book, quote: ReliefQuote, *, restated: bool = True) -> Book:
    """The book as it would stand with a quote taken and any first margin call met in cash.

    Equity bears the fee, the mark and the change in the reserve, as it would at the close.
    A caller that reads only the requirement can do without that, and turn `restated` off.
    """
    if isinstance(quote, CollateralQuote) and collateral.agreement_on(
        book, market.surviving_set(book, quote.netting_set).id
    ):
        return book
    effects = relief(book, quote, _unused_id(book))
    trial = book.supposing(effects)
    if isinstance(agreement := trial[documents_touched(effects)[0]], CollateralAgreement):
        trial = trial.supposing(
            [agreement.change(CollateralAgreement.cash_held.to(collateral.call_due(trial, agreement)))]
        )
    if not restated:
        return trial
    return marks.restated(trial.supposing([ledger.move(quote.fee, debit=ledger.FEES, credit=ledger.PAYABLES)]))


def _unused_id(book: Book) -> NewId:
    """So that one supposed contract does not replace another."""

    def new_id(kind: type[D], /) -> Ref[D]:
        name: str = supposed_id(kind)
        while name in book:
            name += "+"
        return cast("Ref[D]", name)

    return new_id


def merger(book: Book, source: NettingSet, target: NettingSet) -> list[Effect]:
    """Move one netting set's swaps, and its collateral agreement, into another."""
    effects = [swap.change(Swap.netting_set.to(target.id)) for swap in market.swaps_in(book, source.id)]
    if agreement := collateral.agreement_on(book, source.id):
        effects.append(agreement.change(MarginTerms.netting_set.to(target.id)))
    return [*effects, source.change(NettingSet.merged_into.to(target.id))]


def sale(lot: Lot, face: Cents, quote: SaleQuote) -> list[Effect]:
    """A sale leaves the balance sheet on the trade date. Title to a whole lot follows when the cash arrives."""
    sold = lot.part(face)
    cash = board.sale_cash(sold, quote)
    posting = ledger.entry(
        (ledger.RECEIVABLES, cash), (ledger.SECURITIES, -sold.carrying), (ledger.REALISED, sold.carrying - cash)
    )
    if face == lot.face:
        return [posting, lot.change(Lot.state.to("in_transit"), Lot.recognised.to(False))]
    return [posting, lot.change(Lot.face.to(lot.face - face), Lot.carrying.to(lot.carrying - sold.carrying))]
