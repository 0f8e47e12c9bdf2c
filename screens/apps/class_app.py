"""The app as a class serves it: one learner's attempts, and no way to anything else."""

from contextlib import suppress
from pathlib import Path

from engine.core.errors import DeskError
from scenarios.runs.run import Run, play_of, resume
from scenarios.teaching.classes.register import attempts_in, last_open, note_open, read_register
from screens.apps.desk_app import DeskApp
from screens.widgets.chooser import Chooser
from screens.widgets.rows import Row
from screens.widgets.text import text

_WITHHELD = "Your mark and your debrief will be at this page's address once your trainer releases them."


class LearnerApp(DeskApp):
    confined = True

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        run = resume(last_open(folder))
        self._is_exam = play_of(run).header.protected
        super().__init__(run)

    def why_report_is_withheld(self) -> str | None:
        with suppress(DeskError):  # A register that cannot be read releases nothing.
            if not self._is_exam or read_register(self._folder.parent).released:
                return None
        return _WITHHELD

    def show_run(self, run: Run, *, guided: bool = False) -> None:
        if run.path is None or run.path.parent != self._folder:
            self.warn("In a class, only your own run can be opened.")
            return
        note_open(run.path)
        super().show_run(run, guided=guided)

    def go_home(self) -> None:
        """The home screen lists other runs and opens files, so the learner's own attempts take its place."""
        rows = [
            Row(text(f"Retry {number}" if number else "First attempt"), path)
            for number, path in enumerate(attempts_in(self._folder))
        ]
        self.push_screen(Chooser("Your attempts", rows, start_at=last_open(self._folder)), self._open_attempt)

    def _open_attempt(self, path: Path | None) -> None:
        try:
            if path:
                self.show_run(resume(path))
        except DeskError:
            self.warn("That attempt cannot be opened. Please tell your trainer.")
