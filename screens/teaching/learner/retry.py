"""Going back to a morning to play it again. The first attempt is kept, and the new run is assisted."""

from engine.core.batches.batch import Batch, Hold
from engine.core.batches.intake import parse_batch
from engine.core.log.records import Submission
from scenarios.runs.run import Run
from scenarios.runs.saved import retry_of
from scenarios.teaching.lessons.lesson import Lesson
from screens.open_run.draft import Draft
from screens.open_run.run import MARKS_ASSISTED, OpenRun
from screens.teaching.learner.tutor import Tutor
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.rows import Row, aside
from screens.widgets.text import text
from screens.widgets.waiting import waited

JUDGING = "The planner is going over your moves."


def day_to_retry(lesson: Lesson) -> int | None:
    """The turning point or, where every move was sound, the first day that lost a mark."""
    if lesson.turning_point:
        return lesson.turning_point.day
    failed = (each for each in lesson.report.checks if not each["passed"] and each["id"] != "claim")
    return min((each["checkpoint"] for each in failed if each["checkpoint"] <= lesson.report.reached), default=None)


async def retry(tutor: Tutor, day: int | None = None) -> Run | None:
    """From the day given, a morning whose batch was stopped, or the turning point. With none, the person chooses."""
    open_run = tutor.open_run
    if (lesson := await waited(JUDGING, tutor.lesson())) is None:
        return None
    today = open_run.checkpoint * open_run.was_stopped
    if (day := day or today or day_to_retry(lesson) or await choose_day(open_run)) is None:
        return None
    branch = OpenRun(retry_of(open_run.run, day))
    draft = branch.draft
    draft.guided = open_run.draft.guided
    if not open_run.domain.claim_closes and (sent := _last_attempt(open_run, day)):
        # The answers need not be typed again. The move comes back only if it was sound.
        if day <= len(lesson.cards) and lesson.cards[day - 1].verdict == "sound":
            draft.actions = [each for each in sent.actions if not isinstance(each, Hold)]
        for answer in sent.answers:
            draft.put_answer(answer)
        wanted = branch.wanted()
        draft.conclusions = [each for each in sent.conclusions if each.need in wanted]
    branch.save()
    return branch.run


def _last_attempt(open_run: OpenRun, day: int) -> Draft | None:
    """The last well-formed batch with an action that was sent on a day, even if the bank's controls stopped it."""
    sent = (each for each in reversed(open_run.play.records) if isinstance(each, Submission) and each.checkpoint == day)
    read = (parse_batch(each.batch, open_run.domain) for each in sent if all(e.kind != "format" for e in each.errors))
    return next((Draft.of(each, day) for each in read if isinstance(each, Batch) and each.actions), None)


async def retry_any_day(tutor: Tutor) -> Run | None:
    day = await choose_day(tutor.open_run)
    return await retry(tutor, day) if day else None


async def choose_day(open_run: OpenRun) -> int | None:
    days = [Row(text(f"Day {each}"), each) for each in range(open_run.checkpoint, 0, -1)]
    day: int | None = await ask(Chooser("Retry from which morning?", [aside(MARKS_ASSISTED), *days]))
    return day
