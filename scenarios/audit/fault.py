"""What a planted fault is."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core.grading.checks import MoveVerdict
from engine.core.session.session import Session
from engine.core.values import Json
from scenarios.audit.trial import resending

# Plays on from a morning of the sound run. Returns the day that a finding must name, or None if no fault was made.
Faulty = Callable[[Session], int | None]


class Mutant(NamedTuple):
    kind: str
    name: str
    starts: int
    play: Faulty
    # A finding with one of these causes catches it; with none listed, any finding does.
    causes: tuple[str, ...]
    # A fault of judgement is caught instead by its day getting one of these verdicts.
    verdicts: tuple[MoveVerdict, ...] = ()


def sending(day: int, *batches: Json) -> Faulty:
    def play(session: Session) -> int:
        resending(batches)(session)
        return day

    return play


def replaced(batch: Json, section: str, place: int, *new: Json) -> Json:
    """A batch with one of its actions, answers or conclusions changed, or with no `new`, left out."""
    return batch | {section: [*batch[section][:place], *new, *batch[section][place + 1 :]]}
