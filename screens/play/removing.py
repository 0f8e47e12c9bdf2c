"""Taking an action, a conclusion or an answer out of the draft."""

from engine.core.batches.batch import Need
from engine.core.book.panels import Panel
from screens.domains.lens import Ground, Route
from screens.open_run.batch_rows import DraftedAction
from screens.open_run.draft import asked_by
from screens.open_run.run import OpenRun


def _taking(open_run: OpenRun, route: Route) -> int | None:
    """The place of the latest drafted action on a route."""
    return max((at for at, each in enumerate(open_run.draft.actions) if route.is_used_by(each)), default=None)


def removable(open_run: OpenRun, value: object) -> bool:
    match value:
        case Panel():
            return open_run.answered(value)
        case Ground():
            return open_run.given(value) is not None
        case Route():
            return _taking(open_run, value) is not None
    return isinstance(value, DraftedAction | Need)


def remove(open_run: OpenRun, value: object) -> None:
    draft = open_run.draft
    match value:
        case DraftedAction(place):
            open_run.replace_action(place, None)
        case Route() if (taking := _taking(open_run, value)) is not None:
            open_run.replace_action(taking, None)
        case Ground() if need := open_run.given(value):
            draft.drop_conclusion(need)
        case Need():
            draft.drop_conclusion(value)
        case Panel():
            draft.drop_answer(value.id)
            draft.drop_conclusion(asked_by(value))
            draft.unfinished.pop(value.id, None)
