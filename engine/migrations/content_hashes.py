"""What is needed to recognise a scenario by the hash that an earlier release stored for it."""

import json
from pathlib import Path

from engine.core.text.reading import Lined

# For each shipped scenario and each set of rules, the start of the hash that the second release gave.
_SHIPPED = Path(__file__).with_suffix(".json")


def is_released_hash(shipped_id: str, rules: int, content_hash: str) -> bool:
    start = json.loads(_SHIPPED.read_bytes()).get(shipped_id, {}).get(str(rules))
    return start is not None and content_hash.startswith(start)


def restore_block(name: str, data: Lined) -> None:
    """Undo, in place, each change to a shipped block since the second release. A user's hash covers their blocks."""
    documents = {each["id"]: each for each in data.get("documents", ())}
    if name in ("meridian-book", "small-desk"):
        _put(documents["MAN-1"], "price_tolerance", "10bp")
    if name == "rulebook":
        dates = []
        for rule in (each for each in documents.values() if each["kind"] == "rule"):
            dates.append(moved := Lined(rule.line))
            _put(moved, "id", rule["id"])
            for key in {"published", "in_force"}.intersection(rule):
                _put(moved, key, rule.pop(key))
        _put(dates[-1], "source", documents["RULE-5"]["source"])
        _put(documents["RULE-5"], "source", "IFRS 9")
        _put(data, "under_rules_2", Lined(data.line))
        _put(data["under_rules_2"], "documents", dates)


def _put(mapping: Lined, key: str, value: object) -> None:
    mapping[key], mapping.lines[key] = value, mapping.line
