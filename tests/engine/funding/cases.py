"""Small cases on the Meridian book. Day 1 is Monday 11 January 2027."""

REQUEST = """
documents:
  - {id: PTY-6, kind: party, title: Halvard Shipping, type: corporate, rating: BBB}
  - {id: PTY-7, kind: party, title: Norvik Savings, type: bank, rating: A}
  - {id: PTY-8, kind: party, title: Meridian Capital Markets, type: bank, rating: A, group: Meridian}
  - {id: MR-1, kind: mandate_rule, action: execute_financing, forms: [club_loan], threshold: 100m,
     approver: Credit Committee, answer_days: 1}
  - {id: REQ-1, kind: request, client: PTY-6, amount: 150m, deadline: day 4 16:00, forms: [term_loan, club_loan],
     price_limit: 130bp, years: 5}
  - {id: Q-1, kind: funding_quote, lender: PTY-7, form: club_loan, spread: 80bp, fee: 20bp, capacity: 150m,
     settlement: T+1 15:00, account: ACC-1, expires: day 6 16:00}
  - {id: Q-2, kind: funding_quote, lender: PTY-7, form: term_loan, spread: 115bp, capacity: 200m,
     settlement: T+2 15:00, account: ACC-1, expires: day 6 16:00}
"""

LIQUIDITY = """
documents:
  - {id: PTY-6, kind: party, title: Norvik Savings, type: bank, rating: A}
  - {id: PTY-7, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
  - {id: OB-1, kind: obligation, type: swap_payment, payee: PTY-2, amount: 50m, due: day 2 14:00, fatal: yes}
  - {id: OB-2, kind: obligation, type: invoice, payee: PTY-6, amount: 1m, due: day 2 15:00, reference: Matter 7}
  - {id: Q-1, kind: facility_quote, lender: PTY-6, rate: 5.4%, capacity: 30m, settlement: T+0 16:00, term_days: 3,
     account: ACC-1, expires: day 9 16:00}
  - {id: Q-2, kind: repo_quote, lender: PTY-6, rate: 3.6%, haircuts: {sovereign: 2%, corporate: 8%}, capacity: 2bn,
     settlement: T+0 11:00, term_days: 2, account: ACC-1, expires: day 9 16:00}
  - {id: Q-3, kind: sale_quote, buyer: PTY-6, lot: LOT-1, price: 99, capacity: 1bn, settlement: T+0 11:00,
     account: ACC-1, expires: day 9 16:00}
  - {id: Q-4, kind: sale_quote, buyer: PTY-6, lot: LOT-2, price: 98, capacity: 20m, settlement: T+1 11:00,
     account: ACC-1, expires: day 9 16:00}
  - {id: LOT-2, kind: lot, issuer: PTY-7, asset_class: sovereign, rating: AA, face: 20m, price: 100,
     maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: ACC-2, kind: account, balance: 25m, payments: no, transfer: T+1 11:00}
  - {id: ACC-3, kind: account, balance: 25m, restricted_until: day 5}
"""

RELIEF = """
variables:
  book_start: day 1
documents:
  - {id: PTY-6, kind: party, title: Norvik Savings, type: bank, rating: A}
  - {id: PTY-7, kind: party, title: Corvane Securities, type: bank, rating: A, group: Corvane Bank}
  - {id: NS-2, kind: netting_set, counterparty: PTY-2, place: New York}
  - {id: Q-1, kind: collateral_quote, counterparty: PTY-2, netting_set: NS-1, threshold: 10m, minimum_transfer: 1m,
     eligible: [cash, corporate], fee: 300k, account: ACC-1, expires: day 9 16:00}
  - {id: Q-2, kind: protection_quote, seller: PTY-6, reference_entity: PTY-2, notional: 200m, premium: 1%, years: 5,
     account: ACC-1, expires: day 9 16:00}
  - {id: Q-3, kind: protection_quote, seller: PTY-6, reference_entity: PTY-3, notional: 200m, premium: 30bp, years: 20,
     account: ACC-1, expires: day 9 16:00}
  - {id: Q-4, kind: offset_quote, provider: PTY-2, swap: SW-1, notional: 500m, spread: 100bp, netting_set: NS-2,
     account: ACC-1, expires: day 9 16:00}
"""


def approval(name="APP-1", **changes):
    fields = {"decision": "approved", "entity": "PTY-1", "action": "execute_financing", "subject": "[REQ-1, Q-1]"}
    fields |= {"amount": "150m", "valid_until": "day 5", **changes}
    terms = ", ".join(f"{key}: {value}" for key, value in fields.items())
    return f"  - {{id: {name}, kind: approval, approver: Credit Committee, {terms}}}\n"


def opinion(name="OP-2", **changes):
    fields = {"conclusion": "enforceable", "parties": "[PTY-1, PTY-2]", "agreements": "[NS-1, NS-2]"}
    fields |= {"products": "[total_return_swap]", "places": "[London, New York]", "valid_until": "day 9", **changes}
    return f"  - {{id: {name}, kind: netting_opinion, {', '.join(f'{k}: {v}' for k, v in fields.items())}}}\n"


def finance(quote="Q-1@1", **rest):
    return {"type": "execute_financing", "request": "REQ-1", "quote": quote, **rest}


def pay(obligation, account="ACC-1"):
    return {"type": "settle_payable", "obligation": obligation, "account": account}


ASK = {"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1"}
