"""Places where a scenario file is valid, but is probably not read as its author meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from engine.core.text.reading import Unreadable, decode, read_yaml
from engine.core.values import parse_number, shown
from scenarios.files.source import MAX_BYTES, TEACHING, FileMistake, as_yaml, encoding_of

# The keys whose values are sentences, where a comma or a # is more likely to be meant as text.
_PROSE = ("title", "summary", "text", "notices", "notice", "question", "explanation", *TEACHING)


def misreadings(path: Path, encoding: str | None = None) -> Iterator[FileMistake]:
    """A warning for each. A file that cannot be read at all gets its message from the reader."""
    import yaml

    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        return
    try:
        text = as_yaml(decode(data, encoding_of(path, encoding))).replace("\N{NO-BREAK SPACE}", " ")
        read_yaml(text, MAX_BYTES)  # For its limits, which the composer does not have.
        root = next(yaml.compose_all(text, yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader), None)
    except (Unreadable, yaml.YAMLError):
        return
    lines = re.split(r"[\n\x85\u2028\u2029]", text)  # As YAML counts them.
    for key, node in _values(root, "", set()) if root else ():
        if _is_plain(node) and (message := _cut_by_comment(key, node, lines)):
            yield FileMistake(str(path), node.end_mark.line + 1, message)
        elif message := _misread_as_a_whole(key, node):
            yield FileMistake(str(path), node.start_mark.line + 1, message)


def _misread_as_a_whole(key: str, node: Any) -> str | None:
    if node.id == "mapping":
        return _range_without_step(key, node.value)
    return _split_by_comma(key, node.value) if node.id == "sequence" and node.flow_style else None


def _values(node: Any, key: str, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """Each value once, however many aliases name it, with the key that it stands under."""
    if id(node) in seen:
        return
    seen.add(id(node))
    yield key, node
    if isinstance(node.value, list):
        for item in node.value:
            inner, value = (str(item[0].value), item[1]) if isinstance(item, tuple) else (key, item)
            yield from _values(value, inner, seen)


def _is_plain(node: Any) -> bool:
    """Whether it is a single value without quotes."""
    return bool(node.id == "scalar" and not node.style)


def _cut_by_comment(key: str, node: Any, lines: list[str]) -> str | None:
    line = lines[node.end_mark.line] if node.end_mark.line < len(lines) else ""
    rest = line[node.end_mark.column :]
    # A comment that is meant has a space after its #, and in prose usually two before it.
    if re.match(r"\s+#[0-9]", rest) or (key in _PROSE and re.match(r" #(\S| [0-9])", rest)):
        return f"{key} is read as {shown(node.value)}, because # starts a comment. To keep the rest, put it in quotes."
    return None


def _range_without_step(key: str, pairs: list[Any]) -> str | None:
    given = {str(name.value): node.value for name, node in pairs}
    with suppress(KeyError, ValueError):
        step, span = given.get("step", 1), parse_number(given["to"], None) - parse_number(given["from"], None)
        if 0 < span < parse_number(step, None):
            cause = f"a step of {step} passes {given['to']}" if "step" in given else "step is 1 unless you give one"
            return f"{key} is drawn as {given['from']} on every seed, because {cause}."
    return None


def _split_by_comma(key: str, items: list[Any]) -> str | None:
    for first, second in pairwise(items):
        if not (_is_plain(first) and _is_plain(second)):
            continue
        touching = second.start_mark.index == first.end_mark.index + 1
        in_number = (
            touching and re.search(r"(?<![\w.-])[0-9]{1,3}$", first.value) and re.match(r"[0-9]{3}\b", second.value)
        )
        if in_number or (key in _PROSE and not first.value.endswith((".", "!", "?"))):
            return (
                f"{key} is read as {len(items)} items, because a comma ends one after {shown(first.value)}. "
                "Inside [ ], put quotes round an item that has a comma in it."
            )
    return None
