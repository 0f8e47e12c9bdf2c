"""What is unresolved, and the paths that the future can take through it."""

import zlib
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.values import LATEST, Calendar, Day
from engine.funding.documents import Risk


class Result(NamedTuple):
    """How an unknown comes out, and the morning by which the desk knows."""

    known_on: Day
    # The risk happens, or the answer is a yes.
    comes_true: bool

    def heard_by(self, day: Day) -> bool | None:
        return self.comes_true if self.known_on <= day else None


# No yes comes while it could still be used. Whether that is a no or silence changes nothing.
NO_YES = Result(LATEST, False)
Results = Mapping[str, Result]


class Question(NamedTuple):
    """An approval to be given, a quote to be made firm, or a condition to be confirmed."""

    # A rule with the deal that it is asked about, or the subject of an enquiry.
    about: tuple[str, ...]
    # What a yes would be, as in "Credit Committee approves Q-41".
    words: str
    # The soonest morning of the answer, the chance of a yes, and the chance that it comes on that morning.
    due: Day
    yes: float
    on_time: float
    # None if it has been put already.
    ask: Action | None

    @property
    def key(self) -> str:
        return " ".join(self.about)


class Unknown(NamedTuple):
    key: str
    words: str
    # The soonest morning on which anything is learnt of it.
    soonest: Day
    # Each result with its odds, the best first, given the results of the unknowns before it.
    odds: Callable[[Results], Sequence[tuple[Result, float]]]
    # For a question, what it is about. It is empty for a risk.
    about: tuple[str, ...] = ()


def of_risk(risk: Risk, day: Day, happened: Collection[str]) -> Unknown:
    """`happened` holds the risks that are already known to have."""

    def odds(earlier: Results) -> list[tuple[Result, float]]:
        true = {each for each in risk.parents if each in happened or earlier.get(each, NO_YES).comes_true}
        chance = float(risk.odds_after(true))
        return [(Result(day, False), 1 - chance), (Result(day, True), chance)]

    return Unknown(risk.id, f"“{risk.title}” ({risk.id}) happens", day, odds)


def of_question(question: Question, mornings: Sequence[Day], calendar: Calendar, comes_late: float) -> Unknown:
    """A late answer is heard on the next of `mornings`, which are those on which knowing it could change a choice."""
    found, heard = list[tuple[Result, float]](), 0.0
    for day in mornings:
        by_then = 1 - (1 - question.on_time) * (1 - comes_late) ** calendar.between(question.due, day)
        found.append((Result(day, True), question.yes * (by_then - heard)))
        if day != mornings[-1]:
            found.append((Result(day, False), (1 - question.yes) * (by_then - heard)))
        heard = by_then
    found.append((NO_YES, 1 - sum(chance for _, chance in found)))
    return Unknown(question.key, question.words, question.due, lambda _: found, question.about)


def having_heard(unknown: Unknown, heard: Mapping[str, bool | None], today: Day) -> Unknown:
    """With only the results that agree with what was heard this morning. A no may have been counted as silence."""
    if unknown.key not in heard:
        return unknown

    def odds(earlier: Results) -> list[tuple[Result, float]]:
        every = unknown.odds(earlier)
        for news in (heard[unknown.key], None):
            agreeing = [(result, chance) for result, chance in every if result.heard_by(today) is news]
            if whole := sum(chance for _, chance in agreeing):
                return [(result, chance / whole) for result, chance in agreeing]
        return list(every)

    return unknown._replace(odds=odds)


class Path(NamedTuple):
    """One way in which every unknown comes out."""

    odds: float
    results: Results

    def known_by(self, day: Day) -> tuple[Result | None, ...]:
        """Paths for which this is the same cannot be told apart that morning, and so get the same choices."""
        return tuple([each if each.known_on <= day else None for each in self.results.values()])


CERTAIN = Path(1.0, {})
# Odds below this are rounding.
_NIL = 1e-12


def every_path(unknowns: Sequence[Unknown], most: int) -> list[Path] | None:
    """The whole tree, or None if it has more than `most` paths."""
    paths = [CERTAIN]
    for unknown in unknowns:
        paths = [
            Path(path.odds * chance, {**path.results, unknown.key: result})
            for path in paths
            for result, chance in unknown.odds(path.results)
            if chance > _NIL
        ]
        if len(paths) > most:
            return None
    return paths


def representative_paths(unknowns: Sequence[Unknown], strata: int) -> list[Path]:
    """Fewer paths, on which each unknown still has exactly its own odds.

    Equal strata are put in an order that depends on the unknown's name alone, and its results are laid along them. A
    stratum in which one result ends is split there.
    """
    paths = [(stratum, Path(1 / strata, {})) for stratum in range(strata)]
    for unknown in unknowns:
        paths.sort(key=lambda each: zlib.crc32(f"{each[0]} {unknown.key} {each[0] * 7919}".encode()))
        alike: dict[tuple[tuple[Result, float], ...], list[tuple[int, Path]]] = {}
        for stratum, path in paths:
            alike.setdefault(tuple(unknown.odds(path.results)), []).append((stratum, path))
        paths = [each for odds, group in alike.items() for each in _laid_along(unknown.key, odds, group)]
    return [path for _, path in paths]


def _laid_along(
    key: str, odds: Sequence[tuple[Result, float]], paths: Sequence[tuple[int, Path]]
) -> Iterator[tuple[int, Path]]:
    whole = sum(path.odds for _, path in paths)
    left = {result: chance * whole for result, chance in odds}
    for stratum, path in paths:
        unassigned = path.odds
        for result in left:
            if (share := min(unassigned, left[result])) > _NIL:
                left[result] -= share
                unassigned -= share
                yield stratum, Path(share, {**path.results, key: result})


def extreme_path(unknowns: Sequence[Unknown], bad: Container[str], odds: float = 0.0) -> Path:
    """The path on which these unknowns come out as badly as they can, and the rest as well."""
    results: dict[str, Result] = {}
    for unknown in unknowns:
        possible = [result for result, chance in unknown.odds(results) if chance > _NIL]
        results[unknown.key] = possible[-1 if unknown.key in bad else 0]
    return Path(odds, results)
