"""Can a desk tell that news is harmful without reading it, or before it comes?

A naive Bayes guesser is given every chance to.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

from engine.core.session.packet import SECTIONS
from engine.core.values import Json
from scenarios.audit.trial import Trial
from scenarios.generator.compose import Composed
from scenarios.generator.routes import Paper
from scenarios.generator.world import Told
from scenarios.runs.run import Run


class Sighting(NamedTuple):
    signs: frozenset[str]
    harmful: bool


def sightings(trial: Trial, told: Iterable[Told]) -> Iterator[Sighting]:
    """Each change as it looked on its morning to a desk that had played soundly."""
    session, packets = Run(trial.begin()).session, dict[int, Json]()
    for batch in trial.reference.batches:
        packet = session.packet()
        packets.setdefault(packet["checkpoint"], packet)
        session.submit(batch)
    drawn_as = {authored: name for name, authored in trial.draw["authored_ids"].items()}
    for each in told:
        if each.document and (signs := frozenset(_signs(packets[each.day], drawn_as[each.document]))):
            yield Sighting(signs, each.harmful)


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


def omens(world: Composed, kind: str) -> Iterator[Sighting]:
    """Each funding quote, or each request, as it looked when it arrived, and whether harmful news then came."""
    papers: dict[str, Paper] = {
        each["id"]: each | {"arrives": day} for day, arrivals in world.papers.items() for each in arrivals
    }
    harmed = {each.subject for each in world.told if each.harmful}
    prescribed = {name for each in papers.values() for name in each.get("route", ())}
    for paper in (each for each in papers.values() if each["kind"] == kind):
        request = papers.get(paper.get("request", "")) if kind == "funding_quote" else paper
        own = (each for each in papers.values() if request and each.get("request") == request["id"])
        rivals = [each for each in own if each["arrives"] <= paper["arrives"]]
        if kind == "request":
            signs = _of_request(paper, rivals)
        else:
            signs = _of_quote(paper, papers.get(paper["lender"], {}), request, rivals)
        yield Sighting(frozenset({*signs, f"prescribed: {paper['id'] in prescribed}"}), paper["id"] in harmed)


def _number(text: str) -> int:
    """The first in a term such as `day 4 16:00`, `T+1 11:00` or `85bp`."""
    return int(re.findall(r"\d+", text)[0])


def _of_request(request: Paper, quotes: list[Paper]) -> Iterator[str]:
    opens, dearest = _number(request["opens"]), max(_number(each["spread"]) for each in quotes)
    yield from (f"forms {request['forms']}", f"years {request['years']}", f"{len(quotes)} quotes")
    yield from (
        f"notice {opens - request['arrives']}",
        f"span {_number(request['deadline']) - opens}",
        f"opens {opens}",
    )
    yield f"room over the dearest {(_number(request['price_limit']) - dearest) // 10}"
    yield from (f"a quote has {name}" for each in quotes for name in each)


def _of_quote(quote: Paper, lender: Paper, request: Paper | None, rivals: list[Paper]) -> Iterator[str]:
    spread = _number(quote["spread"])
    yield from (f"has {name}" for name in (*quote, *lender))
    yield from (
        quote["form"],
        f"rated {lender.get('rating')}",
        f"T+{_number(quote['settlement'])}",
        f"spread {spread // 20}",
    )
    yield f"open for {_number(quote['expires']) - quote['arrives']}"
    if request:
        yield f"{sum(_number(each['spread']) > spread for each in rivals)} are dearer"
        yield f"lapses {_number(request['deadline']) - _number(quote['expires'])} days early"
        yield f"comes late: {quote['arrives'] > request['arrives']}"


def guessed(worlds: Sequence[Sequence[Sighting]]) -> float | None:
    """Balanced accuracy, learning from each half of the worlds and guessing on the other. Chance is a half."""
    halves = [[each for world in worlds[start::2] for each in world] for start in (0, 1)]
    if any({each.harmful for each in half} != {True, False} for half in halves):
        return None
    right, seen = Counter[bool](), Counter[bool]()
    for learnt, tried in (halves, halves[::-1]):
        sizes = Counter(each.harmful for each in learnt)
        counts = Counter((sign, each.harmful) for each in learnt for sign in each.signs)
        for each in tried:
            known = (sign for sign in sorted(each.signs) if counts[sign, True] + counts[sign, False])
            odds = sum(
                log((counts[sign, True] / sizes[True] + 0.01) / (counts[sign, False] / sizes[False] + 0.01))
                for sign in known
            )
            seen[each.harmful] += 1
            right[each.harmful] += (odds > 0) == each.harmful
    return sum(right[each] / seen[each] for each in (True, False)) / 2
