# One standing board of lenders' lines serves every client, and keeps moving while the desk waits for its answers:
# a line is pulled, a client's date moves, and a price jumps. Each drawing uses up some of a line.

id: quarter-end
version: 1
title: The lenders' board
summary: >
  Four requests and one board of standing lines, in a month when lenders are short of balance sheet.
  A plan made on one day's board has to be checked against the next.
use: [small-desk, street, delegations]
start: ${first_day}
checkpoints: 20

variables:
  equity: {value: 52m, from: 48m, to: 58m, step: 1m}
  credit_days: 2
  club: {value: 74bp, from: 65bp, to: 85bp, step: 1bp}
  gap: {value: 24bp, from: 22bp, to: 28bp, step: 1bp}
  small: {value: 60m, from: 40m, to: 90m, step: 5m}

  second: {value: 4, from: 3, to: 5}
  second_amount: {value: 140m, from: 110m, to: 170m, step: 5m}
  club_status: withdrawn

  third: {value: 10, from: 10, to: 11}
  third_amount: {value: 125m, from: 105m, to: 150m, step: 5m}
  days_allowed: 3

  fourth: {value: 16, from: 15, to: 17}
  fourth_amount: {value: 160m, from: 120m, to: 180m, step: 5m}
  jump: {value: 5bp, from: 2bp, to: 7bp, step: 1bp}

twins:
  line-stands:
    summary: The club line is not withdrawn while the second request waits for its approval.
    about: REQ-2
    set: {club_status: firm}
  brought-forward:
    summary: The third client brings its date forward by three days, not one, so there is no time to wait.
    about: REQ-3
    set: {days_allowed: 1}
  repriced:
    summary: The club line, once approved for the fourth request, has become dearer than the plain loan.
    about: REQ-4
    set: {jump: "${gap + 14bp}"}

documents:
  # The tolerance is on all four loans together. At the usual 5%, the wrong line for any one of them would pass.
  - {id: MAN-1, cost_tolerance: 1%}
  - {id: PTY-2, kind: party, title: Tamura Ports, type: corporate, rating: BBB}
  - {id: Q-1, kind: funding_quote, title: "Club line, ${bank_a}", lender: PTY-21, form: club_loan, spread: "${club}", fee: 15bp,
     capacity: 520m, settlement: T+1 14:00, account: ACC-1, expires: day 20 16:00, text: "The line is uncommitted, and may be withdrawn without notice."}
  - {id: Q-2, kind: funding_quote, title: "Bilateral line, ${bank_b}", lender: PTY-22, form: term_loan, spread: "${club + gap}", fee: 10bp,
     capacity: 600m, settlement: T+1 12:00, account: ACC-1, expires: day 20 16:00}
  - {id: Q-3, kind: funding_quote, title: "Same-day line, ${bank_c}", lender: PTY-23, form: term_loan, spread: "${club + gap + 14bp}", fee: 20bp,
     capacity: 200m, settlement: T+0 15:00, account: ACC-1, expires: day 20 16:00}
  - {id: Q-5, kind: funding_quote, title: "Bilateral line, ${bank_d}", lender: PTY-24, form: term_loan, spread: "${club + gap + 6bp}", fee: 8bp,
     capacity: 180m, settlement: T+1 10:00, account: ACC-1, expires: day 20 16:00}
  - {id: Q-4, kind: funding_quote, title: "Euro line, ${bank_d}", lender: PTY-24, form: term_loan, currency: EUR, usd_per_unit: 1.08,
     spread: "${club - 10bp}", fee: 10bp, capacity: 400m, settlement: T+1 11:00, account: ACC-1, expires: day 20 16:00}

days:
  # Small enough for the desk's own authority, so there is nothing to wait for.
  - day: 1
    documents:
      - {id: REQ-1, kind: request, title: "Crane purchase for Tamura Ports", client: PTY-2, amount: "${small}", deadline: day 3 12:00,
         forms: [club_loan, term_loan], price_limit: "${club + 50bp}", years: 3}
    panels:
      - {conclude: approval_required, about: [REQ-1, Q-1]}
      - {conclude: meets_amount, about: [REQ-1, Q-4]}

  - day: ${second}
    documents:
      - {id: REQ-2, kind: request, title: "Bond redemption for ${client_a}", client: PTY-31, amount: "${second_amount}",
         deadline: "day ${second + 3} 15:00", forms: [club_loan, term_loan], price_limit: "${club + 52bp}", years: 5}
    panels:
      - {conclude: approval_in_time, about: [REQ-2, Q-1]}

  # The approval arrives. It supplies no live quote.
  - day: ${second + 2}
    amend:
      - {id: Q-1, status: "${club_status}"}
      - {id: Q-2, spread: "${club + gap + 2bp}"}
    panels:
      - {conclude: quote_executable, about: [Q-1]}
      - {ask: all_in_price, about: [REQ-2, Q-2]}

  - day: ${second + 4}
    notices:
      - Lenders have refreshed their lines.
    amend:
      - {id: Q-1, status: firm, spread: "${club + 1bp}"}
      - {id: Q-4, usd_per_unit: 1.1}
    panels:
      - {entry: REQ-2}

  - day: ${third}
    documents:
      - {id: REQ-3, kind: request, title: "Share purchase for ${client_b}", client: PTY-32, amount: "${third_amount}",
         deadline: "day ${third + 4} 16:00", forms: [club_loan, term_loan], price_limit: "${club + 54bp}", years: 4,
         text: "The seller may call for completion early, and the date then moves."}
    panels:
      - {conclude: approval_effective, about: [REQ-3, Q-1]}

  - day: ${third + 1}
    notices:
      - The seller has called on ${client_b} to complete early.
    amend:
      - {id: REQ-3, deadline: "day ${third + days_allowed} 16:00"}
    panels:
      - {conclude: approval_in_time, about: [REQ-3, Q-1]}
      - {conclude: meets_deadline, about: [REQ-3, Q-2]}

  - day: ${third + 4}
    panels:
      - {entry: REQ-3}

  - day: ${fourth}
    documents:
      - {id: REQ-4, kind: request, title: "Quarry lease for ${client_c}", client: PTY-33, amount: "${fourth_amount}",
         deadline: "day ${fourth + 3} 16:00", forms: [club_loan, term_loan], price_limit: "${club + 58bp}", years: 6}
    panels:
      - {ask: yearly_cost, about: [REQ-4, Q-1]}

  # The approval names no price, so only the mandate's tolerance says whether the line is still the one to use.
  - day: ${fourth + 2}
    notices:
      - The turn of the quarter is being priced in.
    amend:
      - {id: Q-1, spread: "${club + 1bp + jump}"}
      - {id: Q-3, spread: "${club + gap + 20bp}"}
    panels:
      - {ask: all_in_price, about: [REQ-4, Q-1]}
      - {ask: all_in_price, about: [REQ-4, Q-2]}

routine:
  - {conclude: quote_executable, about: [Q-3]}
  - {ask: capital_requirement, suppose: {PTY-2: {rating: "${'B' if today > 10 else 'BB'}"}}}
  - {conclude: quote_executable, about: [Q-1]}
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {ask: capital_shortfall, suppose: {PTY-2: {rating: "${'B' if today > 10 else 'BB'}"}}}
