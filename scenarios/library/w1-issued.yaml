# Wrong-way collateral that exists. The provider has posted its own bonds: they are in custody, they count under
# the agreement and may be reused, but they earn no capital relief, and in stress they raise nothing.

id: w1-issued
version: 1
title: "Stress: the provider's own bonds"
summary: >
  The collateral is a real security, issued by the party that posted it. A deposit must be repaid
  just as that party weakens.
use: [stress-older-swap]

variables:
  mark: {value: 97, from: 96, to: 98, step: 0.25}

documents:
  - {id: LOT-4, kind: lot, title: "${provider} senior bonds", issuer: PTY-2, asset_class: corporate, rating: "${provider_rating}",
     face: 20m, price: "${mark}", maturity: day 1 + 4 years, custodian: Clearhaven, title_holder: PTY-2, recognised: no,
     state: held, under: CSA-1}

days:
  - day: 1
    panels:
      - {conclude: wrong_way, about: [LOT-4, CSA-1]}

  # The mark does not move. The bid and the lender's haircut do.
  - day: 2
    amend:
      - {id: LOT-4, rating: BBB-}
      - {id: Q-3, haircuts: {sovereign: 2%, corporate: 100%}}
      # Nobody will pay for the bonds, so closing out their netting set would take twice as long.
      - {id: LOT-4, illiquid: yes}
    documents:
      - {id: Q-5, kind: sale_quote, title: "Stress bid, ${dealer}", buyer: PTY-7, lot: LOT-4, price: 0, capacity: 20m,
         settlement: T+1 12:00, account: ACC-1, expires: day 4 16:00}
    panels:
      - {conclude: issued, about: [LOT-4]}
      - {conclude: monetisable, about: [LOT-4, OB-1]}
      - {ask: collateral_relief, about: [LOT-4, CSA-1]}
      - {ask: collateral_relief, about: [LOT-4, CSA-1], title: Relief if another bank had issued them,
         suppose: {LOT-4: {issuer: PTY-5}}}
