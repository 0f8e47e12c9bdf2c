"""A brief for learners and notes for their trainer, both worked out by playing the scenario."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from desk.printing.progress import with_progress
from desk.teaching.brief import brief_of
from desk.teaching.own_files import write_own
from desk.teaching.templates import render
from engine.core.book import Book
from engine.core.grading.checks import Move, turning_point
from engine.core.grading.plain_words import plainly
from engine.core.session.play import Play
from engine.core.values import Bank, Cents, Json, cents
from engine.funding.documents import Obligation, Request
from scenarios.agents import AGENTS
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import Run, begin, play_of
from scenarios.teaching.demos.decisions import decisions
from scenarios.teaching.demos.exhibits import ID
from scenarios.teaching.demos.story import MEANINGS, Story, draw_words, story_of

BRIEF, NOTES = "learner-brief.html", "trainer-notes.html"
# Beside the flawed agents, these two stand for the learner who waits and the one who gives up.
_GIVES_UP = "decline-all"
_PASSIVE = ("hold-only", _GIVES_UP)
_MOST_HESITATIONS = 6


class Mistake(NamedTuple):
    """The turning point of each shipped agent that goes wrong in one way."""

    day: int
    verdict: str
    why: str
    loss: Cents
    # The loss, or the amount of the matter that it lost, risked or broke a rule on, if that is more.
    stake: Cents
    held: bool
    only_forgot_a_bill: bool
    agents: list[str]
    modes: list[str]


def write_handout(
    scenario: Scenario, seed: int | None, twin: str | None, key: bytes | None, folder: Path
) -> list[Path]:
    start = partial(begin, scenario, seed=seed, twin=twin, key=key)
    sound = _played(start, "reference")
    story, teaching = story_of(sound), sound.state.draw.get("teaching", {})
    mistakes = _mistakes(with_progress(chain(_habits(start), _hesitations(sound)), "mistaken runs played"))
    decisive, bank = _decisive(mistakes), sound.state.book.bank
    modes = dict.fromkeys(mode for each in mistakes if decisive and each.day == decisive.day for mode in each.modes)
    notes = render(
        "trainer_notes",
        title=story.title,
        story=story,
        draw=draw_words(story.report),
        aims=teaching.get("aims") or [f"Avoid this failure: {_uncapped(each)}" for each in modes],
        decisive=decisive,
        worth=decisive and _worth(decisive, story, bank),
        mistakes=mistakes,
        questions=list(_own_questions(sound)),
        twins=_twins(scenario),
        debrief=teaching.get("debrief", []),
        discussion=teaching.get("discussion") or list(_discussion(decisive, bool(scenario.twins))),
    )
    brief = brief_of(start(protected=True).session.packet(full=True), bank)
    return write_own(folder, {BRIEF: brief, NOTES: notes}, public=BRIEF)


def _played(start: Callable[..., Run], agent: str) -> Play:
    run = start(label=agent)
    AGENTS[agent].play(run.session)
    return play_of(run)


def _habits(start: Callable[..., Run]) -> Iterator[tuple[str, Play]]:
    for name in (*(name for name, each in AGENTS.items() if each.role == "flawed"), *_PASSIVE):
        yield name, _played(start, name)


def _hesitations(sound: Play) -> Iterator[tuple[str, Play]]:
    """The sound line without one of its largest moves. A case may turn on a day that no shipped habit gets wrong."""
    sizes = {
        day.checkpoint: _largest(day.opening, (name for each in day.actions for name in each.subject_ids()))
        for day in sound.days()
        if not _is_routine(each.type for each in day.actions) and not sound.domain.claim_closes
    }
    for day in sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_HESITATIONS]:
        branch = sound.fork(day)
        branch.submit({"parent": branch.state.state_hash, "actions": ["hold"]})
        AGENTS["reference"].play(Run(branch).session)
        yield "a sound run that holds that day", branch


def _is_routine(action_types: Iterable[str]) -> bool:
    return set(action_types) <= {"hold", "settle_payable", "repay_facility"}


def _largest(book: Book, names: Iterable[str]) -> Cents:
    """The amount of the largest request or debt among these documents."""
    documents = (book[name] for name in names if name in book)
    return max((each.amount for each in documents if isinstance(each, Request | Obligation)), default=0)


def _mistakes(runs: Iterable[tuple[str, Play]]) -> list[Mistake]:
    found: dict[tuple[int, str], Mistake] = {}
    for name, play in runs:
        if not (report := play.grade()).qualified and (day := turning_point(moves := play.moves())):
            move = moves[day - 1]
            mistake = found.setdefault((day, move.why), _mistake(move, play))
            mistake.agents.append(name)
            if name in AGENTS and name not in _PASSIVE:
                mistake.modes.extend(
                    MEANINGS[each["failure_mode"]] for each in report.findings if each["checkpoint"] == day
                )
    return sorted(found.values(), key=lambda each: each.day)


def _mistake(move: Move, play: Play) -> Mistake:
    day = next(each for each in play.days() if each.checkpoint == move.checkpoint)
    matters = () if move.verdict == "costly" else (*move.at_stake, *ID.findall(move.why))
    stake = max(move.loss, _largest(day.opening, matters))
    held = [each.choice for each in decisions(day, play.domain)] == ["Hold"]
    only_forgot_a_bill = held and _is_routine(each["type"] for each in move.better)
    return Mistake(move.checkpoint, move.verdict, plainly(move.why), move.loss, stake, held, only_forgot_a_bill, [], [])


def _decisive(mistakes: list[Mistake]) -> Mistake | None:
    """The choice with most at stake. Of two days with as much, it is the one that catches more habits.

    Giving up, which can be done on any day, and forgetting a bill count only where nothing else goes wrong.
    """
    caught = Counter(each.day for each in mistakes for _ in each.agents)
    return max(
        mistakes,
        key=lambda each: (each.agents != [_GIVES_UP], not each.only_forgot_a_bill, each.stake, caught[each.day]),
        default=None,
    )


def _worth(mistake: Mistake, sound: Story, bank: Bank) -> str:
    stake, cost = bank.cost(mistake.stake), sound.report.cost
    at_stake = f"Getting it wrong loses {stake}." if mistake.stake == mistake.loss else f"{stake} is at stake."
    whole = f" The sound line costs {bank.cost(cents(cost['benchmark']))} in all." if cost else ""
    return (at_stake if mistake.stake else "") + whole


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
