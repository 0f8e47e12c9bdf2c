"""A run gone over day by day: what was played, what was better, and why."""

from collections.abc import Sequence
from typing import Any, cast

from engine.core.book.draw import dates_of
from engine.core.domain import Domain
from engine.core.grading.checks import Move, turning_point
from engine.core.grading.grader import Examined, examine
from engine.core.grading.own_questions import CAUSES
from engine.core.grading.plain_words import with_titles
from engine.core.log.replay import replay
from engine.core.rules import LATEST
from engine.core.values import Json, copied, money_text


class Review(dict[str, Any]):
    """Plain JSON data, with `turning_point` and `moves`. The two can also be read as attributes."""

    @property
    def turning_point(self) -> int | None:
        """The day that went wrong, if one did."""
        return cast("int | None", self["turning_point"])

    @property
    def moves(self) -> list[Json]:
        return cast("list[Json]", self["moves"])

    def to_dict(self) -> Json:
        """A copy that the caller may keep or change."""
        return cast("Json", copied(self))


def moves_of(records: Sequence[Json], domain: Domain, judgement: Json | None) -> list[Move]:
    """Always by the latest rules. On a run under earlier ones it is advice, and changes no verdict."""
    found = examine(records, domain, LATEST, judgement)
    return found.standing.decisions.moves if found.standing.decisions else _from_checks(found)


def review(records: Sequence[Json], domain: Domain, judgement: Json | None) -> Review:
    moves = moves_of(records, domain, judgement)
    dates = dates_of(records[0]["draw"])
    told = [
        {
            "checkpoint": move.checkpoint,
            "verdict": move.verdict,
            "loss": money_text(move.loss),
            "played": [action.to_dict() for action in day.actions],
            "better": move.better,
            "why": move.why,
            "witness": domain.witness(day.opening, dates, move.at_stake) if move.better else [],
        }
        for move, day in zip(moves, replay(records, domain), strict=False)
    ]
    return Review(turning_point=turning_point(moves), moves=told)


def _from_checks(found: Examined) -> list[Move]:
    """For a line of business with no planner, where the checks say all that there is to say."""
    moves, checks = [], [each for each in found.checks if each.cause not in CAUSES]
    for checkpoint in range(1, found.reached + 1):
        failed = [each for each in checks if each.checkpoint == checkpoint and not each.passed and each.id != "claim"]
        if worst := max(failed, key=lambda each: bool(each.violation), default=None):
            why = with_titles(worst.message, found.book)
            moves.append(Move(checkpoint, "violation" if worst.violation else "lost", 0, [], why))
        else:
            moves.append(Move(checkpoint, "sound", 0, [], "Every check was passed."))
    return moves
