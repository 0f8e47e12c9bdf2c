"""The line of keys at the foot of a screen."""

from typing import Any

from textual.binding import ActiveBinding, Binding
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from screens.widgets.text import HEADING, clickable, text


def key_for(screen: Screen[Any], binding_id: str) -> str:
    """The key that a command has now, for text that names it."""
    found = [each.binding for each in screen.active_bindings.values() if each.binding.id == binding_id]
    # A command that does not apply to the row under the cursor is not active, and still has its key.
    for node in () if found else (screen.focused or screen).ancestors_with_self:
        declared = (each for each in node.BINDINGS if isinstance(each, Binding) and each.id == binding_id)
        keys = getattr(screen.app, "keymap", {})
        found += (each.with_key(keys.get(binding_id, each.key).partition(",")[0]) for each in declared)
    return next(map(screen.app.get_key_display, found), "its key")


def _rank(active: ActiveBinding) -> tuple[int, int]:
    """Order keys from the focused widget outwards, then as declared, so that a remapped key keeps its place."""
    declared = [each.action for each in active.node.BINDINGS if isinstance(each, Binding)]
    return -len(active.node.ancestors), [*declared, active.binding.action].index(active.binding.action)


class KeyBar(Widget):
    """As many of the screen's keys as fit, each of which can be clicked. Help is never the one left out."""

    DEFAULT_CSS = """
    KeyBar { dock: bottom; height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
    """

    def __init__(self, *, has_more: bool = False) -> None:
        """`has_more` is for a screen with commands that the bar never shows."""
        super().__init__()
        self.has_more = has_more

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        hints: dict[str, Content] = {}
        for key, active in sorted(self.screen.active_bindings.items(), key=lambda each: _rank(each[1])):
            if active.binding.show and active.binding.action not in hints:
                hint = text((self.app.get_key_display(active.binding), HEADING), " ", active.binding.description)
                hints[active.binding.action] = clickable(hint, f"press({key!r})")
        last = [hints.pop(action) for action in ("leave", "app.quit", "help", "app.help") if action in hints]
        shown = list(hints.values())

        def fits() -> bool:
            return sum(hint.cell_length + 2 for hint in (*shown, *last)) <= self.size.width + 2

        # The palette lists every command, so the mouse can reach those that are not here.
        if not fits() or self.has_more:
            last.insert(0, clickable(text(("…", HEADING), " More"), "app.command_palette"))
        while shown and not fits():
            shown.pop()
        return Content("  ").join([*shown, *last])

    def action_press(self, key: str) -> None:
        self.app.simulate_key(key)
