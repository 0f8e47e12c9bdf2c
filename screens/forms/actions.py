"""An action's form: its fields come from its model, and are filled in from the row under the cursor."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import ValidationError
from textual.content import Content

from engine.core.batches.batch import Action
from engine.core.batches.models import Names, problems
from engine.core.documents import Document
from engine.core.grading.plain_words import plainly
from engine.core.values import Json
from screens.forms import pickers
from screens.forms.arithmetic import is_sum
from screens.forms.controls import PickedField, TypedField
from screens.forms.form import Form
from screens.open_run.batch_rows import ground_row, meaning
from screens.open_run.run import OpenRun
from screens.rows.actions import described, fields_of, form_values, names_in
from screens.widgets.field_specs import FieldSpec, FormFault, named_rows
from screens.widgets.rows import Row, said
from screens.widgets.text import FACT, HEADING, MUTED, joined, text, titled


def _takes(marker: Names, document: Document) -> bool:
    return not marker.kinds or document.is_a(*marker.kinds)


def actions_on(open_run: OpenRun, document: Document) -> list[str]:
    """The actions that could name a document."""
    return [
        name
        for name, model in open_run.domain.actions.items()
        if any(_takes(marker, document) for marker in names_in(model).values()) and open_run.lens.suits(name, document)
    ]


def _candidates(open_run: OpenRun, action_type: str, marker: Names) -> list[Document]:
    return [each for each in open_run.of_kinds(marker.kinds) if open_run.lens.suits(action_type, each)]


def _specs(open_run: OpenRun, action_type: str) -> Iterator[FieldSpec]:
    model = open_run.domain.actions[action_type]
    markers = names_in(model)
    for spec in fields_of(model).values():
        if marker := markers.get(spec.name):
            options = partial(_documents, open_run, _candidates(open_run, action_type, marker), spec.name)
            yield replace(spec, hint="", options=options, preview=partial(pickers.in_full, open_run))
        elif open_run.lens.names_for(action_type, spec.name, {}, open_run.book) is not None:
            options = partial(_names, open_run, action_type, spec.name)
            yield replace(spec, options=options, preview=partial(meaning_rows, open_run))
        else:
            yield spec if spec.required else replace(spec, hint=open_run.lens.when_empty.get(spec.name, spec.hint))


def _documents(open_run: OpenRun, candidates: list[Document], field: str, values: Json) -> list[Row]:
    """The documents to pick from. Those related to what the other fields name come first."""
    given = (value if isinstance(value, list) else [value] for name, value in values.items() if name != field)
    named = [each for items in given for each in items if isinstance(each, str) and each in open_run.book]
    return pickers.id_rows(open_run, candidates, named)


def _names(open_run: OpenRun, action_type: str, field: str, values: Json) -> list[Row]:
    return named_rows(open_run.lens.names_for(action_type, field, values, open_run.book) or ())


def meaning_rows(open_run: OpenRun, relation: str) -> list[Row]:
    return [said((titled(relation), "bold")), said(meaning(open_run, relation))]


def prefilled(open_run: OpenRun, action_type: str, pointed: Document | None) -> Json:
    """Fill in the document under the cursor, those it names, and fields with one candidate. Never make a choice."""
    model, book = open_run.domain.actions[action_type], open_run.book
    markers, chosen = names_in(model), dict[str, list[Document]]()
    specs = fields_of(model)
    if pointed and (field := next((name for name, each in markers.items() if _takes(each, pointed)), None)):
        chosen[field] = [pointed, *(open_run.lens.goes_with(pointed, book) if specs[field].many else ())]
    if pointed and (rule := open_run.lens.rule_for(pointed, book)):
        chosen |= {name: [rule] for name, marker in markers.items() if rule.kind in marker.kinds}
    mentioned = [book[each] for each in pointed.mentions()] if pointed else []
    for name, marker in markers.items():
        used = [each for own in chosen.values() for each in own]
        free = open_run.lens.likeliest(
            action_type, [each for each in _candidates(open_run, action_type, marker) if each not in used], book
        )
        named = [each for each in free if each in mentioned and each.kind != "party"]
        wanted = specs[name].required or any(each in open_run.sections["requests"] for each in named)
        if name not in chosen and wanted and len(named or free) == 1:
            chosen[name] = named or free
    values: Json = {name: [each.id for each in own] if specs[name].many else own[0].id for name, own in chosen.items()}
    names = {name: open_run.lens.names_for(action_type, name, values, book) or () for name in specs}
    return values | {name: each[0] for name, each in names.items() if len(each) == 1}


class ActionForm(Form):
    """The form for one action. It closes with that action."""

    button_label = "Add to the batch"

    def __init__(self, open_run: OpenRun, action_type: str, values: Json, key: str = "", why: str = "") -> None:
        """`why` says where a suggested value comes from."""
        self.why = why
        self.action_type, self.model = action_type, open_run.domain.actions[action_type]
        self.markers = names_in(self.model)
        super().__init__(titled(action_type), open_run, list(_specs(open_run, action_type)), values, key)

    @classmethod
    def editing(cls, open_run: OpenRun, action: Action) -> "ActionForm":
        return cls(open_run, action.type, form_values(action, open_run.domain))

    def complete_action(self) -> Action | None:
        """The action, if the form has nothing left to ask. A list, such as a repo's lots, is always a choice."""
        usual = self.open_run.lens.seldom_changed.get(self.action_type, ())
        asks = any(spec.many or spec.name not in self.values for spec in self.specs if spec.name not in usual)
        with suppress(FormFault):
            return None if asks else self.accepted()
        return None

    def first_to_fill(self) -> list[TypedField | PickedField]:
        """A form that ends with a figure opens on it, to be accepted with Enter or typed over."""
        last = list(self.controls.values())[-1:]
        return [*super().first_to_fill(), *(each for each in last if each.spec.numeric)]

    def above(self) -> Content:
        return text(described(self.model).partition(". ")[0].rstrip(".") + ".", (f" {self.why}" * bool(self.why), FACT))

    def below(self) -> Content:
        try:
            rows = [ground_row(self.open_run, each) for each in self.open_run.grounds(self.accepted())]
            needs = [text(row.mark, row.text) for row in rows]
            if raised := self.open_run.lens.raised([self.accepted()], self.open_run):
                needs += [Content(), text(raised)]
        except FormFault:
            needs = [text((f"  {titled(name)}", MUTED)) for name in self.model.comes_with]
        return joined([text(("It must come with", HEADING)), *needs] if needs else [])

    def in_view(self) -> list[str]:
        """The documents that the action names, starting with the one in the focused field."""
        focus = [self.focused.spec.name] if isinstance(self.focused, PickedField) else []
        given = (self.values.get(name, ()) for name in (*focus, *self.markers) if name in self.markers)
        named = [each for value in given for each in ([value] if isinstance(value, str) else value)]
        return self.open_run.lens.shown_beside(named, self.open_run.book)

    def beside(self) -> Sequence[Row]:
        return pickers.in_full(self.open_run, *self.in_view())

    def typing_error(self, spec: FieldSpec) -> str:
        typed = self.values.get(spec.name, "")
        try:
            # A sum or a list is checked on saving, once it has been worked out.
            self.model.model_validate({spec.name: "" if spec.many or (spec.numeric and is_sum(typed)) else typed})
        except ValidationError as error:
            found = problems(error, self.model)
            return next((each.message for each in found if (each.path, each.code) == (spec.name, "invalid_value")), "")
        return ""

    def accepted(self) -> Action:
        values, book = self.evaluated(), self.open_run.book
        for name, marker in self.markers.items():
            if marker.versioned and (ids := values.get(name)):
                values[name] = book[ids].reference if isinstance(ids, str) else [book[each].reference for each in ids]
        try:
            action = self.model.model_validate(values)
        except ValidationError as error:
            problem = problems(error, self.model)[0]
            raise FormFault(plainly(problem.message), problem.path) from None
        if misfit := self.open_run.problem_with(action):
            raise FormFault(plainly(misfit.message), misfit.path)
        return action
