"""The figures that panels ask for. Each docstring is the question that the candidate reads."""

from engine.core.book import Book
from engine.core.book.panels import Figure, Measures
from engine.core.book.relations import Function
from engine.core.documents import Document
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.documents import (
    Account,
    ClassificationLetter,
    CollateralAgreement,
    Curve,
    Debt,
    Escalation,
    Flow,
    FundingQuote,
    Loan,
    Lot,
    NettingOpinion,
    NettingSet,
    Obligation,
    Party,
    Protection,
    ProtectionQuote,
    ReliefQuote,
    RepoQuote,
    Request,
    SaleQuote,
    Statement,
    Swap,
)
from engine.funding.finance import (
    accruals,
    board,
    capital,
    cash,
    collateral,
    ledger,
    market,
    new_contracts,
    obligations,
    protection,
    quarters,
    repos,
    reserves,
    sensitivity,
)
from engine.funding.finance.exposure import exposures
from engine.funding.relations.assets import Asset

MEASURES = Measures()
measure = MEASURES.define

# For a figure that the statement never shows, but the working does: opening that marks the run assisted.
WORKING = "working"
RELIEF = "collateral_quote|offset_quote|protection_quote"
_CAPITAL_KINDS = (
    Swap,
    Loan,
    Lot,
    Party,
    NettingSet,
    CollateralAgreement,
    ClassificationLetter,
    Protection,
    Statement,
    Obligation,
)


def _behind_capital(book: Book) -> list[Document]:
    """All that may fairly be cited for a capital figure. Our own borrowing rate and CDS spreads are not."""
    priced_by = [each for each in book.live(Curve) if each.role in ("ois", "replacement", "issuer")]
    found = [*(each for kind in _CAPITAL_KINDS for each in book.live(kind)), *priced_by]
    found += [*book.live(NettingOpinion), *book.live(Flow)]
    if book.live(Protection):  # Its mark is an exposure to its seller.
        found += (each for each in book.live(Curve) if each.role == "provider_cds")
    return found


def _awaited(book: Book, request: Request, quote: FundingQuote) -> list[Escalation]:
    proposal = Proposal.of(book, quote, request)
    if authority.authorised(book, proposal).holds:
        return []
    return [
        each for rule in authority.rules_catching(book, proposal) for each in authority.pending(book, rule, proposal)
    ]


@measure("request funding_quote", Function.CLIENT_TREASURY, tolerance="0.1", unit="basis points")
def all_in_price(book: Book, request: Request, quote: FundingQuote) -> Figure:
    """What is this route's all-in price over OIS: spread + fee / years? Sources: the request and the quote."""
    return Figure(board.all_in(request, quote) * 10_000, [request, quote])


@measure("request funding_quote", Function.CLIENT_TREASURY, tolerance="1000")
def yearly_cost(book: Book, request: Request, quote: FundingQuote) -> Figure:
    """If this route goes ahead, what does it cost a year over OIS: amount x (spread + fee / years)? Sources:
    the request and the quote. Name under depends_on any escalation that it is still waiting for."""
    cost = quote.converted(request.amount) * board.all_in(request, quote) / 100
    return Figure(cost, [request, quote], depends_on=_awaited(book, request, quote))


@measure("swap", Function.CREDIT_MARKETS, tolerance="100000", withholds="swap_values")
def funding_value(book: Book, swap: Swap) -> Figure:
    """What is this swap's locked spread worth to <bank>: notional x (replacement spread - its spread) x
    the quarterly annuity at OIS for its remaining 30/360 years? Sources: the swap and the curves used."""
    return Figure(market.funding_value(book, swap), [swap, *market.curves(book, "ois", "replacement")])


@measure(
    "lot", Function.CREDIT_MARKETS, tolerance="0.02", unit="<currency> per 100 face", withholds="prices swap_values"
)
def note_price(book: Book, lot: Lot) -> Figure:
    """What is this note's clean price, discounting quarterly at OIS plus the spread that applies to it, over
    its remaining 30/360 years? Sources: the lot and the curves used."""
    return Figure(market.price(book, lot), [lot, *market.curves(book, "ois", "issuer", party=lot.issuer)])


@measure("swap", Function.OPERATIONS, tolerance="10000", withholds=WORKING)
def swap_payment(book: Book, swap: Swap) -> Figure:
    """At today's price, what would <bank> pay net for the swap's current quarter: (reset rate + spread) on
    the notional, less the coupon and the price return on the face? Negative if it receives. Sources: the
    swap and the lot."""
    lot = book[swap.lot]
    also = [book.only(Statement), *market.curves(book, "ois", "issuer", party=lot.issuer)]
    return Figure(-quarters.net_receipt(book, swap) / 100, [swap, lot], also)


@measure("loan|debt", Function.ACCOUNTING_CONTROL, tolerance="1000")
def quarter_interest(book: Book, contract: Loan | Debt) -> Figure:
    """What is the interest for this contract's current quarter: notional x (reset rate + spread), 30/360, with
    a whole quarter as 0.25? Source: the contract."""
    return Figure(sum(accruals.carry_to(book, contract, contract.period_end)) / 100, [contract])


@measure("loan", Function.CREDIT_MARKETS, tolerance="100000", withholds=WORKING)
def loan_mark_loss(book: Book, loan: Loan) -> Figure:
    """How far below par is this loan marked: notional x (the spread that prices its borrower's paper - its own
    spread) x the quarterly annuity at OIS plus that spread? Sources: the loan and the curves used."""
    sources = [loan, *market.curves(book, "ois", "issuer", party=loan.borrower)]
    return Figure(market.loan_mark_loss(book, loan).value, sources)


@measure("account", Function.CAPITAL_LIQUIDITY, tolerance="10")
def overnight_interest(book: Book, account: Account) -> Figure:
    """What would this morning's balance earn in one night, ACT/360? Sources: the account and the curve used."""
    earned = obligations.simple_interest(account.balance, market.rate_of(book, "ois"), 1)
    return Figure(earned / 100, [account, *market.curves(book, "ois")])


@measure("netting_set", Function.CAPITAL_LIQUIDITY, tolerance="250000", withholds="exposures")
def exposure_at_default(book: Book, netting_set: NettingSet) -> Figure:
    """What is this netting set's SA-CCR exposure at default, counting only collateral that has arrived, and any
    swap payment that is fixed but unpaid? Sources: its swaps, and its collateral agreement if it has one."""
    home = market.surviving_set(book, netting_set.id)
    found = [each for each in exposures(book) if each.netting_set.id == home.id]
    agreement = collateral.agreement_on(book, home.id)
    sources: list[Document] = [swap for each in found for swap in each.swaps] or [home]
    sources += [agreement] if agreement else []
    # With no swap left, collateral that we have posted is all that is at risk.
    posted = max(0.0, -collateral.held_for_capital(book, agreement)) if agreement else 0.0
    return Figure(sum(each.ead for each in found) if found else posted, sources, _behind_capital(book))


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="250000", withholds="requirement headroom")
def capital_requirement(book: Book) -> Figure:
    """What is the capital requirement: loans, recognised assets, provider default, BA-CVA, repos and any relief
    withheld on losses? Sources: every loan and swap."""
    return Figure(capital.requirement(book) / 100, [*book.live(Loan), *book.live(Swap)], _behind_capital(book))


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="250000", withholds="requirement headroom")
def capital_shortfall(book: Book) -> Figure:
    """By how much does the capital requirement exceed equity? Negative if there is headroom. Sources: the
    statement, and every loan and swap."""
    sources = [book.only(Statement), *book.live(Loan), *book.live(Swap)]
    return Figure((capital.requirement(book) - ledger.equity(book)) / 100, sources, _behind_capital(book))


@measure(RELIEF, Function.CAPITAL_LIQUIDITY, tolerance="250000")
def capital_saved(book: Book, quote: ReliefQuote) -> Figure:
    """By how much would taking this quote, and nothing else, cut the capital requirement, once any first
    margin call is met in cash? Negative if it adds. Source: the quote."""
    saved = capital.requirement(book) - capital.requirement(new_contracts.with_relief(book, quote))
    return Figure(saved / 100, [quote], _behind_capital(book))


@measure(f"netting_set {RELIEF}?", Function.ACCOUNTING_CONTROL, tolerance="50000", withholds=WORKING)
def credit_reserve(book: Book, netting_set: NettingSet, quote: ReliefQuote | None = None) -> Figure:
    """What credit reserve does this netting set need, with the quote taken if one is named and any first
    margin call met in cash? It is (1 - recovery) x the sum over quarters of exposure x the chance of default x
    the OIS discount factor, with hazard = spread / (1 - recovery). Exposure is the value with any fixed but unpaid
    amount, running off with the annuity, less protection while it lasts. Margin caps it at threshold + minimum
    transfer, or at what eligible collateral leaves uncovered if more (calculator: credit_reserve). Sources: its
    swaps, the quote, and the curve that prices the default."""
    name = market.surviving_set(book, netting_set.id).id
    needed = reserves.reserves(new_contracts.with_relief(book, quote) if quote else book)
    sources = [*market.swaps_in(book, name), *market.curves(book, "provider_cds", party=netting_set.counterparty)]
    reserve = sum(each.amount for each in needed if each.netting_set == name)
    return Figure(reserve, [*sources, quote] if quote else sources, _behind_capital(book))


@measure("swap", Function.CREDIT_MARKETS, tolerance="5000")
def yearly_default_cost(book: Book, swap: Swap) -> Figure:
    """Before collateral, what does the risk of the provider's default cost a year: the swap's value on the
    statement (nil if negative) x the spread that prices that risk? Sources: the swap and that curve."""
    spread = market.level(book, "provider_cds", swap.provider)
    sources = [swap, *market.curves(book, "provider_cds", party=swap.provider)]
    return Figure(
        max(0.0, market.swap_value(book, swap)) * spread,
        sources,
        [book.only(Statement), *market.curves(book, "ois", "replacement")],
    )


@measure("swap protection_quote|protection|loan", Function.CREDIT_MARKETS, tolerance="0.1", unit="years")
def uncovered_years(book: Book, swap: Swap, other: Protection | ProtectionQuote | Loan) -> Figure:
    """For how many years does the swap run on after this protection (bought today, if a quote) or loan has
    ended? Sources: both."""
    left, covered = sensitivity.years_covered(book, swap, other)
    return Figure(left - covered, [swap, other])


@measure(
    "lot|contingent_security collateral_agreement", Function.CAPITAL_LIQUIDITY, tolerance="10000", withholds=WORKING
)
def collateral_relief(book: Book, asset: Asset, agreement: CollateralAgreement) -> Figure:
    """As collateral from this counterparty, how much does this take off exposure for capital: market value
    less the ten-day supervisory haircut (x sqrt(2) at a 20-day margin period), or nil if it does not count?
    Sources: both."""
    days = collateral.margin_period(book, agreement)
    value = collateral.capital_value(book, asset, agreement.counterparty, days) if isinstance(asset, Lot) else 0.0
    return Figure(value, [asset, agreement], [*book.live(Party), book.only(Statement)])


@measure("lot repo_quote|sale_quote", Function.CAPITAL_LIQUIDITY, tolerance="1000")
def cash_raised(book: Book, lot: Lot, quote: RepoQuote | SaleQuote) -> Figure:
    """At this quote's price or haircut, and leaving aside title, size and timing, how much cash would the
    whole lot raise? Nil if the quote does not take it. Sources: the lot and the quote."""
    if isinstance(quote, RepoQuote):
        raised = board.repo_cash(book, lot, quote) or 0
    else:
        raised = board.sale_cash(lot, quote) if quote.lot == lot.id else 0
    return Figure(raised / 100, [lot, quote], book.live(Statement))


@measure("lot repo_quote", Function.CAPITAL_LIQUIDITY, tolerance="100")
def repo_cost(book: Book, lot: Lot, quote: RepoQuote) -> Figure:
    """What would a repo of this lot cost over its term, ACT/360: interest over OIS on the cash raised, plus the
    price of capital on (market value, or the carrying amount if more, x (1 + the supervisory haircut scaled to the
    repo's term, as the conventions say) - cash) x the lender's risk weight x 8%? Nil if the quote does not take it.
    Sources: the lot and the quote."""
    pledge = repos.pledge(book, lot, quote)
    also = [*book.live(Party), book.only(Statement), *market.curves(book, "ois", "issuer", party=lot.issuer)]
    return Figure(pledge.cost / 100 if pledge else 0.0, [lot, quote], also)


@measure("", Function.CAPITAL_LIQUIDITY, tolerance="1000")
def cash_after_dues(book: Book) -> Figure:
    """What is left if everything now really owed is paid, whenever due, from the accounts that can pay
    today? Negative if short. Leave out flows that have not arrived. Sources: those accounts and obligations."""
    owed = obligations.owed(book)
    left = cash.left_after_dues(book)
    return Figure(
        left / 100, [*cash.paying_accounts(book, book.today), *owed], [*book.every(Obligation), *book.live(Account)]
    )


@measure("obligation", Function.CAPITAL_LIQUIDITY, tolerance="10")
def daily_shortage_cost(book: Book, obligation: Obligation) -> Figure:
    """What does a day short of this whole amount cost, ACT/360, at OIS plus the spread that prices being
    short of cash? Sources: the obligation and the curves used."""
    cost = obligation.amount * market.own_borrowing_rate(book) / 36_000
    return Figure(cost, [obligation, *market.curves(book, "ois", "own_borrowing")])


@measure(f"curve {RELIEF}?", Function.CREDIT_MARKETS, tolerance="2500", withholds=WORKING)
def curve_sensitivity(book: Book, curve: Curve, quote: ReliefQuote | None = None) -> Figure:
    """What does the book gain if this curve rises by 1bp, with the quote taken if one is named? Negative for a
    loss. Count the value of swaps, protection, and owned lots and loans that a curve prices, less the credit
    reserve, held or not (calculator: credit_reserve). For our own borrowing, count only a year of 1bp on the cash
    that is short after all dues. Sources: the curve, and the quote."""
    gain = sensitivity.sensitivity(new_contracts.with_relief(book, quote) if quote else book, curve)
    return Figure(gain, [curve, quote] if quote else [curve], book.live(Document))


@measure("protection_quote|protection", Function.CREDIT_MARKETS, tolerance="25000", withholds=WORKING)
def protection_value(book: Book, cover: Protection | ProtectionQuote) -> Figure:
    """What is this protection worth to <bank>, fee aside: notional x (the spread that prices its name - premium) x
    the quarterly annuity at OIS, with each payment weighted by survival at a hazard of spread / (1 - recovery)? The
    spread is nil if no curve prices it, or if it is wrong-way. Sources: the protection, and any curve that prices
    its name."""
    curve = protection.priced_by(book, cover)
    ois = (each for each in book.live(Curve) if each.role == "ois")
    also = [*ois, book[cover.seller], book[cover.reference_entity]]
    return Figure(protection.mark(book, cover).value, [cover, curve] if curve else [cover], also)


@measure("swap protection_quote|protection", Function.CREDIT_MARKETS, tolerance="0.1", unit="years")
def unprotected_years(book: Book, swap: Swap, cover: Protection | ProtectionQuote) -> Figure:
    """How many of the swap's remaining years does this protection (bought today, if a quote) not reach? All of them,
    if it does not pay on the provider's default or is wrong-way. Sources: both."""
    also = [book[cover.seller], book[cover.reference_entity], book[swap.provider]]
    return Figure(sensitivity.years_unprotected(book, cover, swap), [swap, cover], also)
