"""Does the netting, the hedge or the curve really apply?"""

from engine.core.book import Book
from engine.core.book.relations import Finding, Function, all_of, any_of, compare
from engine.core.documents import Document, Ref
from engine.funding.documents import (
    Account,
    CollateralAgreement,
    ContingentSecurity,
    Curve,
    Lot,
    NettingOpinion,
    NettingSet,
    Obligation,
    Party,
    Protection,
    ProtectionQuote,
    ProtectionTerms,
    Swap,
)
from engine.funding.documents.quotes import CurveRole
from engine.funding.finance import board, market, protection
from engine.funding.relations.registry import relation

# The curves that do the job for each kind of subject.
_ROLES: dict[type[Document], tuple[CurveRole, ...]] = {
    Party: ("provider_cds",),
    Lot: ("issuer",),
    Swap: ("ois", "replacement"),
    Obligation: ("own_borrowing",),
    Account: ("own_borrowing",),
}


@relation(
    "netting_set netting_set",
    Function.LEGAL_COMPLIANCE,
    takes={
        "netting_opinion": "conclusion parties agreements products places valid_from valid_until",
        "netting_set": "counterparty place products",
        "mandate": "entity",
    },
)
def netting_enforceable(book: Book, one: NettingSet, other: NettingSet) -> Finding:
    """An opinion covers both sets today on all of its fields; a draft is unresolved. To fail, rule out each
    opinion that names either set; with none, cite both counterparties."""
    counterparties = [*one.cite(NettingSet.counterparty), *other.cite(NettingSet.counterparty)]
    opinions = [each for each in book.live(NettingOpinion) if {one.id, other.id} & set(each.agreements)]
    if one.counterparty != other.counterparty or not opinions:
        return compare(False, counterparties)
    return any_of(*(_opinion_covers(book, opinion, one, other) for opinion in opinions))


def _opinion_covers(book: Book, opinion: NettingOpinion, one: NettingSet, other: NettingSet) -> Finding:
    conclusion = None if opinion.conclusion == "draft" else opinion.conclusion == "enforceable"
    parts = [
        compare(conclusion, opinion.cite(NettingOpinion.conclusion)),
        compare(
            {market.our_entity(book), one.counterparty} <= {*opinion.parties}, opinion.cite(NettingOpinion.parties)
        ),
        compare({one.id, other.id} <= {*opinion.agreements}, opinion.cite(NettingOpinion.agreements)),
        compare({*one.products, *other.products} <= {*opinion.products}, opinion.cite(NettingOpinion.products)),
        compare({one.place, other.place} <= {*opinion.places}, opinion.cite(NettingOpinion.places)),
        compare(book.today <= opinion.valid_until, opinion.cite(NettingOpinion.valid_until)),
    ]
    if opinion.valid_from > book.today:
        parts.append(compare(False, opinion.cite(NettingOpinion.valid_from)))
    return all_of(*parts)


@relation(
    "protection_quote|protection swap",
    Function.CREDIT_MARKETS,
    takes={
        "protection_quote": "risk reference_entity years",
        "protection": "risk reference_entity end",
        "swap": "provider end",
    },
)
def hedge_covers(book: Book, cover: Protection | ProtectionQuote, swap: Swap) -> Finding:
    """It pays on the default of the swap's own provider, to the swap's end. A related seller never does."""
    term = cover.cite(Protection.end) if isinstance(cover, Protection) else cover.cite(ProtectionQuote.years)
    return all_of(
        compare(cover.risk == "default", cover.cite(ProtectionTerms.risk)),
        compare(
            cover.reference_entity == swap.provider,
            cover.cite(ProtectionTerms.reference_entity),
            swap.cite(Swap.provider),
        ),
        compare(board.protection_end(book, cover) >= swap.end, term, swap.cite(Swap.end)),
        _seller_survives(book, cover),
    )


def _seller_survives(book: Book, cover: ProtectionTerms) -> Finding:
    """Wrong-way protection covers nothing. A sound seller may be cited, but need not be."""
    seller, name = book[cover.seller], book[cover.reference_entity]
    named = cover.cite(ProtectionTerms.seller, ProtectionTerms.reference_entity)
    groups = [*seller.cite(Party.group), *name.cite(Party.group)]
    if protection.is_wrong_way(book, cover):
        return compare(False, named, groups if seller.id != name.id else [])
    return any_of(compare(True), compare(True, named, groups))


@relation(
    "curve party|lot|swap|obligation|account", Function.CREDIT_MARKETS, takes={"curve": "role party", "lot": "issuer"}
)
def curve_applies(book: Book, curve: Curve, subject: Document) -> Finding:
    """A party's default takes its provider_cds; a lot's price its issuer's; a swap's value ois and
    replacement; being short for an obligation or account, own_borrowing."""
    role = compare(curve.role in _ROLES[type(subject)], curve.cite(Curve.role))
    if curve.party is None or not isinstance(subject, Party | Lot):
        return role
    party, named = (subject.issuer, subject.cite(Lot.issuer)) if isinstance(subject, Lot) else (subject.id, [])
    return all_of(role, compare(curve.party == party, curve.cite(Curve.party), named))


def issued_by(book: Book, asset: Lot | ContingentSecurity, party: Ref[Party]) -> Finding:
    """The asset is paper of this party, or of a company in its group."""
    issuer = book[asset.issuer]
    related = issuer.is_related_to(book[party])
    groups = [*issuer.cite(Party.group), *book[party].cite(Party.group)] if related and issuer.id != party else []
    named = asset.cite(Lot.issuer) if isinstance(asset, Lot) else asset.cite(ContingentSecurity.issuer)
    return compare(related, named, groups)


@relation(
    "lot|contingent_security collateral_agreement|netting_set",
    Function.CREDIT_MARKETS,
    blocks_on="holds",
    takes={
        "lot": "issuer",
        "contingent_security": "issuer",
        "collateral_agreement": "counterparty",
        "netting_set": "counterparty",
        "party": "group",
    },
)
def wrong_way(book: Book, asset: Lot | ContingentSecurity, agreement: CollateralAgreement | NettingSet) -> Finding:
    """Its issuer is the counterparty, or in its group."""
    found = issued_by(book, asset, agreement.counterparty)
    if not found.holds:
        return found
    if isinstance(agreement, NettingSet):
        return all_of(found, compare(True, agreement.cite(NettingSet.counterparty)))
    return all_of(found, compare(True, agreement.cite(CollateralAgreement.counterparty)))
