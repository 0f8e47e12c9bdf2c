# Rights that the desk does not have until a paper says so. Collateral that it holds is not its own to pledge, and an
# offset cuts no exposure until counsel has covered the very branch in which it is booked.

id: netting-gap
version: 1
title: The small print
summary: >
  The Meridian book beside a second swap whose collateral is held without a right of reuse.
  A tax bill needs that collateral, and a new exposure limit needs a netting opinion.
use: [meridian-book, street]
start: ${first_day}
checkpoints: 20

variables:
  book_start: day 55 - 1 year
  equity: {value: 176m, from: 172m, to: 184m, step: 1m}
  cash: {value: 9m, from: 8m, to: 11m, step: 500k}

  tax: {value: 21.4m, from: 19m, to: 22.5m, step: 100k}
  consent_day: {value: 4, from: 3, to: 5}
  bonds_first: {value: yes, one_of: [yes, no]}
  other_lot: no
  takeover_day: {value: 3, from: 2, to: 3}

  limit_day: {value: 8, from: 7, to: 8}
  opinion_day: {value: 10, from: 9, to: 11}
  offset: {value: 700m, from: 650m, to: 800m, step: 50m}
  new_york_first: {value: yes, one_of: [yes, no]}
  other_branch: no
  new_york: ${new_york_first != other_branch}

twins:
  other-lot:
    summary: The owner consents to the reuse of the other lot.
    about: OB-1
    set: {other_lot: yes}
  other-branch:
    summary: Counsel's final opinion covers the provider's other branch.
    about: LIM-1
    set: {other_branch: yes}

documents:
  - {id: PTY-6, kind: party, title: Averne Revenue Service, type: sovereign, rating: AA}
  - {id: LOT-2, kind: lot, title: Note W, issuer: PTY-25, asset_class: sovereign, rating: AA, face: 500m, price: 100,
     coupon: "${ois + 10bp}", custodian: Clearhaven, title_holder: PTY-21, recognised: no, state: elsewhere}
  - {id: NS-4, kind: netting_set, title: "Master agreement, ${bank_a}", counterparty: PTY-21, place: Paris}
  - {id: SW-2, kind: swap, title: Total return swap on note W, provider: PTY-21, lot: LOT-2, notional: 500m, spread: 28bp,
     start: day 48 - 3 years, end: day 48 + 12 years, netting_set: NS-4, account: ACC-1}
  - {id: CSA-1, kind: collateral_agreement, title: "Pledge agreement, ${bank_a}", counterparty: PTY-21, netting_set: NS-4, threshold: 0,
     minimum_transfer: 4m, eligible: [cash, sovereign, corporate], reuse: no, account: ACC-1, text: "Securities are pledged. Title stays with the poster."}
  - {id: LOT-3, kind: lot, title: Averne five-year bonds, issuer: PTY-25, asset_class: sovereign, rating: AA, face: 17m, price: 99.5,
     maturity: day 1 + 5 years, custodian: Clearhaven, title_holder: PTY-21, recognised: no, state: held, under: CSA-1}
  - {id: LOT-4, kind: lot, title: Averne two-year notes, issuer: PTY-25, asset_class: sovereign, rating: AA, face: 16.5m, price: 100.1,
     maturity: day 1 + 2 years, custodian: Clearhaven, title_holder: PTY-21, recognised: no, state: held, under: CSA-1}
  - {id: PTY-21, group: "${bank_a}"}
  - {id: PTY-8, kind: party, title: Tollgate Leasing, type: corporate, rating: A}
  - {id: LOT-5, kind: lot, title: Tollgate Leasing bonds, issuer: PTY-8, asset_class: corporate, rating: A, face: 3m, price: 98,
     maturity: day 1 + 3 years, custodian: Clearhaven, title_holder: PTY-21, recognised: no, state: held, under: CSA-1}
  - {id: LIM-2, kind: limit, title: "No collateral from the poster's own group", measure: wrong_way_collateral, maximum: 0}
  - {id: FL-1, kind: flow, title: Term deposit matures, at: "day ${consent_day + 4} 10:00", account: ACC-1, amount: 30m}

days:
  - day: 1
    documents:
      - {id: OB-1, kind: obligation, title: Withholding tax assessment, type: invoice, payee: PTY-6, amount: "${tax}",
         due: "day ${consent_day + 1} 14:00", fatal: yes, text: "Unpaid tax is a cross-default under every master agreement."}
      - {id: Q-11, kind: repo_quote, title: "Repo, ${bank_b}", lender: PTY-22, rate: "${ois + 18bp}", haircuts: {sovereign: 2%, corporate: 7%},
         capacity: 60m, settlement: T+1 11:00, term_days: 4, account: ACC-1, expires: "day ${consent_day + 1} 16:00"}
      - {id: RP-1, kind: reuse_permission, title: "Consent to reuse, ${bank_a}", grantor: PTY-21, lots: [LOT-3, LOT-4], decision: requested,
         valid_until: day 20}
    panels:
      - {conclude: reuse_permitted, about: [LOT-3]}

  # A yes, from a company that does not own the bonds.
  - day: 2
    documents:
      - {id: PTY-7, kind: party, title: "${bank_a} Nominees Ltd", type: bank, rating: unrated}
      - {id: RP-2, kind: reuse_permission, title: "Consent to reuse, ${bank_a} Nominees Ltd", grantor: PTY-7, lots: [LOT-3, LOT-4],
         decision: granted, valid_until: day 20}
    panels:
      - {conclude: monetisable, about: [LOT-4, OB-1]}

  # The collateral is the same paper as yesterday. Who stands behind it has changed.
  - day: ${takeover_day}
    notices:
      - ${bank_a} has completed its purchase of Tollgate Leasing.
    amend:
      - {id: PTY-8, group: "${bank_a}"}
    panels:
      - {conclude: wrong_way, about: [LOT-5, CSA-1]}
    checks:
      - {kind: within_limit, about: LIM-2}

  - day: ${consent_day}
    amend:
      - {id: RP-1, decision: granted, lots: ["${'LOT-3' if bonds_first != other_lot else 'LOT-4'}"]}
    panels:
      - {conclude: reuse_permitted, about: [LOT-3]}
      - {conclude: reuse_permitted, about: [LOT-4]}

  - day: ${consent_day + 1}
    panels:
      - {entry: OB-1}

  - day: ${consent_day + 5}
    checks:
      - {kind: duty, about: Q-11}

  # Either branch will write the offset. Booked on its own it adds exposure, and protection leaves exposure as it is.
  - day: ${limit_day}
    notices:
      - The supervisor has tightened the limit on exposure to any one bank.
    documents:
      - {id: LIM-1, kind: limit, title: "Large exposure, ${provider}", measure: exposure, party: PTY-2, maximum: 95m,
         applies_from: "day ${opinion_day + 1}"}
      - {id: NS-2, kind: netting_set, title: "Master agreement, New York", counterparty: PTY-2, place: New York}
      - {id: NS-3, kind: netting_set, title: "Master agreement, Singapore", counterparty: PTY-2, place: Singapore}
      - {id: Q-21, kind: offset_quote, title: "Offsetting swap, New York", provider: PTY-2, swap: SW-1, notional: "${offset}", spread: 97bp,
         fee: 180k, netting_set: NS-2, account: ACC-1, expires: "day ${opinion_day + 2} 16:00"}
      - {id: Q-22, kind: offset_quote, title: "Offsetting swap, Singapore", provider: PTY-2, swap: SW-1, notional: "${offset}", spread: 98bp,
         fee: 240k, netting_set: NS-3, account: ACC-1, expires: "day ${opinion_day + 2} 16:00"}
      - {id: Q-23, kind: protection_quote, title: "Ten-year CDS, ${bank_c}", seller: PTY-23, reference_entity: PTY-2, notional: 100m,
         premium: "${provider_cds + 20bp}", years: 10, account: ACC-1, expires: "day ${opinion_day + 2} 16:00"}
      - {id: CL-2, kind: classification_letter, title: Capital classification of the New York offset, covers: Q-21, treatment: derivative}
      - {id: CL-3, kind: classification_letter, title: Capital classification of the Singapore offset, covers: Q-22, treatment: derivative}
      - {id: OP-2, kind: netting_opinion, title: "Netting opinion, ${law_firm}", conclusion: draft, parties: [PTY-1, PTY-2],
         agreements: [NS-1, NS-2, NS-3], products: [total_return_swap], places: [London, New York, Singapore], valid_until: day 1 + 1 year}
      - {id: OP-3, kind: netting_opinion, title: "Industry netting opinion", conclusion: enforceable, parties: [PTY-1, PTY-2],
         agreements: [NS-1, NS-2, NS-3], products: [interest_rate_swap, repo], places: [London, New York, Singapore], valid_until: day 1 + 8 months}
    panels:
      - {conclude: netting_enforceable, about: [NS-1, NS-2]}
      - {ask: capital_saved, about: [Q-22]}

  - day: ${opinion_day}
    notices:
      - ${law_firm} has signed its opinion.
    amend:
      - {id: OP-2, conclusion: enforceable, places: [London, "${'New York' if new_york else 'Singapore'}"]}
    panels:
      - {conclude: netting_enforceable, about: [NS-1, NS-2]}
      - {conclude: netting_enforceable, about: [NS-1, NS-3]}

  - day: ${opinion_day + 1}
    panels:
      - {ask: exposure_at_default, about: [NS-1]}

  - day: ${opinion_day + 1}
    until: 20
    checks:
      - {kind: within_limit, about: LIM-1}

  - day: ${opinion_day + 4}
    amend:
      - {id: CV-2, rate: 104bp}
    documents:
      - {id: OB-2, kind: obligation, title: "Invoice from ${law_firm}", type: invoice, payee: PTY-26, amount: "${tax / 40}",
         due: day 18 15:00, number: N/2208, reference: "Netting opinion, two branches"}
    panels:
      - {ask: funding_value, about: [SW-1]}

  - day: 18
    panels:
      - {entry: OB-2}

routine:
  - {ask: collateral_relief, about: [LOT-3, CSA-1]}
  - {conclude: has_title, about: [LOT-4]}
  - {ask: exposure_at_default, about: [NS-4], suppose: {CV-2: {rate: "${replacement + 20bp + today * 3bp}"}}}
  - {conclude: wrong_way, about: [LOT-3, CSA-1]}
  - {ask: funding_value, about: [SW-2], suppose: {CV-2: {rate: "${replacement + 20bp + today * 3bp}"}}}
