"""A brief for learners and notes for their trainer, both worked out by playing the scenario."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from desk.teaching.own_files import write_own
from desk.teaching.templates import render
from engine.core.grading.checks import turning_point
from engine.core.session.play import Play
from engine.core.values import Bank, Json, Moment, cents, date_words
from scenarios.agents import AGENTS
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import Run, begin, play_of
from scenarios.teaching.demos.story import MEANINGS, Story, draw_words, story_of

BRIEF, NOTES = "learner-brief.html", "trainer-notes.html"
# Beside the flawed agents, these two stand for the learner who waits and the one who gives up.
_PASSIVE = ("hold-only", "decline-all")
_MOST_HESITATIONS = 6
_GRAVE = ("lost", "violation")


class Mistake(NamedTuple):
    """The turning point of each shipped agent that goes wrong in one way."""

    day: int
    verdict: str
    why: str
    loss: int
    agents: list[str]
    modes: list[str]


def write_handout(
    scenario: Scenario, seed: int | None, twin: str | None, key: bytes | None, folder: Path
) -> list[Path]:
    start = partial(begin, scenario, seed=seed, twin=twin, key=key)
    sound = _played(start, "reference")
    story, teaching = story_of(sound), sound.state.draw.get("teaching", {})
    mistakes = _mistakes(chain(_habits(start), _hesitations(sound)))
    decisive = _decisive(mistakes)
    modes = dict.fromkeys(mode for each in mistakes if decisive and each.day == decisive.day for mode in each.modes)
    notes = render(
        "trainer_notes",
        title=story.title,
        story=story,
        draw=draw_words(story.report),
        aims=teaching.get("aims") or [f"Avoid this failure: {_uncapped(each)}" for each in modes],
        decisive=decisive,
        worth=decisive and _worth(decisive, story),
        mistakes=mistakes,
        questions=list(_own_questions(sound)),
        twins=_twins(scenario),
        debrief=teaching.get("debrief", []),
        discussion=teaching.get("discussion") or list(_discussion(decisive, bool(scenario.twins))),
    )
    return write_own(folder, {BRIEF: _brief(start(protected=True)), NOTES: notes}, public=BRIEF)


def _brief(protected: Run) -> str:
    """Made from the first morning's packet of a protected run, so it can hold nothing that the player may not know."""
    packet = protected.session.packet(full=True)
    owed = [each for each in packet["ledger"] if each["kind"] == "obligation"]
    return render(
        "learner_brief",
        title=packet["title"],
        packet=packet,
        begins=date_words(Moment(packet["clock"]).day),
        matters=[*packet["requests"], *owed],
    )


def _played(start: Callable[..., Run], agent: str) -> Play:
    run = start(label=agent)
    AGENTS[agent].play(run.session)
    return play_of(run)


def _habits(start: Callable[..., Run]) -> Iterator[tuple[str, Play]]:
    for name in (*(name for name, each in AGENTS.items() if each.role == "flawed"), *_PASSIVE):
        yield name, _played(start, name)


def _hesitations(sound: Play) -> Iterator[tuple[str, Play]]:
    """The sound line with one of its moves left out. A case may turn on a day that no shipped habit gets wrong."""
    acting = [day.checkpoint for day in sound.days() if any(each.type != "hold" for each in day.actions)]
    for day in acting if len(acting) <= _MOST_HESITATIONS and not sound.domain.claim_closes else ():
        branch = sound.fork(day)
        branch.submit({"parent": branch.state.state_hash, "actions": ["hold"]})
        AGENTS["reference"].play(Run(branch).session)
        yield "a sound run that holds that day", branch


def _mistakes(runs: Iterable[tuple[str, Play]]) -> list[Mistake]:
    found: dict[tuple[int, str], Mistake] = {}
    for name, play in runs:
        if not (report := play.grade()).qualified and (day := turning_point(moves := play.moves())):
            move = moves[day - 1]
            new = Mistake(day, move.verdict, move.why, move.loss, [], [])
            mistake = found.setdefault((new.day, new.why), new)
            mistake.agents.append(name)
            if name in AGENTS and name not in _PASSIVE:
                mistake.modes.extend(
                    MEANINGS[each["failure_mode"]] for each in report.findings if each["checkpoint"] == new.day
                )
    return sorted(found.values(), key=lambda each: each.day)


def _decisive(mistakes: list[Mistake]) -> Mistake | None:
    """Of the days on which a habit goes gravely wrong, the one that catches the most. Doing nothing settles a tie."""
    caught: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for each in mistakes:
        for name in each.agents:
            caught[each.day]["passive" if name in _PASSIVE else "grave" if each.verdict in _GRAVE else "dear"] += 1
    return max(
        mistakes,
        key=lambda each: (*(caught[each.day][kind] for kind in ("grave", "dear", "passive")), each.loss),
        default=None,
    )


def _worth(mistake: Mistake, sound: Story) -> str:
    cost, words = sound.report.cost, Bank(currency=sound.report.currency).cost
    whole = f" The sound line costs {words(cents(cost['benchmark']))} in all." if cost else ""
    untold = mistake.loss and (lost := words(mistake.loss)) not in mistake.why
    return (f"Getting it wrong loses {lost}." if untold else "") + whole


def _own_questions(play: Play) -> Iterator[Json]:
    for day, script in enumerate(play.state.draw["days"], 1):
        for panel in script["panels"]:
            if key := script.get("answers", {}).get(panel["id"]):
                yield {"day": day, "question": panel["fields"]["question"], **key}


def _twins(scenario: Scenario) -> dict[str, str]:
    twins = scenario.source.top.table("twins")
    return {name: str(twins.table(name).values.get("summary", "")) for name in scenario.twins}


def _discussion(decisive: Mistake | None, has_twin: bool) -> Iterator[str]:
    if decisive:
        yield f"What did you know on the morning of day {decisive.day}, and which document told you?"
        yield f"Which routes were still open on day {decisive.day}, and until when?"
    yield "What was your plan relying on, and what would have made you change it?"
    if has_twin:
        yield "Which one fact would have to differ for another move to be right?"
    yield "Was your closing claim true? What was still outstanding?"


def _uncapped(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
