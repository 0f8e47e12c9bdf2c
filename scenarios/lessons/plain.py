"""The grader's messages without their code names. Stored reports keep them, so this is done as they are shown."""

import re

_CALL = re.compile(r"\b([a-z_]+)\(([A-Z0-9., -]*)\)")
_CODE_NAME = re.compile(r"(?<![\w/.@-])[a-z]+(?:_[a-z]+)+\b")
_SPELT = {"all_in_price": "all-in price", "wrong_way": "wrong-way"}


def plainly(message: str) -> str:
    """`meets_deadline(Q-1, REQ-1)` becomes `“Meets deadline” for Q-1 and REQ-1`, and `term_loan` `term loan`."""
    words = _CODE_NAME.sub(lambda match: _spelt(match[0]), _CALL.sub(_call_words, message))
    return words[:1].upper() + words[1:]


def _spelt(name: str) -> str:
    return _SPELT.get(name, name.replace("_", " "))


def _call_words(match: re.Match[str]) -> str:
    about = f" for {match[2].replace(', ', ' and ')}" if match[2] else ""
    return f"“{_spelt(match[1]).capitalize()}”{about}"
