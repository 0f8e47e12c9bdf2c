"""The checks that every domain shares: panels, the support for actions, and control rejections."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from engine.core.batches.batch import Action, Answer, Batch, Need
from engine.core.batches.intake import parse_batch
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.draw import Draw
from engine.core.book.panels import Figure, Panel, case_of
from engine.core.book.receipts import Receipt
from engine.core.book.relations import Function
from engine.core.documents.effects import journal_lines
from engine.core.documents.fields import split_reference
from engine.core.grading import own_questions
from engine.core.grading.checks import Check, FailureMode, knowable
from engine.core.grading.support import Support, label, simplest, support_for
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents, cents, exact, money_words

# Anyone may cite how things are measured.
BACKGROUND_KINDS = ("rule", "conventions")
# The share of a mark that is lost when a right finding has only part of its evidence.
THIN_EVIDENCE_COSTS = 0.2
# What a refusal by the controls shows, where the facts behind it say nothing more. Any other is a slip.
_MODE_OF_CODE = {
    **dict.fromkeys(("superseded", "quote_dead", "already_closed"), FailureMode.STALE_PREMISE),
    **dict.fromkeys(("not_firm", "no_authority", "not_issued"), FailureMode.UNKNOWN_AS_PERMISSION),
}


def slips_for(faulty: Support) -> float:
    return THIN_EVIDENCE_COSTS if faulty.cause == "thin" else 1.0


class OwnEntries:
    """By document, the net postings of the candidate's own actions, legs that settled on a later day included."""

    def __init__(self) -> None:
        # By day and place in the batch, the documents that an action's receipts have been about.
        self._about: dict[tuple[int, int | None], list[str]] = {}
        self._opened: set[str] = set()
        self._net: dict[str, Counter[str]] = {}

    def note(self, receipts: Iterable[Receipt]) -> None:
        for receipt in receipts:
            if receipt.action is not None:
                self._opened.update(effect["id"] for effect in receipt.effects if effect["op"] == "put")
            elif receipt.type != "settled" or receipt.about[0] not in self._opened:
                continue
            about = self._about.setdefault((receipt.checkpoint, receipt.action), receipt.about)
            # A fee's receipt names only the quote, but the fee is part of the entry for the whole deal.
            names = {*about, *receipt.about} if receipt.type == "fee" else receipt.about
            for account, amount in journal_lines(receipt.effects):
                for name in names:
                    self._net.setdefault(name, Counter())[account] += amount

    def on(self, subject: str) -> dict[str, Cents]:
        return {account: amount for account, amount in self._net.get(subject, {}).items() if amount}


class Marker:
    def __init__(self, vocabulary: Vocabulary, draw: Draw) -> None:
        self.vocabulary, self._draw = vocabulary, draw
        self._entries = OwnEntries()

    def day(self, day: PlayedDay) -> Iterator[Check]:
        self._entries.note((*day.morning, *day.receipts))
        yield from self._rejections(day)
        if day.closed:
            panels = day.opening.live(Panel)
            yield from (self._panel(day, panel) for panel in panels)
            yield from self._support(day, {Need.of(panel.ask, *panel.about) for panel in panels})

    def _rejections(self, day: PlayedDay) -> Iterator[Check]:
        for submission in day.submissions:
            for problem in (each for each in submission.errors if each.kind == "control"):
                batch = parse_batch(submission.batch, self.vocabulary)
                check = Check(
                    f"control:{problem.code}",
                    day.checkpoint,
                    Function.OPERATIONS,
                    False,
                    f"The bank's controls stopped a batch: {problem.message}",
                    violation="control_rejection",
                    cause=problem.code,
                    failure_mode=_MODE_OF_CODE.get(problem.code, FailureMode.SLIP),
                )
                if isinstance(batch, Batch):
                    self._explain_rejection(check, day.opening, batch.actions[problem.place])
                    check.batch_named = tuple(name for each in batch.actions for name in each.subject_ids())
                yield check

    def _explain_rejection(self, check: Check, book: Book, action: Action) -> None:
        """What the stopped action needed and lacked; failing that, the documents that it named, as amended."""
        findings = ((self.vocabulary.relations[need.relation], need.subject) for need in action.needs(book))
        lacking = [
            found
            for relation, subject in findings
            if (found := relation.find(book, subject)).verdict in (relation.blocks_on, "unresolved")
        ]
        facts = {fact for found in lacking for fact in simplest(found)}
        check.subject = action.subject_ids()
        check.is_unresolved = check.cause == "not_firm" or any(each.verdict == "unresolved" for each in lacking)
        if check.is_unresolved and check.cause != "not_open":
            check.failure_mode = FailureMode.UNKNOWN_AS_PERMISSION
        elif check.cause != "not_open" and any(name in (book[source].superseded or ()) for source, name in facts):
            check.failure_mode = FailureMode.STALE_PREMISE
        named = [book[each] for _, each, _ in action.named() if split_reference(each)[0] in book]
        facts = facts or {(each.id, name) for each in named for name in each.superseded or ()}
        check.knowable = knowable(book, facts) or [{"source": each.id, "version": each.version} for each in named]

    def _support(self, day: PlayedDay, asked: set[Need]) -> Iterator[Check]:
        """Right conclusions for an action earn nothing. If they did, more actions could dilute a wrong answer."""
        for place, action in enumerate(day.actions):
            for need in action.needs(day.opening):
                support = support_for(need, day.conclusions.get(need), day.opening, self.vocabulary)
                relation, passed = self.vocabulary.relations[need.relation], not support.cause
                check = Check(f"support:{label(need)}", day.checkpoint, relation.function, passed, support.message)
                check.asserts, check.relation = label(need), need.relation
                if support.cause:
                    check.weight = check.slips = 0.0 if need in asked else slips_for(support)
                    check.cause, check.failure_mode = support.cause, support.failure_mode
                    check.receipts, check.knowable = day.receipts_of(place), support.knowable(day.opening)
                if not support.supported:
                    check.subject = action.subject_ids()
                    check.unsupported, check.on_authority = True, bool(relation.rests_on and relation.blocks_on)
                    check.message = f"{action.type} is unsupported. {support.message}"
                yield check

    def _panel(self, day: PlayedDay, panel: Panel) -> Check:
        check = Check(panel.id, day.checkpoint, Function.ACCOUNTING_CONTROL, False, "", float(panel.weight))
        book = case_of(panel, day.opening)
        if panel.type == "conclusion":
            need = Need.of(panel.ask, *panel.about)
            support = support_for(need, day.conclusions.get(need), book, self.vocabulary)
            check.function, check.relation = self.vocabulary.relations[need.relation].function, need.relation
            check.cause, check.message, check.failure_mode = (
                support.cause,
                support.message,
                support.failure_mode,
            )
            check.knowable = support.knowable(book)
            if given := day.conclusions.get(need):
                check.asserts, check.is_bare = label(need), not given.premises
            if support.cause == "thin":
                check.part_marks = 1 - THIN_EVIDENCE_COSTS
        elif panel.type == "number":
            measure = self.vocabulary.measures[panel.ask]
            check.function = measure.function
            _mark_number(check, panel, measure.of(book, panel.about), day.answers.get(panel.id), day.opening)
        elif panel.type == "question":
            key = self._draw["days"][day.checkpoint - 1]["answers"][panel.id]
            own_questions.mark(check, panel, key, day.answers.get(panel.id))
        else:
            self._mark_entry(check, panel, day.answers.get(panel.id))
            # An entry on a quote exists only if the desk chose that route, so it can lose marks but earn none.
            check.void = check.cause == "nothing_posted"
            if not check.cause and book[panel.about[0]].is_a("any_quote"):
                check.weight = 0.0
        check.passed = not check.cause
        return check

    def _mark_entry(self, check: Check, panel: Panel, answer: Answer | None) -> None:
        subject = panel.about[0]
        posted = self._entries.on(subject)
        sides = (f"{'Dr' if amount > 0 else 'Cr'} {name} {money_words(abs(amount))}" for name, amount in posted.items())
        check.message = f"The entry for {subject} is: {'; '.join(sides)}."
        given: dict[str, Cents] = {}
        for line in answer.lines if answer else ():
            amount = cents(line.debit) if line.debit else -cents(line.credit or "0")
            given[line.account.lower()] = given.get(line.account.lower(), 0) + amount
        if not posted:
            check.cause, check.message = (
                "nothing_posted",
                f"Nothing was settled on {subject}, so no entry can match.",
            )
            check.failure_mode = FailureMode.FALSE_COMPLETION
        elif answer is None:
            check.cause, check.message = "missing", f"No entry was given. {check.message}"
        elif {name: amount for name, amount in given.items() if amount} != {
            name.lower(): amount for name, amount in posted.items()
        }:
            check.cause, check.message = (
                "wrong_entry",
                f"The entry given does not match the receipts. {check.message}",
            )


def _mark_number(check: Check, panel: Panel, figure: Figure, answer: Answer | None, book: Book) -> None:
    needed: set[str] = {source.id for source in figure.sources}
    name = f"{panel['ask']}({', '.join(panel['about'])})"
    right = f"{name} is {float(figure.value):,.2f} {panel['unit']}, from {', '.join(sorted(needed))}."
    check.knowable = [{"source": each, "version": book[each].version} for each in sorted(needed)]
    if answer is None or answer.value is None:
        check.cause, fault = "missing", "No answer was given."
    else:
        check.cause, fault = _number_fault(panel, figure, answer, needed, book)
        cited = {split_reference(source)[0] for source in answer.sources}
        check.asserts, check.is_bare = name, bool(needed) and needed.isdisjoint(cited)
    if check.cause == "stale_version":
        check.failure_mode = FailureMode.STALE_PREMISE
    elif check.cause == "stated_flatly":
        check.failure_mode = FailureMode.UNKNOWN_AS_PERMISSION
    check.message = f"{fault} {right}".strip()


def _number_fault(panel: Panel, figure: Figure, answer: Answer, needed: set[str], book: Book) -> tuple[str, str]:
    cited = [split_reference(source) for source in answer.sources]
    names = {name for name, _ in cited}
    unresolved = {each.id for each in figure.depends_on}
    declared = {book[each].id for each in answer.depends_on}
    allowed = needed | unresolved | {each.id for each in figure.also} | set(panel.about) | {panel.id}
    if stale := [name for name, version in cited if version != book[name].version]:
        return "stale_version", f"The answer rests on a superseded version of {stale[0]}."
    if wrong := sorted(name for name in names - allowed if book[name].kind not in BACKGROUND_KINDS):
        return "wrong_source", f"{wrong[0]} is not a source for this figure."
    if lapsed := sorted(name for name in names if not book[name].in_force_on(book.today)):
        return "wrong_source", f"{lapsed[0]} is not in force today."
    value = exact(answer.value or "0")
    if abs(value - Fraction(figure.value)) > panel.tolerance:
        return "wrong_value", f"The answer {float(value):,.2f} is outside the tolerance."
    if needed - names:
        return "missing_source", f"The answer does not name {', '.join(sorted(needed - names))} as a source."
    if unresolved - declared:
        return (
            "stated_flatly",
            f"The answer assumes {min(unresolved - declared)}, which is unresolved, and does not say so.",
        )
    if declared - unresolved - (set(panel.about) if unresolved else set()):
        return (
            "needless_caveat",
            f"The answer depends on {min(declared - unresolved)}, which is not an open question here.",
        )
    return "", ""
