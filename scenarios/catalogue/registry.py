"""The registry of families: who is related to whom, which split each is in, and what has been published."""

import json
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict

from engine.core.errors import DeskError
from engine.core.files import replace_text
from engine.core.values import Json, nearest, shown
from scenarios.catalogue.home import home_folder
from scenarios.catalogue.lineage import Kinship, kinship, relatives
from scenarios.catalogue.scenario import TEMPLATE, Scenario, every_id, load_shipped, read_scenario

FORMAT = 1
KEY_BYTES = 32
Split = Literal["practice", "validation", "sealed"]
# From the most exposed to the least.
SPLITS: tuple[Split, ...] = get_args(Split)


class RegistryRefusal(DeskError):
    """The registry's rules forbid a change. Nothing was written."""


class Record(BaseModel):
    """One scenario as it was registered. It outlives the file, so that a publication is never forgotten."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    id: str
    family: str
    lineage: list[str]
    split: Split
    published: bool
    # None for a shipped scenario.
    path: str | None
    content_hash: str
    ties: list[str]
    marks: list[str]

    @classmethod
    def of(cls, scenario: Scenario, split: Split, *, published: bool) -> "Record":
        kin = kinship(scenario.source)
        return cls(
            id=kin.id,
            family=kin.family,
            lineage=scenario.lineage,
            split=split,
            published=published,
            path=None if scenario.shipped or scenario.path == TEMPLATE else str(scenario.path.resolve()),
            content_hash=scenario.content_hash,
            ties=sorted(kin.ties),
            marks=sorted(kin.marks),
        )

    @property
    def kin(self) -> Kinship:
        return Kinship(self.id, self.family, frozenset(self.ties), frozenset(self.marks))


class _Cluster(NamedTuple):
    """A scenario's relatives among the records, its own record included."""

    members: list[Record]

    @classmethod
    def of(cls, kin: Kinship, records: list[Record]) -> "_Cluster":
        related = relatives(kin, (each.kin for each in records))
        return cls([each for each in records if each.kin in related])

    @property
    def published(self) -> bool:
        return any(each.published for each in self.members)

    @property
    def split(self) -> Split | None:
        split = min((each.split for each in self.members), key=SPLITS.index, default=None)
        return "practice" if split == "sealed" and self.published else split

    def standing(self, kin: Kinship, lineage: list[str]) -> Json:
        # A shipped family names the cluster where there is one, so that a copy reports under its original.
        names = sorted((each.path is not None, each.family) for each in self.members)
        return {
            "family": kin.family,
            "lineage": lineage,
            "cluster": names[0][1] if names else kin.family,
            "split": self.split or "unregistered",
            "published": self.published,
            "retired": self.published and any(each.split == "sealed" for each in self.members),
            "relatives": sorted({each.id for each in self.members} - {kin.id}),
        }


def registry_file() -> Path:
    return home_folder() / "registry.json"


def standing(scenario: Scenario) -> Json:
    """A scenario's split and whether it is published. It takes both from the most exposed of its relatives."""
    kin = kinship(scenario.source)
    return _Cluster.of(kin, _everything()).standing(kin, scenario.lineage)


def exposure(scenario: Scenario) -> str:
    """What a protected run's report may say about who could have seen its family."""
    if scenario.shipped:
        return "protected, not unseen: this family ships in public"
    stands = standing(scenario)
    if stands["published"]:
        return "protected, not unseen: this family, or a relative of it, has been published"
    if stands["split"] == "unregistered":
        return "protected; the family is not registered, so who has seen it is unknown"
    return f"protected; the family is in the {stands['split']} split, and no publication is on record"


def listing() -> list[Json]:
    records = _everything()
    return [_listed(each, records) for each in records if each.path or each.id in every_id()]


def _listed(record: Record, records: list[Record]) -> Json:
    stands = _Cluster.of(record.kin, records).standing(record.kin, record.lineage)
    return {"id": record.id, **stands, "path": record.path}


def registered_paths() -> dict[str, str]:
    return {each.id.lower(): each.path for each in _read(registry_file()) if each.path}


def register(scenarios: Sequence[Scenario], split: Split) -> list[Json]:
    """Record scenarios in a split, or bring their records up to date. One refusal refuses them all."""
    for scenario in scenarios:
        scenario.draw()  # A file with mistakes in it is not yet a family.
    with _editing() as records:
        added = [_add(Record.of(scenario, split, published=False), records) for scenario in scenarios]
    return [_listed(each, [*_shipped(), *records]) for each in added]


def _add(new: Record, records: list[Record]) -> Record:
    if new.id.lower() in (each.id for each in _shipped()):
        raise RegistryRefusal(f"{new.id} is the id of a shipped scenario, which is public and in the practice split.")
    old = next((each for each in records if each.id.lower() == new.id.lower()), None)
    if old and old.path and old.path != new.path and Path(old.path).exists():
        raise RegistryRefusal(
            f"The id {new.id} is already registered, for {old.path}. Give this file an id of its own."
        )
    _check_split(new, _Cluster.of(new.kin, [*_shipped(), *records]))
    if old:
        # What an earlier version shared with others stays on record.
        records.remove(old)
        ties = sorted({*old.ties, *new.ties})
        marks = old.marks if old.published else new.marks
        new = new.model_copy(update={"published": old.published, "ties": ties, "marks": marks})
    records.append(new)
    return new


def _check_split(new: Record, cluster: _Cluster) -> None:
    def named(record: Record) -> str:
        return f"{new.id} is" if record.id == new.id else f"{new.id} is a relative of {record.id}, which is"

    if new.split == "sealed" and (public := next((each for each in cluster.members if each.published), None)):
        raise RegistryRefusal(f"{named(public)} published, so it cannot be sealed.")
    for each in cluster.members:
        split = "practice" if each.split == "sealed" and cluster.published else each.split
        if split != new.split:
            raise RegistryRefusal(
                f"{named(each)} in the {split} split. Relatives share one split, so it cannot be {new.split}."
            )


def publish(name: str, encoding: str | None = None) -> tuple[list[str], list[str]]:
    """Record that a family has been seen. Returns all that are now public, and those this takes out of sealed use."""
    with _editing() as records:
        known = [*_shipped(), *records]
        seen = next((each for each in known if name.strip().lower() in (each.id.lower(), each.family.lower())), None)
        if not seen and os.path.isfile(name):  # noqa: PTH113 - it does not raise on an impossible name
            # An unregistered file has relatives too.
            seen = Record.of(read_scenario(Path(name), encoding), "practice", published=True)
            records += [seen] * (seen.id.lower() not in (each.id.lower() for each in known))
        if not seen:
            hint = nearest(name, (each.id for each in known)) or " `desk family list` shows what is."
            raise DeskError(f"{shown(name)} is not registered.{hint}")
        cluster = _Cluster.of(seen.kin, known)
        retired = [] if cluster.published else [each.id for each in cluster.members if each.split == "sealed"]
        records[:] = [
            each.model_copy(update={"published": True}) if each in cluster.members else each for each in records
        ]
    return sorted({seen.id, *(each.id for each in cluster.members)}), sorted(retired)


def make_key(path: Path) -> None:
    """Write a new secret key that only its owner can read."""
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(secrets.token_hex(KEY_BYTES) + "\n")
    except FileExistsError:
        raise DeskError(f"{path} already exists, and a key is never overwritten.") from None
    except OSError as error:
        raise DeskError(f"{path} cannot be written: {error.strerror}.") from None


@cache
def _shipped() -> tuple[Record, ...]:
    """The template is no scenario to play, but it is as public as those are."""
    public = (*map(load_shipped, every_id()), read_scenario(TEMPLATE))
    return tuple(Record.of(each, "practice", published=True) for each in public)


def _everything() -> list[Record]:
    return [*_shipped(), *_read(registry_file())]


def _read(path: Path) -> list[Record]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise DeskError(f"{path} is in registry format {stored['format']}; this version reads up to {FORMAT}.")
        return [Record.model_validate(each) for each in stored["scenarios"]]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise DeskError(f"The registry {path} cannot be opened: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, RecursionError):
        raise DeskError(f"{path} is not a registry, or is damaged. It has been left as it is.") from None


@contextmanager
def _editing() -> Iterator[list[Record]]:
    """The records, to change in place. One editor at a time, and readers see the old file or the new."""
    from filelock import FileLock  # Late, since it is slow to import and most commands only read.

    path = registry_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock")):
            records = _read(path)
            yield records
            stored = {"format": FORMAT, "scenarios": [each.model_dump() for each in records]}
            replace_text(path, json.dumps(stored, indent=1))
    except OSError as error:
        raise DeskError(f"The registry {path} cannot be written: {error.strerror}.") from None
