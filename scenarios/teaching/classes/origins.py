"""Which runs in a folder are retries of which, and which are copies. It goes by their logs, so names can change."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.core.log.records import Assist, DayOpened, Submission, as_json
from engine.core.session.play import Play
from engine.core.values import canonical
from scenarios.runs.time_spent import time_spent


@dataclass(frozen=True)
class Origin:
    """What a run's file says of where it came from."""

    name: str
    label: str
    # A hash of the log up to each morning, without the label.
    mornings: tuple[str, ...]
    # For a branch: which of those it first left from, and the file that it names as its first attempt.
    left_from: str | None
    first_attempt: str | None
    # A hash of all that was sent and read, or None if nothing was sent.
    content: str | None
    # A random token that the app sets at the first key press. It is different in every file that was not copied.
    mark: str

    @classmethod
    def of(cls, name: str, play: Play) -> "Origin":
        header, log = play.header, play.records[1:]
        running = hashlib.sha256(canonical([header.draw, header.protected]))
        mornings, left_from, sent = list[str](), None, False
        for record in log:
            running.update(canonical(as_json(record)))
            sent |= isinstance(record, Submission)
            if isinstance(record, DayOpened):
                mornings.append(running.hexdigest())
            elif isinstance(record, Assist) and record.what == "fork":
                left_from = left_from or mornings[-1]
        running.update(canonical([header.label, play.store.trace()]))
        content, first = running.hexdigest() if sent else None, header.forked_from.first if header.forked_from else None
        return cls(name, header.label, tuple(mornings), left_from, first, content, time_spent(play.store).mark)


def original_of(branch: Origin, runs: Iterable[Origin]) -> Origin | None:
    """The first attempt that a retry came from. On one draw many begin alike, so the nearest name settles a tie."""
    path = PurePosixPath(branch.name)
    return max(
        (each for each in runs if not each.left_from and each.label == branch.label and _leads_to(each, branch)),
        key=lambda each: (
            PurePosixPath(each.name).parent == path.parent,
            PurePosixPath(each.name).name == branch.first_attempt,
            branch.name.startswith(each.name.removesuffix(".desk")),
            len(each.name),
        ),
        default=None,
    )


def copies_of(run: Origin, hand_ins: Sequence[Origin]) -> list[str]:
    """The other hand-ins that are the same file, or were once. Two learners who merely chose alike are not copies."""
    return [each.name for each in hand_ins if each is not run and (_is_copy(run, each) or _is_copy(each, run))]


def _leads_to(run: Origin, branch: Origin) -> bool:
    return branch.left_from in run.mornings


def _is_copy(one: Origin, other: Origin) -> bool:
    if one.mark and one.mark == other.mark:
        return True
    if one.left_from and not other.left_from:  # A branch under a new label, from work that was already done.
        return one.left_from in other.mornings[1:]
    return one.content is not None and one.content == other.content and not (one.mark or other.mark)
