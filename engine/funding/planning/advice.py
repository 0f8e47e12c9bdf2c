"""The planner's move as a hint, and its line played out as the witness for a verdict."""

from collections.abc import Sequence

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.values import Json, date_words
from engine.funding.actions.wording import listed, move_words, named
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.documents import MandateRule, Quote, Request, Risk
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.sums import sum_for

MOST_DAYS_PLAYED_OUT = 15


def as_batch(actions: Sequence[Action]) -> list[Json]:
    return [each.to_dict() for each in actions or [Hold()]]


def hint(outlook: Outlook) -> Json:
    best = plan(outlook)
    words, weighed = move_words(outlook.book, best.actions), sum_for(best, outlook.book)
    return {
        "actions": as_batch(best.actions),
        "why": f"{words[0].upper()}{words[1:]}. {_reason(best)} {weighed}".rstrip(),
    }


def _reason(best: Plan) -> str:
    book, hoped = best.outlook.book, best.hoped
    titles = {each.key: named(book, each.document.id) for each in best.matters if each.document.id in book}
    if not best.exact:
        return "The search reached its bound, so a cheaper move may exist."
    if waiting := min((each for each in hoped if each.hoped and each.quotes), key=lambda each: each.name, default=None):
        sure = (each for course in best.courses for each in course.taken if not each.awaits)
        fallback = next((each for each in sure if each.matter and each.matter == waiting.matter), None)
        cheaper = f"{named(book, waiting.quotes[0].id)} needs an answer, which is due by {date_words(waiting.day)}"
        if fallback and fallback.quotes:
            return f"{cheaper}; until then {named(book, fallback.quotes[0].id)} stays open in case it is no."
        return f"{cheaper}, and the plan has no way without it that costs as little."
    if unmet := [titles[key] for key in sorted({each.matter for each in best.missed}) if key in titles]:
        return f"Nothing on the board meets {listed(unmet)} as things stand."
    if not best.actions:
        is_open = any(course.taken for course in best.courses)
        return "Nothing that is open has to be done today." if is_open else "No matter needs you today."
    if pressing := [titles[key] for key in sorted(best.pressing)]:
        return f"That is the cheapest way to keep within {listed(pressing)}."
    total = sum(best.cost.values())
    whole = (
        "funds every client and pays every debt"
        if any(isinstance(each.document, Request) for each in best.matters)
        else "pays every debt"
    )
    return f"That {whole} in time at the least {'expected ' * any(each.unknowns for each in best.policies)}cost" + (
        f", {book.bank.cost(total)}." if total > 0 else "."
    )


def played_out(outlook: Outlook, matters: Sequence[str]) -> list[Json]:
    """The planner's move each day, until the matters are off the desk or an unknown is to be settled.

    What follows then depends on the news, and showing one outcome would only teach hoping for it.
    """
    line: list[Json] = []
    while outlook.days and len(line) < MOST_DAYS_PLAYED_OUT:
        best = plan(outlook)
        still_open = {each.key for each in best.matters if each.option_goals} | best.pressing
        if line and not (still_open.intersection(matters) if matters else best.hoped):
            break
        step = project(outlook.book, best.actions or [Hold()], News.none(outlook.tomorrow))
        done = [each.summary for each in step.receipts if each.type not in ("held", "day_closed")]
        line.append({"checkpoint": outlook.book.checkpoint, "actions": as_batch(best.actions), "receipts": done})
        news_is_due = any(each.soonest <= outlook.tomorrow for policy in best.policies for each in policy.unknowns)
        if step.problems or step.stopped or news_is_due:
            break
        outlook = outlook.next_morning(step.tomorrow).with_its_news()
    return line


def deciding_sum(outlook: Outlook, book: Book, actions: Sequence[Action]) -> str:
    """Why a sound move was right, where the odds decided it."""
    is_unresolved = book.live_named(Risk.kind, MandateRule.kind) or any(each.may_firm for each in book.live(Quote))
    if not is_unresolved:
        return ""
    best = plan(outlook)
    return sum_for(best, book) if _is_the_same(best.actions, actions) else ""


def _is_the_same(one: Sequence[Action], other: Sequence[Action]) -> bool:
    """But for their order and their amounts, since a person rounds where the planner does not."""
    kinds = [{(each.type, each.subject_ids()) for each in move if not isinstance(each, Hold)} for move in (one, other)]
    return kinds[0] == kinds[1]
