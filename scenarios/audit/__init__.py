"""Show that a scenario can be won, that shortcuts cannot win it, and that its checks find what they should."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from engine.core.errors import DeskError
from engine.core.values import Json
from scenarios.audit import fairness, harmless, mutants, planner, twins
from scenarios.audit.open_desk import Figures
from scenarios.audit.trial import Failure, Trial
from scenarios.catalogue.scenario import Scenario


@dataclass
class Audit:
    """What was tried on one scenario, and what failed."""

    scenario: str
    draws: int = 0
    # Draws that `alternative` won by other actions than the reference's.
    other_routes: int = 0
    # By kind of fault.
    mutants: Counter[str] = field(default_factory=Counter)
    caught: int = 0
    harmless: int = 0
    unpenalised: int = 0
    # By twin, the days on which its decisive fact first showed.
    decisive_days: dict[str, list[int]] = field(default_factory=dict)
    # For a generated scenario.
    figures: Figures | None = None
    failures: list[Failure] = field(default_factory=list)

    def to_dict(self) -> Json:
        return {
            "scenario": self.scenario,
            "ok": not self.failures,
            "draws": self.draws,
            "other_routes": self.other_routes,
            "mutants": {
                "played": self.mutants.total(),
                "caught": self.caught,
                "kinds": dict(sorted(self.mutants.items())),
            },
            "harmless": {"played": self.harmless, "unpenalised": self.unpenalised},
            "decisive_days": self.decisive_days,
            **({"figures": self.figures.to_dict()} if self.figures else {}),
            "failures": [each.to_dict() for each in self.failures],
        }


def audit(scenario: Scenario, seeds: int = 0, sample: int = 25, key: bytes | None = None) -> Audit:
    """The scenario as authored and seeds 1 to `seeds`, each with every twin and up to `sample` mutants."""
    found = Audit(scenario.draw()["scenario"], figures=Figures() if scenario.generated else None)
    for seed in (None, *range(1, seeds + 1)):
        trials: dict[str | None, Trial] = {}
        for twin in (None, *scenario.twins):
            found.draws += 1
            try:
                trial = Trial(scenario.draw(seed, twin, key))
            except DeskError as error:
                found.failures.append(Failure("draw", seed, twin, None, str(error)))
                continue
            if found.figures:
                found.figures.note_reference(trial)
            # The other tests start from a sound run, and would only echo its failure.
            if lost := list(fairness.wins(trial, "reference")):
                found.failures += lost
            else:
                found.failures += _examine(trials.setdefault(twin, trial), found, sample)
        if found.figures and None in trials:
            found.figures.note_world(trials[None], scenario.composed(seed, None, key).told)
        for name in scenario.twins:
            if None in trials and name in trials:
                found.failures += _compare(scenario, trials[None], trials[name], name, found)
    return found


def _compare(scenario: Scenario, base: Trial, twin: Trial, name: str, found: Audit) -> Iterator[Failure]:
    """A twin that only writes an outcome need not change the decision, and the seed may have drawn the same one."""
    is_luck = twins.differ_only_in_outcomes(base, twin) or (
        base.draw | {"twin": name} == twin.draw and scenario.fixes_an_outcome(name)
    )
    parted = twins.parting(base, twin)
    if isinstance(parted, Failure):
        yield parted
    elif parted is not None:
        found.decisive_days[name] = sorted({parted, *found.decisive_days.get(name, ())})
        if not is_luck:
            yield from (twins.decisions_differ if found.figures else twins.routines_fail)(base, twin, parted)
    elif not is_luck:
        yield twin.failure("twins", None, "The twin never differs from the scenario under the reference's play.")


def _examine(trial: Trial, found: Audit, sample: int) -> Iterator[Failure]:
    yield from fairness.wins(trial, "alternative")
    found.other_routes += trial.shipped("alternative").decisions != trial.reference.decisions
    yield from fairness.shortcuts_fail(trial)
    if trial.is_desk:
        yield from planner.is_never_beaten(trial)
        yield from planner.ends_able_to_pay(trial)
    yield from fairness.refusals_earn_nothing(trial)
    if not found.figures:  # A generator's news may find its subject closed, since that depends on the play.
        yield from fairness.events_reachable(trial)
    yield from fairness.checks_can_fail(trial)
    for mutant in mutants.sample(trial, sample):
        verdict = mutants.verdict(trial, mutant)
        found.mutants[mutant.kind] += verdict is not False
        found.caught += verdict is True
        if isinstance(verdict, Failure):
            yield verdict
    variants = harmless.variants(trial)
    # A variant costs a whole run, and a mutant about a day of one.
    size = min(len(variants), (sample + 9) // 10)
    for name, agent in Random(trial.reference.report.state_hash).sample(variants, size):
        failure = harmless.verdict(trial, name, agent)
        found.harmless += 1
        found.unpenalised += failure is None
        yield from filter(None, [failure])
