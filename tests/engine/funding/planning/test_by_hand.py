"""Worlds whose best plan is worked out by hand. OIS is 4%, so a night on USD 72m costs 2,000 for each 1% over it."""

import pytest

from tests.engine.funding.planning.papers import FREE_CAPITAL, inflow, repo, risk
from tests.support import Table, played
from tests.worlds import bid, bill, bonds, facility, fund, line, request, scripted, verdicts, world


def dollars(amount):
    """Interest on the account lets a desk borrow a little less than the sums here do."""
    return pytest.approx(amount, abs=5)


def cost_of(run, figure):
    return float(run.grade().cost[figure])


def draw(quote, amount):
    return {"type": "draw_facility", "quote": f"{quote}@1", "amount": amount}


def withdrawal(n, odds, day, amount="72m", **rest):
    return risk(f"RISK-{n}", odds, day, {"documents": [bill(f"OB-{n}", amount, day, fatal="yes")]}, **rest)


@pytest.mark.parametrize("happens", ["yes", "no"])
@pytest.mark.parametrize(
    ("odds", "move", "best", "loss"),
    [
        # Drawing now is three nights at 2,000, and a fourth if the depositor leaves. Waiting is 30,000 if it does.
        ("40%", [draw("Q-1", "72m")], 6_800, 0),
        ("40%", [], 6_800, 12_000 - 6_800),
        # At these odds, the desk that drew repays the next morning and waits like the other.
        ("10%", [draw("Q-1", "72m")], 3_000, 2_000),
        ("10%", [], 3_000, 0),
    ],
)
def test_the_odds_decide_whether_to_fund_ahead_whatever_then_happens(tmp_path, odds, move, best, loss, happens):
    board = (
        facility("Q-1", "5%", "80m", term_days=4, expires="day 1 16:00"),
        facility("Q-2", "19%", "80m", term_days=1),
        inflow("FL-1", "80m", 5),
    )
    run = scripted(world(tmp_path, *board, length=5, cash="0", risks=[withdrawal(1, odds, 4, happens=happens)]), move)
    assert verdicts(run) == ["costly" if loss else "sound", *["sound"] * 4]
    assert (cost_of(run, "benchmark"), cost_of(run, "waste")) == (dollars(best), dollars(loss))
    stays_drawn = move and odds == "40%"
    paid = (8_000 if happens == "yes" else 6_000) if stays_drawn else 2_000 * len(move) + 30_000 * (happens == "yes")
    assert (cost_of(run, "paid"), cost_of(run, "luck")) == (dollars(paid), dollars(paid - best - loss))


class TestADebtJustAfterTheLastDay:
    def path(self, folder, due):
        slow = facility("Q-1", "5%", "80m", settlement="T+1 11:00", term_days=9, expires="day 3 16:00")
        return world(folder, slow, bill("OB-1", "72m", due, fatal="yes"), inflow("FL-1", "80m", due + 1), cash="0")

    def test_it_is_funded_on_the_last_day_and_its_one_night_is_charged(self, tmp_path):
        run = played(self.path(tmp_path, due=4))
        assert [each["played"][0]["type"] for each in run.review().moves] == ["hold", "hold", "draw_facility"]
        assert (run.grade().qualified, cost_of(run, "paid")) == (True, dollars(2_000))

    @pytest.mark.parametrize(("due", "verdict"), [(4, "lost"), (8, "lost"), (9, "sound")])
    def test_holding_loses_it_if_it_is_due_within_five_days(self, tmp_path, due, verdict):
        run = scripted(self.path(tmp_path, due), [], [], [], claim="complete")
        assert (verdicts(run), run.grade().qualified) == (["sound", "sound", verdict], verdict == "sound")


@pytest.mark.parametrize(("price", "paid", "sales"), [("99.9", 8_000, 0), ("99.995", 3_650, 1)])
def test_repos_are_rolled_unless_a_sale_loses_less(tmp_path, price, paid, sales):
    """Two lots take turns in an overnight repo for four nights. The sale loses 0.1% or 0.005% of 73m."""
    board = (
        *(bonds(f"LOT-{n}", "72m") for n in (1, 2)),
        bonds("LOT-3", "73m") | {"asset_class": "corporate"},
        repo("Q-1", "5%", "200m", term_days=1, haircuts={"sovereign": "0%"}),
        bid("Q-2", "LOT-3", price),
    )
    path = world(tmp_path, FREE_CAPITAL, bill("OB-1", "72m", 1), inflow("FL-1", "80m", 5), *board, length=5, cash="1m")
    run = played(path)
    kinds = [action["type"] for each in run.review().moves for action in each["played"]]
    assert (kinds.count("sell_asset"), kinds.count("allocate_repo")) == (sales, 0 if sales else 4)
    assert (run.grade().qualified, cost_of(run, "paid")) == (True, dollars(paid))


class TestMoreLinkedRisksThanAreSolvedExactly:
    """Ten withdrawals on one account, each met at 30,000 a night until day 5. Only their odds set the cost."""

    PERCENTS = (5, 10, 15, 20, 25, 30, 40, 50, 60, 70)
    DAYS = (2, 2, 2, 3, 3, 3, 4, 4, 4, 4)
    EXPECTED = sum(300 * percent * (5 - day) for percent, day in zip(PERCENTS, DAYS, strict=True))

    def path(self, folder):
        risks = [withdrawal(n, f"{self.PERCENTS[n]}%", day) for n, day in enumerate(self.DAYS)]
        standby = facility("Q-1", "19%", "5bn", term_days=4)
        fixed = {"equity": "5bn", "cash": "0", "ois": "4%"}
        return world(folder, standby, inflow("FL-1", "800m", 5), length=5, variables=fixed, risks=risks)

    def test_each_keeps_its_odds_and_the_review_says_that_paths_stood_for_them(self, tmp_path):
        table = Table(self.path(tmp_path))
        table.hold()
        (first,) = table.run.review().moves
        assert not first["judged"]
        assert "representative paths" in first["why"]
        assert cost_of(table.run, "benchmark") == dollars(self.EXPECTED)

    @pytest.mark.parametrize("seed", range(3))
    def test_the_reference_qualifies_and_all_that_it_pays_beyond_the_odds_is_luck(self, tmp_path, seed):
        run = played(self.path(tmp_path), seed=seed)
        assert (run.grade().qualified, cost_of(run, "waste")) == (True, 0)
        assert cost_of(run, "benchmark") == dollars(self.EXPECTED)

    def test_borrowing_ahead_is_charged_its_night_and_fails(self, tmp_path):
        run = scripted(self.path(tmp_path), [draw("Q-1", "216m")])
        assert (run.grade().qualified, verdicts(run)[0]) == (False, "costly")
        # That night's interest must itself be borrowed, for up to three nights at 15% over OIS.
        assert 90_000 <= cost_of(run, "waste") <= 90_000 * (1 + 0.15 * 3 / 360)


def test_unlinked_risks_are_solved_apart_and_exactly(tmp_path):
    """Eight clients each have a sure 100bp today, or a quote at 120bp that a risk of their own cuts to 60bp."""
    percents, documents, risks = range(10, 90, 10), [FREE_CAPITAL], []
    for n, percent in enumerate(percents, 1):
        documents += [
            request(f"REQ-{n}", "10m", 1),
            line(f"Q-{n}", 100, request=f"REQ-{n}", expires="day 1 16:00"),
            line(f"Q-1{n}", 120, request=f"REQ-{n}"),
        ]
        risks.append(risk(f"RISK-{n}", f"{percent}%", 2, {"amend": [{"id": f"Q-1{n}", "spread": "60bp"}]}))
    run = scripted(world(tmp_path, *documents, risks=risks), [fund(f"REQ-{n}", f"Q-{n}") for n in range(1, 9)])
    best = sum(min(100_000, 120_000 - 600 * each) for each in percents)
    assert all(each["judged"] for each in run.review().moves)
    assert (cost_of(run, "benchmark"), cost_of(run, "waste")) == (best, 800_000 - best)
