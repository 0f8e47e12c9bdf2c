"""Why a day got its verdict, in one or two plain sentences."""

import re
from collections.abc import Sequence

from engine.core.book import Book
from engine.core.grading.checks import Check, MoveVerdict
from engine.core.grading.plain_words import with_titles
from engine.core.values import Cents, dollars_words
from engine.funding.actions.wording import listed
from engine.funding.grading.judgement import Comparison, Stake

_WORTH_SAYING = 1_000_00


def why(
    verdict: MoveVerdict,
    played: str,
    compared: Comparison,
    stakes: Sequence[Stake],
    loss: Cents,
    broken: Check | None,
    book: Book,
) -> str:
    better = compared.better_words or played
    worth = f", which was worth {dollars_words(loss)}" if loss >= _WORTH_SAYING else ""
    if broken:
        fault = with_titles(_as_one_sentence(broken.message), book)
        if broken.cause == "fatal_cutoff" and not stakes:
            return f"{fault}. By this morning no move could have paid it."
        if compared.better is None:
            return f"{fault}. The move itself, to {played}, was the right one."
        return f"{fault}. The better move was to {better}{worth}."
    if verdict == "lost" and all(each.early for each in stakes):
        names = listed(each.name for each in stakes)
        early = f"{names} was declined before its last morning, and a route then opened in time"
        return f"{early}. The better move was to keep it open."
    if verdict == "lost":
        return f"{_lost(played, stakes)}. The better move was to {better}{worth}."
    if verdict == "risky":
        names = listed(each.name for each in stakes)
        how = "resting on what was not yet known" if stakes[0].in_hope else "with no way of being met on what was known"
        return f"The choice to {played} left {names} {how}. The safe move was to {better}."
    if verdict == "costly":
        costs = "is expected to cost" if compared.working else "costs"
        more = f"{'at least ' * (compared.unjudged == 'bound')}{dollars_words(loss)} more than the best plan"
        working = f" {compared.working}" if compared.working else ""
        return f"The choice to {played} {costs} {more}.{working} The better move was to {better}."
    if compared.unjudged == "bound":
        return "The planner reached its bound on work, and could not prove that this move lost anything."
    if played == "hold":
        return (
            "Holding gave nothing up: all that could be met this morning could still be met, at no more expected cost."
        )
    return f"It was right to {played}. No move that the planner found meets more or costs less."


def _as_one_sentence(message: str) -> str:
    return re.sub(r"\. ([A-Z](?=[a-z]))?", lambda match: f": {(match[1] or '').lower()}", message.removesuffix("."))


def _lost(played: str, stakes: Sequence[Stake]) -> str:
    names = listed(each.name for each in stakes)
    if all(each.remedy for each in stakes):
        duty = "decline" if stakes[0].is_client else "put right"
        return f"This was the last day to {duty} {names}, and the desk did not"
    return f"{names} could still be met this morning, and after the choice to {played} it could not"
