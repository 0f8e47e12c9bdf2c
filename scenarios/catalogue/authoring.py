"""Starting a scenario file, and checking one."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from engine.core.book.draw import Draw, empty_book
from engine.core.errors import DeskError
from engine.core.files import replace_text
from engine.core.text.reading import decode
from engine.domains import domain_of
from scenarios.catalogue.lookup import load
from scenarios.catalogue.scenario import TEMPLATE, Scenario, every_id
from scenarios.files.drawing import draw, parents_of, setting
from scenarios.files.effects import Places, effects
from scenarios.files.misreadings import misreadings
from scenarios.files.source import (
    BLOCKS,
    MAX_MISTAKES,
    FileMistake,
    Place,
    ScenarioError,
    encoding_of,
    unused_variables,
    yaml_files,
)

# A top-level key, with the lines that continue its value.
_SETTING = r"(?m)^{} *:.*(?:\n[ -].*)*\n?"


class Checked(NamedTuple):
    mistakes: list[FileMistake]
    # What is allowed, but may not be what the author meant.
    warnings: list[FileMistake]
    draws: int


def new_file(out: Path, original: Scenario | None = None) -> str:
    """Write the template, or a copy that names its original. Returns its id, which comes from the file's name."""
    source = original or load(TEMPLATE)
    name = re.sub(r"[\W_]+", "-", out.stem.lower()).strip("-") or "case"
    if name in (*every_id(), setting(source.source.top, "id").lower(), "null"):
        name = f"my-{name}"
    header = f"id: {name}\n"
    if original:
        parents = (setting(source.source.top, "id"), *parents_of(source.source.top))
        quoted = (
            each if re.fullmatch(r"\w[\w-]*", each) else "'{}'".format(each.replace("'", "''")) for each in parents
        )
        header += f"derived_from: [{', '.join(quoted)}]\n"
    try:
        text = re.sub(_SETTING.format("derived_from"), "", _text_of(source.path, source))
        text, found = re.subn(_SETTING.format("id"), lambda _: header, text, count=1)
        if not found:
            raise DeskError(f"{source.path} has no line that starts with `id:`. Copy it by hand, and change its id.")
        blocks = list(_blocks_to_copy(source, out.parent))
    except OSError as error:
        raise DeskError(f"{out} cannot be written: {error.strerror}.") from None
    for path, content in ((out, text), *blocks):
        write_new(path, content)
    return name


def shipped_block(name: str) -> Path | None:
    return next((each for each in yaml_files(BLOCKS) if each.stem == name.strip().lower()), None)


def copy_block(out: Path, block: Path) -> None:
    write_new(out, block.read_text(encoding="utf-8"))


def write_new(path: Path, text: str) -> None:
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        if os.path.lexists(path):
            raise DeskError(f"{path} already exists, and is never overwritten.")
        replace_text(path, text)
    except OSError as error:
        raise DeskError(f"{path} cannot be written: {error.strerror}.") from None


def _text_of(file: Path, scenario: Scenario) -> str:
    return decode(file.read_bytes(), encoding_of(file, scenario.encoding))


def _blocks_to_copy(source: Scenario, folder: Path) -> Iterator[tuple[Path, str]]:
    """An author's own blocks are found beside the file, so they go where the copy goes. Copies are UTF-8."""
    for block in (Path(each.file) for each in source.source.blocks.values() if Path(each.file).parent != BLOCKS):
        copy, text = folder / "blocks" / block.name, _text_of(block, source)
        if not copy.exists():
            yield copy, text
        elif copy.read_bytes() not in (block.read_bytes(), text.encode()):
            raise DeskError(f"{copy} is not the block that {source.path} uses. Choose another folder.")


def check(name: str, seeds: int, encoding: str | None = None) -> Checked:
    """Draw a scenario as written and on some seeds, with every twin, and gather what is wrong."""
    try:
        scenario = load(name, encoding)
        idle = set(scenario.twins)  # A generated scenario's dials say which it has.
    except ScenarioError as error:
        return Checked(error.mistakes, _misread((each.file for each in error.mistakes), encoding), 0)
    top, mistakes, draws = scenario.source.top, dict[tuple[str, int], list[FileMistake]](), 0
    for seed in (None, *range(1, seeds + 1)):
        plain: Draw | None = None
        for twin in (None, *scenario.twins):
            draws += 1
            try:
                drawn = scenario.draw(seed, twin)
                if twin:
                    scenario.about(twin, seed)
            except ScenarioError as error:
                _note(mistakes, error.mistakes, seed, twin)
                idle.clear()
                continue
            plain = plain or drawn
            if twin and drawn | {"twin": None} != plain:
                idle.discard(twin)
        if mistakes:
            break
    found = [each for line in sorted(mistakes) for each in mistakes[line]]
    idle = {twin for twin in idle if not scenario.fixes_an_outcome(twin)}
    found += [FileMistake(*top.table("twins").at(each), f"the twin {each!r} changes nothing.") for each in sorted(idle)]
    unused = unused_variables(top)
    warnings = [
        FileMistake(*top.table("variables").at(each), f"nothing uses the variable {each!r}.") for each in unused
    ]
    if not mistakes:
        in_risks, idle_events = _rehearsed(scenario, seeds)
        found, warnings = found + in_risks, warnings + idle_events
    files = [top.place.file, *(each.file for each in scenario.source.blocks.values())]
    return Checked(found[:MAX_MISTAKES], _misread(files, encoding) + warnings, draws)


def _rehearsed(scenario: Scenario, seeds: int) -> tuple[list[FileMistake], list[FileMistake]]:
    """The mistakes and the warnings that show only when a draw's days are gone through in order.

    An event or a risk is idle only if it is so on every draw, since it may be waiting for a twin.
    """
    source = scenario.source
    if not source.top.values.keys() & {"days", "risks"}:
        return [], []
    idle: dict[tuple[Place, bool], str | None] = {}
    for seed, twin in product((None, *range(1, seeds + 1)), (None, *scenario.twins)):
        places: Places = {}
        drawn = draw(source, seed, twin, places=places)
        kinds = domain_of(drawn["kind"]).kinds
        for place, why, is_risk in effects(drawn, places, empty_book(drawn, kinds)):
            idle[place, is_risk] = why and idle.get((place, is_risk), why)
    risks, events = list[FileMistake](), list[FileMistake]()
    for (place, is_risk), why in sorted(idle.items()):
        if why:
            message = f"this {'risk' if is_risk else 'event'} can have no effect: {why}."
            (risks if is_risk else events).append(FileMistake(*place, message))
    return risks, events[:MAX_MISTAKES]


def _misread(files: Iterable[str], encoding: str | None) -> list[FileMistake]:
    """A pipe cannot be read a second time, so it gets no such warnings."""
    paths = [path for path in map(Path, dict.fromkeys(files)) if path.is_file()]
    return list(islice((each for path in paths for each in misreadings(path, encoding)), MAX_MISTAKES))


def _note(
    known: dict[tuple[str, int], list[FileMistake]], mistakes: list[FileMistake], seed: int | None, twin: str | None
) -> None:
    """Record a mistake once for each line, with the seed and twin of the first draw that meets it."""
    options = [f"--seed {seed}"] * (seed is not None) + [f"--twin {twin}"] * bool(twin)
    for each in [each for each in mistakes if each[:2] not in known]:
        told = each._replace(message=f"{each.message} (with {' '.join(options)})") if options else each
        known.setdefault((each.file, each.line), []).append(told)
