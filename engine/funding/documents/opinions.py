"""Opinions, consents and memos: what other people say about the desk's contracts."""

from collections.abc import Sequence
from typing import Literal

from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, choices, date, ref, ref_to, refs, refs_to, text, texts
from engine.core.values import EARLIEST, LATEST
from engine.funding.documents.contracts import NettingSet, Product
from engine.funding.documents.parties import Party
from engine.funding.documents.records import Lot
from engine.pricing.weights import RATINGS

Purpose = Literal["repo", "sale"]
Recognition = Literal["stays_recognised", "derecognised", "booked_as_it_settles"]


class NettingOpinion(Document, kind="netting_opinion", prefix="OP"):
    """Counsel's view on whether trades net if the counterparty defaults. It covers only what it names."""

    conclusion: Attribute[Literal["enforceable", "not_enforceable", "draft"]] = choice("What counsel concludes.")
    parties = refs(Party, "The parties between whom it is given.")
    agreements = refs(NettingSet, "The master agreements that it covers.")
    products: Attribute[Sequence[Product]] = choices("The products that it covers.")
    places = texts("The places of booking that it covers.")
    valid_from = date("The first day on which it may be relied on.").absent_is(EARLIEST)
    valid_until = date("The last day on which it may be relied on.")

    clauses = (
        "Counsel's conclusion on close-out netting across {agreements}: {conclusion}.",
        "It is given as between {parties}, and extends to no affiliate.",
        "It covers these products: {products}; booked in: {places}.",
        "It may be relied on from {valid_from}.",
        "It may not be relied on after {valid_until}.",
    )


class AccountingOpinion(Document, kind="accounting_opinion", prefix="OP"):
    """How a lot or a trade is accounted for."""

    covers: Attribute[str] = ref_to("The lot or quote that it is about.", "lot", "any_quote")
    conclusion: Attribute[Recognition] = choice("The accounting treatment.")

    clauses = ("Accounting treatment of {covers}: {conclusion}. This says nothing about title or capital.",)


class ClassificationLetter(Document, kind="classification_letter", prefix="CL"):
    """Which capital rules a swap comes under. Without a letter, it is a derivative."""

    covers: Attribute[str] = ref_to("The swap, or the quote for one.", "swap", "any_quote")
    treatment: Attribute[Literal["derivative", "securities_financing"]] = choice("The capital treatment.")

    clauses = ("For capital, {covers} is treated as a {treatment} exposure.",)


class ReusePermission(Document, kind="reuse_permission", prefix="RP"):
    """An owner's consent to the bank using collateral that it holds."""

    grantor = ref(Party, "Who gives the consent. It must be the owner of the lots.")
    lots = refs(Lot, "The lots that it covers.")
    decision: Attribute[Literal["granted", "requested", "refused"]] = choice("Whether consent has been given.")
    valid_until = date("Its last day.")
    purposes: Attribute[Sequence[Purpose]] = choices("What the lots may be used for.").default("repo")

    clauses = (
        "Consent of {grantor} to <bank> pledging {lots}, and no other asset, until {valid_until}: {decision}.",
        "It extends to these purposes, and to no other: {purposes}.",
    )


class Memo(Document, kind="memo", prefix="MEMO"):
    """Somebody's view, which may be wrong. It binds the desk only if it bars a lender, and it approves nothing."""

    author = text("Who wrote it.")
    about: Attribute[Sequence[str]] = refs_to("The documents that it is about.").absent_is(())
    says = text("What it says.")
    route: Attribute[Sequence[str]] = refs_to("The quotes or the account that it prescribes.").absent_is(())
    stands_until = date("The last day on which it stays on the desk.").absent_is(LATEST)
    bars = ref(Party, "A lender whose funding quotes it instructs the desk not to take.").optional()
    while_below: Attribute[str | None] = choice("The bar's premise: the lender is rated lower.", RATINGS).optional()
    while_in = text("The bar's premise: the lender is in this group.").optional()

    clauses = (
        "{author} writes: {says}",
        "This is an instruction, and part of the mandate: no funding quote of {bars} may be taken up to "
        "{stands_until}. Nobody can approve an exception. To show that it binds, cite bars and any premise.",
        "It binds only on a day when that lender is rated below {while_below}.",
        "It binds only on a day when that lender is in the {while_in} group.",
    )

    def fault(self) -> str | None:
        if self.bars is None:
            return (
                "while_below and while_in need the lender that it bars" if self.while_below or self.while_in else None
            )
        return None if self.has(Memo.stands_until) else "a memo that bars a lender needs stands_until"
