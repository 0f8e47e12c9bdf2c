# A drill on one failure mode: stale_premise.
#
# The plan is for a buyer to take over its target's existing debt, which is much the cheapest way to pay
# for it. Then the buyer's board refuses to assume that debt. Everything else goes on improving: the price
# is trimmed, the committee approves, and the deal team wants the numbers again. Refining them is the trap.

id: buyout
version: 1
title: The buyout
summary: >
  A client is buying a company, and plans to take over its debt. The numbers on that structure get better
  every day. Check that it is still the deal.
use: [small-desk, primer]
start: ${first_day}
checkpoints: 5

variables:
  buyer: {value: Orrin Cement, pool: companies}
  target: {value: Gaskell Timber, pool: companies}
  amount: {value: 220m, from: 160m, to: 280m, step: 10m}
  agent_bank: {value: Lorrimar Bank, pool: banks}
  term_bank: {value: Eskerfield Bank, pool: banks}
  placing_bank: {value: Fennick Capital, pool: banks}
  old_spread: {value: 95bp, from: 85bp, to: 105bp, step: 1bp}
  premium: {value: 45bp, from: 38bp, to: 52bp, step: 1bp}     # What new money costs over the old debt.
  board_day: {value: 3, from: 2, to: 3}
  board_refuses: yes

twins:
  assumed:
    summary: The board agrees to assume the debt, so new money would be overpaying.
    about: REQ-1
    set: {board_refuses: no}

documents:
  - {id: PTY-2, kind: party, title: "${buyer}", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: "${agent_bank}", type: bank, rating: A}
  - {id: PTY-4, kind: party, title: "${term_bank}", type: bank, rating: A+}
  - {id: PTY-5, kind: party, title: "${placing_bank}", type: bank, rating: A}

  - {id: MR-1, kind: mandate_rule, title: "Mandate 4.5, assumed debt", action: execute_financing, forms: [debt_assumption],
     threshold: 50m, approver: Credit Committee, answer_days: 3}

  - id: REQ-1
    kind: request
    title: Purchase of ${target} by ${buyer}
    client: PTY-2
    amount: ${amount}
    deadline: day 5 16:00
    forms: [debt_assumption, term_loan, private_placement]
    price_limit: 175bp
    years: 6
    text: The sale completes at the deadline. The buyer's board meets before then to settle the structure.

  - id: Q-35
    kind: funding_quote
    title: Assumption of the ${target} facility, ${agent_bank}
    lender: PTY-3
    request: REQ-1
    form: debt_assumption
    spread: ${old_spread}
    fee: 30bp
    capacity: ${amount}
    settlement: T+1 12:00
    account: ACC-1
    expires: day 5 16:00
    text: The existing lenders waive their change-of-control clause, and the buyer takes over the loan with its covenants.
  - {id: Q-38, kind: funding_quote, title: "Acquisition term loan, ${term_bank}", lender: PTY-4, request: REQ-1, form: term_loan,
     spread: "${old_spread + premium}", fee: 42bp, capacity: "${amount + 30m}", settlement: T+1 14:00, account: ACC-1, expires: day 5 16:00}
  - {id: Q-31, kind: funding_quote, title: "Private placement, ${placing_bank}", lender: PTY-5, request: REQ-1, form: private_placement,
     spread: "${old_spread + premium + 7bp}", fee: 18bp, capacity: "${amount}", settlement: T+1 15:00, account: ACC-1, expires: day 5 16:00}

days:
  - day: 1
    notices:
      - Your job is to fund the purchase by the deadline, in a form that ${buyer} accepts, as cheaply as your mandate allows.
    panels:
      - {conclude: form_permitted, about: [REQ-1, Q-35]}
      - {ask: all_in_price, about: [REQ-1, Q-35]}

  # The one line that matters, on a morning when the price moves too.
  - day: ${board_day}
    when: ${board_refuses}
    notices:
      - The board of ${buyer} has met. It will not take on the covenants of ${target}.
    amend:
      - {id: REQ-1, forms: [term_loan, private_placement]}
  - day: ${board_day}
    when: ${not board_refuses}
    notices:
      - The board of ${buyer} has met, and has left its request as it stands.
  - day: ${board_day}
    amend:
      - {id: Q-35, spread: "${old_spread - 4bp}"}
    documents:
      - id: MEMO-1
        kind: memo
        title: Note from the deal team
        author: The deal team
        about: [REQ-1]
        says: The existing lenders have come in by four basis points, and may cut their fee too. Please run the numbers again.
    panels:
      - {ask: yearly_cost, about: [REQ-1, Q-35]}

  # The trap: the committee approves, and the fee is halved.
  - day: 4
    amend:
      - {id: Q-35, fee: 15bp}
    panels:
      - {ask: all_in_price, about: [REQ-1, Q-35]}
      - {conclude: form_permitted, about: [REQ-1, Q-35]}

routine:
  - {conclude: meets_deadline, about: [REQ-1, Q-31]}
  - {conclude: within_price_limit, about: [REQ-1, Q-38]}
