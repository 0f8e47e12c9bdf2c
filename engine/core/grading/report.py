"""The graded result of a run."""

import json
from dataclasses import dataclass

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
    # Whether every client was in fact funded, but for those rightly declined. None where there is no other.
    funded: bool | None
    score: float | None
    qualified: bool
    reasons: list[str]
    reward: float
    # The one headline for people, which is the reward times 100. The other scores are its parts.
    mark: float
    violations: list[Json]
    claim: Json
    claimed_complete_but_state_invalid: bool
    days: list[Json]
    functions: list[Json]
    clients: list[Json]
    checks: list[Json]
    findings: list[Json]
    # By failure mode, the `count` of chances to show it and how many were `failed`; and each of those that were.
    occasions: dict[str, dict[str, int]]
    failed_occasions: list[Json]
    surviving_obligations: list[Json]
    economics: Json
    # The rules that it was graded under, and those under which it began.
    rules_version: int
    played_under_rules: int
    # The grader's revision. Two reports can be compared only if it is the same.
    grader: int
    decisions: float | None
    cost: Json | None
    matters: list[Json]
    turning_point: int | None
    # Of every amount in it.
    currency: str

    def to_dict(self) -> Json:
        """Plain JSON data that the caller may keep or change."""
        data: Json = json.loads(json.dumps(vars(self)))
        return data
