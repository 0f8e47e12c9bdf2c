"""One draw under audit: playing it protected, and saying where it went wrong."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property

from engine.core.book.draw import Draw, dates_of
from engine.core.grading.report import Report
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import Submission
from engine.core.session.play import Play
from engine.core.session.session import Session
from engine.core.values import Json
from engine.domains import domain_of
from scenarios.agents import AGENTS, Agent
from scenarios.audit.advice import ADVICE, OTHERWISE, what_was_done
from scenarios.runs.run import Run


@dataclass(frozen=True)
class Failure:
    test: str
    seed: int | None
    twin: str | None
    checkpoint: int | None
    message: str
    # In the form of premises.
    facts: list[Json] = field(default_factory=list)
    # What the agent in question did, day by day.
    played: list[str] = field(default_factory=list)

    def to_dict(self) -> Json:
        return asdict(self) | {"advice": ADVICE.get(self.test, OTHERWISE)}


class PlayedTrial:
    """A run that an agent has finished with."""

    def __init__(self, play: Play, agent: Agent) -> None:
        self.play = play
        self.returned = agent(Run(play).session)
        self.report: Report = play.grade()

    @cached_property
    def days(self) -> list[PlayedDay]:
        return list(self.play.days())

    @property
    def submissions(self) -> list[Submission]:
        return [each for each in self.play.records if isinstance(each, Submission)]

    @property
    def batches(self) -> list[Json]:
        return [each.batch for each in self.submissions]

    @property
    def decisions(self) -> list[list[str]]:
        return [sorted(action.model_dump_json() for action in day.actions) for day in self.days]

    def branch(self, day: int, agent: Agent) -> "PlayedTrial":
        return PlayedTrial(self.play.fork(day), agent)


class Trial:
    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self.domain = domain_of(draw["kind"])
        self.dates = dates_of(draw)
        self.is_desk = draw["kind"] == "desk"
        self._shipped: dict[str, PlayedTrial] = {}

    def begin(self) -> Play:
        return Play.begin(self.draw, self.domain, protected=True)

    def play(self, agent: Agent) -> PlayedTrial:
        return PlayedTrial(self.begin(), agent)

    def shipped(self, name: str) -> PlayedTrial:
        if name not in self._shipped:
            self._shipped[name] = self.play(AGENTS[name].play)
        return self._shipped[name]

    @property
    def reference(self) -> PlayedTrial:
        return self.shipped("reference")

    def failure(
        self, test: str, checkpoint: int | None, message: str, facts: Iterable[Json] = (), agent: str = "reference"
    ) -> Failure:
        """The failure lists the moves of the agent that the test is named for, or else those of `agent`."""
        agent = test if test in AGENTS else agent
        played = list(what_was_done(agent, self.shipped(agent).days, self.domain))
        return Failure(test, self.draw["seed"], self.draw["twin"], checkpoint, message, list(facts), played)


def resending(batches: Iterable[Json]) -> Callable[[Session], None]:
    """An agent that sends these batches under whatever the parent then is, whether or not they are accepted."""

    def agent(session: Session) -> None:
        for batch in batches:
            session.submit(batch | {"parent": session.packet()["state_hash"]})

    return agent
