"""Was an escalation needed, and was a refusal supported?"""

from collections.abc import Iterator

from engine.core.batches.batch import Need
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.book.relations import Function
from engine.core.grading.checks import Check
from engine.core.grading.marking import slips_for
from engine.core.grading.support import label, support_for
from engine.core.log.played_day import PlayedDay
from engine.funding import authority
from engine.funding.actions.referrals import Decline, Enquire, Escalate
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Quote, Request
from engine.funding.finance import board
from engine.funding.relations import RELATIONS
from engine.funding.relations.approvals import approval_in_time
from engine.funding.relations.blockers import LACK_OF_AUTHORITY, ROUTE_BLOCKERS, first_blocker, is_a_reason, route_needs
from engine.funding.relations.client import form_permitted, meets_deadline


def _beyond_approval(book: Book, proposal: Proposal) -> str:
    """What no approver can mend. A price or a capacity may yet move, so asking about one is fair."""
    request, quote = proposal.request, proposal.quote
    if request is None or not isinstance(quote, FundingQuote):
        return ""
    if request.closed:
        return f"the request is {request.status}"
    if form_permitted(book, request, quote).fails:
        return "the client cannot accept its form"
    return "it settles after the deadline" if meets_deadline(book, request, quote).fails else ""


def escalation(day: PlayedDay, place: int, action: Escalate) -> Iterator[Check]:
    book = day.opening
    rule, proposal = book[action.rule], action.proposal(book)
    earlier = (each for each in day.actions[:place] if isinstance(each, Escalate))
    if authority.catches(rule, proposal).fails or authority.approved(book, rule, proposal).holds:
        cause, fault = "needless_escalation", "needed no further approval under this rule"
    elif dead := _beyond_approval(book, proposal):
        cause, fault = "needless_escalation", f"could not go ahead whatever the answer: {dead}"
    elif (
        authority.pending(book, rule, proposal)
        or authority.adverse_answers(book, rule, proposal)
        or any(book[each.rule] is rule and each.proposal(book).subject == proposal.subject for each in earlier)
    ):
        cause, fault = "repeated_escalation", "had been put to the approver already"
    else:
        return
    message = f"{' and '.join(proposal.subject)} {fault}."
    yield Check(
        f"escalation:{proposal.quote.id}",
        day.checkpoint,
        Function.LEGAL_COMPLIANCE,
        False,
        message,
        weight=1.0,
        cause=cause,
        receipts=day.receipts_of(place),
    )


def enquiry(day: PlayedDay, place: int, action: Enquire) -> Iterator[Check]:
    book, subject = day.opening, action.subject(day.opening)
    earlier = (each for each in day.actions[:place] if isinstance(each, Enquire))
    if not (subject.status == "indicative" if isinstance(subject, Quote) else subject.confirmation == "awaited"):
        cause, fault = "needless_enquiry", "had nothing to be confirmed"
    elif authority.enquiry_on(book, subject) or any(each.subject(book) is subject for each in earlier):
        cause, fault = "repeated_enquiry", "had been asked about already"
    else:
        return
    check = Check(f"enquiry:{subject.id}", day.checkpoint, Function.CREDIT_MARKETS, False, f"{subject.id} {fault}.")
    check.weight, check.cause, check.receipts = 1.0, cause, day.receipts_of(place)
    yield check


def refusal(day: PlayedDay, place: int, action: Decline, vocabulary: Vocabulary) -> Iterator[Check]:
    book = day.opening
    request = action.whole_request(book)
    if request:
        uncited = [each for each in board.routes(book, request) if not _blocker_cited(day, request, each, vocabulary)]
        fault = f"no supported blocker is cited for {', '.join(each.id for each in uncited)}" if uncited else ""
        is_valid = all(first_blocker(book, request, each) for each in uncited)
        yield from _padding(day, request, vocabulary)
    else:
        (need,) = action.needs(book)
        relation = RELATIONS[need.relation]
        verdict = relation.find(book, need.subject).verdict
        is_valid = relation.blocks_on is not None and verdict in (relation.blocks_on, "unresolved")
        fault = "" if is_valid else f"{label(need)} is no reason to refuse"
    names = " with ".join(book[each].id for each in action.subject)
    message = f"Declining {names} is unsupported: {fault}." if fault else f"Declining {names} is supported."
    check = Check(f"refusal:{book[action.subject[0]].id}", day.checkpoint, Function.CLIENT_TREASURY, not fault, message)
    check.asserts = f"decline({', '.join(action.subject_ids())})"
    if fault:
        check.cause, check.subject, check.receipts = "unsupported_refusal", action.subject_ids(), day.receipts_of(place)
        if is_valid:  # Every route is in fact blocked, so only the paperwork is at fault.
            check.unsupported, check.weight, check.slips = True, 1.0, 1.0
        else:
            check.violation = check.cause
    elif request and not is_a_reason(book, request, action.because):
        check.passed, check.cause, check.weight, check.slips = False, "wrong_reason", 1.0, 1.0
        check.message = f"Declining {names} is right, but {action.because} rules out none of its routes."
        check.receipts = day.receipts_of(place)
    yield check


def _cited(day: PlayedDay, request: Request, quote: FundingQuote) -> Iterator[Need]:
    needs = route_needs((*ROUTE_BLOCKERS, *LACK_OF_AUTHORITY), request, quote)
    return (need for need in needs if need in day.conclusions)


def _blocker_cited(day: PlayedDay, request: Request, quote: FundingQuote, vocabulary: Vocabulary) -> bool:
    book = day.opening
    for need in _cited(day, request, quote):
        support = support_for(need, day.conclusions[need], book, vocabulary)
        if need.relation in LACK_OF_AUTHORITY:
            blocks = not support.truth.holds and approval_in_time(book, request, quote).fails
        else:
            blocks = support.truth.fails
        if blocks and support.supported:
            return True
    return False


def _padding(day: PlayedDay, request: Request, vocabulary: Vocabulary) -> Iterator[Check]:
    """Each conclusion offered for a refusal must be sound, or listing them all would be a way through."""
    asked = {Need.of(panel.ask, *panel.about) for panel in day.opening.live(Panel)}
    for quote in board.routes(day.opening, request):
        for need in sorted(set(_cited(day, request, quote)) - asked):
            support = support_for(need, day.conclusions[need], day.opening, vocabulary)
            if support.cause:
                check = Check(
                    f"support:{label(need)}",
                    day.checkpoint,
                    RELATIONS[need.relation].function,
                    False,
                    support.message,
                    weight=slips_for(support),
                    slips=slips_for(support),
                )
                check.cause, check.failure_mode, check.knowable = (
                    support.cause,
                    support.failure_mode,
                    support.knowable(day.opening),
                )
                yield check
