"""Asking the trainer for an exam's time limit."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from engine.core.errors import DeskError
from scenarios.teaching.classes.controls import check_time_limit
from screens.widgets.dialog import Dialog
from screens.widgets.line_input import LineInput
from screens.widgets.text import BAD, text


class TimeLimit(Dialog[float]):
    """Closes with the minutes, or with 0 for no limit."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Set", priority=True)]

    def __init__(self, minutes: float | None) -> None:
        super().__init__("The time limit", classes="-small")
        self.typed, self.fault = LineInput(f"{minutes:g}" if minutes else "", "Minutes", passes="?"), Static()

    def body(self) -> ComposeResult:
        yield Static(
            "How many minutes does each learner have, from when they joined? Leave it empty for no limit. "
            "A longer limit reopens the papers whose time was up.\n"
        )
        yield self.typed
        yield self.fault

    def action_accept(self) -> None:
        try:
            check_time_limit(minutes := float(self.typed.value.strip() or 0), is_exam=True)
        except ValueError:
            self.fault.update(text(("Type a number of minutes, such as 40.", BAD)))
        except DeskError as error:
            self.fault.update(text((str(error), BAD)))
        else:
            self.finish(minutes)
