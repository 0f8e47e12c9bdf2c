"""One form for every action, answer and calculation."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from engine.core.values import Json
from screens.forms import pickers
from screens.forms.arithmetic import as_one_number, is_sum, worked_out
from screens.forms.controls import FormButton, PickedField, TypedField, summary
from screens.forms.pickers import TakenFigure
from screens.open_run.run import KEEP_EVERY_S, OpenRun
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Dialog, ask
from screens.widgets.field_specs import BETWEEN, FieldSpec, FormFault, fitting
from screens.widgets.keypad import Keypad
from screens.widgets.rows import Row, Rows, aside
from screens.widgets.text import BAD, FACT, MUTED, joined, number_words, text

_NOTHING, _ADD = object(), -1
_EMPTY = aside("The documents that you use appear here.")


class Form(Dialog[Any]):
    """Closes with the result of `accepted`. With a `key`, what was typed and not saved is restored on reopening."""

    HELP = (
        "Enter moves on, and Space changes a choice. A number can be 150m, 70bp or a sum, "
        "and @ takes a figure from a document."
    )
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "next", "Next", priority=True),
        Binding("space", "open", "Choose"),
        Binding("at", "figure", "Take a figure", priority=True, id="figure", tooltip="From a document, as a source"),
        Binding("ctrl+s", "save", "Save", id="save", tooltip="From any field"),
        Binding("ctrl+o", "beside", "Open beside", id="beside", tooltip="Show any document next to the form"),
        Binding("up", "step(-1)", "Previous field", show=False, priority=True),
        Binding("down", "step(1)", "Next field", show=False, priority=True),
        Binding("pageup", "scroll_side(-1)", "Scroll back", show=False, priority=True, tooltip="Beside the form"),
        Binding("pagedown", "scroll_side(1)", "Scroll on", show=False, priority=True, tooltip="Beside the form"),
    ]
    button_label = "Save"

    def __init__(self, title: str, open_run: OpenRun, specs: Sequence[FieldSpec], values: Json, key: str = "") -> None:
        super().__init__(title, footing=open_run.now)
        self.open_run, self.specs, self.key = open_run, specs, key
        if (unfinished := open_run.draft.unfinished.get(key)) is not None:
            values = fitting(specs, unfinished, open_run.book.documents)
            if values != unfinished:
                open_run.warn("Part of what was saved in this form no longer fits it, and is left out.")
        self._kept = {name: value for name, value in values.items() if value}
        self.controls = {spec.name: _control(spec, values) for spec in specs}
        self.button, self.keypad = FormButton(self.button_label), Keypad(numeric=True)
        # The documents that figures were taken from, and one that was opened beside the form.
        self.sources: list[str] = []
        self.opened: list[str] = []
        self._beside: Sequence[Row] = ()

    def above(self) -> Content:
        """What the form is for."""
        return Content()

    def below(self) -> Content:
        """What follows from the values so far."""
        return Content()

    def beside(self) -> Sequence[Row]:
        return pickers.in_full(self.open_run, *self.sources[::-1])

    def accepted(self) -> Any:
        """What the form closes with when it is saved. Raises FormFault if a value cannot be used."""
        self.evaluated()
        return self.values

    @property
    def values(self) -> Json:
        """The values as they were typed, without the empty ones."""
        given = {
            name: each.value.strip() if isinstance(each, TypedField) else each.value
            for name, each in self.controls.items()
        }
        return {name: value for name, value in given.items() if value}

    def evaluated(self) -> Json:
        """The values with each sum worked out. Raises FormFault."""
        return _evaluated(self.specs, self.values)

    def body(self) -> ComposeResult:
        cells = [
            each for own in self.controls.values() for each in (Static(text(own.spec.label), classes="label"), own)
        ]
        fields = Grid(*cells, Static(), self.button, id="fields")
        scroll = VerticalScroll(Static(id="above"), fields, Static(id="below"), can_focus=False)
        side = Rows(wrap=True, classes="side")
        side.can_focus = False
        yield Horizontal(Vertical(scroll, Static(id="status"), classes="main"), side)
        yield self.keypad

    def first_to_fill(self) -> list[TypedField | PickedField]:
        empty = [each for each in self.controls.values() if not each.value]
        start = [each for each in empty if each.spec.required]
        try:
            self.accepted()
        except FormFault as fault:
            start += [self.controls[fault.field]] if fault.field in self.controls else empty
        return start

    def on_mount(self) -> None:
        self.set_focus(next(iter(self.first_to_fill()), self.button))
        self.query_one("#above", Static).update(self.above())
        self.set_interval(KEEP_EVERY_S, self.keep)
        self.describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("figure", "calculate"):
            return isinstance(self.focused, TypedField) and self.focused.spec.numeric
        return action != "open" or isinstance(self.focused, PickedField)

    def on_unmount(self) -> None:
        self.keep()

    def on_input_changed(self) -> None:
        self.describe()

    def on_click(self) -> None:
        self.describe()

    def describe(self, fault: str = "") -> None:
        """Bring the words around the fields up to date."""
        field = self.focused if isinstance(self.focused, TypedField | PickedField) else None
        status = [text((field.spec.help, MUTED))] if field and field.spec.help else []
        if isinstance(field, TypedField) and field.spec.numeric and field.value:
            with suppress(ValueError):
                status = [text(("= ", MUTED), (self.reads_as(field.value), FACT)), *status]
        self._write("#status", text((f"✗ {fault}", BAD)) if fault else joined(status))
        self._write("#below", self.below())
        self.keypad.visible = isinstance(field, TypedField)
        if isinstance(field, TypedField):
            self.keypad.show(numeric=field.spec.numeric and not field.spec.many)
        if (rows := [*pickers.in_full(self.open_run, *self.opened), *self.beside()] or [_EMPTY]) != self._beside:
            self._beside = rows
            self.query_one(".side", Rows).show(rows)

    def _write(self, place: str, words: Content) -> None:
        label = self.query_one(place, Static)
        if words != label.content:
            label.update(words)

    def reads_as(self, typed: str) -> str:
        return number_words(worked_out(typed))

    def keep(self) -> None:
        if self.key and self.values != self._kept:
            self.open_run.draft.unfinished[self.key] = self._kept = self.values
            self.open_run.save()

    def action_step(self, step: int) -> None:
        order = [*self.controls.values(), self.button]
        place = next((place for place, each in enumerate(order) if each is self.focused), 0)
        self.set_focus(order[max(0, min(len(order) - 1, place + step))])
        self.describe()

    def action_next(self) -> None:
        if self.focused is self.button:
            self.action_save()
        elif isinstance(self.focused, PickedField) and self.focused.spec.required and not self.focused.value:
            self.action_open()
        elif isinstance(self.focused, TypedField) and (cause := self.typing_error(self.focused.spec)):
            self.refuse(FormFault(cause, self.focused.spec.name))
        elif self.is_at_the_end():
            self.action_save()
        else:
            self.action_step(1)

    def is_at_the_end(self) -> bool:
        """The focus is on a figure that nothing follows, so a stop at the button would only cost a key."""
        last = list(self.controls.values())[-1]
        return self.focused is last and isinstance(last, TypedField) and last.spec.numeric

    def typing_error(self, spec: FieldSpec) -> str:
        """Why what is typed in one field cannot be read, whatever the others hold."""
        return ""

    def on_pressed(self) -> None:
        self.action_save() if self.focused is self.button else self.action_open()

    def action_save(self) -> None:
        try:
            result = self.accepted()
        except FormFault as fault:
            self.refuse(fault)
        else:
            self.open_run.draft.unfinished.pop(self.key, None)
            self.key = ""
            self.finish(result)

    def refuse(self, fault: FormFault) -> None:
        if field := self.controls.get(fault.field):
            self.set_focus(field)
        if isinstance(field, TypedField):
            field.call_later(field.action_end)  # Focus selects the whole text, so move to its end afterwards.
        self.describe(f"{field.spec.label}: {fault}" if field else str(fault))

    def action_leave(self) -> None:
        self.keep()
        self.finish(None)

    def action_scroll_side(self, step: int) -> None:
        self.query_one(".side", Rows).action_page(step)

    def action_open(self) -> None:
        if isinstance(self.focused, PickedField):
            self._fill_in(self.focused) if self.focused.spec.parts else self._choose(self.focused)

    @work
    async def _choose(self, field: PickedField) -> None:
        spec = field.spec
        rows = list(spec.options(self.values)) if spec.options else []
        listed = rows if spec.required or spec.many else [*rows, Row(text(("None", "italic")), _NOTHING)]
        preview = spec.preview and (lambda value: () if value is _NOTHING or not spec.preview else spec.preview(value))
        start = {"several": field.value or ()} if spec.many else {"start_at": field.value}
        if (chosen := await ask(Chooser(spec.label, listed, preview, **start))) is not None:
            field.take(None if chosen is _NOTHING else chosen, rows)
            self.action_step(1)

    @work
    async def _fill_in(self, field: PickedField) -> None:
        spec = field.spec
        if not spec.many:
            if (filled := await self._part(spec, field.value or {})) is not None:
                field.take(filled, [])
            return self.describe()
        entries, place = list(field.value or ()), None if field.value else _ADD
        while True:
            if (
                place is not None
                and (filled := await self._part(spec, {} if place == _ADD else entries[place])) is not None
            ):
                at = len(entries) if place == _ADD else place
                entries[at : at + 1] = [filled] if filled else []
                field.take(list(entries), [])
            rows = [Row(text(summary(each)), number) for number, each in enumerate(entries)]
            done, add = Row(text(("Done", "bold")), _NOTHING), Row(text(("Add another", "bold")), _ADD)
            place = await ask(Chooser(spec.label, [done, add, *rows])) if entries else None
            if place is None or place is _NOTHING:
                return self.describe()

    async def _part(self, spec: FieldSpec, values: Json) -> Json | None:
        part = ItemForm(spec.label, self.open_run, spec.parts, values)
        part.sources, part.opened = self.sources, self.in_view()
        return await ask(part)

    @work
    async def action_figure(self) -> None:
        self.insert_figure(await ask(pickers.figures(self.open_run, self.in_view())))

    def in_view(self) -> list[str]:
        """The documents whose figures are offered first."""
        return [*self.opened, *self.sources]

    def insert_figure(self, figure: TakenFigure | None) -> None:
        if figure and isinstance(field := self.focused, TypedField):
            field.replace(figure.typed, *field.selection)
            self.sources += [each for each in figure.sources if each not in self.sources]
            self.describe()

    @work
    async def action_beside(self) -> None:
        if name := await ask(pickers.search(self.open_run, "Open beside the form", self.in_view())):
            self.opened = [name]
            self.describe()


class ItemForm(Form):
    """One item of a field that holds a list of them. It closes with no values if the item is removed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "remove", "Remove")]

    def action_remove(self) -> None:
        self.finish({})


def _control(spec: FieldSpec, values: Json) -> TypedField | PickedField:
    if spec.options or spec.parts:
        return PickedField(spec, values.get(spec.name), list(spec.options(values)) if spec.options else [])
    return TypedField(spec, values.get(spec.name))


def _evaluated(specs: Sequence[FieldSpec], values: Json) -> Json:
    done = dict(values)
    for spec in specs:
        value = values.get(spec.name)
        if not value and spec.required:
            raise FormFault("this is needed", spec.name)
        try:
            if value and spec.parts:
                done[spec.name] = (
                    [_evaluated(spec.parts, each) for each in value] if spec.many else _evaluated(spec.parts, value)
                )
            elif value and not spec.options:
                typed = [each.strip() for each in value.split(BETWEEN) if each.strip()] if spec.many else [value]
                read = [as_one_number(each) if spec.numeric and is_sum(each) else each for each in typed]
                done[spec.name] = read if spec.many else read[0]
        except ValueError as error:
            raise FormFault(str(error), spec.name) from None
    return done
