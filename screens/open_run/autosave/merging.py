"""Joining two windows' changes to the same notes or draft, so that neither loses its work."""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import TypeVar

from engine.core.batches.batch import Action
from engine.core.values import Json
from screens.open_run.draft import Draft, Entry, as_json

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value", bound=Entry | Json)


def merged_notes(base: str, ours: str, theirs: str) -> str:
    """Theirs, then each of our lines that is new. `base` is the text that both started from."""
    if theirs in (base, ours):
        return ours
    known = set(theirs.splitlines())
    old = set(base.splitlines())
    return "\n".join([theirs, *(line for line in ours.splitlines() if line not in known and line not in old)])


def merged_drafts(base: Draft, ours: Draft, theirs: Draft) -> tuple[Draft, list[Json]]:
    """Our draft with their changes. Where both changed one entry ours stands, and theirs is returned beside it."""
    displaced: list[Entry | Json] = []

    def entries(part: Callable[[Draft], Mapping[Key, Value]]) -> dict[Key, Value]:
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
        answers=list(entries(lambda draft: {each.panel: each for each in draft.answers}).values()),
        conclusions=list(entries(lambda draft: {each.need: each for each in draft.conclusions}).values()),
        unfinished=entries(lambda draft: draft.unfinished),
    )
    return merged, [each if isinstance(each, dict) else as_json(each) for each in displaced]


def _numbered_actions(draft: Draft) -> dict[tuple[str, int], Action]:
    """An action has no id, so its key is its content and the number of identical actions before it."""
    return {
        (json.dumps(action.to_dict(), sort_keys=True), draft.actions[:place].count(action)): action
        for place, action in enumerate(draft.actions)
    }
