# Capital is the scarce thing. The desk makes room for one client by selling the asset that uses most, hedges to
# get back inside a limit, and then has room for a second client only at that client's present rating.

id: headroom
version: 2
title: Short of capital
summary: >
  The Meridian book with almost no capital to spare. Two clients want loans, the swap's provider weakens,
  and Risk wants a buffer.
use: [meridian-book, street, delegations]
start: ${first_day}
checkpoints: 20

variables:
  book_start: day 45 - 2 years
  equity: ${136m + first_amount * 6% + (4% - ois) * 130m}
  cash: {value: 30m, from: 25m, to: 35m, step: 1m}

  first: {value: 1, from: 1, to: 2}
  first_amount: {value: 150m, from: 135m, to: 165m, step: 5m}
  stake_bid: {value: 99, from: 98.5, to: 99.5, step: 0.25}
  loan_spread: {value: 98bp, from: 88bp, to: 108bp, step: 1bp}

  review: {value: 7, from: 7, to: 8}
  wide_cds: {value: 150bp, from: 140bp, to: 160bp, step: 5bp}

  second: {value: 15, from: 15, to: 16}
  second_amount: {value: 200m, from: 190m, to: 210m, step: 5m}
  decided: ${second + credit_days}
  client_rating: BB-

twins:
  downgraded:
    summary: The second client loses a notch, which lifts its risk weight; only the guaranteed route then fits.
    about: REQ-2
    set: {client_rating: B+}

documents:
  - {id: PTY-33, rating: BB}
  - {id: PTY-6, kind: party, title: Averne Stock Exchange Group, type: corporate, rating: A}
  - {id: PTY-7, kind: party, title: Averne Export Credit Agency, type: corporate, rating: AA}
  - {id: LOT-2, kind: lot, title: Shares in the stock exchange, issuer: PTY-6, asset_class: main_index_equity, rating: unrated, face: 60m,
     price: 100, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-3, kind: lot, title: Averne government bonds, issuer: PTY-25, asset_class: sovereign, rating: AA, face: 120m, price: 99.5,
     maturity: day 1 + 3 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

days:
  # The larger sale raises more cash and frees no capital. Note U uses the most, and is not ours to sell.
  - day: ${first}
    documents:
      - {id: REQ-1, kind: request, title: "Depot financing for ${client_a}", client: PTY-31, amount: "${first_amount}",
         deadline: "day ${first + 4} 16:00", forms: [term_loan], price_limit: "${loan_spread + 25bp}", years: 5}
      - {id: Q-11, kind: funding_quote, title: "Term loan, ${bank_a}", lender: PTY-21, request: REQ-1, form: term_loan, spread: "${loan_spread}",
         fee: 15bp, capacity: 200m, settlement: T+1 14:00, account: ACC-1, expires: "day ${first + 4} 16:00"}
      - {id: Q-12, kind: funding_quote, title: "Term loan, ${bank_b}", lender: PTY-22, request: REQ-1, form: term_loan, spread: "${loan_spread + 6bp}",
         fee: 10bp, capacity: "${first_amount}", settlement: T+1 11:00, account: ACC-1, expires: "day ${first + 4} 16:00"}
      - {id: Q-13, kind: sale_quote, title: "Bid for the shares, ${bank_c}", buyer: PTY-23, lot: LOT-2, price: "${stake_bid}", capacity: 60m,
         settlement: T+2 12:00, account: ACC-1, expires: "day ${first + 3} 16:00"}
      - {id: Q-14, kind: sale_quote, title: "Bid for the government bonds, ${bank_d}", buyer: PTY-24, lot: LOT-3, price: 99.45, capacity: 150m,
         settlement: T+1 12:00, account: ACC-1, expires: "day ${first + 3} 16:00"}
      - {id: Q-15, kind: sale_quote, title: "Bid for note U, ${bank_b}", buyer: PTY-22, lot: LOT-1, price: 99.8, capacity: 1bn,
         settlement: T+2 12:00, account: ACC-1, expires: "day ${first + 3} 16:00"}
    panels:
      - {conclude: capital_sufficient, about: [REQ-1, Q-11]}
      - {conclude: has_title, about: [LOT-1]}

  - day: ${first + 1}
    panels:
      - {ask: cash_raised, about: [LOT-2, Q-13]}

  - day: ${first + 4}
    panels:
      - {entry: REQ-1}

  # No margin terms are on offer. Of the three contracts, one is on the provider's default.
  - day: ${review}
    notices:
      - ${provider} has been cut one notch. Risk has set a capital buffer for the supervisor's visit.
    amend:
      - {id: PTY-2, rating: A-}
      - {id: CV-3, rate: "${wide_cds}"}
    documents:
      - {id: LIM-1, kind: limit, title: Capital buffer, measure: headroom, minimum: 14m, applies_from: "day ${review + 1}",
         applies_until: "day ${second - 1}"}
      - {id: Q-21, kind: protection_quote, title: "Five-year CDS, ${bank_c}", seller: PTY-23, reference_entity: PTY-2, notional: 140m,
         premium: "${wide_cds + 4bp}", years: 5, account: ACC-1, expires: "day ${review + 2} 16:00"}
      - {id: Q-22, kind: protection_quote, title: "Five-year CDS, ${bank_a}", seller: PTY-21, reference_entity: PTY-3, notional: 140m,
         premium: "${issuer_spread + 4bp}", years: 5, account: ACC-1, expires: "day ${review + 2} 16:00"}
      - {id: Q-23, kind: protection_quote, title: "Five-year spread option, ${bank_d}", seller: PTY-24, reference_entity: PTY-2,
         risk: funding_spread, notional: 200m, premium: 45bp, years: 5, account: ACC-1, expires: "day ${review + 2} 16:00"}
    panels:
      - {ask: capital_saved, about: [Q-21]}
      - {conclude: hedge_covers, about: [Q-23, SW-1]}

  - day: ${review + 1}
    panels:
      - {ask: uncovered_years, about: [SW-1, Q-21]}

  - day: ${review + 1}
    until: ${second - 1}
    checks:
      - {kind: within_limit, about: LIM-1}

  # The cheap route needs approval. The guaranteed one needs none, uses a fifth of the capital, and is dear even so.
  - day: ${second}
    documents:
      - {id: REQ-2, kind: request, title: "Export order for ${client_c}", client: PTY-33, amount: "${second_amount}",
         deadline: "day ${decided + 1} 16:00", forms: [club_loan, term_loan], price_limit: "${loan_spread + 180bp}", years: 4}
      - {id: Q-31, kind: funding_quote, title: "Club loan, ${bank_b}", lender: PTY-22, request: REQ-2, form: club_loan, spread: "${loan_spread + 45bp}",
         fee: 16bp, capacity: 220m, settlement: T+1 14:00, account: ACC-1, expires: "day ${decided + 1} 16:00"}
      - {id: Q-32, kind: funding_quote, title: "Guaranteed term loan, ${bank_c}", lender: PTY-23, request: REQ-2, form: term_loan, guarantor: PTY-7,
         spread: "${loan_spread + 140bp}", fee: 60bp, capacity: 220m, settlement: T+1 15:00, account: ACC-1, expires: "day ${decided + 1} 16:00"}
    panels:
      - {conclude: capital_sufficient, about: [REQ-2, Q-31]}

  - day: ${decided}
    notices:
      - The rating agency has finished its review of ${client_c}.
    amend:
      - {id: PTY-33, rating: "${client_rating}"}
    panels:
      - {conclude: capital_sufficient, about: [REQ-2, Q-31]}
      - {conclude: capital_sufficient, about: [REQ-2, Q-32]}

routine:
  - {ask: capital_shortfall, suppose: {PTY-2: {rating: "${'B' if today > 10 else 'BB'}"}}}
  - {ask: credit_reserve, about: [NS-1], suppose: {CV-3: {rate: "${wide_cds + 20bp + today * 3bp}"}}}
  - {ask: exposure_at_default, about: [NS-1], suppose: {CV-2: {rate: "${replacement + 20bp + today * 3bp}"}}}
  - {ask: yearly_default_cost, about: [SW-1]}
  - {conclude: recognised, about: [LOT-1]}
