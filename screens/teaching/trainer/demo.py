"""A flawed run beside a sound one."""

from textual.content import Content

from scenarios.teaching.demos import commentary
from scenarios.teaching.demos.commentary import DemoDay
from scenarios.teaching.demos.demo import Contender, PlayedDemo
from scenarios.teaching.demos.story import Chapter, Story, draw_words, mark_of, score_words
from screens.rows.documents import document_rows
from screens.rows.report import bar
from screens.teaching.trainer import day_rows
from screens.teaching.trainer.stepper import Stepper, Stop, StopPane, StopPanes
from screens.widgets.rows import BLANK, Row, aside, heading, said, section
from screens.widgets.text import BAD, GOOD, HEADING, text, titled

MATTERS = ("requests", "quotes", "approvals")


class DemoScreen(Stepper):
    HELP = (
        "Two agents play the same desk: one with a single fault, on the left, and a sound one. Step through the days "
        "and, at the stop marked ?, ask the room what it would do. "
        "✗ marks a day with a violation and ! one with a lesser finding. The last stop "
        "sets the weak graders' verdicts beside the real one."
    )

    def __init__(self, demo: PlayedDemo) -> None:
        super().__init__()
        self.demo, self.steps = demo, commentary.steps(demo)
        days = [
            day_rows.stop_of(each.flawed) if each.flawed else Stop(str(each.checkpoint), "Never reached")
            for each in self.steps
        ]
        # The place of the stop that shows the decisive morning, before either run has moved.
        self.pause = demo.decisive_day
        if self.pause:
            days.insert(self.pause - 1, Stop(f"{self.pause}?", "Ask the room"))
        self.stops = [Stop("Start", "The case"), *days, Stop("Verdict", "The weak graders and the real one")]

    @property
    def step(self) -> DemoDay | None:
        day = self.place - (self.pause is not None and self.place > self.pause)
        return self.steps[day - 1] if 0 < day <= len(self.steps) else None

    def headline(self) -> tuple[Content, Content]:
        story, step = self.demo.flawed.story, self.step
        status = (
            f"Day {step.checkpoint}/{story.report.checkpoints}  {step.day.date}" if step else draw_words(story.report)
        )
        return text((titled(self.demo.mode), HEADING), "  ", story.title), text(status)

    def panes(self) -> StopPanes:
        if step := self.step:
            return self._question(step) if self.place == self.pause else self._day(step)
        return self._verdicts() if self.place else self._start()

    def _start(self) -> StopPanes:
        first, *rest = commentary.opening(self.demo)
        rows = [heading(first), *(row for line in rest for row in (BLANK, said(line))), BLANK]
        rows += (said(each.summary, mark=_name(each)) for each in self.demo.contenders if each.summary)
        desk = day_rows.exhibit_rows(self.steps[0].day.arrivals, whole=True)
        return StopPanes(
            comment=StopPane("The case", rows), papers=StopPane("On the desk", desk) if self.roomy else None
        )

    def _question(self, step: DemoDay) -> StopPanes:
        """Only what the flawed run had before it that morning: no move, finding or highlighted clause."""
        story, day = self.demo.flawed.story, step.day
        so_far = day_rows.earlier_rows(story.chapters, step.checkpoint)
        asking = [heading(commentary.ASK_THE_ROOM), aside("Go on when they have chosen."), BLANK]
        asking += [*section("That morning", day_rows.news_rows(day)), *so_far]
        open_matters = [
            each for each in story.domain.on_desk(day.desk) if each.schema.section in MATTERS and not each.closed
        ]
        desk = [row for each in open_matters for row in (*document_rows(each, day.desk, story.domain), BLANK)]
        return StopPanes(
            comment=StopPane(f"Before {story.player} moves", asking),
            papers=StopPane("On the desk", desk) if desk else None,
        )

    def _day(self, step: DemoDay) -> StopPanes:
        words = [*day_rows.listed(step.commentary), *[BLANK] * self.roomy]
        news = day_rows.news_rows(step.day)
        if step.exhibits:
            facts = day_rows.exhibit_rows(step.exhibits, whole=self.roomy)
            papers = StopPane(day_rows.MISSED, facts + section("That morning", news)[:-1] * bool(step.day.news))
        else:
            arrivals = day_rows.exhibit_rows(step.day.arrivals, whole=self.roomy)
            papers = StopPane("That morning", [*news, *[BLANK] * bool(arrivals), *arrivals])
        title = "Commentary" + ": this is the failure" * any(each is self.demo.key_finding for each in step.findings)
        return StopPanes(
            self._run(self.demo.flawed.story, step, step.sound),
            self._run(self.demo.sound.story, step, step.flawed),
            StopPane(title, [*words, *day_rows.finding_rows(step.findings)]),
            papers,
        )

    def _run(self, story: Story, step: DemoDay, beside: Chapter | None) -> StopPane:
        """On a small screen, a day with findings has room only for what sets the runs apart."""
        chapter = story.chapter(step.checkpoint)
        if chapter is None:
            return StopPane(story.player, [aside(story.ending)])
        if step.findings and not self.roomy:
            common = {term for each in beside.decisions for term in each.terms} if beside else ()
            rows = day_rows.decision_rows(chapter, common)
        else:
            rows = day_rows.earlier_rows(story.chapters, step.checkpoint) if self.roomy else []
            rows += [*day_rows.decision_rows(chapter), *day_rows.listed(chapter.outcomes)]
        return StopPane(story.player, rows, day_rows.result_of(chapter))

    def _verdicts(self) -> StopPanes:
        contenders, width = self.demo.contenders, max(0, min(30, self.size.width // 2 - 29))
        weak = [
            row
            for place, first in enumerate(self.demo.flawed.weak)
            for row in (
                heading(first["grader"]),
                *(_scored(each, each.weak[place]["score"], width) for each in contenders),
            )
        ]
        real = [heading("mark"), *(_scored(each, mark_of(each.story.report), width) for each in contenders)]
        real += [heading("verdict"), *map(_verdict, contenders)]
        words = [*day_rows.listed(commentary.closing(self.demo)), BLANK]
        return StopPanes(
            StopPane("Weak graders (teaching aids)", weak),
            StopPane("The real grader", real),
            StopPane("Commentary", [*words, *map(aside, commentary.warnings(self.demo))]),
        )


def _name(contender: Contender) -> Content:
    return text(" ".join(contender.story.player.split())).truncate(17, ellipsis=True, pad=True) + " "


def _scored(contender: Contender, score: float | None, width: int) -> Row:
    return said(_name(contender), *bar((score or 0) / 100, "$secondary", width), (f"{score_words(score):>6}", "bold"))


def _verdict(contender: Contender) -> Row:
    story = contender.story
    return said(
        _name(contender), (f"✓ {story.verdict}", GOOD) if story.report.qualified else (f"✗ {story.verdict}", BAD)
    )
