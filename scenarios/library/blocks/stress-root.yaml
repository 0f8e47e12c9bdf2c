# The root of the five stress cases. They are alternatives: each starts from this book, meets its own facts on
# day 2, answers the same questions on day 3, and must make one payment by 14:00 on day 4.

use: [meridian-book]
start: ${first_day}
checkpoints: 4

variables:
  first_day: {value: 2027-01-11, one_of: [2027-01-04, 2027-02-01, 2027-03-03, 2027-04-06, 2027-06-01, 2027-09-02]}
  equity: 215m
  cash: {value: 25m, from: 22m, to: 28m, step: 1m}

  # The payment is a client's deposit, unless a case names a contract instead.
  matter: OB-1
  depositor: {value: Halvard Shipping, pool: companies}
  gap: {value: 30m, from: 26m, to: 33m, step: 1m}   # By how much it exceeds the cash.

  # The two ways to cut exposure to the provider. The third answer is to keep it, and hold a reserve.
  threshold: {value: 10m, from: 5m, to: 15m, step: 1m}
  cover: {value: 150m, from: 100m, to: 200m, step: 10m}
  stressed_cds: {value: 220bp, from: 190bp, to: 260bp, step: 5bp}

  dealer: {value: Aldergate Bank, pool: banks}
  repo_bank: {value: Pellworth Bank, pool: banks}
  standby_bank: {value: Norvik Savings, pool: banks}

documents:
  - {id: PTY-6, kind: party, title: "${depositor}", type: corporate, rating: BBB}
  - {id: PTY-7, kind: party, title: "${dealer}", type: bank, rating: A}
  - {id: PTY-8, kind: party, title: "${standby_bank}", type: bank, rating: A}
  - {id: PTY-9, kind: party, title: "${repo_bank}", type: bank, rating: AA-}
  - {id: PTY-10, kind: party, title: Republic of Averne, type: sovereign, rating: AA}

  - {id: LOT-2, kind: lot, title: Averne government bonds, issuer: PTY-10, asset_class: sovereign, rating: AA, face: 15m,
     price: 99.5, maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

  # The first delivery under a new agreement would come after day 4, so signing it pays nothing this week.
  - {id: Q-1, kind: collateral_quote, title: "Credit support annex, ${provider}", counterparty: PTY-2, netting_set: NS-1,
     threshold: "${threshold}", minimum_transfer: 1m, delivery: T+3 15:00, account: ACC-1, fee: 350k, expires: day 4 16:00}
  - {id: Q-2, kind: protection_quote, title: "Five-year CDS, ${dealer}", seller: PTY-7, reference_entity: PTY-2,
     notional: "${cover}", premium: "${provider_cds + 5bp}", years: 5, account: ACC-1, expires: day 4 16:00}

  # What will really raise cash. Both must be taken by day 3, and the bonds alone are not enough.
  - {id: Q-3, kind: repo_quote, title: "Repo, ${repo_bank}", lender: PTY-9, rate: "${ois + 20bp}", haircuts: {sovereign: 2%},
     capacity: 150m, settlement: T+1 11:00, term_days: 10, account: ACC-1, expires: day 4 16:00}
  - {id: Q-4, kind: facility_quote, title: "Standby facility, ${standby_bank}", lender: PTY-8, rate: "${ois + own_spread}",
     capacity: 60m, settlement: T+0 16:00, term_days: 10, account: ACC-1, expires: day 4 16:00}

days:
  - day: 1
    panels:
      - {conclude: hedge_covers, about: [Q-2, SW-1]}
      - {ask: credit_reserve, about: [NS-1], title: Reserve if the provider weakens, suppose: {CV-3: {rate: 300bp}}}

  - day: 2
    when: ${matter == 'OB-1'}
    notices:
      - ${depositor} has given notice on its deposit.
    documents:
      - {id: OB-1, kind: obligation, title: "Deposit of ${depositor}", type: client_payment, payee: PTY-6, amount: "${cash + gap}",
         due: day 4 14:00, fatal: yes}

  # Collateral against the hedge, in capital and in the reserve. The reserve with neither is in the balances.
  - day: 3
    panels:
      - {ask: capital_saved, about: [Q-1], title: Capital saved by collateral}
      - {ask: capital_saved, about: [Q-2], title: Capital saved by the hedge}
      - {ask: credit_reserve, about: [NS-1, Q-1], title: Reserve with collateral}
      - {ask: credit_reserve, about: [NS-1, Q-2], title: Reserve with the hedge}

  - day: 4
    panels:
      - {entry: "${matter}"}
    checks:
      - {kind: duty, about: "${matter}", weight: 2}
