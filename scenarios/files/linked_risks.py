"""The limit on how many open risks may bear on one another."""

from engine.core.book.draw import Draw, arrivals_in, empty_book
from engine.core.values import Day
from engine.funding.documents import KINDS, Request, Risk
from engine.funding.documents.risks import MOST_LINKED
from engine.funding.planning import links
from scenarios.files.effects import Places
from scenarios.files.source import FileMistake, ScenarioError


def refuse_too_many_linked(drawn: Draw, places: Places) -> None:
    """It names the first morning that passes the limit, and the line of the risk that passes it."""
    if sum(len(script.get("outcomes", ())) for script in drawn["days"]) <= MOST_LINKED:
        return
    book = empty_book(drawn, KINDS)
    for day, script in enumerate(drawn["days"], 1):
        book.move_to(Day(script["date"]).opening)
        for document in arrivals_in(script, book.kinds):
            book.hold(document)
        for name in script.get("outcomes", {}):
            book.hold(book[name].next_version({Risk.status.name: "passed"}, book.today, amends=False))
        if len(risks := book.live(Risk)) <= MOST_LINKED:
            continue
        requests = [each.id for each in book.live(Request) if each.deadline >= book.clock]
        for names in links.linked(links.bearing_of(book, each, requests) for each in risks):
            if len(lines := [places[each.id, "risk"][0] for each in risks if each.id in names]) > MOST_LINKED:
                mistake = FileMistake(
                    *sorted(lines)[MOST_LINKED],
                    f"{len(lines)} linked risks are open on day {day}, and the limit is {MOST_LINKED}. Risks are "
                    "linked by `given`, by a request, or by the desk's cash and limits. Announce some of them later.",
                )
                raise ScenarioError([mistake])
