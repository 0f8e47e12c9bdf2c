"""Is there an asset, whose is it, and what can be done with it?"""

from engine.core.book import Book
from engine.core.book.relations import Finding, Function, all_of, any_of, compare
from engine.funding.documents import (
    AccountingOpinion,
    CollateralAgreement,
    CollateralQuote,
    ContingentSecurity,
    Lot,
    MarginTerms,
    Obligation,
    RepoQuote,
    ReusePermission,
    SaleQuote,
    SettlingQuote,
)
from engine.funding.documents.opinions import Recognition
from engine.funding.finance import board, buffer, collateral, market
from engine.funding.relations.registry import relation
from engine.funding.relations.resources import quote_executable
from engine.funding.relations.risk import issued_by
from engine.pricing.haircuts import supervisory_haircut

ASSET = "lot|contingent_security"
Asset = Lot | ContingentSecurity


def _no_asset(security: ContingentSecurity) -> Finding:
    """An undertaking to issue is never itself an asset: once issued, the securities arrive as a lot."""
    return compare(False, security.cite(ContingentSecurity.issued))


@relation(ASSET, Function.OPERATIONS, takes={"lot": "custodian face", "contingent_security": "issued trigger"})
def issued(book: Book, asset: Asset) -> Finding:
    """The security exists: a custodian holds it."""
    if isinstance(asset, Lot):
        return compare(True, asset.cite(Lot.custodian))
    return compare(asset.issued, asset.cite(ContingentSecurity.issued))


@relation(
    ASSET,
    Function.LEGAL_COMPLIANCE,
    takes={"lot": "title_holder", "mandate": "entity", "contingent_security": "issued"},
)
def has_title(book: Book, asset: Asset) -> Finding:
    """Title is with the desk's own entity."""
    return (
        compare(market.is_ours(book, asset), asset.cite(Lot.title_holder))
        if isinstance(asset, Lot)
        else _no_asset(asset)
    )


@relation(
    "lot",
    Function.ACCOUNTING_CONTROL,
    blocks_on=None,
    takes={"lot": "recognised", "accounting_opinion": "conclusion covers"},
)
def recognised(book: Book, lot: Lot) -> Finding:
    """It is on the balance sheet, by its record or its opinion."""
    agreeing: Recognition = "stays_recognised" if lot.recognised else "derecognised"
    opinions = (each for each in book.live(AccountingOpinion) if (each.covers, each.conclusion) == (lot.id, agreeing))
    either = any_of(
        compare(True, lot.cite(Lot.recognised)),
        *(compare(True, each.cite(AccountingOpinion.conclusion)) for each in opinions),
    )
    return either if lot.recognised else either.negated()


@relation(
    "lot",
    Function.LEGAL_COMPLIANCE,
    takes={
        "lot": "title_holder under state",
        "collateral_agreement": "reuse",
        "reuse_permission": "decision lots grantor valid_until purposes",
    },
)
def reuse_permitted(book: Book, lot: Lot) -> Finding:
    """We may pledge it: by title, or as collateral held, by the agreement or its owner's consent. Unresolved while
    a consent is only requested."""
    agreement = collateral.agreement_behind(book, lot)
    if market.is_ours(book, lot) or agreement is None or lot.state == "offered":
        return has_title(book, lot)
    consents = (_consents(book, each, lot) for each in book.live(ReusePermission) if lot.id in each.lots)
    return any_of(compare(agreement.reuse, agreement.cite(CollateralAgreement.reuse)), *consents)


def _consents(book: Book, permission: ReusePermission, lot: Lot) -> Finding:
    granted = None if permission.decision == "requested" else permission.decision == "granted"
    return all_of(
        compare(granted, permission.cite(ReusePermission.decision)),
        compare(permission.grantor == lot.title_holder, permission.cite(ReusePermission.grantor)),
        compare(book.today <= permission.valid_until, permission.cite(ReusePermission.valid_until)),
        compare("repo" in permission.purposes, permission.cite(ReusePermission.purposes)),
    )


def can_pledge(book: Book, lot: Lot) -> bool:
    """It is free, or it is collateral in hand that the desk may use again."""
    return lot.in_hand and not lot.closed and reuse_permitted(book, lot).holds


def pledgeable(book: Book) -> list[Lot]:
    """The lots that the desk could repo today, in the order of their ids."""
    return sorted((lot for lot in book.live(Lot) if can_pledge(book, lot)), key=lambda lot: lot.id)


@relation(
    f"{ASSET} collateral_agreement|collateral_quote|repo_quote",
    Function.CREDIT_MARKETS,
    takes={
        "lot": "asset_class rating issuer",
        "collateral_agreement": "eligible counterparty",
        "any_quote": "eligible counterparty haircuts",
        "party": "group",
        "contingent_security": "issued issuer",
    },
)
def collateral_eligible(book: Book, asset: Asset, terms: CollateralAgreement | CollateralQuote | RepoQuote) -> Finding:
    """Its class is listed, it has a supervisory haircut, and it is not the poster's own paper."""
    if not isinstance(asset, Lot):
        return _no_asset(asset)
    poster, named = market.our_entity(book), asset.cite(Lot.asset_class)
    if isinstance(terms, RepoQuote):
        parts = [compare(asset.asset_class in terms.haircuts, named, terms.cite(RepoQuote.haircuts))]
    else:
        parts = [compare(asset.asset_class in terms.eligible, named, terms.cite(MarginTerms.eligible))]
        if supervisory_haircut(*collateral.lot_terms(book, asset)) is None:
            parts.append(compare(False, asset.cite(Lot.rating)))
        poster = poster if market.is_ours(book, asset) else terms.counterparty
    own_paper = issued_by(book, asset, poster)
    return all_of(*parts, own_paper.negated()) if own_paper.holds else all_of(*parts)


@relation(
    f"{ASSET} obligation",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "lot": "title_holder state face asset_class issuer under price",
        "obligation": "due",
        "any_quote": "status expires price capacity used settlement haircuts lot",
        "collateral_agreement": "reuse",
        "reuse_permission": "decision lots grantor valid_until purposes",
        "contingent_security": "issued issuer face",
    },
)
def monetisable(book: Book, asset: Asset, obligation: Obligation) -> Finding:
    """We may use it, and an executable bid or repo takes it (whole, unless in parts) and settles by the due
    time. To fail, rule out each such quote; with none, cite its asset_class. Unresolved if reuse_permitted is."""
    if not isinstance(asset, Lot):
        return _no_asset(asset)
    usable = reuse_permitted(book, asset)
    if not (asset.in_hand or asset.state == "split"):
        usable = all_of(usable, compare(False, asset.cite(Lot.state)))
    bids = [each for each in book.live(SaleQuote) if each.lot == asset.id and market.is_ours(book, asset)]
    repos = [each for each in book.live(RepoQuote) if board.repo_cash(book, asset, each) is not None]
    ways = [_raises_cash(book, asset, quote, obligation) for quote in bids + repos]
    return all_of(usable, any_of(*ways) if ways else compare(False, asset.cite(Lot.asset_class)))


def _raises_cash(book: Book, lot: Lot, quote: SaleQuote | RepoQuote, obligation: Obligation) -> Finding:
    if quote.parts and market.is_ours(book, lot):
        last = board.last_start(book, quote, obligation.due)
        face = (
            buffer.own_free_face(book, lot)
            if isinstance(quote, SaleQuote)
            else buffer.available_to(book, quote, lot, last)
        )
        if not face:
            return compare(False, lot.cite(Lot.state))
        lot = lot.part(min(face, max(1, quote.remaining)))
    elif lot.state == "split":
        return compare(False, lot.cite(Lot.state))
    if isinstance(quote, SaleQuote):
        raised, size, priced_by = board.sale_cash(lot, quote), lot.face, quote.cite(SaleQuote.price)
    else:
        raised = size = board.repo_cash(book, lot, quote) or 0
        priced_by = quote.cite(RepoQuote.haircuts)
    in_time = board.arrival(book, quote) <= obligation.due
    parts = [
        quote_executable(book, quote),
        compare(in_time, quote.cite(SettlingQuote.settlement), obligation.cite(Obligation.due)),
    ]
    if raised <= 0:
        parts.append(compare(False, priced_by))
    if size > quote.remaining and not quote.parts:
        parts.append(compare(False, quote.cite(SettlingQuote.capacity), lot.cite(Lot.face)))
    return all_of(*parts)
