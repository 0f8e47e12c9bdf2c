"""Why a relation holds, fails or is unresolved, in one case's own figures and dates."""

from collections.abc import Callable

from engine.core.batches.batch import Need
from engine.core.book import Book
from engine.core.values import date_words, money_words, rate_words, spaced
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Lot, MandateRule, Obligation, Quote, Request
from engine.funding.finance import board, lenders, market, obligations
from engine.funding.relations import RELATIONS
from engine.funding.teaching.coaching.figures import all_in_sum


def price_words(request: Request, quote: FundingQuote) -> str:
    return f"{all_in_sum(request, quote)} = {rate_words(round(board.all_in(request, quote), 6))}"


def _meets_deadline(book: Book, request: Request, quote: FundingQuote) -> str:
    lands, deadline = date_words(board.arrival(book, quote)), date_words(request.deadline)
    return f"Traded that day, {quote.id} lands on {lands} ({quote.settlement}). The deadline is {deadline}."


def _within_price_limit(book: Book, request: Request, quote: FundingQuote) -> str:
    return f"{quote.id} costs {price_words(request, quote)} all in. The limit is {rate_words(request.price_limit)}."


def _meets_amount(book: Book, request: Request, quote: FundingQuote) -> str:
    left, asked = money_words(quote.remaining), money_words(request.amount)
    return f"{quote.id} has {quote.currency} {left} left, and the client needs {request.currency} {asked}."


def _form_permitted(book: Book, request: Request, quote: FundingQuote) -> str:
    words = f"The form of {quote.id} is {quote.form}, and the client accepts {' or '.join(request.forms)}."
    if request.classification:
        words += f" It is classed as {quote.classification}, and must be {request.classification}."
    return spaced(words)


def _approval_required(book: Book, quote: Quote, request: Request | None = None) -> str:
    proposal = Proposal.of(book, quote, request)
    if rules := authority.rules_catching(book, proposal):
        size, threshold = money_words(proposal.amount), money_words(rules[0].threshold)
        return f"The deal is {size}, and {rules[0].id} lets the desk do only {threshold} of this kind alone."
    return "No rule covers both the size and the form of this deal, so the desk needs no approval."


def _authority(book: Book, quote: Quote, request: Request | None = None) -> str:
    proposal = Proposal.of(book, quote, request)
    if binding := authority.binding_on(book, quote):
        return f"{binding[0].id} bars this lender, its premise still stands, and nobody can approve an exception."
    if authority.in_scope(book, proposal).fails:
        return "The mandate rules this action out altogether."
    rules = authority.rules_unmet(book, proposal) or authority.rules_catching(book, proposal)
    return " ".join([_approval_required(book, quote, request), *(_answer(book, each, proposal) for each in rules[:1])])


def _answer(book: Book, rule: MandateRule, proposal: Proposal) -> str:
    near = authority.approvals_near(book, rule, proposal)
    if covering := [each for each in near if authority.covers(book, each, proposal).holds]:
        return f"{covering[0].id} approves it."
    if waiting := authority.pending(book, rule, proposal):
        due = date_words(waiting[0].answer_due)
        return f"{waiting[0].id} asks for approval, and no answer had come. It was due on {due}."
    if near:
        return f"{near[-1].id} " + (
            "does not cover it." if near[-1].decision == "approved" else f"is {near[-1].decision}."
        )
    return "Nobody had been asked, so there was no approval and no answer to wait for."


def _approval_in_time(book: Book, request: Request, quote: FundingQuote) -> str:
    proposal, words = Proposal.of(book, quote, request), _authority(book, quote, request)
    for rule in authority.rules_unmet(book, proposal)[:1]:
        if not authority.is_hopeless(book, rule, proposal):
            soonest, last = (
                authority.answer_expected(book, rule, proposal),
                board.last_start(book, quote, request.deadline),
            )
            words += (
                f" The soonest answer is on {date_words(soonest)}, and the last day to trade is {date_words(last)}."
            )
    return words


def _within_lender_limit(book: Book, request: Request, quote: FundingQuote) -> str:
    size = money_words(quote.converted(request.amount))
    rooms = (
        f"{book.name_of(quote.lender)} is in the {each.group} group, where {each.id} leaves room for "
        f"{money_words(max(0, lenders.room(book, each)))}. The deal is {size}."
        for each in lenders.limits_on(book, quote)
    )
    return " ".join(rooms) or "No limit covers this lender's group."


def _quote_executable(book: Book, quote: Quote) -> str:
    return f"{quote.id} is {spaced(quote.status)}, and lapses at {date_words(quote.expires)}."


def _already_paid(book: Book, bill: Obligation) -> str:
    if paid := [each for each in (bill, *obligations.same_debt(book, bill)) if each.status == "paid"]:
        return f"{paid[0].id} was paid. Bills from one payee for the same thing are one debt, whatever their numbers."
    return "No bill from this payee for the same thing had been paid."


def _has_title(book: Book, lot: Lot) -> str:
    if not isinstance(lot, Lot):
        return ""
    ours = "" if market.is_ours(book, lot) else " Carrying or holding an asset is not owning it."
    return f"Title to {lot.id} is with {book.name_of(lot.title_holder)}.{ours}"


_REASONS: dict[str, Callable[..., str]] = {
    "meets_deadline": _meets_deadline,
    "within_price_limit": _within_price_limit,
    "meets_amount": _meets_amount,
    "form_permitted": _form_permitted,
    "approval_required": _approval_required,
    "approval_effective": _authority,
    "within_mandate": _authority,
    "approval_in_time": _approval_in_time,
    "within_lender_limit": _within_lender_limit,
    "quote_executable": _quote_executable,
    "already_paid": _already_paid,
    "has_title": _has_title,
}


def reason(book: Book, need: Need) -> str:
    """Empty for a relation whose deciding clauses say it all."""
    explain = _REASONS.get(need.relation)
    return explain(book, *RELATIONS[need.relation].subjects.bind(book, need.subject)) if explain else ""
