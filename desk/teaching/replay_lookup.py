"""Finding the run that `desk replay` is asked for."""

from pathlib import Path

from desk.evaluation import episodes
from engine.core.errors import DeskError
from scenarios.demos.watching import recording_of
from screens.trainer.launch import replay_screen
from screens.trainer.replay import ReplayScreen


def stored_screen(path: Path, episode: str | None) -> ReplayScreen:
    if episode is not None:
        if not path.is_dir():
            raise DeskError(f"{path} is not an evaluation's folder, so it has no episodes.")
        # An episode is stored only once its agent has stopped, with or without a claim.
        return ReplayScreen(recording_of(episodes.episode(path, episode), abandoned=True))
    if path.is_dir():
        wanted = "one of its episodes too" if episodes.is_evaluation(path) else "a run file in it"
        raise DeskError(f"{path} is a folder. Name {wanted}; `desk report` lists them.")
    return replay_screen(path)
