"""Ending the day: the review before, the receipts and marks after, the claim, and trying again."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from engine.core.values import Json
from scenarios.runs.run import Run
from scenarios.runs.saved import new_run_path
from screens.forms.answers import ClaimForm
from screens.open_run import MARKS_ASSISTED, OpenRun
from screens.run_views.batch import closing_rows
from screens.run_views.today import morning_rows
from screens.text import text
from screens.views.outcome import outcome_rows
from screens.views.report import check_rows, closed_checks, so_far_rows
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Confirm, Page, ask
from screens.widgets.rows import BLANK, Row, heading, said, section

HOLD = {"type": "hold"}


class Review(Page):
    HELP = "A last look. Enter sends the batch, and that cannot be undone. Escape goes back to the desk."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Send")]


class Outcome(Page):
    """The result of a submission. It closes with False if the person asks to retry the day."""

    HELP = "What happened, and how it was marked. Under each failure is the clause that would have decided it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Go on"),
        Binding("R", "retry", "Retry this day", id="retry", tooltip="Branch from that morning, as an assisted run"),
    ]

    def __init__(self, title: str, rows: Sequence[Row], *, can_retry: bool) -> None:
        super().__init__(title, rows)
        self.can_retry = can_retry

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.can_retry if action == "retry" else super().check_action(action, parameters)

    def action_retry(self) -> None:
        self.finish(False)


async def submit(open_run: OpenRun, redraw: Callable[[], None]) -> Run | None:
    """Confirm and send the draft, or a hold if it has no action. Returns a fork if the person then asks to retry."""
    day, holding, ends_day = open_run.checkpoint, not open_run.draft.actions, not open_run.domain.claim_closes
    rows = closing_rows(open_run)
    if holding:
        rows += section("Actions", [said(("Hold. ", "bold"), "Nothing is traded or paid today.")])
    if not await ask(Review(f"End day {day}?" if ends_day else "Send this batch?", rows)):
        return None
    result = open_run.submit([HOLD] if holding else [])
    redraw()
    closed = ends_day and result["status"] in ("accepted", "stopped")
    title = f"Day {day} is closed" if closed else "Your batch"
    outcome = Outcome(
        title,
        _after(open_run, day, result) if closed else outcome_rows(result),
        can_retry=open_run.practice and (closed or _stopped_by_control(result)),
    )
    return await retry(open_run, day) if await ask(outcome) is False else None


def _stopped_by_control(result: Json) -> bool:
    return any(each["kind"] == "control" for each in result["errors"])


def _after(open_run: OpenRun, day: int, result: Json) -> list[Row]:
    rows = outcome_rows(result)
    if open_run.practice:
        report = open_run.run.grade()
        checks = [each for each in closed_checks(report) if each["checkpoint"] == day]
        marks = check_rows(checks, report.findings, open_run.book, open_run.domain)
        rows[2:2] = [*so_far_rows(report), BLANK, *section("Marks", marks)]
    if not open_run.finished and (news := morning_rows(open_run)):
        rows += [heading(f"── Day {open_run.checkpoint} ──"), *news]
    return rows


async def check(open_run: OpenRun) -> None:
    """A dry run: of the format, which is free, or in practice of the controls too."""
    rows = [
        Row(text("The format only"), "format"),
        Row(text("The bank's controls too (marks the run assisted)"), "full"),
    ]
    if how := await ask(Chooser("Check the batch", rows)) if open_run.practice else "format":
        batch = open_run.batch([] if open_run.draft.actions else [HOLD])
        result = open_run.session.check(batch, format_only=how == "format")
        await ask(Page("Dry run: nothing was sent", outcome_rows(result, dry=True)))


async def claim(open_run: OpenRun) -> None:
    if open_run.draft.actions and not await ask(
        Confirm("Claim now?", "The actions in your batch will go with the claim.")
    ):
        return
    if made := await ask(ClaimForm(open_run)):
        open_run.draft.claim = made
        if (result := open_run.submit())["errors"]:
            await ask(Page("Your claim", outcome_rows(result)))


async def retry(open_run: OpenRun, day: int | None = None) -> Run | None:
    if day is None:
        days = [Row(text(f"Day {each}"), each) for each in range(open_run.checkpoint, 0, -1)]
        day = days[0].value if len(days) == 1 else await ask(Chooser("Retry from which morning?", days))
    question = (
        f"A new run starts from that morning, with what you sent as its draft. This one is kept. {MARKS_ASSISTED}"
    )
    if day is None or not await ask(Confirm(f"Retry day {day}?", question)):
        return None
    branch = OpenRun(open_run.run.fork(day, new_run_path(open_run.play.state.draw["scenario"])))
    sent = [each for each in open_run.play.records if each["record"] == "submission" and each["checkpoint"] == day]
    sound = [each["batch"] for each in sent if not any(error["kind"] == "format" for error in each["errors"])]
    if (acted := [each for each in sound if each["actions"]]) and not open_run.domain.claim_closes:
        branch.draft.actions = [each for each in acted[-1]["actions"] if each != HOLD]
        for answer in acted[-1].get("answers", ()):
            branch.draft.put_answer(dict(answer))
        branch.draft.conclusions = list(acted[-1].get("conclusions", ()))
        branch.save()
    return branch.run
