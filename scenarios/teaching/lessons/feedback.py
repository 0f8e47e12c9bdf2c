"""Worked feedback on wrong answers: the steps to a figure, the reason for a finding, and the lines of an entry."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from engine.core.batches.batch import Need
from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.grading.marking import OwnEntries
from engine.core.grading.report import Report
from engine.core.grading.support import label
from engine.core.log.played_day import PlayedDay
from engine.core.session.play import Play
from engine.core.values import Cents, cents, exact, money_words
from engine.funding.domain import FUNDING
from engine.funding.teaching.coaching.figures import worked
from engine.funding.teaching.coaching.findings import reason

# By day and check, the lines to show under it.
Feedback = Mapping[tuple[int, str], Sequence[str]]

# By the finding given and the right one.
_CONFUSIONS = {
    ("fails", "unresolved"): "“Fails” means that the documents say no. Here the answer is still to come: unresolved.",
    ("holds", "unresolved"): "An answer that is still to come is not a yes, however likely it seems: unresolved.",
    ("unresolved", "fails"): "“Unresolved” is only for an answer that is still to come. The documents already say no.",
    ("unresolved", "holds"): "“Unresolved” is only for an answer that is still to come. The documents already say yes.",
}
# By the root of an account, what a debit and a credit to it mean.
_SIDES = {
    "Assets": ("the bank has more of this asset", "the bank has less of this asset"),
    "Liabilities": ("the bank owes less", "the bank owes more"),
    "Expenses": ("it is a cost", "a cost is reversed"),
    "Income": ("income is reduced", "it is income"),
}


def feedback_on(play: Play, days: Sequence[PlayedDay], report: Report) -> Feedback:
    if play.domain is not FUNDING:  # A booking's checks already say which field differs, and from what.
        return {}
    failed = {(each["checkpoint"], each["id"]) for each in report.checks if not each["passed"]}
    entries, found = OwnEntries(), dict[tuple[int, str], list[str]]()
    for day in days:
        entries.note((*day.morning, *day.receipts))
        for panel in day.opening.live(Panel) if day.closed else ():
            if (day.checkpoint, panel.id) in failed:
                found[day.checkpoint, panel.id] = _on_panel(day, panel, entries)
        for need in (need for action in day.actions for need in action.needs(day.opening)):
            if (key := (day.checkpoint, f"support:{label(need)}")) in failed:
                found[key] = _on_finding(day, day.opening, need)
    return found


def _on_panel(day: PlayedDay, panel: Panel, entries: OwnEntries) -> list[str]:
    book, answer = case_of(panel, day.opening), day.answers.get(panel.id)
    if panel.type == "conclusion":
        return _on_finding(day, book, Need.of(panel.ask, *panel.about))
    if panel.type == "number":
        return worked(book, panel, exact(answer.value) if answer and answer.value else None)
    if panel.type != "entry":
        return []
    given: Counter[str] = Counter()
    for line in answer.lines if answer else ():
        given[line.account.lower()] += cents(line.debit) if line.debit else -cents(line.credit or "0")
    return list(_on_entry(entries.on(panel.about[0]), given))


def _on_finding(day: PlayedDay, book: Book, need: Need) -> list[str]:
    truth, given = FUNDING.relations[need.relation].find(book, need.subject).verdict, day.conclusions.get(need)
    confusion = _CONFUSIONS.get((given.finding, truth), "") if given else ""
    return [each for each in (reason(book, need), confusion) if each]


def _on_entry(posted: Mapping[str, Cents], given: Mapping[str, Cents]) -> Iterator[str]:
    for account, amount in posted.items():
        meaning = _SIDES.get(account.partition(":")[0], ("equity falls", "equity rises"))[amount < 0]
        yield f"{'Debit' if amount > 0 else 'Credit'} {account} {money_words(abs(amount))}, because {meaning}."
    right = {account.lower(): amount for account, amount in posted.items()}
    if not given or not posted:
        return
    if {account: -amount for account, amount in given.items()} == right:
        yield "The likely slip: your debit and credit are the wrong way round."
    elif given.keys() == right.keys():
        yield "The likely slip: your accounts are right, and an amount is not."
    elif left_out := [account for account in posted if account.lower() not in given]:
        yield f"Your entry leaves out {' and '.join(left_out)}."
    else:
        yield "Your entry has an account that nothing was posted to."
