"""A three-day case of the tests' own, so that edits to the shipped scenarios do not move the trainers' tools."""

import desk
from engine.core.batches.batch import Need
from engine.core.batches.intake import parse_batch
from engine.core.grading.support import conclude
from engine.domains import book_of, domain_of

# Q-1 is the cheap route on day 1. On day 2 it is repriced past the client's limit, and only Q-2 will do.
CASE = """
id: repriced
title: The repriced quote
summary: A client needs 50m, and overnight the cheap route stops being cheap.
start: 2027-01-11
checkpoints: 3
use: [rulebook]
documents:
  - {id: PTY-1, kind: party, title: Meridian Bank plc, type: bank, rating: A-}
  - {id: PTY-2, kind: party, title: Orlop Marine, type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Fenn Bank, type: bank, rating: A}
  - {id: MAN-1, kind: mandate, title: Mandate, entity: PTY-1}
  - {id: ST-1, kind: statement, title: Morning statement, equity: 60m}
  - {id: ACC-1, kind: account, title: Operating account, balance: 12m}
  - {id: CV-1, kind: curve, title: USD OIS, role: ois, rate: 4%}
  - {id: REQ-1, kind: request, title: "TITLE", client: PTY-2, amount: 50m, deadline: day 3 16:00,
     forms: [term_loan], price_limit: 120bp, years: 5}
  - {id: Q-1, kind: funding_quote, title: Short offer, lender: PTY-3, request: REQ-1, form: term_loan,
     spread: 80bp, fee: 10bp, capacity: 50m, settlement: T+0 15:00, account: ACC-1, expires: day 3 16:00}
  - {id: Q-2, kind: funding_quote, title: Standing offer, lender: PTY-3, request: REQ-1, form: term_loan,
     spread: 100bp, fee: 10bp, capacity: 50m, settlement: T+0 15:00, account: ACC-1, expires: day 3 16:00}
days:
  - day: 2
    amend:
      - {id: Q-1, spread: "${repriced_to}"}
variables:
  repriced_to: 150bp
twins:
  gentle: {summary: The cheap route stays within the limit., about: REQ-1, set: {repriced_to: 85bp}}
routine:
  - {conclude: within_price_limit, about: [REQ-1, Q-1]}
"""
# If the depositor leaves, the desk is 36m short for one night. A night costs 1,000 over OIS on Q-1 and 20,000 on Q-2.
# Drawing Q-1 on day 1 is expected to cost 2,000 + 30% x 1,000 = 2,300, and waiting 30% x 20,000 = 6,000.
DEPOSITOR = """
id: depositor
title: The restless depositor
use: [small-desk]
start: 2027-01-11
checkpoints: 4
variables: {cash: 4m, ois: 4%, odds: 30%, leaves: yes, standby: yes}
twins:
  stays: {summary: It stays., about: RISK-1, set: {leaves: no}}
  unlikely: {summary: It leaves against the odds., about: RISK-1, set: {odds: 5%}}
  bare: {summary: There is no standby line and it leaves., about: RISK-1, set: {standby: no}}
  bare-stays: {summary: There is no standby line and it stays., about: RISK-1, set: {standby: no, leaves: no}}
documents:
  - {id: PTY-2, kind: party, title: Orlop Marine, type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Fenn Bank, type: bank, rating: AA}
  - {id: Q-1, kind: facility_quote, title: Term money, lender: PTY-3, rate: 5%, capacity: 80m, settlement: T+0 10:00,
     term_days: 3, account: ACC-1, expires: day 1 16:00}
  - {id: Q-2, kind: facility_quote, title: Standby line, lender: PTY-3, rate: 24%, capacity: 80m, settlement: T+0 10:00,
     term_days: 1, account: ACC-1, expires: day 4 16:00, when: "${standby}"}
  - {id: FL-1, kind: flow, title: Bond matures, at: day 4 09:00, account: ACC-1, amount: 45m}
risks:
  - id: RISK-1
    title: Orlop leaves
    odds: "${odds}"
    day: 3
    happens: "${leaves}"
    then:
      documents:
        - {id: OB-1, kind: obligation, title: Withdrawal, type: client_payment, payee: PTY-2, amount: 40m,
           due: day 3 14:00, fatal: yes}
stresses:
  - {id: STR-1, title: A run, risks: [RISK-1]}
routine:
  - {ask: capital_requirement}
"""
HOSTILE = "<script>alert(1)</script> [/x] [red]"


def case(folder, title="Dock repairs"):
    path = folder / "repriced.yaml"
    path.write_text(CASE.replace("TITLE", title), encoding="utf-8")
    return path


def play_day(session, action=None):
    """Close the day with this action, the panel answered and every conclusion sound."""
    packet, domain = session.packet(), domain_of("desk")
    book, action = book_of(packet), action or {"type": "hold"}
    needs = parse_batch({"parent": "-", "actions": [action]}, domain).actions[0].needs(book)
    needs = dict.fromkeys([*needs, *[Need.of("within_price_limit", "REQ-1", "Q-1")] * bool(packet["panels"])])
    conclusions = [conclude(need, book, domain) for need in needs]
    return session.submit({"parent": packet["state_hash"], "actions": [action], "conclusions": conclusions})


def financing(quote):
    return {"type": "execute_financing", "request": "REQ-1", "quote": quote}


def _take_on_day_two(session, quote):
    session.read("Q-1")
    for action in (None, financing(quote), None):
        play_day(session, action)
    session.submit({"parent": session.packet()["state_hash"], "claim": "complete"})


def careless(session):
    _take_on_day_two(session, "Q-1@2")


def careful(session):
    _take_on_day_two(session, "Q-2@1")


def run_of(scenario, agent, **options):
    run = desk.start(scenario, **{"label": agent.__name__, **options})
    agent(run.session)
    return run


def depositor(folder, *swaps):
    """The case with a risk. Each swap is a stretch of its text, and what to put there."""
    text = DEPOSITOR
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new, 1)
    (path := folder / "depositor.yaml").write_text(text, encoding="utf-8")
    return path


def hold(run, days=1):
    for _ in range(days):
        run.session.submit({"parent": run.session.packet()["state_hash"], "actions": ["hold"]})
    return run


def waits_on_day_one(scenario, **options):
    """It holds on the first day, and plays soundly from there."""
    desk.agent("reference")((run := hold(desk.start(scenario, **options))).session)
    return run
