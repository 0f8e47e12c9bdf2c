"""How well the desk decided: the share of its matters that it met, what it wasted, and why it does not qualify."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from engine.core.book import Book
from engine.core.book.relations import Function
from engine.core.grading.checks import Check, Client, Decisions, FailureMode, Move, Standing
from engine.core.values import Cents, Json, Moment, rounded
from engine.funding.actions.wording import listed
from engine.funding.documents import FundingQuote, Limit, Request
from engine.funding.grading import lapses
from engine.funding.grading.clients import due_by
from engine.funding.grading.matters import CREDIT, Status, matters_of
from engine.funding.grading.run_cost import RunCost
from engine.funding.grading.verdicts import Hindsight
from engine.funding.planning.prospects import Parts


def add_to(standing: Standing, past: Hindsight, played: Sequence[tuple[list[Json], str]], *, ended: bool) -> None:
    """Give a standing its decisions. `played` has each day's batch, and the same in words."""
    titles = matters_of(past.draw, past.book, past.desk, past.planner, past.reached)
    spoiled = _spoiled(past, titles)
    standings: dict[str, Status] = {key: "violation" if key in spoiled else past.status(key) for key in titles}
    own = {key: past.status(key) for _, stake, _ in past.stakes if (key := stake.matter) not in titles}
    lapses.weigh(past, spoiled, ended=ended)
    moves, cost = past.moves(played), RunCost.of(past)
    overpaid = _overpaid(cost, moves)

    standing.checks += [*lapses.findings(past, moves, spoiled), *overpaid]
    still_breached = (key for key, days in past.breaches.items() if days[-1] == past.reached)
    standing.failed |= {key: f"{key} is still breached" for key in still_breached}
    standing.clients = list(_clients(standing.clients, past, standings))
    standing.decisions = Decisions(
        share=_share(standings, own),
        thrift=cost.thrift,
        cost=cost.to_dict(),
        matters=[{"id": key, "title": titles.get(key, key), "status": each} for key, each in (standings | own).items()],
        moves=moves,
        reasons=[*_reasons(standings | own, moves), *(each.message for each in overpaid)],
        played=1.0 if ended else past.reached / len(past.dates),
        uncured=0 if ended else lapses.uncured(past),
        thrift_if_left=_if_left(cost, past, spoiled.keys()).thrift,
    )


def _if_left(cost: RunCost, past: Hindsight, met_by_a_violation: Collection[str]) -> RunCost:
    """The worst that the cost could be, had the desk left these requests unfunded."""
    requests = (each for key in met_by_a_violation if isinstance(each := past.document(key), Request))
    more = sum(max(0, _most_it_could_cost(past.book, each) - past.desk.spent[each.id]) for each in requests)
    return cost._replace(waste=Parts(cost.waste.clients + more, cost.waste.own))


def _most_it_could_cost(book: Book, request: Request) -> Cents:
    """No valid route is past the client's price limit. One per cent is added for its capital."""
    quotes = (each for each in book.every(FundingQuote) if each.currency == request.currency)
    principal = max((each.in_usd(request.amount) for each in quotes), default=0)
    return rounded(principal * (request.price_limit * request.years + Fraction(1, 100)))


def _spoiled(past: Hindsight, matters: Collection[str]) -> dict[str, Check]:
    """By matter, the violation that it was met with, or that was tried for it."""
    spoiled: dict[str, Check] = {}
    for check in (each for each in past.checks if each.violation and not each.passed and each.cause != "fatal_cutoff"):
        named_ones = [key for name in check.subject if (key := past.matter_of(name))]
        # A trade that names no matter raises cash or frees capital, so it goes with the next debt or limit to fall.
        for key in named_ones or _next_to_fall(past, matters, check.checkpoint):
            spoiled.setdefault(key, check)
    return spoiled


def _next_to_fall(past: Hindsight, matters: Collection[str], day: int) -> list[str]:
    date, due = past.dates[day - 1], list[tuple[Moment, str]]()
    for key in (key for key in matters if key in past.desk.matters and past.desk.matters[key].day <= day):
        document = past.document(key)
        if isinstance(document, Limit):
            due.append((document.applies_until.at("00:00"), key))
        elif document:
            due.append((due_by(document), key))
    return [key for _, key in sorted(each for each in due if each[0].day >= date)[:1]]


def _share(standings: Mapping[str, Status], own: Mapping[str, Status]) -> float | None:
    """A duty that the desk made for itself can only subtract."""
    credits = [CREDIT[each] for each in standings.values() if each != "excused"]
    count = len(credits) + sum(1 - CREDIT.get(each, 1) for each in own.values())
    return sum(credits) / count if count else None


def _overpaid(cost: RunCost, moves: Sequence[Move]) -> list[Check]:
    """The loss on a day that lost a matter or broke a rule is part of that one mistake, which has its own finding."""
    dear = [move for move in moves if move.loss and move.verdict in ("costly", "risky")]
    if not (dear and (message := cost.beyond_tolerance())):
        return []
    worst = max(dear, key=lambda move: move.loss)
    check = Check("overpaid", worst.checkpoint, Function.CLIENT_TREASURY, False, message, cause="overpaid")
    check.failure_mode = FailureMode.COSTLY
    return [check]


def _clients(clients: Sequence[Client], past: Hindsight, standings: Mapping[str, Status]) -> Iterator[Client]:
    for client in clients:
        status = standings.get(past.matter_of(client.id) or "")
        if client.id in past.declined and status != "met":
            day = past.first_lost(client.id)
            note = f"was declined, but was lost on day {day}" if day else "was declined in time"
            client = client._replace(credit=not day, note=note)
        if client.credit or status != "excused":
            yield client


def _reasons(standings: Mapping[str, Status], moves: Sequence[Move]) -> Iterator[str]:
    if unmet := [key for key, status in standings.items() if CREDIT.get(status) == 0]:
        yield f"Not every matter was met: {listed(unmet)}."
    if risky := [str(each.checkpoint) for each in moves if each.verdict == "risky"]:
        yield f"The desk relied on something unresolved on day {listed(risky)}."
