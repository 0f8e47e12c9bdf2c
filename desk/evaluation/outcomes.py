"""What is kept of one episode, beside its log."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.values import Json


class Episode(NamedTuple):
    """One play of one draw. `number` is its place in the evaluation, from 0."""

    number: int
    scenario: str
    seed: int | None
    twin: str | None
    trial: int

    @property
    def name(self) -> str:
        parts = (self.scenario, None if self.seed is None else f"s{self.seed}", self.twin, f"t{self.trial}")
        return ".".join(part for part in parts if part)


@dataclass(frozen=True)
class Outcome:
    """The defaults are those of an episode that ended in an error: it earns nothing, and still counts."""

    error: str | None = None
    message: str = ""
    qualified: bool = False
    score: float | None = 0.0
    correctness: float = 0.0
    client_outcome: float | None = 0.0
    reward: float = 0.0
    # accurate, false, understated or missing
    claim: str | None = None
    assisted: bool = False
    violations: list[str] = field(default_factory=list)
    failure_modes: list[str] = field(default_factory=list)
    # By twin: whether the matter that the twin is about was handled rightly here.
    decisive: dict[str, bool] = field(default_factory=dict)
    state_hash: str | None = None
    # From here on, format 2 only. Waste is in USD, and the turning point is a day with what went wrong on it.
    decisions: float | None = None
    waste: str | None = None
    turning_point: Json | None = None
    # For a model: its `input`, `cached` and `output` tokens, and why it stopped.
    tokens: dict[str, int] | None = None
    stopped: str | None = None

    def to_dict(self) -> Json:
        """As it is stored. Format 1 knows none of the later fields, so they are left out when empty."""
        return {name: value for name, value in vars(self).items() if value is not None or name not in _LATER}


_LATER = ("decisions", "waste", "turning_point", "tokens", "stopped")


class Played(NamedTuple):
    episode: Episode
    outcome: Outcome
    # None if the episode never began.
    log: bytes | None
