"""The panes of the desk, and moving about in them. Nothing here changes the draft or the run."""

from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.timer import Timer

from engine.core.documents import Document
from screens.base_app.glossary import term_rows
from screens.domains.lens import Route
from screens.open_run.run import OpenRun
from screens.play.pane_contents import pages_of, reading
from screens.play.topline import TopLine
from screens.widgets.key_bar import KeyBar, key_for
from screens.widgets.rows import BLANK, Rows
from screens.widgets.tabs import Tabbed
from screens.widgets.terminal import fit
from screens.widgets.text import counted, text

if TYPE_CHECKING:  # Imported late, since a quiet morning's first frame does not need it.
    from screens.play.morning import MorningPane

# The screen has this class while the morning's board stands in for the lists.
_ON_THE_BOARD = "-morning"
# By id: the title, and the help.
PANES = {
    "today": ("Today", "Today lists the questions to answer, what falls due, what is not yet known, and what is new."),
    "quotes": ("Requests and quotes", "What clients need, and what can be traded. ! marks terms that have changed."),
    "approvals": ("Approvals", "What you may do on your own, what you have asked for, and the answers."),
    "documents": (
        "Documents",
        "The papers in play, then the standing contracts, rules and parties, then what is over.",
    ),
    "ledger": ("Ledger", "What the bank has and owes. A balance opens to its receipts, and a mark to its working."),
    "batch": ("Batch", "What you will send, with the conclusions that each action must come with."),
}
# A document counts as read once the cursor has rested on it this long.
_READ_AFTER_S = 0.6


class DeskPane(Tabbed):
    ALLOW_MAXIMIZE = True
    spaced_out = True

    def __init__(self, name: str, label: str, help_words: str) -> None:
        super().__init__(id=name)
        self.set_class(name != "today", "-folded")
        self.label, self.help_words = label, help_words


class ReaderPane(Rows):
    HELP = "The reader shows the row under the cursor in full."
    ALLOW_MAXIMIZE = True
    spaced_out = True

    def watch_virtual_size(self) -> None:
        longer = self.is_attached and self.virtual_size.height > self.size.height > 0
        self.border_subtitle = text(f"{key_for(self.screen, 'more')}: more") if longer else ""


class Board(Screen[None]):
    AUTO_FOCUS = "#today"
    ALLOW_IN_MAXIMIZED_VIEW = "TopLine, KeyBar"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(number), f"pane('{name}')", title, show=False, id=name, tooltip="Go to this pane")
            for number, (name, (title, _)) in enumerate(PANES.items(), 1)
        ),
        Binding("0", "pane('reader')", "Reader", show=False, id="reader", tooltip="Go to it, to scroll"),
        Binding("space", "more", "Read on", show=False, id="more", tooltip="Scroll the reader, from any pane"),
        Binding("z", "zoom", "Zoom", show=False, id="zoom", tooltip="Give this pane the whole screen, or give it back"),
    ]

    def __init__(self, open_run: OpenRun) -> None:
        super().__init__()
        self.open_run = open_run
        self.panes = {
            name: DeskPane(name, f"{number} {title}", words)
            for number, (name, (title, words)) in enumerate(PANES.items(), 1)
        }
        self.reader = ReaderPane(wrap=True, id="reader", classes="pane")
        # The list whose cursor the reader follows.
        self.leading = self.panes["today"]
        self._read_timer: Timer | None = None
        self._morning: MorningPane | None = None

    @property
    def pointed(self) -> Any:
        value = self.leading.value
        return value.document if isinstance(value, Route) else value

    @property
    def morning(self) -> "MorningPane | None":
        """The board, while it is on screen."""
        return self._morning if self.has_class(_ON_THE_BOARD) else None

    async def open_board(self) -> "MorningPane":
        from screens.play.morning import MorningPane

        self.minimize()
        self.add_class(_ON_THE_BOARD)
        if self._morning is None:
            self._morning = MorningPane(self.open_run)
            await self.query_one("#board").mount(self._morning, before=0)
        self.leading = self._morning
        self.set_focus(self._morning)
        return self._morning

    def compose(self) -> ComposeResult:
        fit(self)
        *lists, batch = self.panes.values()
        yield TopLine()
        yield Horizontal(Container(*lists, id="lists"), Vertical(self.reader, batch, id="right"), id="board")
        yield KeyBar(has_more=True)

    async def on_mount(self) -> None:
        self.reader.border_title = "0 Reader"
        self.redraw()
        if self.open_run.checkpoint > 1:
            self.point_at_question()

    def redraw(self) -> None:
        open_run = self.open_run
        self.query_one(TopLine).show(open_run)
        if self.morning:
            self.morning.draw()
        unanswered = sum(not open_run.answered(each) for each in open_run.panels)
        changed = len(
            open_run.changed & {each.id for name in ("requests", "quotes") for each in open_run.sections[name]}
        )
        unknown = 0 if open_run.finished else len(open_run.lens.awaited(open_run.book))
        notes = {
            "today": ", ".join([f"{unanswered} to answer"] * bool(unanswered) + [f"{unknown} unknown"] * bool(unknown)),
            "quotes": f"{changed} changed" * bool(changed),
            "batch": counted(len(open_run.draft.actions), "action") * bool(open_run.draft.actions),
        }
        for name, pane in self.panes.items():
            pane.set_pages(pages_of(name, open_run))
            pane.border_title = text(" · ".join(filter(None, (pane.label, notes.get(name)))))
        self.panes["batch"].set_class(self.panes["batch"].cursor is None, "-bare")
        self.follow()

    def point_at_question(self) -> None:
        if waiting := [each for each in self.open_run.panels if not self.open_run.answered(each)]:
            self.panes["today"].go_to(waiting[0])
        if self.morning:
            self.morning.go_to_first()

    def follow(self) -> None:
        value = self.pointed
        rows = reading(self.leading.value, self.open_run)
        if self.morning and self.has_class("-narrow", "-short"):  # The reader is a strip, with no lines to spare.
            rows = [each for each in rows if each.text]
        roomy = isinstance(value, Document) and self.has_class("-tall")
        self.reader.show([*rows, BLANK, *term_rows(rows)] if roomy else rows)
        if self._read_timer:
            self._read_timer.stop()
        if isinstance(value, Document):
            self._read_timer = self.set_timer(_READ_AFTER_S, lambda: self.open_run.note_read(value))

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.leading:
            self.follow()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(pane := event.widget, DeskPane) and pane is not self.leading:
            self.leading = pane
            if pane.id in PANES and pane.id != "batch":
                for each in self.panes.values():
                    each.set_class(each is not pane, "-folded")
            self.follow()

    def action_pane(self, name: str) -> None:
        pane = self.panes.get(name, self.reader)
        if pane is not self.reader:
            self.remove_class(_ON_THE_BOARD)
        if self.maximized:
            self.maximize(pane, container=False)
        self.set_focus(pane)

    def action_more(self) -> None:
        self.reader.read_on()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def reveal(self, document: Document) -> None:
        """Put the cursor on a document, in whichever pane and tab lists it."""
        for name in ("quotes", "approvals", "documents", "ledger", "today"):
            pane = self.panes[name]
            for tab, page in enumerate(pane.pages.values()):
                if any(row.value is document for row in page()):
                    pane.action_open_tab(tab)
                    pane.go_to(document)
                    self.action_pane(name)
                    return
