"""Going back to a morning to play it again. The first attempt is kept, and the new run is assisted."""

from engine.core.log.records import Submission
from scenarios.runs.run import Run
from scenarios.runs.saved import retry_of
from scenarios.teaching.lessons.lesson import Lesson
from screens.draft import need_of
from screens.open_run import MARKS_ASSISTED, OpenRun
from screens.text import text
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.rows import Row, aside
from screens.widgets.waiting import waited

JUDGING = "The planner is going over your moves."


def day_to_retry(lesson: Lesson) -> int | None:
    """The turning point or, where every move was sound, the first day that lost a mark."""
    if lesson.turning_point:
        return lesson.turning_point.day
    failed = (each for each in lesson.report.checks if not each["passed"] and each["id"] != "claim")
    return min((each["checkpoint"] for each in failed if each["checkpoint"] <= lesson.report.reached), default=None)


async def retry(open_run: OpenRun, day: int | None = None) -> Run | None:
    """From the day given, or else from the turning point. With neither, the person chooses."""
    if (lesson := await waited(JUDGING, open_run.lesson())) is None:
        return None
    if (day := day or day_to_retry(lesson) or await choose_day(open_run)) is None:
        return None
    branch = OpenRun(retry_of(open_run.run, day))
    branch.draft.guided = open_run.draft.guided
    sent = [each for each in open_run.play.records if isinstance(each, Submission) and each.checkpoint == day]
    read = [each.batch for each in sent if not any(error.kind == "format" for error in each.errors)]
    if (acted := [each for each in read if each["actions"]]) and not open_run.domain.claim_closes:
        batch, draft = acted[-1], branch.draft
        # The answers need not be typed again. The move comes back only if it was sound.
        if day <= len(lesson.cards) and lesson.cards[day - 1].verdict == "sound":
            draft.actions = [each for each in batch["actions"] if each["type"] != "hold"]
        for answer in batch.get("answers", ()):
            draft.put_answer(dict(answer))
        wanted = branch.wanted()
        draft.conclusions = [each for each in batch.get("conclusions", ()) if need_of(each) in wanted]
    branch.save()
    return branch.run


async def retry_any_day(open_run: OpenRun) -> Run | None:
    day = await choose_day(open_run)
    return await retry(open_run, day) if day else None


async def choose_day(open_run: OpenRun) -> int | None:
    days = [Row(text(f"Day {each}"), each) for each in range(open_run.checkpoint, 0, -1)]
    day: int | None = await ask(Chooser("Retry from which morning?", [aside(MARKS_ASSISTED), *days]))
    return day
