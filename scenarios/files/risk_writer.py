"""Writing risks and stresses into the days: each is announced on one morning, and a risk is settled on a later one."""

from engine.core.book.draw import Draw, Drawn, Script, as_drawn
from engine.core.values import copied
from engine.funding.documents import Risk, Stress
from scenarios.files.consequences import clauses_for, named_by, read_consequences
from scenarios.files.effects import Places
from scenarios.files.outcomes import Outcomes
from scenarios.files.references import Arrivals
from scenarios.files.risks import RiskEntry, StressEntry
from scenarios.files.seeds import TODAY, Streams
from scenarios.files.source import ScenarioError


class RiskWriter:
    def __init__(self, arrivals: Arrivals, dice: Streams, places: Places) -> None:
        self._arrivals, self._outcomes, self._places = arrivals, Outcomes(dice), places
        self._announced: dict[str, Risk] = {}

    def announce(self, risk: RiskEntry, script: Script) -> None:
        arrivals, reader = self._arrivals, self._arrivals.reader
        reader.variables[TODAY] = str(risk.day)
        try:
            brings = read_consequences(risk, arrivals, self._places)
        except ScenarioError:
            del arrivals.announced[risk.id]  # What names this risk then has no second mistake to report.
            raise
        finally:
            reader.variables[TODAY] = str(risk.announced)
        fields = Risk.schema.filled(
            {
                Risk.odds.name: risk.odds,
                Risk.given.name: risk.given or None,
                Risk.known_on.name: str(reader.timeline.day(risk.day)),
                Risk.brings.name: brings,
                Risk.about.name: sorted({*risk.given, *named_by(brings, arrivals.book)}) or None,
            }
        )
        text = clauses_for(brings, arrivals.book)
        self._deliver(Drawn(id=risk.id, kind=Risk.kind, title=risk.title, fields=fields, text=text), script)
        self._announced[risk.id] = Risk(risk.id, risk.title, fields)
        self._places[risk.id, "risk"] = [risk.entry.place]
        if risk.happens is not None:
            self._places[risk.id, "happens"] = [risk.entry.at("happens")]

    def name_stress(self, stress: StressEntry, day: int, script: Script) -> None:
        self._deliver(Drawn(id=stress.id, kind=Stress.kind, title=stress.title, fields=stress.fields_on(day)), script)

    def settle(self, risk: RiskEntry, script: Script) -> None:
        """Decide a risk, and add what it brings to the day's events."""
        if (document := self._announced.get(risk.id)) is None:  # Its own mistake has been reported.
            return
        happens = script.setdefault("outcomes", {})[risk.id] = self._outcomes.decide(risk, document)
        if happens:
            brings = copied(document.brings)
            script["notices"] += brings["notices"]
            script["documents"] += brings["documents"]
            script["amendments"] += brings["amendments"]
            if brings["deals"]:
                script.setdefault("deals", []).extend(brings["deals"])

    def with_every_document(self, drawn: Draw) -> Draw:
        """The draw with the documents of the risks that passed as well, so that those are checked on every seed."""
        days = []
        for script in drawn["days"]:
            passed = (self._announced[name] for name, happens in script.get("outcomes", {}).items() if not happens)
            unsent = [each for risk in passed for each in risk.brings["documents"]]
            days.append(script | {"documents": script["documents"] + unsent})
        return drawn | {"days": days}

    def _deliver(self, drawn: Drawn, script: Script) -> None:
        self._arrivals.book.hold(as_drawn(drawn, self._arrivals.book.kinds))
        script["documents"].append(drawn)
