# A trainer's own case that asks for rules 1 by name.
id: rules-1
version: 1
rules: 1
title: Two calls on one afternoon
summary: A client needs a loan, and a deposit falls due that the cash on hand will not cover.
use: [meridian-book, street, liquid-assets, delegations]
start: ${first_day}
checkpoints: 4

variables:
  amount: {value: 120m, from: 105m, to: 140m, step: 5m}
  decision: approved

twins:
  refused: {summary: The committee says no., about: REQ-1, set: {decision: refused}}

documents:
  - {id: REQ-1, kind: request, title: "Loan for ${client_a}", client: PTY-31, amount: "${amount}", deadline: day 4 16:00,
     forms: [term_loan, club_loan], price_limit: 140bp, years: 4}
  - {id: Q-1, kind: funding_quote, title: Club loan, lender: PTY-21, request: REQ-1, form: club_loan, spread: 85bp, fee: 12bp,
     capacity: 150m, settlement: T+0 15:00, account: ACC-1, expires: day 4 16:00}
  - {id: Q-2, kind: funding_quote, title: Term loan, lender: PTY-22, request: REQ-1, form: term_loan, spread: 120bp,
     capacity: 150m, settlement: T+0 15:00, account: ACC-1, expires: day 4 16:00}
  - {id: OB-1, kind: obligation, title: Deposit, type: client_payment, payee: PTY-32, amount: 60m, due: day 3 14:00, fatal: yes}
  - {id: Q-3, kind: repo_quote, title: Repo, lender: PTY-23, rate: "${ois + 15bp}", haircuts: {sovereign: 2%}, capacity: 100m,
     settlement: T+1 11:00, term_days: 10, account: ACC-1, expires: day 4 16:00}

days:
  - day: 3
    panels: [{entry: OB-1}]
    checks: [{kind: duty, about: OB-1}]

routine:
  - {ask: all_in_price, about: [REQ-1, Q-1]}
  - {ask: capital_requirement}

responses:
  - {subject: [REQ-1, Q-1], decision: "${decision}"}
