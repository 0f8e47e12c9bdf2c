"""Taking an action, a conclusion or an answer out of the draft."""

from engine.core.batches.batch import Need
from engine.core.documents import Document
from screens.lenses.base import Ground
from screens.open_run import OpenRun
from screens.run_views.batch import Placed


def removable(open_run: OpenRun, value: object) -> bool:
    match value:
        case Document(kind="panel"):
            return open_run.answered(value)
        case Ground():
            return open_run.given(value) is not None
    return isinstance(value, Placed | Need)


def remove(open_run: OpenRun, value: object) -> None:
    draft = open_run.draft
    match value:
        case Placed(place):
            open_run.replace_action(place, None)
        case Ground() if need := open_run.given(value):
            draft.drop_conclusion(need)
        case Need():
            draft.drop_conclusion(value)
        case Document():
            draft.drop_answer(value.id)
            draft.drop_conclusion(Need.of(value["ask"], *value["about"]))
            draft.unfinished.pop(value.id, None)
