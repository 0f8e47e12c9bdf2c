"""Why a day got its verdict, in a few plain sentences."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.book import Book
from engine.core.grading.checks import Check, MoveVerdict
from engine.core.grading.plain_words import with_titles
from engine.core.values import Cents
from engine.funding.actions.wording import HOLD, contrast, in_brief, listed
from engine.funding.grading.judgement import Comparison, Stake

_WORTH_SAYING = 1_000_00
_NOT_FULLY_JUDGED = {
    "bound": "Not fully judged: the solver reached its bound on work, so only a proved loss is charged.",
    "paths": "Not fully judged: it has too many linked risks, so representative paths stood for them all.",
}
_SENTENCES = re.compile(
    r"(?P<reason>.*?)(?: (?P<working>It turns on whether .*?))?(?: The (?:better|safe) move was to .*?)?"
    r"(?: (?P<caveat>Not fully judged: .*))?",
    re.DOTALL,
)


class WhyInParts(NamedTuple):
    """For a page that gives each part a line of its own. The better move is left out."""

    reason: str
    # The sum that decides the move, where odds do.
    working: str
    # Why the day was not fully judged.
    caveat: str


def in_parts(words: str) -> WhyInParts:
    """Take apart what `why` wrote."""
    found = _SENTENCES.fullmatch(words)
    assert found
    return WhyInParts(**found.groupdict(""))


def why(
    verdict: MoveVerdict,
    played: str,
    compared: Comparison,
    stakes: Sequence[Stake],
    loss: Cents,
    broken: Check | None,
    book: Book,
) -> str:
    caveat = f" {_NOT_FULLY_JUDGED[compared.unjudged]}" if compared.unjudged else ""
    if verdict == "sound":
        return _sound(played, is_proved=compared.unjudged != "bound") + caveat
    matters = [*(each.matter for each in stakes), *(broken.subject if broken else ())]
    played, better = contrast(played, compared.better_words or played, matters)
    worth = f", which was worth {book.bank.cost(loss)}" if loss >= _WORTH_SAYING else ""
    names, advice = listed(each.name for each in stakes), f"The better move was to {better}{worth}."
    if broken:
        reason = f"{with_titles(_as_one_sentence(broken.message), book)}."
        if broken.cause == "fatal_cutoff" and not stakes:
            advice = "By this morning no move could have paid it."
        elif compared.better is None:
            move = "The batch that then went through" if broken.violation == "control_rejection" else "The move itself"
            advice = f"{move}, to {in_brief(played)}, was the right one."
    elif verdict == "lost" and all(each.early for each in stakes):
        reason = f"{names} was declined before its last morning, and a route then opened in time."
        advice = "The better move was to keep it open."
    elif verdict == "lost":
        reason = f"{_lost(played, stakes)}."
    elif verdict == "risky":
        how = "resting on what was not yet known" if stakes[0].in_hope else "with no way of being met on what was known"
        reason = f"The choice to {played} left {names} {how}."
        advice = f"The {'better' if any(each.hoped for each in stakes) else 'safe'} move was to {better}."
    else:
        costs = "is expected to cost" if compared.working else "costs"
        more = f"{'at least ' * (compared.unjudged == 'bound')}{book.bank.cost(loss)} more than the best plan"
        reason = f"The choice to {played} {costs} {more}. {compared.working or ''}".rstrip()
        advice = f"The better move was to {better}."
    return f"{reason[0].upper()}{reason[1:]} {advice}{caveat}"


def _sound(played: str, *, is_proved: bool) -> str:
    if not is_proved:
        return "The planner could not prove that this move lost anything."
    if played == HOLD:
        return (
            "Holding gave nothing up: all that could be met this morning could still be met, at no more expected cost."
        )
    return f"It was right to {in_brief(played)}. No move that the planner found meets more or costs less."


def _as_one_sentence(message: str) -> str:
    return re.sub(r"\. ([A-Z](?=[a-z]))?", lambda match: f": {(match[1] or '').lower()}", message.removesuffix("."))


def _lost(played: str, stakes: Sequence[Stake]) -> str:
    """A matter that was lost earlier may still have been open to a remedy: a late payment, or a refusal."""
    sentences = []
    if in_time := [each.name for each in stakes if not each.remedy]:
        after = f"after the choice to {played} {'it' if len(in_time) == 1 else 'they'} could not"
        sentences.append(f"{listed(in_time)} could still be met this morning, and {after}")
    for duty, is_client in (("decline", True), ("put right", False)):
        if names := [each.name for each in stakes if each.remedy and each.is_client is is_client]:
            sentences.append(f"This was the last day to {duty} {listed(names)}, and the desk did not")
    return ". ".join(sentences)
