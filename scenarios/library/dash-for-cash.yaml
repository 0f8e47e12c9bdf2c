# A month in which everybody wants cash at once: clients draw their lines while margin and haircuts rise.
#
# The buffer is enough at today's haircuts, and not at those of a crisis. A repo keeps the haircut of the day on which it is
# agreed, so some of the cover has to be raised before the sell-off. The rest can wait for the news.

id: dash-for-cash
version: 1
title: The dash for cash
summary: >
  A sell-off would bring margin calls, raise every haircut, and send clients to their committed lines, all in the same week.
  Decide how much cash to raise while collateral still goes far.
aims:
  - Plan for troubles that come together, and not for each alone.
  - See that a buffer is worth least on the day that it is needed, and that a term repo locks in today's haircut.
  - Give back cash that is no longer needed, as each risk passes.
debrief:
  - One event drives the margin call, the haircuts and the odds of the drawdowns. Cover that looks ample for each is short for all three.
  - A repo keeps its haircut and its rate for its whole term, and may be ended early. That makes it cheap insurance.
  - Raising all of the worst case on day 1 is safe and dear. The second leg gives warning, and part of its cover can wait.
  - A fire sale costs its discount at once, and the bid falls with each step.
  - Whether the sell-off came is luck. The review reports it apart, and it changes no mark.
discussion:
  - The LCR assumes that a tenth of corporate lines is drawn. Why might clients draw far more than they need?
  - Which lot did you pledge first, and what did that do to the survival horizon?
  - What would change if lenders could call for more collateral on a repo that is already running?
bank: Wrenfield Bank
use: [small-desk, treasury]
start: ${first_day}
checkpoints: 20

variables:
  first_day: {value: 2027-03-01, one_of: [2027-02-01, 2027-04-05, 2027-06-07, 2027-09-13, 2027-10-04]}     # All are Mondays.
  cash: {value: 700m, from: 650m, to: 750m, step: 25m}
  equity: 1200m
  airline: {value: Ivero Airlines, pool: companies}
  issuer: {value: Nethercott Water, pool: companies}
  repo_bank: {value: Kelderwick Bank, pool: banks}
  provider: {value: Corvane Bank, pool: banks}
  dealer: {value: Fennick Capital, pool: banks}
  first_draw: {value: 1600m, from: 1600m, to: 1700m, step: 50m}
  second_draw: {value: 1000m, from: 950m, to: 1050m, step: 50m}
  repo_spread: {value: 60bp, from: 55bp, to: 70bp, step: 5bp}
  odds: {value: 25%, one_of: [20%, 25%, 30%]}
  crisis_haircut: 35%
  comes: by_odds

twins:
  storm:
    summary: The odds are the same, and the sell-off, the drawdowns and the second leg all come.
    about: RISK-1
    set: {comes: yes}
  deep-haircuts:
    summary: Lenders would take far more off company bonds, so far more has to be raised in advance.
    about: RISK-1
    set: {crisis_haircut: 70%}

documents:
  - {id: MAN-1, cost_tolerance: 15%}
  - {id: PTY-2, kind: party, title: "${airline} and other travel clients", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Bond funds that bank with us, type: corporate, rating: A}
  - {id: PTY-4, kind: party, title: Business clients, type: corporate, rating: unrated}
  - {id: PTY-5, kind: party, title: Household savers, type: retail_group, rating: unrated}
  - {id: PTY-6, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
  - {id: PTY-7, kind: party, title: "${issuer}", type: corporate, rating: A}
  - {id: PTY-8, kind: party, title: Ullswick Infrastructure, type: corporate, rating: A}
  - {id: PTY-10, kind: party, title: "${repo_bank}", type: bank, rating: AA-}
  - {id: PTY-11, kind: party, title: "${dealer}", type: bank, rating: A}
  - {id: PTY-12, kind: party, title: "${provider}", type: bank, rating: A+}

  - {id: DEP-1, kind: deposit, title: Insured savings, depositor: PTY-5, class: retail_stable, balance: 7000m, rate: 1.5%}
  - {id: DEP-2, kind: deposit, title: Operating accounts, depositor: PTY-4, class: operational, balance: 1600m, rate: 1%}
  - {id: COM-1, kind: commitment, title: Revolving credit to travel clients, client: PTY-2, class: credit_facility_corporate, undrawn: 2200m}
  - {id: COM-2, kind: commitment, title: Redemption lines to bond funds, client: PTY-3, class: credit_facility_financial, undrawn: 1100m}

  - {id: LOT-1, kind: lot, title: Averne government bonds, issuer: PTY-6, asset_class: sovereign, rating: AA, level: level1, face: 900m,
     price: 100, held_at: fair_value, maturity: day 1 + 5 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-2, kind: lot, title: "${issuer} bonds", issuer: PTY-7, asset_class: corporate, rating: A, level: other, face: 2000m,
     price: 100, held_at: fair_value, maturity: day 1 + 6 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: POS-1, kind: position, title: Home loans, class: mortgages, amount: 4400m, rate: 4.5%}
  - {id: POS-2, kind: position, title: Business loans, class: loans, amount: "${2500m - cash}", rate: 6%}

  - {id: LOT-9, kind: lot, title: Ullswick notes, issuer: PTY-8, asset_class: corporate, rating: A, face: 2000m, price: 100, coupon: 5%,
     maturity: day 1 + 5 years, custodian: Clearhaven, title_holder: PTY-12, recognised: no, state: elsewhere}
  - {id: CV-3, kind: curve, title: Replacement spread, role: replacement, rate: 90bp}
  - {id: NS-1, kind: netting_set, title: "Master agreement, ${provider}", counterparty: PTY-12, place: London}
  - {id: SW-1, kind: swap, title: Total return swap on the Ullswick notes, provider: PTY-12, lot: LOT-9, notional: 2000m, spread: 90bp,
     netting_set: NS-1, start: day 1, end: day 1 + 5 years, account: ACC-1}
  - {id: CSA-1, kind: collateral_agreement, title: "Margin terms, ${provider}", counterparty: PTY-12, netting_set: NS-1, threshold: 0,
     minimum_transfer: 5m, calls_due: T+1 12:00, fatal: yes, account: ACC-1}

  - {id: Q-21, kind: repo_quote, title: "Six-week repo, ${repo_bank}", lender: PTY-10, rate: "${ois + repo_spread}", parts: yes,
     haircuts: {sovereign: 2%, corporate: 8%}, capacity: 3000m, settlement: T+0 11:00, term_days: 30, account: ACC-1, expires: day 25 16:00}
  - {id: Q-41, kind: sale_quote, title: "Bid for the ${issuer} bonds, ${dealer}", buyer: PTY-11, lot: LOT-2, parts: yes, price: 99.4,
     step: 300m, falls: 0.5, capacity: 600m, settlement: T+0 11:00, account: ACC-1, expires: day 25 16:00}

  - {id: LIM-1, kind: limit, title: "Mandate 4.2, survival horizon", measure: survival_days, days: 7}
  - {id: OB-1, kind: obligation, title: Coupon on the bank's notes, type: interest, payee: PTY-11, amount: 12m, due: day 2 14:00}
  - {id: OB-2, kind: obligation, title: "Seasonal drawing by ${airline}", type: drawdown, under: COM-1, payee: PTY-2, amount: 120m, due: day 6 14:00}
  - {id: OB-3, kind: obligation, title: Month-end payroll, type: invoice, payee: PTY-4, amount: 18m, due: day 19 14:00}

  - {id: MEMO-1, kind: memo, title: Weekly liquidity note, author: The treasurer, about: [LOT-2, Q-21],
     says: "Repo is a same-day market and we hold nearly three billion of bonds. There is no call to pay for cash before we need it."}

risks:
  - id: RISK-1
    title: Borders close, and markets sell off
    odds: ${odds}
    day: 4
    happens: ${comes}
    then:
      notices:
        - Flights are grounded from midnight. Dealers are quoting by appointment, and every lender has raised its haircuts.
      amend:
        - {id: LOT-9, price: 92}
        - {id: LOT-2, price: 95}
        - {id: Q-21, haircuts: {sovereign: 5%, corporate: "${crisis_haircut}"}, rate: "${ois + repo_spread + 50bp}"}
        - {id: Q-41, price: 92.5, falls: 1.5, step: 100m, capacity: 200m}
  - id: RISK-2
    title: Travel clients draw their lines
    odds: 5%
    given: {RISK-1: 60%}
    day: 8
    happens: ${comes}
    then:
      notices:
        - Finance directors are drawing all that they can, and say that they would rather hold the cash than trust the line.
      documents:
        - {id: OB-11, kind: obligation, title: Drawings by travel clients, type: drawdown, under: COM-1, payee: PTY-2,
           amount: "${first_draw}", due: day 8 14:00, fatal: yes}
  - id: RISK-3
    title: Bond funds face redemptions
    odds: 3%
    given: {RISK-2: 40%}
    day: 13
    happens: ${comes}
    then:
      notices:
        - Savers are leaving the bond funds, which cannot sell fast enough to pay them.
      documents:
        - {id: OB-12, kind: obligation, title: Drawings by bond funds, type: drawdown, under: COM-2, payee: PTY-3,
           amount: "${second_draw}", due: day 13 14:00, fatal: yes}

stresses:
  - {id: STR-1, title: "Mandate 6.2, a market-wide dash for cash", risks: [RISK-1, RISK-2, RISK-3]}

days:
  - day: 1
    notices:
      - A new fever has reached three ports. Ministers meet on Wednesday night to decide about the borders.
      - Your job is to meet every call and keep the survival horizon, under STR-1, at the least expected cost.
    panels:
      - {ask: cash_raised, about: [LOT-2, Q-21]}
      - {ask: cash_raised, about: [LOT-2, Q-21], title: After a sell-off,
         suppose: {LOT-2: {price: 95}, Q-21: {haircuts: {sovereign: 5%, corporate: "${crisis_haircut}"}}}}
  - day: 2
    panels:
      - {conclude: liquid_asset, about: [LOT-2]}
  - day: 3
    notices:
      - Two relationship managers report that clients have asked, only in passing, how much notice a drawing needs.
    panels:
      - {ask: run_off, about: [COM-1]}
  - day: 5
    panels:
      - {ask: survival_days}
  - day: 6
    panels:
      - {conclude: cash_available, about: [OB-2, ACC-1]}
  - day: 9
    panels:
      - {ask: liquid_assets}
  - day: 11
    notices:
      - The bond funds publish their weekly flows on Wednesday morning.
    panels:
      - {conclude: collateral_eligible, about: [LOT-2, Q-21]}
  - day: 14
    panels:
      - {ask: lcr}
  - day: 17
    panels:
      - {ask: loss_on_sale, about: [LOT-2, Q-41]}
  - day: 20
    panels:
      - {conclude: limit_kept, about: [LIM-1]}
