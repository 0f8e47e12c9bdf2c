"""What travels to a worker. It carries the scenario itself, so a worker needs none of the evaluator's files."""

import pickle
from dataclasses import dataclass, field
from typing import NamedTuple

from desk.agents import EXEC
from desk.evaluation.outcomes import Episode
from desk.models.settings import ModelSettings
from engine.core.values import Json
from scenarios.catalogue.scenario import Scenario


@dataclass(frozen=True)
class Job:
    """One invocation of `desk eval`."""

    id: str
    agent: str
    label: str
    protected: bool
    time_limit_seconds: float
    submissions_a_day: int
    versions: Json
    # Where the command was run: an agent's relative path starts from there.
    directory: str
    # Dask logs the arguments of a task that fails.
    key: bytes | None = field(repr=False)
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


class Chunk(NamedTuple):
    parcel: Parcel
    episodes: list[Episode]
