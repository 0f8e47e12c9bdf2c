"""Cases on the Meridian book, and seeded random markets and play on them. Day 1 is Monday 11 January 2027."""

import random

import desk
from engine.core.batches.intake import parse_batch
from engine.funding.day.morning import News
from engine.funding.day.projection import project
from engine.funding.domain import FUNDING
from scenarios.runs.run import play_of
from tests.support import case_file

HOLD = {"type": "hold"}
OPINION = """
  - {id: OP-2, kind: netting_opinion, conclusion: enforceable, parties: [PTY-1, PTY-2], agreements: [NS-1],
     products: [total_return_swap], places: [London], valid_until: 2030-01-01}"""
MARGIN = """
  - {id: CSA-1, kind: collateral_agreement, counterparty: PTY-2, netting_set: NS-1, threshold: 0, minimum_transfer: 0,
     rounding: 0.01, eligible: [cash, sovereign], account: ACC-1}"""
PARTIES = """
  - {id: PTY-6, kind: party, title: Norvik Savings, type: bank, rating: A}
  - {id: PTY-7, kind: party, title: Corvane Securities, type: bank, rating: A, group: Corvane Bank}
  - {id: PTY-8, kind: party, title: Republic of Averne, type: sovereign, rating: AA}"""


def document(name, kind, **fields):
    return f"\n  - {{id: {name}, kind: {kind}, {', '.join(f'{key}: {value}' for key, value in fields.items())}}}"


def quote(name, kind, **fields):
    return document(name, f"{kind}_quote", **fields, account="ACC-1", expires="2028-01-11 16:00")


def cover(name="Q-1", **changes):
    terms = {"seller": "PTY-6", "reference_entity": "PTY-2", "notional": "200m", "premium": "90bp", "years": 5}
    return quote(name, "protection", **terms | changes)


def offset(name="Q-1", **changes):
    terms = {"provider": "PTY-2", "swap": "SW-1", "notional": "1bn", "spread": "100bp", "netting_set": "NS-1"}
    return quote(name, "offset", **terms | changes)


def bonds(name="LOT-2", **changes):
    terms = {"issuer": "PTY-8", "asset_class": "sovereign", "rating": "AA", "face": "100m", "price": 100}
    terms |= {"maturity": "2031-01-11", "custodian": "Clearhaven", "title_holder": "PTY-1", "recognised": "yes"}
    return document(name, "lot", **terms | changes)


def repo(name="Q-1", **changes):
    terms = {"lender": "PTY-6", "rate": "4%", "haircuts": "{sovereign: 0}", "capacity": "1bn"}
    return quote(name, "repo", **terms | {"settlement": "T+0 11:00", "term_days": 10} | changes)


def buy(name="Q-1"):
    return {"type": "buy_protection", "quote": f"{name}@1", "swap": "SW-1"}


def reverse(name="Q-1"):
    return {"type": "execute_offset", "quote": f"{name}@1"}


def pledge(name="Q-1", lot="LOT-2"):
    return {"type": "allocate_repo", "quote": f"{name}@1", "lots": [lot]}


def started(folder, documents="", *, days=2, rest="", **variables):
    values = {"book_start": "day 1", "equity": "900m", "cash": "500m"} | variables
    table = ", ".join(f"{name}: {value}" for name, value in values.items())
    body = f"variables: {{{table}}}\ndocuments:{PARTIES}{documents}\n{rest}"
    return desk.start(case_file(folder, body, days))


def opening(folder, documents="", **options):
    return play_of(started(folder, documents, **options)).state.book


def step(book, *actions, on=None, **amended):
    """Play a day and open the next, on any date. `CV_5={"rate": "0.01"}` amends CV-5 that morning."""
    news = News.none(on or book.calendar.add(book.today, 1))
    news.script["amendments"] = [{"id": name.replace("_", "-"), "fields": new} for name, new in amended.items()]
    batch = parse_batch({"parent": "-", "actions": list(actions or [HOLD])}, FUNDING)
    found = project(book, batch.actions, news)
    assert not found.problems
    assert not found.stopped
    return found


def at(rate):
    return {"rate": f"{rate:.6f}".rstrip("0").rstrip(".")}


def payments(book):
    """Pay all that is owed."""
    return [
        {"type": "meet_margin_call" if each["type"] == "margin_call" else "settle_payable"}
        | {"obligation": each.id, "account": "ACC-1"}
        for each in book.live_named("obligation")
    ]


def usd(book, *accounts):
    """The gain that these accounts of the journal show."""
    return -sum(book.balances.get(each, 0) for each in accounts) / 100


def equity(book):
    """From the other side of the balance sheet than the engine's."""
    return sum(amount for name, amount in book.balances.items() if name.startswith(("Assets", "Liabilities"))) / 100


def quarterly_sum(rate, years, hazard=0.0):
    """One a year for whole quarters, written out term by term."""
    return sum(0.25 * (1 + rate / 4) ** -k * 2.718281828459045 ** (-hazard * k / 4) for k in range(1, 4 * years + 1))


def seeded(seed):
    return random.Random(f"finance {seed}")
