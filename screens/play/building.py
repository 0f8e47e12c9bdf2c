"""Putting the batch together: each step from the row under the cursor to an entry in the draft."""

from functools import partial

from textual.content import Content

from engine.core.batch import Need
from engine.core.documents import Document
from engine.core.values import Json
from screens.forms import picking
from screens.forms.actions import ActionForm, meaning_rows, prefilled
from screens.forms.answers import EntryForm, NumberForm
from screens.forms.calculator import calculate
from screens.forms.evidence import Evidence
from screens.forms.form import Form
from screens.forms.picking import Figure
from screens.forms.specs import Fault, Spec, named_rows
from screens.lenses.plain import Ground
from screens.sitting import Sitting
from screens.text import MUTED, text, titled
from screens.views.batch import Placed, described, panel_row, panel_rows
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import ask
from screens.widgets.rows import BLANK, Row, said, section


async def add_action(sitting: Sitting, offered: list[str], pointed: Document | None) -> None:
    def about(name: str) -> list[Row]:
        model = sitting.domain.actions[name]
        needs = section("It must come with", [said(titled(each), mark="· ") for each in model.comes_with])
        return [said((titled(name), "bold")), said(described(model)), BLANK, *needs]

    title = f"Act on {pointed.id} {pointed.title}" if pointed else "Any action"
    name = offered[0] if len(offered) == 1 else await ask(Chooser(title, named_rows(offered), about))
    if name is None:
        return
    key = f"{name} {pointed.id if pointed else ''}"
    if action := await ask(ActionForm(sitting, name, prefilled(sitting, name, pointed), key)):
        sitting.draft.actions.append(action)
        await _support(sitting, action)


async def edit_action(sitting: Sitting, place: int) -> None:
    old = sitting.draft.actions[place]
    if action := await ask(ActionForm(sitting, old["type"], old)):
        sitting.replace_action(place, action)
        await _support(sitting, action)


async def _support(sitting: Sitting, action: Json) -> None:
    """Go through the conclusions that an action still lacks, until the person steps back."""
    sitting.save()
    missing = [each for each in sitting.grounds(action) if not sitting.covered(each)]
    for number, ground in enumerate(missing, 1):
        if not await argue(sitting, ground, f" ({number} of {len(missing)})" * (len(missing) > 1)):
            return


async def argue(sitting: Sitting, ground: Ground, step: str = "") -> bool:
    need: Need | None = ground.options[0]
    if ground.question:
        rows = [Row(text(titled(each.relation)), each) for each in ground.options]
        route = ground.options[0].subject

        def about(option: Need) -> list[Row]:
            return [*meaning_rows(sitting, option.relation), BLANK, *picking.in_full(sitting, *route, *option.subject)]

        need = await ask(Chooser(f"{ground.question}{step}", rows, about, start_at=sitting.given(ground)))
        for other in set(ground.options) - {need} - sitting.wanted(besides=ground) if need else ():
            sitting.draft.drop_conclusion(other)  # A reason that was given up must not be sent, and marked.
    return need is not None and bool(await ask(Evidence(sitting, need, step)))


async def answer(sitting: Sitting, panel: Document, figure: Figure | None = None) -> None:
    if panel["type"] == "conclusion":
        await ask(Evidence(sitting, Need.of(panel["ask"], *panel["about"])))
    elif given := await ask(
        NumberForm(sitting, panel, figure) if panel["type"] == "number" else EntryForm(sitting, panel)
    ):
        sitting.draft.put_answer(given)


async def use_calculator(sitting: Sitting, pointed: object) -> None:
    """From the desk: the result can go into any of today's numbers."""
    in_hand = (pointed["about"] if pointed.kind == "panel" else [pointed.id]) if isinstance(pointed, Document) else []
    figure = await calculate(sitting, in_hand)
    rows = [panel_row(sitting, each) for each in sitting.panels if each["type"] == "number"]
    if figure is None or not rows:
        return
    chooser = Chooser("Which question does it answer?", rows, partial(panel_rows, sitting), start_at=pointed)
    if panel := await ask(chooser):
        await answer(sitting, panel, figure)


class _Subject(Form):
    button_label = "Go on"

    def above(self) -> Content:
        return text(("A conclusion that no question or action calls for earns nothing.", MUTED))

    def accepted(self) -> Need:
        values = self.worked()
        try:
            self.sitting.domain.relations[values["relation"]].subjects.bind(self.sitting.book, values["about"])
        except ValueError as error:
            raise Fault(str(error), "about") from None
        return Need.of(values["relation"], *values["about"])


async def conclude(sitting: Sitting, pointed: Document | None) -> None:
    """Any relation, on any subject."""
    kinds = {
        name: tuple(kind for slot, _ in each.subjects.slots for kind in slot)
        for name, each in sitting.domain.relations.items()
    }
    fitting = [name for name in kinds if pointed and pointed.is_a(*kinds[name])]
    specs = (
        Spec(
            "relation",
            required=True,
            options=lambda _: named_rows(fitting or kinds),
            preview=partial(meaning_rows, sitting),
        ),
        Spec(
            "about",
            required=True,
            many=True,
            options=lambda values: picking.id_rows(
                sitting, sitting.of_kinds(kinds.get(values.get("relation", ""), ()))
            ),
            preview=partial(picking.in_full, sitting),
        ),
    )
    if need := await ask(_Subject("Conclude", sitting, specs, {"about": [pointed.id]} if pointed and fitting else {})):
        await ask(Evidence(sitting, need))


def removable(sitting: Sitting, value: object) -> bool:
    match value:
        case Document(kind="panel"):
            return sitting.answered(value)
        case Ground():
            return sitting.given(value) is not None
    return isinstance(value, Placed | Need)


def remove(sitting: Sitting, value: object) -> None:
    draft = sitting.draft
    match value:
        case Placed(place):
            sitting.replace_action(place, None)
        case Ground() if need := sitting.given(value):
            draft.drop_conclusion(need)
        case Need():
            draft.drop_conclusion(value)
        case Document():
            draft.drop_answer(value.id)
            draft.drop_conclusion(Need.of(value["ask"], *value["about"]))
            draft.unfinished.pop(value.id, None)
