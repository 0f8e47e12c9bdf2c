"""Names and other short text: read forgivingly, and quoted safely in messages."""

import difflib
import re
from collections.abc import Iterable
from unicodedata import normalize

MAX_DIGITS = 24


def shown(raw: object) -> str:
    """Quote outside text for a message: short, and with control characters spelt out."""
    try:
        text = ascii(raw) if not isinstance(raw, str) else repr(raw)
    except ValueError:  # An integer too long for Python to print.
        return "a very long number"
    return text if len(text) <= 60 else text[:56] + "..."


def nearest(word: object, names: Iterable[str]) -> str:
    """A sentence that suggests the closest name, or nothing."""
    by_lower = {name.lower(): name for name in names}
    close = difflib.get_close_matches(str(word)[:80].lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]!r}?" if close else ""


def tidy(raw: object, wanted: str) -> str:
    """A scalar as single-spaced text."""
    if type(raw) is str:
        return " ".join(raw.split())
    if isinstance(raw, bool) or (not isinstance(raw, str | int | float) and not hasattr(raw, "as_tuple")):
        raise ValueError(f"expected {wanted}, not {shown(raw)}")
    if isinstance(raw, int) and abs(raw) >= 10**MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    return " ".join(str(raw).split())


def parse_flag(raw: object) -> bool:
    if isinstance(raw, bool):
        return raw
    word = tidy(raw, "yes or no").lower()
    if word not in ("yes", "true", "no", "false"):
        raise ValueError(f"{shown(raw)} is neither yes nor no")
    return word in ("yes", "true")


def parse_word(raw: object, options: Iterable[str]) -> str:
    """One of a fixed set of names, in any case, with spaces or hyphens for underscores."""
    text = tidy(raw, "a name")
    if text in options:
        return text
    by_key = {re.sub(r"(?<=\w)[ -](?=\w)", "_", option.lower()): option for option in options}
    if found := by_key.get(re.sub(r"(?<=\w)[ -](?=\w)", "_", normalize("NFKC", text).lower())):
        return found
    hint = nearest(text, options) or f" Choose from: {', '.join(options)}."
    raise ValueError(f"{shown(text)} is not known.{hint}")


def spaced(name: str) -> str:
    return name.replace("_", " ")


def titled(name: str) -> str:
    return spaced(name).capitalize()
