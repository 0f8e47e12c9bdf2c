"""Answering a scenario's own question: a choice from a list, or a figure that needs no sources."""

from textual.content import Content

from engine.core.documents import Document
from engine.core.values import Json, decimal_text
from screens.forms.arithmetic import in_unit
from screens.forms.form import Form
from screens.forms.specs import Fault, Spec
from screens.open_run import OpenRun
from screens.run_views.batch import own_question_rows
from screens.text import joined, number_words, text
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.rows import Row


class FigureForm(Form):
    HELP = "Type the answer, or a sum such as 2m * 50bp. @ takes a figure from a document."

    def __init__(self, open_run: OpenRun, panel: Document) -> None:
        self.panel = panel
        spec = Spec("value", "@ finds any figure on the desk.", required=True, hint="a number, or a sum", numeric=True)
        super().__init__(panel.title, open_run, [spec], dict(open_run.draft.answer_to(panel.id) or {}), panel.id)

    def above(self) -> Content:
        return joined(row.text for row in own_question_rows(self.panel))

    def reads_as(self, typed: str) -> str:
        return f"{number_words(in_unit(typed, self.panel['unit']))} {self.panel['unit']}"

    def accepted(self) -> Json:
        self.worked()
        try:
            value = decimal_text(round(in_unit(self.values["value"], self.panel["unit"]), 8))
        except ValueError as error:
            raise Fault(str(error), "value") from None
        return {"panel": self.panel.id, "value": value}


async def answer_own_question(open_run: OpenRun, panel: Document) -> Json | None:
    if "choices" not in panel.fields:
        return await ask(FigureForm(open_run, panel))
    rows = [Row(text(f"{number} {each}"), str(number)) for number, each in enumerate(panel["choices"], 1)]
    given = (open_run.draft.answer_to(panel.id) or {}).get("value")
    chosen = await ask(Chooser(panel.title, rows, lambda _: own_question_rows(panel), start_at=given))
    return {"panel": panel.id, "value": chosen} if chosen else None
