"""Bringing a new draw under the later rules. The engine then reads its documents, and never a rules number."""

from typing import TypeVar

from engine.core.book.draw import Draw, Drawn, drawn_documents, rewrite
from engine.core.book.panels import Panel
from engine.core.documents import Document, Setting
from engine.core.values import Json
from engine.funding.documents import Conventions, Limit, Mandate, ReusePermission
from engine.funding.documents.mandate import USUAL_TOLERANCE
from engine.funding.questions.wording import reworded

D = TypeVar("D", bound=Document)
MINIMUM = "LIM-MIN"
_CONVENTIONS = (
    Conventions.caps_price.to(True),
    Conventions.posts_marks.to(True),
    Conventions.full_exposure.to(True),
    Conventions.signed_interest.to(True),
)


def adopt(draw: Draw) -> None:
    """Whatever the scenario's author has set stays as it is."""
    rewrite(draw, Conventions, lambda stated: _with_defaults(stated, *_CONVENTIONS))
    rewrite(draw, ReusePermission, lambda stated: _with_defaults(stated, ReusePermission.purposes.to(["repo"])))
    rewrite(draw, Mandate, _with_a_tolerance_on_cost)
    authored = draw.get("authored_ids", {})
    if all(authored.get(each.id, each.id) != MINIMUM for each in drawn_documents(draw, Limit)):
        fields = Limit.schema.filled(dict([Limit.measure.to("headroom"), Limit.minimum.to(0)]))
        draw["days"][0]["documents"].append(Drawn(id=MINIMUM, kind=Limit.kind, title="Capital minimum", fields=fields))
    conventions = next(drawn_documents(draw, Conventions))
    rewrite(draw, Panel, lambda panel: reworded(panel, conventions))


def _with_defaults(stated: D, *defaults: Setting[D]) -> Json:
    return stated.schema.filled(dict(defaults) | stated.fields)


def _with_a_tolerance_on_cost(mandate: Mandate) -> Json:
    """It takes the place of the one on each financing's price."""
    fields = _with_defaults(mandate, Mandate.cost_tolerance.to(USUAL_TOLERANCE))
    fields.pop(Mandate.price_tolerance.name, None)
    return fields
