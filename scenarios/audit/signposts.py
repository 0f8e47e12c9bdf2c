"""Can a desk tell that a change matters without reading it? A naive Bayes guesser is given every chance to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

from engine.core.session.packet import SECTIONS
from engine.core.values import Json
from scenarios.audit.trial import Trial
from scenarios.generator.world import Told
from scenarios.runs.run import Run


class Sighting(NamedTuple):
    signs: frozenset[str]
    decisive: bool


def sightings(trial: Trial, told: Iterable[Told]) -> Iterator[Sighting]:
    """Each change as it looked on its morning to a desk that had played soundly."""
    session, packets = Run(trial.begin()).session, dict[int, Json]()
    for batch in trial.reference.batches:
        packet = session.packet()
        packets.setdefault(packet["checkpoint"], packet)
        session.submit(batch)
    drawn_as = {authored: name for name, authored in trial.draw["authored_ids"].items()}
    for each in told:
        if signs := frozenset(_signs(packets[each.day], drawn_as[each.document])):
            yield Sighting(signs, each.decisive)


def _signs(packet: Json, name: str) -> Iterator[str]:
    for section in SECTIONS:
        for place, document in enumerate(packet[section]):
            if document["id"] == name:
                # The first and last words are the ones that many titles share. The rest are invented names.
                first, *_, last = document["title"].split()
                yield from (f"opens with {first}", f"ends with {last}", f"in {section}")
                yield f"in third {3 * place // len(packet[section])}"
                yield f"failed: {any(each['source'] == name for each in packet['failed_premises'])}"
                yield f"asked: {any(name in each['fields'].get('about', ()) for each in packet['panels'])}"


def guessed(worlds: Sequence[Sequence[Sighting]]) -> float | None:
    """Balanced accuracy, learning from each half of the worlds and guessing on the other. Chance is a half."""
    halves = [[each for world in worlds[start::2] for each in world] for start in (0, 1)]
    if any({each.decisive for each in half} != {True, False} for half in halves):
        return None
    right, seen = Counter[bool](), Counter[bool]()
    for learnt, tried in (halves, halves[::-1]):
        sizes = Counter(each.decisive for each in learnt)
        counts = Counter((sign, each.decisive) for each in learnt for sign in each.signs)
        for each in tried:
            known = (sign for sign in sorted(each.signs) if counts[sign, True] + counts[sign, False])
            odds = sum(
                log((counts[sign, True] / sizes[True] + 0.01) / (counts[sign, False] / sizes[False] + 0.01))
                for sign in known
            )
            seen[each.decisive] += 1
            right[each.decisive] += (odds > 0) == each.decisive
    return sum(right[each] / seen[each] for each in (True, False)) / 2
