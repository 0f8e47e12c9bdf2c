"""A line to type on."""

from textual.widgets import Input


class Line(Input):
    """`passes` are characters that it leaves to the screen's own keys."""

    def __init__(self, value: str = "", placeholder: str = "", *, passes: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, compact=True, max_length=500, id=id)
        self.passes = passes
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and (character or "") not in self.passes
