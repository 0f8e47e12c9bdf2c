"""Where people's runs are kept when they do not say."""

import re
from itertools import count
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.session.play import SUBMISSIONS_A_DAY
from scenarios.catalogue.home import home_folder
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import Run, begin, play_of


def runs_folder() -> Path:
    return home_folder() / "runs"


def new_run_path(name: str) -> Path:
    folder, stem = runs_folder(), re.sub(r"[^\w-]", "-", name)[:60]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DeskError(f"{folder} cannot be created: {error.strerror}. Choose a file with --out.") from None
    return next(path for number in count(1) if not (path := folder / f"{stem}-{number}.desk").exists())


def start_for_person(
    scenario: Scenario,
    *,
    path: Path | None = None,
    seed: int | None = None,
    twin: str | None = None,
    protected: bool = False,
    key: bytes | None = None,
    label: str = "",
) -> Run:
    """A run that saves itself. In practice a person may submit as often as they like."""
    return begin(
        scenario,
        path=path or new_run_path(scenario.path.stem),
        seed=seed,
        twin=twin,
        protected=protected,
        key=key,
        label=label,
        submissions_a_day=SUBMISSIONS_A_DAY if protected else None,
    )


def retry_of(run: Run, day: int) -> Run:
    """Branch from a morning into a new file beside the run's own, so that a retry stays with its first attempt."""
    play = play_of(run)
    if run.path is None:
        path = new_run_path(play.state.draw["scenario"])
    else:
        stem = re.sub(r"-retry-\d+$", "", run.path.stem)
        path = next(
            each for number in count(1) if not (each := run.path.with_name(f"{stem}-retry-{number}.desk")).exists()
        )
    return Run(play.fork(day, path, retry=True))
