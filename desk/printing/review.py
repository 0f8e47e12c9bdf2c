"""A review and a hint, as text for people."""

import json
from collections.abc import Iterator
from textwrap import wrap

from engine.core.session.review import Review
from engine.core.values import Json, cents, dollars_words

WIDTH = 100


def _paragraph(text: str, indent: int = 0) -> list[str]:
    return wrap(text, WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent, break_on_hyphens=False)


def review_lines(review: Review) -> Iterator[str]:
    if not review.moves:
        yield "No day has been played yet."
        return
    if turning := next((each for each in review.moves if each["checkpoint"] == review.turning_point), None):
        yield f"Turning point: day {turning['checkpoint']} ({turning['verdict']})"
        yield from _paragraph(turning["why"], 2)
        yield from _witness(turning["witness"])
    else:
        yield "No turning point: every move was sound."
    yield from ("", "Day  Verdict    Loss")
    for move in review.moves:
        loss = dollars_words(cents(move["loss"])) if cents(move["loss"]) else ""
        yield f"{move['checkpoint']:>3}  {move['verdict']:<10} {loss}".rstrip()
        if move["verdict"] != "sound" and move is not turning:
            yield from _paragraph(move["why"], 5)


def _witness(line: list[Json]) -> Iterator[str]:
    if told := [f"Day {day['checkpoint']}: {receipt}" for day in line for receipt in day["receipts"]]:
        yield from ("", "  The better line, as the engine played it out with no further news:")
        yield from (text for each in told for text in _paragraph(each, 4))


def hint_lines(hint: Json) -> Iterator[str]:
    yield from _paragraph(hint["why"])
    yield from ("", "Actions, which still need their conclusions:")
    yield from (f"  {json.dumps(action)}" for action in hint["actions"])
