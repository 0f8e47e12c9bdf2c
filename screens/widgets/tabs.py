"""A list with several pages, whose names run along its lower border."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from screens.widgets.rows import Row, Rows
from screens.widgets.text import FACT, clickable, text

Pages = Mapping[str, Callable[[], Sequence[Row]]]


class Tabbed(Rows):
    """A page's rows are built only when its tab is opened."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", "Previous tab", show=False, id="previous-tab", tooltip="In a pane that has tabs"),
        Binding("right", "turn(1)", "Next tab", id="next-tab", tooltip="In a pane that has tabs"),
    ]

    def __init__(self, *, wrap: bool = False, id: str | None = None) -> None:
        super().__init__(wrap=wrap, id=id, classes="pane")
        self.pages: Pages = {}
        self.tab = 0
        self.auto_links = False

    def set_pages(self, pages: Pages, *, keep_place: bool = True) -> None:
        self.pages, self.tab = pages, min(self.tab, len(pages) - 1)
        self.show(list(pages.values())[self.tab](), keep_place=keep_place)
        self._name_tabs()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or len(self.pages) > 1

    def action_turn(self, step: int) -> None:
        self.action_open_tab((self.tab + step) % len(self.pages))

    def action_open_tab(self, tab: int) -> None:
        self.tab = tab
        self.set_pages(self.pages, keep_place=False)
        self.post_message(self.Moved(self))

    def on_resize(self) -> None:
        self._name_tabs()

    def _name_tabs(self) -> None:
        titles = list(self.pages)
        if len(titles) < 2:
            return
        tabs = [
            clickable(text((f"[{title}]", FACT) if tab == self.tab else f" {title} "), f"open_tab({tab})")
            for tab, title in enumerate(titles)
        ]
        if sum(each.cell_length for each in tabs) > self.size.width - 4:
            place = f" {self.tab + 1}/{len(titles)}"
            tabs = [clickable(text("← "), "turn(-1)"), tabs[self.tab], text(place), clickable(text(" →"), "turn(1)")]
        self.border_subtitle = Content.assemble(*tabs)
