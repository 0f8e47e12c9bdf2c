"""Text as it really arrives: bytes that hold JSON or YAML, perhaps in a code fence.

YAML scalars stay text, so decimals are exact and `NO` and `14:00` are what they look like. Tags are
refused, so a file can never run code.
"""

import codecs
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import webencodings  # type: ignore[import-untyped]

from engine.core.errors import DeskError
from engine.core.values import MAX_DIGITS, shown

MIB = 1024 * 1024
MAX_NESTING = 32

_HOW_TO_SAVE = (
    'Save the file as UTF-8 (in Excel, "CSV UTF-8"; in an editor, Save As and then the encoding UTF-8), '
    "or name the encoding that it has, as in --encoding windows-1252"
)
_LINE_END = re.compile(r"\r\n?")
# No program ends a number with a zero, so 1.500 was typed, and stays ambiguous.
_THOUSANDTHS = re.compile(r"^-?[1-9][0-9]{0,2}\.[0-9]{2}[1-9]$")
_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_FENCE = re.compile(r"```(?:[\w-]*[ \t]*\n|json)?(.*?)```", re.DOTALL)
# Some chat templates put the opening tag in the prompt, so a reply may hold only the closing one.
_THINKING_ENDS = re.compile(r"</(?:think|thinking|reasoning)>|\[/think\]", re.IGNORECASE)
_THINKING_STARTS = re.compile(r"\s*(?:<(?:think|thinking|reasoning)>|\[think\])", re.IGNORECASE)
_MESSAGE_KEY = re.compile(r"""(?:^|[{,]) *["']?(?:parent|op)["']? *:""", re.IGNORECASE | re.MULTILINE)


class Unreadable(ValueError):
    def __init__(self, message: str, line: int | None = None, code: str = "unreadable") -> None:
        super().__init__(message if line is None else f"line {line}: {message}")
        self.cause, self.line, self.code = message, line, code


class Lined(dict[str, Any]):
    """A YAML mapping that remembers where it and each of its keys stood."""

    def __init__(self, line: int) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str, int] = {}


def over_limit(what: str, line: int | None = None) -> Unreadable:
    return Unreadable(f"over the limit of {what}", line, "limit_exceeded")


def encoding_named(name: str | None) -> webencodings.Encoding:
    """The encoding that the web or Python knows by this name. None is UTF-8."""
    if name is None:
        return webencodings.UTF8
    with suppress(AttributeError, LookupError, ValueError):
        if not (found := webencodings.lookup(name)):
            b"\0\0\0\0".decode(name)  # This refuses Python's codecs that do not give text, such as base64.
            found = webencodings.Encoding(name, codecs.lookup(name))
        if found.name != "replacement":  # The web's name for the encodings that it refuses to read.
            return found
    raise DeskError(f"There is no encoding {shown(name)}. Give a name such as windows-1252, shift_jis or utf-16le.")


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with plain line ends. A byte order mark decides the encoding; without one it is `encoding`, or UTF-8.

    Nothing is guessed, since a wrong guess would silently change names and currency signs.
    """
    named = encoding_named(encoding)
    try:
        text: str = _LINE_END.sub("\n", webencodings.decode(data, named, errors="strict")[0])
    except UnicodeDecodeError as error:
        at = len(data) - len(error.object) + error.start  # The error counts from after any byte order mark.
        before, used = webencodings.decode(data[:at], named)
        line = _LINE_END.sub("\n", before).count("\n") + 1
        raise Unreadable(f"the byte {data[at]:#04x} is not {used.name.upper()} text. {_HOW_TO_SAVE}", line) from None
    if (at := text.find("\0")) >= 0:  # UTF-16 with no byte order mark is often valid UTF-8, full of these.
        raise Unreadable(f"the byte 0x00 is not text. {_HOW_TO_SAVE}", text.count("\n", 0, at) + 1)
    return text


def read_message(raw: object) -> Any:
    """Plain data from a candidate's message, whether it came as data, text or bytes."""
    for _ in range(3):  # Text may hold a JSON string that holds the message.
        if not isinstance(raw, str | bytes):
            break
        if len(raw) > MIB or (isinstance(raw, str) and len(raw.encode(errors="replace")) > MIB):
            raise over_limit("1 MiB")
        raw = _read_text(decode(raw) if isinstance(raw, bytes) else raw)
    _check_size(raw)
    return raw


def _read_text(text: str) -> Any:
    text = text.replace("\r\n", "\n").lstrip("\ufeff")
    if not _is_bare(text):
        text = _answer_in(text)
    if text.lstrip().startswith(("{", "//")):
        text = _COMMENT.sub("", text)
    if not text.strip():
        raise Unreadable("there is no text")
    try:
        return read_json(text)
    except json.JSONDecodeError as error:
        if batch := _batch_in_prose(text):
            return batch
        try:
            return read_yaml(text, MIB)
        except Unreadable as yaml_error:
            if yaml_error.code == "unreadable" and text.lstrip().startswith("{"):
                raise Unreadable(f"not valid JSON: {error.msg}, column {error.colno}", error.lineno) from None
            raise


def _is_bare(text: str) -> bool:
    return text.lstrip().startswith(("{", '"', "parent:"))


def _answer_in(reply: str) -> str:
    """The part of a model's reply that is its message. A draft must never be played in place of it."""
    # A fence that no thinking comes before may quote a tag, as in a note.
    if not reply.lstrip().startswith("```"):
        reply = _THINKING_ENDS.split(reply)[-1]
    if _THINKING_STARTS.match(reply):
        raise Unreadable("the reply ends while it is still thinking, so it holds no answer")
    if _is_bare(reply) or not (fenced := _FENCE.findall(reply)):
        return reply
    messages = {each.strip(): each for each in (*fenced, _FENCE.sub("", reply)) if _MESSAGE_KEY.search(each)}
    if len(messages) > 1:
        raise Unreadable(f"the reply is ambiguous: it holds {len(messages)} messages. Send only the one that is meant")
    return next(iter(messages.values()), fenced[0])


def _batch_in_prose(text: str) -> Any:
    """The one JSON batch that stands between words, as a model writes it. With two, either could be meant."""
    start, end = text.find("{"), text.rfind("}") + 1
    with suppress(json.JSONDecodeError):
        if 0 <= start < end and "{" not in text[end:] and "parent" in (found := read_json(text[start:end])):
            return found
    return None


def read_json(text: str) -> Any:
    """JSON with exact decimals (kept as text) and no repeated key."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if key in seen:
                raise _repeated_json_key(text, key)
            seen[key] = value
        return seen

    def whole(digits: str) -> int | str:
        return int(digits) if len(digits) <= MAX_DIGITS else digits

    def decimal(digits: str) -> str:
        # As text, 2.345 could be thousands. As a JSON number it cannot, and a fourth place says so.
        return digits + "0" if _THOUSANDTHS.search(digits) else digits

    try:
        return json.loads(text, object_pairs_hook=unique, parse_float=decimal, parse_int=whole, parse_constant=str)
    except RecursionError:
        raise over_limit(f"{MAX_NESTING} levels of nesting") from None


def _repeated_json_key(text: str, key: str) -> Unreadable:
    # The JSON parser has no line numbers, but JSON is YAML, whose parser has.
    try:
        read_yaml(text.replace("\t", " "), MIB)
    except Unreadable as error:
        if error.code == "repeated_key":
            return error
    return Unreadable(f"the key {shown(key)} is repeated", code="repeated_key")


def _check_size(data: object) -> None:
    size, level = 0, [data]
    for depth in count():
        inner: list[object] = []
        for item in level:
            if depth == MAX_NESTING and isinstance(item, dict | list | tuple):
                raise over_limit(f"{MAX_NESTING} levels of nesting")
            if isinstance(item, str):
                size += len(item) + 2
            elif isinstance(item, dict):
                size += 2 * len(item)
                inner += item
                inner += item.values()
            elif isinstance(item, list | tuple):
                size += len(item)
                inner += item
            if size > MIB:
                raise over_limit("1 MiB")
        if not inner:
            return
        level = inner


@dataclass
class _Open:
    """A mapping or list whose end has not been read yet."""

    value: Any
    anchor: str | None
    size_before: int
    key: str | None = None


def read_yaml(text: str, limit_bytes: int) -> Any:
    """One YAML document. Built from the parser's events, so that depth and aliases can be bounded."""
    import yaml

    builder = _YamlBuilder(limit_bytes)
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        for event in yaml.parse(text.replace("\N{NO-BREAK SPACE}", " "), Loader=loader):
            builder.take(type(event).__name__, event, event.start_mark.line + 1 if event.start_mark else 1)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        if "nesting depth" in str(error.problem):  # The parser looks ahead, and has a wider limit of its own.
            raise over_limit(f"{MAX_NESTING} levels of nesting", line) from None
        hint = " (indent with spaces, not tabs)" if line and "\t" in "".join(text.split("\n")[line - 1 : line]) else ""
        raise Unreadable(f"not valid YAML: {error.problem}{hint}", line) from None
    except (yaml.YAMLError, UnicodeError):
        raise Unreadable("not valid YAML: it holds characters that are not text") from None
    return builder.roots[0] if builder.roots else None


class _YamlBuilder:
    def __init__(self, limit_bytes: int) -> None:
        self.limit_bytes = limit_bytes
        self.size = 0
        self.roots: list[Any] = []
        self.stack: list[_Open] = []
        self.anchors: dict[str, tuple[Any, int]] = {}

    def take(self, name: str, event: Any, line: int) -> None:
        if getattr(event, "tag", None):
            raise Unreadable(f"YAML tags such as {shown(event.tag)} are not allowed", line)
        if name == "ScalarEvent":
            blank = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            value = None if blank else event.value
            self._remember(event.anchor, value, len(event.value) + 2)
            self._add(value, len(event.value) + 2, line)
        elif name == "AliasEvent":
            if event.anchor not in self.anchors:
                raise Unreadable(f"the alias {shown(event.anchor)} has no anchor before it", line)
            self._add(*self.anchors[event.anchor], line)
        elif name in ("MappingStartEvent", "SequenceStartEvent"):
            if len(self.stack) >= MAX_NESTING:
                raise over_limit(f"{MAX_NESTING} levels of nesting", line)
            self.stack.append(_Open(Lined(line) if name[0] == "M" else [], event.anchor, self.size))
        elif name in ("MappingEndEvent", "SequenceEndEvent"):
            done = self.stack.pop()
            self._remember(done.anchor, done.value, self.size - done.size_before + 2)
            self._add(_merged(done.value), 2, line)

    def _remember(self, anchor: str | None, value: Any, size: int) -> None:
        if anchor:
            self.anchors[anchor] = (value, size)

    def _add(self, value: Any, size: int, line: int) -> None:
        self.size += size
        if self.size > self.limit_bytes:
            measured = "once aliases are expanded" if self.anchors else "once written as JSON"
            raise over_limit(f"{self.limit_bytes // MIB} MiB {measured}", line)
        if not self.stack:
            if self.roots and value is not None:
                raise Unreadable("there is more than one YAML document", line)
            self.roots.append(value)
        elif isinstance((parent := self.stack[-1]).value, list):
            parent.value.append(value)
        elif parent.key is not None:
            parent.value[parent.key], parent.key = value, None
        elif not isinstance(value, str):
            raise Unreadable("a key must be a name; put text that starts with { or [ in quotes", line)
        elif value in parent.value:
            first = parent.value.lines[value]
            raise Unreadable(f"the key {shown(value)} is repeated from line {first}", line, "repeated_key")
        else:
            parent.key, parent.value.lines[value] = value, line


def _merged(value: Any) -> Any:
    """Fold YAML's `<<: *anchor` into its mapping."""
    if isinstance(value, Lined) and "<<" in value:
        sources = value.pop("<<")
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, Lined):
                raise Unreadable("<< needs a mapping to merge", value.lines["<<"])
            for key in [key for key in source if key not in value]:
                value[key], value.lines[key] = source[key], source.lines[key]
    return value
