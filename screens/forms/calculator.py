"""The calculator as forms. A result keeps the documents that its inputs were taken from."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from textual.content import Content

from engine.core.values import Json, Moment, date_words, decimal_text
from screens.domains.lens import FilledInputs
from screens.forms import pickers
from screens.forms.arithmetic import is_sum, worked_out
from screens.forms.form import Form
from screens.forms.pickers import TakenFigure
from screens.open_run.run import MARKS_ASSISTED, OpenRun
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Confirm, ask
from screens.widgets.field_specs import FieldSpec, FormFault, named_rows, specs_of
from screens.widgets.rows import BLANK, Row, said
from screens.widgets.text import FACT, MUTED, number_words, prose, text, titled, weekday

_SUM, _BOOK = "arithmetic", "figure_on_the_book"
_ABOUT = {
    _SUM: "Add, subtract, multiply and divide, in numbers like 150m and 70bp.",
    _BOOK: "Have the desk work out one of the figures that questions ask for.",
}


class CalculationForm(Form):
    """The inputs of one calculation. It closes with a row for each result."""

    button_label = "Calculate"

    def __init__(
        self,
        open_run: OpenRun,
        kind: str,
        about: str,
        specs: Sequence[FieldSpec],
        in_view: Sequence[str],
        filled: FilledInputs | None,
    ) -> None:
        self.kind, self.about, self._in_hand = kind, about, list(in_view)
        # Each source document has its own key, so that edits to one's inputs never replace another's.
        key = " ".join((kind, *(filled.sources[:1] if filled else ())))
        super().__init__(titled(kind), open_run, specs, filled.values if filled else {}, key)
        kept = open_run.draft.unfinished.get(f"{key} sources", filled.sources if filled else ())
        self.sources = [each for each in kept if each in open_run.book]

    def above(self) -> Content:
        return text(self.about)

    def in_view(self) -> list[str]:
        return [*self._in_hand, *self.sources]

    def beside(self) -> Sequence[Row]:
        return pickers.in_full(self.open_run, *self.in_view())

    def accepted(self) -> Json:
        return self.evaluated()

    def action_save(self) -> None:
        """The inputs stay for the day, to be changed and tried again."""
        try:
            answer = self._answer(self.accepted())
        except FormFault as fault:
            self.refuse(fault)
        else:
            self.keep()
            self.finish(answer)

    def _answer(self, values: Json) -> list[Row]:
        if self.kind == _SUM:
            # The sum is passed on as it was typed, so that the answer's field still sees units such as bp.
            typed = self.values["sum"]
            try:
                worked_out(typed)
                return [_figure("result", TakenFigure(f"({typed})" if is_sum(typed) else typed, tuple(self.sources)))]
            except ValueError as error:
                raise FormFault(str(error), "sum") from None
        answer = self.open_run.session.calculate({"kind": "book" if self.kind == _BOOK else self.kind, **values})
        if "error" in answer:
            raise FormFault(answer["error"]["message"], answer["error"].get("path", ""))
        sources = tuple(each.partition("@")[0] for each in answer.get("sources", self.sources))
        numbers = {name: value for name, value in answer.items() if isinstance(value, int | float)}
        lands = [answer["settles"]] if "settles" in answer else []
        return [
            *(said("It lands on ", (f"{weekday(Moment(each).day)} {date_words(each)}", FACT)) for each in lands),
            *(
                _figure(name, TakenFigure(decimal_text(round(Fraction(value), 8)), sources))
                for name, value in numbers.items()
            ),
        ]


def _figure(name: str, figure: TakenFigure) -> Row:
    return Row(text(titled(name)), figure, notes=(text((number_words(worked_out(figure.typed)), FACT)),))


def _specs(open_run: OpenRun, kind: str, schemas: Json) -> list[FieldSpec]:
    if kind == _SUM:
        return [FieldSpec("sum", required=True, hint="like 150m * 70bp / 4", numeric=True)]
    if kind != _BOOK:
        closed = sorted(open_run.lens.closed_days(open_run.book).items())
        days = [Row(text(date_words(day), (f" {cause}", MUTED)), day) for day, cause in closed]
        # The only lists of dates are of days on which nothing settles, and the desk's papers give those.
        return [
            replace(each, hint="", options=lambda _: days) if each.many and each.is_date else each
            for each in specs_of(schemas[kind])
        ]
    measures = open_run.domain.measures

    def subjects(values: Json) -> list[Row]:
        slots = measures[values["measure"]].subjects.slots if "measure" in values else []
        kinds = tuple(each for slot, _ in slots for each in slot)
        return pickers.id_rows(open_run, open_run.of_kinds(kinds) if kinds else [])

    return [
        FieldSpec(
            "measure",
            required=True,
            options=lambda _: named_rows(measures),
            preview=lambda name: [said(prose(open_run.book.bank.filled(measures[name].question)))],
        ),
        FieldSpec("about", many=True, options=subjects, preview=partial(pickers.in_full, open_run)),
    ]


async def calculate(open_run: OpenRun, in_view: Sequence[str] = ()) -> TakenFigure | None:
    """Choose a calculation, fill it in, and pick one of its results."""
    schemas = open_run.session.read("schema:calculator")
    about = {_SUM: _ABOUT[_SUM]}
    about |= {kind: prose(each.get("description", "")) for kind, each in schemas.items()}
    if open_run.practice and open_run.domain.measures:
        about[_BOOK] = _ABOUT[_BOOK]

    def preview(kind: str) -> list[Row]:
        inputs = [said((each.label, "bold"), f" {each.help}", mark="· ") for each in _specs(open_run, kind, schemas)]
        return [said(about[kind]), BLANK, *inputs]

    filled = open_run.lens.inputs(in_view, open_run) if open_run.practice else {}
    # Every quote fills in a settlement date, which seldom answers a question, so that kind keeps its place.
    order = dict.fromkeys([*(each for each in filled if each != "settlement"), *about])
    sources = {kind: (text((f"from {each.sources[0]}", FACT)),) for kind, each in filled.items()}
    kinds = [row._replace(notes=sources.get(row.value, ())) for row in named_rows(order)]
    if (kind := await ask(Chooser("Calculator", kinds, preview))) is None:
        return None
    if kind == _BOOK and open_run.figures_asked and not await ask(Confirm("A figure on the book", MARKS_ASSISTED)):
        return None
    while results := await ask(
        form := CalculationForm(open_run, kind, about[kind], _specs(open_run, kind, schemas), in_view, filled.get(kind))
    ):
        open_run.draft.unfinished[f"{form.key} sources"] = dict.fromkeys(form.sources, True)
        figure: TakenFigure | None = await ask(
            Chooser("Results" + ": choose one for an answer" * bool(open_run.figures_asked), results)
        )
        if figure:
            open_run.draft.unfinished.pop(form.key, None)
            open_run.draft.unfinished.pop(f"{form.key} sources", None)
            return figure
    return None
