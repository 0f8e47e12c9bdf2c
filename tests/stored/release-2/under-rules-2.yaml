# A trainer's own case, with no `rules:` key, and with additions for rules 2 alone.
id: under-rules-2
title: The repriced quote
summary: A client needs 50m, and overnight the cheap route stops being cheap.
start: 2027-01-11
checkpoints: 3
use: [rulebook]
documents:
  - {id: PTY-1, kind: party, title: Meridian Bank plc, type: bank, rating: A-}
  - {id: PTY-2, kind: party, title: Orlop Marine, type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Fenn Bank, type: bank, rating: A}
  - {id: MAN-1, kind: mandate, title: Mandate, entity: PTY-1, price_tolerance: 10bp}
  - {id: ST-1, kind: statement, title: Morning statement, equity: 60m}
  - {id: ACC-1, kind: account, title: Operating account, balance: 12m}
  - {id: CV-1, kind: curve, title: USD OIS, role: ois, rate: 4%}
  - {id: REQ-1, kind: request, title: "Dock repairs", client: PTY-2, amount: 50m, deadline: day 3 16:00,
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
under_rules_2:
  variables:
    equity: {value: 70m, from: 65m, to: 80m, step: 5m}
  documents:
    - {id: ST-1, equity: "${equity}"}
    - {id: Q-3, kind: funding_quote, title: Late offer, lender: PTY-3, request: REQ-1, form: term_loan,
       spread: 115bp, fee: 10bp, capacity: 50m, settlement: T+0 15:00, account: ACC-1, expires: day 3 16:00}
  days:
    - {day: 2, panels: [{ask: all_in_price, about: [REQ-1, Q-2]}]}
