"""Seeding. Each name has a random stream of its own, so adding a variable does not reshuffle the rest."""

import hmac
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count

from engine.core.values import decimal_text, nearest, parse_number, shown
from scenarios.files.expressions import MAX_DEPTH, Budget, depth_of, fill, too_deep
from scenarios.files.origins import Variables
from scenarios.files.source import FileEntry

ID_NUMBERS = 900
MAX_CHAIN = 50
# Passing from one variable to the next uses as much of the stack as this many nested operations.
_LINK_DEPTH = 3
# The number of the day being written, which lets a routine panel ask something new each time.
TODAY = "today"
VARIABLE_KEYS = ("value", "from", "to", "step", "one_of", "pool")


class DrawSecret(bytes):
    """What a key gives for one scenario and seed. It stands in for the key in that draw, and tells of no other."""

    def __repr__(self) -> str:
        return "DrawSecret(...)"  # Dask logs the arguments of a task that fails.


class Streams:
    """A keyed hash of the scenario, its version, the seed and a name."""

    def __init__(self, scenario: str, version: int, seed: int, key: bytes = b"") -> None:
        message = f"{scenario.lower()}\n{version}\n{seed}".encode()
        self.secret = key if isinstance(key, DrawSecret) else DrawSecret(hmac.digest(key, message, "sha256"))

    def below(self, name: str, bound: int) -> int:
        return int.from_bytes(hmac.digest(self.secret, name.encode(), "sha256")) % bound

    def order(self, name: str, size: int) -> Iterator[int]:
        """Every number below `size`, starting from a drawn one: the fallbacks when a pick is taken."""
        first = self.below(name, size)
        return ((first + step) % size for step in range(size))


def draw_variables(top: FileEntry, twin: FileEntry | None, streams: Streams | None) -> Variables:
    """Each variable in turn: the twin's value, else a drawn one, else the authored one."""
    declared, changed = top.table("variables"), twin.table("set") if twin else FileEntry(top.place)
    for name in (each for each in changed.places if each not in declared.values):
        raise changed.mistake(
            name, f"a twin sets variables, and {shown(name)} is none.{nearest(name, declared.values)}"
        )
    if TODAY in declared.values:
        raise declared.mistake(TODAY, f"{TODAY!r} is the number of the day; give this variable another name.")
    drawn = _Variables(declared, changed, top.table("pools"), streams)
    return Variables({name: drawn[name] for name in declared.values}, drawn.written)


class _Variables(Mapping[str, str]):
    """Works a variable out when it is first needed, so that a file can override one of its block's."""

    def __init__(self, declared: FileEntry, changed: FileEntry, pools: FileEntry, streams: Streams | None) -> None:
        self._declared, self._changed, self._pools, self._streams = declared, changed, pools, streams
        self._values: dict[str, str] = {}
        self.written: dict[str, list[str]] = {}
        self._budget = Budget()
        self._begun: list[str] = []
        self._depth = 0
        self._taken: set[str] = set()

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared.values)

    def __len__(self) -> int:
        return len(self._declared.values)

    def __contains__(self, name: object) -> bool:
        return name in self._declared.values

    def __getitem__(self, name: str) -> str:
        if name not in self._values:
            if name in self._begun:
                raise self._declared.mistake(name, f"the variable {name!r} depends on itself")
            if len(self._begun) > MAX_CHAIN:
                raise self._declared.mistake(
                    name, f"{name}: over the limit of {MAX_CHAIN} variables in a chain, each using a later one"
                )
            self._begun.append(name)
            # Drawn even when a twin overrides it, so that both twins take the same names from a pool.
            with self._declared.blaming(name):
                value, written = self._draw(name, self._declared.values[name])
            if name in self._changed.values:
                with self._changed.blaming(name):
                    value = self._filled(self._changed.values[name])
                written = [self._changed.values[name]]
            self._values[name], self.written[name] = value, written
            self._begun.pop()
        return self._values[name]

    def _filled(self, raw: object) -> str:
        if not isinstance(raw, str):
            raise ValueError("expected one value here")
        if "${" not in raw:
            return raw
        outer = self._depth
        self._depth += depth_of(raw, self) + _LINK_DEPTH
        if self._depth > MAX_DEPTH + _LINK_DEPTH:
            raise too_deep()
        filled = self._budget.spend(fill(raw, self))
        self._depth = outer
        return filled

    def _draw(self, name: str, spec: object) -> tuple[str, list[str]]:
        """The value, and the texts that it comes from."""
        if not isinstance(spec, FileEntry):
            return self._filled(spec), [str(spec)]
        authored = self._filled(written := spec.only(*VARIABLE_KEYS).required("value"))
        if "from" in spec.values or "to" in spec.values:
            low, high = (parse_number(self._filled(spec.required(key)), None) for key in ("from", "to"))
            step = parse_number(self._filled(spec.values.get("step", "1")), None)
            if step <= 0 or high < low:
                raise ValueError("a range runs from a lower value to a higher one, in steps above zero")
            steps = int((high - low) / step) + 1
            value = decimal_text(low + step * self._streams.below(name, steps)) if self._streams else authored
            return value, [spec.values[key] for key in ("value", "from", "to", "step") if key in spec.values]
        pooled = "pool" in spec.values
        if pooled and (pool := str(spec.values["pool"])) not in self._pools.values:
            raise ValueError(f"there is no pool {shown(pool)}.{nearest(pool, self._pools.values)}")
        options = self._pools.values.get(str(spec.values["pool"])) if pooled else spec.values.get("one_of", [written])
        if not isinstance(options, list) or not options:
            raise ValueError("one_of, and each pool, is a list of one value or more")
        if self._streams is None:
            return authored, [written]
        for place in self._streams.order(name, len(options)):
            if (choice := self._filled(options[place])) not in self._taken or not pooled:
                self._taken |= {choice} if pooled else set()
                return choice, [options[place]]
        raise ValueError("the pool has fewer names than there are variables that draw on it")


def draw_ids(prefixes: Iterable[tuple[str, str]], added: Iterable[tuple[str, str]], streams: Streams) -> dict[str, str]:
    """A new id for each authored one, so that neither a number nor an order hints at anything."""
    authored = dict(prefixes)
    size = ID_NUMBERS * (1 + len(authored) // 300)
    taken: dict[str, str] = {}
    later = sorted((name, prefix) for name, prefix in dict(added).items() if name not in authored)
    for name, prefix in (*sorted(authored.items()), *later):
        numbers = chain(streams.order(f"id:{name}", size), count(size))
        fresh = (f"{prefix}-{100 + number}" for number in numbers)
        taken[next(each for each in fresh if each not in taken)] = name
    return {name: new for new, name in taken.items()}
