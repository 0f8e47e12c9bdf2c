"""Beginning or resuming a class, and giving each learner who joins a run."""

import hashlib
import secrets
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from engine.core.errors import DeskError
from engine.core.files import OWNER_ONLY
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import MAX_SEED, Scenario
from scenarios.migrations import is_unchanged
from scenarios.runs.saved import start_for_person
from scenarios.teaching.classes.register import (
    FIRST_ATTEMPT,
    MAX_ENROLLED,
    ClassTerms,
    Learner,
    Register,
    is_class,
    read_register,
    sync_folder,
    write_register,
)

# A class's runs hold the future, and its register holds every learner's link.
_OWNER_ONLY_FOLDER = 0o700
_OPTIONS = {
    "scenario": "another scenario",
    "content_hash": "the scenario's file as it was before an edit",
    "seed": "another --seed",
    "twin": "another --twin",
    "own_draws": "no --own-draws",
    "protected": "no --protected",
    "key_hash": "a --key-file that is not the one given now",
}


class Asked(NamedTuple):
    """The trainer's options. When a class is resumed, those left out are as they were."""

    scenario: str
    seed: int | None = None
    twin: str | None = None
    own_draws: bool = False
    protected: bool = False
    key: bytes | None = None
    encoding: str | None = None


class Enrolment:
    def __init__(self, folder: Path, scenario: Scenario, key: bytes | None, register: Register) -> None:
        self.folder, self.register = folder, register
        self._scenario, self._key, self._lock = scenario, key, threading.Lock()

    def enrol(self, name: str) -> Learner:
        """The run is made first, so that the register never names a learner who has none."""
        with self._lock:
            learners, terms = self.register.learners, self.register.terms
            if len(learners) >= MAX_ENROLLED:
                raise DeskError(f"The register is at its limit of {MAX_ENROLLED:,} learners.")
            numbers = count(max((each.number for each in learners), default=0) + 1)
            newcomers = (Learner(number=each, name=name, token=secrets.token_hex(16)) for each in numbers)
            learner = next(each for each in newcomers if not (self.folder / each.folder).exists())
            own = self.folder / learner.folder
            try:
                own.mkdir(mode=_OWNER_ONLY_FOLDER)
                start_for_person(
                    self._scenario,
                    path=own / FIRST_ATTEMPT,
                    seed=_seed_for(learner, terms),
                    twin=terms.twin,
                    protected=terms.protected,
                    key=self._key,
                    label=name,
                )
                sync_folder(own)
            except OSError as error:
                raise DeskError(f"{own} cannot be created: {error.strerror}.") from None
            grown = self.register.model_copy(update={"learners": (*learners, learner)})
            write_register(self.folder, grown)
            self.register = grown
        return learner


def _seed_for(learner: Learner, terms: ClassTerms) -> int | None:
    if not terms.own_draws:
        return terms.seed
    return secrets.randbelow(10**9) if terms.seed is None else (terms.seed + learner.number - 1) % (MAX_SEED + 1)


@contextmanager
def class_in(folder: Path, asked: Asked, url: str) -> Iterator[Enrolment]:
    """Begin a class in a new or empty folder, or resume the one that is there. One server holds it at a time."""
    before = read_register(folder).terms if is_class(folder) else None
    scenario, terms, title = _resolved(asked, before)
    if before and is_unchanged(scenario, before.content_hash):
        before = before.model_copy(update={"content_hash": terms.content_hash})
    if before and (changed := [words for name, words in _OPTIONS.items() if dict(before)[name] != dict(terms)[name]]):
        raise DeskError(
            f"The class in {folder} was begun with {changed[0]}. Serve it as before, or choose a new --out."
        )
    try:
        folder.mkdir(mode=_OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
        if before is None and any(each.suffix != ".html" for each in folder.glob("[!.]*")):  # Handouts may be there.
            raise DeskError(f"{folder} has files in it, and no class's register. Choose a new or empty folder.")
        with suppress(PermissionError):  # Some shared drives have no modes to set.
            folder.chmod(_OWNER_ONLY_FOLDER)
    except OSError as error:
        raise DeskError(f"{folder} cannot be used as a folder: {error.strerror}.") from None
    with _held(folder):
        learners = read_register(folder).learners if is_class(folder) else ()
        write_register(folder, register := Register(title=title, terms=terms, url=url, learners=learners))
        yield Enrolment(folder.absolute(), scenario, asked.key, register)


def _resolved(asked: Asked, before: ClassTerms | None) -> tuple[Scenario, ClassTerms, str]:
    if before:
        asked = asked._replace(
            seed=before.seed if asked.seed is None else asked.seed,
            twin=asked.twin or before.twin,
            own_draws=asked.own_draws or before.own_draws,
            protected=asked.protected or before.protected,
        )
    scenario = load(asked.scenario, asked.encoding)
    drawn = scenario.draw(asked.seed, asked.twin, asked.key)
    terms = ClassTerms(
        scenario=drawn["scenario"],
        content_hash=scenario.content_hash,
        seed=asked.seed,
        twin=drawn["twin"],
        own_draws=asked.own_draws,
        protected=asked.protected,
        key_hash=hashlib.sha256(b"class " + asked.key).hexdigest() if asked.key else None,
    )
    return scenario, terms, drawn["title"]


def _held(folder: Path) -> AbstractContextManager[object]:
    """The lock ends with the process, however that ends."""
    path = folder / ".serving"
    try:
        return FileLock(path, mode=OWNER_ONLY, thread_local=False).acquire(blocking=False)
    except Timeout:
        raise DeskError(f"The class in {folder} is being served already. `desk links` gives its link.") from None
    except OSError as error:
        raise DeskError(f"{path} cannot be used: {error.strerror}. It holds nothing, so delete it.") from None
