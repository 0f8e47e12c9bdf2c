"""Changes to a sound run that make no difference to what was decided. None may cost a mark."""

import json
from collections.abc import Callable, Iterator

from engine.core.batches.batch import Action
from engine.core.session.session import Session
from engine.core.values import Json, exact
from engine.domains import book_of
from engine.funding.actions.payments import Discharge
from engine.funding.actions.relief import ConsolidateNetting
from engine.funding.documents import Conventions
from engine.funding.domain import FUNDING
from engine.funding.planning.outlook import Outlook
from scenarios.agents import Agent, booking_variants
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import OtherEvidence
from scenarios.audit.trial import Failure, Trial, resending

# What is sent for one of the sound run's batches, given the session to look at.
Restyle = Callable[[Session, Json], Iterator[Json | str]]


def variants(trial: Trial) -> list[tuple[str, Agent]]:
    batches = trial.reference.batches
    if not trial.is_desk:
        return [(name, resending(each)) for name, each in booking_variants.harmless_variants(batches)]
    styles = (_reordered, _well_read, _answers_first, _corrected, _resent, _with_background, _rounded, _as_typed)
    restyled = [(" ".join((each.__doc__ or "").split()), _restyling(batches, each)) for each in styles]
    return [("Other valid evidence.", OtherEvidence().play), ("Trades in reverse order.", _Reversed().play), *restyled]


def verdict(trial: Trial, name: str, agent: Agent) -> Failure | None:
    sound, report = trial.reference.report, trial.play(agent).report
    before = [(each["check"], each["checkpoint"]) for each in sound.findings]
    new = [each for each in report.findings if (each["check"], each["checkpoint"]) not in before]
    if not new and (report.qualified, report.score, report.reward) == (sound.qualified, sound.score, sound.reward):
        return None
    day, fault = (new[0]["checkpoint"], new[0]["message"]) if new else (None, f"The score is {report.score}.")
    return trial.failure("harmless", day, f"'{name}' was penalised. {fault}")


def _restyling(batches: list[Json], restyle: Restyle) -> Agent:
    def agent(session: Session) -> None:
        for batch in batches:
            for each in restyle(session, batch) if batch["actions"] else [batch]:
                session.submit(each)

    return agent


class _Reversed(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        """Payments keep their order, which decides who is paid first. A merger stays after the swap that it moves."""
        actions = super().move(outlook)
        payments = [each for each in actions if isinstance(each, Discharge)]
        mergers = [each for each in actions if isinstance(each, ConsolidateNetting)]
        return [*payments, *(each for each in reversed(actions) if each not in (*payments, *mergers)), *mergers]


def _each(batch: Json, section: str, edit: Callable[[Json], Json]) -> Json:
    return batch | {section: [edit(each) for each in batch.get(section, ())]}


def _reordered(session: Session, batch: Json) -> Iterator[Json]:
    """Every list of answers and evidence reversed."""

    def backwards(item: Json) -> Json:
        return {
            key: value[::-1] if isinstance(value, list) and key != "actions" else value for key, value in item.items()
        }

    yield backwards(_each(_each(batch, "answers", backwards), "conclusions", backwards))


def _well_read(session: Session, batch: Json) -> Iterator[Json]:
    """Extra reads, notes and a dry run."""
    for name in (*book_of(session.packet()).documents, "archive", "NO-SUCH-ID"):
        session.read(name)
    session.notes("All read.")
    session.check(batch)
    yield batch


def _answers_first(session: Session, batch: Json) -> Iterator[Json]:
    """Answers in one batch and actions in the next."""
    yield batch | {"actions": []}
    yield {"parent": batch["parent"], "actions": batch["actions"]}


def _corrected(session: Session, batch: Json) -> Iterator[Json]:
    """A typo and wrong answers, put right before the close."""
    yield batch | {"actions": [{"type": "hodl"}]}
    wrong = _each(batch, "answers", lambda each: each | {"value": "-1"} if "value" in each else each)
    yield _each(wrong, "conclusions", lambda each: each | {"premises": []}) | {"actions": []}
    yield batch


def _resent(session: Session, batch: Json) -> Iterator[Json]:
    """Every batch sent twice."""
    yield from (batch, batch)


def _with_background(session: Session, batch: Json) -> Iterator[Json]:
    """The desk's conventions cited as a further source."""
    conventions = book_of(session.packet()).only(Conventions).reference
    yield _each(batch, "answers", lambda each: each | {"sources": [*each.get("sources", ()), conventions]})


def _rounded(session: Session, batch: Json) -> Iterator[Json]:
    """Figures near the edge of their tolerance."""
    book = book_of(session.packet())

    def off(answer: Json) -> Json:
        if "value" not in answer:
            return answer
        return answer | {"value": f"{float(exact(answer['value']) + book[answer['panel']].tolerance * 9 / 10):.6f}"}

    yield _each(batch, "answers", off)


def _as_typed(session: Session, batch: Json) -> Iterator[str]:
    """Facts in the documents' own words, and the batch in a code fence."""
    book = book_of(session.packet())

    def worded(premise: Json) -> Json:
        spec = FUNDING.kinds[book[premise["source"]].kind].fields[premise["field"]]
        value = spec.words(premise["value"]) if spec.type in ("money", "rate", "choice", "flag") else premise["value"]
        return premise | {"source": premise["source"].lower(), "value": value}

    typed = _each(batch, "conclusions", lambda each: _each(each, "premises", worded))
    yield f"```json\n{json.dumps(typed, indent=1)}\n```"
