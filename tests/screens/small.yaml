# Three days that need nothing from the library, so that pictures of the screens change only when the screens do.
id: small
title: A small desk
summary: One client, one bill and one swap.
start: 2027-01-11
checkpoints: 3

variables:
  spread: {value: 80bp, from: 70bp, to: 90bp, step: 1bp}

documents:
  - {id: PTY-1, kind: party, title: Meridian Bank plc, type: bank, rating: A-}
  - {id: PTY-2, kind: party, title: Orrin Cement, type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Norvik Savings, type: bank, rating: A}
  - {id: PTY-4, kind: party, title: Ullswick Infrastructure, type: corporate, rating: AAA}
  - {id: CONV-1, kind: conventions, title: Desk conventions}
  - {id: MAN-1, kind: mandate, title: Funding desk mandate, entity: PTY-1, price_tolerance: 50bp}
  - {id: MR-1, kind: mandate_rule, title: Club loans, action: execute_financing, forms: [club_loan], threshold: 50m,
     approver: Credit Committee, answer_days: 1}
  - {id: ST-1, kind: statement, title: Morning statement, equity: 60m}
  - {id: ACC-1, kind: account, title: Operating account, balance: 12m}
  - {id: CV-1, kind: curve, title: USD OIS, role: ois, rate: 4%}
  - {id: CV-2, kind: curve, title: Replacement funding, role: replacement, rate: 100bp}
  - {id: CV-3, kind: curve, title: Norvik CDS, role: provider_cds, party: PTY-3, rate: 90bp}
  - {id: LOT-1, kind: lot, title: Note U, issuer: PTY-4, asset_class: corporate, rating: AAA, face: 100m, price: 100, coupon: 4.3%,
     maturity: 2046-12-15, custodian: Clearhaven, title_holder: PTY-3, recognised: yes, state: elsewhere}
  - {id: NS-1, kind: netting_set, title: Master agreement, counterparty: PTY-3, place: London}
  - {id: SW-1, kind: swap, title: Swap on note U, provider: PTY-3, lot: LOT-1, notional: 100m, spread: 70bp,
     start: 2026-12-15, end: 2046-12-15, netting_set: NS-1, account: ACC-1}
  - {id: REQ-1, kind: request, title: Kiln for Orrin Cement, client: PTY-2, amount: 60m, deadline: day 3 16:00,
     forms: [term_loan, club_loan], price_limit: 130bp, years: 5, text: The kiln is bought from a foundry abroad.}
  - {id: Q-1, kind: funding_quote, title: Club loan, lender: PTY-3, request: REQ-1, form: club_loan, spread: "${spread}",
     fee: 20bp, capacity: 60m, settlement: T+1 15:00, account: ACC-1, expires: day 3 16:00}
  - {id: Q-2, kind: funding_quote, title: Term loan, lender: PTY-3, request: REQ-1, form: term_loan, spread: 110bp,
     fee: 10bp, capacity: 80m, settlement: T+1 11:00, account: ACC-1, expires: day 3 16:00}
  - {id: Q-3, kind: facility_quote, title: Standby facility, lender: PTY-3, rate: 5.4%, capacity: 200m,
     settlement: T+0 16:00, term_days: 5, account: ACC-1, expires: day 3 16:00}
  - {id: OB-1, kind: obligation, title: Invoice, type: invoice, payee: PTY-3, amount: 250k, due: day 2 15:00,
     number: A/1, reference: Arranging fee}

days:
  - day: 1
    panels:
      - {conclude: has_title, about: [LOT-1]}
      - {ask: all_in_price, about: [REQ-1, Q-1]}
  - day: 2
    notices:
      - The club has repriced.
    amend:
      - {id: Q-1, spread: "${spread + 15bp}"}
    panels:
      - {entry: OB-1}
  - day: 3
    panels:
      - {ask: funding_value, about: [SW-1]}
