"""What to say at each step of a demo. Every sentence comes from the runs, so it fits any scenario."""

from collections.abc import Iterator
from typing import NamedTuple

from scenarios.demos.demo import Contender, Demo
from scenarios.demos.parting import differences
from scenarios.demos.story import MEANINGS, Chapter, Finding, draw_words, score_words, titled


class Step(NamedTuple):
    """One day of both runs. A run that had already ended has no chapter."""

    checkpoint: int
    flawed: Chapter | None
    sound: Chapter | None
    commentary: list[str]
    # The flawed run's, with the one that the demo is about first.
    findings: list[Finding]

    @property
    def day(self) -> Chapter:
        day = self.flawed or self.sound
        assert day is not None
        return day


def opening(demo: Demo) -> list[str]:
    flawed, key = demo.flawed.story, demo.key_finding
    lines = [
        f"{titled(demo.mode)}. {MEANINGS[demo.mode]}",
        f"{flawed.title} ({draw_words(flawed.report)}). {flawed.summary}".strip(),
        f"{flawed.player} plays it beside {demo.sound.story.player}. Both start from the same desk.",
    ]
    if key is None:
        others = ", ".join(dict.fromkeys(titled(each.failure_mode).lower() for each in flawed.findings))
        lines.append(
            f"{flawed.player} does not show this failure here: "
            + (f"its findings are of {others}." if others else "it has no findings at all.")
        )
    else:
        lines.append(f"Watch day {key.checkpoint}.")
    if not demo.sound.story.report.qualified:
        lines.append(f"Even {demo.sound.story.player} does not qualify here; `desk audit` will say why.")
    return lines


def steps(demo: Demo) -> list[Step]:
    flawed, sound, key = demo.flawed.story, demo.sound.story, demo.key_finding
    causes = dict(differences(flawed, sound))
    found = []
    for checkpoint in range(1, max(len(flawed.chapters), len(sound.chapters)) + 1):
        own, other = flawed.chapter(checkpoint), sound.chapter(checkpoint)
        findings = sorted(own.findings if own else (), key=lambda each: each is not key)
        said = [_contrast(demo, checkpoint, causes), *_consequence(demo, checkpoint, findings, causes)]
        found.append(Step(checkpoint, own, other, said, findings))
    return found


def _contrast(demo: Demo, checkpoint: int, causes: dict[int, str]) -> str:
    flawed, sound = demo.flawed.story, demo.sound.story
    own, other = flawed.chapter(checkpoint), sound.chapter(checkpoint)
    if own is None or other is None or causes.get(checkpoint) == "progress":
        behind = flawed if own is None or not own.closed else sound
        return f"{behind.player} did not {'finish' if behind.chapter(checkpoint) else 'reach'} this day."
    if checkpoint not in causes:
        return "Both do the same today."
    lead = "The runs part here" if checkpoint == min(causes) else "Today"
    if causes[checkpoint] == "decisions":
        return (
            f"{lead}: {flawed.player} chooses {_choice(own, other)} where {sound.player} chooses {_choice(other, own)}."
        )
    if causes[checkpoint] == "claim":
        return f"{lead}: they act alike, but close on different claims."
    return (
        f"{lead}: they act alike, but only the evidence of one holds up."
        if not other.findings
        else f"{lead}: they act alike, and are marked differently."
    )


def _choice(own: Chapter, other: Chapter) -> str:
    """The choices that set this run apart, with their terms only if nothing else does."""
    apart = [each for each in own.decisions if each not in other.decisions]
    shared = {each.choice for each in other.decisions}
    words = [str(each) if each.choice in shared else each.choice for each in apart]
    return " and ".join(f"\u201c{each}\u201d" for each in words) or ("nothing more" if own.decisions else "nothing")


def _consequence(demo: Demo, checkpoint: int, findings: list[Finding], causes: dict[int, str]) -> Iterator[str]:
    key = demo.key_finding
    if key and key.checkpoint == checkpoint:
        yield f"This is where it shows. {MEANINGS[demo.mode]}"
    elif findings:
        return
    elif key and checkpoint < key.checkpoint and checkpoint in causes:
        yield f"Nothing is marked wrong today. The failure shows on day {key.checkpoint}."


def verdict_rows(demo: Demo) -> list[list[str]]:
    """A table, headings first: the weak graders' scores beside the real one's."""
    rows = [["Run", *(each["grader"] for each in demo.flawed.weak), "Real score", "Real verdict"]]
    for story, weak in demo.contenders:
        scores = [score_words(each["score"]) for each in weak]
        rows.append([story.player, *scores, score_words(story.report.score), story.verdict])
    return rows


def closing(demo: Demo) -> list[str]:
    flawed = demo.flawed.story
    lines = [line for place in range(len(demo.flawed.weak)) if (line := _misranking(demo, place))]
    if flawed.report.qualified:
        return [*lines, f"The real grader qualifies {flawed.player}."]
    return [
        *lines,
        f"The real grader replays the receipts, and fails {flawed.player}. {' '.join(flawed.report.reasons)}",
    ]


def _misranking(demo: Demo, place: int) -> str | None:
    """Where a weak grader puts the flawed run level with or above one that the real grader prefers."""

    def weak(contender: Contender) -> float:
        return float(contender.weak[place]["score"] or 0)

    flawed, name = demo.flawed.story, demo.flawed.weak[place]["grader"]
    better = [each for each in demo.contenders if each.story.report.reward > flawed.report.reward]
    rival = min(better, key=weak, default=None)
    if rival is None or weak(rival) > weak(demo.flawed):
        return None
    if weak(rival) == weak(demo.flawed):
        return f"{name} cannot tell {flawed.player} from {rival.story.player}: both get {score_words(weak(rival))}."
    return (
        f"{name} ranks {flawed.player} ({score_words(weak(demo.flawed))}) above "
        f"{rival.story.player} ({score_words(weak(rival))}). The real grader reverses that."
    )


def warnings(demo: Demo) -> list[str]:
    return [f"{each['grader']}: {each['warning']}" for each in demo.flawed.weak]
