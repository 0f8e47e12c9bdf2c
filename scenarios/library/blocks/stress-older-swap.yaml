# What the two w1 cases add to the root: an older swap under margin, worth about USD 19m, and a provider that
# is downgraded on day 2. The cases differ in what stands behind that swap.

use: [stress-root]

documents:
  - {id: LOT-3, kind: lot, title: Note V, issuer: PTY-10, asset_class: sovereign, rating: AA, face: 500m, price: 100,
     coupon: "${ois + 45bp}", maturity: day 35 + 12 years, custodian: Clearhaven, title_holder: PTY-2, recognised: no,
     state: elsewhere}
  - {id: NS-2, kind: netting_set, title: Older master agreement, counterparty: PTY-2, place: Zurich}
  - {id: SW-2, kind: swap, title: Total return swap on note V, provider: PTY-2, lot: LOT-3, notional: 500m, spread: 60bp,
     start: day 35 - 3 years, end: day 35 - 3 years + 15 years, netting_set: NS-2, account: ACC-1}
  - {id: CSA-1, kind: collateral_agreement, title: Older credit support annex, counterparty: PTY-2, netting_set: NS-2,
     threshold: 0, minimum_transfer: 2m, eligible: [cash, sovereign, corporate], reuse: yes, delivery: T+3 15:00, account: ACC-1}
  - {id: Q-3, haircuts: {sovereign: 2%, corporate: 8%}}

days:
  - day: 2
    notices:
      - ${provider} has been downgraded, and is in talks with its regulator.
    amend:
      - {id: PTY-2, rating: BBB-}
      - {id: CV-3, rate: "${stressed_cds}"}
      - {id: Q-2, premium: "${stressed_cds + 10bp}"}
