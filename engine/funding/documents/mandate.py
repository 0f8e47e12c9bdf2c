"""The mandate, its limits, and approvals asked for and given."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from engine.core.documents import Document
from engine.core.documents.attributes import (
    Attribute,
    allowance,
    choice,
    choices,
    count,
    date,
    money,
    odds,
    rate,
    ref,
    refs_to,
    share,
    text,
)
from engine.core.values import EARLIEST, LATEST, Cents, Day, Json, rounded
from engine.core.values.numbers import odds_words
from engine.funding.documents.parties import Party
from engine.funding.documents.quotes import USUAL_YES, Trade, enquiry_clause
from engine.funding.documents.requests import Form
from engine.pricing.weights import RATINGS

LEAST_TOLERANCE = 25_000_00
# The chance of an answer on its promised morning, where a rule states none.
USUAL_ON_TIME = Fraction(9, 10)
# The chance that an overdue answer comes on any later morning.
OVERDUE_COMES = Fraction(1, 3)
LimitMeasure = Literal["headroom", "usable_cash", "exposure", "wrong_way_collateral", "lcr", "nsfr", "survival_days"]
LIQUIDITY_MEASURES = ("lcr", "nsfr", "survival_days")
# The survival horizon is counted this far, and no further.
LONGEST_HORIZON = 365


class Mandate(Document, kind="mandate", prefix="MAN", section="approvals"):
    """Whom the desk acts for, and what it may never do."""

    entity = ref(Party, "The one company that the desk acts for.")
    excludes: Attribute[Sequence[Trade]] = choices("Actions that nobody can approve.").default([])
    cost_tolerance = allowance("How far the desk's costs may pass the best plan's.").default("5%")
    shortfall_price = odds("What is charged on an amount unpaid, outside the stresses.").absent_is(Fraction(1, 20))

    clauses = (
        "The desk acts for {entity} and for no other company in the group.",
        "Actions outside its scope altogether: {excludes}. Others need approval only where a rule says so.",
        "Its choices may cost at most {cost_tolerance} more than the best that could be expected on what was known. "
        "That holds for its clients, and for its own cash, collateral and capital. "
        "A tolerance that is a share is never less than <currency> 25,000 for the whole period.",
        "An approval covers its own entity, action, subject, amount and dates, and nothing else.",
    )

    def further_clauses(self) -> Iterator[str]:
        yield (
            "The desk must survive each stress that is named or, with none named, all that can be survived. Outside "
            f"the stresses, a debt unpaid or a limit breached is charged at {odds_words(self.shortfall_price)} of it, "
            "and as much again if it is never put right."
        )

    def tolerance_on(self, best: Cents) -> Cents:
        """How far a cost may pass the best one."""
        if 0 < self.cost_tolerance <= 1:
            return max(LEAST_TOLERANCE, rounded(best * self.cost_tolerance))
        return rounded(100 * self.cost_tolerance)


class MandateRule(Document, kind="mandate_rule", prefix="MR", section="approvals"):
    """A size above which one action needs approval."""

    action: Attribute[Trade] = choice("The action that it governs.")
    forms: Attribute[Sequence[Form] | None] = choices("The forms that it applies to, if not all.").optional()
    threshold = money("The largest deal that the desk may do alone.")
    approver = text("Who can approve a larger deal. Without one, nobody can.").optional()
    answer_days = count("How many business days the approver takes to answer.").absent_is(0)
    answers_a_day = count("The most answers that the approver gives on one morning.").optional()
    approves = odds("How often the approver says yes.").absent_is(USUAL_YES)
    on_time = odds("How often the answer comes on the morning that it is due.").absent_is(USUAL_ON_TIME)

    clauses = (
        "The desk may not {action} above {threshold} on its own authority. Splitting a deal does not avoid this.",
        "The rule applies to these forms only: {forms}.",
        "{approver} can approve an exception, and answers {answer_days} business days after it is asked.",
        "It gives at most {answers_a_day} on one morning, in the order asked, and the rest wait for the next with "
        "room. A question about a request that has closed gives up its place.",
    )

    def further_clauses(self) -> Iterator[str]:
        if self.approver is not None:
            yield (
                f"The answer is yes {odds_words(self.approves)} of the time, and comes when it is due "
                f"{odds_words(self.on_time)} of the time. An overdue answer comes on any later morning 1 time in 3."
            )

    def fault(self) -> str | None:
        if self.approver is not None and not self.answer_days:
            return "a rule with an approver needs answer_days of 1 or more"
        return "answers_a_day must be 1 or more" if self.answers_a_day == 0 else None


class Limit(Document, kind="limit", prefix="LIM", section="approvals"):
    """A bound that the book must be within at each close."""

    measure: Attribute[LimitMeasure] = choice("What it bounds.")
    party = ref(Party, "For exposure: the counterparty that it is measured on.").optional()
    minimum = money("The least allowed.").optional()
    maximum = money("The most allowed.").optional()
    floor = share("For the LCR or the NSFR: the least allowed, such as 100%.").optional()
    days = count("For survival_days: the fewest calendar days allowed.").optional()
    applies_from = date("The first close at which it must be met.").absent_is(EARLIEST)
    applies_until = date("The last close at which it must be met.").absent_is(LATEST)
    cure_days = count("The business days for which a breach may stand. Without it, until the period ends.").optional()

    clauses = (
        "At each close, {measure} must be at least {minimum}.",
        "At each close, {measure} must be at most {maximum}.",
        "At each close, the {measure} must be at least {floor}.",
        "At each close, the survival horizon must be at least {days} days.",
        "It is measured on {party}.",
        "The desk has until the close on {applies_from} to comply.",
        "It lapses after the close on {applies_until}.",
        "A breach must be cured within {cure_days} business days.",
    )

    def further_clauses(self) -> Iterator[str]:
        if self.measure == "headroom":
            yield "A loan uses capital, and a sale frees it, from the day that it is agreed."

    def in_force_on(self, day: Day) -> bool:
        return self.applies_from <= day <= self.applies_until

    @property
    def is_on_liquidity(self) -> bool:
        """Its value is then the money that the bank has to spare under it, since a ratio or a horizon is no amount."""
        return self.measure in LIQUIDITY_MEASURES

    def room(self, value: Cents) -> Cents:
        """How far inside the limit a value is. It is negative in a breach."""
        if self.is_on_liquidity:
            return value
        return (self.maximum or 0) - value if self.minimum is None else value - self.minimum

    def fault(self) -> str | None:
        bounds = [each.name for each in (Limit.minimum, Limit.maximum, Limit.floor, Limit.days) if self.has(each)]
        if self.measure == "survival_days":
            is_right = bounds == ["days"] and 0 < (self.days or 0) <= LONGEST_HORIZON
            return (
                None
                if is_right
                else f"a limit on survival_days needs `days`, from 1 to {LONGEST_HORIZON}, and no other bound"
            )
        if self.is_on_liquidity:
            is_right = bounds == ["floor"] and (self.floor or 0) > 0
            return (
                None if is_right else f"a limit on the {self.measure} needs a `floor`, such as 100%, and no other bound"
            )
        return None if bounds in (["minimum"], ["maximum"]) else "give a minimum or a maximum"


class LenderLimit(Document, kind="lender_limit", prefix="LIM", section="approvals"):
    """The most term funding that may be owed to one group of lenders. The bank's controls refuse a trade past it."""

    group = text("The group, as its members' records name it.")
    maximum = money("The most that may be owed to it. Nil bars the group.")
    applies_until = date("The last day on which it binds.").absent_is(LATEST)

    clauses = (
        "Term funding from the {group} group may not be taken past {maximum} in all. A total exactly there is allowed.",
        "Every borrowing that is agreed counts, by the group that its lender is in today, even if it was agreed "
        "before the lender joined or has passed to the banking book. A quote that is only kept as a fallback does "
        "not count, nor does a repo or a drawing.",
        "A takeover that lifts the total past the limit is no breach, but nothing more may then be taken.",
        "It lapses after the close on {applies_until}.",
    )

    def in_force_on(self, day: Day) -> bool:
        return day <= self.applies_until


class Escalation(Document, kind="escalation", prefix="ESC", section="approvals"):
    """A request for approval that the desk has made."""

    rule = ref(MandateRule, "The rule that it asks for an exception to.")
    subject: Attribute[Sequence[str]] = refs_to("The quote, with the request if it is a financing.")
    amount = money("The size asked for.")
    asked = date("When it was made.")
    answer_due = date("The morning on which the answer is promised.")
    status: Attribute[Literal["pending", "answered"]] = choice("Whether the answer has come.").default("pending")

    clauses = (
        "On {asked} the desk asked for approval of {subject}, for {amount}, under {rule}.",
        "An answer is due on the morning of {answer_due}. The request is {status}.",
    )


class Approval(Document, kind="approval", prefix="APP", section="approvals"):
    """An approver's decision on one deal."""

    approver = text("Who decided.")
    decision: Attribute[Literal["approved", "refused", "revoked"]] = choice("What was decided.")
    entity = ref(Party, "The company that it is given to.")
    action: Attribute[Trade] = choice("The action that it is about.")
    subject: Attribute[Sequence[str]] = refs_to("The quote, with the request if it is a financing.")
    amount = money("The largest size that it covers.")
    max_spread = rate("The widest spread that it covers.").optional()
    min_rating: Attribute[str | None] = choice("The lowest rating that the lender may have.", RATINGS).optional()
    valid_from = date("Its first day.").absent_is(EARLIEST)
    valid_until = date("Its last day.")
    rule = ref(MandateRule, "The one rule that it is given under. Without it, it serves for any.").optional()
    answers = ref(Escalation, "The request that it answers.").optional().by_engine()
    condition = text("What someone must confirm before it can be used.").optional()
    confirmation: Attribute[Literal["awaited", "confirmed", "denied"] | None] = choice(
        "Whether its condition has been confirmed."
    ).optional()
    confirms = odds("How often an enquiry confirms its condition.").absent_is(USUAL_YES)
    answer_days = count("How many business days an enquiry about its condition takes.").absent_is(1)
    asked_for = money("The size that was asked for.").absent_is(0).by_engine()

    clauses = (
        "{approver} has {decision} the proposal that {entity} {action} on {subject}, for up to {amount}.",
        "The decision assumes a spread of no more than {max_spread}.",
        "It is on condition that the lender is rated {min_rating} or better on the trade date.",
        "It takes effect on {valid_from}.",
        "It stands until the close on {valid_until}.",
        "This is the answer to {answers}.",
        "It is on condition that {condition}. The status of that is {confirmation}.",
    )

    def further_clauses(self) -> Iterator[str]:
        if self.confirmation == "awaited":
            yield enquiry_clause("confirms it", self.confirms, self.answer_days)
        if self.decision == "approved":
            yield "It supplies no cash, title, capital or live quote."

    def fault(self) -> str | None:
        if self.confirmation and not self.condition:
            return "confirmation needs the condition that is to be confirmed"
        return None if self.answer_days else "answer_days must be 1 or more"

    @classmethod
    def completed(cls, fields: Json) -> Json:
        if cls.condition.name not in fields:
            return fields
        return {cls.confirmation.name: "awaited" if fields[cls.condition.name] else None, **fields}
