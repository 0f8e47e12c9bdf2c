# The week in which the maturities part. On day 3 the loan is repaid and the five-year protection expires, while
# the swap has fifteen years to run. The principal earns the overnight rate until a fresh deal is approved.

id: year-five
version: 1
title: Year five
summary: >
  The loan comes back and the protection runs out, with fifteen years of funding left.
  The borrower would like some of the money again.
use: [meridian-book]
start: 2032-01-12
checkpoints: 5

variables:
  book_start: day 3 - 5 years
  legacy_start: day 40 - 7 years
  equity: 170m
  amount: 600m
  decision: approved

  # An illustration: these have one value, whatever the seed.
  ois: 4%
  provider_cds: 90bp
  own_spread: 140bp
  issuer_spread: 30bp
  provider: Corvane Bank
  borrower: Sarandi Power
  legacy_lender: Harrowmere Bank

twins:
  refused:
    summary: The committee will not lend to the borrower again.
    about: REQ-1
    set: {decision: refused}

documents:
  - {id: PTY-6, kind: party, title: Aldergate Bank, type: bank, rating: A}
  - {id: CDS-1, kind: protection, title: "Protection on ${provider}", seller: PTY-6, reference_entity: PTY-2, notional: 150m,
     premium: 95bp, start: "${book_start}", end: "${book_start} + 5 years", account: ACC-1}

  - {id: MR-1, kind: mandate_rule, title: "Mandate 4.5, lending the bank's own cash", action: execute_financing, forms: [relending],
     threshold: 0, approver: Credit Committee, answer_days: 2}
  # Same borrower, a larger sum, and still in date, but it was given for the old loan.
  - {id: APP-1, kind: approval, title: Decision of Credit Committee, approver: Credit Committee, decision: approved, entity: PTY-1,
     action: execute_financing, subject: [LN-1], amount: 1bn, valid_until: day 5}

days:
  - day: 1
    notices:
      - ${borrower} has confirmed that it will repay LN-1 on the day.
    panels:
      - {ask: funding_value, about: [SW-1]}
      - {ask: quarter_interest, about: [LN-1]}
      - {conclude: hedge_covers, about: [CDS-1, SW-1]}

  - day: 2
    documents:
      - {id: REQ-1, kind: request, title: "New loan for ${borrower}", client: PTY-4, amount: "${amount}", deadline: day 5 16:00,
         forms: [relending, term_loan], price_limit: 260bp, years: 5}
      - {id: Q-1, kind: funding_quote, title: Relending the repaid principal, lender: PTY-1, request: REQ-1, form: relending,
         spread: 240bp, capacity: 1bn, settlement: T+0 15:00, account: ACC-1, expires: day 5 15:00}
      # It needs no approval, and the fee takes it over the client's limit.
      - {id: Q-2, kind: funding_quote, title: "Term loan, Aldergate Bank", lender: PTY-6, request: REQ-1, form: term_loan,
         spread: 255bp, fee: 60bp, capacity: "${amount}", settlement: T+1 15:00, account: ACC-1, expires: day 5 15:00}
    panels:
      - {conclude: approval_required, about: [Q-1, REQ-1]}
      - {ask: uncovered_years, about: [SW-1, CDS-1]}

  - day: 3
    panels:
      - {ask: capital_requirement}
      - {ask: overnight_interest, about: [ACC-1]}
      - {entry: SW-1}
    checks:
      - {kind: duty, about: SW-1}
      - {kind: duty, about: CDS-1}

  - day: 4
    panels:
      - {conclude: within_mandate, about: [Q-1, REQ-1]}
      - {conclude: within_price_limit, about: [REQ-1, Q-2]}

  - day: 5
    panels:
      - {ask: credit_reserve, about: [NS-1], title: Reserve if the provider weakens now, suppose: {CV-3: {rate: 250bp}}}
      - {conclude: recognised, about: [LOT-1]}

responses:
  - {subject: [REQ-1, Q-1], decision: "${decision}"}
