id: lindhaven
use: [small-desk]
start: '2027-01-11'
checkpoints: 5
routine:
- {ask: cash_after_dues}
variables: {equity: 5bn, cash: 10m}
documents:
- {id: PTY-2, kind: party, title: Halvard Shipping, type: corporate, rating: BBB}
- {id: PTY-3, kind: party, title: Norvik Savings, type: bank, rating: A}
- {id: PTY-4, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
- {id: DEP-1, kind: deposit, depositor: PTY-2, class: corporate, balance: 150m}
- {id: LOT-1, kind: lot, issuer: PTY-2, asset_class: corporate, rating: AA, face: 200m, price: '100', custodian: Clearhaven,
  title_holder: PTY-1, recognised: 'yes', maturity: day 1 + 4 years, level: other}
- {id: LOT-2, kind: lot, issuer: PTY-4, asset_class: sovereign, rating: AA, face: 30m, price: '100', custodian: Clearhaven,
  title_holder: PTY-1, recognised: 'yes', maturity: day 1 + 4 years, held_at: fair_value}
- id: Q-1
  kind: central_bank_quote
  lender: PTY-4
  term_days: 30
  account: ACC-1
  expires: day 9 16:00
  rate: 6%
  haircuts: {sovereign: 5%, corporate: 20%}
  capacity: 1bn
  settlement: T+0 11:00
  lodging_days: 2
  lodging_fee: 1bp
- id: Q-2
  kind: repo_quote
  lender: PTY-3
  term_days: 30
  account: ACC-1
  expires: day 9 16:00
  rate: 4.2%
  haircuts: {sovereign: 2%}
  capacity: 1bn
  settlement: T+0 11:00
  parts: 'yes'
- id: CV-8
  kind: curve
  role: wholesale
  tenors: {overnight: 10bp, 1w: 30bp, 1m: 80bp, 3m: 120bp}
- {id: Q-3, kind: wholesale_quote, account: ACC-1, expires: 'day 9 16:00', lender: PTY-3, curve: CV-8, capacity: 8m, settlement: 'T+0
    11:00'}
- {id: Q-4, kind: sale_quote, buyer: PTY-3, account: ACC-1, expires: 'day 9 16:00', lot: LOT-2, price: '99.99', capacity: 20m,
  settlement: 'T+0 11:00', parts: 'yes', step: 5m, falls: '0.2'}
- {id: OB-1, kind: obligation, type: withdrawal, under: DEP-1, payee: PTY-2, amount: 35m, due: 'day 1 14:00'}
- {id: LIM-1, kind: limit, measure: lcr, floor: 100%, applies_from: day 3}
risks:
- id: RISK-1
  title: A run
  odds: 30%
  day: 4
  happens: 'yes'
  then:
    documents:
    - {id: OB-9, kind: obligation, type: withdrawal, under: DEP-1, payee: PTY-2, amount: 90m, due: 'day 4 14:00', fatal: 'yes'}
stresses:
- id: STR-1
  title: The run
  risks: [RISK-1]
bank: Lindhaven Bank
currency: EUR
