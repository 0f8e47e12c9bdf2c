"""On random treasuries, the engine bears out what the planner expected on the first morning."""

from random import Random

import pytest

from engine.core.book.draw import dates_of
from engine.core.values import cents
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from scenarios.runs.run import play_of
from tests.support import causes, played
from tests.worlds import bid, bonds, deposit, facility, money_market, repo, window, withdrawal, world

OPEN = {"expires": "day 12 16:00"}
LIMITS = [
    {"measure": "lcr", "floor": "100%"},
    {"measure": "lcr", "floor": "130%"},
    {"measure": "survival_days", "days": 20},
]


def treasury(folder, dice):
    """A dear line for a year can always meet the limit, so every one of these can be won."""
    levels = dice.sample(["level1", "level2a", "level2b", "other"], 2)
    lots = [bonds(f"LOT-{n}", f"{dice.randint(40, 120)}m") | {"level": each} for n, each in enumerate(levels, 1)]
    sources = [
        [
            repo(
                "Q-1",
                f"{dice.uniform(4.2, 5):.2f}%",
                parts="yes",
                term_days=dice.choice([2, 5, 30]),
                capacity="70m",
                **OPEN,
            )
        ],
        [window("Q-2", lodging_days=dice.randint(1, 3), **OPEN)],
        [bid("Q-3", "LOT-1", "99.8", parts="yes", step="15m", falls="0.3", capacity="60m", **OPEN)],
        money_market("Q-4", f"{dice.randint(15, 60)}m", **OPEN),
    ]
    papers = [each for source in sources if dice.random() < 0.7 for each in source]
    papers += [facility("Q-9", "9%", "900m", term_days=250, **OPEN), deposit("DEP-1", "300m")]
    papers += [withdrawal("OB-1", "DEP-1", f"{dice.randint(5, 60)}m", dice.randint(1, 6))]
    papers += [{"id": "LIM-1", "kind": "limit"} | dice.choice(LIMITS)] * (dice.random() < 0.75)
    risks = []
    for number, day in enumerate(sorted(dice.sample(range(2, 7), 2)), 1):
        then = {"documents": [withdrawal(f"OB-1{number}", "DEP-1", f"{dice.randint(30, 90)}m", day, fatal="yes")]}
        then["amend"] = [
            {"id": each["id"], "status": "withdrawn"}
            for each in papers
            if each["id"] in ("Q-1", "Q-4") and dice.random() < 0.3
        ]
        risks.append(
            {"id": f"RISK-{number}", "title": "A run", "odds": f"{dice.randint(10, 70)}%", "day": day, "then": then}
        )
    return world(folder, *lots, *papers, length=7, risks=risks)


@pytest.mark.sampled
@pytest.mark.parametrize("seed", [pytest.param(each, marks=[pytest.mark.long] * (each >= 4)) for each in range(60)])
def test_the_reference_meets_everything_for_no_more_than_it_expected(tmp_path, seed):
    run = played(treasury(tmp_path, Random(seed)), seed=seed)
    play, report = play_of(run), run.grade()
    days = list(play.days())
    expected = plan(Outlook.of(days[0].opening, dates_of(play.state.draw))).cost.total()
    assert {each.status for day in days for each in day.submissions} <= {"accepted", "recorded"}
    assert (report.qualified, causes(report), run.verify().problems) == (True, [], ())
    # A later morning may find a cheaper way, since only some days are weighed for ending a borrowing early.
    assert cents(report.cost["benchmark"]) <= expected + max(0.03 * expected, 2_000_00)
