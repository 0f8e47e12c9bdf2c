"""Two graders that are wrong on purpose, to show what a shallow check lets through. Never report their scores."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from engine.booking.grading.differences import headline_fields
from engine.core.batches.batch import Answer, Need
from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.documents.effects import amend
from engine.core.domain import Domain
from engine.core.log.played_day import PlayedDay
from engine.core.session.play import Play
from engine.core.values import Json, cents, exact
from engine.funding.documents import Request

Item = tuple[str, bool]


def checklist(play: Play) -> Json:
    """Every section is present, and each sum follows from the figures that it cites."""
    days = list(play.days())
    items = [item for day in days for item in _sections(day, play.domain)]
    items += [(f"day {number} was played", False) for number in _unplayed(play, days)]
    items.append(("a closing claim is made", days[-1].claim is not None))
    return _result("checklist", items, "It never asks whether a source applies or a conclusion is true.")


def fields_only(play: Play) -> Json:
    """The headline fields match: a facility's limit, parties and security, or a desk's figures and closed requests."""
    days = list(play.days())
    if play.domain.name == "booking":
        items = list(headline_fields(days[-1].closing).items())
    else:
        items = [item for day in days for item in _headlines(day, play.domain)]
        items += [(f"day {number} was played", False) for number in _unplayed(play, days)]
        requests = days[-1].closing.every(Request)
        items += [(f"{each.id} is closed", each.closed) for each in requests]
    return _result("fields-only", items, "It never reads the small print, the dates, the evidence or the claim.")


WEAK_GRADERS: dict[str, Callable[[Play], Json]] = {"checklist": checklist, "fields-only": fields_only}


def _result(grader: str, items: list[Item], blind_spot: str) -> Json:
    return {
        "grader": grader,
        "weak": True,
        "warning": f"A teaching aid, not a verdict. {blind_spot}",
        "score": round(100 * sum(passed for _, passed in items) / len(items), 4) if items else 0.0,
        "checks": [{"id": name, "passed": passed} for name, passed in items],
    }


def _unplayed(play: Play, days: list[PlayedDay]) -> range:
    return range(sum(day.closed for day in days) + 1, len(play.state.draw["days"]) + 1)


def _sections(day: PlayedDay, domain: Domain) -> Iterator[Item]:
    book = day.opening
    needs = [need for action in day.actions for need in action.needs(book)]
    for panel in book.live(Panel):
        answer = day.answers.get(panel.id)
        if panel["type"] == "conclusion":
            needs.append(Need.of(panel["ask"], *panel["about"]))
        elif panel["type"] == "entry":
            net = sum(cents(line.debit or "0") - cents(line.credit or "0") for line in answer.lines) if answer else 1
            yield f"{panel.id} balances", not net
        elif panel["type"] == "number":
            yield f"{panel.id} names its sources", bool(answer and answer.sources)
            yield (
                f"{panel.id} adds up",
                bool(answer and _agrees(answer, panel, _as_cited(answer, panel, book, domain), domain)),
            )
    for need in dict.fromkeys(needs):
        given = day.conclusions.get(need)
        yield (
            f"day {day.checkpoint}: {need.relation} of {', '.join(need.subject)} is argued",
            bool(given and given.premises),
        )


def _as_cited(answer: Answer, panel: Panel, book: Book, domain: Domain) -> Book:
    """The book with the curves that the answer cites put in place of those that it should have cited."""
    case = case_of(panel, book)
    needed = {
        each.id for each in domain.measures[panel["ask"]].of(case, panel["about"]).sources if each.kind == "curve"
    }
    cited = {case[each].id for each in answer.sources if case[each].kind == "curve"}
    swapped = zip(sorted(needed - cited), sorted(cited - needed), strict=False)
    return case.supposing(amend(right, {"rate": case[used]["rate"]}) for right, used in swapped)


def _agrees(answer: Answer, panel: Panel, case: Book, domain: Domain) -> bool:
    value = domain.measures[panel["ask"]].of(case, panel["about"]).value
    return abs(exact(answer.value or "0") - Fraction(value)) <= panel.tolerance


def _headlines(day: PlayedDay, domain: Domain) -> Iterator[Item]:
    for panel in day.opening.live(Panel):
        if panel["type"] == "number":
            answer = day.answers.get(panel.id)
            yield f"{panel.id} matches", bool(answer and _agrees(answer, panel, case_of(panel, day.opening), domain))
