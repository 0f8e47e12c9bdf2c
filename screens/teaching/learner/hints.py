"""Hints, a rung at a time: the matter, the documents to read, and the move."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine.core.documents import Document
from scenarios.teaching.lessons.hints import Ladder
from screens.open_run.run import MARKS_ASSISTED
from screens.rows.cues import Cue
from screens.rows.documents import name
from screens.teaching.learner.tutor import Tutor
from screens.widgets.dialog import Confirm, Dialog, ask
from screens.widgets.rows import Row, Rows, said, section
from screens.widgets.text import FACT, MUTED, text
from screens.widgets.waiting import waited

RUNGS = ("Which matter needs you", "What to read", "The move")


class HintLadder(Dialog[Document]):
    """Closes with a document, if the person chooses to read one."""

    HELP = "Each hint gives away more than the one before. Enter goes to the document under the cursor."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "climb", "Next hint", id="hint"),
        Binding("enter", "read", "Read it"),
        Binding("space", "more", "More below", id="more"),
    ]

    def __init__(self, tutor: Tutor, ladder: Ladder) -> None:
        super().__init__("Hints", footing=tutor.open_run.now)
        self.tutor, self.ladder = tutor, ladder
        self.list = Rows(self._rows(), wrap=True)

    def body(self) -> ComposeResult:
        yield self.list

    def _rows(self) -> list[Row]:
        """The latest rung comes first, so that it is never below the fold."""
        book, ladder = self.tutor.open_run.book, self.ladder
        reading = [Row(text(name(book[each]), (f"  {why}", MUTED)), book[each]) for each, why in ladder.reading.items()]
        # The cursor starts on the first row that has a value, so each step has one and stays in view.
        steps = [Row(text((words, FACT)), book[paper] if paper else Cue.BRIEF) for words, paper in ladder.steps]
        working = [said(("The sum: ", "bold"), ladder.working)] * bool(ladder.working)
        rungs = (
            [said(ladder.matter)],
            reading or [said("Nothing new.")],
            [*steps, *working, *map(said, ladder.reasons)],
        )
        climbed = range(self.tutor.rung, 0, -1)
        return [row for each in climbed for row in section(f"Hint {each} of 3: {RUNGS[each - 1]}", rungs[each - 1])]

    @property
    def _paper(self) -> Document | None:
        return self.list.value if isinstance(self.list.value, Document) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"climb": self.tutor.rung < len(RUNGS), "read": self._paper is not None}.get(action, True)

    def action_climb(self) -> None:
        self.tutor.climb_to(self.tutor.rung + 1)
        self.list.show(self._rows())
        self.refresh_bindings()

    def action_more(self) -> None:
        self.list.read_on()

    def on_rows_clicked(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        if self._paper:
            self.finish(self._paper)


async def offer_hint(tutor: Tutor, rung: int = 1) -> Document | None:
    """Open the ladder at a rung, or as high as it has been climbed today."""
    if not tutor.open_run.assisted and not await ask(Confirm("Take a hint?", MARKS_ASSISTED)):
        return None
    if (ladder := await waited("The planner is looking for today's move.", tutor.ladder())) is None:
        return None
    tutor.climb_to(rung)
    return await ask(HintLadder(tutor, ladder))
