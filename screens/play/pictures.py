"""The pictures, a tab for each."""

from concurrent.futures import Future
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from screens.domains.picture import Chart, Draw
from screens.open_run.planner_thread import in_background
from screens.open_run.run import OpenRun
from screens.play.ledger_dialogs import offer_working
from screens.rows.cues import Cue
from screens.widgets.dialog import Dialog
from screens.widgets.rows import Row, aside
from screens.widgets.tabs import Tabbed
from screens.widgets.waiting import ended


class Pictures(Dialog[None]):
    HELP = "Left and right turn from one picture to the next."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "working", "Open the working")]

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__("Pictures")
        self.open_run = open_run
        self.tabs = Tabbed(wrap=True)
        self._charts: dict[str, Future[Draw]] = {}

    def body(self) -> ComposeResult:
        yield self.tabs

    def on_mount(self) -> None:
        self.call_after_refresh(self._draw)

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def _draw(self) -> None:
        """A picture is drawn to the room that it has."""
        pictures = self.open_run.lens.pictures(self.open_run)
        self.tabs.set_pages({title: partial(self._drawn, title) for title in pictures})
        self.refresh_bindings()

    def _drawn(self, title: str) -> list[Row]:
        picture, width = self.open_run.lens.pictures(self.open_run)[title], max(54, self.tabs.size.width - 2)
        if not isinstance(picture, Chart):
            return picture(width)
        if title not in self._charts:
            self._charts[title] = in_background(picture.begin())
        if (chart := self._charts[title]).done():
            return chart.result()(width, self.tabs.size.height)
        self._draw_when_done(chart)
        return [aside("Working it out…")]

    @work(exclusive=True, group="chart")
    async def _draw_when_done(self, chart: Future[Draw]) -> None:
        await ended(chart)
        self._draw()

    def on_rows_moved(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "working" or self.tabs.value is Cue.WORKING

    @work
    async def action_working(self) -> None:
        await offer_working(self.open_run)
        self._charts.clear()
        self._draw()
