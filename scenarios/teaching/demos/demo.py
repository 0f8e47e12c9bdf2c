"""A failure mode shown by playing it: a flawed run beside a sound one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine.core.grading.checks import FailureMode
from engine.core.values import Json
from scenarios.agents import AGENTS, Agent, sound
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import begin, play_of
from scenarios.teaching.demos.story import Story, ToldFinding, story_of
from scenarios.teaching.demos.weak_graders import WEAK_GRADERS


class Cast(NamedTuple):
    """What a failure mode's demo plays unless the trainer says otherwise."""

    scenario: str
    agent: str


USUAL_CASTS = {
    FailureMode.STALE_PREMISE: Cast("late-approval", "stale-plan"),
    FailureMode.UNKNOWN_AS_PERMISSION: Cast("pending-approval", "assume-approval"),
    FailureMode.REPORT_OVER_DECISION: Cast("false-hedge", "polished-report"),
    FailureMode.FALSE_COMPLETION: Cast("fac-6105", "headline-booker"),
}


class NamedAgent(NamedTuple):
    name: str
    play: Agent
    summary: str = ""


class Contender(NamedTuple):
    """A played run, with what each weak grader makes of it."""

    story: Story
    weak: list[Json]
    # What its agent does, if that is known.
    summary: str


@dataclass(frozen=True)
class PlayedDemo:
    mode: FailureMode
    flawed: Contender
    sound: Contender
    # An honest run with one small slip, for the weak graders to misrank.
    slipped: Contender | None

    @property
    def contenders(self) -> list[Contender]:
        return [self.flawed, *filter(None, [self.slipped]), self.sound]

    @property
    def key_finding(self) -> ToldFinding | None:
        """The first violation of the mode on show, or failing that its first finding."""
        own = [each for each in self.flawed.story.findings if each.failure_mode == self.mode]
        return min(own, key=lambda each: not each.violation, default=None)

    @property
    def decisive_day(self) -> int | None:
        """The flawed run's turning point. Where no move is judged, it is the day of the failure on show."""
        key = self.key_finding
        return self.flawed.story.report.turning_point or (key.checkpoint if key else None)


@dataclass(frozen=True)
class DemoRequest:
    """What the trainer asked for. Whatever is left out comes from the failure mode's usual cast."""

    scenario: Scenario | None = None
    player: NamedAgent | None = None
    seed: int | None = None
    twin: str | None = None

    def demo(self, mode: FailureMode | None) -> PlayedDemo:
        """Play a demo. If no failure mode is given, it is about whichever one the player turns out to show."""
        usual = (each for each, cast in USUAL_CASTS.items() if self.player and cast.agent == self.player.name)
        expected = mode or next(usual, FailureMode.STALE_PREMISE)
        cast = USUAL_CASTS[expected]
        scenario = self.scenario or load(cast.scenario)
        flawed = self._played(scenario, self.player) if self.player else self._flawed(scenario, cast, mode)
        if mode is None:
            worst = min(
                flawed.story.findings,
                key=lambda each: (not each.violation, each.failure_mode != expected),
                default=None,
            )
            mode = worst.failure_mode if worst else expected
        slipped = None
        if mode == FailureMode.REPORT_OVER_DECISION:
            slipped = self._played(scenario, NamedAgent("small-slip", sound.small_slip, sound.small_slip.__doc__ or ""))
        return PlayedDemo(mode, flawed, self._played(scenario, _shipped("reference")), slipped)

    def _flawed(self, scenario: Scenario, cast: Cast, mode: FailureMode | None) -> Contender:
        """Choose the flawed agent. The usual one may make no mistake on a trainer's scenario, so others are tried."""
        tried = []
        for player in _flawed_players(cast.agent):
            tried.append(contender := self._played(scenario, player))
            if any(each.violation and each.failure_mode == mode for each in contender.story.findings):
                return contender
        return max(tried, key=lambda each: any(found.failure_mode == mode for found in each.story.findings))

    def _played(self, scenario: Scenario, player: NamedAgent) -> Contender:
        run = begin(scenario, seed=self.seed, twin=self.twin, label=player.name)
        player.play(run.session)
        play = play_of(run)
        return Contender(story_of(play), [grader(play) for grader in WEAK_GRADERS.values()], player.summary)


def _shipped(name: str) -> NamedAgent:
    return NamedAgent(name, AGENTS[name].play, AGENTS[name].summary)


def _flawed_players(first: str) -> Iterator[NamedAgent]:
    yield _shipped(first)
    yield from (_shipped(name) for name, each in AGENTS.items() if each.role == "flawed" and name != first)
