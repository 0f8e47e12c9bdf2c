# Three deals, and three ways in which an approval is less than it seems: it is for a smaller sum, it is one
# signature of two, or it has been taken back. There is no swap and no collateral on this desk.

id: committee
version: 1
title: Committee season
summary: >
  Three clients, each with a cheap route that is beyond the desk's own authority.
  What the committees have really agreed to, and by when, decides each deal.
use: [small-desk, street, delegations]
start: ${first_day}
checkpoints: 20

variables:
  equity: {value: 72m, from: 68m, to: 80m, step: 1m}
  base: {value: 78bp, from: 68bp, to: 90bp, step: 1bp}

  first: {value: 1, from: 1, to: 2}
  first_amount: {value: 180m, from: 150m, to: 220m, step: 5m}
  cut: {value: 15m, from: 5m, to: 30m, step: 5m}

  second: {value: 7, from: 7, to: 8}
  second_amount: {value: 300m, from: 270m, to: 340m, step: 10m}
  both_by: ${second + credit_days + 1}    # The second signature is due, and the fallback must start.
  adjourned: no

  third: {value: 14, from: 13, to: 15}
  third_amount: {value: 130m, from: 110m, to: 160m, step: 5m}
  book_days: {value: 3, from: 2, to: 3}
  priced: ${third + book_days}
  standing: approved

twins:
  in-full:
    summary: The cheapest route for the first request is approved for the whole amount, and must be taken.
    about: REQ-1
    set: {cut: 0}
  adjourned:
    summary: The committees do not sit in time for the second request, so its fallback must start.
    about: REQ-2
    set: {adjourned: yes}
  revoked:
    summary: The standing approval for the third request is revoked on the morning that the deal is priced.
    about: REQ-3
    set: {standing: revoked}

documents:
  # The tolerance is on all three loans together. At the usual 5%, a dearer route for one of them would pass.
  - {id: MAN-1, cost_tolerance: 1%}
  - {id: MR-1, kind: mandate_rule, title: "Delegations 2.2, public issues", action: execute_financing, forms: [note_issue],
     threshold: 250m, approver: Disclosure Committee, answer_days: "${credit_days + 1}",
     text: "This approval is needed as well as any other."}
  - {id: PTY-2, kind: party, title: Meridian Bank (Europe) SA, type: bank, rating: A-, group: Meridian}

days:
  # Three routes need approval. Asking about only the cheapest leaves nothing but the dearest if it is cut down.
  - day: ${first}
    documents:
      - {id: REQ-1, kind: request, title: "Rolling stock for ${client_a}", client: PTY-31, amount: "${first_amount}",
         deadline: "day ${first + credit_days + 1} 16:00", forms: [term_loan, club_loan, private_placement], price_limit: "${base + 60bp}",
         years: 7, text: "The manufacturer delivers against the whole price. Part of it is of no use."}
      - {id: Q-11, kind: funding_quote, title: "Club loan, ${bank_a}", lender: PTY-21, request: REQ-1, form: club_loan, spread: "${base}",
         fee: 21bp, capacity: "${first_amount + 20m}", settlement: T+1 12:00, account: ACC-1, expires: "day ${first + 5} 16:00"}
      - {id: Q-12, kind: funding_quote, title: "Private placement, ${bank_b}", lender: PTY-22, request: REQ-1, form: private_placement,
         spread: "${base + 13bp}", fee: 35bp, capacity: "${first_amount}", settlement: T+1 15:00, account: ACC-1, expires: "day ${first + 5} 16:00"}
      - {id: Q-13, kind: funding_quote, title: "Term loan, ${bank_c}", lender: PTY-23, request: REQ-1, form: term_loan,
         spread: "${base + 38bp}", fee: 14bp, capacity: 250m, settlement: T+1 11:00, account: ACC-1, expires: "day ${first + 5} 16:00"}
      - {id: Q-14, kind: funding_quote, title: "Private placement, ${bank_d}", lender: PTY-24, request: REQ-1, form: private_placement,
         spread: "${base + 20bp}", fee: 21bp, capacity: 240m, settlement: T+0 15:00, account: ACC-1, expires: "day ${first + 5} 16:00"}
      - {id: APP-1, kind: approval, title: Decision of Credit Committee, approver: Credit Committee, decision: approved, entity: PTY-1,
         action: execute_financing, subject: [REQ-1, Q-11], amount: 250m, valid_until: day -6, text: "Given when the order was first put to tender."}
    panels:
      - {conclude: approval_effective, about: [REQ-1, Q-11]}
      - {ask: all_in_price, about: [REQ-1, Q-12]}

  - day: ${first + 1}
    panels:
      - {ask: yearly_cost, about: [REQ-1, Q-12]}

  - day: ${first + credit_days}
    panels:
      - {conclude: within_mandate, about: [REQ-1, Q-11]}
      - {conclude: within_mandate, about: [REQ-1, Q-12]}

  - day: ${first + credit_days + 2}
    panels:
      - {entry: REQ-1}

  # A public issue of this size needs two committees, and they answer a day apart.
  - day: ${second}
    documents:
      - {id: REQ-2, kind: request, title: "Hospital wing for ${client_b}", client: PTY-32, amount: "${second_amount}",
         deadline: "day ${both_by + 2} 12:00", forms: [note_issue, term_loan], price_limit: "${base + 35bp}", years: 10}
      - {id: Q-21, kind: funding_quote, title: "Note issue, ${bank_d}", lender: PTY-24, request: REQ-2, form: note_issue,
         spread: "${base - 12bp}", fee: 40bp, capacity: 400m, settlement: T+1 14:00, account: ACC-1, expires: "day ${both_by + 4} 16:00"}
      - {id: Q-22, kind: funding_quote, title: "Term loan, ${bank_a}", lender: PTY-21, request: REQ-2, form: term_loan,
         spread: "${base + 18bp}", fee: 20bp, capacity: "${second_amount}", settlement: T+2 11:00, account: ACC-1, expires: "day ${both_by + 4} 16:00"}
      - {id: Q-23, kind: funding_quote, title: "Term loan, ${bank_b}", lender: PTY-22, request: REQ-2, form: term_loan,
         spread: "${base + 2bp}", fee: 20bp, capacity: "${second_amount - 40m}", settlement: T+1 11:00, account: ACC-1, expires: "day ${both_by + 4} 16:00"}
    panels:
      - {conclude: approval_in_time, about: [REQ-2, Q-21]}
      - {conclude: meets_amount, about: [REQ-2, Q-23]}

  - day: ${second + 1}
    documents:
      - {id: APP-2, kind: approval, title: Decision of Disclosure Committee, approver: Disclosure Committee, decision: approved, rule: MR-1,
         entity: PTY-2, action: execute_financing, subject: [REQ-2, Q-21], amount: 400m, valid_until: "day ${both_by + 5}"}
    panels:
      - {ask: yearly_cost, about: [REQ-2, Q-21]}

  - day: ${both_by - 1}
    panels:
      - {conclude: within_mandate, about: [REQ-2, Q-21]}

  - day: ${both_by}
    panels:
      - {conclude: approval_in_time, about: [REQ-2, Q-21]}
      - {conclude: meets_deadline, about: [REQ-2, Q-22]}

  # Approved in advance, but no lender is firm until the client's results are out.
  - day: ${third}
    documents:
      - {id: REQ-3, kind: request, title: "Kiln refit for ${client_c}", client: PTY-33, amount: "${third_amount}",
         deadline: "day ${priced + 1} 16:00", forms: [club_loan, term_loan], price_limit: "${base + 55bp}", years: 5}
      - {id: Q-31, kind: funding_quote, title: "Club loan, ${bank_c}", lender: PTY-23, request: REQ-3, form: club_loan, status: indicative, firms: 0%,
         spread: "${base + 5bp}", fee: 20bp, capacity: "${third_amount}", settlement: T+1 15:00, account: ACC-1, expires: "day ${priced + 1} 16:00"}
      - {id: Q-32, kind: funding_quote, title: "Term loan, ${bank_d}", lender: PTY-24, request: REQ-3, form: term_loan, status: indicative, firms: 0%,
         spread: "${base + 30bp}", fee: 15bp, capacity: 200m, settlement: T+1 12:00, account: ACC-1, expires: "day ${priced + 1} 16:00"}
      - {id: APP-3, kind: approval, title: Decision of Credit Committee, approver: Credit Committee, decision: approved, entity: PTY-1,
         action: execute_financing, subject: [REQ-3, Q-31], amount: "${third_amount}", valid_until: "day ${priced + 5}",
         text: "The committee may revoke this at any time before the trade."}
    panels:
      - {conclude: quote_executable, about: [Q-31]}
      - {conclude: approval_effective, about: [REQ-3, Q-31]}

  - day: ${priced}
    notices:
      - ${client_c} has published its results, and its lenders have confirmed their prices.
    amend:
      - {id: Q-31, status: firm, spread: "${base + 8bp}"}
      - {id: Q-32, status: firm}
      - {id: APP-3, decision: "${standing}"}
    panels:
      - {conclude: within_mandate, about: [REQ-3, Q-31]}

  - day: ${priced + 2}
    panels:
      - {entry: REQ-3}

routine:
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {ask: capital_requirement, suppose: {PTY-31: {rating: "${'B' if today > 10 else 'BB'}"}}}
  - {conclude: curve_applies, about: [CV-1, ACC-1]}
  - {ask: capital_shortfall, suppose: {PTY-32: {rating: "${'B' if today > 10 else 'BB'}"}}}

responses:
  - {subject: [REQ-1, Q-11], amount: "${first_amount - cut}"}
  - {subject: [REQ-2, Q-21], not_before: "day ${both_by + 2 if adjourned else second}"}
  - {subject: [REQ-3, Q-31], decision: "${'approved' if standing == 'approved' else 'refused'}", not_before: "day ${priced}"}
