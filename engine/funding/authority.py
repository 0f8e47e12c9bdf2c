"""Authority: which rules catch a deal, whether an approval covers it, and how approvers answer."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.receipts import change
from engine.core.relations import Fact, Finding, all_of, any_of, cite, compare
from engine.core.values import Cents, Json, money_text, rounded
from engine.funding.finance import ledger, market
from engine.funding.kinds import HIDDEN_KINDS
from engine.funding.kinds.terms import ACTION_ON


class Proposal(NamedTuple):
    """A deal as the mandate sees it."""

    quote: Document
    request: Document | None
    amount: Cents
    sized_by: list[Fact]

    @classmethod
    def of(cls, book: Book, quote: Document, request: Document | None = None, amount: Cents = 0) -> "Proposal":
        """A financing is sized by the whole request; anything else by its amount, or else by its quote."""
        if request is None and "request" in quote.fields:
            request = book[quote["request"]]
        if request is not None:
            return cls(quote, request, in_usd(quote, max(amount, request.money("amount"))), cite(request, "amount"))
        size = next((name for name in ("notional", "capacity") if name in quote.fields), "fee")
        return cls(quote, None, amount or quote.money(size), cite(quote, size))

    @property
    def action(self) -> str:
        return ACTION_ON[self.quote.kind]

    @property
    def subject(self) -> list[str]:
        return sorted(each.id for each in (self.quote, self.request) if each)


def in_usd(quote: Document, amount: Cents) -> Cents:
    return rounded(amount * quote.rate("usd_per_unit")) if "usd_per_unit" in quote.fields else amount


def catches(rule: Document, proposal: Proposal) -> Finding:
    size = compare(proposal.amount > rule.money("threshold"), cite(rule, "threshold"), proposal.sized_by)
    if "forms" not in rule.fields:
        return size
    return all_of(
        size,
        compare(proposal.quote.get("form") in rule["forms"], cite(rule, "forms"), cite(proposal.quote, "form")),
    )


def rules_on(book: Book, proposal: Proposal) -> list[Document]:
    return sorted(
        (rule for rule in book.live("mandate_rule") if rule["action"] == proposal.action),
        key=lambda rule: rule.id,
    )


def rules_catching(book: Book, proposal: Proposal) -> list[Document]:
    return [rule for rule in rules_on(book, proposal) if catches(rule, proposal).holds]


def in_scope(book: Book, proposal: Proposal) -> Finding:
    mandate = book.only("mandate")
    return compare(proposal.action not in mandate["excludes"], cite(mandate, "excludes"))


def needs_approval(book: Book, proposal: Proposal) -> Finding:
    if rules := rules_on(book, proposal):
        return any_of(*(catches(rule, proposal) for rule in rules))
    return compare(False, cite(book.only("mandate"), "excludes"))


def covers(book: Book, approval: Document, proposal: Proposal) -> Finding:
    parts = [
        compare(approval["decision"] == "approved", cite(approval, "decision")),
        compare(approval["entity"] == market.our_entity(book), cite(approval, "entity")),
        compare(approval["subject"] == proposal.subject, cite(approval, "subject")),
        compare(approval.money("amount") >= proposal.amount, cite(approval, "amount")),
        compare(book.today <= approval["valid_until"], cite(approval, "valid_until")),
    ]
    if approval["action"] != proposal.action:
        parts.append(compare(False, cite(approval, "action")))
    if approval.get("valid_from", "") > book.today:
        parts.append(compare(False, cite(approval, "valid_from")))
    if "max_spread" in approval.fields:
        within = proposal.quote.rate("spread") <= approval.rate("max_spread")
        parts.append(compare(within, cite(approval, "max_spread"), cite(proposal.quote, "spread")))
    return all_of(*parts)


def approvals_near(book: Book, rule: Document, proposal: Proposal) -> list[Document]:
    """The decisions that mention this quote, near misses included."""
    return [
        each
        for each in book.live("approval")
        if proposal.quote.id in each["subject"] and each.get("rule", rule.id) == rule.id
    ]


def pending(book: Book, rule: Document, proposal: Proposal) -> list[Document]:
    return [each for each in book.live("escalation") if each["rule"] == rule.id and each["subject"] == proposal.subject]


def approved(book: Book, rule: Document, proposal: Proposal) -> Finding:
    found = [covers(book, approval, proposal) for approval in approvals_near(book, rule, proposal)]
    found += [compare(None, cite(each, "status")) for each in pending(book, rule, proposal)]
    return any_of(*found) if found else compare(False, cite(rule, "threshold"))


def authorised(book: Book, proposal: Proposal) -> Finding:
    scope, rules = in_scope(book, proposal), rules_on(book, proposal)
    if scope.fails or not rules:
        return scope
    return all_of(*(_satisfied(book, rule, proposal) for rule in rules))


def _satisfied(book: Book, rule: Document, proposal: Proposal) -> Finding:
    caught = catches(rule, proposal)
    if caught.fails:
        return caught.negated()
    approval = approved(book, rule, proposal)
    # With no decision on file, what shows the lack of authority is the rule catching the deal.
    return caught.negated() if approval.fails and not approvals_near(book, rule, proposal) else approval


def adverse_answers(book: Book, rule: Document, proposal: Proposal) -> list[Document]:
    """Decisions on this very deal that refuse it or cut it down, so that asking again is no use."""
    return [
        each
        for each in approvals_near(book, rule, proposal)
        if each["subject"] == proposal.subject
        and each["entity"] == market.our_entity(book)
        and (each["decision"] != "approved" or ("answers" in each.fields and _falls_short(each, proposal)))
    ]


def _falls_short(approval: Document, proposal: Proposal) -> bool:
    dearer = "max_spread" in approval.fields and proposal.quote.rate("spread") > approval.rate("max_spread")
    # Being given the too-small amount that one asked for is not the approver's doing.
    return dearer or approval.money("amount") < min(proposal.amount, approval.money("asked_for"))


def answer_expected(book: Book, rule: Document, proposal: Proposal) -> str:
    """The soonest morning on which an answer can be looked for, asking today if need be."""
    if waiting := pending(book, rule, proposal):
        return max(min(str(each["answer_due"]) for each in waiting), book.calendar.add(book.today, 1))
    return book.calendar.add(book.today, rule["answer_days"])


def ask(blotter: Blotter, rule: Document, proposal: Proposal) -> None:
    book, subject = blotter.book, " and ".join(proposal.subject)
    due = book.calendar.add(book.today, rule["answer_days"])
    fields = {"rule": rule.id, "subject": proposal.subject, "amount": money_text(proposal.amount)}
    asked = ledger.opened(
        name := blotter.new_id("ESC"),
        "escalation",
        f"Request to {rule['approver']}",
        **fields,
        asked=book.today,
        answer_due=due,
    )
    blotter.write(
        "escalated",
        f"Asked {rule['approver']} to approve {subject} ({name}).",
        [asked],
        [name, *proposal.subject],
    )


def answer(blotter: Blotter, responses: Sequence[Json]) -> None:
    """Deliver the answers that fall due. Unless the scenario says otherwise, they approve on time."""
    book = blotter.book
    for asked in book.live("escalation"):
        usual = HIDDEN_KINDS["response"].filled({})
        response = next((each for each in responses if each["subject"] == asked["subject"]), usual)
        due = (
            book.calendar.add(asked["asked"], response["after_days"])
            if "after_days" in response
            else asked["answer_due"]
        )
        if max(due, response.get("not_before", "")) > book.today:
            continue
        rule = book[asked["rule"]]
        decision = ledger.opened(
            name := blotter.new_id("APP"),
            "approval",
            f"Decision of {rule['approver']}",
            approver=rule["approver"],
            decision=response["decision"],
            entity=market.our_entity(book),
            action=rule["action"],
            subject=asked["subject"],
            amount=min(asked["amount"], response.get("amount", asked["amount"]), key=float),
            asked_for=asked["amount"],
            max_spread=response.get("max_spread"),
            valid_until=book.calendar.add(book.today, response["valid_days"]),
            rule=rule.id,
            answers=asked.id,
        )
        summary = f"{rule['approver']} has answered {asked.id}: see {name}."
        blotter.write("answered", summary, [decision, change(asked.id, status="answered")], [name, *asked["subject"]])
