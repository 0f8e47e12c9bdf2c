"""The desk with a person at it. Each command is a key, a line in the help and an entry in the palette.

Each dialog is imported when it is first opened, so that the first frame does not wait for any of them.
"""

from collections.abc import Awaitable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from engine.core.batches.batch import Hold, Need
from engine.core.book.panels import Panel
from engine.core.documents import Document
from engine.core.errors import DeskError
from scenarios.runs.run import Run
from screens.base_app.navigator import Navigator
from screens.domains.lens import Ground, Start
from screens.open_run.batch_rows import DraftedAction
from screens.open_run.run import OpenRun
from screens.play.board import Board
from screens.play.pane_contents import reading
from screens.play.removing import removable, remove
from screens.rows.cues import Cue
from screens.rows.documents import diff_rows
from screens.rows.receipts import Balance
from screens.teaching import progress
from screens.teaching.learner.coach import next_step, retry_words
from screens.teaching.learner.tutor import Tutor
from screens.widgets.dialog import GUIDING, Page, ask
from screens.widgets.key_bar import key_for
from screens.widgets.rows import Rows, said
from screens.widgets.text import text
from screens.widgets.waiting import waited


def _key(key: str, name: str, label: str, tooltip: str, *, show: bool = True) -> Binding:
    return Binding(key, name, label, show=show, id=name, tooltip=tooltip)


class PlayScreen(Board):
    HELP = (
        "Answer the questions, add any actions to the batch, and submit it. Enter acts on the row under the cursor. "
        "The run and your draft save themselves."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("enter", "act", "Act", "Answer, act on or open the row under the cursor"),
        _key("b", "board", "Board", "The morning on one screen: every open matter, its routes, and your draft"),
        _key("s", "submit", "Submit", "Look over the batch, and send it"),
        _key("h", "hold", "Hold", "End the day without trading or paying"),
        _key("C", "claim", "Claim", "Say how things stand, and end the run"),
        _key("i", "hint", "Hint", "The matter, then what to read, then the move; marks the run assisted"),
        _key("S", "show", "Show me", "The planner's move for today; marks the run assisted", show=False),
        _key("p", "pictures", "Cash", "The cash ladder, with your batch in it; then the risks, maturities and the LCR"),
        _key("x,delete", "remove", "Remove", "Take this action, conclusion or answer out of the batch"),
        _key("d", "diff", "Diff", "Set this document against its earlier versions"),
        _key("slash", "search", "Search", "Find any document, by any word in it"),
        _key("equals_sign", "calculator", "Calculate", "Sums, prices and capital; the result can answer a question"),
        _key("g", "glossary", "Glossary", "What the terms in the reader mean"),
        _key("n", "notes", "Notes", "Your own notes, kept with the run"),
        _key("a", "any_action", "Any action", "Choose from every action"),
        _key("k", "check", "Check", "A dry run of the batch"),
        _key("r", "report", "Report", "Your turning point, and each day's verdict and marks"),
        _key("w", "working", "Working", "Open each mark and capital line to its inputs, formula and rule"),
        _key("c", "conclude", "Conclude", "Give a finding on any relation", show=False),
        _key("R", "retry", "Retry", "Go back to the turning point, as an assisted run", show=False),
        _key("D", "retry_day", "Retry any day", "Go back to a morning that you choose, as an assisted run", show=False),
        _key("G", "guide", "Guide", "Show or hide the guide", show=False),
        _key("H", "home", "Home", "Back to the home screen; everything is saved"),
        Binding("q", "app.quit", "Quit", id="leave", tooltip="Everything is saved"),
        Binding("escape", "back", "Back", show=False, id="back", tooltip="From the board to the panes"),
    ]

    def __init__(self, open_run: OpenRun, navigator: Navigator) -> None:
        super().__init__(open_run)
        self.navigator, self.tutor = navigator, Tutor(open_run)
        self.visited: set[str] = set()
        self.coach = Static(classes="coach")

    async def on_mount(self) -> None:
        self.open_run.send_warnings_to(self.navigator.warn)
        if self.open_run.is_busy:
            await self.open_board()

    def on_unmount(self) -> None:
        self.open_run.save()  # A last try, in case the file was locked at the last change.

    @property
    def document(self) -> Document | None:
        """The document under the cursor, unless it is a question."""
        return self.pointed if isinstance(self.pointed, Document) and self.pointed.kind != "panel" else None

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.coach

    def follow(self) -> None:
        super().follow()
        self.visited.add(self.leading.id or "")
        open_run, key = self.open_run, partial(key_for, self)
        guided, again = open_run.draft.guided, open_run.retried_day == open_run.checkpoint and not open_run.finished
        # Dialogs show their help unasked only on the first day, because it takes up room.
        if (first_day := guided and open_run.checkpoint == 1) != self.app.has_class(GUIDING):
            self.app.set_class(first_day, GUIDING)
        lines = [retry_words(self.tutor, key)] if again else []
        lines += [next_step(open_run, self.visited, self.leading.id or "", key)] if guided else []
        self.coach.display = bool(lines)
        self.coach.update(text(" ".join(lines)))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        open_run, booking = self.open_run, self.open_run.domain.claim_closes
        playing = not open_run.finished
        if action == "start":
            return self._start_for(str(parameters[0])) is not None
        allowed = {
            "submit": playing and (not booking or bool(open_run.draft.actions)),
            "hold": playing and not booking and not open_run.draft.actions,
            "claim": not open_run.claimed and (booking or open_run.finished),
            "remove": playing and removable(open_run, self.leading.value),
            "diff": bool(self.document and self.document.previous),
            "pictures": open_run.lens.explains,
            "working": open_run.lens.explains,
            "any_action": playing,
            "check": playing,
            "conclude": playing and bool(open_run.domain.relations),
            "report": open_run.claimed or (open_run.practice and not booking),
            "retry": open_run.practice,
            "retry_day": open_run.practice,
            "hint": self.tutor.has_hints,
            "show": self.tutor.has_hints,
            "board": playing and open_run.lens.plans and not self.morning,
            "guide": open_run.lens.plans,
        }
        return allowed.get(action, True)

    def _run_dialogs(self, steps: Awaitable[object]) -> None:
        """Run a series of dialogs in a worker. Then save the draft, and open any fork that they returned."""

        async def run() -> None:
            result, was_claimed = None, self.open_run.claimed
            try:
                result = await steps
                if self.open_run.claimed and not was_claimed:
                    self.redraw()
                    result = await self._report()
            except DeskError as error:
                await ask(Page("That could not be done", [said(str(error))], classes="-small"))
            self.open_run.save()
            self.redraw()
            if isinstance(result, Run):
                self.navigator.show_run(result)
            elif result == "home":
                self.action_home()

        self.run_worker(run())

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        self.action_act()

    def action_act(self) -> None:
        from screens.forms.actions import actions_on
        from screens.play import edit_batch
        from screens.play.ledger_dialogs import BalanceReceipts, offer_working

        open_run, value = self.open_run, self.pointed
        if start := self._start_for("take"):
            return self._run_dialogs(self._begin(start))
        match value:
            case Panel():
                self._run_dialogs(self._answer(value))
            case Cue.CASH:
                self.action_pictures()
            case Document() if not open_run.finished and (offered := actions_on(open_run, value)):
                self._run_dialogs(edit_batch.add_action(open_run, offered, value))
            case DraftedAction(place):
                self._run_dialogs(edit_batch.edit_action(open_run, place))
            case Ground():
                self._run_dialogs(edit_batch.argue(open_run, value))
            case Need():
                self._run_dialogs(edit_batch.argue(open_run, Ground((value,))))
            case Balance(account):
                self.app.push_screen(BalanceReceipts(open_run, account))
            case Cue.CLAIM:
                self.action_claim()
            case Cue.REPORT:
                self.action_report()
            case Cue.WORKING:
                self._run_dialogs(offer_working(open_run))
            case _:
                self.app.push_screen(Page("Reader", reading(value, open_run)))
        return None

    def _start_for(self, command: str) -> Start | None:
        return self.morning.start(command) if self.morning and self.leading is self.morning else None

    def action_start(self, command: str) -> None:
        if start := self._start_for(command):
            self._run_dialogs(self._begin(start))

    async def _begin(self, start: Start) -> None:
        """Once a matter is dealt with, the cursor moves on to the next."""
        from screens.play import edit_batch

        if await edit_batch.start_action(self.open_run, *start) and self.morning:
            self.morning.draw()
            if start.action not in ("escalate", "enquire"):
                self.morning.move_on()

    async def _answer(self, panel: Panel) -> None:
        from screens.play import edit_batch

        await edit_batch.answer(self.open_run, panel)
        if self.open_run.answered(panel):
            self.point_at_question()

    def action_submit(self) -> None:
        from screens.play import end_of_day

        self._run_dialogs(end_of_day.submit(self.tutor, self._after_sending))

    action_hold = action_submit

    async def _after_sending(self) -> None:
        """A new morning opens on the board if it is busy, or if the last one was played there."""
        open_run = self.open_run
        if open_run.draft.actions or open_run.domain.claim_closes:
            self.redraw()
            for place in list(open_run.stopped_actions())[:1]:
                self.set_focus(pane := self.morning or self.panes["batch"])
                pane.go_to(DraftedAction(place))
            return
        if self.open_run.is_busy or (self.morning and not open_run.finished):
            await self.open_board()
        else:
            self.action_pane("today")
        self.redraw()
        (self.morning or self.panes["today"]).action_end(-1)
        self.point_at_question()

    def action_claim(self) -> None:
        from screens.play import end_of_day

        self._run_dialogs(end_of_day.claim(self.open_run))

    def action_check(self) -> None:
        from screens.play import end_of_day

        self._run_dialogs(end_of_day.check(self.open_run))

    def action_retry(self) -> None:
        from screens.teaching.learner.retry import retry

        self._run_dialogs(retry(self.tutor))

    def action_retry_day(self) -> None:
        from screens.teaching.learner.retry import retry_any_day

        self._run_dialogs(retry_any_day(self.tutor))

    def action_hint(self) -> None:
        self._run_dialogs(self._hint(1))

    def action_show(self) -> None:
        from screens.teaching.learner.hints import RUNGS

        self._run_dialogs(self._hint(len(RUNGS)))

    async def _hint(self, rung: int) -> None:
        from screens.teaching.learner.hints import offer_hint

        if document := await offer_hint(self.tutor, rung):
            self.reveal(document)

    def action_guide(self) -> None:
        self.open_run.draft.guided ^= True
        self.open_run.save()
        self.follow()

    async def action_board(self) -> None:
        pointed, board = self.document, await self.open_board()
        board.draw()
        board.go_to_paper(pointed)
        self.follow()

    def action_report(self) -> None:
        self._run_dialogs(self._report())

    async def _report(self) -> object:
        from screens.teaching.learner.report import ReportDialog
        from screens.teaching.learner.retry import JUDGING, retry, retry_any_day

        open_run = self.open_run
        if why := self.navigator.why_report_is_withheld():
            return await ask(Page("Your paper is in", [said(why)], classes="-small"))
        if (lesson := await waited(JUDGING, self.tutor.lesson())) is None:
            return None
        if open_run.claimed:
            try:
                if copy := progress.record(lesson.report):
                    open_run.warn(f"Your progress file was damaged, and has been set aside as {copy}.")
            except DeskError as error:
                open_run.warn(f"This result is not on your path. {error}")
        match await ask(marks := ReportDialog(open_run, lesson, confined=self.navigator.confined)):
            case "retry":
                return await retry(self.tutor)
            case "retry_day":
                return await retry_any_day(self.tutor)
            case "next" if marks.next_drill:
                return self.navigator.new_run(marks.next_drill)
            case choice:
                return choice

    def action_remove(self) -> None:
        remove(self.open_run, self.leading.value)
        self.open_run.save()
        self.redraw()

    def action_any_action(self) -> None:
        from screens.play import edit_batch

        offered = [name for name, model in self.open_run.domain.actions.items() if not issubclass(model, Hold)]
        self._run_dialogs(edit_batch.add_action(self.open_run, offered, None))

    def action_conclude(self) -> None:
        from screens.play import edit_batch

        self._run_dialogs(edit_batch.conclude(self.open_run, self.document))

    def action_calculator(self) -> None:
        from screens.play import edit_batch

        self._run_dialogs(edit_batch.use_calculator(self.open_run, self.pointed))

    def action_diff(self) -> None:
        if self.document:
            self.app.push_screen(
                Page("What changed", diff_rows(self.document, self.open_run.book, self.open_run.domain))
            )

    def action_search(self) -> None:
        self._run_dialogs(self._search())

    async def _search(self) -> None:
        from screens.forms import pickers

        if name := await ask(pickers.search(self.open_run, "Search", [self.document.id] if self.document else [])):
            self.reveal(self.open_run.book[name])

    def action_glossary(self) -> None:
        self.navigator.action_glossary()

    def action_notes(self) -> None:
        from screens.play.notes import Notes  # Its editor is slow to load.

        try:
            self.app.push_screen(Notes(self.open_run))
        except DeskError as error:
            self.navigator.warn(str(error))

    def action_pictures(self) -> None:
        from screens.play.pictures import Pictures

        self._run_dialogs(ask(Pictures(self.open_run)))

    def action_working(self) -> None:
        ledger = self.panes["ledger"]
        ledger.action_open_tab(len(ledger.pages) - 1)
        self.action_pane("ledger")

    def action_back(self) -> None:
        if self.morning and self.focused is not self.morning:
            self.set_focus(self.morning)
        else:
            self.action_pane(self.leading.id if self.focused is self.reader and self.leading.id else "today")

    def action_home(self) -> None:
        self.navigator.go_home()
