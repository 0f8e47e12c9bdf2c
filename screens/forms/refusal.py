"""Declining a request on one sheet: the person says what rules out each route, and the app writes the citations.

Nothing here works out whether a reason is true.
"""

from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from engine.core.batches.batch import Action, Need
from engine.core.documents import Document
from engine.core.grading.checks import knowable
from screens.domains.lens import Ground, Route
from screens.forms.evidence import Evidence, citable
from screens.open_run.batch_rows import DONE, TO_DO
from screens.open_run.draft import DraftConclusion
from screens.open_run.route_rows import RouteTable
from screens.open_run.run import OpenRun
from screens.rows.documents import name
from screens.widgets.dialog import Dialog, ask
from screens.widgets.rows import Rows, aside
from screens.widgets.text import BAD, FACT, HEADING, MUTED, clickable, joined, short_date, text

_MOST_REASONS, _REASONS_TO_A_LINE, _REASON_CELLS = 9, 3, 25


class Refusal(Dialog[Action]):
    """Closes with the action, having put a conclusion on each route in the draft."""

    HELP = "Press the number of what rules out each route, then Enter. If any route would serve, do not decline."
    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "done", "Add to batch"),
        *(Binding(str(place + 1), f"give({place})", "Give a reason", show=False) for place in range(_MOST_REASONS)),
        Binding("tab", "facts", "Choose its facts", priority=True, id="terms"),
    ]

    def __init__(self, open_run: OpenRun, action: Action, refused: Document) -> None:
        super().__init__("Decline", footing=open_run.now)
        self.open_run, self.action, self.refused = open_run, action, refused
        self.matter = open_run.lens.matter(open_run, refused)
        self.grounds = {each.options[0].subject[0]: each for each in open_run.grounds(action)}
        self.reasons = {quote: need for quote, each in self.grounds.items() if (need := open_run.given(each))}
        self.list, self.choices = Rows(), Static(id="reasons")
        self.choices.auto_links = False

    def body(self) -> ComposeResult:
        due = "".join(f"By {short_date(each.at)}: " for each in self.open_run.dues if each.document is self.refused)
        yield Static(joined([name(self.refused), text((due, FACT), self.matter.terms)]), id="above")
        yield from (self.list, Static(id="detail"), self.choices, Static(id="status"))

    def on_mount(self) -> None:
        self._draw()
        self._go_to_next()

    @property
    def _ground(self) -> Ground | None:
        return self.grounds[self.list.value.document.id] if self.list.value else None

    def _draw(self, fault: str = "") -> None:
        table = RouteTable(self.matter.routes, min(self.app.size.width - 4, 100))
        rows = [
            table.row(each, self._reason(each), self.open_run.changed) for each in table.in_order(self.matter.routes)
        ]
        headed = [table.headings("Ruled out as"), *rows] if rows else [aside("Nobody has quoted for it.")]
        self.list.show(headed, keep_place=True)
        left = len(self.grounds) - len(self.reasons)
        told = (
            f"{left} of {len(self.grounds)} still to rule out."
            if left
            else "● means that you said so, not that it is so."
        )
        self.query_one("#status", Static).update(text((f"✗ {fault}", BAD) if fault else (told, MUTED)))
        self.on_rows_moved()

    def _reason(self, route: Route) -> Content:
        need = self.reasons.get(route.document.id)
        return text(DONE, self.open_run.lens.reason(need.relation)) if need else text(TO_DO)

    def on_rows_moved(self) -> None:
        if not (ground := self._ground):
            return
        route = self.list.value
        self.open_run.note_read(route.document)
        detail = [text(name(route.document), "  ", route.remarks), text((route.note, MUTED))]
        self.query_one("#detail", Static).update(joined(detail))
        buttons = []
        for place, need in enumerate(ground.options):
            style = FACT if need == self.reasons.get(route.document.id) else ""
            label = text((f"{place + 1} ", HEADING), (self.open_run.lens.reason(need.relation), style))
            buttons.append(clickable(label.truncate(_REASON_CELLS, pad=True), f"screen.give({place})"))
        lines = (buttons[at : at + _REASONS_TO_A_LINE] for at in range(0, len(buttons), _REASONS_TO_A_LINE))
        self.choices.update(joined([text((ground.question, HEADING)), *(text(*each) for each in lines)]))
        self.refresh_bindings()

    def _go_to_next(self) -> None:
        routes = (row.value for row in self.list.rows if row.value)
        self.list.go_to(next((each for each in routes if each.document.id not in self.reasons), self.list.value))

    def action_give(self, place: int) -> None:
        if not (ground := self._ground) or place >= len(ground.options):
            return
        need, draft = ground.options[place], self.open_run.draft
        given = draft.conclusion_on(need)
        if given and given.finding not in (None, *ground.reasons) and need in self.open_run.asked:
            self._draw(f"Your answer to today's question on this is “{given.finding}”. Change that first.")
            return
        self.reasons[self.list.value.document.id] = need
        self._draw()
        self._go_to_next()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "facts" or bool(self.list.value and self.list.value.document.id in self.reasons)

    @work
    async def action_facts(self) -> None:
        await ask(Evidence(self.open_run, self.reasons[self.list.value.document.id], reasons=("fails",)))

    def _cite(self, need: Need) -> None:
        """Facts that the person chose for themselves stand."""
        draft = self.open_run.draft
        if not ((given := draft.conclusion_on(need)) and given.finding == "fails" and given.premises):
            premises = knowable(self.open_run.book, citable(self.open_run, need))
            draft.put_conclusion(DraftConclusion.citing(need, "fails", premises))

    def action_done(self) -> None:
        if unruled := [each for each in self.grounds if each not in self.reasons]:
            self._draw(f"Say what rules out {', '.join(unruled)}.")
            self._go_to_next()
            return
        for quote, ground in self.grounds.items():
            # A reason that was given up would otherwise be sent and marked.
            for other in (
                set(ground.options) - {*self.reasons.values()} - self.open_run.wanted(besides=self.grounds.values())
            ):
                self.open_run.draft.drop_conclusion(other)
            self._cite(self.reasons[quote])
        given = [each.relation for each in self.reasons.values()]
        self.finish(self.action.model_copy(update={"because": max(given, key=given.count)} if given else {}))
