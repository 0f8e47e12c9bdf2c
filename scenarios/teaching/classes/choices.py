"""A day's choice in words that are the same on every seed, so that a room can be tallied."""

from dataclasses import dataclass

from engine.core.log.played_day import PlayedDay
from engine.core.session.play import Play
from scenarios.teaching.demos.decisions import Decision, decisions
from scenarios.teaching.demos.exhibits import ID


@dataclass(frozen=True)
class Authored:
    """A seed renames documents. Under the ids in the scenario's file, the same choice reads the same on any seed."""

    play: Play

    @property
    def ids(self) -> dict[str, str]:
        return self.play.header.draw.get("authored_ids", {})

    def words(self, text: str) -> str:
        return ID.sub(lambda match: self.ids.get(match[0], match[0]), text)

    def name(self, text: str) -> str:
        """The text with authored ids, sorted, because a seed changes their order as well as their names."""
        ordered = iter(sorted(self.ids.get(each, each) for each in ID.findall(text)))
        return ID.sub(lambda _: next(ordered), text)

    def choice(self, day: PlayedDay) -> str:
        """All that was decided that day. It is empty if nothing was."""
        return "; ".join(sorted(map(self._decision, decisions(day, self.play.domain))))

    def _decision(self, decision: Decision) -> str:
        """Without the figures and dates that a seed redraws."""
        terms = tuple(each for each in decision.terms if not any(map(str.isdigit, each)))
        return str(decision._replace(choice=self.name(decision.choice), terms=terms))
