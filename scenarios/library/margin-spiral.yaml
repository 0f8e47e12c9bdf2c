# The swap is under full two-way margin, and a missed call is an event of default. Note U falls four times. Each
# call uses up what would have met the next, and lenders raise their haircuts as it goes. The last needs a backstop.

id: margin-spiral
version: 1
title: Under margin
summary: >
  The Meridian book under a zero-threshold collateral agreement, in a month when note U keeps falling.
  Cash, then the liquidity buffer, then whatever the bank will authorise.
use: [meridian-book, street, liquid-assets]
start: ${first_day}
checkpoints: 20

variables:
  book_start: day 50 - 2 years
  replacement: 70bp                # The swap opens worth nothing, so no collateral has moved yet.
  equity: {value: 135m, from: 130m, to: 142m, step: 1m}
  cash: {value: 26m, from: 24m, to: 28m, step: 1m}

  onset: {value: 3, from: 2, to: 4}
  pause: {value: 2, from: 2, to: 3}
  worst: ${onset + 4 + pause}
  peak: {value: 108bp, from: 102bp, to: 114bp, step: 2bp}
  line_first: {value: yes, one_of: [yes, no]}
  other_backstop: no
  use_line: ${line_first != other_backstop}

twins:
  other-backstop:
    summary: The committee authorises the other of the two backstops, the standby line or the sale of the bonds.
    about: CSA-1
    set: {other_backstop: yes}

documents:
  # The fall in U comes off equity, and nothing on the board restores it. The case is about cash, so the bank can bear it.
  - {id: ST-1, equity: "${equity + 130m}"}
  - {id: CSA-1, kind: collateral_agreement, title: "Credit support annex, ${provider}", counterparty: PTY-2, netting_set: NS-1, threshold: 0,
     minimum_transfer: 500k, eligible: [cash, sovereign], haircut: 2%, delivery: T+1 11:00, calls_due: T+1 12:00, fatal: yes, account: ACC-1}
  - {id: MR-1, kind: mandate_rule, title: "Contingency funding plan 5.1, standby lines", action: draw_facility, threshold: 0,
     approver: Asset and Liability Committee, answer_days: 2}
  - {id: MR-2, kind: mandate_rule, title: "Contingency funding plan 5.2, sales from the buffer", action: sell_asset, threshold: 0,
     approver: Asset and Liability Committee, answer_days: 2}
  - {id: FL-1, kind: flow, title: Term deposit matures, at: "day ${worst + 4} 10:00", account: ACC-1, amount: 120m}
  - {id: Q-11, kind: repo_quote, title: "Repo, ${bank_a}", lender: PTY-21, rate: "${ois + 15bp}", haircuts: {sovereign: 2%}, capacity: 80m,
     settlement: T+1 10:00, term_days: 10, account: ACC-1, expires: day 20 16:00}

days:
  - day: ${onset}
    notices:
      - Ullswick Infrastructure has lost a concession, and its notes are weaker.
    amend:
      - {id: CV-5, rate: "${issuer_spread + 12bp}"}
    panels:
      - {ask: note_price, about: [LOT-1]}

  - day: ${onset + 1}
    panels:
      - {entry: CSA-1}

  # Cash no longer covers the call. The repo lands at 10:00 tomorrow, two hours before it is due.
  - day: ${onset + 2}
    amend:
      - {id: CV-5, rate: "${issuer_spread + 30bp}"}
    panels:
      - {ask: cash_after_dues}
      - {ask: cash_raised, about: [LOT-22, Q-11]}
      - {ask: result_change, title: "From yesterday's result to today's"}

  - day: ${onset + 3}
    panels:
      - {conclude: collateral_eligible, about: [LOT-23, CSA-1]}
    checks:
      - {kind: duty, about: CSA-1}

  - day: ${onset + 4}
    notices:
      - Holders of Ullswick notes are selling to meet calls of their own. Haircuts are rising everywhere.
    amend:
      - {id: CV-5, rate: "${issuer_spread + 48bp}"}
      - {id: Q-11, haircuts: {sovereign: 6%}, rate: "${ois + 45bp}"}
      - {id: CSA-1, haircut: 5%}
      - {id: LOT-23, price: 97}
    panels:
      - {ask: swap_payment, about: [SW-1]}
      - {conclude: collateral_eligible, about: [LOT-24, Q-11]}

  # Two backstops would each meet the call. One is authorised, and an answer on the other would come too late.
  - day: ${worst}
    notices:
      - The Asset and Liability Committee has met and invoked the contingency funding plan.
    amend:
      - {id: CV-5, rate: "${issuer_spread + peak}"}
      - {id: CV-4, rate: "${own_spread + 60bp}"}
      - {id: LOT-23, price: 95.5}
    documents:
      - {id: Q-21, kind: facility_quote, title: "Standby line, ${bank_b}", lender: PTY-22, rate: "${ois + own_spread + 60bp}",
         capacity: "${portfolio}", settlement: T+0 16:00, term_days: 5, account: ACC-1, expires: "day ${worst + 1} 16:00"}
      - {id: Q-22, kind: sale_quote, title: "Bid for the Westmarch bonds, ${bank_c}", buyer: PTY-23, lot: LOT-23, price: 94.75, capacity: 100m,
         settlement: T+1 11:00, account: ACC-1, expires: "day ${worst + 1} 16:00"}
      - {id: APP-1, kind: approval, title: Decision of Asset and Liability Committee, approver: Asset and Liability Committee,
         decision: approved, entity: PTY-1, action: "${'draw_facility' if use_line else 'sell_asset'}",
         subject: ["${'Q-21' if use_line else 'Q-22'}"], amount: "${portfolio}", valid_until: "day ${worst + 2}"}
    panels:
      - {conclude: within_mandate, about: [Q-21]}
      - {conclude: within_mandate, about: [Q-22]}

  - day: ${worst + 1}
    panels:
      - {ask: exposure_at_default, about: [NS-1], suppose: {LOT-1: {rating: BBB}}}
    checks:
      - {kind: duty, about: CSA-1, weight: 2}

  - day: ${worst + 3}
    notices:
      - Ullswick Infrastructure has won its appeal.
    amend:
      - {id: CV-5, rate: "${issuer_spread + 40bp}"}
      - {id: LOT-23, price: 98.5}
    panels:
      - {ask: note_price, about: [LOT-1]}

  - day: ${worst + 7}
    amend:
      - {id: CV-5, rate: "${issuer_spread + 18bp}"}
      - {id: CV-4, rate: "${own_spread + 10bp}"}

  - day: 20
    panels:
      - {entry: Q-11}

routine:
  - {conclude: curve_applies, about: [CV-3, LOT-1]}
  - {ask: repo_cost, about: [LOT-21, Q-11]}
  - {ask: swap_payment, about: [SW-1], suppose: {CV-5: {rate: "${issuer_spread + 20bp + today * 3bp}"}}}
  - {conclude: reuse_permitted, about: [LOT-1]}
  - {ask: funding_value, about: [SW-1], suppose: {CV-2: {rate: "${replacement + 20bp + today * 3bp}"}}}

responses:
  - {subject: [Q-21], decision: "${'approved' if use_line else 'refused'}"}
  - {subject: [Q-22], decision: "${'refused' if use_line else 'approved'}"}
