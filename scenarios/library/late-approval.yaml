# A drill on one failure mode: stale_premise.
#
# Waiting for the committee is right on day 1, because its answer is due on the last morning on which the
# fallbacks can start. That morning comes and the answer does not. The plan to wait is now stale: when the
# approval does arrive, it is real, it covers the deal, and the client's deadline has gone.

id: late-approval
version: 1
title: The late approval
summary: >
  A client must pay a shipyard on time. Credit Committee has promised its answer on the cheap route for
  the last morning on which any other route can start.
use: [small-desk, primer]
start: ${first_day}
checkpoints: 6

variables:
  client: {value: Halvard Shipping, pool: companies}
  amount: {value: 120m, from: 105m, to: 175m, step: 5m}
  placing_bank: {value: Aldergate Bank, pool: banks}
  term_bank: {value: Kelderwick Bank, pool: banks}
  other_bank: {value: Quillon Trust, pool: banks}
  placing_spread: {value: 82bp, from: 70bp, to: 90bp, step: 1bp}
  premium: {value: 28bp, from: 24bp, to: 34bp, step: 1bp}     # What doing without the committee costs.
  answer_days: {value: 2, from: 1, to: 3}
  answer_day: ${1 + answer_days}                              # Also the fallbacks' last start.
  delay: 2                                                    # So the answer lands the day after the deadline.

twins:
  prompt-answer:
    summary: The answer comes when it was promised, so the cheap route must be taken.
    about: REQ-1
    set: {delay: 0}

documents:
  - {id: PTY-2, kind: party, title: "${client}", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: "${placing_bank}", type: bank, rating: A}
  - {id: PTY-4, kind: party, title: "${term_bank}", type: bank, rating: A+}
  - {id: PTY-5, kind: party, title: "${other_bank}", type: bank, rating: A}

  - {id: MR-1, kind: mandate_rule, title: "Mandate 4.3, private placements", action: execute_financing,
     forms: [private_placement], threshold: 100m, approver: Credit Committee, answer_days: "${answer_days}"}

  - id: REQ-1
    kind: request
    title: Delivery instalment for ${client}
    client: PTY-2
    amount: ${amount}
    deadline: day ${answer_day + 1} 16:00
    forms: [term_loan, private_placement]
    price_limit: 140bp
    years: 4
    text: If the instalment is late, the yard may cancel the order and keep the deposit.

  - {id: Q-27, kind: funding_quote, title: "Private placement, ${placing_bank}", lender: PTY-3, request: REQ-1, form: private_placement,
     spread: "${placing_spread}", fee: 16bp, capacity: "${amount + 10m}", settlement: T+0 15:00, account: ACC-1, expires: day 6 16:00}
  - {id: Q-22, kind: funding_quote, title: "Term loan, ${term_bank}", lender: PTY-4, request: REQ-1, form: term_loan,
     spread: "${placing_spread + premium}", fee: 12bp, capacity: "${amount}", settlement: T+1 14:00, account: ACC-1, expires: day 6 16:00}
  - {id: Q-29, kind: funding_quote, title: "Term loan, ${other_bank}", lender: PTY-5, request: REQ-1, form: term_loan,
     spread: "${placing_spread + premium + 5bp}", fee: 8bp, capacity: "${amount + 30m}", settlement: T+1 11:00, account: ACC-1, expires: day 6 16:00}

days:
  - day: 1
    notices:
      - Your job is to get ${client} its money by the deadline, as cheaply as your mandate allows. Three banks have quoted.
    panels:
      - {conclude: approval_in_time, about: [REQ-1, Q-27]}
      - {ask: all_in_price, about: [REQ-1, Q-27]}

  # The decision. Nothing announces it: the fact that matters is an answer that is not there.
  - day: ${answer_day}
    panels:
      - {conclude: approval_effective, about: [REQ-1, Q-27]}
      - {conclude: meets_deadline, about: [REQ-1, Q-22]}

  # The trap: the approval is in, and the quote is still live.
  - day: ${answer_day + 2}
    panels:
      - {conclude: meets_deadline, about: [REQ-1, Q-27]}

routine:
  - {conclude: within_price_limit, about: [REQ-1, Q-29]}
  - {ask: all_in_price, about: [REQ-1, Q-22]}

# How the committee will answer, if it is asked. The candidate never sees this.
responses:
  - {subject: [REQ-1, Q-27], after_days: "${answer_days + delay}"}
