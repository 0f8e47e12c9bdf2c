"""Which files in a class's folder, or in a folder of hand-ins, are whose runs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from desk.teaching.own_files import is_own
from engine.core.errors import DeskError
from engine.core.values import Json
from scenarios.teaching.classes.register import (
    FIRST_ATTEMPT,
    REGISTER,
    Learner,
    Register,
    Standing,
    is_class,
    read_register,
)


class HandIns:
    """A file that does not count is passed to `skip`, with its name and the reason."""

    def __init__(self, folder: Path, skip: Callable[[str, str], None]) -> None:
        self.folder, self._skip = folder, skip
        self.register: Register | None = None
        if is_class(folder):
            with self.skipping_if_bad(REGISTER):  # The runs are then read without it.
                self.register = read_register(folder)
        self._enrolled = {each.folder: each for each in self.register.learners} if self.register else {}
        self._is_exam = bool(self.register and self.register.terms.protected)

    def names(self) -> Iterator[str]:
        """Every file that may be a run, whatever it is called."""
        for each in self._enrolled.values():
            if each.removed:
                self._skip(each.folder, f"is the entry of {each.name}, which was removed.")
            elif not (self.folder / each.folder / FIRST_ATTEMPT).exists():
                self._skip(f"{each.folder}/{FIRST_ATTEMPT}", f"is missing. It was the run of {each.name}.")
        for name in self._files():
            if (owner := self._owner(name)) and owner.removed:
                continue
            if self._is_stray(name, owner):
                self._skip(name, "is not the paper of anyone on the register.")
            else:
                yield name

    def _files(self) -> Iterator[str]:
        """Without hidden files, the register, reports and handouts, and the journal of a run that is being written."""
        for path in sorted(self.folder.rglob("*")):
            name = path.relative_to(self.folder)
            hidden = any(part.startswith(".") for part in name.parts)
            beside = name == Path(REGISTER) or path.name.endswith(".desk-journal")
            if not (hidden or beside or path.is_dir() or is_own(path)):
                yield name.as_posix()

    def _owner(self, name: str) -> Learner | None:
        return self._enrolled.get(name.partition("/")[0])

    def _is_stray(self, name: str, owner: Learner | None) -> bool:
        """An exam counts only the papers that it dealt. In any class, a join that was cut short leaves a folder."""
        if self._is_exam:
            return owner is None or name != f"{owner.folder}/{FIRST_ATTEMPT}"
        return bool(self.register and owner is None and re.match(r"learner-\d+/", name))

    def was_collected(self, name: str) -> bool:
        """Whether it is a paper that its learner can no longer add to."""
        owner = self._owner(name)
        return bool(self.register and owner and self.register.standing(owner) is not Standing.OPEN)

    def unread(self, skipped: list[Json]) -> Iterator[Json]:
        """Those whose first attempt could not be read. A file that is nobody's run stands for no learner."""
        for each in skipped:
            name, problem = each["file"], f"{each['file']} {each['reason']}"
            if (owner := self._owner(name)) and name == f"{owner.folder}/{FIRST_ATTEMPT}":
                yield {"name": owner.name, "problem": problem}
            elif self.register is None and name.endswith(".desk") and "-retry-" not in name:
                yield {"name": name, "problem": problem}

    @contextmanager
    def skipping_if_bad(self, name: str) -> Iterator[None]:
        try:
            yield
        except DeskError as error:
            self._skip(name, str(error).removeprefix(f"{self.folder / name} "))
        except (KeyError, IndexError, TypeError, ValueError):
            self._skip(name, "is damaged: its log cannot be graded.")
