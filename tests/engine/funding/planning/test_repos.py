"""Which lots go to which lenders. A repo runs 30 business days, which is 42 days, and costs its interest over OIS."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from tests.engine.funding.cases import pay
from tests.engine.funding.edges import cents_around
from tests.support import Table, played, sizes
from tests.worlds import bill, bonds, world

FREE_CAPITAL = {"id": "CONV-1", "price_of_capital": "0"}
ISSUERS = [
    {"id": f"PTY-1{n}", "kind": "party", "title": f"Republic {n}", "type": "sovereign", "rating": "AA"}
    for n in range(3)
]


def repo(name, rate, haircut="2%", **rest):
    terms = {"rate": rate, "haircuts": {"sovereign": haircut}, "capacity": "2bn", "settlement": "T+0 11:00"}
    terms |= {"term_days": 30, "account": "ACC-1", "expires": "day 1 16:00"}
    return {"id": name, "kind": "repo_quote", "lender": "PTY-3"} | terms | rest


def owing(folder, need, *documents, length=1, **rest):
    """The account is empty, and the bill is due at 15:00 on day 1."""
    return world(folder, FREE_CAPITAL, bill("OB-1", need, 1), *documents, length=length, cash="0", **rest)


def planned(path):
    """Whether the planner paid the bill, and its pairs of quote and lot."""
    run = played(path, protected=True)
    report = run.grade()
    assert (report.violations, report.turning_point) == ([], None)
    repos = [each for each in run.review().moves[0]["played"] if each["type"] == "allocate_repo"]
    pledges = {(each["quote"].partition("@")[0], lot.partition("@")[0]) for each in repos for lot in each["lots"]}
    return report.matters[0]["status"] == "met", pledges


class Market:
    """A seeded board, in whole dollars. Lots and lenders go by their numbers."""

    def __init__(self, seed, lots, lenders):
        dice = Random(seed)
        # The face and the issuer.
        self.lots = [(dice.randint(10, 50) * 10**6, dice.randrange(3)) for _ in range(lots)]
        share = 30 * lots * 10**6 // lenders
        # The spread over OIS in basis points, the haircut in per cent, the capacity, and the most on one issuer.
        self.lenders = [
            (dice.randint(20, 90), dice.randint(0, 20), round(share * dice.uniform(0.5, 1.3)), cap)
            for cap in dice.choices([None, share * 2 // 3], k=lenders)
        ]
        self.need = round(30 * lots * 10**6 * dice.uniform(0.2, 0.8))

    def documents(self):
        yield from ISSUERS
        for n, (face, issuer) in enumerate(self.lots):
            yield bonds(f"LOT-{n}", str(face)) | {"issuer": f"PTY-1{issuer}"}
        for n, (spread, haircut, capacity, cap) in enumerate(self.lenders):
            limits = {"capacity": str(capacity)} | ({"issuer_limit": str(cap)} if cap else {})
            yield repo(f"Q-{n}", f"{400 + spread}bp", f"{haircut}%", **limits)

    def cost(self, pairs):
        """Of pairs of lender and lot. None if they break a limit or raise too little."""
        lent, against = Counter(), Counter()
        for lender, lot in pairs:
            cash = self.lots[lot][0] * (100 - self.lenders[lender][1]) // 100
            lent[lender] += cash
            against[lender, self.lots[lot][1]] += cash
        fits = all(cash <= self.lenders[lender][2] for lender, cash in lent.items()) and all(
            cash <= (self.lenders[lender][3] or cash) for (lender, _), cash in against.items()
        )
        if not fits or lent.total() < self.need or len({lot for _, lot in pairs}) < len(pairs):
            return None
        return sum(cash * self.lenders[lender][0] / 1e4 * 42 / 360 for lender, cash in lent.items())

    def planners_cost(self, folder):
        met, pledges = planned(owing(folder, str(self.need), *self.documents()))
        cost = self.cost([tuple(int(name.partition("-")[2]) for name in pair) for pair in pledges])
        assert met == (cost is not None)
        return cost


@sizes(18, 60)
def test_the_plan_equals_trying_everything(tmp_path, size):
    could_be_met = Counter()
    for seed in range(size):
        market = Market(seed, lots=6, lenders=3)
        choices = product([None, 0, 1, 2], repeat=6)
        costs = (market.cost([(at, lot) for lot, at in enumerate(each) if at is not None]) for each in choices)
        least = min((each for each in costs if each is not None), default=None)
        assert market.planners_cost(tmp_path) == (least and pytest.approx(least, abs=0.1)), seed
        could_be_met[least is not None] += 1
    assert min(could_be_met[True], could_be_met[False]) >= size // 6


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.long
def test_a_large_board_is_met_within_every_limit(tmp_path, seed):
    market = Market(seed, lots=40, lenders=4)
    market.need //= 2
    assert market.planners_cost(tmp_path) is not None


def test_a_large_need_one_dollar_over_all_capacity_is_excused(tmp_path):
    market = Market(0, lots=40, lenders=4)
    market.need = sum(capacity for _, _, capacity, _ in market.lenders) + 1
    assert market.planners_cost(tmp_path) is None


@pytest.mark.parametrize(
    ("need", "limits", "met"),
    [
        *((need, {}, met) for need, met in cents_around(120_000_000, True, True, False).items()),
        *(
            ("100m", {limit: amount}, met)
            for limit in ("capacity", "issuer_limit")
            for amount, met in cents_around(120_000_000, False, True, True).items()
        ),
    ],
)
def test_lots_go_whole_so_the_collateral_and_each_limit_decide_to_the_cent(tmp_path, need, limits, met):
    board = (bonds("LOT-1", "60m"), bonds("LOT-2", "60m"), repo("Q-1", "5%", "0%", **limits))
    assert planned(owing(tmp_path, need, *board))[0] == met


@pytest.mark.parametrize(("equity", "quote"), [("379005", "Q-2"), ("379006", "Q-1")])
def test_the_cheap_lender_is_passed_over_if_its_haircut_needs_more_capital_than_there_is(tmp_path, equity, quote):
    """The lot counts as 100m x (1 + 2% x sqrt(3.4)). Against 80m, at 20% x 8%, that needs 379,005.08."""
    board = (bonds("LOT-1", "100m"), repo("Q-1", "4.1%", "20%"), repo("Q-2", "6%"))
    path = owing(tmp_path, "70m", *board, variables={"equity": equity, "cash": "0"})
    assert planned(path) == (True, {(quote, "LOT-1")})


def test_one_cent_in_a_billion_decides(tmp_path):
    lots = [bonds(f"LOT-{n}", face) for n, face in enumerate(("999999999.99", "1000000000.01", "1bn"))]
    lender = repo("Q-1", "5%", "0%", capacity="1bn")
    assert planned(owing(tmp_path, "1bn", lender, *lots)) == (True, {("Q-1", "LOT-2")})
    assert not planned(owing(tmp_path, "1bn", lender, *lots[:2]))[0]


def test_nothing_to_pledge_or_nothing_needed(tmp_path):
    assert planned(owing(tmp_path, "1m", repo("Q-1", "5%"))) == (False, set())
    covered = world(tmp_path, bill("OB-1", "1m", 1), bonds("LOT-1", "60m"), repo("Q-1", "5%"), length=1)
    assert planned(covered) == (True, set())


@pytest.mark.parametrize(
    ("need", "taken", "other", "verdict"),
    [
        # The lot raises 19.6m from the lender that the desk takes. The other would give 20m, at a higher rate.
        *(
            (need, {}, {"rate": "10%", "haircut": "0%"}, verdict)
            for need, verdict in cents_around(19_600_000, "sound", "sound", "lost").items()
        ),
        ("19m", {"settlement": "T+0 15:00"}, {"rate": "10%"}, "sound"),
        ("19m", {"settlement": "T+0 15:01"}, {"rate": "10%"}, "lost"),
        ("19m", {}, {"rate": "5%", "settlement": "T+0 15:00"}, "costly"),
        ("19m", {}, {"rate": "5%", "settlement": "T+0 15:01"}, "sound"),
        # A repo that falls due within the period could not be repaid.
        ("19m", {}, {"rate": "5%", "term_days": 1}, "sound"),
        ("19m", {}, {"rate": "5%"}, "costly"),
    ],
)
def test_a_repo_is_judged_against_those_that_would_have_served(tmp_path, need, taken, other, verdict):
    board = (bonds("LOT-1", "20m"), repo("Q-1", "9%", **taken), repo("Q-2", **other))
    table = Table(owing(tmp_path, need, *board, length=2))
    pledge = {"type": "allocate_repo", "quote": "Q-1@1", "lots": ["LOT-1"]}
    can_pay = need != "19600000.01"
    assert table.do(pledge, *[pay("OB-1")] * can_pay)["status"] == "accepted"
    day = table.finish().days[0]
    assert day["verdict"] == verdict
    if verdict == "costly":
        assert float(day["loss"]) == pytest.approx(19.6e6 * 0.04 * 42 / 360, abs=0.01)
