"""The line above the desk: the day, the clock and the headline figures."""

from textual.content import Content
from textual.widget import Widget

from screens.open_run.run import OpenRun
from screens.widgets.text import BAD, FACT, HEADING, MUTED, WARNING, short_date, text, weekday


class TopLine(Widget):
    DEFAULT_CSS = "TopLine { dock: top; height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }"

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[Content] = []

    def show(self, open_run: OpenRun) -> None:
        """The most useful parts come first, because a narrow terminal drops parts from the end."""
        today = open_run.book.today
        day = "Finished" if open_run.finished else f"Day {open_run.checkpoint}/{open_run.checkpoints}"
        flags = ["Assisted"] * open_run.assisted + ["Protected"] * (not open_run.practice)
        left = open_run.submissions_left
        breached = sum(each.breached for each in open_run.limits)
        cutoffs = [each.at for each in open_run.lens.dues(open_run.book)]
        cutoffs += (each.due for each in open_run.limits if each.due)
        self.parts = [
            text((day, HEADING), f" {weekday(today)} {short_date(today)}"),
            *(text(("Next cutoff ", MUTED), (short_date(each), FACT)) for each in sorted(cutoffs)[:1]),
            *([text((f"! {breached} in breach", BAD))] if breached else []),
            *(text((each, WARNING)) for each in flags),
            *(text((f"{label} ", MUTED), (figure, FACT)) for label, figure in open_run.lens.headline(open_run)),
            *([] if left is None else [text(("Submissions left ", MUTED), (str(left), FACT))]),
            text((open_run.title, "bold")),
            text((f"#{open_run.state_hash[:6]}", MUTED)),
        ]
        self.refresh()

    def render(self) -> Content:
        gap, shown = "  " if self.size.width < 110 else "    ", list(self.parts)
        while len(shown) > 1 and Content(gap).join(shown).cell_length > self.size.width:
            shown.pop()
        return Content(gap).join(shown)
