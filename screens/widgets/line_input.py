"""A one-line text input."""

from textual.widgets import Input

from engine.core.text.harmless import harmless


class LineInput(Input):
    """The characters in `passes` are not typed in, so that the screen's key bindings receive them."""

    def __init__(self, value: str = "", placeholder: str = "", *, passes: str = "", id: str | None = None) -> None:
        super().__init__(harmless(value), placeholder, compact=True, max_length=500, id=id)
        self.passes = passes
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and (character or "") not in self.passes
