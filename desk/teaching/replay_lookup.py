"""Finding the run that `desk replay` is asked for."""

from pathlib import Path

from desk.evaluation import episodes
from desk.evaluation.judging import turning_point
from engine.core.errors import DeskError
from scenarios.runs.run import play_of, resume
from screens.teaching.trainer.launch import episode_screen, replay_screen
from screens.teaching.trainer.replay import ReplayScreen


def stored_screen(path: Path, episode: str | None, *, at_turning_point: bool = False) -> ReplayScreen:
    screen = _from_the_start(path, episode)
    # A run in play has no turning point yet, and a protected one must not show its marks.
    if at_turning_point and screen.recording and screen.recording.over:
        play = play_of(resume(path)) if episode is None else episodes.episode(path, episode)
        if turn := turning_point(play.grade()):
            screen.place = min(turn["day"], len(screen.stops)) - 1
    return screen


def _from_the_start(path: Path, episode: str | None) -> ReplayScreen:
    if episode is not None:
        if not path.is_dir():
            raise DeskError(f"{path} is not an evaluation's folder, so it has no episodes.")
        return episode_screen(episodes.episode(path, episode))
    if path.is_dir():
        wanted = "one of its episodes too" if episodes.is_evaluation(path) else "a run file in it"
        raise DeskError(f"{path} is a folder. Name {wanted}; `desk report` lists them.")
    return replay_screen(path)
