"""What a scenario keeps from the candidate: how approvers will answer, and which duties earn marks."""

from collections.abc import Sequence
from typing import Literal, Self

from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, count, date, money, number, rate, ref, ref_to, refs_to
from engine.core.values import EARLIEST, Json
from engine.funding.documents.mandate import Limit
from engine.pricing.weights import RATINGS


class Hidden(Document):
    """A part of the draw that never reaches the book, and so has no id."""

    @classmethod
    def of(cls, fields: Json) -> Self:
        return cls("", "", cls.schema.filled(fields))


class Response(Hidden, kind="response", section="approvals"):
    """How one question will be answered. With none, odds that are stated decide, and otherwise it is yes, on time."""

    subject: Attribute[Sequence[str]] = refs_to(
        "The quote, with the request for approval of a financing; or an approval."
    )
    to: Attribute[Literal["escalation", "enquiry"]] = choice("The kind of question.").absent_is("escalation")
    decision: Attribute[Literal["approved", "refused"]] = choice("The answer.").default("approved")
    after_days = count("The business days that the answer really takes, if not those promised.").optional()
    not_before = date("The earliest day of the answer, however early it is asked for.").absent_is(EARLIEST)
    amount = money("The most that will be approved.").optional()
    max_spread = rate("The widest spread that the approval will cover.").optional()
    min_rating: Attribute[str | None] = choice("The lender's rating that it will require.", RATINGS).optional()
    valid_days = count("How many business days the approval lasts.").default(5)


class SetCheck(Hidden):
    """A check that the scenario sets on one day."""

    weight = number("Its share of the marks, against other checks.").default(1)

    @classmethod
    def set_by(cls, drawn: Json) -> "SetCheck":
        """The check of whichever kind a day's script gives."""
        return next(each for each in cls.__subclasses__() if each.kind == drawn["kind"]).of(drawn)


class Duty(SetCheck, kind="duty", section="ledger"):
    """Everything due on a matter must have been paid on time."""

    about: Attribute[str] = ref_to("The obligation, or the contract that obligations arise under.")


class WithinLimit(SetCheck, kind="within_limit", section="ledger"):
    """The day must close within a limit."""

    about = ref(Limit, "The limit.")
