"""Reading a class that an earlier release stored. The rest is in `engine.migrations`, which cannot load a scenario."""

import re
from pathlib import Path

from engine.core.text.reading import Lined
from engine.core.values import Json
from engine.migrations.content_hashes import is_released_hash, restore_block
from engine.migrations.scenario_files import take_additions
from scenarios.catalogue.scenario import Scenario
from scenarios.files.source import BLOCKS, digest, read_source


def upgrade_register(stored: Json) -> None:
    """Change a class's register, in place, into today's form. In format 1, a hash depended on the rules."""
    terms = stored.get("terms")
    if stored["format"] == 1 and isinstance(terms, dict) and "content_hash" in terms:
        stored["format"] = 2
        terms["content_hash"] = f"rules {terms.pop('rules', None)} {terms['content_hash']}"


def is_unchanged(scenario: Scenario, stored_hash: str) -> bool:
    """Whether a scenario still says what it did when a register stored this hash of it."""
    if older := re.fullmatch(r"rules ([12]) (\w+)", stored_hash):
        return had_hash(scenario, int(older[1]), older[2])
    return stored_hash == scenario.content_hash


def had_hash(scenario: Scenario, rules: int, content_hash: str) -> bool:
    """Whether an earlier release gave this scenario this hash under these rules."""
    if scenario.shipped:
        return is_released_hash(scenario.path.stem, rules, content_hash)

    def as_released(data: Lined, path: Path) -> Lined | None:
        if path != scenario.path:
            data.pop("rules", None)  # A block's was ignored.
        if path.parent == BLOCKS:
            restore_block(path.stem, data)
        additions = take_additions(data)
        return additions if rules == 2 else None

    return digest(read_source(scenario.path, scenario.encoding, as_released).top) == content_hash
