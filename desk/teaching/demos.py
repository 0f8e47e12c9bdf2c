"""The demos that a command asks for, as text and as JSON."""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from desk.agents import AgentError, load_agent, prints_to_stderr
from desk.printing.console import tell
from desk.printing.layout import table, wrapped
from engine.core.errors import DeskError
from engine.core.grading.checks import FOUR_MODES, FailureMode
from engine.core.session.session import Session
from engine.core.values import Json, parse_word
from scenarios.agents import AGENTS
from scenarios.catalogue.lookup import load
from scenarios.teaching.demos import commentary
from scenarios.teaching.demos.commentary import DemoDay
from scenarios.teaching.demos.demo import Contender, DemoRequest, NamedAgent, PlayedDemo
from scenarios.teaching.demos.exhibits import Exhibit, Piece
from scenarios.teaching.demos.story import Chapter, ToldFinding

COLUMN = 47


def mode_of(name: str | None) -> FailureMode | None:
    try:
        return None if name is None else FailureMode(parse_word(name, [each.value for each in FOUR_MODES]))
    except ValueError as error:
        raise DeskError(f"The failure mode {error}") from None


def case_of(
    scenario: str | None, encoding: str | None, agent: str | None, seed: int | None, twin: str | None
) -> DemoRequest:
    case = None if scenario is None else load(scenario, encoding)
    return DemoRequest(case, None if agent is None else _player(agent), seed, twin)


def _player(name: str) -> NamedAgent:
    with prints_to_stderr():
        agent = load_agent(name)

    def play(session: Session) -> None:
        try:
            with prints_to_stderr():
                agent(session)
        except AgentError as error:
            tell(f"{error} The demo covers what it had played.")

    return NamedAgent(name, play, AGENTS[name].summary if name in AGENTS else "")


def played(case: DemoRequest, mode: FailureMode | None) -> list[PlayedDemo]:
    """Play the demo of a failure mode. With no mode, play the one that a named agent shows, or else all four."""
    return [case.demo(mode)] if mode or case.player else [case.demo(each) for each in FOUR_MODES]


def all_lines(demos: list[PlayedDemo]) -> Iterator[str]:
    for place, demo in enumerate(demos):
        yield from ("", "") * bool(place)
        yield from _demo_lines(demo)


def _demo_lines(demo: PlayedDemo) -> Iterator[str]:
    yield from (demo.mode.value, "=" * len(demo.mode.value))
    yield from wrapped(commentary.opening(demo))
    yield from wrapped((f"{each.story.player}: {each.summary}" for each in demo.contenders if each.summary), "  ")
    for step in commentary.steps(demo):
        yield ""
        yield from _step_lines(demo, step)
    headings, *rows = commentary.verdict_rows(demo)
    yield from ("", "Verdicts", *(f"  {line}" for line in table(headings, rows)), "")
    yield from wrapped([*commentary.closing(demo), *commentary.warnings(demo)], "  ")


def _step_lines(demo: PlayedDemo, step: DemoDay) -> Iterator[str]:
    yield f"Day {step.checkpoint}, {step.day.date}"
    yield from wrapped(step.day.news, "  ")
    if step.checkpoint == demo.decisive_day:
        yield from wrapped([commentary.ASK_THE_ROOM], "  ? ")
    columns = _column(demo.flawed.story.player, step.flawed), _column(demo.sound.story.player, step.sound)
    yield from (f"  {left:<{COLUMN}} | {right}".rstrip() for left, right in zip_longest(*columns, fillvalue=""))
    yield from wrapped(step.commentary, "  > ")
    for each in step.findings:
        yield from wrapped(
            [f"{each.failure_mode}: {each.message}"], "  VIOLATION " if each.violation else "  Finding   "
        )
    for exhibit in step.exhibits:
        yield from wrapped([f"{exhibit.heading}. {exhibit.seen}"], "    ")
        yield from wrapped(_clauses(exhibit.deciding, ">>{}<<") + exhibit.unstated, "      ")


def _column(player: str, chapter: Chapter | None) -> list[str]:
    if chapter is None:
        return textwrap.wrap(f"{player}: never reached", COLUMN)
    lines = [f"{player}: {chapter.result}"]
    lines += [*map(str, chapter.decisions), *chapter.outcomes, chapter.claim]
    return [part for line in lines for part in textwrap.wrap(line, COLUMN, subsequent_indent="  ")]


def _clauses(clauses: list[list[Piece]], mark: str = "{}") -> list[str]:
    return ["".join(mark.format(text) if decides else text for text, decides in clause) for clause in clauses]


def demo_json(demo: PlayedDemo) -> Json:
    report, key = demo.flawed.story.report, demo.key_finding
    return {
        "failure_mode": demo.mode.value,
        "scenario": report.scenario,
        "seed": report.seed,
        "twin": report.twin,
        "opening": commentary.opening(demo),
        "decisive_day": demo.decisive_day,
        "key_finding": key and _finding(key),
        "steps": [
            {
                "checkpoint": step.checkpoint,
                "flawed": _chapter(step.flawed),
                "sound": _chapter(step.sound),
                "commentary": step.commentary,
                "findings": [_finding(each) for each in step.findings],
                "documents": [_document(each) for each in step.exhibits],
            }
            for step in commentary.steps(demo)
        ],
        "flawed": _contender(demo.flawed),
        "small_slip": demo.slipped and _contender(demo.slipped),
        "sound": _contender(demo.sound),
        "closing": commentary.closing(demo),
    }


def _chapter(chapter: Chapter | None) -> Json | None:
    if chapter is None:
        return None
    kept = {name: getattr(chapter, name) for name in ("news", "outcomes", "claim", "score")}
    return {"decisions": [str(each) for each in chapter.decisions], **kept}


def _finding(finding: ToldFinding) -> Json:
    return {name: getattr(finding, name) for name in ("checkpoint", "failure_mode", "violation", "message")}


def _document(exhibit: Exhibit) -> Json:
    kept = {name: getattr(exhibit, name) for name in ("id", "version", "title", "facts")}
    return {**kept, "text": _clauses(exhibit.clauses)}


def _contender(contender: Contender) -> Json:
    report = contender.story.report
    kept = {name: getattr(report, name) for name in ("mark", "score", "qualified", "reward", "reasons")}
    return {"agent": report.label, **kept, "weak_graders": {each["grader"]: each["score"] for each in contender.weak}}
