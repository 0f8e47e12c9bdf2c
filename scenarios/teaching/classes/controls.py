"""What a trainer can change while a class is served. Each change is one write of the register, and touches no run."""

import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from engine.core.errors import DeskError
from engine.core.files import OWNER_ONLY
from scenarios.teaching.classes.register import MAX_MINUTES, Register, read_register, write_register

_PATIENCE_S = 60


def amend(folder: Path, change: Callable[[Register], Register]) -> Register:
    """The server and the trainer's commands all write the register, so they take turns."""
    read_register(folder)  # So that no lock is left in a folder that is not a class's.
    path = folder / ".register.lock"
    try:
        with FileLock(path, timeout=_PATIENCE_S, mode=OWNER_ONLY):
            if (changed := change(before := read_register(folder))) != before:
                write_register(folder, changed)
            return changed
    except Timeout:
        raise DeskError(f"Another command is changing the class in {folder}. Try again.") from None
    except OSError as error:
        raise DeskError(f"{path} cannot be used: {error.strerror}.") from None


def release(folder: Path) -> Register:
    """End an exam, and open its marks. This cannot be undone, since the answers are then out."""

    def released(register: Register) -> Register:
        if not register.terms.protected:
            raise DeskError(f"The class in {folder} is not an exam, so its marks and debriefs are open already.")
        return register.model_copy(update={"released": True, "joining": False})

    return amend(folder, released)


def set_joining(folder: Path, *, is_open: bool) -> Register:
    def changed(register: Register) -> Register:
        if is_open:
            _refuse_if_released(register)
        return register.model_copy(update={"joining": is_open})

    return amend(folder, changed)


def set_time_limit(folder: Path, minutes: float) -> Register:
    """Each learner has this long from joining. With 0 there is no limit."""

    def changed(register: Register) -> Register:
        check_time_limit(minutes, is_exam=register.terms.protected)
        _refuse_if_released(register)
        # Whoever joined under a release that kept no such time is timed from now.
        learners = (each.model_copy(update={"joined_at": each.joined_at or time.time()}) for each in register.learners)
        return register.model_copy(update={"minutes": minutes or None, "learners": tuple(learners)})

    return amend(folder, changed)


def check_time_limit(minutes: float, *, is_exam: bool) -> None:
    if not is_exam:
        raise DeskError("Only an exam has a time limit. Begin one with --protected.")
    if not 0 <= minutes <= MAX_MINUTES:
        raise DeskError(f"A time limit is at most {MAX_MINUTES:,} minutes, which is a week, or 0 for none.")


def set_removed(folder: Path, number: int, *, is_removed: bool) -> Register:
    """A removed entry's link opens nothing, and the report leaves it out. Its runs stay, so it can be restored."""

    def changed(register: Register) -> Register:
        if all(each.number != number for each in register.learners):
            raise DeskError(f"Nobody has the number {number}. `desk links` lists the learners.")
        learners = (
            each.model_copy(update={"removed": is_removed}) if each.number == number else each
            for each in register.learners
        )
        return register.model_copy(update={"learners": tuple(learners)})

    return amend(folder, changed)


def _refuse_if_released(register: Register) -> None:
    if register.released:
        raise DeskError("The exam has been released, and its answers are out. For another sitting, use a new --out.")
