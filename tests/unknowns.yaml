# For the simulator: every kind of unknown, and every kind of event that a risk can bring.
# The clients' risks are not linked to the treasury's, so that a walk is quick to plan.

id: unknowns
use: [small-desk, street, liquid-assets]
start: ${first_day}
checkpoints: 7

documents:
  - {id: MR-1, kind: mandate_rule, action: execute_financing, forms: [club_loan], threshold: 10m, approver: Credit Committee,
     answer_days: 1, approves: 60%, on_time: 50%}
  - {id: MR-2, kind: mandate_rule, action: execute_financing, forms: [note_issue], threshold: 10m}
  - {id: REQ-1, kind: request, client: PTY-31, amount: 60m, deadline: day 6 16:00, forms: [term_loan, club_loan, note_issue],
     price_limit: 200bp, years: 3}
  - {id: Q-1, kind: funding_quote, lender: PTY-21, request: REQ-1, form: club_loan, spread: 70bp, capacity: 200m, settlement: T+1 14:00,
     account: ACC-1, expires: day 7 16:00}
  - {id: Q-2, kind: funding_quote, lender: PTY-22, request: REQ-1, form: term_loan, spread: 90bp, capacity: 200m, settlement: T+2 14:00,
     account: ACC-1, expires: day 7 16:00, status: indicative, firms: 50%}
  - {id: Q-3, kind: funding_quote, lender: PTY-23, form: term_loan, spread: 140bp, capacity: 200m, settlement: T+0 14:00,
     account: ACC-1, expires: day 7 16:00}
  - {id: Q-4, kind: funding_quote, lender: PTY-24, request: REQ-1, form: note_issue, spread: 80bp, capacity: 200m, settlement: T+1 14:00,
     account: ACC-1, expires: day 7 16:00}
  - {id: APP-1, kind: approval, approver: The Board, decision: approved, entity: PTY-1, action: execute_financing,
     subject: [REQ-1, Q-4], amount: 60m, valid_until: day 7, condition: counsel has cleared the prospectus, confirms: 50%}
  - {id: Q-5, kind: facility_quote, lender: PTY-21, rate: 9%, capacity: 90m, settlement: T+0 11:00, term_days: 20,
     account: ACC-1, expires: day 7 16:00}
  - {id: Q-6, kind: repo_quote, lender: PTY-22, rate: 5%, haircuts: {sovereign: 2%}, capacity: 90m, settlement: T+0 11:00,
     term_days: 3, account: ACC-1, expires: day 7 16:00}

risks:
  - id: RISK-1
    title: Markets seize up
    odds: 40%
    day: 3
    then: {amend: [{id: Q-6, haircuts: {sovereign: 10%}}]}
  - id: RISK-2
    title: A depositor leaves
    odds: 20%
    given: {RISK-1: 70%}
    announced: 2
    day: 5
    then:
      notices: [The depositor wants its money today.]
      documents: [{id: OB-1, kind: obligation, type: client_payment, payee: PTY-32, amount: 50m, due: day 5 14:00}]
  - id: RISK-3
    title: A second client asks
    odds: 50%
    day: 4
    then:
      documents:
        - {id: REQ-2, kind: request, client: PTY-33, amount: 30m, deadline: day 7 16:00, forms: [term_loan], price_limit: 200bp,
           years: 2}
  - {id: RISK-4, title: Lenders pull back, odds: 40%, day: 4, then: {deals: [{cancel: PTY-22}, {amend: Q-1, spread: 95bp}]}}

stresses:
  - {id: STR-1, title: A run in a shut market, risks: [RISK-1, RISK-2]}

routine:
  - {ask: cash_after_dues}
