"""What a room got wrong on a day. Two failures are counted together only if the same words are true of both."""

import re
from collections import defaultdict

from engine.core.grading.plain_words import plainly
from engine.core.values import Json

# What a seed redraws: a quoted title, a date, or a figure that is no part of an id.
_REDRAWN = re.compile(r"(“[^”]*”(?= \()|\d{1,2} [A-Z][a-z]{2} \d{4}|(?<![\w.-])-?\d[\d,]*(?:\.\d+)?(?:bn|m|k)?)")


class Missed:
    def __init__(self) -> None:
        # By check and by wording: each run's message, as its words and figures in turn.
        self._found: defaultdict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)

    def add(self, run: str, check: str, message: str) -> None:
        pieces = _REDRAWN.split(plainly(message))
        self._found[(check, *pieces[::2])][run] = pieces

    def commonest_first(self) -> list[Json]:
        """A figure that differs from run to run is left out."""
        return [
            {
                "check": check,
                "runs": len(runs),
                "message": "".join(
                    each[0] if len(set(each)) == 1 else "…" for each in zip(*runs.values(), strict=True)
                ),
            }
            for (check, *_), runs in sorted(self._found.items(), key=lambda each: -len(each[1]))
        ]
