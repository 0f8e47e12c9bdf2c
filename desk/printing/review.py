"""A review and a hint, as text for people."""

import json
from collections.abc import Iterator

from desk.printing.layout import wrapped
from engine.core.session.play import Play
from engine.core.session.review import Review
from engine.core.values import Json
from scenarios.teaching.lessons.outcomes import cost_words, no_turning_point, outcomes_of


def _paragraph(text: str, indent: int = 0) -> list[str]:
    return list(wrapped([text], " " * indent))


def review_lines(review: Review, play: Play) -> Iterator[str]:
    if not review.moves:
        yield "No day has been played yet."
        return
    moves, report = play.moves(), play.grade()
    if turning := next((each for each in review.moves if each["checkpoint"] == review.turning_point), None):
        yield f"Turning point: day {turning['checkpoint']} ({turning['verdict']})"
        yield from _paragraph(turning["why"], 2)
        yield from _witness(turning["witness"])
    else:
        yield f"No turning point: {no_turning_point(moves).lower()}."
    yield from ("", f"Day  Verdict   {f'Loss, {report.currency}':>14}{f'Luck, {report.currency}':>14}")
    for told, move, outcome in zip(review.moves, moves, outcomes_of(moves, report, play.state.book), strict=False):
        loss, luck = round(move.loss / 100), round(move.luck / 100)
        figures = f"{f'{loss:,}' * bool(move.loss):>14}{f'{luck:+,}' * bool(luck):>14}"
        yield f"{move.checkpoint:>3}  {move.verdict:<10}{figures}".rstrip()
        has_a_sum = told["why"] != move.why
        if told is not turning and (move.verdict != "sound" or has_a_sum or not move.judged):
            yield from _paragraph(told["why"], 5)
        yield from _paragraph(outcome, 5)
    if unjudged := [str(each.checkpoint) for each in moves if not each.judged]:
        yield from ("", *_paragraph(f"Days not fully judged: {', '.join(unjudged)}."))
    if cost := cost_words(report):
        yield from ("", *_paragraph(cost))
    if worth := review.get("buffer"):
        yield from ("", "What your buffer was worth", *_paragraph(worth, 2))


def _witness(line: list[Json]) -> Iterator[str]:
    if told := [f"Day {day['checkpoint']}: {receipt}" for day in line for receipt in day["receipts"]]:
        yield from ("", "  The better line, played out on what was known that morning:")
        yield from (text for each in told for text in _paragraph(each, 4))


def hint_lines(hint: Json) -> Iterator[str]:
    yield from _paragraph(hint["why"])
    yield from ("", "Actions, which still need their conclusions:")
    yield from (f"  {json.dumps(action)}" for action in hint["actions"])
