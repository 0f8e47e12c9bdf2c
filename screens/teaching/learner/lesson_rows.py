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
    return [_labelled("Cost", lesson.cost_words)] if lesson.cost_words else []


def verdict_row(card: Card, *, turning: bool = False) -> Row:
    sign, words = VERDICTS[card.verdict]
    was = "was " * (card.verdict in ("sound", "costly", "risky"))
    style = _STYLES[card.verdict]
    return said(
        (f"{'Turning point: day' if turning else 'Day'} {card.day} {was}{words}", style), mark=(f"{sign} ", style)
    )


def card_rows(card: Card, *, turning: bool = False) -> list[Row]:
    if card.verdict == "sound":
        return [verdict_row(card), said(card.why, mark="  ")]
    # On a costly day, `why` would only repeat the points.
    why = [card.why] * (card.verdict != "costly" or not card.points)
    return [
        verdict_row(card, turning=turning),
        *([_labelled("You did", card.did)] if card.did else []),
        *([_labelled("Better", (card.better, FACT))] if card.better else []),
        *([_labelled("Worth", (card.worth, "bold"))] if card.worth else []),
        *(_labelled("" if place else "Why", each) for place, each in enumerate([*why, *card.points])),
    ]


def clause_rows(card: Card, book: Book, domain: Domain) -> list[Row]:
    return section(f"The clauses that decide day {card.day}", knowable_rows(card.facts, book, domain))


def every_day_rows(cards: Sequence[Card]) -> list[Row]:
    return [row for each in cards for row in (*card_rows(each), BLANK)]
