"""Reading a scenario file that was written for an earlier release."""

from typing import Any

from engine.migrations.retired import RETIRED_CHECK, RETIRED_FIELDS


def upgrade_scenario(data: Any) -> None:
    """Change a file's parsed YAML, in place, into today's form."""
    waiting, seen = [data], set[int]()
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
