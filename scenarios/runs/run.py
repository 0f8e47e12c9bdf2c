"""A run and its owner's powers: start, resume, grade, verify and fork."""

import os
from pathlib import Path

from engine import calculator
from engine.core.errors import DeskError
from engine.core.grading.report import Report
from engine.core.revisions import check_rules
from engine.core.session.play import SUBMISSIONS_A_DAY, Play
from engine.core.session.review import Review
from engine.core.session.session import PlaySession, Session
from engine.core.session.verify import Verification
from engine.domains import domain_of
from engine.migrations.runs import open_run
from scenarios.catalogue import registry
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import Scenario

PathLike = str | os.PathLike[str]
MIN_KEY_BYTES = 16


class Run:
    """One play of one scenario. Hand a candidate its `session`, and keep the rest."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._session = PlaySession(play, calculator)

    @property
    def session(self) -> Session:
        return self._session

    @property
    def path(self) -> Path | None:
        """The run file; None for a run in memory."""
        return self._play.store.path

    def grade(self) -> Report:
        """Grade the log as it stands, changing nothing."""
        return self._play.grade()

    def review(self) -> Review:
        """Each day's move, judged. A protected run can be reviewed only after its claim."""
        return self._play.review()

    def verify(self) -> Verification:
        """Replay the receipts, and check the hash chain and the book's invariants."""
        return self._play.verify()

    def fork(self, day: int, path: PathLike | None = None) -> "Run":
        """A new run that starts from the morning of a day, counted from 1. It is marked assisted."""
        return Run(self._play.fork(day, path))


def play_of(run: Run) -> Play:
    """The log behind a run, for the project's own tools. It is not part of the public API."""
    return run._play


def start(
    scenario: PathLike,
    *,
    seed: int | None = None,
    twin: str | None = None,
    protected: bool = False,
    path: PathLike | None = None,
    key_file: PathLike | None = None,
    label: str = "",
    submissions_a_day: int | None = SUBMISSIONS_A_DAY,
    rules: int | None = None,
    encoding: str | None = None,
    signposts: bool = True,
) -> Run:
    """Start a shipped scenario, or one from a file. The run is in memory unless it has a `path`.

    `rules` says which rules the caller was written for. Any but today's are refused.
    `encoding` names that of a file which is not Unicode, such as `windows-1252`.
    Without `signposts`, packets leave out `failed_premises`. The draw and its state hashes are the same.
    """
    check_rules(rules)
    return begin(
        load(scenario, encoding),
        seed=seed,
        twin=twin,
        protected=protected,
        path=path,
        key=read_key(key_file),
        label=label,
        submissions_a_day=submissions_a_day,
        signposts=signposts,
    )


def begin(
    scenario: Scenario,
    *,
    seed: int | None = None,
    twin: str | None = None,
    protected: bool = False,
    path: PathLike | None = None,
    key: bytes | None = None,
    label: str = "",
    isolation: str = "",
    submissions_a_day: int | None = SUBMISSIONS_A_DAY,
    signposts: bool = True,
) -> Run:
    """`start`, for a scenario that is already loaded. `isolation` says how the player is kept from the run."""
    if submissions_a_day is not None and (not isinstance(submissions_a_day, int) or submissions_a_day < 1):
        raise DeskError("submissions_a_day is a whole number of 1 or more, or None for no limit.")
    draw = scenario.draw(seed, twin, key)
    exposure = _exposure(scenario, protected=protected, keyed=draw["keyed"])
    return Run(
        Play.begin(
            draw,
            domain_of(draw["kind"]),
            path=path,
            protected=bool(protected),
            label=str(label),
            exposure=f"{exposure}; {isolation}" if isolation else exposure,
            submissions_a_day=submissions_a_day,
            signposts=bool(signposts),
        )
    )


def resume(path: PathLike) -> Run:
    """Open a run file, with its notes. It needs nothing else, not even its scenario."""
    return Run(open_run(path))


def read_key(key_file: PathLike | None) -> bytes | None:
    if key_file is None:
        return None
    try:
        with Path(key_file).open("rb") as file:
            key = file.read(4096).strip()
    except OSError as error:
        raise DeskError(f"The key file {key_file} cannot be opened: {error.strerror}.") from None
    if len(key) < MIN_KEY_BYTES:
        raise DeskError(
            f"The key in {key_file} is shorter than {MIN_KEY_BYTES} bytes; make one with `desk family keygen`."
        )
    return key


def _exposure(scenario: Scenario, *, protected: bool, keyed: bool) -> str:
    if not protected:
        return "practice: the answers and the future were open on request"
    seen = registry.exposure(scenario)
    return f"{seen}; {'drawn with a secret key' if keyed else 'drawn without a key, so the draw can be guessed'}"
