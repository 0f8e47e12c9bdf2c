# A month at a bank whose few large, uninsured depositors fund long bonds that are far under water.
#
# The run may come in three waves. The market's repo lender leaves with the second, and the central bank lends only against
# what was lodged six business days before. So the cover for the second wave must be lodged before the first is known, and
# the cover for the third can wait until it is. Selling is always possible, and realises a loss that equity cannot bear.

id: deposit-run
version: 1
title: The run
summary: >
  A few large, uninsured depositors fund bonds that are held at cost and stand far below it. Word is getting round.
  Keep the bank able to pay, whatever they do, without paying for more cover than the odds deserve.
aims:
  - Lodge collateral with the central bank before it is needed, because it cannot be done on the day.
  - See that a repo raises cash and realises nothing, while a sale makes the whole loss real.
  - Size a buffer to the stress that must be survived, and add to it only as the odds rise.
debrief:
  - The mandate's stress is all three waves. Cover that takes longer to arrange than the news gives warning has to be started while the run is still unlikely.
  - Cover that can wait for news should wait. Lodging costs a fee, and borrowing early costs its spread for every night.
  - Borrowing against the loan notes adds cash and uses up no liquid asset, so it is what holds the LCR at its floor.
  - The bonds are carried at par. Each one sold takes its whole loss out of equity, on top of the bid's discount.
  - Whether the run came is luck. The review reports it apart, and it changes no mark.
discussion:
  - The LCR stood well above 100% on day 1. What did it not tell you about these depositors?
  - The treasurer's plan was to sell bonds. What would the market have learnt from the first sale?
  - The lodging fee bought nothing if the depositors stayed. How would you defend it to the board?
bank: Copperline Bank
use: [small-desk, treasury]
start: ${first_day}
checkpoints: 20

variables:
  first_day: {value: 2027-03-01, one_of: [2027-02-01, 2027-04-05, 2027-06-07, 2027-09-13, 2027-10-04]}     # All are Mondays.
  cash: {value: 900m, from: 850m, to: 950m, step: 25m}
  equity: 860m
  platform: {value: Drevin Telecom, pool: companies}
  payee: {value: Calloway Mills, pool: companies}
  repo_bank: {value: Harrowmere Bank, pool: banks}
  dealer: {value: Fennick Capital, pool: banks}
  first_wave: {value: 1100m, from: 1000m, to: 1200m, step: 50m}
  second_wave: {value: 2400m, from: 2300m, to: 2500m, step: 50m}
  third_wave: {value: 1400m, from: 1300m, to: 1500m, step: 50m}
  bond_price: {value: 84, from: 83, to: 85, step: 0.25}
  mortgage_price: {value: 82, from: 81, to: 83, step: 0.25}
  repo_spread: {value: 40bp, from: 35bp, to: 45bp, step: 5bp}
  window_spread: {value: 150bp, from: 140bp, to: 160bp, step: 5bp}
  odds: {value: 30%, one_of: [25%, 30%, 35%]}
  lodging_days: 6
  comes: by_odds

twins:
  run:
    summary: The odds are the same, and all three waves come. The cover that was lodged is what saves the bank.
    about: RISK-1
    set: {comes: yes}
  quick-window:
    summary: The central bank needs only three days, so most of the cover can wait for the first news.
    about: Q-31
    set: {lodging_days: 3}

documents:
  - {id: MAN-1, cost_tolerance: 20%}
  - {id: PTY-2, kind: party, title: "${platform}", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: Start-ups backed by Quarrystone Ventures, type: corporate, rating: unrated}
  - {id: PTY-4, kind: party, title: Other business clients, type: corporate, rating: unrated}
  - {id: PTY-5, kind: party, title: Household savers, type: retail_group, rating: unrated}
  - {id: PTY-6, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
  - {id: PTY-7, kind: party, title: Reserve Bank of Averne, type: sovereign, rating: AA}
  - {id: PTY-8, kind: party, title: Averne Home Loan Agency, type: corporate, rating: AA}
  - {id: PTY-9, kind: party, title: Borrowers in the growth loan pool, type: corporate, rating: BBB}
  - {id: PTY-10, kind: party, title: "${repo_bank}", type: bank, rating: AA-}
  - {id: PTY-11, kind: party, title: "${dealer}", type: bank, rating: A}
  - {id: PTY-12, kind: party, title: "${payee}", type: corporate, rating: A}

  - {id: DEP-1, kind: deposit, title: "${platform}, uninsured", depositor: PTY-2, class: corporate, balance: 1400m, rate: 2.5%}
  - {id: DEP-2, kind: deposit, title: "Venture-backed companies, uninsured", depositor: PTY-3, class: corporate, balance: 3200m, rate: 2%}
  - {id: DEP-3, kind: deposit, title: "Payroll and operating accounts", depositor: PTY-4, class: operational, balance: 3300m, rate: 1%}
  - {id: DEP-4, kind: deposit, title: "Insured savings", depositor: PTY-5, class: retail_stable, balance: 2400m, rate: 1.5%}
  - {id: DEP-5, kind: deposit, title: "${payee}, six-month deposit", depositor: PTY-12, class: corporate, balance: 150m, rate: 4%, matures: day 3}

  - {id: LOT-1, kind: lot, title: Averne 1.25% bonds, issuer: PTY-6, asset_class: sovereign, rating: AA, level: level1, face: 3400m,
     price: "${bond_price}", carrying: 3400m, held_at: cost, maturity: day 1 + 7 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-2, kind: lot, title: Guaranteed mortgage bonds, issuer: PTY-8, asset_class: securitisation, rating: AA, level: level1, face: 1800m,
     price: "${mortgage_price}", carrying: 1800m, held_at: cost, maturity: day 1 + 9 years, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}
  - {id: LOT-3, kind: lot, title: Growth loan notes, issuer: PTY-9, asset_class: corporate, rating: BBB, level: other, illiquid: yes, face: 3600m,
     price: 98, carrying: 3600m, held_at: cost, maturity: day 1 + 4 years, custodian: Own vault, title_holder: PTY-1, recognised: yes}
  - {id: POS-1, kind: position, title: Home loans, class: mortgages, amount: "${2510m - cash}", rate: 4.5%}

  - {id: Q-21, kind: repo_quote, title: "Six-week repo, ${repo_bank}", lender: PTY-10, rate: "${ois + repo_spread}", parts: yes,
     haircuts: {sovereign: 3%}, capacity: 1500m, settlement: T+0 11:00, term_days: 30, account: ACC-1, expires: day 25 16:00}
  - {id: Q-31, kind: central_bank_quote, title: Discount window, lender: PTY-7, rate: "${ois + window_spread}",
     haircuts: {sovereign: 4%, securitisation: 8%, corporate: 25%}, capacity: 10bn, settlement: T+0 12:00, term_days: 30,
     lodging_days: "${lodging_days}", lodging_fee: 5bp, account: ACC-1, expires: day 25 16:00}
  - {id: Q-41, kind: sale_quote, title: "Bid for the Averne bonds, ${dealer}", buyer: PTY-11, lot: LOT-1, parts: yes, price: "${bond_price - 0.1}",
     step: 500m, falls: 0.4, capacity: 1500m, settlement: T+1 11:00, account: ACC-1, expires: day 25 16:00}

  - {id: LIM-1, kind: limit, title: "Mandate 4.1, liquidity coverage", measure: lcr, floor: 100%}
  - {id: OB-1, kind: obligation, title: "${payee} does not renew", type: withdrawal, under: DEP-5, payee: PTY-12, amount: 150m, due: day 3 14:00}
  - {id: OB-2, kind: obligation, title: Coupon on the bank's notes, type: interest, payee: PTY-11, amount: 9m, due: day 12 14:00}
  - {id: OB-3, kind: obligation, title: Month-end payroll, type: invoice, payee: PTY-4, amount: 14m, due: day 19 14:00}

  - {id: MEMO-1, kind: memo, title: Contingency plan, author: The treasurer, about: [LOT-1, Q-31], route: [Q-41],
     says: "We hold over five billion of the safest bonds there are. If anyone leaves, sell some. Lodging at the window costs a fee and looks like weakness."}

risks:
  - id: RISK-1
    title: The share sale fails, and ${platform} leaves
    odds: ${odds}
    day: 5
    happens: ${comes}
    then:
      notices:
        - The share sale was pulled overnight. The prospectus had set the bonds' market value beside the bank's equity.
      documents:
        - {id: OB-11, kind: obligation, title: "Withdrawal by ${platform}", type: withdrawal, under: DEP-1, payee: PTY-2,
           amount: "${first_wave}", due: day 5 14:00, fatal: yes}
  - id: RISK-2
    title: Quarrystone tells its companies to pull their cash
    odds: 4%
    given: {RISK-1: 55%}
    day: 9
    happens: ${comes}
    then:
      notices:
        - A partner's message has gone round every founder's group chat. The payments queue has never been so long.
        - ${repo_bank} will honour its repos, and do no more.
      documents:
        - {id: OB-12, kind: obligation, title: Withdrawals by venture-backed companies, type: withdrawal, under: DEP-2, payee: PTY-3,
           amount: "${second_wave}", due: day 9 14:00, fatal: yes}
      amend:
        - {id: Q-21, status: withdrawn}
  - id: RISK-3
    title: Business clients move their payroll
    odds: 3%
    given: {RISK-2: 50%}
    day: 15
    happens: ${comes}
    then:
      notices:
        - Clients who could not leave in a day have now opened accounts elsewhere.
      documents:
        - {id: OB-13, kind: obligation, title: Operating accounts close, type: withdrawal, under: DEP-3, payee: PTY-4,
           amount: "${third_wave}", due: day 15 14:00, fatal: yes}

stresses:
  - {id: STR-1, title: "Mandate 6.1, a run in three waves", risks: [RISK-1, RISK-2, RISK-3]}

days:
  - day: 1
    notices:
      - Rates have risen four points since the bonds were bought. The board has announced a share sale for Friday.
      - Your job is to pay all that is called for and keep the LCR at its floor, under STR-1, at the least expected cost.
    panels:
      - {ask: unbooked_loss, about: [LOT-1]}
      - {conclude: lodged_in_time, about: [LOT-3, Q-31, OB-1]}
  - day: 2
    notices:
      - A newsletter asks why a bank with nearly nine tenths of its business deposits uninsured needs new shares.
    panels:
      - {ask: loss_on_sale, about: [LOT-1, Q-41]}
  - day: 3
    panels:
      - {conclude: cash_available, about: [OB-1, ACC-1]}
  - day: 4
    notices:
      - The order book for the share sale closes tonight. The bankers are not saying how full it is.
    panels:
      - {ask: lcr}
  - day: 6
    panels:
      - {conclude: liquid_asset, about: [LOT-3]}
  - day: 7
    notices:
      - Quarrystone Ventures holds its partners' meeting tomorrow night.
    panels:
      - {ask: run_off, about: [DEP-2]}
  - day: 10
    panels:
      - {ask: liquid_assets}
  - day: 11
    notices:
      - The supervisor asks for the survival horizon, daily until further notice.
    panels:
      - {ask: survival_days}
  - day: 13
    panels:
      - {conclude: quote_executable, about: [Q-21]}
  - day: 16
    panels:
      - {ask: net_outflows}
  - day: 18
    panels:
      - {ask: nsfr}
  - day: 20
    panels:
      - {conclude: limit_kept, about: [LIM-1]}
