"""A debrief in one file: no script, and nothing to fetch."""

from collections import Counter, defaultdict

from jinja2 import Environment

from desk.exports import html_charts, html_treasury
from desk.exports.templates import templates_in
from engine.core.grading.plain_words import plainly
from engine.core.session.play import Play
from engine.core.values import Cents, cents, date_words, money_words, titled
from scenarios.teaching.demos.exhibits import Exhibit, exhibit
from scenarios.teaching.demos.story import MEANINGS, Story, draw_words, for_review, mark_of, score_words, story_of
from scenarios.teaching.lessons.lesson import VERDICTS, Lesson, lesson_of

TOTALS = ("equity_change", "management_result")


def render(play: Play, *, collected: bool = False) -> str:
    """A paper that was `collected` at the end of an exam is reviewed even if it has no claim."""
    story, play = story_of(play, collected=collected), play.snapshot()
    state = play.state
    is_over = state.claimed or collected
    lesson = lesson_of(for_review(play)) if is_over or not state.header.protected else None
    report, chapters = story.report, story.chapters
    turning_point = lesson.turning_point.day if lesson and lesson.turning_point else None
    amounts = {
        f"Cash in all accounts at the close, {report.currency}": [each.closing_cash for each in chapters],
        f"Capital headroom each morning, {report.currency}": [each.headroom for each in chapters],
    }
    return (
        _environment()
        .get_template("html_debrief.jinja")
        .render(
            story=story,
            report=report,
            mark=mark_of(report, collected=collected),
            lesson=lesson,
            teaching=state.draw.get("teaching", {}) if is_over else {},
            verdicts=VERDICTS,
            clauses=_clauses(lesson, story, play) if lesson else [],
            draw=draw_words(report),
            meanings=MEANINGS,
            modes=Counter(each.failure_mode for each in story.findings),
            frame=html_charts,
            treasury_frame=html_treasury,
            pictures=html_treasury.pictures_of(play, turning_point, is_over=collected or bool(state.finished)),
            scores=html_charts.by_day([each.score for each in chapters], report.checkpoints, top=100),
            lines={
                title: html_charts.by_day([_whole_units(each) for each in series], report.checkpoints)
                for title, series in amounts.items()
                if report.checkpoints > 1 and any(each is not None for each in series)
            },
            split={name: cents(amount) / 100 for name, amount in report.economics.items() if name not in TOTALS},
        )
    )


def _clauses(lesson: Lesson, story: Story, play: Play) -> list[Exhibit]:
    """The documents that decide the turning point, as they read that morning."""
    if (card := lesson.turning_point) is None:
        return []
    book, fields = story.chapters[card.day - 1].desk, defaultdict[str, list[str]](list)
    for fact in card.facts:
        fields[fact["source"]] += [fact["field"]] if "field" in fact else []
    return [exhibit(book[source], book, play.domain, named) for source, named in fields.items() if source in book]


def _whole_units(amount: Cents | None) -> float | None:
    return None if amount is None else amount / 100


def _environment() -> Environment:
    environment = templates_in("desk", "exports")
    environment.filters |= html_treasury.FILTERS | {
        "titled": titled,
        "plain": lambda message: plainly(str(message)),
        "score": score_words,
        "date": date_words,
        "short": html_charts.short,
        "money": lambda text: money_words(cents(text)),
    }
    return environment
