"""What is not yet known: risks, the stresses that the desk must survive, and enquiries."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal

from engine.core.book.draw import Consequences
from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, data, date, odds, ref_to, refs, refs_to
from engine.core.values import exact
from engine.core.values.numbers import odds_words

# The most risks that may bear on one another at a time.
MOST_LINKED = 12


class Risk(Document, kind="risk", prefix="RISK"):
    """An event that may happen, with its true odds. Its outcome is in the draw, and is never on the desk early."""

    odds = odds("The chance that it happens.")
    given: Attribute[Mapping[str, str] | None] = data("By another risk, the odds if that one has happened.").by_engine()
    known_on = date("The morning on which it happens or passes.")
    brings: Attribute[Consequences] = data("The notices, documents, amendments and deal events that it brings.")
    about: Attribute[Sequence[str]] = refs_to("The documents that it names.").absent_is(()).by_engine()
    status: Attribute[Literal["open", "happened", "passed"]] = choice("Its outcome.").default("open").by_engine()

    fixed = ("odds", "known_on", "brings")

    @property
    def parents(self) -> Collection[str]:
        """The risks whose outcomes change its odds."""
        return self.given or ()

    def odds_after(self, happened: Container[str]) -> Fraction:
        """Where several of the risks that it depends on have happened, the highest odds apply."""
        return max((exact(each) for name, each in (self.given or {}).items() if name in happened), default=self.odds)

    def further_clauses(self) -> Iterator[str]:
        yield f"The odds are {{odds}}{', unless a risk below has happened' * bool(self.parents)}."
        if self.status == "open":
            yield "Whether it happens will be known on the morning of {known_on}."
        else:
            yield f"On the morning of {{known_on}} it {'happened' if self.status == 'happened' else 'did not happen'}."
        for name, each in sorted((self.given or {}).items()):
            yield f"If {name} has happened, the odds are {odds_words(exact(each))}."
        if len(self.parents) > 1:
            yield "If several of those have happened, the highest odds apply."


class Stress(Document, kind="stress", prefix="STR", section="approvals"):
    """A set of risks that the mandate requires the desk to survive."""

    risks = refs(Risk, "The risks in it.")

    clauses = ("The desk must stay able to pay its debts and keep its limits if any or all of {risks} happen.",)


class Enquiry(Document, kind="enquiry", prefix="ENQ", section="approvals"):
    """A question that the desk has put: will a quote be made firm, or is an approval's condition met?"""

    subject: Attribute[str] = ref_to("The quote or the approval.", "any_quote", "approval")
    asked = date("When it was made.")
    answer_due = date("The morning on which the answer is promised.")
    status: Attribute[Literal["pending", "answered"]] = choice("Whether the answer has come.").default("pending")

    clauses = (
        "On {asked} the desk enquired about {subject}.",
        "An answer is due on the morning of {answer_due}. The enquiry is {status}.",
    )
