"""Finding scenarios: the shipped ones by id, and anyone's by path."""

import os
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from engine.core.draw import Draw
from engine.core.errors import DeskError
from engine.core.values import Json, nearest, parse_word, shown
from scenarios.drawing import decisive_matter, draw, lineage_of
from scenarios.source import Source, digest, read_source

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

    @property
    def lineage(self) -> list[str]:
        return lineage_of(self.source)

    @cached_property
    def content_hash(self) -> str:
        """Of the scenario with its blocks. Comments, layout and the file's name make no difference."""
        return digest(self.source.top)

    def draw(self, seed: int | None = None, twin: str | None = None, key: bytes | None = None) -> Draw:
        """Without a seed or a key, the scenario as authored."""
        return draw(self.source, _checked_seed(seed, key), None if twin is None else self._twin(twin), key)

    def about(self, twin: str, seed: int | None = None, key: bytes | None = None) -> str | None:
        """The id, as drawn, of the matter on which a twin's decisive choice is made. None if it names none."""
        return decisive_matter(self.source, self._twin(twin), _checked_seed(seed, key), key)

    def _twin(self, name: str) -> str:
        try:
            return parse_word(name, self.twins)
        except ValueError:
            hint = nearest(name, self.twins) or f" Its twins are: {', '.join(self.twins) or 'none'}."
            raise DeskError(f"{self.path.stem} has no twin {shown(name)}.{hint}") from None

    def describe(self) -> Json:
        from scenarios.registry import standing  # The registry is built on this module.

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
            "split": "practice" if self.shipped else standing(self)["split"],
        }


def _checked_seed(seed: int | None, key: bytes | None) -> int | None:
    if seed is not None and (isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed <= MAX_SEED):
        raise DeskError(f"A seed is a whole number from 0 to {MAX_SEED}, not {shown(seed)}.")
    return 0 if key and seed is None else seed


def shipped_ids() -> list[str]:
    return sorted(path.stem for path in LIBRARY.glob("*.yaml"))


def load(scenario: str | os.PathLike[str]) -> Scenario:
    """A shipped id, the path of a scenario file, or an id in the user's registry."""
    name = os.fspath(scenario)
    word = name.strip().lower()
    if isinstance(scenario, str) and word in _shipped():
        return _load_shipped(word)
    # Unlike the methods of Path, these do not raise on an impossible name.
    if not os.path.exists(name) or os.path.isdir(name):  # noqa: PTH110, PTH112
        from scenarios.registry import registered_paths

        registered = registered_paths()
        if word not in registered and os.path.isdir(name):  # noqa: PTH112
            raise DeskError(f"{name} is a folder. Name a scenario file.")
        if word not in registered:
            hint = nearest(name, [*shipped_ids(), *registered]) or " `desk scenarios` lists the shipped ones."
            raise DeskError(f"There is no scenario or file named {shown(name)}.{hint}")
        name = registered[word]
    return Scenario(Path(name), read_source(Path(name)))


@lru_cache
def _shipped() -> frozenset[str]:
    return frozenset(shipped_ids())


@lru_cache
def _load_shipped(name: str) -> Scenario:
    return Scenario(path := LIBRARY / f"{name}.yaml", read_source(path))
