"""A form's controls: typed fields, fields picked from a list, and the button."""

from dataclasses import dataclass
from typing import Any

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from screens.widgets.field_specs import FieldSpec
from screens.widgets.line_input import LineInput
from screens.widgets.rows import Row
from screens.widgets.text import MUTED, counted, text


@dataclass
class Pressed(Message):
    """A click on a control that is not typed in."""


class TypedField(LineInput):
    def __init__(self, spec: FieldSpec, value: object) -> None:
        hint = spec.hint if spec.required else f"optional: {spec.hint}" if spec.hint else "optional"
        super().__init__("" if value is None else str(value), hint, passes="@=" * spec.numeric)
        self.spec = spec


class FormButton(Widget, can_focus=True):
    def __init__(self, label: str) -> None:
        super().__init__()
        self.label = label

    def render(self) -> Content:
        return text(f"[ {self.label} ]")

    def on_click(self) -> None:
        self.post_message(Pressed())


class PickedField(Widget, can_focus=True):
    """Shows what was chosen from a list, or filled in on a form of its own."""

    def __init__(self, spec: FieldSpec, value: Any, rows: list[Row]) -> None:
        super().__init__()
        self.spec, self.value, self.rows = spec, value, rows

    def take(self, value: Any, rows: list[Row]) -> None:
        self.value, self.rows = value, rows
        self.refresh(layout=True)

    def render(self) -> Content:
        if not self.value:
            return text(
                (self.spec.hint or ("Space to choose" if self.spec.required else "optional: press Space"), MUTED)
            )
        if self.spec.parts:
            return text(counted(len(self.value), "row") if self.spec.many else summary(self.value))
        chosen = self.value if self.spec.many else [self.value]
        names = {row.value: row.text for row in self.rows}
        return Content("\n").join(names.get(each) or text(str(each)) for each in chosen)

    def on_click(self) -> None:
        self.post_message(Pressed())


def summary(values: dict[str, Any]) -> str:
    return ", ".join(str(each) for each in values.values())
