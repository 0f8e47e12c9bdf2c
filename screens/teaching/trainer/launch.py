"""Opening the trainers' screens, from the home screen or from a command."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import work
from textual.screen import Screen

from engine.core.errors import DeskError
from engine.core.grading.checks import FailureMode
from engine.core.log.store import Store
from engine.core.session.play import Play
from scenarios.agents import AGENTS
from scenarios.runs.run import play_of, resume
from scenarios.runs.transcript import turns_by_day
from scenarios.teaching.demos.demo import USUAL_CASTS, DemoRequest
from scenarios.teaching.demos.story import MEANINGS
from scenarios.teaching.demos.watching import Follower, recording_of
from screens.base_app.typeahead import TypeAheadApp
from screens.open_run.planner_thread import in_background
from screens.teaching.trainer.demo import DemoScreen
from screens.teaching.trainer.replay import ReplayScreen
from screens.widgets.chooser import Chooser
from screens.widgets.rows import BLANK, Row, aside, heading, said
from screens.widgets.text import text, titled
from screens.widgets.waiting import waited


async def demo_screen(request: DemoRequest, mode: FailureMode) -> DemoScreen | None:
    """None if the person would not wait. Only a worker can call this."""
    demo = await waited("The agents are playing the demo.", in_background(partial(request.demo, mode)))
    return DemoScreen(demo) if demo else None


async def replay_when_read(path: Path) -> ReplayScreen | None:
    """`replay_screen` for an app that is running: reading a run grades it, which may need the planner."""
    follower = _follower_of(path)
    recording = await waited("The run is being read.", in_background(follower.news))
    return ReplayScreen(recording, follower) if recording else None


def _follower_of(path: Path) -> Follower:
    if not path.exists():
        raise DeskError(f"There is no file {path}. To wait for one, use `desk watch`.")
    return Follower(path)


def replay_screen(path: Path) -> ReplayScreen:
    follower = _follower_of(path)
    return ReplayScreen(follower.news(), follower, turns=turns_by_day(play_of(resume(path))))


def episode_screen(play: Play) -> ReplayScreen:
    """An evaluation's episode. Its agent has stopped, so its moves can be judged even though it made no claim."""
    opened = Play(Store([play.header._replace(protected=False), *play.records[1:]]), play.domain)
    recording = recording_of(play, abandoned=True)
    return ReplayScreen(replace(recording, play=recording.play or opened), turns=turns_by_day(play))


def watch_screen(path: Path) -> ReplayScreen:
    if not path.parent.is_dir():
        raise DeskError(f"There is no folder {path.parent}, so no run will appear in it.")
    follower = Follower(path)
    return ReplayScreen(follower.news(), follower, latest=True)


class StepperApp(TypeAheadApp):
    """An app that shows one demo, replay or class, and quits when the person leaves it."""

    def __init__(self, stepper: Screen[None]) -> None:
        super().__init__()
        self.stepper = stepper

    def on_mount(self) -> None:
        self.push_screen(self.stepper, lambda _: self.exit())


class DemosApp(TypeAheadApp):
    """A list of the failure modes, to come back to after each demo."""

    def __init__(self, case: DemoRequest) -> None:
        super().__init__()
        self.case = case

    def on_mount(self) -> None:
        self._offer()

    def _offer(self, last: FailureMode | None = None) -> None:
        rows = [Row(text(titled(mode)), mode) for mode in MEANINGS]
        self.push_screen(Chooser("Choose a failure mode to watch", rows, _about, start_at=last), self._open)

    def _open(self, mode: FailureMode | None) -> None:
        if mode is None:
            self.exit()
        else:
            self._watch(mode)

    @work
    async def _watch(self, mode: FailureMode) -> None:
        try:
            if screen := await demo_screen(self.case, mode):
                await self.push_screen_wait(screen)
        except DeskError as error:
            self.warn(str(error))
        self._offer(mode)


def _about(mode: FailureMode) -> list[Row]:
    return [heading(titled(mode)), BLANK, said(MEANINGS[mode]), BLANK, aside(AGENTS[USUAL_CASTS[mode].agent].summary)]
