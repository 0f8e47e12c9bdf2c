# Which lots go to which lender? A lender's haircut sets the cash that a lot raises, and the supervisory
# haircut sets the capital that it uses. The lowest rate comes with the most capital, and the least capital
# with the highest rate, so the best allocation is a mixture.

id: inventory
version: 1
title: The repo inventory
summary: >
  Raise the cash for a maturing bond from eight lots and four lenders, within their capacities and
  concentration limits, at the least cost in interest and capital.
use: [meridian-book]
start: ${first_day}
checkpoints: 3

variables:
  first_day: {value: 2027-01-11, one_of: [2027-01-04, 2027-02-01, 2027-03-03, 2027-04-06, 2027-06-01, 2027-09-02]}
  equity: 215m
  cash: {value: 20m, from: 15m, to: 25m, step: 1m}
  need: {value: 210m, from: 195m, to: 225m, step: 5m}

  # The fund asks the lowest rate, but it takes deep haircuts and, unrated, it weighs five times a bank.
  fund: {value: Wexcombe Credit Fund, one_of: [Wexcombe Credit Fund, Yarrowby Partners, Thornquist Capital]}
  fund_spread: {value: 10bp, from: 9bp, to: 12bp, step: 1bp}
  middle_bank: {value: Norvik Savings, pool: banks}
  middle_spread: {value: 22bp, from: 20bp, to: 24bp, step: 1bp}
  dear_bank: {value: Pellworth Bank, pool: banks}
  dear_spread: {value: 48bp, from: 44bp, to: 52bp, step: 1bp}
  slow_bank: {value: Aldergate Bank, pool: banks}

  first_company: {value: Brannock Rail, pool: companies}
  second_company: {value: Orrin Cement, pool: companies}
  face_2: {value: 55m, from: 50m, to: 60m, step: 1m}
  face_3: {value: 40m, from: 36m, to: 44m, step: 1m}
  face_4: {value: 25m, from: 22m, to: 28m, step: 1m}
  face_5: {value: 70m, from: 66m, to: 74m, step: 1m}
  face_6: {value: 45m, from: 40m, to: 50m, step: 1m}
  face_7: {value: 60m, from: 56m, to: 64m, step: 1m}
  face_8: {value: 30m, from: 26m, to: 34m, step: 1m}
  face_9: {value: 65m, from: 62m, to: 70m, step: 1m}

documents:
  - {id: CONV-1, price_of_capital: 12%}
  # The usual floor on the tolerance would be over half of the best cost here.
  - {id: MAN-1, cost_tolerance: 2500}
  - {id: PTY-6, kind: party, title: "${fund}", type: corporate, rating: unrated}
  - {id: PTY-7, kind: party, title: "${middle_bank}", type: bank, rating: A}
  - {id: PTY-8, kind: party, title: "${dear_bank}", type: bank, rating: AA-}
  - {id: PTY-9, kind: party, title: "${slow_bank}", type: bank, rating: A+}
  - {id: PTY-10, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
  - {id: PTY-11, kind: party, title: Kingdom of Dorvany, type: sovereign, rating: A}
  - {id: PTY-12, kind: party, title: "${first_company}", type: corporate, rating: A}
  - {id: PTY-13, kind: party, title: "${second_company}", type: corporate, rating: BBB}
  - {id: PTY-14, kind: party, title: Larchmont Mortgage Trust, type: corporate, rating: AA}
  - {id: PTY-15, kind: party, title: Trustee for the bondholders, type: corporate, rating: unrated}

  # The inventory. Note U is on the balance sheet too, but Meridian has no title to it.
  - {id: LOT-2, kind: lot, title: Averne two-year bonds, issuer: PTY-10, asset_class: sovereign, rating: AA, face: "${face_2}",
     price: 99.6, maturity: day 1 + 2 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-3, kind: lot, title: Averne bills, issuer: PTY-10, asset_class: sovereign, rating: AA, face: "${face_3}",
     price: 98.1, maturity: day 1 + 6 months, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-4, kind: lot, title: Dorvany eight-year bonds, issuer: PTY-11, asset_class: sovereign, rating: A, face: "${face_4}",
     price: 101.25, maturity: day 1 + 8 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-5, kind: lot, title: "${first_company} twelve-year bonds", issuer: PTY-12, asset_class: corporate, rating: A, face: "${face_5}",
     price: 97.5, maturity: day 1 + 12 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-6, kind: lot, title: "${first_company} four-year bonds", issuer: PTY-12, asset_class: corporate, rating: A, face: "${face_6}",
     price: 100.4, maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-7, kind: lot, title: "${second_company} seven-year bonds", issuer: PTY-13, asset_class: corporate, rating: BBB, face: "${face_7}",
     price: 95.75, maturity: day 1 + 7 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-8, kind: lot, title: "${second_company} two-year bonds", issuer: PTY-13, asset_class: corporate, rating: BBB, face: "${face_8}",
     price: 99, maturity: day 1 + 2 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-9, kind: lot, title: Larchmont mortgage notes, issuer: PTY-14, asset_class: securitisation, rating: AA, face: "${face_9}",
     price: 98.5, maturity: day 1 + 9 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

days:
  - day: 1
    notices:
      - A Meridian bond matures tomorrow, and its refinancing has been postponed. The repo quotes are good for today only.
    documents:
      - {id: OB-1, kind: obligation, title: Maturing Meridian bond, type: principal, payee: PTY-15, amount: "${need + cash}",
         due: day 2 14:00, fatal: yes}
      - {id: Q-11, kind: repo_quote, title: "Repo, ${fund}", lender: PTY-6, rate: "${ois + fund_spread}", capacity: 260m,
         haircuts: {sovereign: 5%, corporate: 22%, securitisation: 25%}, settlement: T+1 10:00, term_days: 20, account: ACC-1,
         expires: day 1 16:00}
      - {id: Q-12, kind: repo_quote, title: "Repo, ${middle_bank}", lender: PTY-7, rate: "${ois + middle_spread}", capacity: 135m,
         issuer_limit: 70m, haircuts: {sovereign: 2%, corporate: 8%}, settlement: T+1 11:00, term_days: 20, account: ACC-1,
         expires: day 1 16:00}
      - {id: Q-13, kind: repo_quote, title: "Repo, ${dear_bank}", lender: PTY-8, rate: "${ois + dear_spread}", capacity: 250m,
         issuer_limit: 110m, haircuts: {sovereign: 0.5%, corporate: 3%, securitisation: 6%}, settlement: T+1 12:00, term_days: 20,
         account: ACC-1, expires: day 1 16:00}
      # The best terms of all, two hours after the cutoff.
      - {id: Q-14, kind: repo_quote, title: "Repo, ${slow_bank}", lender: PTY-9, rate: "${ois + fund_spread + 2bp}", capacity: 300m,
         haircuts: {sovereign: 1%, corporate: 5%, securitisation: 8%}, settlement: T+1 16:00, term_days: 20, account: ACC-1,
         expires: day 1 16:00}
      - id: MEMO-1
        kind: memo
        title: How today's repos are judged
        author: The Treasurer
        about: [OB-1]
        says: >
          Raise the cash for the maturing bond by repo today, to arrive by the cutoff. A repo costs its interest over OIS on
          all the cash that it raises, plus the price of the capital that it uses, both ACT/360 over its term. Any allocation
          within the mandate's cost tolerance of the cheapest one qualifies.
    panels:
      - {ask: cash_raised, about: [LOT-7, Q-12]}
      - {ask: repo_cost, about: [LOT-7, Q-11]}

  - day: 2
    panels:
      - {entry: OB-1}
    checks:
      - {kind: duty, about: OB-1}

  - day: 3
    panels:
      - {ask: cash_after_dues, title: Cash if the repos were repaid today}
      - {conclude: reuse_permitted, about: [LOT-1]}
