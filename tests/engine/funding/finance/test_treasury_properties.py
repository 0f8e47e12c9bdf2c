"""What must hold after any valid play in a bank's treasury. The expected values are worked out here, from packets."""

import random
from collections import Counter
from datetime import date

import pytest

from engine.funding.finance import ratios
from tests.simulation import Walk
from tests.worlds import bid, bonds, deposit, money_market, repo, window, withdrawal, world

LEVELS = {"LOT-1": "level1", "LOT-2": "level2a", "LOT-3": "level2b", "LOT-4": "other"}
PRICES = {"LOT-1": 80, "LOT-2": 90, "LOT-3": 95, "LOT-4": 99}
FOR_GOOD = {"expires": "day 30 16:00"}


def bank(folder):
    haircuts = {"sovereign": "4%"}
    lots = [
        bonds(name, "100m") | {"level": level, "price": PRICES[name], "carrying": "100m"}
        for name, level in LEVELS.items()
    ]
    bids = [
        bid(f"Q-1{n}", f"LOT-{n}", "78", parts="yes", step="15m", falls="1", capacity="100m", **FOR_GOOD)
        for n in (1, 2)
    ]
    repos = [
        repo("Q-1", haircuts=haircuts, parts="yes", **FOR_GOOD),
        repo("Q-2", parts="yes", term_days=25, **FOR_GOOD),
    ]
    deposits = [deposit("DEP-1", "200m"), deposit("DEP-2", "100m", "retail_stable", matures="day 26")]
    calls = [withdrawal(f"OB-{n}", "DEP-1", "30m", 3 * n) for n in (1, 2, 3)]
    markets = [window("Q-3", **FOR_GOOD), *money_market("Q-4", "40m", **FOR_GOOD)]
    return world(folder, *lots, *bids, *repos, *deposits, *calls, *markets, length=12)


def some_action(rng, book):
    lot, size = rng.choice(list(LEVELS)), f"{rng.choice([0.37, 5, 18.01, 33, 70])}m"
    debts = [each.id for each in book.live_named("obligation")] or ["OB-1"]
    choices = [
        {"type": "allocate_repo", "quote": book[rng.choice(["Q-1", "Q-2", "Q-3"])].reference, "lots": [lot]},
        {"type": "lodge_collateral", "quote": book["Q-3"].reference, "lot": lot},
        {"type": "sell_asset", "quote": book[f"Q-1{(n := rng.choice('12'))}"].reference, "lot": f"LOT-{n}"},
    ]
    choices = [each | {"face": size} if rng.random() < 0.85 else each for each in choices]
    tenor = rng.choice(["overnight", "1w", "1m", "3m"])
    choices.append({"type": "borrow_wholesale", "quote": book["Q-4"].reference, "tenor": tenor, "amount": size})
    choices.append({"type": "settle_payable", "obligation": rng.choice(debts), "account": "ACC-1"})
    choices.append({"type": "repay_facility", "obligation": rng.choice(debts), "account": "ACC-1", "amount": size})
    return rng.choice(choices)


def for_the_calculator(packet):
    """The same positions, as an analyst would key them in from the packet."""
    today, papers = date.fromisoformat(packet["clock"][:10]), {each["id"]: each for each in packet["ledger"]}
    of = lambda kind: {name: each["fields"] for name, each in papers.items() if each["kind"] == kind}  # noqa: E731
    days = lambda when: max(0, (date.fromisoformat(when[:10]) - today).days)  # noqa: E731
    outflows, secured, pledged, called = [], [], Counter(), Counter()
    for debt in of("obligation").values():
        owed = float(debt["amount"]) - float(debt.get("interest", 0))
        if debt["type"] == "repo":
            (lot,) = debt["lots"]
            pledged[lot] += (value := float(debt["face"]) * PRICES[lot] / 100)
            lender = "central_bank" if debt["under"] == "Q-3" else "market"
            terms = {"cash": owed, "collateral": LEVELS[lot], "collateral_value": value, "counterparty": lender}
            secured.append({"side": "funding", "days": days(debt["due"])} | terms)
        else:
            called[debt["under"]] += owed
            outflows.append({"category": "financial", "amount": owed, "days": days(debt["due"])})
    for name, each in of("deposit").items():
        left = float(each["balance"]) - called[name]
        outflows.append({"category": each["class"], "amount": left, "days": days(each.get("matures", str(today)))})
    assets = [{"category": "level1", "amount": float(of("account")["ACC-1"]["balance"])}]
    for name, each in of("lot").items():
        held = float(each["face"]) * PRICES[name] / 100 * each["recognised"]
        assets.append({"category": LEVELS[name], "amount": held, "encumbered": min(held, pledged[name])})
    return {"kind": "lcr", "assets": assets, "outflows": outflows, "secured": secured}


@pytest.mark.parametrize("seed", range(8))
def test_random_play_keeps_the_books_the_lots_and_the_lcr_right(tmp_path, seed):
    rng, done = random.Random(seed), Counter()
    walk = Walk(rng, bank(tmp_path))
    session = walk.run.session
    while not walk.state.finished:
        actions = [some_action(rng, walk.state.book) for _ in range(rng.randint(1, 3))]
        if (result := session.submit({"parent": walk.state.state_hash, "actions": actions}))["status"] == "rejected":
            continue
        done.update(each["type"] for each in result["receipts"])
        walk.check_book()  # The books balance, and no more of a lot is pledged or lodged than there is.
        book = walk.state.book
        # Every lot was carried at par, so the loss is the face value that has gone less all that it fetched.
        proceeds = sum(each.amount for each in book.documents.values() if each.get("purpose") == "sale")
        sold = sum(100_000_000_00 - book[name].face * book[name].recognised for name in LEVELS)
        assert book.balances.get("Income:Realised", 0) == sold - proceeds
        expected = session.calculate(for_the_calculator(session.packet()))
        assert ratios.coverage(book).lcr == pytest.approx(expected["lcr"], rel=1e-8)
    assert done["borrowed"] and walk.run.verify().problems == ()
