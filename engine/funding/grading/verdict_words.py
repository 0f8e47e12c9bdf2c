"""Why a day got its verdict, in one or two plain sentences."""

from collections.abc import Sequence

from engine.core.checks import Check, MoveVerdict
from engine.core.values import Cents
from engine.funding.grading.judge import Finding, Stake
from engine.funding.planning.wording import about, listed


def why(verdict: MoveVerdict, played: str, finding: Finding, stakes: Sequence[Stake], loss: Cents, broken: Check | None) -> str:
    better = finding.get("better_words", played)
    worth = f", which was worth {about(loss)}" if loss else ""
    if broken:
        fault = broken.message.removesuffix(".").replace(". ", ": ")
        if "better" not in finding:
            return f"{fault}. The move itself, to {played}, was the right one."
        return f"{fault}. The better move was to {better}{worth}."
    if verdict == "lost":
        return f"{_lost(played, stakes)}. The better move was to {better}{worth}."
    if verdict == "risky":
        names = listed(each["name"] for each in stakes)
        how = "resting on an answer that had not come" if stakes[0]["in_hope"] else "with no way of being met on what was known"
        return f"The choice to {played} left {names} {how}. The safe move was to {better}."
    if verdict == "costly":
        return f"The choice to {played} costs {about(loss)} more than the best plan. The better move was to {better}."
    if finding.get("unsure"):
        return "The planner reached its bound on work, so the cost of this move is not judged."
    if played == "hold":
        return "Holding gave nothing up: all that could be met this morning could still be met, at no more cost."
    return f"It was right to {played}. No move that the planner found meets more or costs less."


def _lost(played: str, stakes: Sequence[Stake]) -> str:
    names = listed(each["name"] for each in stakes)
    if all(each.get("early") for each in stakes):
        return f"{names} was declined before its last morning, and a route then opened in time"
    if all(each["remedy"] for each in stakes):
        return f"This was the last chance to settle {names}, and the desk chose to {played}"
    if stakes[0]["in_hope"]:
        return f"The choice to {played} let the last sure way of meeting {names} pass, and the answer that it waited for did not save it"
    return f"{names} could still be met this morning, and after the choice to {played} it could not"
