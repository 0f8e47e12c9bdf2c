"""What a run teaches so far: a verdict on each day, and for a mistake the better move and what decides it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.core.batches.batch import Action, Batch
from engine.core.batches.intake import parse_batch
from engine.core.book import Book
from engine.core.book.draw import as_drawn, dates_of
from engine.core.domain import Domain
from engine.core.grading.checks import Move, knowable, turning_point
from engine.core.grading.plain_words import plainly, with_titles
from engine.core.grading.report import Report
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import Submission
from engine.core.session.play import Play
from engine.core.values import Day, Json, cents, money_words
from engine.funding.actions.wording import contrast, in_brief, listed, move_words
from engine.funding.documents import Risk
from engine.funding.grading.verdict_words import in_parts
from engine.funding.teaching.coaching.deciding import Point, deciding, obstacles
from engine.funding.teaching.coaching.unresolved import bearing_on, named_in
from scenarios.teaching.lessons.feedback import Feedback, feedback_on
from scenarios.teaching.lessons.outcomes import cost_words, no_turning_point, outcomes_of

# By verdict: its sign in the strip of days, and its name.
VERDICTS = {
    "sound": ("✓", "sound"),
    "costly": ("$", "costly"),
    "risky": ("?", "risky"),
    "lost": ("✗", "lost a matter"),
    "violation": ("!", "broke a rule"),
}
_MOST_POINTS = 4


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
    # The sum that decides the move, where odds do.
    working: str = ""
    # What chance did: that morning's luck, and how a gamble ended.
    outcome: str = ""
    # Why the day was not fully judged.
    caveat: str = ""


@dataclass(frozen=True)
class Lesson:
    report: Report
    cards: list[Card]
    turning_point: Card | None
    feedback: Feedback
    # What to say if there is no turning point.
    all_clear: str
    # Once a bank's month is over: what its buffer was worth.
    buffer: str

    @property
    def cost_words(self) -> str:
        return cost_words(self.report)


def lesson_of(play: Play, earlier: Lesson | None = None) -> Lesson:
    """This runs the planner, so it can take a while. An `earlier` lesson of the same run saves doing its sums again."""
    moves, report, days = play.moves(), play.grade(), list(play.days())
    dates, known = dates_of(play.header.draw), {each.day: each for each in earlier.cards} if earlier else {}
    cards = [
        replace(_card(move, day, report, play.domain, dates, known.get(move.checkpoint)), outcome=outcome)
        for move, day, outcome in zip(moves, days, outcomes_of(moves, report, play.state.book), strict=False)
    ]
    turning, feedback = turning_point(moves), feedback_on(play, days, report)
    buffer = (earlier and earlier.buffer) or play.buffer_worth(moves)
    return Lesson(report, cards, cards[turning - 1] if turning else None, feedback, no_turning_point(moves), buffer)


def actions_in(move: Sequence[Json], domain: Domain) -> list[Action]:
    batch = parse_batch({"parent": "-", "actions": list(move)}, domain)
    return list(batch.actions) if isinstance(batch, Batch) else []


def _card(move: Move, day: PlayedDay, report: Report, domain: Domain, dates: Sequence[Day], known: Card | None) -> Card:
    book, (reason, working, caveat) = day.opening, in_parts(plainly(move.why))
    card = Card(move.checkpoint, move.verdict, reason, working=working, caveat=caveat)
    if move.verdict == "sound":
        if known and known.verdict == "sound":
            return replace(card, working=known.working)
        return replace(card, working=domain.deciding_sum(book, dates, day.actions))
    found = (each for each in report.findings if each["checkpoint"] == move.checkpoint)
    broken = [fact for each in found if each["violation"] for fact in each["knowable"]]
    if not move.better:
        return replace(card, facts=broken)
    better = actions_in(move.better, domain)
    if stopped := next(filter(_was_stopped, day.submissions), None):
        card = _stopped(stopped, book, domain, better)
        then = f"You then chose to {in_brief(move_words(book, day.actions))}."
        worth = _worth(move, book, is_expected=False)
        return replace(card, why=f"{card.why} {then}", worth=worth, working=working, caveat=caveat)
    did, instead = contrast(move_words(book, day.actions), move_words(book, better), move.at_stake)
    odds = named_in(book, working) if working else bearing_on(book, move.at_stake) if move.verdict == "risky" else []
    points = [*(Point(each.words, each.facts) for each in odds), *deciding(book, day.actions, better, move.at_stake)]
    facts = knowable(book, {fact for each in points[:_MOST_POINTS] for fact in each.facts})
    return replace(
        card,
        did=_sentence(did),
        better="" if instead == did else _sentence(instead),
        worth=_worth(move, book, is_expected=bool(working)),
        points=[each.words for each in points[:_MOST_POINTS] if each.words],
        facts=[*broken, *(each for each in facts if each not in broken)],
    )


def _was_stopped(sent: Submission) -> bool:
    return any(each.kind == "control" for each in sent.errors)


def stopped_card(play: Play, *, with_better: bool) -> Card:
    """On today's batch that the bank's controls have just stopped. The better move is a hint."""
    sent = next(each for each in reversed(play.records) if isinstance(each, Submission) and _was_stopped(each))
    better = actions_in(play.hint()["actions"], play.domain) if with_better else None
    return _stopped(sent, play.state.book, play.domain, better)


def _stopped(sent: Submission, book: Book, domain: Domain, better: Sequence[Action] | None) -> Card:
    tried = actions_in(sent.batch["actions"], domain)
    at_fault = [tried[place] for place in dict.fromkeys(each.place for each in sent.errors)]
    causes = " ".join(dict.fromkeys(with_titles(each.message, book) for each in sent.errors))
    points = [point for each in at_fault for point in obstacles(book, each)]
    did, instead = move_words(book, at_fault), ""
    if better is not None:
        matters = [name for each in at_fault for name in each.subject_ids()]
        did, instead = contrast(move_words(book, tried), move_words(book, better), matters)
        points += deciding(book, tried, better)
    points = list({each.words: each for each in points}.values())[:_MOST_POINTS]
    return Card(
        sent.checkpoint,
        "violation",
        f"The bank's controls stopped the batch, which counts as a violation. {causes}",
        did=_sentence(did if did.startswith("not ") else f"tried to {did}"),
        better=_sentence(instead) if instead and instead != did else "",
        points=[each.words for each in points if each.words],
        facts=knowable(book, {fact for each in points for fact in each.facts}),
    )


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _sized(key: str, book: Book) -> str:
    """A matter that has no document of its own is keyed by its contract first."""
    brought = (as_drawn(each, book.kinds) for risk in book.live(Risk) for each in risk.brings["documents"])
    if (matter := book.documents.get(key) or next((each for each in brought if each.id == key), None)) is None:
        return f"a payment under {under}" if (under := key.partition(" ")[0]) in book else "a payment"
    amount = matter.get("amount")
    return f"{key} ({matter.get('currency', book.bank.currency)} {money_words(cents(amount))})" if amount else key


def _worth(move: Move, book: Book, *, is_expected: bool) -> str:
    at_stake = listed(_sized(each, book) for each in move.at_stake)
    matter = f"{'meeting' if move.verdict != 'risky' else 'being sure of'} {at_stake}" if at_stake else ""
    loss = book.bank.cost(move.loss) + ", on the odds" * is_expected if move.loss else ""
    words = ", and ".join(filter(None, (loss, matter)))
    return _sentence(words) if words else ""
