"""The dialogs that add actions, answers and conclusions to the draft, and that change them."""

from functools import partial

from textual.content import Content

from engine.core.batches.batch import Action, Need
from engine.core.book.panels import Panel
from engine.core.documents import Document
from engine.core.values import Json
from screens.domains.lens import Ground
from screens.forms import pickers
from screens.forms.actions import ActionForm, meaning_rows, prefilled
from screens.forms.answers import EntryForm, NumberForm, answer_own_question
from screens.forms.calculator import calculate
from screens.forms.evidence import Evidence
from screens.forms.form import Form
from screens.forms.pickers import TakenFigure
from screens.forms.ticket import Ticket, assertions
from screens.open_run.batch_rows import panel_row, panel_rows
from screens.open_run.draft import asked_by
from screens.open_run.run import OpenRun
from screens.rows.actions import described
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.field_specs import FieldSpec, FormFault, named_rows
from screens.widgets.rows import BLANK, Row, said, section
from screens.widgets.text import MUTED, text, titled


async def add_action(open_run: OpenRun, offered: list[str], pointed: Document | None) -> None:
    def about(name: str) -> list[Row]:
        model = open_run.domain.actions[name]
        needs = section("It must come with", [said(titled(each), mark="· ") for each in model.comes_with])
        return [said((titled(name), "bold")), said(described(model)), BLANK, *needs]

    title = f"Act on {pointed.id} {pointed.title}" if pointed else "Any action"
    name = offered[0] if len(offered) == 1 else await ask(Chooser(title, named_rows(offered), about))
    if name is None:
        return
    await start_action(open_run, name, pointed)


async def start_action(open_run: OpenRun, name: str, pointed: Document | None, given: Json | None = None) -> None:
    """A trade whose terms all follow from the row goes straight to its ticket. Anything else starts with its form."""
    key = f"{name} {pointed.id if pointed else ''}"
    form = ActionForm(open_run, name, prefilled(open_run, name, pointed) | (given or {}), key)
    action = form.complete_action()
    if not (action and assertions(open_run, action)):
        action = await ask(form)
    if action and assertions(open_run, action):
        action = await ask(Ticket(open_run, action, key))
    if action:
        open_run.draft.actions.append(action)
        await _support(open_run, action)


async def edit_action(open_run: OpenRun, place: int) -> None:
    old = open_run.draft.actions[place]
    dialog = Ticket(open_run, old) if assertions(open_run, old) else ActionForm.editing(open_run, old)
    if action := await ask(dialog):
        open_run.replace_action(place, action)
        await _support(open_run, action)


async def _support(open_run: OpenRun, action: Action) -> None:
    """Ask for each conclusion that an action still lacks, and stop if the person cancels one."""
    open_run.save()
    missing = [each for each in open_run.grounds(action) if not open_run.covered(each)]
    for number, ground in enumerate(missing, 1):
        if not await argue(open_run, ground, f" ({number} of {len(missing)})" * (len(missing) > 1)):
            return


async def argue(open_run: OpenRun, ground: Ground, step: str = "") -> bool:
    need: Need | None = ground.options[0]
    if ground.question:
        rows = [Row(text(titled(each.relation)), each) for each in ground.options]
        route = ground.options[0].subject

        def about(option: Need) -> list[Row]:
            return [
                *meaning_rows(open_run, option.relation),
                BLANK,
                *pickers.in_full(open_run, *route, *option.subject),
            ]

        need = await ask(Chooser(f"{ground.question}{step}", rows, about, start_at=open_run.given(ground)))
        for other in set(ground.options) - {need} - open_run.wanted(besides=ground) if need else ():
            open_run.draft.drop_conclusion(other)  # Otherwise the abandoned reason would be sent and marked.
    return need is not None and bool(await ask(Evidence(open_run, need, step)))


async def answer(open_run: OpenRun, panel: Panel, figure: TakenFigure | None = None) -> None:
    if panel.type == "conclusion":
        await ask(Evidence(open_run, asked_by(panel)))
    elif panel.type == "question":
        if given := await answer_own_question(open_run, panel):
            open_run.draft.put_answer(given)
    elif given := await ask(
        NumberForm(open_run, panel, figure) if panel.type == "number" else EntryForm(open_run, panel)
    ):
        open_run.draft.put_answer(given)


async def use_calculator(open_run: OpenRun, pointed: object) -> None:
    """Open the calculator, then offer its result as the answer to one of today's numeric questions."""
    in_view = pointed.about if isinstance(pointed, Panel) else [pointed.id] if isinstance(pointed, Document) else []
    figure = await calculate(open_run, in_view)
    rows = [panel_row(open_run, each) for each in open_run.panels if each.type == "number"]
    if figure is None or not rows:
        return
    chooser = Chooser("Which question does it answer?", rows, partial(panel_rows, open_run), start_at=pointed)
    if panel := await ask(chooser):
        await answer(open_run, panel, figure)


class _SubjectForm(Form):
    button_label = "Go on"

    def above(self) -> Content:
        return text(("A conclusion that no question or action calls for earns nothing.", MUTED))

    def accepted(self) -> Need:
        values = self.evaluated()
        try:
            self.open_run.domain.relations[values["relation"]].subjects.bind(self.open_run.book, values["about"])
        except ValueError as error:
            raise FormFault(str(error), "about") from None
        return Need.of(values["relation"], *values["about"])


async def conclude(open_run: OpenRun, pointed: Document | None) -> None:
    """Let the person choose any relation and subject, and give a finding on it."""
    kinds = {
        name: tuple(kind for slot, _ in each.subjects.slots for kind in slot)
        for name, each in open_run.domain.relations.items()
    }
    fitting = [name for name in kinds if pointed and pointed.is_a(*kinds[name])]
    specs = (
        FieldSpec(
            "relation",
            required=True,
            options=lambda _: named_rows(fitting or kinds),
            preview=partial(meaning_rows, open_run),
        ),
        FieldSpec(
            "about",
            required=True,
            many=True,
            options=lambda values: pickers.id_rows(
                open_run, open_run.of_kinds(kinds.get(values.get("relation", ""), ()))
            ),
            preview=partial(pickers.in_full, open_run),
        ),
    )
    if need := await ask(
        _SubjectForm("Conclude", open_run, specs, {"about": [pointed.id]} if pointed and fitting else {})
    ):
        await ask(Evidence(open_run, need))
