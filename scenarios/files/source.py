"""A scenario file, read and merged with the blocks that it uses. Every value remembers its line."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple

from engine.core.errors import DeskError
from engine.core.text.reading import MAX_NESTING, MIB, Lined, Unreadable, decode, over_limit, read_yaml
from engine.core.values import nearest, shown
from engine.migrations.scenario_files import identifying_part, upgrade_scenario
from scenarios.files.expressions import HOLE

MAX_BYTES = 10 * MIB
# An empty mapping is two bytes of file and hundreds of memory, so size alone is no bound.
MAX_CONTAINERS = 100_000
MAX_BLOCK_DEPTH = 8
MAX_MISTAKES = 30
LIBRARY = Path(__file__).parents[1] / "library"
BLOCKS = LIBRARY / "blocks"
COMMA_HINT = " Inside { }, put quotes round a value that has a comma in it."
_FENCE = re.compile(r"(?m)^```[\w-]* *$")
_NAME = re.compile(r"[^\W\d][\w-]*")

# Lists of sentences for the handout and the debrief.
TEACHING = ("aims", "debrief", "discussion")
SETTINGS = (
    "id",
    "version",
    "title",
    "summary",
    "bank",
    "currency",
    "kind",
    "family",
    "derived_from",
    "start",
    "checkpoints",
    "dates",
    "holidays",
    "rules",
    *TEACHING,
)
TABLES = ("variables", "pools", "twins")
LISTS = ("documents", "days", "routine", "responses", "risks", "stresses")
GENERATE = "generate"
KEYS = (*SETTINGS, "use", *TABLES, *LISTS, GENERATE)


class Place(NamedTuple):
    file: str
    line: int


class FileMistake(NamedTuple):
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class ScenarioError(DeskError):
    """A scenario file was found, and has mistakes in it."""

    def __init__(self, mistakes: list[FileMistake]) -> None:
        self.mistakes = list(dict.fromkeys(mistakes))[:MAX_MISTAKES]
        super().__init__("\n".join(map(str, self.mistakes)))


@dataclass
class FileEntry:
    """A mapping from a scenario file."""

    place: Place
    values: dict[str, Any] = field(default_factory=dict)
    # Of every key, those left empty included.
    places: dict[str, Place] = field(default_factory=dict)
    # What no seed can change is parsed once, and kept here.
    parsed: dict[str, Any] = field(default_factory=dict)
    # For a document that is merged last. Its id is drawn last too, so that it takes no other document's.
    late: bool = False

    def at(self, key: str) -> Place:
        return self.places.get(key, self.place)

    def update(self, other: "FileEntry") -> None:
        self.values |= other.values
        self.parsed.clear()
        self.places = other.places | self.places | {key: other.at(key) for key in other.values}

    def mistake(self, key: str, message: str) -> ScenarioError:
        return ScenarioError([FileMistake(*self.at(key), message)])

    def blaming(self, key: str) -> "_Blame":
        """A context that turns a bad value into a mistake on its line."""
        return _Blame(self, key)

    def only(self, *known: str) -> "FileEntry":
        for key in self.places:
            if key not in known:
                raise self.mistake(key, f"{shown(key)} is not a key here.{self.hint(key, known)}")
        return self

    def hint(self, key: str, known: Sequence[str]) -> str:
        """What an unknown key may have been meant to be."""
        listed = f" The keys here are: {', '.join(known)}."
        return nearest(key, known) or (listed if key in self.values else COMMA_HINT)

    def required(self, key: str) -> Any:
        if key not in self.values:
            raise self.mistake(key, f"{key!r} is missing.")
        return self.values[key]

    def table(self, key: str) -> "FileEntry":
        table = self.values.get(key, FileEntry(self.place))
        if not isinstance(table, FileEntry):
            raise self.mistake(key, f"{key} must be a mapping of names to values.")
        return table

    def entries(self, key: str) -> list["FileEntry"]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, FileEntry) for item in items):
            raise self.mistake(key, f"{key} must be a list, each item starting with a dash and holding named fields.")
        return items


class _Blame:
    # Not a generator, as contextlib would make it: a draw enters hundreds of these.
    __slots__ = ("_entry", "_key")

    def __init__(self, entry: FileEntry, key: str) -> None:
        self._entry, self._key = entry, key

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, ValueError):
            raise self._entry.mistake(self._key, f"{self._key}: {error}") from None


def _wrapped(value: Any, file: str, made: Iterator[int], depth: int = 0) -> Any:
    if not isinstance(value, list | Lined):
        return value
    if next(made) > MAX_CONTAINERS:
        raise over_limit(f"{MAX_CONTAINERS} lists and mappings once aliases are expanded")
    if depth >= MAX_NESTING:  # The parser bounds what is written, and aliases can pile that up.
        raise over_limit(f"{MAX_NESTING} levels of nesting")
    if isinstance(value, list):
        return [_wrapped(item, file, made, depth + 1) for item in value if item is not None]
    entry = FileEntry(Place(file, value.line))
    for key, item in value.items():
        name = key.strip()
        if name in entry.places:
            raise Unreadable(f"the key {shown(name)} is repeated from line {entry.at(name).line}", value.lines[key])
        entry.places[name] = Place(file, value.lines[key])
        if item is not None and not (isinstance(item, str) and not item.strip()):
            entry.values[name] = _wrapped(item, file, made, depth + 1)
        elif not _NAME.fullmatch(name):  # YAML reads {amount: 150,000} as 150, and a key 000.
            raise Unreadable(f"{shown(name)} stands alone, with no value.{COMMA_HINT}", value.lines[key])
    return entry


def as_yaml(text: str) -> str:
    """The text without any Markdown code fence round it, and with accented letters in one Unicode form."""
    return _FENCE.sub("", unicodedata.normalize("NFC", text))


def encoding_of(path: Path, named: str | None) -> str | None:
    """The encoding that a user names is for their own files. The shipped ones are UTF-8."""
    return None if path.is_relative_to(LIBRARY) else named


# Brings a file's parsed YAML up to date in place, and returns any part of it that is to be merged last.
Upgrade = Callable[[Lined, Path], Lined | None]


class _File(NamedTuple):
    text: str
    entry: FileEntry
    last: FileEntry | None
    # Only for a block that has events.
    digest: str | None


def _read_file(path: Path, encoding: str | None, upgrade: Upgrade, *, is_block: bool) -> _File:
    text, made = "", count()
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if data.startswith(b"SQLite format"):
            raise DeskError(f"{path} is a run or another database, and a scenario is needed here.")
        if len(data) > MAX_BYTES:
            raise over_limit("10 MiB for a scenario file")
        text = as_yaml(decode(data, encoding_of(path, encoding)))
        if not isinstance(parsed := read_yaml(text, MAX_BYTES), Lined):
            raise Unreadable("a scenario is a mapping with keys such as id, start and documents")
        has_events = is_block and any(parsed.get(key) is not None for key in ("days", "risks"))
        known_as = digest(_wrapped(identifying_part(parsed), str(path), count()))[:16] if has_events else None
        last = _wrapped(upgrade(parsed, path), str(path), made)
        return _File(text, _wrapped(parsed, str(path), made).only(*KEYS), last, known_as)
    except OSError as error:
        raise DeskError(f"{path} cannot be opened: {error.strerror}.") from None
    except Unreadable as error:
        raise ScenarioError([FileMistake(str(path), error.line or 1, _explained(error, text))]) from None


def _explained(error: Unreadable, text: str) -> str:
    """Add advice to a YAML error that comes from an unquoted `${...}` or a comma in a number."""
    line = "".join(text.split("\n", error.line)[error.line - 1 : error.line])[:500] if error.line else ""
    if error.cause.startswith("not valid YAML") and re.search(r"[\[{,][^\"']*\$\{", re.sub(r'"[^"]*"', "", line)):
        return f"{error.cause}. Inside {{ }} or [ ], put quotes round a value that has ${{...}} in it."
    if error.code == "repeated_key" and re.search(r"[0-9],[0-9]{3}", line):
        return f"{error.cause}.{COMMA_HINT}"
    return error.cause


def digest(entry: FileEntry) -> str:
    """A hash of what an entry says. Comments, layout, encoding and the order of keys make no difference."""
    text = json.dumps(entry, default=lambda each: each.values, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


class Block(NamedTuple):
    file: str
    # None for a block without events, which only sets the stage.
    digest: str | None


@dataclass
class Source:
    """A scenario with its blocks folded in."""

    top: FileEntry
    blocks: dict[str, Block]
    # As it was before it was extended. Lineage goes by this.
    base: FileEntry

    def extended(self, entry: FileEntry) -> "Source":
        """With more folded in, as if the file had said it too. This source stays as it is."""
        top = _copied(self.top)
        _merge(top, entry)
        return Source(top, self.blocks, self.base)


def _copied(value: Any) -> Any:
    """A copy that is free to change. `deepcopy` would rebuild every place too, and take several times as long."""
    if isinstance(value, FileEntry):
        values = {key: _copied(item) for key, item in value.values.items()}
        return FileEntry(value.place, values, dict(value.places), late=value.late)
    return [_copied(item) for item in value] if isinstance(value, list) else value


def _change_dated_documents(top: FileEntry, addition: FileEntry) -> None:
    """A document with no kind changes the one that a block's day brings, as it does among the opening documents."""
    dated = {str(each.values.get("id")): each for day in top.entries("days") for each in day.entries("documents")}
    for day in (each for each in addition.entries("days") if "documents" in each.values):
        documents = day.entries("documents")
        changes = [each for each in documents if "kind" not in each.values and str(each.values.get("id")) in dated]
        for change in changes:
            dated[str(change.values["id"])].update(change)
        day.values["documents"] = [each for each in documents if all(each is not other for other in changes)]


def read_source(
    path: Path, encoding: str | None = None, upgrade: Upgrade = lambda data, _: upgrade_scenario(data)
) -> Source:
    own = _read_file(path, encoding, upgrade, is_block=False)
    top, blocks, merged_last = FileEntry(own.entry.place), dict[str, Block](), list[FileEntry]()

    def fold(file: _File, depth: int) -> None:
        """Blocks come first, so that the file's own variables and documents override theirs."""
        names = file.entry.values.get("use", [])
        for name in names if isinstance(names, list) else [names]:
            if not isinstance(name, str) or name not in blocks:
                found = _find_block(file.entry, name, path.parent, depth)
                block = _read_file(found, encoding, upgrade, is_block=True)
                blocks[name] = Block(str(found), block.digest)
                fold(block, depth + 1)
        _merge(top, file.entry)
        merged_last.extend([file.last] if file.last else [])

    fold(own, depth=0)
    source = Source(top, blocks, base=top)
    for entry in merged_last:
        for document in documents_of(entry):
            document.late = True
        source = source.extended(entry)
    _refuse_misspelt_variables(source.top, own.text)
    return source


def documents_of(top: FileEntry) -> list[FileEntry]:
    """Those on the desk at the start, and then those that the days bring."""
    return [each for parent in (top, *top.entries("days")) for each in parent.entries("documents")]


def _refuse_misspelt_variables(top: FileEntry, own_text: str) -> None:
    """A misspelt name would leave the block's own value standing, and nobody would know."""
    variables = top.table("variables")
    inherited = [name for name in variables.values if variables.at(name).file != top.place.file]
    for name in unused_variables(top)[:MAX_MISTAKES]:
        # If the file's text has it in an expression, then it is spelt rightly, and that part was overridden or dropped.
        if (hint := nearest(name, inherited)) and name not in _names_used(re.sub(r"(?m)(^| )#.*", "", own_text)):
            raise variables.mistake(name, f"nothing uses the variable {shown(name)}.{hint}")


def _names_used(text: str) -> set[str]:
    return {word for hole in HOLE.findall(text) for word in (hole.strip(), *re.findall(r"\w+", hole))}


def unused_variables(top: FileEntry) -> list[str]:
    """The variables that the file itself declares and that no expression uses."""
    used = _names_used(json.dumps(top, default=lambda each: each.values, ensure_ascii=False).replace("\\n", " "))
    variables = top.table("variables")
    return [name for name in variables.values if name not in used and variables.at(name).file == top.place.file]


def _merge(top: FileEntry, entry: FileEntry) -> None:
    if "days" in top.values:
        _change_dated_documents(top, entry)
    for key, value in entry.values.items():
        if key in TABLES:
            top.values.setdefault(key, FileEntry(entry.at(key))).update(entry.table(key))
        elif key in ("documents", "risks", "stresses"):
            _override(top.values.setdefault(key, []), entry.entries(key), has_kinds=key == "documents")
        elif key in LISTS:
            top.values.setdefault(key, []).extend(entry.entries(key))
        elif key == "holidays":
            top.values[key] = [*top.values.get(key, []), *(value if isinstance(value, list) else [value])]
        elif key != "use":
            top.values[key] = value
        top.places[key] = entry.at(key)


def _override(documents: list[FileEntry], additions: list[FileEntry], *, has_kinds: bool) -> None:
    """An addition with the id of an inherited entry changes that entry, key by key."""

    def name_of(document: FileEntry) -> str:
        return str(document.values.get("id")).strip().upper()

    inherited = {name_of(each): each for each in documents}
    for addition in additions:
        if base := inherited.pop(name_of(addition), None):
            base.update(addition)
        elif has_kinds and "kind" not in addition.values and "id" in addition.values:
            hint = next(filter(None, (nearest(key, ["kind"]) for key in addition.values if key != "id")), "")
            name = shown(addition.values["id"])
            message = f"{name} has no kind, and no block has such a document to change."
            raise addition.mistake("id", message + (hint or nearest(name_of(addition), inherited)))
        else:
            documents.append(addition)


def yaml_files(folder: Path) -> list[Path]:
    """The YAML files in a folder, without the hidden ones that editors and macOS leave there."""
    return sorted(path for ending in ("yaml", "yml") for path in folder.glob(f"[!.]*.{ending}"))


def _find_block(entry: FileEntry, name: object, folder: Path, depth: int) -> Path:
    if depth >= MAX_BLOCK_DEPTH:
        raise entry.mistake("use", f"blocks may nest at most {MAX_BLOCK_DEPTH} deep")
    known = {path.stem: path for place in (BLOCKS, folder / "blocks") for path in yaml_files(place)}
    if not isinstance(name, str) or name not in known:
        hint = nearest(name, known) or f" The blocks are: {', '.join(known)}."
        raise entry.mistake("use", f"there is no block {shown(name)}.{hint}")
    return known[name]
