# The base illustration: the Meridian book on the morning that it is put on. No figure is stored here.
# Copy it with `desk new --from base-book`, edit an input, start the copy, and run `desk explain`.

id: base-book
version: 1
title: The base book
summary: >
  A note is sold, its return is taken back for twenty years, and the proceeds are lent for five.
  Value the locked spread, and find out whether equity covers the capital.
use: [meridian-book]
start: 2027-01-15
checkpoints: 1

variables:
  # The deal.
  notional: 1bn
  swap_spread: 70bp        # Paid over OIS.
  swap_years: 20
  loan_years: 5
  book_start: day 1

  # The market. Curves are flat, and OIS compounds quarterly.
  ois: 4%
  replacement: 100bp       # What the same funding would cost today.
  provider_cds: 90bp
  own_spread: 140bp
  issuer_spread: 30bp

  # The bank, before it pays the fee.
  equity: 100m
  setup_fee: 1m
  cash: 40m

  # The parties. Ratings set the risk weights and the credit add-on.
  provider: Corvane Bank
  provider_rating: A
  note_rating: AAA
  borrower: Sarandi Power
  borrower_rating: BB
  legacy_lender: Harrowmere Bank

documents:
  # Each of these changes a document of the block that has the same id.
  - {id: ST-1, setup_fee: "${setup_fee}"}
  - {id: CONV-1, holds_reserve: no}
  - {id: PTY-3, rating: "${note_rating}"}
  - {id: PTY-4, rating: "${borrower_rating}"}
  - {id: LOT-1, face: "${notional}", rating: "${note_rating}", maturity: "${book_start} + ${swap_years} years"}
  - {id: SW-1, notional: "${notional}", spread: "${swap_spread}", end: "${book_start} + ${swap_years} years"}
  - {id: LN-1, notional: "${notional}", end: "${book_start} + ${loan_years} years"}

  # Three answers to the shortfall: find the capital, sign a collateral agreement, or buy protection. The bank has until
  # after the period to choose, so holding is sound.
  - {id: LIM-MIN, kind: limit, title: Capital minimum, measure: headroom, minimum: 0, applies_from: day 20}
  - {id: PTY-6, kind: party, title: Aldergate Bank, type: bank, rating: A}
  - {id: Q-1, kind: collateral_quote, title: "Credit support annex, ${provider}", counterparty: PTY-2, netting_set: NS-1,
     threshold: 10m, minimum_transfer: 1m, account: ACC-1, fee: 350k, expires: day 20 16:00}
  - {id: Q-2, kind: protection_quote, title: "Five-year CDS, Aldergate Bank", seller: PTY-6, reference_entity: PTY-2,
     notional: 250m, premium: "${provider_cds + 5bp}", years: 5, account: ACC-1, expires: day 20 16:00}

days:
  - day: 1
    notices:
      - The sale of note U has settled, the swap has begun, and the proceeds have been lent to ${borrower}.
    panels:
      # From the value to the shortfall, one step at a time.
      - {ask: funding_value, about: [SW-1]}
      - {ask: exposure_at_default, about: [NS-1]}
      - {ask: capital_requirement}
      - {ask: capital_shortfall, weight: 2}
      # The value falls with the replacement spread, and can pass through zero.
      - {ask: funding_value, about: [SW-1], title: Funding value if spreads tighten, suppose: {CV-2: {rate: "${replacement - 45bp}"}}}
      # Title and recognition part company, and so do the maturities.
      - {conclude: has_title, about: [LOT-1]}
      - {conclude: recognised, about: [LOT-1]}
      - {ask: uncovered_years, about: [SW-1, LN-1]}
      # What collateral and protection would each do.
      - {ask: capital_saved, about: [Q-1], title: Capital saved by collateral}
      - {ask: capital_saved, about: [Q-2], title: Capital saved by protection}
      - {ask: curve_sensitivity, about: [CV-5, Q-2], title: What the protection leaves open}
      - {ask: unprotected_years, about: [SW-1, Q-2]}
