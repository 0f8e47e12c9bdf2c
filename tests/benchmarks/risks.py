"""What weighing risks costs: a hint where they are linked, and an episode that has none."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import desk
from engine.core.book.draw import dates_of
from engine.domains import book_of
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from scenarios.runs.run import play_of
from tests.benchmarks import release
from tests.benchmarks.timing import in_yardsticks
from tests.engine.funding.planning.papers import inflow, repo, risk
from tests.worlds import bill, bonds, facility, line, request, world


def _withdrawal(name, amount, day):
    return {"documents": [bill(name, amount, day, type="client_payment", fatal="yes")]}


def six_on_cash(folder):
    """Twenty days on one account, with five lines. A shut market makes each withdrawal likelier."""
    to_the_end = {"expires": "day 20 16:00"}
    documents = [
        facility("Q-1", "4.3%", "60m", term_days=1, **to_the_end),
        facility("Q-2", "4.6%", "80m", term_days=5, settlement="T+1 10:00", **to_the_end),
        facility("Q-3", "4.9%", "120m", term_days=20, settlement="T+2 10:00", expires="day 4 16:00"),
        facility("Q-4", "5.5%", "70m", term_days=10, expires="day 10 16:00"),
        facility("Q-5", "12%", "300m", term_days=1, **to_the_end),
        *(bill(f"OB-{day}", amount, day) for day, amount in ((2, "25m"), (7, "40m"), (11, "35m"), (16, "30m"))),
        *(inflow(f"FL-{day}", amount, day) for day, amount in ((5, "30m"), (10, "55m"), (15, "60m"), (19, "240m"))),
    ]
    shut = [{"id": "Q-1", "capacity": "20m"}, {"id": "Q-2", "rate": "7.5%"}]
    risks = [
        risk("RISK-1", "25%", 4, {"amend": shut}),
        risk("RISK-2", "15%", 6, _withdrawal("OB-31", "70m", 6), given={"RISK-1": "55%"}),
        risk("RISK-3", "30%", 8, _withdrawal("OB-32", "45m", 9)),
        risk("RISK-4", "10%", 9, {"amend": [{"id": "Q-4", "status": "withdrawn"}]}, given={"RISK-2": "50%"}),
        risk("RISK-5", "20%", 12, _withdrawal("OB-33", "60m", 12), given={"RISK-1": "45%", "RISK-2": "60%"}),
        risk("RISK-6", "35%", 14, _withdrawal("OB-34", "40m", 14)),
    ]
    return world(folder, *documents, length=20, cash="30m", risks=risks)


def _five_clients_and_six_quotes():
    wanted = ((50, 5, 5), (40, 3, 6), (30, 7, 7), (60, 2, 8), (25, 4, 9))
    offered = ((80, 70, 1, 9), (88, 90, 3, 9), (95, 60, 1, 2), (104, 80, 2, 4), (118, 100, 1, 9), (150, 200, 0, 9))
    return [
        *(request(f"REQ-{n}", f"{size}m", years, day) for n, (size, years, day) in enumerate(wanted, 1)),
        *(
            line(f"Q-{n}", spread, f"{size}m", fee="10bp", settlement=f"T+{lag} 15:00", expires=f"day {day} 16:00")
            for n, (spread, size, lag, day) in enumerate(offered, 1)
        ),
    ]


_PULLED = {"amend": [{"id": "Q-2", "status": "withdrawn"}], "deals": [{"cancel": "Q-2"}]}


def three_on_clients(folder):
    """Five clients share six quotes, of which one may be repriced, one pulled after booking, and one cut."""
    risks = [
        risk("RISK-1", "30%", 2, {"amend": [{"id": "Q-1", "spread": "125bp"}]}),
        risk("RISK-2", "15%", 4, _PULLED, given={"RISK-1": "50%"}),
        risk("RISK-3", "20%", 6, {"amend": [{"id": "Q-5", "capacity": "40m"}]}, given={"RISK-1": "45%"}),
    ]
    return world(folder, *_five_clients_and_six_quotes(), length=10, risks=risks)


def three_on_tickets(folder):
    """The same clients and quotes, whose fees come from an account that four lots must be pledged to fill."""
    to_the_end = {"expires": "day 10 16:00"}
    documents = [
        *_five_clients_and_six_quotes(),
        *(bonds(f"LOT-{n}", f"{face}m") for n, face in enumerate((20, 35, 45, 60), 1)),
        repo("Q-11", "4.3%", "70m", term_days=5, **to_the_end),
        repo("Q-12", "4.9%", "120m", term_days=2, **to_the_end),
        bill("OB-1", "45m", 3),
        inflow("FL-1", "120m", 9),
    ]
    dearer = {"amend": [{"id": "Q-1", "spread": "125bp"}, {"id": "Q-11", "rate": "6%"}]}
    risks = [
        risk("RISK-1", "30%", 2, dearer),
        risk("RISK-2", "15%", 4, _PULLED, given={"RISK-1": "50%"}),
        risk("RISK-3", "20%", 6, _withdrawal("OB-31", "55m", 6), given={"RISK-1": "45%"}),
    ]
    return world(folder, *documents, length=10, risks=risks)


def nothing_unresolved(folder):
    """Ten days with no risk, no approval and no indicative quote: clients, bills and lines alone."""
    documents = [
        *(request(f"REQ-{n}", f"{20 + 10 * n}m", 2 + n, 2 * n) for n in range(1, 5)),
        *(line(f"Q-{n}", 70 + 10 * n, "70m") for n in range(1, 6)),
        *(bill(f"OB-{day}", amount, day) for day, amount in ((2, "6m"), (5, "30m"), (9, "12m"))),
        facility("Q-11", "4.5%", "20m", term_days=5),
        facility("Q-12", "6%", "100m", term_days=5),
        inflow("FL-1", "60m", 7),
    ]
    return world(folder, *documents, length=10)


def settled_ratio():
    """A graded episode of that world, over the same in the earlier release."""
    with tempfile.TemporaryDirectory() as folder:
        return release.episode_ratio(str(nothing_unresolved(Path(folder))), 7, 3)


def _first_morning(path):
    run = desk.start(path)
    play = play_of(run)
    return play.domain, book_of(run.session.packet()), dates_of(play.state.draw)


def first_plan(build):
    with tempfile.TemporaryDirectory() as folder:
        _, book, dates = _first_morning(build(Path(folder)))
    return plan(Outlook.of(book, dates))


def hint_yardsticks(build, repeats=3):
    """On the first morning, when every risk is open. Each hint gets a new book, so that nothing is remembered."""
    with tempfile.TemporaryDirectory() as folder:
        path = build(Path(folder))
        mornings = (_first_morning(path) for _ in range(repeats))
        return statistics.median(in_yardsticks(partial(domain.hint, book, dates)) for domain, book, dates in mornings)
