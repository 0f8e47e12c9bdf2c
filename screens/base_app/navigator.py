"""What the home screen and the desk ask of the app that shows them."""

from typing import Protocol

from scenarios.runs.run import Run


class Navigator(Protocol):
    """The app hands itself to each screen as one of these, so that no screen imports the app."""

    # In a class, where there is one scenario and no home screen.
    confined: bool

    def show_run(self, run: Run, *, guided: bool = False) -> None:
        """Replace every open screen with the desk for this run."""

    def new_run(self, scenario: str, seed: int | None = None) -> Run:
        """Start a run that saves itself."""

    def go_home(self) -> None:
        """Replace every open screen with the home screen."""

    def why_report_is_withheld(self) -> str | None:
        """In an exam, what the learner is told in place of any mark, until the trainer releases it."""

    def warn(self, message: str) -> None:
        """Show a warning over whichever screen is open."""

    def action_glossary(self) -> None:
        """Open the glossary at the terms that are on screen."""
