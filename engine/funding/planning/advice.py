"""The planner's move as a hint, and its line played out as the witness for a verdict."""

from collections.abc import Sequence

from engine.core.batches.batch import Action, Hold
from engine.core.values import Json, date_words, dollars_words
from engine.funding.actions.wording import listed, move_words, named
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.documents import Request
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import Plan, plan

MOST_DAYS_PLAYED_OUT = 15


def as_batch(actions: Sequence[Action]) -> list[Json]:
    return [each.to_dict() for each in actions or [Hold()]]


def hint(outlook: Outlook) -> Json:
    best = plan(outlook)
    words = move_words(outlook.book, best.actions)
    return {"actions": as_batch(best.actions), "why": f"{words[0].upper()}{words[1:]}. {_reason(best)}"}


def _reason(best: Plan) -> str:
    book, (hoped, safe, exact) = best.outlook.book, best.choices
    titles = {each.key: named(book, each.document.id) for each in best.matters if each.document.id in book}
    if not exact:
        return "The search reached its bound, so a cheaper move may exist."
    if waiting := min(
        (each for each in hoped.taken if each.hoped and each.quotes), key=lambda each: each.name, default=None
    ):
        fallback = next((each for each in safe.taken if each.matter and each.matter == waiting.matter), None)
        cheaper = f"{named(book, waiting.quotes[0].id)} needs an answer, which is due by {date_words(waiting.day)}"
        if fallback and fallback.quotes:
            return f"{cheaper}; until then {named(book, fallback.quotes[0].id)} stays open in case it is no."
        return f"{cheaper}, and the plan has no way without it that costs as little."
    if unmet := [titles[key] for key in sorted({each.matter for each in hoped.missed}) if key in titles]:
        return f"Nothing on the board meets {listed(unmet)} as things stand."
    if not best.actions:
        return "Nothing that is open has to be done today." if hoped.taken else "No matter needs you today."
    if pressing := [titles[key] for key in sorted(best.pressing)]:
        return f"That is the cheapest way to keep within {listed(pressing)}."
    total = sum(best.cost.values())
    whole = (
        "funds every client and pays every debt"
        if any(isinstance(each.document, Request) for each in best.matters)
        else "pays every debt"
    )
    return f"That {whole} in time at the least cost" + (f", {dollars_words(total)}." if total > 0 else ".")


def played_out(outlook: Outlook, matters: Sequence[str]) -> list[Json]:
    """The planner's move each day, with no news but a yes to each question, until the matters are off the desk."""
    line: list[Json] = []
    while outlook.days and len(line) < MOST_DAYS_PLAYED_OUT:
        best = plan(outlook)
        still_open = {each.key for each in best.matters if each.option_goals} | best.pressing
        if line and not (still_open.intersection(matters) if matters else best.choices.hoped.taken):
            break
        step = project(outlook.book, best.actions or [Hold()], News(News.none(outlook.tomorrow).script, ()))
        done = [each.summary for each in step.receipts if each.type not in ("held", "day_closed")]
        line.append({"checkpoint": outlook.book.checkpoint, "actions": as_batch(best.actions), "receipts": done})
        if step.problems or step.stopped:
            break
        outlook = outlook.next_morning(step.tomorrow).with_its_news()
    return line
