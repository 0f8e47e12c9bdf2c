"""The figures that say whether a generator's worlds are fair, and hard for the right reasons."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.core.batches.batch import Action, Hold
from engine.core.documents.fields import split_reference
from engine.core.values import Json, cents
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.actions.payments import Discharge
from engine.funding.actions.referrals import Escalate
from engine.funding.documents import FacilityQuote, Memo, Quote, Request
from scenarios.audit import signposts
from scenarios.audit.trial import PlayedTrial, Trial
from scenarios.generator.world import Told

ROUTINES = ("greedy", "obedient", "sorter", "optimist", "hoarder")


@dataclass
class Figures:
    # By measure, how often it came true, and how often it could have.
    hits: Counter[str] = field(default_factory=Counter)
    tries: Counter[str] = field(default_factory=Counter)
    sightings: list[list[signposts.Sighting]] = field(default_factory=list)

    def _count(self, measure: str, hit: bool) -> None:
        self.hits[measure] += hit
        self.tries[measure] += 1

    def note_reference(self, trial: Trial) -> None:
        self._count("reference_qualifies", trial.reference.report.qualified)

    def note_world(self, trial: Trial, told: list[Told]) -> None:
        """A twin repeats all but one fact of its world, so it is not counted here."""
        for name in ROUTINES:
            self._count(f"{name}_qualifies", trial.shipped(name).report.qualified)
        for right in _memos_followed(trial.reference):
            self._count("memo_still_right", right)
        for day in trial.reference.days:
            self._count("days_with_a_decision", any(map(_is_a_choice, day.actions)))
        self.sightings.append(list(signposts.sightings(trial, told)))

    def to_dict(self) -> Json:
        shares = {name: {"share": self.hits[name] / tries, "of": tries} for name, tries in self.tries.items()}
        guessed = {"share": signposts.guessed(self.sightings), "of": sum(map(len, self.sightings))}
        return shares | {"signposts_guessed": guessed}


def _is_a_choice(action: Action) -> bool:
    """Paying what is due is no decision. Trading, asking, declining, and moving cash or collateral are."""
    return not isinstance(action, Hold | Discharge)


def _memos_followed(reference: PlayedTrial) -> Iterator[bool]:
    """For each memo that prescribes quotes, whether the planner took them for that matter."""
    book = reference.days[-1].closing
    actions = [action for day in reference.days for action in day.actions if not isinstance(action, Escalate)]
    taken = {split_reference(name)[0] for action in actions for _, name, _ in action.named()}
    first_route = {
        action.request: split_reference(action.quote)[0]
        for action in reversed(actions)
        if isinstance(action, ExecuteFinancing)
    }
    # A line that was drawn to its limit did not cover what the memo said that it would.
    drawn = Counter[str]()
    for action in (each for each in actions if isinstance(each, DrawFacility)):
        drawn[book[action.quote].id] += cents(action.amount)
    taken -= {line.id for line in book.every(FacilityQuote) if drawn[line.id] >= line.capacity}
    for memo in book.every(Memo):
        if quotes := [name for name in memo.route if isinstance(book[name], Quote)]:
            matter = book[memo.about[0]]
            yield [first_route.get(matter.id)] == quotes if isinstance(matter, Request) else taken.issuperset(quotes)
