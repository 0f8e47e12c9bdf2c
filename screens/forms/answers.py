"""Answering a panel with a number or a journal entry, and the closing claim."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, get_args

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from engine.core.batches.batch import ClaimStatus
from engine.core.documents import Document
from engine.core.documents.fields import MONEY
from engine.core.values import Json, cents, decimal_text, money_words
from screens.forms import pickers
from screens.forms.arithmetic import in_unit
from screens.forms.calculator import calculate
from screens.forms.controls import Picked
from screens.forms.form import Form
from screens.forms.pickers import Figure
from screens.forms.specs import Fault, Spec, named_rows
from screens.open_run import OpenRun
from screens.run_views.batch import question_rows, signed
from screens.run_views.today import claim_rows
from screens.text import joined, number_words, text
from screens.views.receipts import journal_line
from screens.widgets.rows import BLANK, Row


def _documents(open_run: OpenRun, name: str, help: str, in_hand: Sequence[str]) -> Spec:
    rows = pickers.id_rows(open_run, open_run.on_desk, in_hand)
    return Spec(name, help, many=True, options=lambda _: rows, preview=partial(pickers.in_full, open_run))


class _PanelForm(Form):
    def __init__(self, open_run: OpenRun, panel: Document, specs: Sequence[Spec], values: Json) -> None:
        self.panel = panel
        super().__init__(panel.title, open_run, specs, values, panel.id)

    def in_hand(self) -> list[str]:
        return list(self.panel["about"])

    def beside(self) -> Sequence[Row]:
        return pickers.in_full(self.open_run, *self.in_hand())


class NumberForm(_PanelForm):
    HELP = (
        "Type the answer, or a sum such as 2m * (50bp + 10bp / 4). @ takes a figure from a document and = opens the "
        "calculator; both add to your sources. Enter moves on, and Space changes a choice."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *Form.BINDINGS[:3],
        Binding("equals_sign", "calculate", "Calculator", priority=True, id="calculator"),
    ]

    def __init__(self, open_run: OpenRun, panel: Document, figure: Figure | None = None) -> None:
        given = open_run.draft.answer_to(panel.id) or {"sources": panel["about"]}
        values = {**given, "sources": [each.partition("@")[0] for each in given.get("sources", ())]}
        if figure:
            open_run.draft.unfinished.pop(panel.id, None)
            values |= {"value": figure.typed, "sources": list(dict.fromkeys((*values["sources"], *figure.sources)))}
        specs = (
            Spec(
                "value",
                "@ finds any figure on the desk, and ^o any document.",
                required=True,
                hint="a number, or a sum",
                numeric=True,
            ),
            replace(
                _documents(open_run, "sources", "The documents that your figure rests on.", panel["about"]),
                required=True,
            ),
            _documents(open_run, "depends_on", "Anything still undecided that your figure assumes.", panel["about"]),
        )
        super().__init__(open_run, panel, specs, values)

    def above(self) -> Content:
        return joined(text(row.mark, row.text) for row in question_rows(self.open_run, self.panel))

    def in_hand(self) -> list[str]:
        about = self.panel["about"]
        return [*about, *self.values.get("sources", ()), *self.open_run.lens.background(about, self.open_run.book)]

    def reads_as(self, typed: str) -> str:
        return f"{number_words(in_unit(typed, self.panel['unit']))} {self.panel['unit']}"

    def drop_in(self, figure: Figure | None) -> None:
        sources = self.controls["sources"]
        if figure and isinstance(sources, Picked):
            sources.take(list(dict.fromkeys((*(sources.value or ()), *figure.sources))), sources.rows)
        super().drop_in(figure)

    @work
    async def action_calculate(self) -> None:
        self.drop_in(await calculate(self.open_run, self.in_hand()))

    def accepted(self) -> Json:
        self.worked()
        values = self.values
        try:
            value = decimal_text(round(in_unit(values["value"], self.panel["unit"]), 8))
        except ValueError as error:
            raise Fault(str(error), "value") from None
        sources = [self.open_run.book[each].reference for each in values["sources"]]
        return {"panel": self.panel.id, **values, "value": value, "sources": sources}


class EntryForm(_PanelForm):
    """An entry is given as amounts moved from one account to another, so it always balances."""

    HELP = "Choose the account to debit, the account to credit, and the amount. Most entries need no more than that."

    def __init__(self, open_run: OpenRun, panel: Document) -> None:
        accounts = [Row(text(each), each) for each in open_run.domain.chart(open_run.book)]
        move = (
            Spec(
                "debit", "An asset or expense that rises, or a liability that falls.", True, options=lambda _: accounts
            ),
            Spec(
                "credit", "An asset that falls, or a liability or income that rises.", True, options=lambda _: accounts
            ),
            Spec("amount", required=True, numeric=True),
        )
        lines = (open_run.draft.answer_to(panel.id) or {}).get("lines", ())
        moves = [
            {"debit": debit["account"], "credit": credit["account"], "amount": money_words(cents(debit["debit"]))}
            for debit, credit in zip(lines[::2], lines[1::2], strict=False)
            if "debit" in debit and debit["debit"] == credit.get("credit")
        ]
        more = Spec("more_lines", "For an entry that touches more than two accounts.", many=True, parts=move)
        super().__init__(open_run, panel, (*move, more), {**moves[0], "more_lines": moves[1:]} if moves else {})

    def above(self) -> Content:
        return text(self.panel["question"].partition(" Use the accounts")[0])

    def in_hand(self) -> list[str]:
        """The documents that the question is about, and those that the draft's actions name."""
        return [*self.panel["about"], *self.open_run.named]

    def beside(self) -> Sequence[Row]:
        try:
            entry = [*(journal_line(line["account"], signed(line)) for line in self.accepted()["lines"]), BLANK]
        except Fault:
            entry = []
        return [*entry, *super().beside()]

    def accepted(self) -> Json:
        values, lines = self.worked(), []
        for move in (values, *values.get("more_lines", ())):
            try:
                if not cents(amount := MONEY.parse(move["amount"])):
                    raise ValueError("it must be above zero")
            except ValueError as error:
                raise Fault(str(error), "amount" if move is values else "more_lines") from None
            lines += [{"account": move["debit"], "debit": amount}, {"account": move["credit"], "credit": amount}]
        return {"panel": self.panel.id, "lines": lines}


class ClaimForm(Form):
    HELP = "Choose the word that the records bear out. Sending the claim ends the run and opens your report."
    button_label = "Send the claim"

    def __init__(self, open_run: OpenRun) -> None:
        still_open = [each.document.id for each in open_run.lens.dues(open_run.book)]
        specs = (
            Spec("status", required=True, options=lambda _: named_rows(get_args(ClaimStatus))),
            _documents(open_run, "pending", "For a conditional claim: what remains.", still_open),
            Spec("message", "It is kept with the run, and is not graded."),
        )
        super().__init__("Your claim", open_run, specs, {}, "claim")

    def beside(self) -> Sequence[Row]:
        return claim_rows(self.open_run)

    def accepted(self) -> Json:
        claim = self.worked()
        if claim["status"] == "conditional" and "pending" not in claim:
            raise Fault("name what remains", "pending")
        return claim
