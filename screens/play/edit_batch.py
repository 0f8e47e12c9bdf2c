"""The dialogs that add actions, answers and conclusions to the draft, and that change them."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from engine.core.batches.batch import Action, Need
from engine.core.book.panels import Panel
from engine.core.documents import Document
from engine.core.values import Json
from screens.domains.lens import Ground
from screens.forms import pickers
from screens.forms.actions import ActionForm, actions_on, meaning_rows, prefilled
from screens.forms.answers import EntryForm, NumberForm, answer_own_question
from screens.forms.calculator import calculate
from screens.forms.evidence import Evidence
from screens.forms.form import Form
from screens.forms.pickers import TakenFigure
from screens.forms.refusal import Refusal
from screens.forms.ticket import Ticket, cite_own_papers, takes_a_ticket
from screens.open_run.batch_rows import panel_row, panel_rows
from screens.open_run.draft import asked_by
from screens.open_run.run import OpenRun
from screens.rows.actions import described, plain_words
from screens.widgets.chooser import Chooser
from screens.widgets.dialog import Page, ask
from screens.widgets.field_specs import FieldSpec, FormFault, named_rows
from screens.widgets.rows import BLANK, Row, said, section
from screens.widgets.text import MUTED, WARNING, text, titled


async def add_action(open_run: OpenRun, offered: list[str], pointed: Document | None) -> None:
    def about(name: str) -> list[Row]:
        model = open_run.domain.actions[name]
        needs = section("It must come with", [said(titled(each), mark="· ") for each in model.comes_with])
        return [said((titled(name), "bold")), said(described(model)), BLANK, *needs]

    title = f"Act on {pointed.id} {pointed.title}" if pointed else "Any action"
    name = offered[0] if len(offered) == 1 else await ask(Chooser(title, named_rows(offered), about))
    if name == "decline" and not pointed:  # What is refused decides what is asked next.
        papers = (each for each in open_run.on_desk if name in actions_on(open_run, each))
        if chosen := await ask(Chooser("Decline what?", pickers.id_rows(open_run, papers))):
            await start_action(open_run, name, open_run.book[chosen])
    elif name is not None:
        await start_action(open_run, name, pointed)


async def start_action(open_run: OpenRun, name: str, pointed: Document | None, given: Json | None = None) -> bool:
    """Ask only what the row leaves open: the terms, and then the evidence. Returns whether the action was added."""
    key, values = f"{name} {pointed.id if pointed else ''}", prefilled(open_run, name, pointed) | (given or {})
    if not (action := ActionForm(open_run, name, values, key).complete_action()):
        suggested, why = open_run.lens.suggested(name, values, open_run)
        action = await ask(ActionForm(open_run, name, suggested | values, key, why))
    return action is not None and await _put(open_run, action, None, key)


async def edit_action(open_run: OpenRun, place: int) -> None:
    """A ticket and a refusal's sheet are where their actions are changed. Anything else opens its form."""
    action: Action | None = (old := open_run.draft.actions[place])
    if not (open_run.lens.refused_whole(old, open_run.book) if old in open_run.drafted else None):
        action = old if takes_a_ticket(open_run, old) else await ask(ActionForm.editing(open_run, old))
    if action:
        await _put(open_run, action, place)


async def _put(open_run: OpenRun, begun: Action, place: int | None, key: str = "") -> bool:
    """Put an action in the draft with its evidence, at `place` if it is a change. Backing out leaves no trace."""
    draft, before = open_run.draft, list(open_run.draft.conclusions)
    action = await _evidenced(open_run, begun, key)
    if action is None or (replaced := await _to_replace(open_run, action, place)) is None:
        draft.conclusions = before
        return False
    open_run.replace_action(len(draft.actions) if place is None else place, action)
    for each in reversed(replaced):
        open_run.replace_action(each, None)
    open_run.save()
    missing = [each for each in open_run.grounds(action) if not open_run.covered(each)]
    for number, ground in enumerate(missing, 1):
        if not await argue(open_run, ground, f" ({number} of {len(missing)})" * (len(missing) > 1)):
            break
    return True


async def _evidenced(open_run: OpenRun, action: Action, key: str) -> Action | None:
    if refused := open_run.lens.refused_whole(action, open_run.book):
        return await ask(Refusal(open_run, action, refused))
    if takes_a_ticket(open_run, action):
        return await ask(Ticket(open_run, action, key))
    cite_own_papers(open_run, action)
    return action


class Replace(Page):
    """Closes with True to replace what is in the batch, and with False to keep both."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "Replace it"),
        Binding("k", "keep", "Keep both", id="keep-both"),
    ]

    def action_keep(self) -> None:
        self.finish(False)


async def _to_replace(open_run: OpenRun, action: Action, place: int | None) -> list[int] | None:
    """The places of the drafted actions that this one is to replace, or None if the person thinks better of it."""
    book, domain = open_run.book, open_run.domain
    others = {at: each for at, each in enumerate(open_run.draft.actions) if at != place and each in open_run.drafted}
    clashes = {at: why for at, each in others.items() if (why := open_run.lens.clash(each, action, book))}
    if not clashes:
        return []
    rows = [
        said((next(iter(clashes.values())), WARNING)),
        BLANK,
        *(said(plain_words(others[at], book, domain, fits=True), mark=("Now ", MUTED)) for at in clashes),
        said(plain_words(action, book, domain, fits=True), mark=("New ", MUTED)),
    ]
    replaces = await ask(Replace("Replace the first?", rows, classes="-small"))
    return None if replaces is None else list(clashes) * replaces


async def argue(open_run: OpenRun, ground: Ground, step: str = "") -> bool:
    if ground.question:
        actions = enumerate(open_run.draft.actions)
        await edit_action(open_run, next(place for place, each in actions if ground in open_run.grounds(each)))
        return open_run.covered(ground)
    return bool(await ask(Evidence(open_run, ground.options[0], step, ground.reasons)))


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
