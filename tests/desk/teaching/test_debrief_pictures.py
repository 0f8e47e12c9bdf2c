"""The debrief's pictures of liquidity. tests/treasuries.py works out the bank's figures."""

import re

import pytest

from tests.desk.teaching.test_debrief import Page
from tests.support import Table
from tests.teaching import HOSTILE
from tests.treasuries import RUN, borrow, leaves, treasury
from tests.worlds import world


def words(page):
    return " ".join(page.text.partition("\nLiquidity\n")[2].split())


def test_it_shows_the_fan_the_lcr_and_the_ladder(tmp_path):
    table = Table(treasury(tmp_path, currency="EUR", **RUN))
    table.do(borrow("355m", "overnight"))
    page = Page(table.run)
    for told in (
        "on the morning of day 1, in EUR With no more trades, the odds that it would run out were 18%",
        "A STR-1 Both wavesOdds 10%. Lowest -95m, on 14 Jan.",
        "B STR-2 The first aloneOdds 10%. Lowest 5m, on 13 Jan.",
        "100m leaves: 18%, known on 14 Jan.",
        "11 Jan: 455m",
        "The lowest close was 109.1%, on day 1.",
        "Under the floor at the close of day 1",
        "Day 1, morning: 122.4%",
        "1 week 30m 20m -515m-215m",
        "Overnight 360m -860m-205m",
    ):
        assert told in words(page)
    assert "script" not in page.tags and not re.search(r"url\(|@import|https?:|USD", page.source)


def test_a_stress_is_drawn_at_the_height_of_its_cash(tmp_path):
    source = Page(Table(treasury(tmp_path, **RUN)).run).source.partition("<h2>Liquidity")[2]
    ticks = {label: float(y) - 4 for y, label in re.findall(r'y="([\d.]+)" text-anchor="end">([^<]+)<', source)}
    points = re.search(r'class="stress s0" points="([^"]+)"', source)[1].split()[::2]
    drawn = [100 * (float(each.split(",")[1]) - ticks["0"]) / (ticks["100m"] - ticks["0"]) for each in points]
    assert drawn[:5] == pytest.approx([100, 35, 5, -95, -75], abs=0.2)


def test_a_turning_point_gets_the_fan_that_it_left():
    table = Table("prefund", twin="stays")  # Waiting on day 1 is the costly move, and leaves odds of 45%.
    table.hold()
    told = "Cash after the turning point, day 1, in USD With no more trades, the odds that it would run out were 45%"
    assert told in (shown := words(Page(table.run))) and "coverage ratio" not in shown


@pytest.mark.parametrize(
    ("ask", "figure"), [("lcr", "122.4%"), ("liquid_assets", "200m level 1"), ("cash_after_dues", "Lowest 65m")]
)
def test_an_open_runs_debrief_answers_none_of_its_questions(tmp_path, ask, figure):
    table = Table(treasury(tmp_path, days=[{"day": 2, "panels": [{"ask": ask}]}]), protected=True)
    table.hold()
    assert figure not in (shown := words(Page(table.run))) and "is left off while the run is open" in shown
    table.finish()
    assert figure in (shown := words(Page(table.run))) and "is left off" not in shown


def test_names_stay_text_and_a_desk_with_no_treasury_and_no_risk_has_no_such_section(tmp_path):
    case = {"risks": [leaves("RISK-1", "20%", 2, "60m", title=HOSTILE)]}
    case["stresses"] = [{"id": "STR-1", "title": HOSTILE, "risks": ["RISK-1"]}]
    page = Page(Table(treasury(tmp_path, **case)).run)
    assert words(page).count(HOSTILE) == 2 and "script" not in page.tags
    assert "<h2>Liquidity" not in Page(Table(world(tmp_path)).run).source
