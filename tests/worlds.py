"""Small worlds, built a document at a time. OIS is 4%, and day 1 is Monday 11 January 2027."""

import json

from scenarios.agents.policy import DeskPolicy
from tests.support import Table

PARTIES = [
    {"id": "PTY-2", "kind": "party", "title": "Halvard Shipping", "type": "corporate", "rating": "BBB"},
    {"id": "PTY-3", "kind": "party", "title": "Norvik Savings", "type": "bank", "rating": "A"},
    {"id": "PTY-4", "kind": "party", "title": "Republic of Averne", "type": "sovereign", "rating": "AA"},
]
_QUOTE = {"account": "ACC-1", "expires": "day 9 16:00"}


def request(name, amount="50m", years=5, day=3, **rest):
    terms = {"amount": amount, "years": years, "deadline": f"day {day} 16:00", "price_limit": "300bp"}
    return {"id": name, "kind": "request", "client": "PTY-2", "forms": ["term_loan", "club_loan"]} | terms | rest


def line(name, spread_bp, capacity="50m", **rest):
    terms = {"spread": f"{spread_bp}bp", "capacity": capacity, "form": "term_loan", "settlement": "T+1 15:00"}
    return {"id": name, "kind": "funding_quote", "lender": "PTY-3"} | _QUOTE | terms | rest


def bill(name, amount, day, **rest):
    terms = {"amount": amount, "due": f"day {day} 15:00", "reference": f"Matter {name}"}
    return {"id": name, "kind": "obligation", "type": "invoice", "payee": "PTY-2"} | terms | rest


def facility(name, rate, capacity, **rest):
    terms = {"rate": rate, "capacity": capacity, "settlement": "T+0 11:00", "term_days": 30}
    return {"id": name, "kind": "facility_quote", "lender": "PTY-3"} | _QUOTE | terms | rest


def bonds(name, face):
    held = {"custodian": "Clearhaven", "title_holder": "PTY-1", "recognised": "yes", "maturity": "day 1 + 4 years"}
    terms = {"issuer": "PTY-4", "asset_class": "sovereign", "rating": "AA", "face": face, "price": "100"}
    return {"id": name, "kind": "lot"} | terms | held


def bid(name, lot, price, **rest):
    terms = {"lot": lot, "price": price, "capacity": "1bn", "settlement": "T+0 11:00"}
    return {"id": name, "kind": "sale_quote", "buyer": "PTY-3"} | _QUOTE | terms | rest


def committee(answer_days=1):
    """Every club loan needs its approval."""
    terms = {"action": "execute_financing", "forms": ["club_loan"], "threshold": "1m", "answer_days": answer_days}
    return {"id": "MR-1", "kind": "mandate_rule", "approver": "Credit Committee"} | terms


def world(folder, *documents, length=3, cash="10m", **rest):
    case = {"id": "world", "use": ["small-desk"], "start": "2027-01-11", "checkpoints": length}
    case["routine"] = [{"ask": "cash_after_dues"}]
    case |= {"variables": {"equity": "5bn", "cash": cash}, "documents": [*PARTIES, *documents]} | rest
    path = folder / f"world-{len(list(folder.glob('world-*')))}.yaml"
    path.write_text(json.dumps(case, indent=1), encoding="utf-8")
    return path


def fund(name, quote):
    return {"type": "execute_financing", "request": name, "quote": f"{quote}@1"}


def play_days(table, *days):
    """Play each list of actions as a day, with right answers and sound conclusions."""
    for actions in days:
        answers = DeskPolicy().batch(table.session, table.session.packet())["answers"]
        result = table.do(*actions or [{"type": "hold"}], answers=answers)
        assert result["status"] in ("accepted", "stopped"), result["errors"]


def scripted(scenario, *days, claim=None, **options):
    """The reference plays the days that are left. If a claim is given, they are held."""
    table = Table(scenario, **options)
    play_days(table, *days)
    if claim:
        table.finish({"status": claim})
    else:
        DeskPolicy().play(table.session)
    return table.run


def verdicts(run):
    return [each["verdict"] for each in run.review().moves]


def repo(name, rate="5%", **rest):
    terms = {"rate": rate, "haircuts": {"sovereign": "2%"}, "capacity": "1bn", "settlement": "T+0 11:00"}
    return {"id": name, "kind": "repo_quote", "lender": "PTY-3", "term_days": 3} | _QUOTE | terms | rest


def swap_papers(spread="100bp", **master):
    """SW-9, a five-year swap under NS-9 on 100m of the note LOT-9. Replacing its funding costs 100bp."""
    note = bonds("LOT-9", "100m") | {"title_holder": "PTY-3", "recognised": "no", "state": "elsewhere"}
    terms = {"provider": "PTY-3", "lot": "LOT-9", "notional": "100m", "spread": spread, "netting_set": "NS-9"}
    return [
        {"id": "CV-9", "kind": "curve", "role": "replacement", "rate": "100bp"},
        note,
        {"id": "NS-9", "kind": "netting_set", "counterparty": "PTY-3", "place": "London"} | master,
        {"id": "SW-9", "kind": "swap", "start": "day 1", "end": "day 1 + 5 years", "account": "ACC-1"} | terms,
    ]


def annex(threshold="0", minimum_transfer="1k", **rest):
    terms = {"counterparty": "PTY-3", "netting_set": "NS-9", "account": "ACC-1", "eligible": ["cash", "sovereign"]}
    terms |= {"threshold": threshold, "minimum_transfer": minimum_transfer}
    return {"id": "CSA-9", "kind": "collateral_agreement"} | terms | rest


def deposit(name, balance, kind="corporate", **rest):
    return {"id": name, "kind": "deposit", "depositor": "PTY-2", "class": kind, "balance": balance} | rest


def withdrawal(name, under, amount, day, **rest):
    terms = {"type": "withdrawal", "under": under, "payee": "PTY-2", "amount": amount, "due": f"day {day} 14:00"}
    return {"id": name, "kind": "obligation"} | terms | rest


def window(name, rate="6%", **rest):
    """The central bank lends at a haircut of 5% on what was lodged two days before, for a fee of 1bp."""
    terms = {"lender": "PTY-4", "haircuts": {"sovereign": "5%", "corporate": "20%"}, "term_days": 30}
    lodging = {"kind": "central_bank_quote", "lodging_days": 2, "lodging_fee": "1bp"}
    return repo(name, rate) | terms | lodging | rest


def money_market(name, capacity, **rest):
    """The wholesale curve CV-8, and a quote on it."""
    tenors = {"overnight": "10bp", "1w": "30bp", "1m": "80bp", "3m": "120bp"}
    terms = {"lender": "PTY-3", "curve": "CV-8", "capacity": capacity, "settlement": "T+0 11:00"}
    return [
        {"id": "CV-8", "kind": "curve", "role": "wholesale", "tenors": tenors},
        {"id": name, "kind": "wholesale_quote"} | _QUOTE | terms | rest,
    ]
