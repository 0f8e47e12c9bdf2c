"""Is the desk allowed to do it?"""

from engine.core.book import Book
from engine.core.book.relations import Finding, Function, all_of, any_of, compare
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.documents import (
    Approval,
    FundingQuote,
    LenderLimit,
    Mandate,
    MandateRule,
    Obligation,
    Party,
    Quote,
    Request,
)
from engine.funding.finance import board, lenders, obligations
from engine.funding.relations.registry import relation

DEAL = "any_quote request?"
_AUTHORITY = (Approval, MandateRule, Mandate)
_RULE = {
    "mandate": "excludes entity",
    "mandate_rule": "action threshold forms approver",
    "request": "amount",
    "any_quote": "form spread notional capacity fee",
}
_APPROVAL = {
    **_RULE,
    "approval": "decision entity action subject amount approver max_spread min_rating valid_from valid_until "
    "condition confirmation confirms answer_days",
    "party": "rating group",
    "memo": "bars while_below while_in",
    "escalation": "status subject amount answer_due",
    "enquiry": "status subject answer_due",
}


@relation(DEAL, Function.LEGAL_COMPLIANCE, blocks_on=None, rests_on=_AUTHORITY, takes=_RULE)
def approval_required(book: Book, quote: Quote, request: Request | None = None) -> Finding:
    """A rule catches the deal by size and form. If no mandate_rule has that action, cite the mandate's excludes."""
    return authority.needs_approval(book, Proposal.of(book, quote, request))


@relation(DEAL, Function.LEGAL_COMPLIANCE, rests_on=_AUTHORITY, takes=_APPROVAL)
def approval_effective(book: Book, quote: Quote, request: Request | None = None) -> Finding:
    """An approval covers the deal: cite its decision, entity, subject, amount, valid_until, any max_spread and any
    confirmation. Unresolved while an escalation is pending (cite its status) or a confirmation is awaited (cite it).
    With neither, cite the rule's threshold."""
    proposal = Proposal.of(book, quote, request)
    rules = authority.rules_catching(book, proposal) or authority.rules_on(book, proposal)
    if not rules:
        return authority.no_rule(book)
    return all_of(*(authority.approved(book, rule, proposal) for rule in rules))


@relation(DEAL, Function.LEGAL_COMPLIANCE, rests_on=_AUTHORITY, takes=_APPROVAL)
def within_mandate(book: Book, quote: Quote, request: Request | None = None) -> Finding:
    """No memo bars it and, for each rule on the action, cite why it misses the deal or the approval that covers it.
    Unresolved as above."""
    return authority.authorised(book, Proposal.of(book, quote, request))


@relation(
    "request funding_quote",
    Function.OPERATIONS,
    rests_on=_AUTHORITY,
    takes=_APPROVAL
    | {
        "mandate_rule": f"{_RULE['mandate_rule']} answer_days",
        "request": "amount deadline",
        "any_quote": f"{_RULE['any_quote']} settlement expires",
    },
)
def approval_in_time(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """Can approval come in time to fund this client? It holds if within_mandate does. It is unresolved if an
    answer can come by the last day to trade, and fails if it cannot; an overdue one can come tomorrow at the soonest.
    Cite answer_due (answer_days if not yet asked, or an awaited confirmation), settlement and deadline. It also fails
    if the quote expires first, the approver said no, or there is no approver."""
    proposal = Proposal.of(book, quote, request)
    now = authority.authorised(book, proposal)
    if now.holds or authority.in_scope(book, proposal).fails:
        return now
    return all_of(*(_could_be_had(book, rule, request, quote) for rule in authority.rules_unmet(book, proposal)))


def _could_be_had(book: Book, rule: MandateRule, request: Request, quote: FundingQuote) -> Finding:
    proposal = Proposal.of(book, quote, request)
    awaiting = authority.unconfirmed(book, rule, proposal)
    lapsing = [each for each in awaiting if authority.lapses_unconfirmed(book, each)]
    if lapsing == awaiting and not authority.can_be_asked(book, rule, proposal):
        return all_of(
            *([authority.catches(rule, proposal).negated()] if rule.approver is None else []),
            *(authority.covers(book, each, proposal) for each in authority.adverse_answers(book, rule, proposal)),
            *(compare(False, each.cite(Approval.valid_until)) for each in lapsing),
        )
    expected, timing = authority.soonest_answer(book, rule, proposal)
    route = [*quote.cite(FundingQuote.settlement), *request.cite(Request.deadline)]
    if expected <= board.last_start(book, quote, request.deadline):
        return compare(None, timing, route)
    too_slow = expected > board.last_in_time(book, quote, request.deadline)
    return compare(False, timing, route if too_slow else quote.cite(FundingQuote.expires))


@relation(
    "request funding_quote",
    Function.CAPITAL_LIQUIDITY,
    takes={
        "request": "amount",
        "funding_quote": "lender",
        "party": "group",
        "lender_limit": "group maximum",
        "debt": "lender notional",
    },
)
def within_lender_limit(book: Book, request: Request, quote: FundingQuote) -> Finding:
    """Its group has room. With no limit, cite the lender."""
    group, principal = book[quote.lender].cite(Party.group), quote.converted(request.amount)
    found = [
        compare(
            principal <= lenders.room(book, each), group, each.cite(LenderLimit.maximum), request.cite(Request.amount)
        )
        for each in lenders.limits_on(book, quote)
    ]
    return all_of(*found) if found else compare(True, quote.cite(FundingQuote.lender))


@relation(
    "obligation",
    Function.OPERATIONS,
    blocks_on="holds",
    rivals=True,
    takes={"obligation": "reference payee status amount number paid_at"},
)
def already_paid(book: Book, obligation: Obligation) -> Finding:
    """Another bill with this payee and reference was paid: cite both references and its status. If none was,
    cite this bill's reference, or else its status."""
    if obligation.status == "paid":
        return compare(True, obligation.cite(Obligation.status))
    paid = [each for each in obligations.same_debt(book, obligation) if each.status == "paid"]
    if paid:
        return any_of(
            *(
                compare(
                    True, obligation.cite(Obligation.billed_for), each.cite(Obligation.billed_for, Obligation.status)
                )
                for each in paid
            )
        )
    return compare(False, obligation.cite(Obligation.billed_for) or obligation.cite(Obligation.status))
