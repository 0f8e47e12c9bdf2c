"""A scenario, and the ones that ship."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.book.draw import Draw
from engine.core.errors import DeskError
from engine.core.values import nearest, parse_word, shown
from scenarios.files.drawing import decisive_matter, draw, lineage_of, setting, version_of, written_outcomes
from scenarios.files.effects import Places
from scenarios.files.linked_risks import refuse_too_many_linked
from scenarios.files.seeds import Streams
from scenarios.files.source import GENERATE, LIBRARY, Source, digest, read_source

if TYPE_CHECKING:
    from scenarios.generator.compose import Composed

GENERATED = LIBRARY / "generated"
TEMPLATE = Path(__file__).parent / "template.yaml"
MAX_SEED = 2**63 - 1


@dataclass(frozen=True, eq=False)
class Scenario:
    """A scenario file, parsed once and drawn any number of times."""

    path: Path
    source: Source
    # As the user named it, for a file that is not Unicode.
    encoding: str | None = None

    @property
    def shipped(self) -> bool:
        return self.path.parent in (LIBRARY, GENERATED)

    @property
    def generated(self) -> bool:
        return GENERATE in self.source.top.values

    @property
    def twins(self) -> list[str]:
        if not self.generated:
            return list(self.source.top.table("twins").values)
        from scenarios.generator.compose import dials_of  # Late, so that a written scenario opens sooner.

        return dials_of(self.source).twins

    @property
    def lineage(self) -> list[str]:
        return lineage_of(self.source)

    @cached_property
    def content_hash(self) -> str:
        """A hash of the scenario with its blocks. Comments, layout and the file's name make no difference."""
        return digest(self.source.top)

    def draw(self, seed: int | None = None, twin: str | None = None, key: bytes | None = None) -> Draw:
        """Resolve the scenario to plain data. Without a seed or a key, it is drawn as authored."""
        seed, twin = self._seed(seed, key), None if twin is None else self._twin(twin)
        if self.generated:
            return draw(self.composed(seed, twin, key).source, seed, twin, key)
        places: Places = {}
        drawn = draw(self.source, seed, twin, key, places)
        refuse_too_many_linked(drawn, places)
        return drawn

    def composed(self, seed: int | None, twin: str | None, key: bytes | None) -> "Composed":
        """A generated scenario's world, before its dates and ids are drawn."""
        from scenarios.generator.compose import compose  # Late, so that a written scenario opens sooner.

        top = self.source.top
        streams = Streams(setting(top, "id"), version_of(top), seed or 0, key or b"")
        return compose(self.source, streams, twin)

    def _seed(self, seed: int | None, key: bytes | None) -> int | None:
        """A generated scenario has no authored case, so without a seed it is seed 0."""
        return _checked_seed(0 if self.generated and seed is None else seed, key)

    def about(self, twin: str, seed: int | None = None, key: bytes | None = None) -> str | None:
        """The id, as drawn, of the matter on which a twin's decisive choice is made. None if it names none."""
        seed, twin = self._seed(seed, key), self._twin(twin)
        return decisive_matter(
            self.composed(seed, twin, key).source if self.generated else self.source, twin, seed, key
        )

    def fixes_an_outcome(self, twin: str) -> bool:
        """Whether only one of the pair leaves some risk to the seed. On some seeds the two are then the same."""
        return not self.generated and written_outcomes(self.source, twin) != written_outcomes(self.source, None)

    def _twin(self, name: str) -> str:
        try:
            return parse_word(name, self.twins)
        except ValueError:
            hint = nearest(name, self.twins) or f" Its twins are: {', '.join(self.twins) or 'none'}."
            raise DeskError(f"{self.path.stem} has no twin {shown(name)}.{hint}") from None


def _checked_seed(seed: int | None, key: bytes | None) -> int | None:
    if isinstance(seed, Integral) and not isinstance(seed, bool):  # NumPy's integers are not ints.
        seed = int(seed)
    if seed is not None and (isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed <= MAX_SEED):
        raise DeskError(f"A seed is a whole number from 0 to {MAX_SEED}, not {shown(seed)}.")
    return 0 if key and seed is None else seed


def read_scenario(path: Path, encoding: str | None = None) -> Scenario:
    return Scenario(path, read_source(path, encoding), encoding)


@lru_cache
def generated_ids() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in GENERATED.glob("*.yaml")))


@lru_cache
def shipped_ids() -> tuple[str, ...]:
    """The written scenarios, which are those that `eval` and `audit` play unless others are named."""
    return tuple(sorted(path.stem for path in LIBRARY.glob("*.yaml")))


def every_id() -> tuple[str, ...]:
    return (*shipped_ids(), *generated_ids())


@lru_cache
def load_shipped(name: str) -> Scenario:
    return read_scenario((GENERATED if name in generated_ids() else LIBRARY) / f"{name}.yaml")
