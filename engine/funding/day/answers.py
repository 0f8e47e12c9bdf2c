"""What the world will say to a question, and when: as the scenario wrote it, or else by the odds that are stated."""

import hmac
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.book.draw import Draw
from engine.funding.documents import Approval, Escalation, MandateRule, Quote, Response
from engine.funding.documents.mandate import OVERDUE_COMES
from engine.funding.documents.risks import Enquiry

_YES, _NO = Response.of({}), Response.of(dict([Response.decision.to("refused")]))


class Answers(NamedTuple):
    responses: Sequence[Response]
    # Part of the draw. A question's rolls depend on it and on the subject alone, so asking later changes no answer.
    dice: str

    @classmethod
    def of(cls, draw: Draw) -> "Answers":
        return cls([Response.of(each) for each in draw["responses"]], draw.get("dice", ""))

    def to_escalation(self, book: Book, asked: Escalation) -> Response | None:
        """None until the morning on which the answer comes."""
        if written := self._written("escalation", asked.subject):
            return written if _has_come(book, asked, written) else None
        rule, due = book[asked.rule], asked.answer_due
        if not (rule.has(MandateRule.approves) or rule.has(MandateRule.on_time)):
            return _YES if due <= book.today else None
        question, waited = " ".join((rule.id, *asked.subject)), 0
        while not self._comes_up(f"{question} after {waited}", OVERDUE_COMES if waited else rule.on_time):
            waited += 1
        if book.calendar.add(due, waited) > book.today:
            return None
        return _YES if self._comes_up(question, rule.approves) else _NO

    def to_enquiry(self, book: Book, asked: Enquiry) -> Response | None:
        if written := self._written("enquiry", (asked.subject,)):
            return written if _has_come(book, asked, written) else None
        if asked.answer_due > book.today:
            return None
        subject = book[asked.subject]
        assert isinstance(subject, Quote | Approval)
        chance = subject.firms if isinstance(subject, Quote) else subject.confirms
        # A subject that is in doubt again after an answer gets a fresh roll, or its stated odds would be untrue.
        earlier = sum(each.subject == subject.id and each.closed for each in book.every(Enquiry))
        return _YES if self._comes_up(subject.id + " again" * earlier, chance) else _NO

    def _written(self, to: str, subject: Sequence[str]) -> Response | None:
        return next((each for each in self.responses if each.to == to and each.subject == subject), None)

    def _comes_up(self, roll: str, chance: Fraction) -> bool:
        return int.from_bytes(hmac.digest(self.dice.encode(), roll.encode(), "sha256")) < chance * 2**256


def _has_come(book: Book, asked: Escalation | Enquiry, response: Response) -> bool:
    due = asked.answer_due if response.after_days is None else book.calendar.add(asked.asked, response.after_days)
    return max(due, response.not_before) <= book.today
