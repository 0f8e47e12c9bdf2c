"""The graded result of a run."""

import json
from dataclasses import dataclass, field, fields

from engine.core.rules import rules_numbered
from engine.core.values import Json


@dataclass(frozen=True)
class Report:
    """Scores run from 0 to 100 and `reward` from 0 to 1. `qualified` is a verdict apart from them."""

    scenario: str
    scenario_version: int
    family: str
    lineage: list[str]
    seed: int | None
    twin: str | None
    label: str
    protected: bool
    # Who could have known the draw, in words.
    exposure: str
    assisted: bool
    state_hash: str
    finished: str | None
    reached: int
    checkpoints: int
    correctness: float
    client_outcome: float | None
    # Whether every request was in fact funded; None where there is no client.
    funded: bool | None
    score: float | None
    qualified: bool
    reasons: list[str]
    reward: float
    violations: list[Json]
    claim: Json
    claimed_complete_but_state_invalid: bool
    days: list[Json]
    functions: list[Json]
    clients: list[Json]
    checks: list[Json]
    findings: list[Json]
    surviving_obligations: list[Json]
    economics: Json
    rules_version: int
    played_under_rules: int
    # From here on, rules 2 only. A rules 1 report keeps exactly the keys that it had.
    decisions: float | None = None
    cost: Json | None = None
    matters: list[Json] = field(default_factory=list)
    turning_point: int | None = None

    def to_dict(self) -> Json:
        """Plain JSON data that the caller may keep or change."""
        names = [each.name for each in fields(self)]
        kept = names if rules_numbered(self.rules_version).judges_moves else names[: names.index("decisions")]
        data: Json = json.loads(json.dumps({name: getattr(self, name) for name in kept}))
        return data
