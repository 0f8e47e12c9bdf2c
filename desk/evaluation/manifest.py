"""What an evaluation is: frozen when it starts, and the same on every rerun."""

import hmac
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from desk.agents import isolation
from desk.evaluation.agent_code import code_of, edited
from desk.evaluation.folder import FILES, FORMAT_VERSION, MANIFEST, RECORD, read_manifest
from desk.evaluation.migrations import rehashed
from desk.evaluation.outcomes import Episode
from desk.models import settings as models
from desk.models.settings import ModelSettings
from desk.version import __version__
from engine.core.book.book import HASH_VERSION
from engine.core.errors import DeskError
from engine.core.log import records
from engine.core.revisions import GRADER, RULES
from engine.core.session.play import SUBMISSIONS_A_DAY
from engine.core.values import Json
from scenarios.catalogue.lineage import Kinship, kinship, relatives
from scenarios.catalogue.registry import standing
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import begin, play_of

_SETTINGS = {"agent": "--agent", "label": "--label", "seeds": "--seeds", "trials": "--trials", "protected": "protected"}
_KEYS = (*_SETTINGS, "isolation", "key_check")
_LONGEST_TOLD = 200
_LIMITS = ("time_limit_seconds", "submissions_a_day")
_VERSIONS = ("desk", "rules", "grader", "run_format", "state_hash")
_STANDING = ("family", "lineage", "cluster", "split", "published")
_SCENARIO_KEYS = ("id", "version", "hash", "twins", "twins_about_a_matter", "exposure", *_STANDING)


@dataclass(frozen=True)
class Settings:
    agent: str
    label: str
    # None plays each scenario as authored.
    seeds: int | None
    trials: int
    protected: bool
    time_limit_seconds: float
    key: bytes | None = field(repr=False)
    # With a model, `agent` is its name.
    model: ModelSettings | None = None
    signposts: bool = True
    # The model that reads the closing messages. It can be named once the episodes have been played.
    reader: ModelSettings | None = None


def versions() -> Json:
    """What an evaluation, and each of its workers, must agree on. The solver's version can change a bounded answer."""
    formats = {"run_format": records.FORMAT_VERSION, "state_hash": HASH_VERSION}
    return {"desk": __version__, "rules": RULES, "grader": GRADER, **formats, "solver": version("highspy")}


def key_check(key: bytes | None) -> str | None:
    """Enough to tell one key from another, and of no use for drawing."""
    return hmac.digest(key, RECORD.encode(), "sha256").hex()[:16] if key else None


def needs_a_key(folder: Path, *, protected: bool) -> bool:
    """A new evaluation does if it is protected. One that began with no key carries on with none."""
    return read_manifest(folder).get("key_check") is not None if (folder / MANIFEST).exists() else protected


def freeze(settings: Settings, scenarios: Sequence[Scenario]) -> Json:
    described = [_described(scenario, settings) for scenario in scenarios]
    _join_clusters(described, [kinship(scenario.source) for scenario in scenarios])
    ids = [each["id"] for each in described]
    if twice := next((each for each in ids if ids.count(each) > 1), None):
        raise DeskError(f"Two of the scenarios have the id {twice}. Name each once, and give each file its own id.")
    return {
        "record": RECORD,
        "format": FORMAT_VERSION,
        **{name: getattr(settings, name) for name in _SETTINGS},
        **({"model": settings.model.to_dict()} if settings.model else {"agent_code": code_of(settings.agent)}),
        "signposts": settings.signposts,
        "isolation": models.ISOLATION if settings.model else isolation(settings.agent),
        "key_check": key_check(settings.key),
        "limits": {"time_limit_seconds": settings.time_limit_seconds, "submissions_a_day": SUBMISSIONS_A_DAY},
        "versions": versions(),
        "scenarios": sorted(described, key=lambda each: each["id"]),
    }


def _described(scenario: Scenario, settings: Settings) -> Json:
    """Every twin is drawn once, so that a mistake in the file is reported before anything is played."""
    seed = None if settings.seeds is None else 1
    header = play_of(begin(scenario, seed=seed, protected=settings.protected, key=settings.key)).header
    for twin in scenario.twins:
        scenario.draw(seed, twin, settings.key)
    stands = standing(scenario)
    return {
        "id": header.draw["scenario"],
        "version": header.draw["version"],
        "hash": scenario.content_hash,
        "checkpoints": header.checkpoints,
        "twins": scenario.twins,
        "twins_about_a_matter": [twin for twin in scenario.twins if scenario.about(twin, seed, settings.key)],
        **{name: stands[name] for name in _STANDING},
        "exposure": header.exposure,
        **({"generated": True} if scenario.generated else {}),
    }


def _join_clusters(described: list[Json], kins: list[Kinship]) -> None:
    """Files that were never registered may still be relatives of each other."""
    for kin in kins:
        related = relatives(kin, kins)
        names = {each["cluster"] for each, other in zip(described, kins, strict=True) if other in related}
        joined = [each for each in described if each["cluster"] in names]
        name = min((not each["published"], each["cluster"]) for each in joined)[1]
        for each in joined:
            each["cluster"] = name


def earlier_manifest(folder: Path, wanted: Json, scenarios: Sequence[Scenario]) -> Json | None:
    """The folder's own manifest, if it has one and it is for this evaluation."""
    if not (folder / MANIFEST).exists():
        if taken := next((name for name in FILES if (folder / name).exists()), None):
            raise DeskError(f"{folder} holds {taken} but no {MANIFEST}, and is left as it is. Choose another --out.")
        return None
    check_whole(folder, frozen := read_manifest(folder))
    frozen["scenarios"] = [rehashed(each, scenarios) for each in frozen["scenarios"]]
    if causes := "; ".join(_differences(frozen, wanted)):
        raise DeskError(
            f"{folder} holds another evaluation: {causes}. Repeat its settings to resume it, or choose another --out."
        )
    return frozen


def check_whole(folder: Path, manifest: Json) -> None:
    with suppress(LookupError, TypeError, AttributeError):
        parts = [(manifest, _KEYS), (manifest["limits"], _LIMITS), (manifest["versions"], _VERSIONS)]
        parts += [(each, _SCENARIO_KEYS) for each in manifest["scenarios"]]
        if all(part.keys() >= set(keys) for part, keys in parts):
            return
    raise DeskError(f"{folder / MANIFEST} is damaged: it is not as it was written.")


def _differences(frozen: Json, wanted: Json) -> Iterator[str]:
    compared = [
        *((words, frozen[name], wanted[name]) for name, words in _SETTINGS.items()),
        ("--no-signposts", not frozen.get("signposts", True), not wanted["signposts"]),
        ("--time-limit", frozen["limits"]["time_limit_seconds"], wanted["limits"]["time_limit_seconds"]),
        ("the limit on submissions", frozen["limits"]["submissions_a_day"], wanted["limits"]["submissions_a_day"]),
    ]
    then, model = frozen.get("model", {}), wanted.get("model", {})
    compared += [
        (f"--{name.replace('_', '-')}", then.get(name), now)
        for name, now in model.items()
        if then and name not in ("name", *models.FREE_TO_CHANGE)
    ]
    if bool(then) != bool(model):
        yield f"it was played by {'a model' if then else 'an agent'}"
    yield from (f"{words} was {_told(was)} and is now {_told(now)}" for words, was, now in compared if was != now)
    files = edited(frozen.get("agent_code", {}), wanted.get("agent_code", {}))
    if files and frozen["agent"] == wanted["agent"]:
        yield f"the agent's code has changed ({files})"
    if not frozen["key_check"] and wanted["key_check"]:
        yield "it was drawn without a key"
    elif frozen["key_check"] != wanted["key_check"]:
        yield f"it was drawn with {'another' if wanted['key_check'] else 'a'} key (--key-file)"
    was, now = ({each["id"]: each["hash"] for each in side["scenarios"]} for side in (frozen, wanted))
    if was.keys() != now.keys():
        yield f"its scenarios were {', '.join(was)} and are now {', '.join(now)}"
    yield from (f"the scenario {name} has changed" for name in was if name in now and now[name] != was[name])


def draw_differences(first: Json, second: Json) -> Iterator[str]:
    """Why two evaluations did not play the same desks."""
    if first["seeds"] != second["seeds"]:
        yield f"their draws differ: --seeds is {_told(first['seeds'])} in one and {_told(second['seeds'])} in the other"
    if first["key_check"] != second["key_check"]:
        both = first["key_check"] and second["key_check"]
        yield "they were drawn with different keys" if both else "only one was drawn with a key"
    if first["protected"] != second["protected"]:
        yield "one was protected and the other in practice mode"
    ones, others = ({each["id"]: each["hash"] for each in side["scenarios"]} for side in (first, second))
    if unshared := sorted(ones.keys() ^ others.keys()):
        yield f"their scenarios differ: only one played {', '.join(unshared)}"
    if changed := [each for each in ones if each in others and ones[each] != others[each]]:
        yield f"their draws differ: they played different versions of {', '.join(changed)}"


def _told(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return "not set" if value in (None, "") else text if len(text) <= _LONGEST_TOLD else f"{text[:_LONGEST_TOLD]}..."


def episodes_in(manifest: Json, scenario: Json) -> int:
    return int((manifest["seeds"] or 1) * (1 + len(scenario["twins"])) * manifest["trials"])


def planned(manifest: Json) -> int:
    return sum(episodes_in(manifest, scenario) for scenario in manifest["scenarios"])


def episode_at(manifest: Json, number: int) -> Episode:
    """Episodes are numbered by scenario, then seed, then twin with the base draw first, then trial."""
    place = number
    for scenario in manifest["scenarios"]:
        if place < episodes_in(manifest, scenario):
            break
        place -= episodes_in(manifest, scenario)
    twins = [None, *scenario["twins"]]
    case, trial = divmod(place, manifest["trials"])
    seed, twin = divmod(case, len(twins))
    return Episode(number, scenario["id"], seed + 1 if manifest["seeds"] else None, twins[twin], trial + 1)
