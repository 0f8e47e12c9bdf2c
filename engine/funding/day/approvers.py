"""Putting a deal to an approver, and delivering the answer."""

from collections.abc import Sequence

from engine.core.book import Blotter
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.documents import Approval, Escalation, MandateRule, Response
from engine.funding.finance import market

_YES_ON_TIME = Response.of({})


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


def answer(blotter: Blotter, responses: Sequence[Response]) -> None:
    """Deliver the answers that fall due. Unless a response says otherwise, they approve on time."""
    book = blotter.book
    for asked in book.live(Escalation):
        response = next((each for each in responses if each.subject == asked.subject), _YES_ON_TIME)
        due = asked.answer_due if response.after_days is None else book.calendar.add(asked.asked, response.after_days)
        if max(due, response.not_before) <= book.today:
            _decide(blotter, asked, response)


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
