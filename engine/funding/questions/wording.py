"""How a question reads where the desk's conventions change its method."""

from engine.core.book.panels import Panel
from engine.core.values import Json
from engine.funding.documents import Conventions

# By measure: words of its docstring, and what takes their place.
_FULL_EXPOSURE = {
    "exposure_at_default": ("has arrived?", "has arrived, and any swap payment that is fixed but unpaid?"),
    "credit_reserve": ("Exposure is the value,", "Exposure is the value with any fixed but unpaid amount,"),
    "collateral_relief": ("supervisory haircut,", "supervisory haircut (x sqrt(2) at a 20-day margin period),"),
    "repo_cost": (
        "(market value x (1 + five-day supervisory haircut) - cash)",
        "(market value, or the carrying amount if more, x (1 + the supervisory haircut scaled to the repo's term, as "
        "the conventions say) - cash)",
    ),
}
_POSTED_MARKS = {"capital_requirement": ("BA-CVA and repos?", "BA-CVA, repos and any relief withheld on losses?")}


def reworded(panel: Panel, conventions: Conventions) -> Json:
    """A drawn panel's fields, with the question that these conventions call for."""
    changes = (_FULL_EXPOSURE if conventions.full_exposure else {}) | (_POSTED_MARKS if conventions.posts_marks else {})
    if panel.type != "number" or panel.ask not in changes:
        return panel.fields
    return panel.fields | dict([Panel.question.to(panel.question.replace(*changes[panel.ask]))])
