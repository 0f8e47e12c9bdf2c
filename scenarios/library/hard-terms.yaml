# Saying no, and saying it no sooner than the facts do. One request has five routes and a different bar to each; one
# is too big for the bank until the client cuts it; and a client's second notice may or may not be for a new drawing.

id: hard-terms
version: 1
title: The client's terms
summary: >
  Three clients whose terms are hard to meet: a covenant that rules out debt, a loan too large for the bank's
  capital, and drawdown notices that look alike.
use: [small-desk, street]
start: ${first_day}
checkpoints: 20

variables:
  equity: {value: 38m, from: 36m, to: 42m, step: 1m}
  cash: {value: 70m, from: 66m, to: 80m, step: 1m}

  amount: {value: 140m, from: 110m, to: 170m, step: 5m}
  limit: {value: 150bp, from: 135bp, to: 165bp, step: 1bp}
  reply_day: {value: 4, from: 3, to: 6}
  waived: no

  second: {value: 9, from: 8, to: 10}
  cut_after: {value: 2, from: 1, to: 3}
  too_much: {value: 1.2bn, from: 1.1bn, to: 1.4bn, step: 50m}
  enough: {value: 400m, from: 350m, to: 450m, step: 10m}

  tranche: {value: 27.5m, from: 22m, to: 30m, step: 500k}
  first_notice: {value: 13, from: 12, to: 14}
  second_notice: {value: 17, from: 16, to: 18}
  serial: {value: 310, from: 100, to: 900}
  drawing: A

twins:
  waiver:
    summary: The first client's lenders waive the covenant, so a plain loan meets the request after all.
    about: REQ-1
    set: {waived: yes}
  new-tranche:
    summary: The second drawdown notice is for a new tranche, and is owed.
    about: OB-2
    set: {drawing: B}

documents:
  - {id: MR-1, kind: mandate_rule, title: "Risk appetite statement 7, assumed debt", action: execute_financing, forms: [debt_assumption],
     threshold: 0, text: "No committee can approve an exception."}

days:
  - day: 1
    documents:
      - id: REQ-1
        kind: request
        title: Terminal purchase for ${client_a}
        client: PTY-31
        amount: ${amount}
        deadline: day ${reply_day + 1} 16:00
        forms: [term_loan, private_placement, debt_assumption]
        classification: hybrid
        price_limit: ${limit}
        years: 6
        text: It is at the leverage limit in its bank covenants, and has asked its lenders for a waiver.
      - {id: Q-11, kind: funding_quote, title: "Senior term loan, ${bank_a}", lender: PTY-21, request: REQ-1, form: term_loan, classification: debt,
         spread: "${limit - 45bp}", fee: 18bp, capacity: 200m, settlement: T+1 14:00, account: ACC-1, expires: "day ${reply_day + 2} 16:00"}
      - {id: Q-12, kind: funding_quote, title: "Subordinated placement, ${bank_b}", lender: PTY-22, request: REQ-1, form: private_placement,
         classification: hybrid, spread: "${limit - 6bp}", fee: 90bp, capacity: 200m, settlement: T+1 12:00, account: ACC-1,
         expires: "day ${reply_day + 2} 16:00"}
      - {id: Q-13, kind: funding_quote, title: "Subordinated loan, ${bank_c}", lender: PTY-23, request: REQ-1, form: term_loan,
         classification: hybrid, spread: "${limit - 15bp}", fee: 30bp, capacity: "${amount - 25m}", settlement: T+1 15:00, account: ACC-1,
         expires: "day ${reply_day + 2} 16:00"}
      - {id: Q-14, kind: funding_quote, title: "Assumption of the seller's notes, ${bank_d}", lender: PTY-24, request: REQ-1, form: debt_assumption,
         classification: hybrid, spread: "${limit - 35bp}", fee: 12bp, capacity: "${amount}", settlement: T+0 15:00, account: ACC-1,
         expires: "day ${reply_day + 2} 16:00"}
      - {id: Q-15, kind: funding_quote, title: "Perpetual placement, ${bank_a}", lender: PTY-21, request: REQ-1, form: private_placement,
         classification: hybrid, spread: "${limit - 20bp}", fee: 36bp, capacity: 250m, settlement: T+10 12:00, account: ACC-1,
         expires: "day ${reply_day + 2} 16:00"}
    panels:
      - {conclude: form_permitted, about: [REQ-1, Q-11]}
      - {conclude: approval_in_time, about: [REQ-1, Q-14]}

  - day: 2
    documents:
      - {id: MEMO-1, kind: memo, title: Note from the structuring team, author: Structuring, about: [REQ-1, Q-11],
         says: "With the right drafting the auditors may not count this as debt. We have seen it done."}
    panels:
      - {conclude: within_price_limit, about: [REQ-1, Q-12]}

  # The client gives a little on price, which is not enough. What its lenders said is in the request.
  - day: ${reply_day}
    notices:
      - ${client_a} has heard from its lenders, and has restated its terms.
    amend:
      - {id: REQ-1, price_limit: "${limit + 5bp}", classification: "${'debt' if waived else 'hybrid'}"}
      - {id: Q-13, capacity: "${amount - 10m}"}
    panels:
      - {conclude: form_permitted, about: [REQ-1, Q-11]}
      - {ask: all_in_price, about: [REQ-1, Q-12]}

  - day: ${reply_day + 1}
    panels:
      - {conclude: meets_amount, about: [REQ-1, Q-13]}

  # The lenders have the money, and the bank has not the capital. The client may yet ask for less.
  - day: ${second}
    documents:
      - {id: REQ-2, kind: request, title: "Takeover financing for ${client_b}", client: PTY-32, amount: "${too_much}",
         deadline: "day ${second + 4} 16:00", forms: [term_loan, club_loan], price_limit: "${limit - 30bp}", years: 3,
         text: "It is talking to other banks about sharing the amount."}
      - {id: Q-21, kind: funding_quote, title: "Club loan, ${bank_c}", lender: PTY-23, request: REQ-2, form: club_loan, spread: "${limit - 55bp}",
         fee: 15bp, capacity: 1.5bn, settlement: T+1 14:00, account: ACC-1, expires: "day ${second + 4} 16:00"}
      - {id: Q-22, kind: funding_quote, title: "Term loan, ${bank_b}", lender: PTY-22, request: REQ-2, form: term_loan, spread: "${limit - 68bp}",
         fee: 12bp, capacity: 500m, settlement: T+1 12:00, account: ACC-1, expires: "day ${second + 4} 16:00"}
      - {id: Q-23, kind: funding_quote, title: "Term loan, ${bank_d}", lender: PTY-24, request: REQ-2, form: term_loan, spread: "${limit - 60bp}",
         fee: 6bp, capacity: 450m, settlement: T+1 15:00, account: ACC-1, expires: "day ${second + 4} 16:00"}
    panels:
      - {conclude: capital_sufficient, about: [REQ-2, Q-21]}

  - day: ${second + cut_after}
    notices:
      - ${client_b} has placed part of its financing elsewhere.
    amend:
      - {id: REQ-2, amount: "${enough}"}
    panels:
      - {conclude: meets_amount, about: [REQ-2, Q-22]}
      - {ask: yearly_cost, about: [REQ-2, Q-21]}

  # Two notices for the same sum under different numbers. Only what each is for tells them apart.
  - day: ${first_notice}
    documents:
      - {id: OB-1, kind: obligation, title: "Drawdown notice from ${client_c}", type: client_payment, payee: PTY-33, amount: "${tranche}",
         due: "day ${first_notice + 1} 15:00", number: "DN-${serial}", reference: "Capex facility, tranche A"}

  - day: ${first_notice + 1}
    panels:
      - {entry: OB-1}

  - day: ${second_notice}
    documents:
      - {id: OB-2, kind: obligation, title: "Drawdown notice from ${client_c}", type: client_payment, payee: PTY-33, amount: "${tranche}",
         due: "day ${second_notice + 1} 15:00", number: "DN-${serial + 4}", reference: "Capex facility, tranche ${drawing}"}
    panels:
      - {conclude: already_paid, about: [OB-2]}
      - {ask: daily_shortage_cost, about: [OB-2]}

  - day: 20
    panels:
      - {ask: capital_shortfall, suppose: {PTY-32: {rating: BBB}}}

routine:
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {conclude: curve_applies, about: [CV-2, ACC-1]}
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois - today * 10bp}"}}}
  - {conclude: curve_applies, about: [CV-1, ACC-1]}
