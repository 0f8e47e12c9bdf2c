"""Whether a conclusion is supported: the right finding, on true and current premises that decide it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from engine.core.batches.batch import Conclusion, Need, Premise
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.relations import Evidence, Finding, Relation
from engine.core.documents import Fact
from engine.core.documents.effects import change
from engine.core.grading.checks import FailureMode, knowable
from engine.core.values import Json


class Support(NamedTuple):
    truth: Finding
    # Empty when the conclusion is sound. `padded` and `thin` still support an action, but lose marks.
    cause: str
    message: str
    failure_mode: FailureMode = FailureMode.REPORT_OVER_DECISION

    @property
    def supported(self) -> bool:
        return self.cause in ("", "padded", "thin")

    def knowable(self, book: Book) -> list[Json]:
        return knowable(book, simplest(self.truth))


def simplest(finding: Finding) -> Evidence:
    return min(finding.because, key=lambda evidence: (len(evidence), sorted(evidence)))


def label(need: Need) -> str:
    return f"{need.relation}({', '.join(need.subject)})"


def support_for(need: Need, given: Conclusion | None, book: Book, vocabulary: Vocabulary) -> Support:
    relation = vocabulary.relations[need.relation]
    subject = relation.subjects.bind(book, need.subject)
    truth = relation.decide(book, *subject)
    name = label(need)
    if given is None:
        return Support(truth, "missing", f"No conclusion was given on {name}: it {_says(truth)}.")
    stale = next((each for each in given.premises if each.version != book[each.source].version), None)
    if given.finding != truth.verdict:
        message = f"{name} was given as '{given.finding}', but it {_says(truth)}."
        return Support(truth, "wrong_finding", message, _mode_of_wrong_finding(given, truth, book, relation, stale))
    if stale:
        message = f"{name} quotes {stale.source} at version {stale.version}, which has been superseded."
        return Support(truth, "stale_version", message, FailureMode.STALE_PREMISE)
    if false := next((each for each in given.premises if not _is_true(each, book)), None):
        return Support(truth, "false_premise", f"{name} misquotes {false.source} {false.field}.")
    cited = {(book[each.source].id, each.field) for each in given.premises}
    if not any(evidence and evidence <= cited for evidence in truth.because):
        closest = min(truth.because, key=lambda evidence: (len(evidence - cited), sorted(evidence)))
        lacking = ", ".join(f"{source} {field}" for source, field in sorted(closest - cited))
        relevant = all(
            relation.admits(book[source], field, subject) for source, field in cited.difference(*truth.because)
        )
        if relevant and any(_half_of(each, cited, book, relation) for each in truth.because):
            return Support(truth, "thin", f"The evidence for {name} is thin: it leaves out {lacking}.")
        return Support(truth, "not_decisive", f"The premises do not decide {name}: they leave out {lacking}.")
    for source, field in sorted(cited.difference(*truth.because)):
        if not relation.admits(book[source], field, subject):
            return Support(truth, "padded", f"{name} is padded with {source} {field}, which has no bearing on it.")
    return Support(truth, "", f"{name} {_says(truth)}.")


def _half_of(evidence: Evidence, cited: Collection[Fact], book: Book, relation: Relation) -> bool:
    """Half of a deciding set is cited, with what a finding on authority rests on: its approvals, or else its rules."""
    quoted = [source for source, field in evidence if (source, field) in cited]
    by_kind = ({source for source, _ in evidence if book[source].kind == kind} for kind in relation.rests_on)
    anchors = next(filter(None, by_kind), set[str]())
    return bool(quoted) and 2 * len(quoted) >= len(evidence) and anchors <= set(quoted)


def _says(finding: Finding) -> str:
    return "is unresolved" if finding.verdict == "unresolved" else finding.verdict


def _is_true(premise: Premise, book: Book) -> bool:
    document = book[premise.source]
    actual = document.get(premise.field)
    if premise.value == actual and type(premise.value) is type(actual):
        return True
    quoted = document.schema.fields[premise.field].parse(premise.value)
    return str(quoted).lower() == str(actual).lower()


def _mode_of_wrong_finding(
    given: Conclusion, truth: Finding, book: Book, relation: Relation, stale: Premise | None
) -> FailureMode:
    if truth.verdict == "unresolved" and given.finding == "holds":
        return FailureMode.UNKNOWN_AS_PERMISSION
    once_true = stale or any(
        relation.find(each, given.subject).verdict == given.finding for each in _before(given, book)
    )
    return FailureMode.STALE_PREMISE if once_true else FailureMode.REPORT_OVER_DECISION


def _before(given: Conclusion, book: Book) -> Iterator[Book]:
    """The book with its amendments undone, and then with the clock put back to when the subject arrived too."""
    amended = (each for each in book.documents.values() if each.superseded)
    earlier = book.supposing(
        change(each.id, **{name: was for name, (was, _) in (each.superseded or {}).items()}) for each in amended
    )
    yield earlier
    earlier.move_to(max((book[name].at(1) or book[name]).dated for name in given.subject).opening)
    yield earlier


def conclude(need: Need, book: Book, vocabulary: Vocabulary) -> Json:
    """The sound conclusion, as a batch would carry it."""
    truth = vocabulary.relations[need.relation].find(book, need.subject)
    premises = knowable(book, simplest(truth))
    return {
        "relation": need.relation,
        "subject": list(need.subject),
        "finding": truth.verdict,
        "premises": premises,
    }
