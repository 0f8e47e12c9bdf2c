"""Finding scenarios: the shipped ones by id, and anyone's by path."""

import os
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.text.reading import encoding_named
from engine.core.values import Json, nearest, shown
from scenarios.catalogue.registry import registered_paths, standing
from scenarios.catalogue.scenario import Scenario, every_id, load_shipped, read_scenario


def load(scenario: str | os.PathLike[str], encoding: str | None = None) -> Scenario:
    """A shipped id, the path of a scenario file, or an id in the user's registry.

    `encoding` names that of a file, and of its own blocks, that is not Unicode.
    """
    encoding_named(encoding)  # A wrong name is refused even if no file needs it.
    name = os.fspath(scenario)
    word = name.strip().lower()
    if isinstance(scenario, str) and word in every_id():
        return load_shipped(word)
    # Unlike the methods of Path, these do not raise on an impossible name.
    if not os.path.exists(name) or os.path.isdir(name):  # noqa: PTH110, PTH112
        registered = registered_paths()
        if word not in registered and os.path.isdir(name):  # noqa: PTH112
            raise DeskError(f"{name} is a folder. Name a scenario file.")
        if word not in registered:
            hint = nearest(name, [*every_id(), *registered]) or " `desk scenarios` lists the shipped ones."
            raise DeskError(f"There is no scenario or file named {shown(name)}.{hint}")
        name = registered[word]
    return read_scenario(Path(name), encoding)


def describe(scenario: Scenario) -> Json:
    """A scenario as `desk scenarios` lists it."""
    drawn = scenario.draw()
    return {
        "id": drawn["scenario"],
        "title": drawn["title"],
        "summary": drawn["summary"],
        "version": drawn["version"],
        "family": drawn["family"],
        "lineage": drawn["lineage"],
        "kind": drawn["kind"],
        "checkpoints": len(drawn["days"]),
        "twins": scenario.twins,
        "generated": scenario.generated,
        "seeded": scenario.generated
        or bool(scenario.source.top.entries("risks"))
        or any(not isinstance(each, str) for each in scenario.source.top.table("variables").values.values()),
        "split": "practice" if scenario.shipped else standing(scenario)["split"],
    }
