"""A run gone over day by day: what was played, what was better, and why."""

from collections.abc import Sequence
from typing import Any, cast

from engine.core.book.draw import dates_of
from engine.core.domain import Domain
from engine.core.grading.checks import Move, turning_point
from engine.core.grading.grader import Examined
from engine.core.grading.own_questions import CAUSES
from engine.core.grading.plain_words import with_titles
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import Record, header_of
from engine.core.log.replay import replay
from engine.core.values import Day, Json, copied, money_text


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


def moves_of(found: Examined) -> list[Move]:
    return found.standing.decisions.moves if found.standing.decisions else _from_checks(found)


def review(records: Sequence[Record], domain: Domain, moves: Sequence[Move]) -> Review:
    dates = dates_of(header_of(records).draw)
    told = [
        {
            "checkpoint": move.checkpoint,
            "verdict": move.verdict,
            "loss": money_text(move.loss),
            "played": [action.to_dict() for action in day.actions],
            "better": move.better,
            "why": _why(move, day, domain, dates),
            "luck": money_text(move.luck),
            "judged": move.judged,
            "witness": domain.witness(day.opening, dates, move.at_stake) if move.better else [],
        }
        for move, day in zip(moves, replay(records, domain), strict=False)
    ]
    return Review(turning_point=turning_point(moves), moves=told)


def _why(move: Move, day: PlayedDay, domain: Domain, dates: Sequence[Day]) -> str:
    """The sum behind a sound move takes planning, so a review works it out and a report does not."""
    weighed = domain.deciding_sum(day.opening, dates, day.actions) if move.verdict == "sound" else ""
    return f"{move.why} {weighed}".rstrip()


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
