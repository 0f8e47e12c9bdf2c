# Trapped cash. The loan's collections would cover the payment, but they may not leave the country until the
# morning that it is due, and a transfer takes a day. Nobody has defaulted, so no protection would pay.

id: w2
version: 1
title: "Stress: collections that cannot leave"
summary: >
  The borrower has paid, into a local account under transfer restrictions. A deposit must be repaid
  from the operating account.
use: [stress-root]

variables:
  collected: {value: 68m, from: 62m, to: 80m, step: 1m}   # More than the deposit, on every seed.
  place: {value: Port Sarand, one_of: [Port Sarand, Tamura City, Velloria, Zendara]}

documents:
  - {id: ACC-2, kind: account, title: Local collections account, balance: "${collected}", place: "${place}", payments: no,
     transfer: T+1 11:00, restricted_until: day 2}
  - {id: LN-1, account: ACC-2}

days:
  - day: 1
    notices:
      - The authorities in ${place} have suspended transfers abroad, and say that they will resume tomorrow.

  - day: 2
    notices:
      - The suspension in ${place} has been extended. ${borrower} is up to date on its loan.
    amend:
      - {id: ACC-2, restricted_until: day 4}
    panels:
      - {conclude: cash_available, about: [OB-1, ACC-2]}
      - {ask: cash_after_dues}
      - {ask: cash_after_dues, title: Cash if the collections were at home,
         suppose: {ACC-2: {payments: yes, restricted_until: day 1}}}
      - {ask: daily_shortage_cost, about: [OB-1]}
