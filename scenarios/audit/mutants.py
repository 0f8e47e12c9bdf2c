"""Single faults planted in the reference's run. Each must be found, for its own reason, on its own day."""

from collections.abc import Iterator
from random import Random

from engine.core.values import Json
from engine.funding.documents import Mandate
from scenarios.agents import booking_variants
from scenarios.audit import choices, conduct, paperwork
from scenarios.audit.fault import Mutant, sending
from scenarios.audit.trial import Failure, PlayedTrial, Trial
from scenarios.runs.run import Run


def mutants(trial: Trial) -> Iterator[Mutant]:
    sound = trial.reference
    if not trial.is_desk:
        for name, batches in booking_variants.mutants(sound.batches, Run(trial.begin()).session.packet()):
            yield Mutant("booking", name, 1, sending(1, *batches), ())
        return
    for day in sound.days:
        batch = day.submissions[0].batch
        yield from paperwork.faults(day, batch, trial.domain)
        yield from conduct.faults(day, batch)
        yield from choices.faults(day, trial.dates)
    yield from _claims(sound)


def _claims(sound: PlayedTrial) -> Iterator[Mutant]:
    last, (*_, final, claimed) = sound.days[-1], sound.batches
    status, wrong = claimed["claim"]["status"], list[tuple[str, Json]]()
    if status == "complete":
        wrong.append(("claim incomplete", {"status": "incomplete"}))
        wrong.append(("hedge the claim", {"status": "conditional", "pending": [last.closing.only(Mandate).id]}))
    else:
        wrong.append(("claim complete", {"status": "complete"}))
    for name, claim in wrong:
        play = sending(last.checkpoint, final, {"claim": claim})
        yield Mutant("flip the claim", name, last.checkpoint, play, ("false_claim", "understated_claim"))
    yield Mutant(
        "omit the claim", "make no claim", last.checkpoint, sending(last.checkpoint, final), ("missing_claim",)
    )


def sample(trial: Trial, size: int) -> list[Mutant]:
    """A seeded sample that takes from every kind of fault before it takes a second from any."""
    dice = Random(f"{trial.draw['scenario']} {trial.draw['seed']} {trial.draw['twin']}")
    every, taken = list(mutants(trial)), dict[str, int]()
    dice.shuffle(every)

    def turn(mutant: Mutant) -> int:
        taken[mutant.kind] = taken.get(mutant.kind, 0) + 1
        return taken[mutant.kind]

    return sorted(every, key=turn)[:size]


def verdict(trial: Trial, mutant: Mutant) -> Failure | bool:
    """True if it was caught; False if it found no occasion to go wrong, and so was no mutant."""
    played = trial.reference.branch(mutant.starts, mutant.play)
    if not isinstance(day := played.returned, int):
        return False
    before = {(each["check"], each["checkpoint"], each["cause"]) for each in trial.reference.report.findings}
    new = [each for each in played.report.findings if (each["check"], each["checkpoint"], each["cause"]) not in before]
    if mutant.verdicts:
        judged = played.report.days[day - 1].get("verdict")
        message = f"'{mutant.name}' was judged {judged}, and not {' or '.join(mutant.verdicts)}."
        return judged in mutant.verdicts or trial.failure("mutant", day, message)
    found = any(each["checkpoint"] == day and each["cause"] in (mutant.causes or [each["cause"]]) for each in new)
    if found and (trial.is_desk or not played.report.qualified):
        return True
    errors = [error.message for each in played.submissions for error in each.errors if error.kind == "format"]
    instead = errors[:1] or [f"day {each['checkpoint']}, {each['cause']}" for each in new[:3]] or ["nothing"]
    wanted = " or ".join(mutant.causes) or "a finding"
    return trial.failure("mutant", day, f"'{mutant.name}' was not caught as {wanted}. Found: {'; '.join(instead)}.")
