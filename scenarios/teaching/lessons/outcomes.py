"""Telling a decision from its outcome: how a run's cost adds up, each morning's luck, and how a gamble ended."""

from collections.abc import Sequence

from engine.core.book import Book
from engine.core.grading.checks import Move
from engine.core.grading.report import Report
from engine.core.values import Json, cents
from engine.funding.actions.wording import listed
from engine.funding.documents import Risk


def in_whole_units(cost: Json) -> dict[str, int]:
    """A report's costs in whole units. The benchmark takes the rounding, so that the parts still add up."""
    found = {name: round(cents(amount) / 100) for name, amount in cost.items()}
    return found | {"benchmark": found["paid"] - found["waste"] - found["luck"]}


def cost_words(report: Report) -> str:
    """Empty where there is no cost to speak of."""
    if not report.cost or not any((cost := in_whole_units(report.cost))[each] for each in ("paid", "waste", "luck")):
        return ""
    is_whole = report.reached == report.checkpoints
    parts = f"benchmark {cost['benchmark']:,} + waste {cost['waste']:,}"
    parts += f" {'-' if cost['luck'] < 0 else '+'} luck {abs(cost['luck']):,}"
    words = f"{'Paid' if is_whole else 'Spent or still expected:'} {report.currency} {cost['paid']:,} = {parts}."
    verdicts = {day.get("verdict") for day in report.days}
    if "risky" in verdicts or ("lost" in verdicts and not all(each["credit"] for each in report.clients)):
        words += " What was saved by losing or gambling a matter counts as paid."
    words += f" The tolerance for waste is {report.currency} {cost['tolerance']:,}"
    beyond = next((each["message"] for each in report.findings if each["cause"] == "overpaid"), "")
    if beyond and cost["waste"] <= cost["tolerance"]:
        return f"{words} in all, but each part of the cost has its own. {beyond}"
    return f"{words}."


def outcomes_of(moves: Sequence[Move], report: Report, book: Book) -> list[str]:
    """For each day, what chance did, if anything. `book` is as the run now stands."""
    return [
        " ".join(filter(None, (_luck(move, moves[:place], book), _gamble(move, report, book))))
        for place, move in enumerate(moves)
    ]


def _luck(move: Move, earlier: Sequence[Move], book: Book) -> str:
    if abs(move.luck) < 100:
        return ""
    size, faulted = book.bank.cost(abs(move.luck)), [each for each in earlier if each.verdict != "sound"]
    news = f"dear: it added {size} to" if move.luck > 0 else f"kind: it took {size} off"
    if not faulted:
        before = "The move before it was" if len(earlier) == 1 else "The moves before it were"
        return f"That morning's news was {news} the expected cost. {before} sound, and luck is not marked."
    days = f"day{'s' * (len(faulted) > 1)} {listed(str(each.checkpoint) for each in faulted)}"
    lesson = f"Good luck does not make {days} sound" if move.luck < 0 else f"Luck is no part of the verdict on {days}"
    return f"That morning's news was {news} the expected cost. {lesson}."


def _gamble(move: Move, report: Report, book: Book) -> str:
    if move.verdict != "risky":
        return ""
    if move.went_wrong:
        return "The gamble failed. It would have been a gamble even if it had come off."
    met, risks = {each["id"] for each in report.matters if each["status"] == "risky"}, list(book.every(Risk))
    never_came = risks and all(each.status == "passed" for each in risks)
    if report.reached == report.checkpoints or all(
        each in met or (never_came and each not in book) for each in move.at_stake
    ):
        return "The gamble came off, and is still a gamble."
    return "It is a gamble, however it comes out."


def no_turning_point(moves: Sequence[Move]) -> str:
    """What to say of a run that has none, to stand as a sentence."""
    if any(each.verdict != "sound" for each in moves):
        return "No move lost more than a trifle"
    return "Every move was sound" if all(each.judged for each in moves) else "No move was shown to lose anything"
