"""Plain JSON data: the one form in which it is hashed, and copies that a caller may change."""

import json
from typing import Any, TypeAlias

import orjson

Json: TypeAlias = dict[str, Any]


def canonical(data: object) -> bytes:
    """Compact JSON in UTF-8, with sorted keys."""
    try:
        return orjson.dumps(data, option=orjson.OPT_SORT_KEYS)
    except TypeError:  # The fast encoder stops at integers past 64 bits and at half a surrogate pair.
        text = json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        return text.encode(errors="surrogatepass")


def copied(data: Any) -> Any:
    """A copy that shares no list or mapping with the original."""
    if isinstance(data, dict):
        return {key: value if type(value) is str else copied(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [value if type(value) is str else copied(value) for value in data]
    return data
