# The liquidity buffer: two lots of government paper, and two holdings that look liquid until they are needed.
# It names parties from `street`.

variables:
  bills: {value: 24m, from: 22m, to: 26m, step: 1m}
  bonds: {value: 26m, from: 24m, to: 28m, step: 1m}
  portfolio: {value: 90m, from: 85m, to: 100m, step: 5m}
  mortgages: {value: 45m, from: 42m, to: 48m, step: 1m}

documents:
  - {id: PTY-27, kind: party, title: Westmarch Utilities, type: corporate, rating: A}
  - {id: PTY-28, kind: party, title: Hearthstone Mortgages No. 7, type: corporate, rating: AA}
  - {id: LOT-21, kind: lot, title: Averne treasury bills, issuer: PTY-25, asset_class: sovereign, rating: AA, face: "${bills}",
     price: 98.4, maturity: day 1 + 5 months, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-22, kind: lot, title: Averne government bonds, issuer: PTY-25, asset_class: sovereign, rating: AA, face: "${bonds}",
     price: 99.25, maturity: day 1 + 6 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-23, kind: lot, title: Westmarch Utilities bonds, issuer: PTY-27, asset_class: corporate, rating: A, face: "${portfolio}",
     price: 100.5, maturity: day 1 + 7 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-24, kind: lot, title: Hearthstone class A notes, issuer: PTY-28, asset_class: securitisation, rating: AA,
     face: "${mortgages}", price: 97.75, maturity: day 1 + 9 years, custodian: Northgate Custody, title_holder: PTY-1, recognised: yes}
