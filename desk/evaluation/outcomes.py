"""What is kept of one episode, beside its log."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.values import Json
from engine.core.values.bank import MERIDIAN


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
class EpisodeOutcome:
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
    # By twin: the id of the matter that it is about, and whether that was handled rightly here.
    matters: dict[str, str] | None = None
    decisive: dict[str, bool] = field(default_factory=dict)
    state_hash: str | None = None
    # By failure mode: its occasions, and how many of them were failed. None if they were not counted.
    occasions: dict[str, list[int]] | None = None
    # Waste is in the currency, and the turning point is a day with what went wrong on it.
    decisions: float | None = None
    waste: str | None = None
    currency: str = MERIDIAN.currency
    turning_point: Json | None = None
    # For a model: its `input`, `cached` and `output` tokens, why it stopped, and its replies that were cut off.
    tokens: dict[str, int] | None = None
    stopped: str | None = None
    cut_off: int = 0
    # The calls in which the provider counted far fewer tokens than it was sent.
    short_prompts: int = 0
    # What a second model took the closing message to claim, and the `verdict` of the records on that.
    reading: Json | None = None


class Played(NamedTuple):
    episode: Episode
    outcome: EpisodeOutcome
    # None if the episode never began.
    log: bytes | None
    attempts: int = 1
