# The bank is never short of cash, only of cash in the right place. Four accounts in four countries, a coupon that
# must be bridged, and a promise to a client that depends on which government closes its border.

id: exchange-controls
version: 1
title: Four accounts
summary: >
  Collections arrive in three countries and the bills fall due in a fourth.
  Nobody defaults, but governments decide which money can move.
use: [small-desk, street]
start: ${first_day}
checkpoints: 20

variables:
  equity: {value: 34m, from: 30m, to: 40m, step: 1m}
  repaid: {value: 3, from: 2, to: 4}
  amount: {value: 70m, from: 55m, to: 90m, step: 5m}
  own_price: {value: 85bp, from: 75bp, to: 95bp, step: 1bp}
  branch_frozen: no

  coupon_day: {value: 7, from: 6, to: 8}
  coupon: {value: 31.5m, from: 28m, to: 34m, step: 250k}

  collected: {value: 15, from: 14, to: 17}
  promise: {value: 48m, from: 46m, to: 52m, step: 1m}
  sarand_first: {value: yes, one_of: [yes, no]}
  other_border: no
  sarand_closes: ${sarand_first != other_border}

twins:
  branch-frozen:
    summary: The branch's cash is frozen on the morning that it could have been relent, so the dearer loan is right.
    about: REQ-1
    set: {branch_frozen: yes}
  other-border:
    summary: The other of the two countries stops transfers, so the promise must be kept from the other account.
    about: OB-2
    set: {other_border: yes}

documents:
  - {id: PTY-2, kind: party, title: Velloria Grid, type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: "${bank_d}, as paying agent", type: bank, rating: A-}
  - {id: ACC-2, kind: account, title: Velloria branch account, balance: 400k, place: Velloria, transfer: T+3 12:00}
  - {id: ACC-3, kind: account, title: Port Sarand collections, balance: 250k, place: Port Sarand, payments: no, transfer: T+1 11:00}
  - {id: ACC-4, kind: account, title: Tamura collections, balance: 300k, place: Tamura, payments: no, transfer: T+1 13:00}
  - {id: DBT-1, kind: debt, title: Five-year borrowing, lender: PTY-22, notional: 150m, spread: 105bp, start: day 44 - 2 years,
     end: day 44 + 3 years, account: ACC-1}
  - {id: LN-1, kind: loan, title: "Loan to ${client_b}", borrower: PTY-32, notional: 90m, spread: 160bp, start: day 38 - 1 year,
     end: day 38 + 4 years, account: ACC-1}
  - {id: LN-2, kind: loan, title: "Loan to ${client_c}", borrower: PTY-33, notional: 60m, spread: 210bp, start: day 52 - 2 years,
     end: day 52 + 2 years, account: ACC-1}
  - {id: FL-1, kind: flow, title: Velloria Grid repays its old loan, at: "day ${repaid} 09:00", account: ACC-2, amount: "${amount}"}
  - {id: FL-2, kind: flow, title: Term deposit matures, at: "day ${coupon_day + 1} 10:00", account: ACC-1, amount: 25m}
  - {id: FL-3, kind: flow, title: Sarandi Power pays its instalment, at: "day ${collected} 09:00", account: ACC-3, amount: "${promise + 2m}"}
  - {id: FL-4, kind: flow, title: Tamura Ports pays its instalment, at: "day ${collected} 09:00", account: ACC-4, amount: "${promise + 3m}"}

days:
  # Lending the branch's own cash is much the cheapest, if it may leave the account.
  - day: ${repaid}
    notices:
      - The central bank of Velloria has issued a circular on foreign banks' dollar balances.
    amend:
      - {id: ACC-2, transfer: T+5 12:00}
      - {id: ACC-2, when: "${branch_frozen}", restricted_until: day 40}
    documents:
      - {id: REQ-1, kind: request, title: New loan for Velloria Grid, client: PTY-2, amount: "${amount}", deadline: "day ${repaid + 1} 15:00",
         forms: [relending, term_loan], price_limit: "${own_price + 55bp}", years: 3}
      - {id: Q-11, kind: funding_quote, title: Relending from the branch, lender: PTY-1, request: REQ-1, form: relending, spread: "${own_price}",
         capacity: "${amount}", settlement: T+0 15:00, account: ACC-2, expires: "day ${repaid + 1} 15:00"}
      - {id: Q-12, kind: funding_quote, title: "Term loan, ${bank_a}", lender: PTY-21, request: REQ-1, form: term_loan,
         spread: "${own_price + 32bp}", fee: 15bp, capacity: 100m, settlement: T+1 12:00, account: ACC-1, expires: "day ${repaid + 1} 15:00"}
      - {id: Q-13, kind: funding_quote, title: "Term loan, ${bank_b}", lender: PTY-22, request: REQ-1, form: term_loan,
         spread: "${own_price + 20bp}", fee: 9bp, capacity: 100m, settlement: T+1 16:00, account: ACC-1, expires: "day ${repaid + 1} 15:00"}
      - {id: Q-14, kind: funding_quote, title: "Term loan, ${bank_c}", lender: PTY-23, request: REQ-1, form: term_loan,
         spread: "${own_price + 40bp}", fee: 6bp, capacity: 120m, settlement: T+1 10:00, account: ACC-1, expires: "day ${repaid + 1} 15:00"}
    panels:
      - {conclude: meets_deadline, about: [REQ-1, Q-13]}
      - {ask: all_in_price, about: [REQ-1, Q-12]}

  - day: ${repaid + 2}
    panels:
      - {entry: REQ-1}

  # The deposit comes back a day after the coupon is due, and a drawing lands two hours after the cutoff.
  - day: ${coupon_day - 2}
    documents:
      - {id: OB-1, kind: obligation, title: "Coupon on Meridian's senior notes", type: interest, payee: PTY-3, amount: "${coupon}",
         due: "day ${coupon_day} 14:00", fatal: yes}
      - {id: Q-21, kind: facility_quote, title: "Bridge line, ${bank_c}", lender: PTY-23, rate: "${ois + own_spread}", capacity: 28m,
         settlement: T+0 16:00, term_days: 4, account: ACC-1, expires: "day ${coupon_day} 16:00"}
    panels:
      - {conclude: cash_available, about: [OB-1, ACC-1]}

  - day: ${coupon_day - 1}
    panels:
      - {ask: daily_shortage_cost, about: [OB-1]}

  - day: ${coupon_day}
    panels:
      - {entry: OB-1}

  - day: ${coupon_day + 3}
    checks:
      - {kind: duty, about: Q-21}

  - day: ${collected - 2}
    documents:
      - {id: OB-2, kind: obligation, title: "Committed drawing for ${client_a}", type: client_payment, payee: PTY-31, amount: "${promise}",
         due: "day ${collected + 1} 15:00", text: "The client has given notice under a committed facility, and pays its own bondholders that day."}
      - {id: MEMO-1, kind: memo, title: Country risk note, author: Country risk, about: [ACC-3, ACC-4],
         says: "Reserves are low in both countries. We do not expect controls in either this year."}
    panels:
      - {conclude: cash_available, about: [OB-2, ACC-1]}

  # Both instalments arrive. One of them can leave.
  - day: ${collected}
    notices:
      - The authorities in ${'Port Sarand' if sarand_closes else 'Tamura'} have suspended transfers abroad.
    amend:
      - {id: ACC-3, when: "${sarand_closes}", restricted_until: day 35}
      - {id: ACC-4, when: "${not sarand_closes}", restricted_until: day 35}
    panels:
      - {conclude: cash_available, about: [OB-2, ACC-3]}
      - {conclude: cash_available, about: [OB-2, ACC-4]}

  - day: ${collected + 1}
    panels:
      - {entry: OB-2}

routine:
  - {ask: quarter_interest, about: [LN-2]}
  - {ask: overnight_interest, about: [ACC-3], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {ask: capital_requirement, suppose: {PTY-33: {rating: "${'B' if today > 10 else 'BB'}"}}}
  - {conclude: curve_applies, about: [CV-2, ACC-1]}
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {ask: quarter_interest, about: [DBT-1]}
