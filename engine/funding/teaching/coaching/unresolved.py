"""What the desk is waiting to learn, with the odds that its papers give."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.documents import Document, Fact
from engine.core.values import Day, date_words
from engine.core.values.numbers import odds_words
from engine.funding.actions.wording import named
from engine.funding.documents import Approval, Escalation, MandateRule, Quote, Risk
from engine.funding.documents.mandate import OVERDUE_COMES
from engine.funding.documents.risks import Enquiry


class Unresolved(NamedTuple):
    """An open risk, or a question that has been put and not answered."""

    document: Document
    # The id by which a deciding sum names it.
    subject: str
    # The chance that it happens or that the answer is yes. It is a range while that depends on another open risk.
    odds: str
    # The morning on which it will be known, or on which the answer was promised.
    day: Day
    words: str
    facts: list[Fact]


def unresolved(book: Book) -> list[Unresolved]:
    """The soonest first."""
    found = [
        *(_risk(book, each) for each in book.live(Risk)),
        *(_escalation(book, each) for each in book.live(Escalation) if _is_wanted(book, each)),
        *(_enquiry(book, each) for each in book.live(Enquiry)),
    ]
    return sorted(found, key=lambda each: (each.day, each.document.id))


def named_in(book: Book, words: str) -> list[Unresolved]:
    """Those that a deciding sum turns on."""
    ids = set(re.findall(r"[A-Z]+-\w+(?:[.-]\w+)*", words.rpartition("It turns on whether")[2]))
    return [each for each in unresolved(book) if each.subject in ids]


def bearing_on(book: Book, matters: Collection[str]) -> list[Unresolved]:
    """Those that name one of these matters, or would bring it."""

    def names(document: Document) -> set[str]:
        brought = document.brings["documents"] if isinstance(document, Risk) else ()
        return {*document.mentions(), *(each["id"] for each in brought)}

    return [each for each in unresolved(book) if names(each.document).intersection(matters)]


def _is_wanted(book: Book, asked: Escalation) -> bool:
    """An answer no longer matters once its request has closed."""
    return not any(book[each].closed for each in asked.subject)


def _risk(book: Book, risk: Risk) -> Unresolved:
    parents = [each for name in risk.parents if isinstance(each := book[name], Risk)]
    happened, still_open = ({each.id for each in parents if each.status == state} for state in ("happened", "open"))
    chances = [risk.odds_after(happened), *(risk.odds_after({*happened, each}) for each in still_open)]
    least, most = odds_words(min(chances)), odds_words(max(chances))
    odds = least if least == most else f"{least.removesuffix('%')}-{most}"
    words = f"{named(book, risk.id)} has odds of {odds}, and will be known on {date_words(risk.known_on)}."
    return Unresolved(risk, risk.id, odds, risk.known_on, words, [*risk.cite(Risk.odds, Risk.known_on)])


def _escalation(book: Book, asked: Escalation) -> Unresolved:
    rule = book[asked.rule]
    quote = next(each for each in asked.subject if isinstance(book[each], Quote))
    words = f"{rule.approver} says yes {odds_words(rule.approves)} of the time. "
    words += f"Its answer on {quote} {_when(book, asked.answer_due, rule.on_time)}."
    facts = [*asked.cite(Escalation.answer_due), *rule.cite(MandateRule.approves, MandateRule.on_time)]
    return Unresolved(asked, quote, odds_words(rule.approves), asked.answer_due, words, facts)


def _when(book: Book, due: Day, on_time: Fraction) -> str:
    if due > book.today:
        return f"is due on {date_words(due)}, and is on time {odds_words(on_time)} of the time"
    comes = f"{OVERDUE_COMES.numerator} time in {OVERDUE_COMES.denominator}"
    return f"was due on {date_words(due)}, and now comes on any morning {comes}"


def _enquiry(book: Book, asked: Enquiry) -> Unresolved:
    subject = book[asked.subject]
    assert isinstance(subject, Quote | Approval)
    yes, chance = ("is made firm", subject.firms) if isinstance(subject, Quote) else ("is confirmed", subject.confirms)
    words = f"{subject.id} {yes} {odds_words(chance)} of the time. The answer is due on {date_words(asked.answer_due)}."
    return Unresolved(asked, subject.id, odds_words(chance), asked.answer_due, words, [*asked.cite(Enquiry.answer_due)])
