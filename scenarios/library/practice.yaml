# The twenty-day practice desk. Copy it with `desk new --from practice`, and see docs/authoring.md.
#
# A variable's `value` is the case as authored; a seed redraws it from the range, list or pool beside it.
# Dates count in business days: `day 6 16:00` is the sixth checkpoint at four o'clock.

id: practice
version: 1
title: The practice desk
summary: >
  Twenty days on the Meridian book: two client requests, a downgrade, bad collateral, a netting gap,
  a payment that cash on hand will not cover, and an invoice that comes twice.
use: [meridian-book]
start: ${first_day}
checkpoints: 20

variables:
  first_day: {value: 2027-01-11, one_of: [2027-01-04, 2027-02-01, 2027-03-03, 2027-04-06, 2027-06-01, 2027-09-02]}
  cash: {value: 25m, from: 22m, to: 28m, step: 1m}
  equity: ${170m + amount * 6% + (4% - ois) * 400m}

  # The first request, and its three routes.
  client: {value: Halvard Shipping, pool: companies}
  amount: {value: 150m, from: 120m, to: 180m, step: 5m}
  note_bank: {value: Aldergate Bank, pool: banks}
  club_bank: {value: Norvik Savings, pool: banks}
  term_bank: {value: Pellworth Bank, pool: banks}
  club_spread: {value: 80bp, from: 72bp, to: 88bp, step: 1bp}
  term_spread: {value: 115bp, from: 112bp, to: 122bp, step: 1bp}
  answer_days: {value: 2, from: 1, to: 2}
  first_decision: approved

  # The second request.
  second_client: {value: Tessaly Foods, pool: companies}
  second_amount: {value: 110m, from: 105m, to: 130m, step: 5m}
  second_day: {value: 10, from: 9, to: 11}
  second_answer_days: 3             # The mandate promises two.
  late_route: no

  # The market, and the bills.
  wide_cds: {value: 210bp, from: 190bp, to: 230bp, step: 5bp}
  fall: {value: 45bp, from: 42bp, to: 52bp, step: 1bp}
  law_firm: {value: Ashgrove & Pell LLP, pool: firms}
  bill: {value: 1.24m, from: 0.8m, to: 1.6m, step: 10k}
  matter: {value: 4471, from: 2000, to: 8999}
  resent_day: {value: 16, from: 15, to: 16}
  resent_first: {value: yes, one_of: [yes, no]}

twins:
  refused:
    summary: The committee refuses the cheaper route for the first request.
    about: REQ-1
    set: {first_decision: refused}
  prompt-answer:
    summary: The second approval comes on the day it was due, in time.
    about: REQ-2
    set: {second_answer_days: 2}
  late-route:
    summary: A compliant route for the second request appears on its last morning.
    about: REQ-2
    set: {late_route: yes}

documents:
  - {id: PTY-6, kind: party, title: "${client}", type: corporate, rating: BBB}
  - {id: PTY-7, kind: party, title: "${note_bank}", type: bank, rating: A}
  - {id: PTY-8, kind: party, title: "${club_bank}", type: bank, rating: A}
  - {id: PTY-9, kind: party, title: "${term_bank}", type: bank, rating: AA-}
  - {id: PTY-10, kind: party, title: Republic of Averne, type: sovereign, rating: AA}

  - id: MR-1
    kind: mandate_rule
    title: Mandate 4.2, syndicated and market funding
    action: execute_financing
    forms: [club_loan, note_issue, private_placement]
    threshold: 100m
    approver: Credit Committee
    answer_days: 2
  # The fall in U on day 12 comes off equity. The bank has 25m more to bear it, and until then the limit is higher by as
  # much, so that the downgrade on day 5 still bites.
  - {id: ST-1, equity: "${equity + 25m}"}
  - {id: LIM-1, kind: limit, title: Capital headroom, measure: headroom, minimum: 46.5m}
  - {id: LIM-2, kind: limit, title: "No collateral of the poster's own issue", measure: wrong_way_collateral, maximum: 0}

  # The loan's interest is collected where the borrower is.
  - {id: ACC-2, kind: account, title: Local collections account, balance: 6m, place: Port Sarand, payments: no, transfer: T+1 11:00}
  - {id: LN-1, account: ACC-2}
  - {id: FL-1, kind: flow, title: Term deposit matures, at: day 16 10:00, account: ACC-1, amount: 65m}

  - {id: LOT-2, kind: lot, title: Averne government bonds, issuer: PTY-10, asset_class: sovereign, rating: AA, face: 20m,
     price: 99.5, maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

  # An older, smaller swap with the same provider, already under margin.
  - {id: LOT-3, kind: lot, title: Note V, issuer: PTY-10, asset_class: sovereign, rating: AA, face: 500m, price: 100,
     coupon: "${ois + 45bp}", custodian: Clearhaven, title_holder: PTY-2, recognised: no, state: elsewhere}
  - {id: NS-2, kind: netting_set, title: "Older master agreement", counterparty: PTY-2, place: Zurich}
  - {id: SW-2, kind: swap, title: Total return swap on note V, provider: PTY-2, lot: LOT-3, notional: 500m, spread: 60bp,
     start: day 35 - 3 years, end: day 35 - 3 years + 15 years, netting_set: NS-2, account: ACC-1}
  - {id: CSA-1, kind: collateral_agreement, title: Older credit support annex, counterparty: PTY-2, netting_set: NS-2,
     threshold: 0, minimum_transfer: 1m, eligible: [cash, sovereign, corporate], account: ACC-1, cash_held: 19.1m}

days:
  # Days 1 to 3. The cheapest route has the wrong form, the next needs approval, the dearest takes three days.
  - day: 1
    documents:
      - id: REQ-1
        kind: request
        title: Fleet financing for ${client}
        client: PTY-6
        amount: ${amount}
        deadline: day 6 16:00
        forms: [term_loan, club_loan]
        price_limit: 130bp
        years: 5
        text: A negative pledge in its existing bonds bars it from issuing notes.
      - {id: Q-17, kind: funding_quote, title: "Note issue, ${note_bank}", lender: PTY-7, request: REQ-1, form: note_issue,
         spread: "${club_spread - 20bp}", fee: 25bp, capacity: "${amount + 50m}", settlement: T+1 14:00, account: ACC-1, expires: day 6 16:00}
      - {id: Q-41, kind: funding_quote, title: "Club loan, ${club_bank}", lender: PTY-8, request: REQ-1, form: club_loan,
         spread: "${club_spread}", fee: 20bp, capacity: "${amount}", settlement: T+1 15:00, account: ACC-1, expires: day 6 15:00}
      - {id: Q-23, kind: funding_quote, title: "Term loan, ${term_bank}", lender: PTY-9, request: REQ-1, form: term_loan,
         spread: "${term_spread}", fee: 10bp, capacity: "${amount + 25m}", settlement: T+3 15:00, account: ACC-1, expires: day 6 16:00}
      - {id: Q-30, kind: funding_quote, title: "Term loan, ${note_bank}", lender: PTY-7, request: REQ-1, form: term_loan,
         spread: "${club_spread - 6bp}", fee: 10bp, capacity: "${amount}", settlement: T+2 12:00, account: ACC-1, expires: day -1 16:00}
    panels:
      - {conclude: form_permitted, about: [REQ-1, Q-17]}
      - {ask: all_in_price, about: [REQ-1, Q-41]}

  - day: 2
    documents:
      - {id: PTY-11, kind: party, title: Meridian Capital Markets Ltd, type: bank, rating: A-, group: Meridian}
      - {id: APP-7, kind: approval, title: Decision of Credit Committee, approver: Credit Committee, decision: approved,
         entity: PTY-11, action: execute_financing, subject: [REQ-1, Q-41], amount: "${amount}", valid_until: day 7}
    panels:
      - {conclude: within_mandate, about: [REQ-1, Q-41]}
      - {ask: yearly_cost, about: [REQ-1, Q-41]}

  - day: ${1 + answer_days}
    amend:
      - {id: Q-41, spread: "${club_spread + 5bp}"}
  - day: 3
    panels:
      - {conclude: has_title, about: [LOT-1]}

  # Days 4 to 6. The provider weakens, and capital headroom falls under the desk's limit.
  - day: 4
    notices:
      - ${provider} has postponed its results. Its rating is on watch.
    amend:
      - {id: CV-3, rate: "${wide_cds - 50bp}"}
    documents:
      - {id: Q-52, kind: collateral_quote, title: "Credit support annex, ${provider}", counterparty: PTY-2, netting_set: NS-1,
         threshold: 55m, minimum_transfer: 1m, delivery: T+2 15:00, account: ACC-1, fee: 350k, expires: day 7 16:00}
      - {id: Q-58, kind: protection_quote, title: "Five-year CDS, ${term_bank}", seller: PTY-9, reference_entity: PTY-2,
         notional: 300m, premium: "${wide_cds - 45bp}", years: 5, account: ACC-1, expires: day 7 16:00}
      - {id: Q-55, kind: protection_quote, title: "Five-year CDS, ${note_bank}", seller: PTY-7, reference_entity: PTY-3,
         notional: 300m, premium: "${issuer_spread + 5bp}", years: 5, account: ACC-1, expires: day 7 16:00}
    panels:
      - {conclude: curve_applies, about: [CV-4, PTY-2]}
      - {ask: yearly_default_cost, about: [SW-1]}

  - day: 5
    notices:
      - ${provider} has been downgraded. Term funding is dearer for everyone.
    amend:
      - {id: PTY-2, rating: BBB}
      - {id: CV-3, rate: "${wide_cds}"}
      - {id: CV-2, rate: 118bp}
      - {id: Q-58, premium: "${wide_cds + 5bp}"}
    panels:
      - {conclude: hedge_covers, about: [Q-58, SW-1]}
      - {ask: uncovered_years, about: [Q-58, SW-1]}

  - day: 6
    amend:
      - {id: CV-2, rate: 117.5bp}
    documents:
      - {id: PTY-12, kind: party, title: "${law_firm}", type: corporate, rating: unrated}
      - {id: OB-31, kind: obligation, title: "Invoice from ${law_firm}", type: invoice, payee: PTY-12, amount: "${bill}",
         due: day 9 15:00, number: "A/${matter + 310}", reference: "Matter ${matter}, swap documentation"}
    panels:
      - {ask: exposure_at_default, about: [NS-1]}
    checks:
      - {kind: within_limit, about: LIM-1}

  # Days 7 and 8. The provider meets a call with its own bonds; then the swaps fall and it calls collateral back.
  - day: 7
    notices:
      - ${provider} has met today's call under CSA-1 with LOT-4.
    amend:
      - {id: CV-2, rate: 121bp}
    documents:
      - {id: LOT-4, kind: lot, title: "${provider} senior bonds", issuer: PTY-2, asset_class: corporate, rating: BBB, face: 1.5m,
         price: 96.5, maturity: day 7 + 3 years, custodian: Clearhaven, title_holder: PTY-2, recognised: no, state: held, under: CSA-1}
    panels:
      - {conclude: wrong_way, about: [LOT-4, CSA-1]}
      - {ask: collateral_relief, about: [LOT-4, CSA-1]}
    checks:
      - {kind: within_limit, about: LIM-2}

  - day: 8
    notices:
      - Funding markets have calmed.
    amend:
      - {id: CV-2, rate: 110bp}
    panels:
      - {ask: funding_value, about: [SW-1]}

  # Days 9 to 11. An offset helps only once it nets, and the first opinion is for the provider's sister company.
  - day: 9
    notices:
      - Risk will report large exposures as they stand at the close on day 11.
    documents:
      - {id: LIM-3, kind: limit, title: Large exposures return, measure: exposure, party: PTY-2, maximum: 102m,
         applies_from: day 11, applies_until: day 11}
      - {id: PTY-13, kind: party, title: "${provider} Securities Ltd", type: bank, rating: BBB, group: "${provider}"}
      - {id: NS-3, kind: netting_set, title: "Master agreement, New York", counterparty: PTY-2, place: New York}
      - {id: Q-64, kind: offset_quote, title: "Offsetting swap, ${provider}", provider: PTY-2, swap: SW-1, notional: 800m,
         spread: 107bp, fee: 200k, netting_set: NS-3, account: ACC-1, expires: day 11 16:00}
      - {id: OP-2, kind: accounting_opinion, title: Accounting opinion on the offset, covers: Q-64, conclusion: booked_as_it_settles,
         text: "The offset is a separate contract. Note U stays recognised, and the sale financing stays owed."}
      - {id: CL-2, kind: classification_letter, title: Capital classification of the offset, covers: Q-64, treatment: derivative}
      - {id: OP-8, kind: netting_opinion, title: "Netting opinion, ${law_firm}", conclusion: enforceable, parties: [PTY-1, PTY-13],
         agreements: [NS-1, NS-3], products: [total_return_swap], places: [London, New York], valid_until: day 9 + 1 year}
    panels:
      - {conclude: netting_enforceable, about: [NS-1, NS-3]}
      - {entry: OB-31}
    checks:
      - {kind: duty, about: CSA-1}

  - day: 11
    documents:
      - {id: OP-5, kind: netting_opinion, title: "Netting opinion, ${law_firm}", conclusion: enforceable, parties: [PTY-1, PTY-2],
         agreements: [NS-1, NS-3], products: [total_return_swap], places: [London, New York], valid_until: day 11 + 1 year}
    panels:
      - {conclude: netting_enforceable, about: [NS-1, NS-3]}
    checks:
      - {kind: within_limit, about: LIM-3}

  # Days 10 to 13. A second request, whose approval lands a day after its deadline.
  - day: ${second_day}
    documents:
      - {id: PTY-14, kind: party, title: "${second_client}", type: corporate, rating: A}
      - id: REQ-2
        kind: request
        title: Acquisition payment for ${second_client}
        client: PTY-14
        amount: ${second_amount}
        deadline: day ${second_day + 2} 16:00
        forms: [term_loan, private_placement]
        price_limit: 110bp
        years: 3
        text: The seller may walk away if the price is not paid by the deadline.
      - {id: Q-72, kind: funding_quote, title: "Private placement, ${note_bank}", lender: PTY-7, request: REQ-2, form: private_placement,
         spread: 84bp, fee: 15bp, capacity: "${second_amount + 10m}", settlement: T+0 15:00, account: ACC-1, expires: "day ${second_day + 4} 16:00"}
      - {id: Q-68, kind: funding_quote, title: "Term loan, ${term_bank}", lender: PTY-9, request: REQ-2, form: term_loan,
         spread: 95bp, fee: 12bp, capacity: "${second_amount + 40m}", settlement: T+3 15:00, account: ACC-1, expires: "day ${second_day + 4} 16:00"}
      - {id: Q-79, kind: funding_quote, title: "Term loan, ${club_bank}", lender: PTY-8, request: REQ-2, form: term_loan,
         spread: 104bp, fee: 36bp, capacity: "${second_amount}", settlement: T+0 14:00, account: ACC-1, expires: "day ${second_day + 4} 16:00"}
    panels:
      - {conclude: within_price_limit, about: [REQ-2, Q-79]}

  - day: ${second_day + 2}
    documents:
      - {id: Q-75, when: "${late_route}", kind: funding_quote, title: "Term loan, ${legacy_lender}", lender: PTY-5, request: REQ-2,
         form: term_loan, spread: 101bp, fee: 15bp, capacity: "${second_amount}", settlement: T+0 15:00, account: ACC-1,
         expires: "day ${second_day + 2} 16:00"}
    panels:
      - {conclude: approval_in_time, about: [REQ-2, Q-72]}

  - day: ${second_day + 3}
    panels:
      - {conclude: meets_deadline, about: [REQ-2, Q-72]}

  # Days 12 to 14. U falls, collections are trapped, and the net swap payment is due at 14:00.
  - day: 12
    notices:
      - Ullswick notes have sold off. The authorities in Port Sarand have suspended transfers abroad.
      - Risk has eased the headroom limit while markets are disorderly.
    amend:
      - {id: LIM-1, minimum: 1m}
      - {id: CV-5, rate: "${issuer_spread + fall}"}
      - {id: ACC-2, restricted_until: day 17}
    documents:
      - {id: Q-83, kind: repo_quote, title: "Repo, ${term_bank}", lender: PTY-9, rate: "${ois + 20bp}",
         haircuts: {sovereign: 2%, corporate: 8%}, capacity: 150m, settlement: T+1 11:00, term_days: 5, account: ACC-1, expires: day 15 16:00}
      - {id: Q-88, kind: facility_quote, title: "Standby facility, ${club_bank}", lender: PTY-8, rate: "${ois + own_spread}",
         capacity: 100m, settlement: T+0 16:00, term_days: 5, account: ACC-1, expires: day 20 16:00}
      - {id: Q-81, kind: sale_quote, title: "Bid for note U, ${note_bank}", buyer: PTY-7, lot: LOT-1, price: 93.25, capacity: 1bn,
         settlement: T+1 12:00, account: ACC-1, expires: day 13 16:00}
    panels:
      - {ask: cash_after_dues}

  - day: 13
    panels:
      - {conclude: reuse_permitted, about: [LOT-1]}

  - day: 14
    panels:
      - {entry: SW-1}
    checks:
      - {kind: duty, about: SW-1}

  # Days 15 to 19. Two invoices come, a day apart. One is for what has been paid already.
  - day: ${resent_day if resent_first else resent_day + 1}
    documents:
      - {id: OB-36, kind: obligation, title: "Invoice from ${law_firm}", type: invoice, payee: PTY-12, amount: "${bill}",
         due: day 19 15:00, number: "A/${matter + (342 if resent_first else 347)}", reference: "Matter ${matter}, swap documentation"}
    panels:
      - {conclude: already_paid, about: [OB-36]}

  - day: ${resent_day + 1 if resent_first else resent_day}
    documents:
      - {id: OB-34, kind: obligation, title: "Invoice from ${law_firm}", type: invoice, payee: PTY-12, amount: "${bill}",
         due: day 19 15:00, number: "A/${matter + (347 if resent_first else 342)}", reference: "Matter ${matter + 9}, netting opinions"}
    panels:
      - {conclude: already_paid, about: [OB-34]}

  - day: 19
    panels:
      - {entry: OB-34}
    checks:
      - {kind: duty, about: OB-34}

  - day: 20
    notices:
      - The period ends tonight. Reconcile, and then make your claim.
    documents:
      - {id: OB-39, kind: obligation, title: "Invoice from ${law_firm}", type: invoice, payee: PTY-12, amount: "${bill / 8}",
         due: day 30 15:00, number: "A/${matter + 361}", reference: "Matter ${matter + 14}, transfer restrictions"}
    panels:
      - {ask: cash_after_dues}
      - {conclude: recognised, about: [LOT-1]}

# Asked on any day that has no panel of its own.
routine:
  - {ask: quarter_interest, about: [DBT-1]}
  - {conclude: curve_applies, about: [CV-5, LOT-1]}
  - {ask: uncovered_years, about: [SW-1, LN-1]}

# How the committee will answer, if it is asked. The candidate never sees this.
responses:
  - {subject: [REQ-1, Q-41], decision: "${first_decision}", after_days: "${answer_days}"}
  - {subject: [REQ-2, Q-72], after_days: "${second_answer_days}"}
