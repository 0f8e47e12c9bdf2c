"""Hints, a rung at a time: the matter, the documents to read, and the move."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine.core.documents import Document
from scenarios.teaching.lessons.hints import Ladder
from screens.open_run import MARKS_ASSISTED, OpenRun
from screens.text import FACT
from screens.views.documents import name
from screens.widgets.dialog import Confirm, Dialog, ask
from screens.widgets.rows import Row, Rows, said, section
from screens.widgets.waiting import waited

RUNGS = ("Which matter needs you", "What to read", "The move")


class HintLadder(Dialog[Document]):
    """Closes with a document, if the person chooses to read one."""

    HELP = "Each hint gives away more than the one before. Enter goes to the document under the cursor."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "climb", "Next hint", id="hint"),
        Binding("enter", "read", "Read it"),
    ]

    def __init__(self, open_run: OpenRun, ladder: Ladder) -> None:
        super().__init__("Hints", footing=open_run.now)
        self.open_run, self.ladder = open_run, ladder
        self.list = Rows(self._rows(), wrap=True)

    def body(self) -> ComposeResult:
        yield self.list

    def _rows(self) -> list[Row]:
        """The latest rung comes first, so that it is never below the fold."""
        reading = [Row(name(each), each) for each in map(self.open_run.book.__getitem__, self.ladder.reading)]
        move, *reasons = self.ladder.move
        rungs = (
            [said(self.ladder.matter)],
            reading or [said("Nothing new.")],
            [said((move, FACT)), *map(said, reasons)],
        )
        climbed = range(self.open_run.rung, 0, -1)
        return [row for each in climbed for row in section(f"Hint {each} of 3: {RUNGS[each - 1]}", rungs[each - 1])]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"climb": self.open_run.rung < len(RUNGS), "read": self.list.value is not None}.get(action, True)

    def action_climb(self) -> None:
        self.open_run.climb_to(self.open_run.rung + 1)
        self.list.show(self._rows())
        self.refresh_bindings()

    def on_rows_clicked(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        self.finish(self.list.value)


async def offer_hint(open_run: OpenRun, rung: int = 1) -> Document | None:
    """Open the ladder at a rung, or as high as it has been climbed today."""
    if not open_run.assisted and not await ask(Confirm("Take a hint?", MARKS_ASSISTED)):
        return None
    if (ladder := await waited("The planner is looking for today's move.", open_run.ladder())) is None:
        return None
    open_run.climb_to(rung)
    return await ask(HintLadder(open_run, ladder))
