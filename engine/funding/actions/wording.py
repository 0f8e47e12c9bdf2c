"""Moves and matters in plain words, with the documents' titles and the amounts."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.funding.actions.action import DeskAction

MOST_LISTED = 4
HOLD = "hold"
_NAMED = re.compile(r"“.*” \((\S+)\)", re.DOTALL)
# What `_joined` puts between two actions, unless it is part of a title.
_BETWEEN_ACTIONS = re.compile(r"(?:[,;] and |; )(?![^“]*”)")


def named(book: Book, reference: str) -> str:
    return f"“{book[reference].title}” ({book[reference].id})"


def listed(items: Iterable[str]) -> str:
    """In a long list, the later documents go by their ids alone. Anything else is counted."""
    parts = list(items)
    if len(parts) > MOST_LISTED:
        ids = [match[1] for each in parts[MOST_LISTED - 1 :] if (match := _NAMED.fullmatch(each))]
        left = len(parts) - MOST_LISTED + 1
        parts[MOST_LISTED - 1 :] = ids if len(ids) == left else [f"{left} more"]
    return " and ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def move_words(book: Book, actions: Sequence[Action]) -> str:
    """All that a move does, to follow "to"."""
    return _joined([each.words(book) for each in actions if isinstance(each, DeskAction)])


def in_brief(move: str) -> str:
    """The words of a move, cut short. It is only for a move in which no one action decides the verdict."""
    return _joined(_cut(_actions_in(move), MOST_LISTED - 1))


class Contrast(NamedTuple):
    """Two moves by what sets them apart. Each follows "to"."""

    played: str
    better: str


def contrast(played: str, better: str, at_stake: Collection[str] = ()) -> Contrast:
    """It takes the words of two moves. An action on one of the matters `at_stake` comes first."""
    wrong, missed = (_deciding_first(each, at_stake) for each in _differences(played, better))
    if not (wrong or missed):
        return Contrast(played, better)
    if len(wrong) == len(_actions_in(played)):
        return Contrast(_joined(wrong), _joined(missed))
    if not wrong:
        return Contrast(_none_of(missed), f"also {_joined(missed)}")
    instead = _joined(missed) if missed else "leave that out"
    return Contrast(_joined(wrong), f"{instead}, with the rest of the batch unchanged")


def departure(other: str, best: str) -> str:
    """What one move does that the best does not, and what it leaves out. It follows "to"."""
    extra, missed = _differences(other, best)
    if not extra:
        return _none_of(missed) if missed and other != HOLD else other
    return f"{_joined(extra)}, and {_none_of(missed)}" if missed else _joined(extra)


def _differences(one: str, other: str) -> tuple[list[str], list[str]]:
    """The actions that only the first move has, and those that only the second has."""
    first, second = _actions_in(one), _actions_in(other)
    return [each for each in first if each not in second], [each for each in second if each not in first]


def _none_of(actions: Sequence[str]) -> str:
    return f"not {actions[0]}" if len(actions) == 1 else f"neither {', nor '.join(actions)}"


def _deciding_first(actions: Sequence[str], at_stake: Collection[str]) -> list[str]:
    """Any of them may be the one that decides, so none is left out."""
    return sorted(actions, key=lambda words: not any(f"({each})" in words for each in at_stake))


def _cut(actions: list[str], kept: int) -> list[str]:
    return actions if len(actions) <= kept + 1 else [*actions[:kept], f"take {len(actions) - kept} more actions"]


def _joined(actions: Sequence[str]) -> str:
    if len(actions) < 3:
        return ", and ".join(actions) or HOLD
    return f"{'; '.join(actions[:-1])}; and {actions[-1]}"


def _actions_in(move: str) -> list[str]:
    return [] if move == HOLD else _BETWEEN_ACTIONS.split(move)
