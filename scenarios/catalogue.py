"""Finding scenarios: the shipped ones by id, and anyone's by path."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.core.draw import Draw
from engine.core.errors import DeskError
from engine.core.values import Json, nearest, shown
from scenarios.drawing import draw
from scenarios.source import Source, read_source

LIBRARY = Path(__file__).parent / "library"
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Scenario:
    """A scenario file, parsed once and drawn any number of times."""

    path: Path
    source: Source

    @property
    def shipped(self) -> bool:
        return self.path.parent == LIBRARY

    @property
    def twins(self) -> list[str]:
        return list(self.source.top.table("twins").values)

    def draw(self, seed: int | None = None, twin: str | None = None, key: bytes | None = None) -> Draw:
        """Without a seed or a key, the scenario as authored."""
        if twin is not None and twin not in self.twins:
            hint = nearest(twin, self.twins) or f" Its twins are: {', '.join(self.twins) or 'none'}."
            raise DeskError(f"{self.path.stem} has no twin {shown(twin)}.{hint}")
        if seed is not None and (isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed <= MAX_SEED):
            raise DeskError(f"A seed is a whole number from 0 to {MAX_SEED}, not {shown(seed)}.")
        return draw(self.source, 0 if key and seed is None else seed, twin, key)

    def describe(self) -> Json:
        drawn = self.draw()
        return {
            "id": drawn["scenario"],
            "title": drawn["title"],
            "summary": drawn["summary"],
            "version": drawn["version"],
            "family": drawn["family"],
            "lineage": drawn["lineage"],
            "kind": drawn["kind"],
            "checkpoints": len(drawn["days"]),
            "twins": self.twins,
            "seeded": any(not isinstance(each, str) for each in self.source.top.table("variables").values.values()),
            "split": "practice",
        }


def shipped_ids() -> list[str]:
    return sorted(path.stem for path in LIBRARY.glob("*.yaml"))


def load(scenario: str | os.PathLike[str]) -> Scenario:
    """A shipped id, or the path of a scenario file."""
    name = os.fspath(scenario)
    if isinstance(scenario, str) and name.strip().lower() in _shipped():
        return _load_shipped(name.strip().lower())
    if not os.path.exists(name):  # noqa: PTH110 - unlike Path.exists, it does not raise on an impossible name
        hint = nearest(name, shipped_ids()) or " `desk scenarios` lists the shipped ones."
        raise DeskError(f"There is no scenario or file named {shown(name)}.{hint}")
    return Scenario(Path(name), read_source(Path(name)))


@lru_cache
def _shipped() -> frozenset[str]:
    return frozenset(shipped_ids())


@lru_cache
def _load_shipped(name: str) -> Scenario:
    return Scenario(path := LIBRARY / f"{name}.yaml", read_source(path))
