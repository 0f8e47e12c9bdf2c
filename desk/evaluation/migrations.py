"""The one door for evaluations that earlier releases stored. Nothing here writes to a folder.

Their logs come in through `engine.migrations.runs`.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from engine.core.book.draw import Draw
from engine.core.errors import DeskError
from engine.core.values import Json
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import Scenario
from scenarios.files.drawing import setting, version_of
from scenarios.migrations import had_hash


def upgraded_manifest(manifest: Json) -> Json:
    """Formats 1 and 2 recorded no grader. Each scenario had its own rules, and each set of rules its own grader.

    A scenario keeps `rules` for as long as its `hash` is the one that was taken under them.
    """
    if manifest["format"] < 3:
        graders = {each.setdefault("rules", 1) for each in manifest["scenarios"]}
        manifest["versions"]["grader"] = graders.pop() if len(graders) == 1 else None
    return manifest


def add_missing_tables(database: sqlite3.Connection) -> None:
    """The first release kept no checksums. A temporary table, which is not in the file, stands in for them."""
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'checksums'").fetchall():
        database.execute("CREATE TEMP TABLE checksums (number, crc)")


def rehashed(entry: Json, scenarios: Iterable[Scenario]) -> Json:
    """A manifest's entry for a scenario, with today's hash if it has an older one of any of these."""
    if not (scenario := _recognised(entry, scenarios)):
        return entry
    return {name: value for name, value in entry.items() if name != "rules"} | {"hash": scenario.content_hash}


def _recognised(entry: Json, scenarios: Iterable[Scenario]) -> Scenario | None:
    for scenario in scenarios if "rules" in entry else ():
        top = scenario.source.top
        is_namesake = (setting(top, "id"), version_of(top)) == (entry["id"], entry["version"])
        if is_namesake and had_hash(scenario, entry["rules"], entry["hash"]):
            return scenario
    return None


class Recovered(NamedTuple):
    """What regrading needs to know of a scenario, and formats 1 and 2 did not keep."""

    entry: Json
    # By twin, the authored id of the matter that it is about. That id is the same in every draw.
    authored_matters: dict[str, str]
    lacks_its_file: bool = False

    def matters(self, draw: Draw) -> dict[str, str]:
        """As one episode's draw names them. The log says so, and no key is needed."""
        drawn = {old: new for new, old in draw.get("authored_ids", {}).items()}
        wanted = (twin for twin in self.authored_matters if draw["twin"] in (None, twin))
        return {twin: drawn.get(matter := self.authored_matters[twin], matter) for twin in wanted}


def recovered(entry: Json, files: Iterable[Scenario]) -> Recovered:
    if "rules" not in entry:
        return Recovered(entry, {})
    candidates = [*files]
    for name in (entry["id"], f"{entry['id']}.yaml"):
        with suppress(DeskError):
            candidates.append(load(name))
    if not (scenario := _recognised(entry, candidates)):
        return Recovered(entry | {"twins_about_a_matter": []}, {}, lacks_its_file=True)
    authored = scenario.draw().get("authored_ids", {})
    matters = {twin: authored.get(matter, matter) for twin in scenario.twins if (matter := scenario.about(twin))}
    return Recovered(rehashed(entry, [scenario]) | {"twins_about_a_matter": list(matters)}, matters)
