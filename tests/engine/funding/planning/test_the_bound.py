"""A morning on which the solver cannot finish is still charged what is proved."""

from random import Random

from engine.pricing import programme
from tests.engine.funding.planning.papers import FREE_CAPITAL
from tests.worlds import fund, line, request, scripted, world

_DICE = Random(3)
# Millions and years.
LOANS = [(_DICE.randrange(20, 60, 5), _DICE.randint(2, 7)) for _ in range(20)]
# The spread, and the capacity in millions. Each has room for some mix of up to four loans.
LINES = sorted((_DICE.randint(70, 140), _DICE.choice((60, 70, 80))) for _ in range(60))


def cost_on(places):
    return sum(size * years * LINES[place][0] * 100 for (size, years), place in zip(LOANS, places, strict=True))


def test_a_desk_that_pays_up_is_charged_and_the_review_names_the_day(tmp_path, monkeypatch):
    """The bound is lowered to its least, so that it is reached in a second."""
    monkeypatch.setattr(programme, "_STEPS_TIMES_VARIABLES_CUBED", 0)
    monkeypatch.setattr(programme, "LARGE", 0)
    documents = [
        *(request(f"REQ-{n}", f"{size}m", years, day=2) for n, (size, years) in enumerate(LOANS)),
        *(line(f"Q-{n}", spread, f"{size}m") for n, (spread, size) in enumerate(LINES)),
    ]
    dearest = range(len(LINES) - len(LOANS), len(LINES))
    deals = [fund(f"REQ-{n}", f"Q-{place}") for n, place in enumerate(dearest)]
    run = scripted(world(tmp_path, FREE_CAPITAL, *documents, length=2), deals, claim="complete")
    report, move = run.grade(), run.review().moves[0]
    assert (report.qualified, move["verdict"], move["judged"]) == (False, "costly", False)
    assert any("wasted" in each for each in report.reasons)
    assert "reached its bound" in move["why"]
    # The best plan is no dearer than one cheap line for each loan, and no cheaper than the cheapest line for them all.
    paid = cost_on(dearest)
    assert float(report.cost["paid"]) == paid
    assert paid - cost_on(range(len(LOANS))) <= float(report.cost["waste"]) <= paid - cost_on([0] * len(LOANS))
