"""Ending the day: the review before, the result after, and the claim."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.core.batches.batch import Hold
from scenarios.runs.run import Run
from screens.forms.answers import ClaimForm
from screens.open_run.preview import preview_rows
from screens.open_run.run import OpenRun
from screens.rows.outcome import outcome_rows
from screens.teaching.learner.day_result import DayResult
from screens.teaching.learner.retry import retry
from screens.teaching.learner.tutor import Tutor
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Confirm, Page, ask
from screens.widgets.rows import Row
from screens.widgets.text import text
from screens.widgets.waiting import waited


class BatchReview(Page):
    HELP = "A last look. Enter sends the batch, and that cannot be undone. Escape goes back to the desk."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Send")]


async def submit(tutor: Tutor, redraw: Callable[[], Awaitable[None]]) -> Run | None:
    """Confirm and send the draft, or a hold if it has no action. Returns a fork if the person then asks to retry."""
    open_run = tutor.open_run
    day, holding, ends_day = open_run.checkpoint, not open_run.draft.actions, not open_run.domain.claim_closes
    if not await ask(BatchReview(f"End day {day}?" if ends_day else "Send this batch?", preview_rows(open_run))):
        return None
    result = open_run.submit([Hold()] if holding else [])
    await redraw()
    outcome = DayResult(tutor, day, result)
    if await ask(outcome) is not False:
        return None
    # If the person asked before the verdict was in, `retry` waits for it and finds the turning point.
    return await retry(tutor, None if outcome.judging and not outcome.lesson else outcome.day_to_retry)


async def check(open_run: OpenRun) -> None:
    """A dry run: of the format, which is free, or in practice of the controls too."""
    rows = [
        Row(text("The format only"), "format"),
        Row(text("The bank's controls too (marks the run assisted)"), "full"),
    ]
    if how := await ask(Chooser("Check the batch", rows)) if open_run.practice else "format":
        batch = open_run.batch([] if open_run.draft.actions else [Hold()])
        result = open_run.session.check(batch, format_only=how == "format")
        await ask(Page("Dry run: nothing was sent", outcome_rows(result, dry=True)))


async def claim(open_run: OpenRun) -> None:
    if open_run.draft.actions and not await ask(
        Confirm("Claim now?", "The actions in your batch will go with the claim.")
    ):
        return
    if made := await ask(ClaimForm(open_run)):
        open_run.draft.claim = made
        sending = open_run.send_in_background(open_run.batch())
        sent = await waited("The planner is playing the same days.", sending, can_leave=False)
        if sent and open_run.take_result(sent)["errors"]:
            await ask(Page("Your claim", outcome_rows(sent)))
