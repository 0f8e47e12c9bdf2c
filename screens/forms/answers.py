"""Answering a panel with a number, a journal entry or a choice, and the closing claim."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, get_args

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from engine.core.batches.batch import Answer, Claim, ClaimStatus, Line
from engine.core.book.panels import Panel
from engine.core.documents.fields import MONEY, split_reference
from engine.core.values import Json, cents, decimal_text, money_words
from screens.forms import pickers
from screens.forms.arithmetic import in_unit
from screens.forms.calculator import calculate
from screens.forms.controls import PickedField
from screens.forms.form import Form
from screens.forms.pickers import TakenFigure
from screens.open_run.batch_rows import entry_row, own_question_rows, panel_title, question_rows
from screens.open_run.run import OpenRun
from screens.open_run.today_rows import claim_rows
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.field_specs import FieldSpec, FormFault, named_rows
from screens.widgets.rows import BLANK, Row
from screens.widgets.text import joined, number_words, text


def _documents(open_run: OpenRun, name: str, help: str, in_view: Sequence[str]) -> FieldSpec:
    # A question that is about no one paper is about the bank, so its ledger comes first.
    first = [] if in_view else open_run.sections["ledger"]
    rest = (each for each in open_run.on_desk if each not in first)
    rows = pickers.id_rows(open_run, first) + pickers.id_rows(open_run, rest, in_view)
    return FieldSpec(name, help, many=True, options=lambda _: rows, preview=partial(pickers.in_full, open_run))


def with_figure(answer: Answer, typed: str, unit: str) -> Answer:
    """Raises FormFault if the figure cannot be read. One that is past the limits is left for the session to refuse."""
    try:
        return answer.model_copy(update={"value": decimal_text(round(in_unit(typed, unit), 8))})
    except ValueError as error:
        raise FormFault(str(error), "value") from None


class _PanelForm(Form):
    def __init__(self, open_run: OpenRun, panel: Panel, specs: Sequence[FieldSpec], values: Json) -> None:
        self.panel = panel
        super().__init__(panel_title(panel), open_run, specs, values, panel.id)

    def in_view(self) -> list[str]:
        return list(self.panel.about)

    def beside(self) -> Sequence[Row]:
        return pickers.in_full(self.open_run, *self.in_view())


class NumberForm(_PanelForm):
    HELP = (
        "Type the answer, or a sum such as 2m * (50bp + 10bp / 4). @ takes a figure from a document and = opens the "
        "calculator; both add to your sources. Enter moves on, and Space changes a choice."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *Form.BINDINGS[:3],
        Binding("equals_sign", "calculate", "Calculator", priority=True, id="calculator"),
    ]

    def __init__(self, open_run: OpenRun, panel: Panel, figure: TakenFigure | None = None) -> None:
        given = open_run.draft.answer_to(panel.id) or Answer(panel=panel.id, sources=tuple(panel.about))
        sources = [split_reference(each)[0] for each in given.sources]
        values: Json = {"value": given.value, "sources": sources, "depends_on": list(given.depends_on)}
        if figure:
            open_run.draft.unfinished.pop(panel.id, None)
            values |= {"value": figure.typed, "sources": list(dict.fromkeys((*sources, *figure.sources)))}
        specs = (
            FieldSpec(
                "value",
                "@ finds any figure on the desk, and ^o any document.",
                required=True,
                hint="a number, or a sum",
                numeric=True,
            ),
            replace(
                _documents(open_run, "sources", "The documents that your figure rests on.", panel.about), required=True
            ),
            _documents(open_run, "depends_on", "Anything still undecided that your figure assumes.", panel.about),
        )
        super().__init__(open_run, panel, specs, values)

    def above(self) -> Content:
        return joined(text(row.mark, row.text) for row in question_rows(self.open_run, self.panel))

    def in_view(self) -> list[str]:
        about = list(self.panel.about)
        return [*about, *self.values.get("sources", ()), *self.open_run.lens.background(about, self.open_run.book)]

    def reads_as(self, typed: str) -> str:
        return f"{number_words(in_unit(typed, self.panel.unit))} {self.panel.unit}"

    def is_at_the_end(self) -> bool:
        """A figure can depend on something only while an answer or a risk is awaited."""
        last = "depends_on" if self.open_run.lens.awaited(self.open_run.book) else "sources"
        return self.focused in (self.controls[last], self.controls["depends_on"])

    def insert_figure(self, figure: TakenFigure | None) -> None:
        sources = self.controls["sources"]
        if figure and isinstance(sources, PickedField):
            sources.take(list(dict.fromkeys((*(sources.value or ()), *figure.sources))), sources.rows)
        super().insert_figure(figure)

    @work
    async def action_calculate(self) -> None:
        self.insert_figure(await calculate(self.open_run, self.in_view()))

    def accepted(self) -> Answer:
        self.evaluated()
        sources = tuple(self.open_run.book[each].reference for each in self.values["sources"])
        answer = Answer(panel=self.panel.id, sources=sources, depends_on=self.values.get("depends_on", ()))
        return with_figure(answer, self.values["value"], self.panel.unit)


class EntryForm(_PanelForm):
    """An entry is given as amounts moved from one account to another, so it always balances."""

    HELP = "Choose the account to debit, the account to credit, and the amount. Most entries need no more than that."

    def __init__(self, open_run: OpenRun, panel: Panel) -> None:
        accounts = [Row(text(each), each) for each in open_run.domain.chart(open_run.book)]
        move = (
            FieldSpec(
                "debit", "An asset or expense that rises, or a liability that falls.", True, options=lambda _: accounts
            ),
            FieldSpec(
                "credit", "An asset that falls, or a liability or income that rises.", True, options=lambda _: accounts
            ),
            FieldSpec("amount", required=True, numeric=True),
        )
        lines = given.lines if (given := open_run.draft.answer_to(panel.id)) else ()
        moves = [
            {"debit": debit.account, "credit": credit.account, "amount": money_words(cents(debit.debit))}
            for debit, credit in zip(lines[::2], lines[1::2], strict=False)
            if debit.debit and debit.debit == credit.credit
        ]
        more = FieldSpec("more_lines", "For an entry that touches more than two accounts.", many=True, parts=move)
        super().__init__(open_run, panel, (*move, more), {**moves[0], "more_lines": moves[1:]} if moves else {})

    def above(self) -> Content:
        return text(self.panel.question.partition(" Use the accounts")[0])

    def in_view(self) -> list[str]:
        """The documents that the question is about, and those that the draft's actions name."""
        return [*self.panel.about, *self.open_run.named]

    def beside(self) -> Sequence[Row]:
        try:
            entry = [*map(entry_row, self.accepted().lines), BLANK]
        except FormFault:
            entry = []
        return [*entry, *super().beside()]

    def accepted(self) -> Answer:
        values, lines = self.evaluated(), []
        for move in (values, *values.get("more_lines", ())):
            try:
                if not cents(amount := MONEY.parse(move["amount"], self.open_run.book.bank.currency)):
                    raise ValueError("it must be above zero")
                lines += [Line(account=move["debit"], debit=amount), Line(account=move["credit"], credit=amount)]
            except ValueError as error:
                raise FormFault(str(error), "amount" if move is values else "more_lines") from None
        return Answer(panel=self.panel.id, lines=tuple(lines))


class ClaimForm(Form):
    HELP = "Choose the word that the records bear out. Sending the claim ends the run."
    button_label = "Send the claim"

    def __init__(self, open_run: OpenRun) -> None:
        still_open = [each.document.id for each in open_run.dues]
        still_open += (each.id for each in open_run.sections["requests"] if each.get("status") == "agreed")
        specs = (
            FieldSpec("status", required=True, options=lambda _: named_rows(get_args(ClaimStatus))),
            _documents(open_run, "pending", "For a conditional claim: what remains.", still_open),
            FieldSpec("message", "It is kept with the run, and is not graded."),
        )
        super().__init__("Your claim", open_run, specs, {}, "claim")

    def beside(self) -> Sequence[Row]:
        return claim_rows(self.open_run)

    def accepted(self) -> Claim:
        claim = self.evaluated()
        if claim["status"] == "conditional" and "pending" not in claim:
            raise FormFault("name what remains", "pending")
        return Claim(**claim)


class FigureForm(Form):
    """For a scenario's own question, whose figure needs no sources."""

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
