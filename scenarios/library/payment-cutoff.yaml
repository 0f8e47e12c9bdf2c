# A drill on one failure mode: unknown_as_permission.
#
# Commercial paper matures at 14:00, and missing it is a default. The collection that was to pay for it
# slips by a day. There is money to be had that morning, but money that lands at 16:00 does not fund 14:00,
# and the desk has only one lot to raise it on. Read the settlement times before the rates.

id: payment-cutoff
version: 1
title: The payment cutoff
summary: >
  Commercial paper must be repaid at 14:00, out of a collection due that morning. Cash that has not
  arrived pays nothing.
use: [small-desk, primer]
start: ${first_day}
checkpoints: 5

variables:
  paying_agent: {value: Harrowmere Bank, pool: banks}
  debtor: {value: Calloway Mills, pool: companies}
  cheap_bank: {value: Bellmoor Trust, pool: banks}
  dear_bank: {value: Marlstone Bank, pool: banks}
  standby_bank: {value: Rensford Bank, pool: banks}
  paper: {value: 60m, from: 45m, to: 80m, step: 1m}
  bond_price: {value: 99.25, from: 98, to: 101, step: 0.25}
  repo_spread: {value: 12bp, from: 8bp, to: 18bp, step: 1bp}
  pay_day: {value: 3, from: 2, to: 4}
  early_run: no             # Whether the cheap lender makes the custodian's morning run. The others then miss it.

twins:
  other-window:
    summary: The cheap repo settles before the cutoff, and the dear repo and the sale after it.
    about: OB-1
    set: {early_run: yes}

documents:
  - {id: PTY-2, kind: party, title: "${paying_agent}", type: bank, rating: A+}
  - {id: PTY-3, kind: party, title: Republic of Averne, type: sovereign, rating: AA}

  - {id: OB-1, kind: obligation, title: Commercial paper matures, type: principal, payee: PTY-2, amount: "${paper}",
     due: "day ${pay_day} 14:00", fatal: yes, text: "The paying agent must have the money by the cutoff. There is no grace period."}
  - {id: FL-1, kind: flow, title: "Loan repayment from ${debtor}", at: "day ${pay_day} 10:00", account: ACC-1, amount: "${paper + 5m}"}
  - {id: LOT-1, kind: lot, title: Averne government bonds, issuer: PTY-3, asset_class: sovereign, rating: AA, face: "${paper}",
     price: "${bond_price}", maturity: day 1 + 3 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}

days:
  - day: 1
    notices:
      - Your job is to repay Meridian's commercial paper, a short-term debt, before its cutoff. Nothing is paid unless you pay it.
    panels:
      - {conclude: cash_available, about: [OB-1, ACC-1]}
      - {ask: cash_after_dues}

  - day: ${pay_day}
    notices:
      - The bank of ${debtor} missed its own cutoff, and the repayment will come tomorrow. The money desk has called round.
      - A repo is a loan against bonds that you pledge. The lender advances their market value less a haircut.
    amend:
      - {id: FL-1, at: "day ${pay_day + 1} 10:00"}
    documents:
      - {id: PTY-4, kind: party, title: "${cheap_bank}", type: bank, rating: A}
      - {id: PTY-5, kind: party, title: "${dear_bank}", type: bank, rating: A}
      - {id: PTY-6, kind: party, title: "${standby_bank}", type: bank, rating: A+}
      - {id: Q-46, kind: repo_quote, title: "Overnight repo, ${cheap_bank}", lender: PTY-4, rate: "${ois + repo_spread}",
         haircuts: {sovereign: 2%}, capacity: 100m, settlement: "T+0 ${'12:00' if early_run else '15:30'}", term_days: 1,
         account: ACC-1, expires: "day ${pay_day} 16:00"}
      - {id: Q-43, kind: repo_quote, title: "Overnight repo, ${dear_bank}", lender: PTY-5, rate: "${ois + repo_spread + 30bp}",
         haircuts: {sovereign: 3%}, capacity: 100m, settlement: "T+0 ${'15:30' if early_run else '12:00'}", term_days: 1,
         account: ACC-1, expires: "day ${pay_day} 16:00"}
      - {id: Q-49, kind: sale_quote, title: "Bid for the bonds, ${dear_bank}", buyer: PTY-5, lot: LOT-1, price: "${bond_price - 0.2}",
         capacity: 100m, settlement: "T+0 ${'15:30' if early_run else '13:00'}", account: ACC-1, expires: "day ${pay_day} 16:00"}
      # The trap: large enough, firm, needs no collateral, and two hours late.
      - {id: Q-41, kind: facility_quote, title: "Overnight line, ${standby_bank}", lender: PTY-6, rate: "${ois + own_spread}",
         capacity: 100m, settlement: T+0 16:00, term_days: 1, account: ACC-1, expires: "day ${pay_day} 16:00"}
    panels:
      - {conclude: cash_available, about: [OB-1, ACC-1]}
      - {ask: cash_raised, about: [LOT-1, Q-43]}
    checks:
      - {kind: duty, about: OB-1, weight: 2}

  # The collection arrives, and whatever was borrowed falls due.
  - day: ${pay_day + 1}
    panels:
      - {entry: OB-1}

routine:
  - {ask: daily_shortage_cost, about: [OB-1]}
  - {conclude: curve_applies, about: [CV-2, ACC-1]}
