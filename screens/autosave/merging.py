"""Joining two windows' changes to the same notes or draft, so that neither loses its work."""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import TypeVar

from engine.core.values import Json
from screens.draft import Draft, need_of

Key = TypeVar("Key", bound=Hashable)


def merged_notes(base: str, ours: str, theirs: str) -> str:
    """Theirs, then each of our lines that is new. `base` is the text that both started from."""
    if theirs in (base, ours):
        return ours
    known = set(theirs.splitlines())
    old = set(base.splitlines())
    return "\n".join([theirs, *(line for line in ours.splitlines() if line not in known and line not in old)])


def merged_drafts(base: Draft, ours: Draft, theirs: Draft) -> tuple[Draft, list[Json]]:
    """Our draft with their changes. Where both changed one entry ours stands, and theirs is returned beside it."""
    displaced: list[Json] = []

    def entries(part: Callable[[Draft], Mapping[Key, Json]]) -> dict[Key, Json]:
        was, mine, other = part(base), part(ours), part(theirs)
        chosen = {}
        for key in {**mine, **other}:
            if mine.get(key) == was.get(key) or key not in mine:
                value = other.get(key) if other.get(key) != was.get(key) else mine.get(key)
            else:
                value = mine[key]
                if key in other and other[key] not in (value, was.get(key)):
                    displaced.append(other[key])
            if value is not None:
                chosen[key] = value
        return chosen

    merged = replace(
        ours,
        actions=list(entries(_numbered_actions).values()),
        answers=list(entries(lambda draft: {each["panel"]: each for each in draft.answers}).values()),
        conclusions=list(entries(lambda draft: {need_of(each): each for each in draft.conclusions}).values()),
        unfinished=entries(lambda draft: draft.unfinished),
    )
    return merged, displaced


def _numbered_actions(draft: Draft) -> dict[tuple[str, int], Json]:
    """An action has no name, so it goes by its content, and by its place among any that are the same."""
    return {
        (json.dumps(action, sort_keys=True), draft.actions[:place].count(action)): action
        for place, action in enumerate(draft.actions)
    }
