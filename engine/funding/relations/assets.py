"""Is there an asset, whose is it, and what can be done with it?"""

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.relations import Finding, Function, all_of, any_of, cite, compare
from engine.funding.finance import collateral, deals, market
from engine.funding.relations.registry import relation
from engine.funding.relations.resources import quote_executable
from engine.funding.relations.risk import issued_by
from engine.pricing.haircuts import supervisory_haircut

ASSET = "lot|contingent_security"


def _no_asset(security: Document) -> Finding:
    """An undertaking to issue is never itself an asset: once issued, the securities arrive as a lot."""
    return compare(False, cite(security, "issued"))


@relation(ASSET, Function.OPERATIONS, takes={"lot": "custodian face", "contingent_security": "issued trigger"})
def issued(book: Book, asset: Document) -> Finding:
    """The security exists: a custodian holds it."""
    if asset.kind == "lot":
        return compare(True, cite(asset, "custodian"))
    return compare(asset["issued"], cite(asset, "issued"))


@relation(
    ASSET,
    Function.LEGAL_COMPLIANCE,
    takes={"lot": "title_holder", "mandate": "entity", "contingent_security": "issued"},
)
def has_title(book: Book, asset: Document) -> Finding:
    """Title is with the desk's own entity."""
    return (
        compare(collateral.is_ours(book, asset), cite(asset, "title_holder"))
        if asset.kind == "lot"
        else _no_asset(asset)
    )


@relation(
    "lot",
    Function.ACCOUNTING_CONTROL,
    blocks_on=None,
    takes={"lot": "recognised", "accounting_opinion": "conclusion covers"},
)
def recognised(book: Book, lot: Document) -> Finding:
    """It is on the balance sheet, by its record or its opinion."""
    agreeing = "stays_recognised" if lot["recognised"] else "derecognised"
    opinions = (
        each for each in book.live("accounting_opinion") if (each["covers"], each["conclusion"]) == (lot.id, agreeing)
    )
    either = any_of(
        compare(True, cite(lot, "recognised")),
        *(compare(True, cite(each, "conclusion")) for each in opinions),
    )
    return either if lot["recognised"] else either.negated()


@relation(
    "lot",
    Function.LEGAL_COMPLIANCE,
    takes={
        "lot": "title_holder under state",
        "collateral_agreement": "reuse",
        "reuse_permission": "decision lots grantor valid_until",
    },
)
def reuse_permitted(book: Book, lot: Document) -> Finding:
    """We may pledge it: by title, or as collateral held, by the agreement or its owner's consent."""
    if collateral.is_ours(book, lot) or "under" not in lot.fields or lot["state"] == "offered":
        return has_title(book, lot)
    agreement = book[lot["under"]]
    consents = (
        all_of(
            compare(
                {"granted": True, "requested": None, "refused": False}[each["decision"]],
                cite(each, "decision"),
            ),
            compare(each["grantor"] == lot["title_holder"], cite(each, "grantor")),
            compare(book.today <= each["valid_until"], cite(each, "valid_until")),
        )
        for each in book.live("reuse_permission")
        if lot.id in each["lots"]
    )
    return any_of(compare(agreement["reuse"], cite(agreement, "reuse")), *consents)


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
def collateral_eligible(book: Book, asset: Document, terms: Document) -> Finding:
    """Its class is listed, it has a supervisory haircut, and it is not the poster's own paper."""
    if asset.kind != "lot":
        return _no_asset(asset)
    listing = "haircuts" if terms.kind == "repo_quote" else "eligible"
    parts = [compare(asset["asset_class"] in terms[listing], cite(asset, "asset_class"), cite(terms, listing))]
    if listing == "eligible" and supervisory_haircut(*collateral.lot_terms(book, asset)) is None:
        parts.append(compare(False, cite(asset, "rating")))
    we_post = listing == "haircuts" or collateral.is_ours(book, asset)
    own_paper = issued_by(book, asset, market.our_entity(book) if we_post else terms["counterparty"])
    return all_of(*parts, own_paper.negated()) if own_paper.holds else all_of(*parts)


@relation(
    f"{ASSET} obligation",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "lot": "title_holder state face asset_class issuer under price",
        "obligation": "due",
        "any_quote": "status expires price capacity used settlement haircuts lot",
        "collateral_agreement": "reuse",
        "reuse_permission": "decision lots grantor valid_until",
        "contingent_security": "issued issuer face",
    },
)
def monetisable(book: Book, asset: Document, obligation: Document) -> Finding:
    """We may use it, and an executable bid or repo takes it whole, for something, and settles by the due
    time. To fail, rule out each such quote; with none, cite its asset_class."""
    if asset.kind != "lot":
        return _no_asset(asset)
    usable = reuse_permitted(book, asset)
    if asset["state"] not in ("free", "held"):
        usable = all_of(usable, compare(False, cite(asset, "state")))
    bids = [each for each in book.live("sale_quote") if each["lot"] == asset.id and collateral.is_ours(book, asset)]
    repos = [each for each in book.live("repo_quote") if deals.repo_cash(book, asset, each) is not None]
    ways = [_raises_cash(book, asset, quote, obligation) for quote in (*bids, *repos)]
    return all_of(usable, any_of(*ways) if ways else compare(False, cite(asset, "asset_class")))


def _raises_cash(book: Book, lot: Document, quote: Document, obligation: Document) -> Finding:
    is_bid = quote.kind == "sale_quote"
    cash = deals.sale_cash(lot, quote) if is_bid else deals.repo_cash(book, lot, quote) or 0
    parts = [
        quote_executable(book, quote),
        compare(
            deals.arrival(book, quote) <= obligation["due"],
            cite(quote, "settlement"),
            cite(obligation, "due"),
        ),
    ]
    if cash <= 0:
        parts.append(compare(False, cite(quote, "price", "haircuts")))
    if (lot.money("face") if is_bid else cash) > deals.remaining(quote):
        parts.append(compare(False, cite(quote, "capacity"), cite(lot, "face")))
    return all_of(*parts)
