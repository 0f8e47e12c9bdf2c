"""What every Funding Desk app shares: the look, the keys, help, and care for odd terminals."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import ActiveBinding, Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen
from textual.theme import Theme
from textual.widgets import Static

from engine.core.errors import DeskError
from engine.core.text.harmless import harmless
from screens.base_app import settings
from screens.widgets.dialog import Page
from screens.widgets.rows import BLANK, Row, Rows, aside, said, section
from screens.widgets.terminal import HEIGHTS, LEAST_HEIGHT, LEAST_WIDTH, WIDTHS, AsciiFilter, TooSmall, ascii_only
from screens.widgets.text import FACT, MUTED

DISCLAIMER = (
    "All parties, places, prices and opinions here are invented. Nothing here is advice, or a measure of how well "
    "anyone would manage a real desk."
)
WARNING_S = 12
_STYLE_SHEETS = ("base_app/app.tcss", "play/board.tcss", "home/home.tcss")
_KEY_NAMES = {"enter": "Enter", "escape": "Esc", "space": "Space"}
DARK = Theme(
    "desk-dark",
    primary="#5fb3d9",
    secondary="#8c9fd6",
    accent="#e3b566",
    foreground="#dde3ea",
    background="#10151c",
    surface="#171e28",
    panel="#222c3a",
    success="#6fcf97",
    warning="#f2a65a",
    error="#f2777a",
)
LIGHT = Theme(
    "desk-light",
    primary="#14689a",
    secondary="#4a5ba6",
    accent="#96600a",
    foreground="#1d2630",
    background="#faf8f3",
    surface="#f1eee6",
    panel="#e2ded2",
    success="#1d7a46",
    warning="#b35a00",
    error="#b8272e",
    dark=False,
)


class Help(Page):
    """It has a class of its own so that the app can tell when help is already open."""


class BaseApp(App[None]):
    """Screens get the classes `-narrow` or `-wide`, and `-short` or `-tall`. Help shows their `HELP`."""

    TITLE = "Funding Desk"
    CSS_PATH = [Path(__file__).parents[1] / name for name in _STYLE_SHEETS]  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = WIDTHS
    VERTICAL_BREAKPOINTS = HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "help", "Help", id="help", tooltip="What this screen is for, and its keys"),
        Binding("t", "switch_theme", "Theme", show=False, id="theme", tooltip="Light or dark"),
        Binding("ctrl+p", "command_palette", "Commands", show=False, id="palette", tooltip="Search every command"),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True, id="quit", tooltip="Everything is saved"),
    ]

    def __init__(self) -> None:
        self._extra_filters = [AsciiFilter()] if ascii_only() else []
        super().__init__()
        self.animation_level = "none"
        self.keymap: dict[str, str] = {}
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = LIGHT.name if settings.read_theme() == LIGHT.name else DARK.name

    def on_mount(self) -> None:
        try:
            self.keymap = settings.read_keys()
            self.set_keymap(self.keymap)
        except ValueError as error:
            self.warn(f"{settings.KEYS_FILE} was not used: {error}")

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if usual.__name__ != "LinuxDriver":  # Windows and the browser have drivers of their own.
            return usual
        from screens.base_app.driver import TerminalDriver

        return TerminalDriver

    def run_to_end(self, *, headless: bool = False) -> None:
        """Run the app, and end the command with a failing status if a crash or a signal ended the app."""
        self.run(headless=headless)
        if self.return_code == 1:
            raise DeskError("The app stopped on the error above. Any run and its draft are as they were last saved.")
        if self.return_code:
            raise SystemExit(self.return_code)

    def warn(self, message: str) -> None:
        self.notify(harmless(message, keep_lines=True), severity="warning", timeout=WARNING_S, markup=False)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._extra_filters]

    def on_resize(self, event: events.Resize) -> None:
        self.call_later(self._warn_if_too_small)

    def _warn_if_too_small(self) -> None:
        cramped = self.size.width < LEAST_WIDTH or self.size.height < LEAST_HEIGHT
        if cramped and not isinstance(self.screen, TooSmall):
            self.push_screen(TooSmall())
        elif not cramped and isinstance(self.screen, TooSmall):
            self.pop_screen()

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name
        settings.keep_theme(self.theme)

    def action_help(self) -> None:
        if not isinstance(self.screen, Help):
            self.push_screen(Help("Help", self._help(self.screen)))

    def action_glossary(self) -> None:
        from screens.base_app.glossary import Glossary

        if not isinstance(self.screen, Glossary):
            pages = [rows.rows for rows in self.screen.query(Rows) if rows.wrap]
            labels = [str(each.content) for each in self.screen.query(Static)]
            self.push_screen(Glossary(" ".join([*labels, *(row.text.plain for page in pages for row in page)])))

    def get_key_display(self, binding: Binding) -> str:
        return binding.key_display or _KEY_NAMES.get(binding.key) or super().get_key_display(binding)

    def _help(self, screen: Screen[Any]) -> list[Row]:
        nodes = screen.focused.ancestors_with_self if screen.focused else [screen]
        about = [
            row
            for node in nodes
            if (words := getattr(node, "help_words", getattr(node, "HELP", "")))
            for row in (said(words), BLANK)
        ]
        keys = [
            said(
                each.binding.description,
                (f"  {each.binding.tooltip}", MUTED),
                mark=(f"{self.get_key_display(each.binding):<9}", FACT),
            )
            for each in _commands(screen)
        ]
        return [*about, *section("Keys", keys), aside(DISCLAIMER)]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for node, binding, *_ in _commands(screen):
            if binding.action != "command_palette":
                told = f"{binding.tooltip} ({self.get_key_display(binding)})".strip()
                yield SystemCommand(binding.description, told, partial(self.run_action, binding.action, node))


def _commands(screen: Screen[Any]) -> Iterator[ActiveBinding]:
    """The bindings that help and the palette list, one for each action."""
    seen = set()
    for each in screen.active_bindings.values():
        action = each.binding.action.removeprefix("app.")
        if (each.binding.show or each.binding.tooltip) and action not in seen:
            seen.add(action)
            yield each
