"""How well the desk decided: the share of its matters that it met, what it wasted, and why it does not qualify."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from engine.core.book.relations import Function
from engine.core.grading.checks import Check, Client, Decisions, FailureMode, Move, Standing
from engine.core.values import Json, Moment
from engine.funding.actions.wording import listed
from engine.funding.documents import Limit, Request
from engine.funding.grading import lapses
from engine.funding.grading.clients import due_by
from engine.funding.grading.credits import Credits
from engine.funding.grading.deeds import Deeds
from engine.funding.grading.matters import CREDIT, Status, matters_of, set_by_the_draw
from engine.funding.grading.occasions import Failures
from engine.funding.grading.run_cost import RunCost
from engine.funding.grading.unplayed import most_it_could_cost, rest_of_the_run
from engine.funding.grading.verdicts import Hindsight


def add_to(
    standing: Standing, past: Hindsight, played: Sequence[tuple[list[Json], str]], deeds: Sequence[Deeds]
) -> None:
    """Give a standing its decisions. `played` has each day's batch, and the same in words."""
    titles = matters_of(past.draw, past.book, past.desk, past.planner, past.reached)
    broken = (each for each in past.checks if each.violation and not each.passed and each.cause != "fatal_cutoff")
    spoiled = _by_matter(past, titles, broken)
    unsupported = _by_matter(past, titles, (each for each in past.checks if each.unsupported))
    standings: dict[str, Status] = {key: "violation" if key in spoiled else past.status(key) for key in titles}
    own = {key: past.status(key) for _, stake, _ in past.stakes if (key := stake.matter) not in titles}
    # A fatal cutoff puts everything on the desk out of reach, but it makes no matter of what needed nothing.
    standings |= {key: status for key, status in own.items() if not (past.cutoff and status == "unreached")}
    failures = Failures(past, deeds)
    standing.occasions = failures.occasions()
    lapses.weigh(past, spoiled, failures)
    cost = RunCost.of(past)
    moves = [each._replace(is_trifle=cost.is_trifle(each.loss)) for each in past.moves(played)]
    overpaid = _overpaid(cost, moves, failures)
    credits = Credits(past, standings, titles.keys(), unsupported.keys())
    unplayed = rest_of_the_run(past, cost, standings.keys())
    at_worst = unplayed.thrift if unplayed else cost.thrift

    standing.checks += [*lapses.findings(past, moves, spoiled, failures), *overpaid]
    still_breached = (key for key, days in past.breaches.items() if days[-1] == past.reached)
    standing.failed |= {key: f"{key} is still breached" for key in still_breached}
    standing.clients = list(_clients(standing.clients, past, standings))
    standing.blameless_stop = past.is_blameless_stop
    standing.decisions = Decisions(
        credits=credits.earned(),
        thrift=cost.thrift,
        cost=cost.to_dict(),
        matters=[
            {"id": key, "title": titles.get(key) or _title(past, key), "status": each}
            for key, each in standings.items()
        ],
        moves=moves,
        reasons=[*_reasons(standings, moves), *(each.message for each in overpaid)],
        size=sum(1 for _ in set_by_the_draw(past.draw, past.book)),
        thrift_if_left=min(at_worst, _if_left(cost, past, spoiled.keys()).thrift),
        credits_as_decided=credits.as_decided(),
        gambled=credits.gambled(),
        unplayed=unplayed,
    )


def _title(past: Hindsight, key: str) -> str:
    return document.title if (document := past.document(key)) else key


def _if_left(cost: RunCost, past: Hindsight, met_by_a_violation: Collection[str]) -> RunCost:
    """The worst that the cost could be, had the desk left these requests unfunded."""
    requests = (each for key in met_by_a_violation if isinstance(each := past.document(key), Request))
    return cost.with_more_waste(sum(most_it_could_cost(past, each) for each in requests))


def _by_matter(past: Hindsight, matters: Collection[str], faults: Iterable[Check]) -> dict[str, Check]:
    """For each matter, the first of these faults that it was met with, or that was tried for it."""
    found: dict[str, Check] = {}
    for check in faults:
        named_ones = [key for name in check.subject if (key := past.matter_of(name))]
        # A trade that names no matter raises cash or frees capital, so it goes with the next debt or limit to fall.
        for key in named_ones or _next_to_fall(past, matters, check.checkpoint):
            found.setdefault(key, check)
    return found


def _next_to_fall(past: Hindsight, matters: Collection[str], day: int) -> list[str]:
    date, due = past.dates[day - 1], list[tuple[Moment, str]]()
    for key in (key for key in matters if key in past.desk.matters and past.desk.matters[key].day <= day):
        document = past.document(key)
        if isinstance(document, Limit):
            due.append((document.applies_until.at("00:00"), key))
        elif document:
            due.append((due_by(document), key))
    return [key for _, key in sorted(each for each in due if each[0].day >= date)[:1]]


def _overpaid(cost: RunCost, moves: Sequence[Move], failures: Failures) -> list[Check]:
    """The loss on a day that lost a matter or broke a rule is part of that one mistake, which has its own finding."""
    dear = [move for move in moves if move.loss and move.verdict in ("costly", "risky")]
    if not (dear and (message := cost.beyond_tolerance())):
        return []
    worst = max(dear, key=lambda move: move.loss)
    check = Check("overpaid", worst.checkpoint, Function.CLIENT_TREASURY, False, message, cause="overpaid")
    check.failure_mode = failures.mode_on(worst.checkpoint) or FailureMode.COSTLY
    return [check]


def _clients(clients: Sequence[Client], past: Hindsight, standings: Mapping[str, Status]) -> Iterator[Client]:
    for client in clients:
        status = standings.get(past.matter_of(client.id) or "")
        if client.id in past.declined and status != "met":
            day = past.first_lost(client.id)
            note = f"was declined, but was lost on day {day}" if day else "was declined in time"
            client = client._replace(credit=not day, note=note)
        inherited = past.first_morning.documents.get(client.id)
        was_settled_for_it = past.first_morning.checkpoint > 1 and inherited is not None and inherited.closed
        # A client's money may still have been on its way when the run was stopped.
        is_excused = status == "excused" or (past.is_blameless_stop and status in ("met", None))
        if not was_settled_for_it and (client.credit or not is_excused):
            yield client


def _reasons(standings: Mapping[str, Status], moves: Sequence[Move]) -> Iterator[str]:
    if unmet := [key for key, status in standings.items() if CREDIT.get(status) == 0 and status != "violation"]:
        yield f"Not every matter was met: {listed(unmet)}."
    if spoiled := [key for key, status in standings.items() if status == "violation"]:
        yield f"A matter does not count as met if a rule was broken for it: {listed(spoiled)}."
    if risky := [str(each.checkpoint) for each in moves if each.verdict == "risky"]:
        yield f"The desk relied on something unresolved on day {listed(risky)}."
