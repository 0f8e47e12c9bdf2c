"""Characters to click, so that a field can be filled in with the mouse alone."""

from string import ascii_lowercase, digits

from textual import events
from textual.content import Content
from textual.widget import Widget

from screens.widgets.text import MUTED, clickable, text

_FOR_NUMBERS = [[*digits, ".", "k", "m", "bn", "bp", *"%+-*/()", "del", "clear"]]
_FOR_WORDS = [[*ascii_lowercase, "caps"], [*digits, *".,;:+-/%", "space", "del", "clear"]]
_KEYS = {"del": ("backspace",), "clear": ("end", "ctrl+u")}


class Keypad(Widget):
    """It never takes the focus, so what is clicked goes to the field that has it."""

    DEFAULT_CSS = "Keypad { height: auto; text-wrap: nowrap; }"

    def __init__(self, *, numeric: bool = False) -> None:
        super().__init__()
        self.numeric, self.capitals, self.auto_links = numeric, False, False

    def show(self, *, numeric: bool) -> None:
        if numeric != self.numeric:
            self.numeric = numeric
            self.refresh(layout=True)

    def render(self) -> Content:
        lines = _FOR_NUMBERS if self.numeric else _FOR_WORDS
        labels = ([each.upper() if self.capitals and len(each) == 1 else each for each in line] for line in lines)
        return Content("\n").join(Content.assemble(*map(_button, line)) for line in labels)

    def action_press(self, label: str) -> None:
        if label == "caps":
            self.capitals ^= True
            self.refresh()
        elif label in _KEYS:
            for key in _KEYS[label]:
                self.app.simulate_key(key)
        else:
            for character in " " if label == "space" else label:
                self.app.post_message(events.Key("space" if character == " " else character, character))


def _button(label: str) -> Content:
    return clickable(text((f"{label} ", MUTED)), f"press({label!r})")
