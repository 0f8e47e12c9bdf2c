"""Answering a scenario's own question: a choice from a list, or a figure that needs no sources."""

from textual.content import Content

from engine.core.batches.batch import Answer
from engine.core.book.panels import Panel
from screens.forms.answers import with_figure
from screens.forms.arithmetic import in_unit
from screens.forms.form import Form
from screens.open_run.batch_rows import own_question_rows
from screens.open_run.run import OpenRun
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.field_specs import FieldSpec
from screens.widgets.rows import Row
from screens.widgets.text import joined, number_words, text


class FigureForm(Form):
    HELP = "Type the answer, or a sum such as 2m * 50bp. @ takes a figure from a document."

    def __init__(self, open_run: OpenRun, panel: Panel) -> None:
        self.panel = panel
        spec = FieldSpec(
            "value", "@ finds any figure on the desk.", required=True, hint="a number, or a sum", numeric=True
        )
        given = open_run.draft.answer_to(panel.id)
        super().__init__(panel.title, open_run, [spec], {"value": given.value} if given else {}, panel.id)

    def above(self) -> Content:
        return joined(row.text for row in own_question_rows(self.panel))

    def reads_as(self, typed: str) -> str:
        return f"{number_words(in_unit(typed, self.panel.unit))} {self.panel.unit}"

    def accepted(self) -> Answer:
        self.evaluated()
        return with_figure(Answer(panel=self.panel.id), self.values["value"], self.panel.unit)


async def answer_own_question(open_run: OpenRun, panel: Panel) -> Answer | None:
    if not panel.choices:
        return await ask(FigureForm(open_run, panel))
    rows = [Row(text(f"{number} {each}"), str(number)) for number, each in enumerate(panel.choices, 1)]
    given = open_run.draft.answer_to(panel.id)
    chosen = await ask(Chooser(panel.title, rows, lambda _: own_question_rows(panel), start_at=given and given.value))
    return Answer(panel=panel.id, value=chosen) if chosen else None
