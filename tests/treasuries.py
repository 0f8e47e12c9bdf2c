"""A small bank whose pictures can be worked by hand. OIS is 4%, and day 1 is Monday 11 January 2027."""

from tests.worlds import bill, bonds, deposit, money_market, repo, window, withdrawal, world

MILLION = 1_000_000_00


def leaves(name, odds, day, amount, under="DEP-1", **rest):
    """A risk that brings one withdrawal."""
    call = withdrawal(name.replace("RISK-", "OB-9"), under, amount, day)
    return {"id": name, "title": f"{amount} leaves", "odds": odds, "day": day, "then": {"documents": [call]}} | rest


# 60m leaves on day 2, one time in five. 100m leaves on day 4: one time in two after that, and else one in ten.
RUN = {
    "risks": [leaves("RISK-1", "20%", 2, "60m"), leaves("RISK-2", "10%", 4, "100m", given={"RISK-1": "50%"})],
    "stresses": [
        {"id": "STR-1", "title": "Both waves", "risks": ["RISK-1", "RISK-2"]},
        {"id": "STR-2", "title": "The first alone", "risks": ["RISK-1"]},
    ],
}


def treasury(folder, *more, ask="overnight_interest", about=("ACC-1",), **rest):
    """Cash of 100m and 200m of level 1, against 500m on demand, 50m fixed and 30m of wholesale money.

    Its LCR is 300 / (40% of 500 + 40% of 50 + 30 + 5 - 50% of 20) = 122.4%.
    """
    paper = {"id": "OB-2", "kind": "obligation", "type": "wholesale", "payee": "PTY-3"}
    papers = [
        *(deposit("DEP-1", "500m"), deposit("DEP-2", "50m", matures="day 10"), bonds("LOT-1", "200m")),
        {"id": "POS-1", "kind": "position", "class": "mortgages", "amount": "400m"},
        {"id": "FL-1", "kind": "flow", "account": "ACC-1", "amount": "20m", "at": "day 5 10:00", "about": ["POS-1"]},
        *(bill("OB-1", "5m", 2), paper | {"amount": "30m", "due": "day 3 15:00"}),
        {"id": "LIM-1", "kind": "limit", "title": "Coverage", "measure": "lcr", "floor": "110%"},
        *(repo("Q-1", parts="yes"), window("Q-2"), *money_market("Q-3", "500m")),
    ]
    case = {"length": 5, "variables": {"equity": "115m", "cash": "100m"}, "routine": [{"ask": ask, "about": about}]}
    return world(folder, *papers, *more, **case | rest)


def borrow(amount, tenor):
    return {"type": "borrow_wholesale", "quote": "Q-3@1", "tenor": tenor, "amount": amount}
