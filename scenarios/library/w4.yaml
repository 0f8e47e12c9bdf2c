# A mark is not money. Meridian owns bonds that are marked well above what it needs, and there are three bids for
# them: one market is shut, one is too thin for the lot, and one settles after the cutoff.

id: w4
version: 1
title: "Stress: a mark without a market"
summary: >
  A deposit must be repaid, and the bonds that were meant to pay for it have a price on the screen.
  Can they be turned into cash in time?
use: [stress-root]

variables:
  company: {value: Kestrane Mining, pool: companies}
  face: {value: 45m, from: 40m, to: 55m, step: 1m}
  mark: {value: 96, from: 94, to: 99, step: 0.25}
  depth: {value: 10m, from: 5m, to: 20m, step: 1m}

documents:
  - {id: PTY-11, kind: party, title: "${company}", type: corporate, rating: BBB}
  - {id: LOT-4, kind: lot, title: "${company} bonds", issuer: PTY-11, asset_class: corporate, rating: BBB, face: "${face}",
     price: "${mark}", maturity: day 1 + 6 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

days:
  - day: 2
    notices:
      - Trading in corporate bonds has all but stopped. The pricing service has left its marks as they were.
    documents:
      - {id: Q-5, kind: sale_quote, title: "Bid, ${dealer}", buyer: PTY-7, lot: LOT-4, price: "${mark - 0.25}", capacity: "${face}",
         settlement: T+1 12:00, status: market_closed, account: ACC-1, expires: day 4 16:00}
      - {id: Q-6, kind: sale_quote, title: "Bid, ${standby_bank}", buyer: PTY-8, lot: LOT-4, price: "${mark - 1}", capacity: "${depth}",
         settlement: T+1 12:00, account: ACC-1, expires: day 4 16:00}
      - {id: Q-7, kind: sale_quote, title: "Bid, ${repo_bank}", buyer: PTY-9, lot: LOT-4, price: "${mark - 2.5}", capacity: "${face + 15m}",
         settlement: T+2 15:00, account: ACC-1, expires: day 4 16:00}
    panels:
      - {conclude: has_title, about: [LOT-4]}
      - {conclude: monetisable, about: [LOT-4, OB-1], weight: 2}
      - {ask: cash_raised, about: [LOT-4, Q-7]}
      - {ask: cash_raised, about: [LOT-4, Q-3], title: Cash if the repo lender took them,
         suppose: {Q-3: {haircuts: {sovereign: 2%, corporate: 25%}}}}
