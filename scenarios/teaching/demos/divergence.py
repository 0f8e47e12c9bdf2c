"""The days on which two runs differ, and why."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from scenarios.teaching.demos.story import Chapter, Story

CAUSES = {
    "facts": "the facts on their desks differ",
    "decisions": "they decide differently",
    "findings": "they act alike, but their answers or evidence differ",
    "claim": "they make different claims",
    "progress": "only one of them has played it",
}


class Parting(NamedTuple):
    checkpoint: int
    cause: str


def differences(first: Story, second: Story) -> Iterator[Parting]:
    """Each day on which the runs differ, with its first cause. A difference in their books is reported only once."""
    together = True
    for checkpoint, (one, other) in enumerate(zip_longest(first.chapters, second.chapters), 1):
        if cause := _cause(one, other, together):
            yield Parting(checkpoint, cause)
        together = together and cause in (None, "findings") and _same_course(one, other)


def _same_course(one: Chapter, other: Chapter) -> bool:
    """Whether two days went the same way. Order counts, since the same actions reordered leave another book."""
    return one.decisions == other.decisions


def _cause(one: Chapter | None, other: Chapter | None, together: bool) -> str | None:
    if one is None or other is None:
        return "progress"
    if together and one.opening_hash != other.opening_hash:
        return "facts"
    if one.closed != other.closed:
        return "progress"
    if sorted(one.decisions) != sorted(other.decisions):
        return "decisions"
    if one.claim != other.claim:
        return "claim"
    if {each.message for each in one.findings} != {each.message for each in other.findings}:
        return "findings"
    return None
