"""Putting a question to an approver or a lender, and delivering the answer."""

from engine.core.book import Blotter
from engine.core.documents.effects import amend
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.day.answers import Answers
from engine.funding.documents import Approval, Escalation, MandateRule, Quote, Response
from engine.funding.documents.risks import Enquiry
from engine.funding.finance import market


def ask(blotter: Blotter, rule: MandateRule, proposal: Proposal) -> None:
    book = blotter.book
    asked = Escalation.opened(
        name := blotter.new_id(Escalation),
        f"Request to {rule.approver}",
        Escalation.rule.to(rule.id),
        Escalation.subject.to(proposal.subject),
        Escalation.amount.to(proposal.amount),
        Escalation.asked.to(book.today),
        Escalation.answer_due.to(authority.next_answer_day(book, rule)),
    )
    summary = f"Asked {rule.approver} to approve {' and '.join(proposal.subject)} ({name})."
    blotter.write("escalated", summary, [asked], [name, *proposal.subject])


def enquire(blotter: Blotter, subject: Quote | Approval) -> None:
    asked = Enquiry.opened(
        name := blotter.new_id(Enquiry),
        f"Enquiry about {subject.title}",
        Enquiry.subject.to(subject.id),
        Enquiry.asked.to(blotter.book.today),
        Enquiry.answer_due.to(authority.enquiry_due(blotter.book, subject)),
    )
    blotter.write("enquired", f"Enquired about {subject.id} ({name}).", [asked], [name, subject.id])


def answer(blotter: Blotter, answers: Answers) -> None:
    """Deliver the answers that come this morning."""
    book = blotter.book
    for asked in book.live(Escalation):
        if response := answers.to_escalation(book, asked):
            _decide(blotter, asked, response)
    for enquiry in book.live(Enquiry):
        if response := answers.to_enquiry(book, enquiry):
            _reply(blotter, enquiry, is_yes=response.decision == "approved")


def _reply(blotter: Blotter, asked: Enquiry, *, is_yes: bool) -> None:
    subject, effects = blotter.book[asked.subject], [asked.change(Enquiry.status.to("answered"))]
    news = "it no longer turns on the answer"
    if isinstance(subject, Approval) and subject.confirmation == "awaited":
        effects.append(amend(subject.id, dict([Approval.confirmation.to("confirmed" if is_yes else "denied")])))
        news = f"its condition is {'confirmed' if is_yes else 'not met'}"
    elif isinstance(subject, Quote) and subject.status == "indicative":
        if blotter.clock > subject.expires:
            news = "it has lapsed"
        elif not subject.may_firm:
            news = "it is only an indication"
        else:
            effects.append(amend(subject.id, dict([Quote.status.to("firm" if is_yes else "withdrawn")])))
            news = f"it is {'now firm' if is_yes else 'withdrawn'}"
    blotter.write("answered", f"{asked.id} about {subject.id} is answered: {news}.", effects, [asked.id, subject.id])


def _decide(blotter: Blotter, asked: Escalation, response: Response) -> None:
    book = blotter.book
    rule = book[asked.rule]
    decision = Approval.opened(
        name := blotter.new_id(Approval),
        f"Decision of {rule.approver}",
        Approval.approver.to(rule.approver or ""),
        Approval.decision.to(response.decision),
        Approval.entity.to(market.our_entity(book)),
        Approval.action.to(rule.action),
        Approval.subject.to(asked.subject),
        Approval.amount.to(asked.amount if response.amount is None else min(asked.amount, response.amount)),
        Approval.asked_for.to(asked.amount),
        Approval.max_spread.to(response.max_spread),
        Approval.min_rating.to(response.min_rating),
        Approval.valid_until.to(book.calendar.add(book.today, response.valid_days)),
        Approval.rule.to(rule.id),
        Approval.answers.to(asked.id),
    )
    summary = f"{rule.approver} has answered {asked.id}: see {name}."
    blotter.write(
        "answered", summary, [decision, asked.change(Escalation.status.to("answered"))], [name, *asked.subject]
    )
