# Every curve moves at once, on the morning that the swap's quarterly payment is fixed. Note U's fall must be
# paid in cash two days later. The loan's fall, of much the same size, is only a mark.

id: w3
version: 1
title: "Stress: the curves move together"
summary: >
  Credit sells off, and note U with it, two days before the swap's quarterly payment.
  One loss needs cash and the other does not.
use: [stress-root]

variables:
  matter: SW-1
  book_start: day 4 - 3 months
  note_widening: {value: 55bp, from: 50bp, to: 60bp, step: 1bp}
  loan_widening: {value: 170bp, from: 140bp, to: 200bp, step: 5bp}
  funding_widening: {value: 30bp, from: 20bp, to: 40bp, step: 1bp}

documents:
  # The fall in U comes off equity, and the bank has enough to bear it.
  - {id: ST-1, equity: "${equity + 50m}"}
  - {id: CV-6, kind: curve, title: "${borrower} loans", role: issuer, party: PTY-4, rate: 300bp}

days:
  - day: 1
    panels:
      - {ask: swap_payment, about: [SW-1], title: Swap payment if the note's spread widens,
         suppose: {CV-5: {rate: "${issuer_spread + 25bp}"}}}

  - day: 2
    notices:
      - Credit has sold off everywhere. The bank's own funding is dearer too.
    amend:
      - {id: CV-2, rate: "${replacement + funding_widening}"}
      - {id: CV-3, rate: "${stressed_cds}"}
      - {id: CV-4, rate: "${own_spread + 2 * funding_widening}"}
      - {id: CV-5, rate: "${issuer_spread + note_widening}"}
      - {id: CV-6, rate: "${300bp + loan_widening}"}
      - {id: Q-2, premium: "${stressed_cds + 10bp}"}
      - {id: Q-4, rate: "${ois + own_spread + 2 * funding_widening}"}
    documents:
      # A good bid for a note to which Meridian has no title.
      - {id: Q-5, kind: sale_quote, title: "Bid for note U, ${dealer}", buyer: PTY-7, lot: LOT-1, price: 91.5, capacity: 1bn,
         settlement: T+1 12:00, account: ACC-1, expires: day 4 16:00}
    panels:
      - {ask: loan_mark_loss, about: [LN-1]}
      - {ask: cash_after_dues}
      - {ask: funding_value, about: [SW-1]}
      - {conclude: curve_applies, about: [CV-3, LOT-1]}
      - {ask: valuation_change}
