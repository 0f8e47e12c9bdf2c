# The stage for generated worlds: the Meridian book, a committee, and standing sources of cash that no news touches.
# The generator sets the first five variables from its dials.

use: [meridian-book]
family: open-desk
start: ${first_day}
holidays: [2027-03-26, 2027-03-29, 2027-05-31, 2027-07-05, 2027-09-06, 2027-11-25, 2027-12-24]

variables:
  last_day: 20
  cost_tolerance: 5%
  answers_a_day: 1
  equity: 200m
  cash: 5m
  first_day:
    value: 2027-01-11
    one_of: [2027-01-06, 2027-02-04, 2027-03-09, 2027-04-12, 2027-05-14, 2027-06-16, 2027-08-17, 2027-10-07]
  # The generator sets capital limits from what this book requires, so what moves that figure stays fixed.
  ois: 4%
  provider_cds: 90bp
  issuer_spread: 30bp
  book_start: day 0
  legacy_start: day 0 - 24 months
  standby_bank: {value: Norvik Savings, pool: banks}
  repo_bank: {value: Pellworth Bank, pool: banks}
  bills: {value: 22m, from: 18m, to: 26m, step: 1m}
  bonds: {value: 30m, from: 27m, to: 36m, step: 1m}

documents:
  - {id: MAN-1, cost_tolerance: "${cost_tolerance}"}
  - {id: PTY-6, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
  - {id: PTY-7, kind: party, title: "${standby_bank}", type: bank, rating: AA-}
  - {id: PTY-8, kind: party, title: "${repo_bank}", type: bank, rating: AA-}

  - id: MR-1
    kind: mandate_rule
    title: Mandate 4.2, club loans
    action: execute_financing
    forms: [club_loan]
    threshold: 30m
    approver: Credit Committee
    answer_days: 2
    answers_a_day: ${answers_a_day}

  - {id: ACC-2, kind: account, title: Local collections account, balance: 0, place: Port Sarand, payments: no, transfer: T+1 11:00}
  - id: ACC-3
    kind: account
    title: Syndicate settlement account
    balance: 0
    payments: no
    restricted_until: day ${last_day + 20}
    text: What the desk sells of an underwriting is held here for the syndicate desk.

  - {id: LOT-2, kind: lot, title: Averne treasury bills, issuer: PTY-6, asset_class: sovereign, rating: AA, face: "${bills}",
     price: 98.4, maturity: "day ${last_day} + 5 months", custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-3, kind: lot, title: Averne government bonds, issuer: PTY-6, asset_class: sovereign, rating: AA, face: "${bonds}",
     price: 99.25, maturity: "day ${last_day} + 6 years", custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

  - {id: Q-1, kind: facility_quote, title: "Standby facility, ${standby_bank}", lender: PTY-7, rate: "${ois + 400bp}",
     capacity: 2bn, settlement: T+0 10:00, term_days: 10, account: ACC-1, expires: "day ${last_day} 16:00"}
  - {id: Q-2, kind: repo_quote, title: "Repo, ${repo_bank}", lender: PTY-8, rate: "${ois + 45bp}", haircuts: {sovereign: 2%},
     capacity: 100m, settlement: T+1 11:00, term_days: 5, account: ACC-1, expires: "day ${last_day} 16:00"}
