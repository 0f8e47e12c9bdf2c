"""Reading a scenario file that was written for an earlier release."""

from typing import Any

from engine.core.errors import DeskError
from engine.core.revisions import RULES, check_rules
from engine.core.text.reading import Lined, Unreadable
from engine.core.values import nearest, parse_count, shown
from engine.migrations.retired import RETIRED_CHECK, RETIRED_FIELDS

# What a file added under rules 2 alone.
_ADDITIONS = "under_rules_2"
_ADDITION_KEYS = ("variables", "documents", "days", "routine", "responses")
# An author chooses the names inside these, so none of them is a retired field.
_OWN_NAMES = ("variables", "pools", "twins")


def upgrade_scenario(data: Lined) -> Lined | None:
    """Change a file's parsed YAML, in place, into today's form. Raises Unreadable.

    Returns any part of it that is to be merged last, once the scenario and all its blocks have been.
    """
    _check_stated_rules(data)
    additions = take_additions(data)
    _drop_retired([value for part in (data, additions) if part for key, value in part.items() if key not in _OWN_NAMES])
    return additions


def _check_stated_rules(data: Lined) -> None:
    """A file that was written for rules 1 plays under today's."""
    stated = data.pop("rules", None)
    try:
        if stated is not None and str(stated).strip():
            check_rules(RULES if (number := parse_count(stated)) == 1 else number)
    except (ValueError, DeskError) as error:
        raise Unreadable(f"rules: {error}", data.lines["rules"]) from None


def take_additions(data: Lined) -> Lined | None:
    additions = data.pop(_ADDITIONS, None)
    if additions is None:
        return None
    if not isinstance(additions, Lined):
        raise Unreadable(f"{_ADDITIONS} must be a mapping of names to values.", data.lines[_ADDITIONS])
    for key in (each for each in additions if each.strip() not in _ADDITION_KEYS):
        hint = nearest(key, _ADDITION_KEYS) or f" The keys here are: {', '.join(_ADDITION_KEYS)}."
        raise Unreadable(f"{shown(key)} is not a key here.{hint}", additions.lines[key])
    return additions


def identifying_part(data: Lined) -> Lined:
    """The part of a block by which registries know it. It is not upgraded, so that stored registries still match."""
    part = Lined(data.line)
    part.lines = data.lines
    part.update((key, value) for key, value in data.items() if key != _ADDITIONS)
    return part


def _drop_retired(waiting: list[Any]) -> None:
    seen = set[int]()
    while waiting:
        if id(value := waiting.pop()) in seen:  # An alias repeats one object, perhaps very often.
            continue
        seen.add(id(value))
        if isinstance(value, dict):
            for name in RETIRED_FIELDS.intersection(value):
                del value[name]
            waiting += value.values()
        elif isinstance(value, list):
            value[:] = [each for each in value if not (isinstance(each, dict) and each.get("kind") == RETIRED_CHECK)]
            waiting += value
