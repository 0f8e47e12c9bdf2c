"""More papers for the small worlds of `tests.worlds`."""

from tests.worlds import facility

FREE_CAPITAL = {"id": "CONV-1", "price_of_capital": "0"}


def inflow(name, amount, day):
    return {"id": name, "kind": "flow", "at": f"day {day} 09:00", "account": "ACC-1", "amount": amount}


def repo(name, rate, capacity, **rest):
    return facility(name, rate, capacity, kind="repo_quote", haircuts={"sovereign": "2%"}) | rest


def risk(name, odds, day, then, **rest):
    return {"id": name, "odds": odds, "day": day, "then": then} | rest
