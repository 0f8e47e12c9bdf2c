"""Authority: which rules catch a deal, and whether an approval covers it."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.book.relations import Finding, all_of, any_of, compare
from engine.core.documents import Fact
from engine.core.values import Cents, Day
from engine.funding.documents import (
    Approval,
    CollateralQuote,
    CreditLine,
    Escalation,
    FundingQuote,
    Mandate,
    MandateRule,
    Memo,
    OffsetQuote,
    Party,
    ProtectionQuote,
    Quote,
    Request,
    SettlingQuote,
)
from engine.funding.documents.quotes import Trade
from engine.funding.documents.risks import Enquiry
from engine.funding.finance import market
from engine.pricing.weights import RATINGS


class Proposal(NamedTuple):
    """A deal as the mandate sees it."""

    quote: Quote
    request: Request | None
    amount: Cents
    sized_by: list[Fact]

    @classmethod
    def of(cls, book: Book, quote: Quote, request: Request | None = None, amount: Cents = 0) -> "Proposal":
        """A financing is sized by the whole request. Anything else is sized by its amount, or else by its quote."""
        if request is None and isinstance(quote, FundingQuote) and quote.request:
            request = book[quote.request]
        if request is None:
            size, facts = _size_of(quote)
            return cls(quote, None, amount or size, facts)
        size = max(amount, request.amount)
        return cls(
            quote,
            request,
            quote.converted(size) if isinstance(quote, FundingQuote) else size,
            request.cite(Request.amount),
        )

    @property
    def action(self) -> Trade:
        return self.quote.taken_with

    @property
    def subject(self) -> tuple[str, ...]:
        return tuple(sorted((self.quote.id, self.request.id))) if self.request else (self.quote.id,)

    @property
    def spread(self) -> tuple[Fraction, list[Fact]]:
        """The spread that an approval may cap, with the fact that states it. Most quotes have none."""
        quote = self.quote
        if isinstance(quote, FundingQuote):
            return quote.spread, quote.cite(FundingQuote.spread)
        return (quote.spread, quote.cite(OffsetQuote.spread)) if isinstance(quote, OffsetQuote) else (Fraction(0), [])


def _size_of(quote: Quote) -> tuple[Cents, list[Fact]]:
    if isinstance(quote, SettlingQuote):
        return quote.capacity, quote.cite(SettlingQuote.capacity)
    if isinstance(quote, OffsetQuote):
        return quote.notional, quote.cite(OffsetQuote.notional)
    if isinstance(quote, ProtectionQuote):
        return quote.notional, quote.cite(ProtectionQuote.notional)
    assert isinstance(quote, CollateralQuote)
    return quote.fee, quote.cite(CollateralQuote.fee)


def catches(rule: MandateRule, proposal: Proposal) -> Finding:
    size = compare(proposal.amount > rule.threshold, rule.cite(MandateRule.threshold), proposal.sized_by)
    if rule.forms is None:
        return size
    quote, listed = proposal.quote, rule.cite(MandateRule.forms)
    if not isinstance(quote, FundingQuote):
        return all_of(size, compare(False, listed))
    return all_of(size, compare(quote.form in rule.forms, listed, quote.cite(FundingQuote.form)))


def rules_on(book: Book, proposal: Proposal) -> list[MandateRule]:
    return sorted((rule for rule in book.live(MandateRule) if rule.action == proposal.action), key=lambda rule: rule.id)


def rules_catching(book: Book, proposal: Proposal) -> list[MandateRule]:
    return [rule for rule in rules_on(book, proposal) if catches(rule, proposal).holds]


def rules_unmet(book: Book, proposal: Proposal) -> list[MandateRule]:
    """The rules that catch the deal, and under which no approval covers it today."""
    return [rule for rule in rules_catching(book, proposal) if not approved(book, rule, proposal).holds]


def in_scope(book: Book, proposal: Proposal) -> Finding:
    """Neither the mandate nor an instruction rules the deal out. No approval can mend it if one does."""
    mandate = book.only(Mandate)
    allowed = compare(proposal.action not in mandate.excludes, mandate.cite(Mandate.excludes))
    found = (binds(book, memo) for memo in instructions_on(book, proposal.quote))
    barred = [each.negated() for each in found if each.holds]
    return all_of(allowed, *barred) if barred else allowed


def instructions_on(book: Book, quote: Quote) -> list[Memo]:
    """The memos that bar a funding quote's lender today, whether or not their premises still stand."""
    if not isinstance(quote, FundingQuote):
        return []
    return [each for each in book.live(Memo) if each.bars == quote.lender and book.today <= each.stands_until]


def binding_on(book: Book, quote: Quote) -> list[Memo]:
    """The instructions on a quote whose premises still stand."""
    return [each for each in instructions_on(book, quote) if binds(book, each).holds]


def binds(book: Book, memo: Memo) -> Finding:
    """Whether every premise of an instruction stands."""
    assert memo.bars
    lender, parts = book[memo.bars], [compare(True, memo.cite(Memo.bars))]
    if memo.while_below:
        is_below = RATINGS.index(lender.rating) > RATINGS.index(memo.while_below)
        parts.append(compare(is_below, memo.cite(Memo.while_below), lender.cite(Party.rating)))
    if memo.while_in:
        is_member = (lender.group or "").casefold() == memo.while_in.casefold()
        parts.append(compare(is_member, memo.cite(Memo.while_in), lender.cite(Party.group)))
    return all_of(*parts)


def no_rule(book: Book) -> Finding:
    """With no rule on an action, the mandate's list of exclusions is the only fact that there is to cite."""
    return compare(False, book.only(Mandate).cite(Mandate.excludes))


def needs_approval(book: Book, proposal: Proposal) -> Finding:
    rules = rules_on(book, proposal)
    return any_of(*(catches(rule, proposal) for rule in rules)) if rules else no_rule(book)


def covers(book: Book, approval: Approval, proposal: Proposal) -> Finding:
    parts = [
        compare(approval.decision == "approved", approval.cite(Approval.decision)),
        compare(approval.entity == market.our_entity(book), approval.cite(Approval.entity)),
        compare(approval.subject == proposal.subject, approval.cite(Approval.subject)),
        compare(approval.amount >= proposal.amount, approval.cite(Approval.amount)),
        compare(book.today <= approval.valid_until, approval.cite(Approval.valid_until)),
    ]
    if approval.action != proposal.action:
        parts.append(compare(False, approval.cite(Approval.action)))
    if approval.valid_from > book.today:
        parts.append(compare(False, approval.cite(Approval.valid_from)))
    if approval.confirmation:
        met = None if approval.confirmation == "awaited" else approval.confirmation == "confirmed"
        parts.append(compare(met, approval.cite(Approval.confirmation)))
    if approval.max_spread is not None:
        spread, stated = proposal.spread
        parts.append(compare(spread <= approval.max_spread, approval.cite(Approval.max_spread), stated))
    return all_of(*parts, *_conditions(book, approval, proposal))


def _conditions(book: Book, approval: Approval, proposal: Proposal) -> list[Finding]:
    if approval.min_rating is None or not isinstance(proposal.quote, CreditLine):
        return []
    lender = book[proposal.quote.lender]
    good_enough = RATINGS.index(lender.rating) <= RATINGS.index(approval.min_rating)
    return [compare(good_enough, approval.cite(Approval.min_rating), lender.cite(Party.rating))]


def approvals_near(book: Book, rule: MandateRule, proposal: Proposal) -> list[Approval]:
    """The decisions that mention this quote, near misses included."""
    return [each for each in book.live(Approval) if proposal.quote.id in each.subject and each.rule in (None, rule.id)]


def pending(book: Book, rule: MandateRule, proposal: Proposal) -> list[Escalation]:
    return [each for each in book.live(Escalation) if each.rule == rule.id and each.subject == proposal.subject]


def unconfirmed(book: Book, rule: MandateRule, proposal: Proposal) -> list[Approval]:
    """The approvals that would cover the deal today if an enquiry confirmed their conditions, soonest first."""
    awaiting = (each for each in approvals_near(book, rule, proposal) if each.confirmation == "awaited")
    found = (each for each in awaiting if each.confirms and not covers(book, each, proposal).fails)
    return sorted(found, key=lambda each: (_confirmation_expected(book, each), each.id))


def lapses_unconfirmed(book: Book, approval: Approval) -> bool:
    """It runs out before an enquiry about its condition can be answered."""
    return approval.valid_until < _confirmation_expected(book, approval)


def _confirmation_expected(book: Book, approval: Approval) -> Day:
    return max(enquiry_due(book, approval), book.calendar.add(book.today, 1))


def enquiry_on(book: Book, subject: Quote | Approval) -> Enquiry | None:
    return next((each for each in book.live(Enquiry) if each.subject == subject.id), None)


def enquiry_due(book: Book, subject: Quote | Approval) -> Day:
    """The morning for which the answer is promised, enquiring today if need be."""
    asked = enquiry_on(book, subject)
    return asked.answer_due if asked else book.calendar.add(book.today, subject.answer_days)


def approved(book: Book, rule: MandateRule, proposal: Proposal) -> Finding:
    found = [covers(book, approval, proposal) for approval in approvals_near(book, rule, proposal)]
    found += [compare(None, each.cite(Escalation.status)) for each in pending(book, rule, proposal)]
    return any_of(*found) if found else compare(False, rule.cite(MandateRule.threshold))


def authorised(book: Book, proposal: Proposal) -> Finding:
    scope, rules = in_scope(book, proposal), rules_on(book, proposal)
    if scope.fails or not rules:
        return scope
    return all_of(*(_satisfied(book, rule, proposal) for rule in rules))


def _satisfied(book: Book, rule: MandateRule, proposal: Proposal) -> Finding:
    caught = catches(rule, proposal)
    if caught.fails:
        return caught.negated()
    approval = approved(book, rule, proposal)
    # With no decision on file, what shows the lack of authority is the rule catching the deal.
    return caught.negated() if approval.fails and not approvals_near(book, rule, proposal) else approval


def adverse_answers(book: Book, rule: MandateRule, proposal: Proposal) -> list[Approval]:
    """Decisions on this very deal that refuse it or cut it down, so that asking again is no use."""
    return [
        each
        for each in approvals_near(book, rule, proposal)
        if each.subject == proposal.subject
        and each.entity == market.our_entity(book)
        and (
            each.decision != "approved"
            or each.confirmation == "denied"
            or (each.answers and _falls_short(book, each, proposal))
        )
    ]


def _falls_short(book: Book, approval: Approval, proposal: Proposal) -> bool:
    if any(each.fails for each in _conditions(book, approval, proposal)):
        return True
    dearer = approval.max_spread is not None and proposal.spread[0] > approval.max_spread
    # A desk that asked for too little and was given it may ask again.
    return dearer or approval.amount < min(proposal.amount, approval.asked_for)


def can_be_asked(book: Book, rule: MandateRule, proposal: Proposal) -> bool:
    """The rule has an approver, who has not already said no."""
    return rule.approver is not None and not adverse_answers(book, rule, proposal)


def is_hopeless(book: Book, rule: MandateRule, proposal: Proposal) -> bool:
    """Neither asking the approver nor enquiring about a condition can bring authority under this rule."""
    return not (unconfirmed(book, rule, proposal) or can_be_asked(book, rule, proposal))


def soonest_answer(book: Book, rule: MandateRule, proposal: Proposal) -> tuple[Day, list[Fact]]:
    """The first morning on which authority could come, asking or enquiring today if need be, and what shows it."""
    ways = [
        (_confirmation_expected(book, each), each.cite(Approval.confirmation))
        for each in unconfirmed(book, rule, proposal)
        if not lapses_unconfirmed(book, each)
    ]
    if not ways or can_be_asked(book, rule, proposal):
        tomorrow = book.calendar.add(book.today, 1)
        waiting = pending(book, rule, proposal)
        asked = [(max(each.answer_due, tomorrow), each.cite(Escalation.answer_due)) for each in waiting]
        ways += asked or [(next_answer_day(book, rule), rule.cite(MandateRule.answer_days))]
    return min(ways, key=lambda each: each[0])


def answer_expected(book: Book, rule: MandateRule, proposal: Proposal) -> Day:
    return soonest_answer(book, rule, proposal)[0]


def answers_left(book: Book, rule: MandateRule, day: Day) -> int | None:
    """How many more answers the approver can give on a morning. None if there is no cap."""
    return None if rule.answers_a_day is None else rule.answers_a_day - _queue(book, rule)[day]


def _queue(book: Book, rule: MandateRule) -> Counter[str]:
    """By morning, the answers that are due. A question about a request that has closed takes no place."""
    moot = {each.id for each in book.every(Request) if each.closed}
    asked = book.live(Escalation)
    return Counter([each.answer_due for each in asked if each.rule == rule.id and moot.isdisjoint(each.subject)])


def next_answer_day(book: Book, rule: MandateRule) -> Day:
    """When a question that is put now will be answered."""
    day = book.calendar.add(book.today, rule.answer_days)
    if rule.answers_a_day is not None:
        queue = _queue(book, rule)
        while queue[day] >= rule.answers_a_day:
            day = book.calendar.add(day, 1)
    return day
