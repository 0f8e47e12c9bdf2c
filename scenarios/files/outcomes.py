"""How each unknown comes out. An outcome that a file writes must be one that the stated odds allow."""

from collections.abc import Collection
from fractions import Fraction

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import odds_words
from engine.funding.documents import Approval, FundingQuote, MandateRule, Quote, Response, Risk
from scenarios.files.reader import authored_id
from scenarios.files.references import Arrivals
from scenarios.files.risks import RiskEntry
from scenarios.files.seeds import Streams
from scenarios.files.source import FileEntry

_SIDES_OF_THE_DIE = 10**12


class Outcomes:
    """Decides risks, each after those that it depends on."""

    def __init__(self, dice: Streams) -> None:
        self._dice = dice
        self._happened: set[str] = set()
        # The outcomes that any seed could give. With these, whether a file is refused does not depend on its luck.
        self._possible: dict[str, set[bool]] = {}

    def decide(self, written: RiskEntry, risk: Risk) -> bool:
        odds = self._odds_on_any_seed(risk)
        if (happens := written.happens) is None:
            self._possible[risk.id] = {
                outcome for outcome in (True, False) for each in odds if not _rules_out(each, outcome)
            }
            roll = self._dice.below(f"risk:{authored_id(written.entry)}", _SIDES_OF_THE_DIE)
            happens = roll < risk.odds_after(self._happened) * _SIDES_OF_THE_DIE
        else:
            self._possible[risk.id] = {happens}
            if any(_rules_out(each, happens) for each in odds):
                verb = "are" if len(odds) == 1 else "can be"
                message = f"happens: the odds {verb} {'0%' if happens else '100%'}, which rules this outcome out."
                raise written.entry.mistake("happens", message)
        if happens:
            self._happened.add(risk.id)
        return happens

    def _odds_on_any_seed(self, risk: Risk) -> set[Fraction]:
        parents = {name: self._possible.get(name, {False}) for name in risk.parents}
        certain = {name for name, outcomes in parents.items() if outcomes == {True}}
        others = (name for name, outcomes in parents.items() if True in outcomes)
        return {risk.odds_after(certain), *(risk.odds_after({*certain, name}) for name in others)}


def _rules_out(odds: Fraction, outcome: bool) -> bool:
    return odds == (0 if outcome else 1)


def check_response(entry: FileEntry, response: Response, arrivals: Arrivals) -> None:
    """Odds that some event amends are not held against a response."""
    odds = _odds_of_a_yes(arrivals.book, response, [arrivals.book[each] for each in response.subject])
    is_yes = response.decision == "approved"
    if odds and all(_rules_out(each, is_yes) and name not in arrivals.amended for name, each in odds.items()):
        name, chance = min(odds.items())
        stated = f"{arrivals.reader.as_written(name)} says that the answer is yes {odds_words(chance)} of the time"
        raise entry.mistake("decision", f"decision: {stated}, which rules this answer out.")


def _odds_of_a_yes(book: Book, response: Response, subject: Collection[Document]) -> dict[str, Fraction]:
    """By the paper that states them."""
    if response.to == "enquiry":
        return {
            each.id: each.firms if isinstance(each, Quote) else each.confirms
            for each in subject
            if isinstance(each, Quote | Approval)
        }
    return {
        rule.id: rule.approves
        for rule in book.every(MandateRule)
        for quote in subject
        if isinstance(quote, Quote) and rule.approver and rule.action == quote.taken_with
        if not (rule.forms and isinstance(quote, FundingQuote) and quote.form not in rule.forms)
    }
