"""Bringing a new draw under the later rules. The engine then reads its documents, and never a rules number."""

from engine.core.draw import Draw, Drawn
from engine.funding.documents import Conventions, Limit, Mandate, ReusePermission
from engine.funding.documents.mandate import USUAL_TOLERANCE
from engine.funding.questions.wording import reworded

MINIMUM = "LIM-MIN"
_CONVENTIONS = (
    Conventions.caps_price.to(True),
    Conventions.posts_marks.to(True),
    Conventions.full_exposure.to(True),
    Conventions.signed_interest.to(True),
)


def adopt(draw: Draw) -> None:
    """Whatever the scenario's author has set stays as it is."""
    documents = [each for script in draw["days"] for each in script["documents"]]
    stated = next(each for each in documents if each["kind"] == Conventions.kind)
    stated["fields"] = Conventions.schema.filled(dict(_CONVENTIONS) | stated["fields"])
    for each in documents:
        if each["kind"] == ReusePermission.kind:
            each["fields"] = ReusePermission.schema.filled(
                dict([ReusePermission.purposes.to(["repo"])]) | each["fields"]
            )
    mandate = next(each for each in documents if each["kind"] == Mandate.kind)
    # The tolerance on cost takes the place of the one on each financing's price.
    usual, gone = dict([Mandate.cost_tolerance.to(USUAL_TOLERANCE)]), {Mandate.price_tolerance.name: None}
    mandate["fields"] = Mandate.schema.filled(usual | mandate["fields"] | gone)
    authored = draw.get("authored_ids", {})
    if all(authored.get(each["id"], each["id"]) != MINIMUM for each in documents):
        fields = Limit.schema.filled(dict([Limit.measure.to("headroom"), Limit.minimum.to(0)]))
        draw["days"][0]["documents"].append(Drawn(id=MINIMUM, kind=Limit.kind, title="Capital minimum", fields=fields))
    conventions = Conventions(stated["id"], stated["title"], stated["fields"])
    for script in draw["days"]:
        for panel in script["panels"]:
            panel["fields"] = reworded(panel["fields"], conventions)
