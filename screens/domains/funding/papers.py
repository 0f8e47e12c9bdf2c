"""Which papers belong to the matter in hand, and which sorts of them a finding still lacks.

It goes by what a paper is about, and never by what it says. So a wrong trade looks like a right one.
"""

from collections.abc import Callable, Collection, Sequence

from engine.core.batches.batch import Need
from engine.core.book import Book
from engine.core.documents import Document
from engine.funding import authority
from engine.funding.documents import (
    Approval,
    Closure,
    Debt,
    Escalation,
    FundingQuote,
    LenderLimit,
    Mandate,
    MandateRule,
    Memo,
    Obligation,
    Party,
    Quote,
)
from engine.funding.documents.risks import Enquiry
from engine.funding.finance import board, lenders, market
from engine.funding.relations import RELATIONS


def bearing_on(need: Need, book: Book) -> Callable[[Document], bool]:
    subjects = [book[each] for each in need.subject]
    quote = next((each for each in subjects if isinstance(each, Quote)), None)
    route = quote if isinstance(quote, FundingQuote) else None
    approvals = [each for each in book.live(Approval) if quote and quote.id in each.subject]
    instructions = authority.instructions_on(book, quote) if quote else []
    limits = lenders.limits_on(book, route) if route else []
    named = {name for each in subjects for name in each.mentions()}
    parties = {market.our_entity(book), *named, *(name for each in named for name in book[each].mentions())}
    if RELATIONS[need.relation].rests_on:  # Only a condition on the lender brings a party into it.
        has_condition = instructions or any(each.min_rating for each in approvals)
        parties = {*quote.mentions()} if quote and has_condition else set()
    elif need.relation == "within_lender_limit" and route:
        parties = {route.lender}

    def bears(paper: Document) -> bool:
        match paper:
            case Quote():
                return quote is None
            case Party():
                return paper.id in parties
            case Memo():
                return paper in instructions
            case MandateRule():
                return quote is None or paper.action == quote.taken_with
            case Approval() | Escalation():
                return not set(need.subject).isdisjoint(paper.subject) and (quote is None or quote.id in paper.subject)
            case Enquiry():
                return paper.subject in (*need.subject, *(each.id for each in approvals))
            case Closure():
                return route is None or paper in board.closures(book, route)
            case LenderLimit():
                return paper in limits
            case Debt():
                return any(lenders.is_named(each, book[paper.lender].group) for each in limits)
            case Obligation():
                bills = (each for each in subjects if isinstance(each, Obligation) and each.billed_for)
                return paper.billed_for is not None and any(each.payee == paper.payee for each in bills)
        return True

    return lambda paper: paper in subjects or bears(paper)


def lacking(need: Need, papers: Sequence[Document], relied: Collection[str]) -> list[str]:
    """Beyond the deal's own papers."""
    chosen = [each for each in papers if each.id in relied]
    if need.relation == "netting_enforceable":
        is_lacking = _has(papers, "netting_opinion") and not _has(chosen, "netting_opinion")
        return ["a legal opinion"] * is_lacking
    if not RELATIONS[need.relation].rests_on:
        return []
    if not (rules := [each for each in papers if isinstance(each, MandateRule)]):
        return ["the mandate"] * (not _has(chosen, Mandate.kind))
    if _has(papers, Approval.kind) and not _has(chosen, Approval.kind):
        return ["the approval"]
    # An approval stands in for the rule that it was given under.
    approved = {each.rule or (len(rules) == 1 and rules[0].id) for each in chosen if isinstance(each, Approval)}
    is_lacking = any(each not in chosen and each.id not in approved for each in rules)
    return [f"{'the' if len(rules) == 1 else 'each'} rule on such deals"] * is_lacking


def _has(papers: Sequence[Document], kind: str) -> bool:
    return any(each.kind == kind for each in papers)
