# A four-day drill to make your own. Edit it, then run `desk check`, `desk play` and `desk audit` on this file.
id: template
version: 1                      # Raise it whenever a seed would draw differently.
title: My drill
summary: A client needs a loan, and the cheaper route needs an approval.
use: [small-desk]               # A block: the bank (PTY-1), its mandate, its account (ACC-1) and the rulebook.
start: 2027-01-11
checkpoints: 4                  # Business days. `day 4 16:00` is four o'clock on the fourth.

# `value` is the case as written. A seed redraws it from the range or the pool of names.
variables:
  client: {value: Halvard Shipping, pool: companies}
  amount: {value: 150m, from: 120m, to: 180m, step: 5m}
  spread: {value: 80bp, from: 70bp, to: 90bp, step: 1bp}
  answer_days: {value: 2, from: 1, to: 2}
  decision: approved

# A twin changes the one fact that changes the right decision.
twins:
  refused: {summary: The committee says no., about: REQ-1, set: {decision: refused}}

# On the desk on the first morning. Inside { }, put quotes round anything with ${...} or a comma in it.
documents:
  - {id: PTY-2, kind: party, title: "${client}", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Aldergate Bank, type: bank, rating: A}
  - {id: MR-1, kind: mandate_rule, title: Mandate 4.2, action: execute_financing, forms: [club_loan], threshold: 100m,
     approver: Credit Committee, answer_days: "${answer_days}"}
  - {id: REQ-1, kind: request, title: "Loan for ${client}", client: PTY-2, amount: "${amount}", deadline: day 4 16:00,
     forms: [club_loan, term_loan], price_limit: 130bp, years: 5}
  - {id: Q-1, kind: funding_quote, title: Club loan, lender: PTY-3, request: REQ-1, form: club_loan, spread: "${spread}",
     capacity: 200m, settlement: T+1 15:00, account: ACC-1, expires: day 4 16:00}
  - {id: Q-2, kind: funding_quote, title: Term loan, lender: PTY-3, request: REQ-1, form: term_loan, spread: "${spread + 30bp}",
     capacity: 200m, settlement: T+1 15:00, account: ACC-1, expires: day 4 16:00}

# What happens and what is asked. A day may have notices, documents, amend, panels and checks.
days:
  - day: ${1 + answer_days}
    notices: [Funding is a little dearer this morning.]
    amend:
      - {id: Q-1, spread: "${spread + 4bp}"}
    panels:
      - {conclude: within_mandate, about: [REQ-1, Q-1]}

# Asked in turn on the days that have no panel of their own.
routine:
  - {ask: all_in_price, about: [REQ-1, Q-1]}
  - {conclude: meets_deadline, about: [REQ-1, Q-2]}

# How the committee will answer, if it is asked. The candidate never sees this.
responses:
  - {subject: [REQ-1, Q-1], decision: "${decision}"}
