"""A lesson as rows: the strip of days, and a card on one day's move."""

from collections.abc import Sequence

from engine.core.book import Book
from engine.core.domain import Domain
from scenarios.teaching.lessons.lesson import VERDICTS, Card, Lesson
from screens.rows.report import knowable_rows
from screens.widgets.rows import BLANK, Row, said, section
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, TextPart

_STYLES = {"sound": GOOD, "costly": WARNING, "risky": WARNING, "lost": BAD, "violation": BAD}


def _labelled(label: str, *parts: TextPart) -> Row:
    return said(*parts, mark=(f"{label:<8}", MUTED))


def strip_rows(lesson: Lesson) -> list[Row]:
    """Each day's sign, a dot for each day not played, and a key to the signs that are used."""
    days: list[TextPart] = [(f"{each.day}{VERDICTS[each.verdict][0]} ", _STYLES[each.verdict]) for each in lesson.cards]
    used = {each.verdict for each in lesson.cards}
    key = ", ".join(" ".join(words) for verdict, words in VERDICTS.items() if verdict in used)
    ahead = "· " * (lesson.report.checkpoints - len(days))
    return [_labelled("Days", *days, (f"{ahead} ({key})", MUTED))] if days else []


def cost_rows(lesson: Lesson) -> list[Row]:
    return [_labelled(name, words) for name, words in (("Cost", lesson.cost_words), ("Buffer", lesson.buffer)) if words]


def verdict_row(card: Card, *, turning: bool = False) -> Row:
    sign, words = VERDICTS[card.verdict]
    was = "was " * (card.verdict in ("sound", "costly", "risky"))
    style = _STYLES[card.verdict]
    return said(
        (f"{'Turning point: day' if turning else 'Day'} {card.day} {was}{words}", style), mark=(f"{sign} ", style)
    )


def card_rows(card: Card, *, turning: bool = False) -> list[Row]:
    # On a costly day, `why` would only repeat the points.
    why = [card.why] * (card.verdict != "costly" or not card.points)
    rows = [verdict_row(card, turning=turning)]
    told = {"You did": (card.did, ""), "Better": (card.better, FACT), "Worth": (card.worth, "bold")}
    rows += (_labelled(label, words) for label, words in told.items() if words[0])
    reasons = [_labelled("" if place else "Why", each) for place, each in enumerate([*why, *card.points])]
    working = [_labelled("The sum", card.working)] * bool(card.working)
    rows += [*reasons, *working] if card.verdict == "sound" else [*working, *reasons]
    rows += [_labelled("Luck", card.outcome)] * bool(card.outcome)
    return rows + [_labelled("Note", (card.caveat, WARNING))] * bool(card.caveat)


def luck_rows(lesson: Lesson) -> list[Row]:
    """What chance did on the days other than the turning point, whose card has its own."""
    days = (each for each in lesson.cards if each.outcome and each is not lesson.turning_point)
    return section("Luck", [_labelled(f"Day {each.day}", each.outcome) for each in days])


def unjudged_rows(lesson: Lesson) -> list[Row]:
    return [_labelled(f"Day {each.day}", (each.caveat, WARNING)) for each in lesson.cards if each.caveat]


def clause_rows(card: Card, book: Book, domain: Domain) -> list[Row]:
    return section(f"The clauses that decide day {card.day}", knowable_rows(card.facts, book, domain))


def every_day_rows(cards: Sequence[Card]) -> list[Row]:
    return [row for each in cards for row in (*card_rows(each), BLANK)]
