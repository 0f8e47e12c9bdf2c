"""The base screen of demos and replays. It steps forward and back through a run, with one stop for each day."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Page
from screens.widgets.key_bar import KeyBar
from screens.widgets.rows import Row, Rows
from screens.widgets.text import BAD, FACT, MUTED, WARNING, TextPart, clickable, joined, text

VIOLATION, FINDING = "✗", "!"
_STYLES = {VIOLATION: BAD, FINDING: WARNING, "": MUTED}


class Stop(NamedTuple):
    label: str
    # What happened there, for the list of days.
    gist: str
    mark: str = ""


class StopPane(NamedTuple):
    title: str
    rows: Sequence[Row]
    foot: TextPart = ""


class StopPanes(NamedTuple):
    """The panes of one stop: two side by side, a commentary, the documents, and words beside the commentary.

    Any can be left out.
    """

    left: StopPane | None = None
    right: StopPane | None = None
    comment: StopPane | None = None
    papers: StopPane | None = None
    words: StopPane | None = None


class Banner(Widget):
    """The title, with the line of stops under it. If they do not all fit, those nearest the current stop are shown."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.heading, self.status = Content(), Content()
        self.stops: Sequence[Stop] = ()
        self.place = 0

    def render(self) -> Content:
        room = max(1, self.size.width - self.status.cell_length - 2)
        return joined([text(self.heading.truncate(room, ellipsis=True, pad=True), "  ", self.status), self._track()])

    def _track(self) -> Content:
        nearest = sorted(range(len(self.stops)), key=lambda place: abs(place - self.place))
        shown: dict[int, Content] = {}
        room = self.size.width - 2
        for place in nearest:
            link = self._link(place)
            if (room := room - link.cell_length) < 0:
                break
            shown[place] = link
        before, after = ("…" * (bool(shown) and end not in shown) for end in (0, len(self.stops) - 1))
        return text((before, MUTED), *(shown[place] for place in sorted(shown)), (after, MUTED))

    def _link(self, place: int) -> Content:
        label, _, mark = self.stops[place]
        link = (f"[{label}{mark}]", f"{FACT} reverse") if place == self.place else (f" {label}{mark} ", _STYLES[mark])
        return clickable(text(link), f"screen.go({place})")


class Stepper(Screen[None]):
    DEFAULT_CSS = """
    Stepper {
        & Banner { height: 2; padding: 0 1; background: $panel; text-wrap: nowrap; }
        & .pane { padding: 0 0 0 1; }
        & #stage { layout: vertical; }
        & #main, & #pair, & #talk, & #papers { height: 1fr; }
        & #left, & #right, & #comment, & #words { width: 1fr; height: 100%; }
        &.-wide #stage { layout: horizontal; }
        &.-wide #main { width: 3fr; }
        &.-wide #papers { width: 2fr; }
    }
    """
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,backspace", "step(-1)", "Back", id="step-back", priority=True, tooltip="One day back"),
        Binding("right,space", "step(1)", "Next", id="step-forward", priority=True, tooltip="One day forward"),
        Binding("f", "failure", "Failure", id="next-failure", tooltip="The next day on which something failed"),
        Binding("v", "go(-1)", "Verdict", id="last-stop", tooltip="The end of the run"),
        Binding("g", "choose", "Go to", show=False, id="go-to-day", tooltip="Choose a day from a list"),
        Binding("z", "zoom", "Zoom", show=False, id="zoom", tooltip="Give the pane in focus a whole page"),
        Binding(
            "tab",
            "app.focus_next",
            "Pane",
            key_display="Tab",
            id="next-pane",
            tooltip="Up and down scroll the pane in focus",
        ),
        Binding("escape,q", "leave", "Leave", id="leave"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.place = 0
        self.stops: list[Stop] = []
        self.banner = Banner()
        self.views = {name: Rows(wrap=True, id=name, classes="pane") for name in StopPanes._fields}
        self._shown = StopPanes()

    def headline(self) -> tuple[Content, Content]:
        """The top line, left and right."""
        raise NotImplementedError

    def panes(self) -> StopPanes:
        """What the current stop shows."""
        raise NotImplementedError

    @property
    def roomy(self) -> bool:
        return self.has_class("-wide", "-tall")

    def compose(self) -> ComposeResult:
        yield self.banner
        with Container(id="stage"):
            with Vertical(id="main"):
                with Horizontal(id="pair"):
                    yield self.views["left"]
                    yield self.views["right"]
                with Horizontal(id="talk"):
                    yield self.views["comment"]
                    yield self.views["words"]
            yield self.views["papers"]
        yield KeyBar()

    def on_mount(self) -> None:
        self.show()

    def on_resize(self) -> None:
        self.call_later(self.show, keep_place=True)

    def show(self, *, keep_place: bool = False) -> None:
        self.banner.heading, self.banner.status = self.headline()
        self.banner.stops, self.banner.place = self.stops, self.place
        self.banner.refresh()
        self._shown = self.panes()
        for view, pane in zip(self.views.values(), self._shown, strict=True):
            view.display = pane is not None
            if pane:
                view.border_title, view.border_subtitle = text(pane.title), text(pane.foot) or None
                view.show(pane.rows, keep_place=keep_place)
        self._share_height()
        if not (keep_place and self.focused and self.focused.display):
            self.set_focus(next(view for view in reversed(self.views.values()) if view.display))

    def _share_height(self) -> None:
        """Each pane gets the lines that it needs. Where they cannot all have them, the longest scroll."""
        left, right, comment, papers, words = self._shown
        wide, width = self.has_class("-wide"), self.size.width
        across = width * 3 // 5 if wide and papers else width
        pair, talk = (
            max(_lines(each, across // (2 if all(two) else 1)) for each in two)
            for two in ((left, right), (comment, words))
        )
        needs = [pair, talk, 0 if wide else _lines(papers, width)]
        # On a large screen each pane has a least height, so that the borders do not jump from day to day.
        least = self.size.height * 2 // 5 * self.roomy
        heights = shares([need and max(need, least) for need in needs], self.size.height - 3)
        for name, height in {"#pair": heights[0], "#talk": heights[1], "#main": sum(heights[:2])}.items():
            self.query_one(name).display, self.query_one(name).styles.height = bool(height), height

    def action_go(self, place: int) -> None:
        if self.stops and (place := place % len(self.stops)) != self.place:
            self.place = place
            self.show()

    def action_step(self, step: int) -> None:
        self.action_go(max(0, min(len(self.stops) - 1, self.place + step)))

    def action_failure(self) -> None:
        """Go to the next day with a violation, or with a finding if the run has no violation."""
        marks = [stop.mark for stop in self.stops]
        worst = VIOLATION if VIOLATION in marks else FINDING
        if places := [place for place, mark in enumerate(marks) if mark == worst]:
            self.go_to_the_next_of(places)
        else:
            self.notify("No day is marked as failed.")

    def go_to_the_next_of(self, places: Sequence[int]) -> None:
        self.action_go(next((place for place in places if place > self.place), places[0]))

    def action_choose(self) -> None:
        rows = [
            Row(text((f"{label:>3} ", "bold"), gist), place, text((f"{mark:<2}", _STYLES[mark])))
            for place, (label, gist, mark) in enumerate(self.stops)
        ]
        chooser = Chooser("Go to", rows, start_at=self.place)
        self.app.push_screen(chooser, lambda place: None if place is None else self.action_go(place))

    def action_zoom(self) -> None:
        for view, pane in zip(self.views.values(), self._shown, strict=True):
            if pane and view is self.focused:
                self.app.push_screen(Page(pane.title, pane.rows))

    def action_leave(self) -> None:
        if self.is_active:
            self.dismiss()


def _lines(pane: StopPane | None, width: int) -> int:
    """The height that shows a pane whole: its border takes two lines, and with the scroll bar four cells."""
    if pane is None:
        return 0
    rooms = (max(4, width - 4 - sum(each.cell_length for each in (row.mark, *row.notes))) for row in pane.rows)
    return 2 + max(1, sum(len(row.text.wrap(room)) or 1 for row, room in zip(pane.rows, rooms, strict=True)))


def shares(needs: Sequence[int], total: int) -> list[int]:
    """Split a height: small needs are met in full, large ones share the rest, and any spare goes to the last."""
    given = [0] * len(needs)
    waiting = sorted((place for place, need in enumerate(needs) if need), key=needs.__getitem__)
    for served, place in enumerate(waiting):
        given[place] = min(needs[place], (total - sum(given)) // (len(waiting) - served))
    given[max(waiting)] += total - sum(given)
    return given
