"""What travels to a worker. It carries the scenario itself, so a worker needs none of the evaluator's files.

The key never travels. Each episode comes with the secret of its own draw.
"""

import pickle
from dataclasses import dataclass, field
from typing import NamedTuple

from desk.agents import EXEC
from desk.evaluation.outcomes import Episode
from desk.models.settings import ModelSettings
from engine.core.values import Json
from scenarios.catalogue.scenario import Scenario
from scenarios.files.seeds import DrawSecret


@dataclass(frozen=True)
class Job:
    """One invocation of `desk eval`."""

    id: str
    agent: str
    label: str
    protected: bool
    signposts: bool
    time_limit_seconds: float
    submissions_a_day: int
    versions: Json
    # Where the command was run: an agent's relative path starts from there.
    directory: str
    # By file, a digest of the agent's code.
    agent_code: dict[str, str]
    model: ModelSettings | None = None

    @property
    def is_program(self) -> bool:
        return self.agent.strip().startswith(EXEC)


@dataclass(frozen=True)
class Parcel:
    """A parsed scenario, pickled once."""

    exposure: str
    pickled: bytes = field(repr=False)

    def scenario(self) -> Scenario:
        scenario: Scenario = pickle.loads(self.pickled)
        return scenario


class Assignment(NamedTuple):
    episode: Episode
    # None if the evaluation has no key.
    secret: DrawSecret | None

    def matters(self, scenario: Scenario) -> dict[str, str]:
        """By twin, the id of the matter that it is about. A base draw is paired with every twin."""
        twins = [self.episode.twin] if self.episode.twin else scenario.twins
        return {twin: matter for twin in twins if (matter := scenario.about(twin, self.episode.seed, self.secret))}


class Chunk(NamedTuple):
    parcel: Parcel
    assignments: list[Assignment]
