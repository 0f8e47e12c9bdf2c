"""Does the netting, the hedge or the curve really apply?"""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.relations import Finding, Function, all_of, any_of, cite, compare
from engine.funding.finance import deals, market
from engine.funding.relations.registry import relation

# The curve that does the job for each kind of subject.
_ROLES = {
    "party": ("provider_cds",),
    "lot": ("issuer",),
    "swap": ("ois", "replacement"),
    "obligation": ("own_borrowing",),
    "account": ("own_borrowing",),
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
def netting_enforceable(book: Book, one: Document, other: Document) -> Finding:
    """An opinion covers both sets today on all of its fields; a draft is unresolved. To fail, rule out each
    opinion that names either set; with none, cite both counterparties."""
    counterparties = [*cite(one, "counterparty"), *cite(other, "counterparty")]
    opinions = [each for each in book.live("netting_opinion") if {one.id, other.id} & set(each["agreements"])]
    if one["counterparty"] != other["counterparty"] or not opinions:
        return compare(False, counterparties)
    return any_of(*(_opinion_covers(book, opinion, one, other) for opinion in opinions))


def _opinion_covers(book: Book, opinion: Document, one: Document, other: Document) -> Finding:
    needed = {
        "parties": {market.our_entity(book), one["counterparty"]},
        "agreements": {one.id, other.id},
        "products": {*one["products"], *other["products"]},
        "places": {one["place"], other["place"]},
    }
    conclusion = {"enforceable": True, "draft": None, "not_enforceable": False}[opinion["conclusion"]]
    parts = [
        compare(conclusion, cite(opinion, "conclusion")),
        *(compare(names <= set(opinion[field]), cite(opinion, field)) for field, names in needed.items()),
        compare(book.today <= opinion["valid_until"], cite(opinion, "valid_until")),
    ]
    if opinion.get("valid_from", "") > book.today:
        parts.append(compare(False, cite(opinion, "valid_from")))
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
def hedge_covers(book: Book, cover: Document, swap: Document) -> Finding:
    """It pays on the default of the swap's own provider, to the swap's end."""
    return all_of(
        compare(cover["risk"] == "default", cite(cover, "risk")),
        compare(
            cover["reference_entity"] == swap["provider"],
            cite(cover, "reference_entity"),
            cite(swap, "provider"),
        ),
        compare(deals.protection_end(book, cover) >= swap["end"], cite(cover, "years", "end"), cite(swap, "end")),
    )


@relation(
    "curve party|lot|swap|obligation|account",
    Function.CREDIT_MARKETS,
    takes={"curve": "role party", "lot": "issuer"},
)
def curve_applies(book: Book, curve: Document, subject: Document) -> Finding:
    """A party's default takes its provider_cds; a lot's price its issuer's; a swap's value ois and
    replacement; being short for an obligation or account, own_borrowing."""
    role = compare(curve["role"] in _ROLES[subject.kind], cite(curve, "role"))
    if subject.kind not in ("party", "lot") or "party" not in curve.fields:
        return role
    return all_of(
        role,
        compare(curve["party"] == subject.get("issuer", subject.id), cite(curve, "party"), cite(subject, "issuer")),
    )


def issued_by(book: Book, lot: Document, party: str) -> Finding:
    """The lot is paper of this party, or of a company in its group."""
    related = market.related(book, lot["issuer"], party)
    through_group = related and lot["issuer"] != party
    groups = [*cite(book[lot["issuer"]], "group"), *cite(book[party], "group")] if through_group else []
    return compare(related, cite(lot, "issuer"), groups)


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
def wrong_way(book: Book, asset: Document, agreement: Document) -> Finding:
    """Its issuer is the counterparty, or in its group."""
    found = issued_by(book, asset, agreement["counterparty"])
    return all_of(found, compare(True, cite(agreement, "counterparty"))) if found.holds else found
