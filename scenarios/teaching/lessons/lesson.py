"""What a run teaches so far: a verdict on each day, and for a mistake the better move and what decides it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.core.batches.batch import Action, Batch
from engine.core.batches.intake import parse_batch
from engine.core.book import Book
from engine.core.domain import Domain
from engine.core.grading.checks import Move, knowable, turning_point
from engine.core.grading.plain_words import plainly
from engine.core.grading.report import Report
from engine.core.log.played_day import PlayedDay
from engine.core.session.play import Play
from engine.core.values import Json, cents, dollars_words, money_words
from engine.funding.actions.wording import listed, move_words
from engine.funding.teaching.coaching.deciding import deciding
from scenarios.teaching.lessons.feedback import Feedback, feedback_on

# By verdict: its sign in the strip of days, and its name.
VERDICTS = {
    "sound": ("✓", "sound"),
    "costly": ("$", "costly"),
    "risky": ("?", "risky"),
    "lost": ("✗", "lost a matter"),
    "violation": ("!", "broke a rule"),
}
_MOST_POINTS = 4
# The card gives the better move a line of its own.
_BETTER_MOVE = re.compile(r" The (?:better|safe) move was to .*", re.DOTALL)


@dataclass(frozen=True)
class Card:
    """One day, told as a coach would. It rests only on that morning's papers and the days played since."""

    day: int
    verdict: str
    why: str
    did: str = ""
    # Empty on a sound day, or where the move was right and its paperwork was not.
    better: str = ""
    worth: str = ""
    # What decides it: in words, and as facts in the form of premises.
    points: list[str] = field(default_factory=list)
    facts: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class Lesson:
    report: Report
    cards: list[Card]
    turning_point: Card | None
    feedback: Feedback
    claimed: bool

    @property
    def cost_words(self) -> str:
        """Empty while nothing has been spent."""
        if self.report.finished and self.report.reached < self.report.checkpoints and not self.claimed:
            return ""  # The benchmark of a run that stopped early covers days that it has not seen.
        cost = {name: cents(amount) for name, amount in (self.report.cost or {}).items()}
        if not cost or not (cost["paid"] or cost["benchmark"]):
            return ""
        paid, benchmark, waste, allowed = (
            dollars_words(cost[each]) for each in ("paid", "benchmark", "waste", "tolerance")
        )
        if not self.report.finished:  # What a day gave up is paid only later, so there is no figure for waste yet.
            return f"So far your choices cost {paid}, against a benchmark of {benchmark}. You may waste {allowed}."
        wasted = f"You wasted {waste}, and {allowed} is allowed." if cost["waste"] else "Nothing was wasted."
        return f"Your choices cost {paid}, against a benchmark of {benchmark}. {wasted}"


def lesson_of(play: Play) -> Lesson:
    """This plans each day that has not been judged yet, so it can take a while."""
    moves, report, days = play.moves(), play.grade(), list(play.days())
    cards = [_card(move, day, report, play.domain) for move, day in zip(moves, days, strict=False)]
    turning = turning_point(moves)
    return Lesson(
        report, cards, cards[turning - 1] if turning else None, feedback_on(play, days, report), play.state.claimed
    )


def actions_in(move: Sequence[Json], domain: Domain) -> list[Action]:
    batch = parse_batch({"parent": "-", "actions": list(move)}, domain)
    return list(batch.actions) if isinstance(batch, Batch) else []


def _card(move: Move, day: PlayedDay, report: Report, domain: Domain) -> Card:
    if move.verdict == "sound":
        return Card(move.checkpoint, move.verdict, plainly(move.why))
    found = (each for each in report.findings if each["checkpoint"] == move.checkpoint)
    broken = [fact for each in found if each["violation"] for fact in each["knowable"]]
    if not move.better:
        return Card(move.checkpoint, move.verdict, plainly(move.why), facts=broken)
    book, better = day.opening, actions_in(move.better, domain)
    did, instead = move_words(book, day.actions), move_words(book, better)
    # On a busy day, what both moves share would bury the difference.
    if len(better) > 2 or len(day.actions) > 2:
        wrong, missed = (
            [each for each in day.actions if each not in better],
            [each for each in better if each not in day.actions],
        )
        if len(wrong) < len(day.actions) and (wrong or missed):
            did = f"{move_words(book, wrong)}, among other things" if wrong else did
            instead = f"{'instead' if wrong else 'also'} {move_words(book, missed)}" if missed else "leave that out"
    points = deciding(book, day.actions, better, move.at_stake)[:_MOST_POINTS]
    facts = knowable(book, {fact for each in points for fact in each.facts})
    return Card(
        move.checkpoint,
        move.verdict,
        plainly(_BETTER_MOVE.sub("", move.why)),
        _sentence(did),
        "" if instead == did else _sentence(instead),
        _worth(move, book),
        [each.words for each in points if each.words],
        [*broken, *(each for each in facts if each not in broken)],
    )


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _sized(key: str, book: Book) -> str:
    """A matter that has no document of its own is keyed by its contract first."""
    if (matter := book.documents.get(key)) is None:
        return f"a payment under {under}" if (under := key.partition(" ")[0]) in book else "a payment"
    amount = matter.get("amount")
    return f"{key} ({matter.get('currency', 'USD')} {money_words(cents(amount))})" if amount else key


def _worth(move: Move, book: Book) -> str:
    at_stake = listed(_sized(each, book) for each in move.at_stake)
    matter = f"{'meeting' if move.verdict != 'risky' else 'being sure of'} {at_stake}" if at_stake else ""
    words = ", and ".join(filter(None, (dollars_words(move.loss) if move.loss else "", matter)))
    return _sentence(words) if words else ""
