"""JSON text as a Gymnasium space."""

import multiprocessing
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

ASCII = "".join(map(chr, range(32, 127))) + "\t\n\r"
LONGEST_SAMPLE = 200


class JsonText(Text):
    """ASCII text of up to `max_length` characters. Samples are short, so that drawing one is quick."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=ASCII)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if probability is not None:
            return super().sample(mask, probability)
        return super().sample(mask or (int(self.np_random.integers(LONGEST_SAMPLE)), None))


class _SharedTexts(Sequence[str]):
    """What the workers of an async vector env last wrote.

    The vector env reads its shared memory once and copies that view at each step. Gymnasium's own reader
    for `Text` gives strings, not a view, so every observation would be the blank first one.
    """

    def __init__(self, buffers: Sequence[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        return self._buffers[index].value.decode()

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(JsonText)
def _create(space: JsonText, n: int = 1, ctx: Any = multiprocessing) -> tuple[Any, ...]:
    return tuple(ctx.RawArray("c", space.max_length) for _ in range(n))


@read_from_shared_memory.register(JsonText)
def _read(space: JsonText, shared_memory: Sequence[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@write_to_shared_memory.register(JsonText)
def _write(space: JsonText, index: int, value: str, shared_memory: Sequence[Any]) -> None:
    shared_memory[index].value = value.encode()
