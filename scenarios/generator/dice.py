"""Random choices from one named stream."""

from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from scenarios.files.seeds import Streams

T = TypeVar("T")


class Dice:
    def __init__(self, streams: Streams, name: str) -> None:
        self._streams, self.name, self._throws = streams, name, count()

    def named(self, name: str) -> "Dice":
        """A separate stream, which draws the same however much this one has been used."""
        return Dice(self._streams, f"{self.name}/{name}")

    def between(self, low: int, high: int, step: int = 1) -> int:
        """Both ends are included."""
        return low + step * self._streams.below(f"{self.name}#{next(self._throws)}", (high - low) // step + 1)

    def chance(self, percent: int) -> bool:
        return self.between(1, 100) <= percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.between(0, len(left) - 1)) for _ in items]
