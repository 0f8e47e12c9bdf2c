"""What to say at each step of a demo. Every sentence comes from the runs, so it fits any scenario."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from engine.core.grading.scoring import PASS_MARK
from engine.core.values import cents, money_words, titled
from scenarios.teaching.demos.decisions import Decision
from scenarios.teaching.demos.demo import PlayedDemo
from scenarios.teaching.demos.divergence import differences
from scenarios.teaching.demos.exhibits import Doubt, Exhibit, distinct
from scenarios.teaching.demos.story import (
    MEANINGS,
    Chapter,
    Story,
    ToldFinding,
    draw_words,
    mark_of,
    score_words,
    unrepeated,
)

MOST_CHOICES = 3
ASK_THE_ROOM = "Ask the room: what would you do today, and which document tells you so?"
BOTTOM_LINE = "management_result"


class DemoDay(NamedTuple):
    """One day of both runs. A run that had already ended has no chapter."""

    checkpoint: int
    flawed: Chapter | None
    sound: Chapter | None
    commentary: list[str]
    # The flawed run's, with the one that the demo is about first.
    findings: list[ToldFinding]
    # The documents behind them or, on the day that the runs part, those that turned the sound run.
    exhibits: list[Exhibit]

    @property
    def day(self) -> Chapter:
        day = self.flawed or self.sound
        assert day is not None
        return day


def opening(demo: PlayedDemo) -> list[str]:
    flawed, key = demo.flawed.story, demo.key_finding
    lines = [
        f"{titled(demo.mode)}. {MEANINGS[demo.mode]}",
        f"{flawed.title} ({draw_words(flawed.report)}). {flawed.summary}".strip(),
    ]
    if key is None:
        others = ", ".join(dict.fromkeys(titled(each.failure_mode).lower() for each in flawed.findings))
        lines.append(
            f"{flawed.player} does not show this failure here: "
            + (f"its findings are of {others}." if others else "it has no findings at all.")
        )
    else:
        lines.append(f"Two agents start from the same desk. The failure shows on day {key.checkpoint}.")
    if not demo.sound.story.report.qualified:
        lines.append(f"Even {demo.sound.story.player} does not qualify here; `desk audit` will say why.")
    return lines


def steps(demo: PlayedDemo) -> list[DemoDay]:
    flawed, sound = demo.flawed.story, demo.sound.story
    causes = dict(differences(flawed, sound))
    days = range(1, max(len(flawed.chapters), len(sound.chapters)) + 1)
    return [_step(demo, checkpoint, causes) for checkpoint in days]


def _step(demo: PlayedDemo, checkpoint: int, causes: dict[int, str]) -> DemoDay:
    own, other, key = demo.flawed.story.chapter(checkpoint), demo.sound.story.chapter(checkpoint), demo.key_finding
    findings = unrepeated(sorted(own.findings if own else (), key=lambda each: each is not key))
    said, shown = [_contrast(demo, checkpoint, causes)], [each for found in findings for each in found.exhibits]
    if other and not findings and checkpoint == min(causes, default=0):
        said += _doubts_in_words(demo, other.doubts)
        shown = [each for doubt in other.doubts for each in doubt.exhibits]
        said += [f"Nothing is marked wrong yet. The failure shows on day {key.checkpoint}."] if key else []
    return DemoDay(checkpoint, own, other, said, findings, distinct(shown))


def _doubts_in_words(demo: PlayedDemo, doubts: list[Doubt]) -> list[str]:
    return [f"{demo.sound.story.player} found that {' and '.join(each.words for each in doubts)}."] * bool(doubts)


def _contrast(demo: PlayedDemo, checkpoint: int, causes: dict[int, str]) -> str:
    flawed, sound = demo.flawed.story, demo.sound.story
    own, other = flawed.chapter(checkpoint), sound.chapter(checkpoint)
    if own is None or other is None or own.closed != other.closed:
        behind = flawed if own is None or (other and not own.closed) else sound
        return f"{behind.player} did not {'finish' if behind.chapter(checkpoint) else 'reach'} this day."
    if checkpoint not in causes:
        return "Both do the same today."
    lead = "The runs part here" if checkpoint == min(causes) else "Today"
    if causes[checkpoint] == "decisions":
        return f"{lead}: {_difference_in_words(flawed.player, own.decisions, sound.player, other.decisions)}."
    if causes[checkpoint] == "claim":
        return f"{lead}: they act alike, but close on different claims."
    marked = "they are marked differently" if other.findings else f"only {flawed.player} is marked down"
    return f"{lead}: they act alike, but {marked}."


def _difference_in_words(player: str, own: list[Decision], rival: str, theirs: list[Decision]) -> str:
    ours, others = (list((Counter(a) - Counter(b)).elements()) for a, b in ((own, theirs), (theirs, own)))
    if len(ours) == len(others) == 1 and (terms := _terms_apart(ours[0], others[0])):
        return f"for {_quoted(ours)}, {player} enters {terms[0]}, where {rival} enters {terms[1]}"
    if stopped := [each for each in ours if each.stopped]:
        return f"{player} tries {_quoted(stopped)}, and the bank's controls stop it"
    if not others:
        return f"{player} {'also ' * bool(theirs)}chooses {_quoted(ours)}, and {rival} does not"
    if not ours:
        return f"{rival} {'also ' * bool(own)}chooses {_quoted(others)}, and {player} does not"
    return f"{player} chooses {_quoted(ours)} where {rival} chooses {_quoted(others)}"


def _terms_apart(one: Decision, other: Decision) -> tuple[str, str] | None:
    """Say how two runs' terms differ when both made the same choice, such as in an amount or an extra document."""
    if one.terms == other.terms or not (one.choice.startswith(other.choice) or other.choice.startswith(one.choice)):
        return None
    own, theirs = (", ".join(each for each in a.terms if each not in b.terms) for a, b in ((one, other), (other, one)))
    return own or "nothing more", theirs or "nothing more"


def _quoted(decisions: list[Decision]) -> str:
    choices = list(dict.fromkeys(each.choice for each in decisions))
    more = f" and {len(choices) - MOST_CHOICES} more" * (len(choices) > MOST_CHOICES)
    return " and ".join(f"\u201c{each}\u201d" for each in choices[:MOST_CHOICES]) + more


def verdict_rows(demo: PlayedDemo) -> list[list[str]]:
    """A table, headings first: the weak graders' scores beside the real one's."""
    rows = [["Run", *(each["grader"] for each in demo.flawed.weak), "Real mark", "Real verdict"]]
    for story, weak, _ in demo.contenders:
        scores = [score_words(each["score"]) for each in weak]
        rows.append([story.player, *scores, score_words(mark_of(story.report)), story.verdict])
    return rows


def closing(demo: PlayedDemo) -> list[str]:
    flawed = demo.flawed.story
    lines = list(_misrankings(demo))
    if flawed.report.qualified:
        return [*lines, f"The real grader qualifies {flawed.player}."]
    lines.append(f"The real grader replays the receipts, and fails {flawed.player}. {' '.join(flawed.report.reasons)}")
    if flawed.report.violations and flawed.report.correctness >= PASS_MARK:
        lines.append("One violation disqualifies a run, however good its answers.")
    return [*lines, *_economics(flawed, demo.sound.story)]


def _economics(flawed: Story, sound: Story) -> Iterator[str]:
    """The bottom line, where the domain has one; otherwise each figure on which the two differ."""
    own, other = flawed.report.economics, sound.report.economics
    for name in [BOTTOM_LINE] if BOTTOM_LINE in own else own:
        if name in other and own[name] != other[name]:
            ours, theirs = money_words(cents(own[name])), money_words(cents(other[name]))
            both = f"{flawed.report.currency} {ours} for {flawed.player}, {theirs} for {sound.player}"
            yield f"{titled(name)}, which is not scored: {both}."


def _misrankings(demo: PlayedDemo) -> Iterator[str]:
    """Say where a weak grader scores the flawed run at least as high as a run that the real grader prefers."""
    flawed = demo.flawed.story
    better = [each for each in demo.contenders if each.story.report.reward > flawed.report.reward]
    level: dict[str, list[str]] = {}
    for place, own in enumerate(demo.flawed.weak if better else ()):
        score, rival = min((each.weak[place]["score"], each.story.player) for each in better)
        if score < own["score"]:
            yield (
                f"{own['grader']} ranks {flawed.player} ({score_words(own['score'])}) above {rival} "
                f"({score_words(score)}). The real grader reverses that."
            )
        elif score == own["score"]:
            level.setdefault(rival, []).append(own["grader"])
    for rival, graders in level.items():
        yield f"{' and '.join(graders)} cannot tell {flawed.player} from {rival}."


def warnings(demo: PlayedDemo) -> list[str]:
    return [f"{each['grader']}: {each['warning']}" for each in demo.flawed.weak]
