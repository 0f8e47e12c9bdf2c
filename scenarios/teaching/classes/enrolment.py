"""Beginning or resuming a class, and giving each learner who joins a run."""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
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
from scenarios.teaching.classes.controls import amend, check_time_limit, set_time_limit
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
    minutes: float | None = None


class NotAdmitted(DeskError):
    """Someone may not join. The message is for them."""


class Enrolment:
    def __init__(self, folder: Path, scenario: Scenario, key: bytes | None) -> None:
        self.folder, self._scenario, self._key = folder, scenario, key
        self._last_read = read_register(folder)

    @property
    def register(self) -> Register:
        """With the trainer's latest changes. If the file has been damaged, the class goes on as it last stood."""
        with suppress(DeskError):
            self._last_read = read_register(self.folder)
        return self._last_read

    def enrol(self, name: str) -> Learner:
        return amend(self.folder, partial(self._with_newcomer, name)).learners[-1]

    def _with_newcomer(self, name: str, register: Register) -> Register:
        """The run is made first, so that the register never names a learner who has none."""
        _check_admission(name, register)
        learners, terms = register.learners, register.terms
        twin = _next_twin(self._scenario, register) if terms.deals_twins else None
        newcomers = (
            Learner(number=number, name=name, token=secrets.token_hex(16), twin=twin)
            for number in count(max((each.number for each in learners), default=0) + 1)
        )
        learner = next(each for each in newcomers if not (self.folder / each.folder).exists())
        own = self.folder / learner.folder
        try:
            own.mkdir(mode=_OWNER_ONLY_FOLDER)
            start_for_person(
                self._scenario,
                path=own / FIRST_ATTEMPT,
                seed=_seed_for(learner, terms),
                twin=twin or terms.twin,
                protected=terms.protected,
                key=self._key,
                label=name,
            )
            sync_folder(own)
        except OSError as error:
            raise DeskError(f"{own} cannot be created: {error.strerror}.") from None
        joined = learner.model_copy(update={"joined_at": time.time()})
        return register.model_copy(update={"learners": (*learners, joined)})


def _check_admission(name: str, register: Register) -> None:
    if not register.joining:
        raise NotAdmitted("Joining is closed. Please ask your trainer.")
    if register.terms.protected and any(each.name.casefold() == name.casefold() for each in register.present):
        raise NotAdmitted(
            "Someone has joined this exam under that name. If it was you, your trainer can give you your link again. "
            "If not, add an initial."
        )
    if len(register.learners) >= MAX_ENROLLED:
        raise DeskError(f"The register is at its limit of {MAX_ENROLLED:,} learners.")


def _next_twin(scenario: Scenario, register: Register) -> str | None:
    """One of those dealt least so far. It is chosen at random, so that the order of joining does not tell it."""
    dealt, twins = Counter(each.twin for each in register.present), [None, *scenario.twins]
    fewest = min(dealt[each] for each in twins)
    return secrets.choice([each for each in twins if dealt[each] == fewest])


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
    if asked.minutes is not None:
        check_time_limit(asked.minutes, is_exam=terms.protected)
    try:
        folder.mkdir(mode=_OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
        if before is None and any(each.suffix != ".html" for each in folder.glob("[!.]*")):  # Handouts may be there.
            raise DeskError(f"{folder} has files in it, and no class's register. Choose a new or empty folder.")
        with suppress(PermissionError):  # Some shared drives have no modes to set.
            folder.chmod(_OWNER_ONLY_FOLDER)
    except OSError as error:
        raise DeskError(f"{folder} cannot be used as a folder: {error.strerror}.") from None
    with _held(folder):
        if is_class(folder):
            amend(folder, lambda stored: stored.model_copy(update={"title": title, "terms": terms, "url": url}))
        else:
            write_register(folder, Register(title=title, terms=terms, url=url))
        if asked.minutes is not None and not read_register(folder).released:
            set_time_limit(folder, asked.minutes)
        yield Enrolment(folder.absolute(), scenario, asked.key)


def _resolved(asked: Asked, before: ClassTerms | None) -> tuple[Scenario, ClassTerms, str]:
    if before:
        asked = asked._replace(
            seed=before.seed if asked.seed is None else asked.seed,
            twin=asked.twin or before.twin,
            own_draws=asked.own_draws or before.own_draws,
            protected=asked.protected or before.protected,
        )
    elif asked.protected and asked.seed is None:
        asked = asked._replace(own_draws=True)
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
        deals_twins=before.deals_twins if before else asked.protected and asked.own_draws and asked.twin is None,
    )
    for twin in scenario.twins if terms.deals_twins and not before else ():
        scenario.draw(asked.seed, twin, asked.key)  # A mistake in a twin is met now, and not when it is first dealt.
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
