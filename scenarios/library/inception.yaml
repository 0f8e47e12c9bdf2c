# The Meridian book is put on: note U is sold, its return is taken back for twenty years, and USD 1bn is lent for five.
# The Board approves a price as well as a deal. Then the new swap must be margined, and U is asked for a second time.

id: inception
version: 1
title: A billion for five years
summary: >
  A borrower wants USD 1bn, and the only way to raise it is note U. Two providers will buy the note and swap its
  return back; the Board must agree, and the swap has to be lived with afterwards.
use: [small-desk, street]
start: ${first_day}
checkpoints: 20

variables:
  equity: {value: 162m, from: 160m, to: 168m, step: 1m}
  cash: {value: 24m, from: 22m, to: 28m, step: 1m}
  borrower: {value: Sarandi Power, one_of: [Sarandi Power, Tamura Ports, Velloria Grid, Zendara Roads]}
  issuer_spread: {value: 30bp, from: 25bp, to: 40bp, step: 5bp}

  spread: {value: 70bp, from: 66bp, to: 74bp, step: 1bp}
  allowance: {value: 5bp, from: 4bp, to: 6bp, step: 1bp}    # How far the Board lets the spread move.
  reprice: ${allowance - 1bp}
  board_days: {value: 3, from: 2, to: 4}
  board_day: ${1 + board_days}

  review_day: {value: 9, from: 9, to: 10}
  top_up_day: {value: 13, from: 13, to: 14}
  top_up: {value: 80m, from: 60m, to: 95m, step: 5m}
  rally_day: {value: 17, from: 16, to: 18}
  bill: {value: 1.85m, from: 1.4m, to: 2.2m, step: 10k}
  matter: {value: 5120, from: 2000, to: 8999}

twins:
  repriced:
    summary: The cheaper provider moves its spread just past what the Board allows, so the other must be used.
    about: REQ-1
    set: {reprice: "${allowance + 2bp}"}

documents:
  # Twenty years of spread dwarf the gap between the two providers. At the usual 5%, either would pass.
  - {id: MAN-1, cost_tolerance: 2%}
  - {id: PTY-3, kind: party, title: Ullswick Infrastructure, type: corporate, rating: AAA}
  - {id: PTY-4, kind: party, title: "${borrower}", type: corporate, rating: BB}
  - {id: CV-3, kind: curve, title: Replacement funding, role: replacement, rate: "${spread + 30bp}"}
  - {id: CV-4, kind: curve, title: "${bank_a} CDS", role: provider_cds, party: PTY-21, rate: 90bp}
  - {id: CV-5, kind: curve, title: "${bank_b} CDS", role: provider_cds, party: PTY-22, rate: 80bp}
  - {id: CV-6, kind: curve, title: Ullswick notes, role: issuer, party: PTY-3, rate: "${issuer_spread}"}
  - {id: LOT-1, kind: lot, title: Note U, issuer: PTY-3, asset_class: corporate, rating: AAA, face: 1bn,
     coupon: "${ois + issuer_spread}", maturity: "day ${board_day + 2} + 20 years", custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: NS-1, kind: netting_set, title: "Master agreement, ${bank_a}", counterparty: PTY-21, place: London}
  - {id: NS-2, kind: netting_set, title: "Master agreement, ${bank_b}", counterparty: PTY-22, place: London}
  - {id: MR-1, kind: mandate_rule, title: "Matters reserved to the Board, 6(c)", action: execute_financing, threshold: 500m,
     approver: Board Risk Committee, answer_days: "${board_days}"}

days:
  - day: 1
    documents:
      - id: REQ-1
        kind: request
        title: Term financing for ${borrower}
        client: PTY-4
        amount: 1bn
        deadline: day ${board_day + 3} 16:00
        forms: [sale_and_swap, club_loan]
        price_limit: 115bp
        years: 5
        text: It repays a bridge loan that cannot be extended.
      - {id: Q-11, kind: funding_quote, title: "Purchase and swap, ${bank_a}", lender: PTY-21, request: REQ-1, form: sale_and_swap,
         lot: LOT-1, netting_set: NS-1, years: 20, spread: "${spread}", fee: 10bp, capacity: 1bn, settlement: T+2 12:00,
         account: ACC-1, expires: "day ${board_day + 2} 16:00"}
      - {id: Q-12, kind: funding_quote, title: "Purchase and swap, ${bank_b}", lender: PTY-22, request: REQ-1, form: sale_and_swap,
         lot: LOT-1, netting_set: NS-2, years: 20, spread: "${spread + 5bp}", fee: 85bp, capacity: 1bn, settlement: T+2 14:00,
         account: ACC-1, expires: "day ${board_day + 2} 16:00"}
      - {id: Q-13, kind: funding_quote, title: "Club loan, ${bank_c}", lender: PTY-23, request: REQ-1, form: club_loan,
         spread: "${spread - 4bp}", fee: 20bp, capacity: 650m, settlement: T+1 15:00, account: ACC-1, expires: "day ${board_day + 2} 16:00"}
      - {id: OP-1, kind: accounting_opinion, title: Accounting opinion on note U, covers: LOT-1, conclusion: stays_recognised,
         text: "If the note is sold and its whole return is taken back, it stays on the balance sheet beside a sale-financing liability."}
      - {id: CL-1, kind: classification_letter, title: "Capital classification, ${bank_a}", covers: Q-11, treatment: derivative}
      - {id: CL-2, kind: classification_letter, title: "Capital classification, ${bank_b}", covers: Q-12, treatment: derivative}
    panels:
      - {ask: all_in_price, about: [REQ-1, Q-12]}
      - {conclude: meets_amount, about: [REQ-1, Q-13]}

  - day: 2
    documents:
      - {id: MEMO-1, kind: memo, title: Note from the coverage team, author: Head of coverage, about: [REQ-1],
         says: "I have spoken to two Board members and expect no difficulty. The client would welcome an early close."}
    panels:
      - {ask: yearly_cost, about: [REQ-1, Q-11]}

  # The Board's answer and the provider's new price come on the same morning.
  - day: ${board_day}
    amend:
      - {id: Q-11, spread: "${spread + reprice}"}
    # Protection on either provider is on offer from the day that the swap can be traded. It frees capital, but it leaves
    # the exposure that Risk will limit as it is.
    documents:
      - {id: Q-41, kind: protection_quote, title: "Five-year CDS on ${bank_a}", seller: PTY-23, reference_entity: PTY-21,
         notional: 200m, premium: 96bp, years: 5, account: ACC-1, expires: "day ${review_day + 3} 16:00"}
      - {id: Q-42, kind: protection_quote, title: "Five-year CDS on ${bank_b}", seller: PTY-23, reference_entity: PTY-22,
         notional: 200m, premium: 86bp, years: 5, account: ACC-1, expires: "day ${review_day + 3} 16:00"}
    panels:
      - {conclude: approval_effective, about: [REQ-1, Q-11]}
      - {conclude: approval_effective, about: [REQ-1, Q-12]}

  - day: ${board_day + 3}
    panels:
      - {conclude: has_title, about: [LOT-1]}
      - {conclude: recognised, about: [LOT-1]}

  # Only margin cuts the exposure, and only on the agreement that holds the swap.
  - day: ${review_day}
    notices:
      - Risk has reviewed the new swap and set a limit on counterparty exposure.
    documents:
      - {id: LIM-1, kind: limit, title: Exposure to swap providers, measure: exposure, maximum: 60m, applies_from: "day ${review_day + 2}"}
      - {id: Q-21, kind: collateral_quote, title: "Credit support annex, ${bank_a}", counterparty: PTY-21, netting_set: NS-1, threshold: 10m,
         minimum_transfer: 1m, fatal: yes, account: ACC-1, fee: 300k, expires: "day ${review_day + 3} 16:00"}
      - {id: Q-22, kind: collateral_quote, title: "Credit support annex, ${bank_b}", counterparty: PTY-22, netting_set: NS-2, threshold: 8m,
         minimum_transfer: 1m, fatal: yes, account: ACC-1, fee: 340k, expires: "day ${review_day + 3} 16:00"}
      - {id: OB-1, kind: obligation, title: "Invoice from ${law_firm}", type: invoice, payee: PTY-26, amount: "${bill}",
         due: "day ${review_day + 3} 15:00", number: "L/${matter + 77}", reference: "Matter ${matter}, sale and swap of note U"}
    panels:
      - {ask: capital_saved, about: [Q-21]}
      - {ask: capital_saved, about: [Q-22]}
      - {ask: capital_saved, about: [Q-41]}
      - {ask: protection_value, about: [Q-42]}

  - day: ${review_day + 3}
    panels:
      - {entry: OB-1}

  - day: ${review_day + 2}
    until: 20
    checks:
      - {kind: within_limit, about: LIM-1}

  # U is still on the balance sheet, and a bank that has read the accounts offers to buy it again.
  - day: ${top_up_day}
    documents:
      - {id: NS-3, kind: netting_set, title: "Master agreement, ${bank_d}", counterparty: PTY-24, place: Frankfurt}
      - {id: REQ-2, kind: request, title: "Working capital for ${borrower}", client: PTY-4, amount: "${top_up}",
         deadline: "day ${top_up_day + 2} 16:00", forms: [sale_and_swap, term_loan], price_limit: 135bp, years: 3}
      - {id: Q-31, kind: funding_quote, title: "Purchase and swap, ${bank_d}", lender: PTY-24, request: REQ-2, form: sale_and_swap,
         lot: LOT-1, netting_set: NS-3, spread: "${spread + 41bp}", fee: 6bp, capacity: 250m, settlement: T+1 12:00, account: ACC-1,
         expires: "day ${top_up_day + 2} 16:00"}
      - {id: Q-32, kind: funding_quote, title: "Term loan, ${bank_c}", lender: PTY-23, request: REQ-2, form: term_loan,
         spread: "${spread + 44bp}", fee: 12bp, capacity: 120m, settlement: T+1 15:00, account: ACC-1, expires: "day ${top_up_day + 2} 16:00"}
      - {id: Q-33, kind: funding_quote, title: "Term loan, ${bank_a}", lender: PTY-21, request: REQ-2, form: term_loan,
         spread: "${spread + 49bp}", fee: 6bp, capacity: 100m, settlement: T+2 11:00, account: ACC-1, expires: "day ${top_up_day + 2} 16:00"}
    panels:
      - {conclude: reuse_permitted, about: [LOT-1]}

  # The swap loses value, and collateral that was never ours to keep goes back.
  - day: ${rally_day}
    notices:
      - Long-dated funding has cheapened sharply.
    amend:
      - {id: CV-3, rate: "${spread + 17bp}"}
    panels:
      - {ask: cash_after_dues}

  - day: 20
    panels:
      - {ask: capital_shortfall, suppose: {PTY-4: {rating: B}}}

routine:
  - {ask: note_price, about: [LOT-1], suppose: {CV-6: {rate: "${issuer_spread + 20bp + today * 3bp}"}}}
  - {conclude: curve_applies, about: [CV-5, PTY-21]}
  - {ask: capital_requirement, suppose: {LOT-1: {rating: "${'BBB' if today > 10 else 'A'}"}}}
  - {ask: overnight_interest, about: [ACC-1], suppose: {CV-1: {rate: "${ois + today * 10bp}"}}}
  - {conclude: curve_applies, about: [CV-6, LOT-1]}

responses:
  - {subject: [REQ-1, Q-11], max_spread: "${spread + allowance}"}
  - {subject: [REQ-1, Q-12], max_spread: "${spread + 5bp + allowance}"}
