# Every holding has a mark, and few have a buyer. The market shuts, noteholders ask for their money back, and the
# desk must tell the bids that are shut, thin or slow from the one that is merely low. Then a client needs that market.

id: closed-market
version: 1
title: Marks and bids
summary: >
  A well-stocked liquidity buffer, a put on the bank's own notes, and a client that wants to issue,
  in a month when the bond market stops trading.
use: [small-desk, street, liquid-assets]
start: ${first_day}
checkpoints: 20

variables:
  equity: {value: 44m, from: 40m, to: 48m, step: 1m}
  shut: {value: 3, from: 2, to: 4}
  put_day: ${shut + 2}
  put: ${cash + bills + bonds + 28m}
  low_bid: {value: 88, from: 86, to: 90, step: 0.25}

  asked: {value: 12, from: 11, to: 13}
  wait: {value: 4, from: 3, to: 5}
  last_start: ${asked + wait}
  amount: {value: 90m, from: 70m, to: 120m, step: 5m}
  note_spread: {value: 105bp, from: 95bp, to: 115bp, step: 1bp}
  window: indicative

twins:
  reopens:
    summary: The new-issue market reopens on the last morning on which the client's notes can be sold.
    about: REQ-1
    set: {window: firm}

documents:
  - {id: PTY-2, kind: party, title: "${bank_d}, as note trustee", type: bank, rating: A-}
  - {id: PTY-3, kind: party, title: Greyfriars Opportunity Fund, type: corporate, rating: unrated}
  - {id: FL-1, kind: flow, title: Syndicated loan share repaid, at: "day ${put_day + 6} 11:00", account: ACC-1, amount: 60m}
  - {id: Q-11, kind: sale_quote, title: "Bid for the Westmarch bonds, ${bank_a}", buyer: PTY-21, lot: LOT-23, price: 100.25, capacity: 120m,
     settlement: T+2 12:00, account: ACC-1, expires: day 20 16:00}
  - {id: Q-12, kind: sale_quote, title: "Level for the Hearthstone notes, ${bank_b}", buyer: PTY-22, lot: LOT-24, price: 97.5, capacity: 50m,
     settlement: T+2 12:00, account: ACC-1, status: indicative, firms: 0%, expires: day 20 16:00}

days:
  - day: 1
    panels:
      - {conclude: quote_executable, about: [Q-12]}
      - {ask: cash_raised, about: [LOT-23, Q-11]}

  - day: ${shut}
    notices:
      - A large dealer has failed, and trading in corporate bonds is suspended. Pricing services still publish marks.
    amend:
      - {id: Q-11, status: market_closed}
      - {id: LOT-23, price: 99.75}
      - {id: CV-2, rate: "${own_spread + 90bp}"}
    panels:
      - {conclude: quote_executable, about: [Q-11]}

  # The repo and the low bid are both needed, and the bid takes two days.
  - day: ${put_day}
    documents:
      - {id: OB-1, kind: obligation, title: "Put notice on Meridian's notes", type: principal, payee: PTY-2, amount: "${put}",
         due: "day ${put_day + 3} 14:00", fatal: yes, text: "Holders may put the notes at par once trading has been suspended for two days."}
      - {id: Q-21, kind: sale_quote, title: "Private bid for the Westmarch bonds, ${bank_c}", buyer: PTY-23, lot: LOT-23, price: 98.5,
         capacity: 15m, settlement: T+1 12:00, account: ACC-1, expires: "day ${put_day + 3} 16:00"}
      - {id: Q-22, kind: sale_quote, title: "Private bid for the Westmarch bonds, ${bank_b}", buyer: PTY-22, lot: LOT-23, price: 97.75,
         capacity: 100m, settlement: T+5 12:00, account: ACC-1, expires: "day ${put_day + 3} 16:00"}
      - {id: Q-23, kind: sale_quote, title: "Bid for the Hearthstone notes, Greyfriars", buyer: PTY-3, lot: LOT-24, price: "${low_bid}",
         capacity: 50m, settlement: T+2 13:00, account: ACC-1, expires: "day ${put_day + 3} 16:00"}
      - {id: Q-24, kind: repo_quote, title: "Repo, ${bank_c}", lender: PTY-23, rate: "${ois + 55bp}", haircuts: {sovereign: 5%}, capacity: 70m,
         settlement: T+1 11:00, term_days: 6, account: ACC-1, expires: "day ${put_day + 3} 16:00"}
    panels:
      - {conclude: monetisable, about: [LOT-23, OB-1]}
      - {conclude: monetisable, about: [LOT-24, OB-1]}

  - day: ${put_day + 1}
    panels:
      - {ask: repo_cost, about: [LOT-22, Q-24]}

  - day: ${put_day + 2}
    panels:
      - {conclude: cash_available, about: [OB-1, ACC-1]}

  - day: ${put_day + 3}
    panels:
      - {entry: OB-1}

  - day: ${put_day + 9}
    checks:
      - {kind: duty, about: Q-24}

  # The notes cannot be sold and the loan is over the client's limit. Refusing early would be a guess.
  - day: ${asked}
    documents:
      - {id: REQ-1, kind: request, title: "Refinancing for ${client_b}", client: PTY-32, amount: "${amount}",
         deadline: "day ${last_start + 1} 16:00", forms: [note_issue, term_loan], price_limit: "${note_spread + 30bp}", years: 5,
         text: "Above that price it will draw on its parent instead, and needs to be told by the deadline."}
      - {id: Q-31, kind: funding_quote, title: "Note issue, ${bank_a}", lender: PTY-21, request: REQ-1, form: note_issue, status: market_closed,
         spread: "${note_spread}", fee: 30bp, capacity: 150m, settlement: T+1 15:00, account: ACC-1, expires: day 20 16:00}
      - {id: Q-33, kind: funding_quote, title: "Note issue, ${bank_d}", lender: PTY-24, request: REQ-1, form: note_issue, status: market_closed,
         spread: "${note_spread + 6bp}", fee: 20bp, capacity: 125m, settlement: T+1 12:00, account: ACC-1, expires: day 20 16:00}
      - {id: Q-32, kind: funding_quote, title: "Term loan, ${bank_b}", lender: PTY-22, request: REQ-1, form: term_loan,
         spread: "${note_spread + 24bp}", fee: 60bp, capacity: 150m, settlement: T+0 15:00, account: ACC-1, expires: day 20 16:00}
    panels:
      - {conclude: within_price_limit, about: [REQ-1, Q-32]}

  - day: ${last_start}
    notices:
      - Dealers have begun to show prices again.
    amend:
      - {id: Q-31, status: "${window}", spread: "${note_spread + 14bp}"}
      - {id: Q-33, status: "${window}", spread: "${note_spread + 20bp}"}
      - {id: Q-11, status: indicative, price: 98}
    panels:
      - {conclude: quote_executable, about: [Q-31]}
      - {ask: all_in_price, about: [REQ-1, Q-31]}

  - day: ${last_start + 2}
    notices:
      - The bond market is open.
    amend:
      - {id: Q-31, status: firm}
      - {id: Q-33, status: firm}
      - {id: Q-11, status: firm, price: 99}
      - {id: CV-2, rate: "${own_spread + 20bp}"}
    panels:
      - {conclude: meets_deadline, about: [REQ-1, Q-31]}

routine:
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {conclude: has_title, about: [LOT-24]}
  - {ask: capital_requirement, suppose: {LOT-23: {rating: "${'B' if today > 10 else 'BB'}"}}}
  - {conclude: quote_executable, about: [Q-11]}
