"""A class's folder. Its register says what is played and by whom, and each learner has a numbered folder of runs."""

import json
import os
import secrets
import time
import unicodedata
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.core.errors import DeskError
from engine.core.files import replace_text
from engine.core.text.harmless import harmless
from engine.core.text.reading import MIB
from scenarios.migrations import upgrade_register

REGISTER = "class.json"
FORMAT = 2
FIRST_ATTEMPT = "run.desk"
MAX_NAME = 60
MAX_ENROLLED = 1000
MAX_MINUTES = 7 * 24 * 60
# In a learner's folder: the name of the attempt that they last had open.
_LAST_OPEN = ".last-open"


class _Stored(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid")


class ClassTerms(_Stored):
    """What the class plays. It cannot change once the class has begun."""

    scenario: str
    content_hash: str
    seed: int | None
    twin: str | None
    own_draws: bool
    protected: bool
    # A hash of the secret key, if there is one. The key itself stays with the trainer.
    key_hash: str | None
    # The case and each of its twins go to equal numbers of learners.
    deals_twins: bool = False


class Learner(_Stored):
    number: Annotated[int, Field(ge=1)]
    name: str
    # The secret part of their link.
    token: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    # The twin that they were dealt, where twins are.
    twin: str | None = None
    # In seconds since 1970.
    joined_at: Annotated[float, Field(allow_inf_nan=False)] | None = None
    removed: bool = False

    @property
    def folder(self) -> str:
        """By number, so that a name is never part of a path."""
        return f"learner-{self.number:03}"


class Standing(Enum):
    """Where a learner stands. They can play only while it is open."""

    OPEN = auto()
    OUT_OF_TIME = auto()
    RELEASED = auto()
    REMOVED = auto()


class Register(_Stored):
    format: Literal[2] = 2
    title: str
    terms: ClassTerms
    # Where the class was last served.
    url: str
    # With those who were removed, so that no number is given twice.
    learners: tuple[Learner, ...] = ()
    joining: bool = True
    # In an exam: how long each learner has from joining, and whether the trainer has ended it and opened its marks.
    minutes: Annotated[float, Field(gt=0, le=MAX_MINUTES)] | None = None
    released: bool = False

    @property
    def present(self) -> list[Learner]:
        return [each for each in self.learners if not each.removed]

    @property
    def withholds_marks(self) -> bool:
        return self.terms.protected and not self.released

    @property
    def state_words(self) -> str:
        if self.released:
            return "The exam is over, and its marks are released."
        joining = f"Joining is {'open' if self.joining else 'closed'}."
        if not self.terms.protected:
            return joining
        limit = f"Each learner has {self.minutes:g} min from joining." if self.minutes else "There is no time limit."
        return f"{joining} {limit} Marks are not yet released."

    def ends_at(self, learner: Learner) -> float | None:
        return learner.joined_at + 60 * self.minutes if self.minutes and learner.joined_at else None

    def standing(self, learner: Learner) -> Standing:
        if learner.removed:
            return Standing.REMOVED
        if self.released:
            return Standing.RELEASED
        ends_at = self.ends_at(learner)
        return Standing.OUT_OF_TIME if ends_at and time.time() >= ends_at else Standing.OPEN

    def link(self, learner: Learner) -> str:
        return f"{self.url}desk/{learner.token}/"

    def with_token(self, token: str) -> Learner | None:
        given = token.encode(errors="replace")
        return next((each for each in self.learners if secrets.compare_digest(each.token.encode(), given)), None)


class _Versioned(BaseModel):
    format: int


def is_class(folder: Path) -> bool:
    return os.path.lexists(folder / REGISTER)


def read_register(folder: Path) -> Register:
    path = folder / REGISTER
    if not path.is_file():
        raise DeskError(f"{folder} is not a class's folder: it has no file {REGISTER}.")
    try:
        with path.open("rb") as file:
            return _parsed(path, file.read(MIB))
    except OSError as error:
        raise DeskError(f"{path} cannot be opened: {error.strerror}.") from None


@lru_cache(maxsize=1)
def _parsed(path: Path, data: bytes) -> Register:
    """Cached, because a server reads the register at every key."""
    try:
        if (version := _Versioned.model_validate_json(data).format) > FORMAT:
            raise DeskError(
                f"{path} has a newer format ({version}) than this version reads ({FORMAT}). Upgrade Funding Desk."
            )
        upgrade_register(stored := json.loads(data))
        register = Register.model_validate_json(json.dumps(stored))
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([".".join(map(str, first["loc"])), first["msg"]]).strip()
        raise DeskError(f"{path} is damaged ({cause}). `desk report` can still read the runs.") from None
    learners = register.learners
    if any(len(each) < len(learners) for each in ({one.number for one in learners}, {one.token for one in learners})):
        raise DeskError(f"{path} is damaged: two learners have one number or one link.")
    return register


def write_register(folder: Path, register: Register) -> None:
    """Whole or not at all, and on the disk before this returns. It holds the links, so only its owner can read it."""
    try:
        replace_text(folder / REGISTER, register.model_dump_json(indent=1) + "\n", private=True)
        sync_folder(folder)
    except OSError as error:
        raise DeskError(f"{folder / REGISTER} cannot be written: {error.strerror}.") from None


def sync_folder(folder: Path) -> None:
    """Make the names in a folder durable. Windows cannot open a folder, and does not need to."""
    with suppress(PermissionError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def name_as_typed(typed: str) -> str:
    """A name on one line, with no control codes. Raises ValueError with words for the learner."""
    name = " ".join(harmless(unicodedata.normalize("NFC", typed), stand_in=" ").split())
    if not any(unicodedata.category(each)[0] not in "CZ" for each in name):
        raise ValueError("Please type your name.")
    if len(name) > MAX_NAME:
        raise ValueError(f"A name can have at most {MAX_NAME} characters.")
    return name


def attempts_in(folder: Path) -> list[Path]:
    """A learner's runs, from the first to the latest."""
    return sorted(folder.glob("[!.]*.desk"), key=lambda each: (len(each.name), each.name))


def last_open(folder: Path) -> Path:
    """The attempt to come back to. If that was never noted, it is the latest."""
    attempts, name = attempts_in(folder), ""
    with suppress(OSError, ValueError):
        if (noted := folder / _LAST_OPEN).is_file():
            name = noted.read_text(encoding="utf-8")
    return next((each for each in attempts if each.name == name), attempts[-1] if attempts else folder / FIRST_ATTEMPT)


def note_open(run: Path) -> None:
    with suppress(OSError):
        replace_text(run.parent / _LAST_OPEN, run.name, private=True)
