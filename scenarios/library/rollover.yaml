# A month at a mortgage lender that lives on short wholesale money.
#
# Overnight money is far the cheapest, and the market gives only so much in a day. If it tightens and then shuts, whatever
# falls due must come from a small, dear standby line. So part of each maturity has to be replaced with term money in
# advance, and the rest is best rolled short until the news says otherwise.

id: rollover
version: 1
title: It has always rolled
summary: >
  The bank funds thirty-year mortgages with money that falls due this month, and the treasurer's plan is to roll it overnight.
  Choose the tenors that keep it alive if the market shuts, and pay for no more term than that needs.
aims:
  - Read a maturity ladder against what the market could still give in a day.
  - Treat the term premium as the price of insurance, and buy what the stress calls for.
  - Notice that a plan which assumes a rollover rests on something that nobody has promised.
debrief:
  - Overnight money saves the term premium, and falls due again each morning. All of it is lost on the day that the market shuts.
  - The daily cap means that term money cannot be raised at the last minute. It has to be built up over several days.
  - Only what the standby line could not cover needs a term past the stress. Terming out the rest is waste.
  - Once a risk has passed, less has to be covered, and what falls due can go back to the short end.
  - Whether the market shut is luck. The review reports it apart, and it changes no mark.
discussion:
  - The treasurer's plan would have been the cheapest in most months. Does that make it a good plan?
  - Which would you sooner have, a larger standby line or a higher daily cap?
  - The NSFR did not move when you borrowed for three months. Should it have?
bank: Northmoor Bank
use: [small-desk, treasury]
start: ${first_day}
checkpoints: 20

variables:
  first_day: {value: 2027-03-01, one_of: [2027-02-01, 2027-04-05, 2027-06-07, 2027-09-13, 2027-10-04]}     # All are Mondays.
  cash: {value: 260m, from: 240m, to: 280m, step: 10m}
  equity: 520m
  standby_bank: {value: Ostrander Bank, pool: banks}
  paying_agent: {value: Lorrimar Bank, pool: banks}
  first_due: {value: 600m, from: 550m, to: 650m, step: 25m}
  second_due: {value: 500m, from: 450m, to: 550m, step: 25m}
  third_due: {value: 400m, from: 350m, to: 450m, step: 25m}
  month_spread: {value: 90bp, from: 85bp, to: 100bp, step: 5bp}
  odds: {value: 20%, one_of: [15%, 20%, 25%]}
  standby: 900m
  comes: by_odds

twins:
  freeze:
    summary: The odds are the same, and the market tightens and shuts, and the council takes its deposit.
    about: RISK-1
    set: {comes: yes}
  small-standby:
    summary: The standby line is over a quarter smaller, so more term money is needed, and sooner.
    about: Q-31
    set: {standby: 650m}

documents:
  - {id: MAN-1, cost_tolerance: 12%}
  - {id: PTY-2, kind: party, title: The money funds, type: bank, rating: AA-}
  - {id: PTY-3, kind: party, title: "${standby_bank}", type: bank, rating: AA}
  - {id: PTY-4, kind: party, title: "${paying_agent}", type: bank, rating: A+}
  - {id: PTY-5, kind: party, title: Household savers, type: retail_group, rating: unrated}
  - {id: PTY-6, kind: party, title: Tarnside County Council, type: corporate, rating: AA}

  - {id: DEP-1, kind: deposit, title: Insured savings, depositor: PTY-5, class: retail_stable, balance: 2600m, rate: 2.5%}
  - {id: DEP-2, kind: deposit, title: "Tarnside, three-month deposit", depositor: PTY-6, class: corporate, balance: 350m, rate: 4.2%, matures: day 16}
  - {id: POS-1, kind: position, title: Home loans, class: mortgages, amount: "${7470m + first_due + second_due + third_due - cash}", rate: 5%}
  - {id: POS-2, kind: position, title: Mortgage bonds issued, class: bonds_issued, amount: 4000m, rate: 4.6%, matures: day 1 + 3 years}

  - {id: OB-1, kind: obligation, title: Commercial paper falling due, type: wholesale, payee: PTY-2, amount: "${first_due}", due: day 2 15:00, fatal: yes}
  - {id: OB-2, kind: obligation, title: Certificates of deposit falling due, type: wholesale, payee: PTY-2, amount: "${second_due}",
     due: day 8 15:00, fatal: yes}
  - {id: OB-3, kind: obligation, title: One-month notes falling due, type: wholesale, payee: PTY-2, amount: "${third_due}", due: day 13 15:00, fatal: yes}
  - {id: OB-4, kind: obligation, title: Coupon on the mortgage bonds, type: interest, payee: PTY-4, amount: 46m, due: day 18 14:00}
  - {id: FL-1, kind: flow, title: Mortgages sold to Hearthstone No. 8, about: [POS-1], inflow: financial, at: day 23 10:00, account: ACC-1, amount: 2200m}

  - {id: CV-3, kind: curve, title: Wholesale curve, role: wholesale,
     tenors: {overnight: 10bp, 1w: 35bp, 1m: "${month_spread}", 3m: "${month_spread + 40bp}"}}
  - {id: Q-21, kind: wholesale_quote, title: The money market, lender: PTY-2, curve: CV-3, capacity: 900m, settlement: T+0 11:00,
     account: ACC-1, expires: day 25 16:00}
  - {id: Q-31, kind: facility_quote, title: "Standby line, ${standby_bank}", lender: PTY-3, rate: "${ois + 300bp}", capacity: "${standby}",
     settlement: T+0 12:00, term_days: 25, account: ACC-1, expires: day 25 16:00}

  - {id: LIM-1, kind: limit, title: "Mandate 4.3, cash at each close", measure: usable_cash, minimum: 200m}

  - {id: MEMO-1, kind: memo, title: Funding plan for the month, author: The treasurer, about: [Q-21, OB-1, OB-2, OB-3], route: [Q-21],
     says: "Roll everything overnight until the Hearthstone sale settles. It has rolled every day for eleven years, and term money costs nine times as much."}

risks:
  - id: RISK-1
    title: Two mortgage funds halt redemptions
    odds: ${odds}
    day: 6
    happens: ${comes}
    then:
      notices:
        - Nobody knows who holds the bad mortgages, so the money funds are lending less to everyone, and for shorter.
      amend:
        - {id: Q-21, capacity: 400m}
        - {id: CV-3, tenors: {overnight: 40bp, 1w: 90bp, 1m: "${month_spread + 90bp}"}}
  - id: RISK-2
    title: The money market shuts to mortgage lenders
    odds: 3%
    given: {RISK-1: 45%}
    day: 11
    happens: ${comes}
    then:
      notices:
        - The brokers have stopped returning calls. What falls due will not be renewed at any price.
      amend:
        - {id: Q-21, status: market_closed}
  - id: RISK-3
    title: Tarnside does not renew its deposit
    odds: 10%
    given: {RISK-2: 70%}
    day: 16
    happens: ${comes}
    then:
      notices:
        - The council's advisers have taken the bank off their list.
      documents:
        - {id: OB-11, kind: obligation, title: Tarnside's deposit matures, type: withdrawal, under: DEP-2, payee: PTY-6, amount: 350m,
           due: day 16 14:00, fatal: yes}

stresses:
  - {id: STR-1, title: "Mandate 6.3, wholesale markets shut", risks: [RISK-1, RISK-2, RISK-3]}

days:
  - day: 1
    notices:
      - The sale of mortgages to Hearthstone settles three days after the month ends. Until then the money market must carry the bank.
      - Your job is to repay all that falls due and keep the cash floor, under STR-1, at the least expected cost.
    panels:
      - {ask: term_premium, about: [Q-21]}
      - {conclude: can_roll, about: [OB-1, Q-21]}
  - day: 2
    panels:
      - {conclude: can_roll, about: [OB-3, Q-21]}
  - day: 3
    notices:
      - Arrears on another lender's newest mortgages have doubled. Its shares fell by a fifth.
    panels:
      - {ask: survival_days}
  - day: 5
    panels:
      - {ask: run_off, about: [DEP-2]}
  - day: 7
    panels:
      - {conclude: can_roll, about: [OB-2, Q-21]}
  - day: 9
    notices:
      - The money funds' credit committees meet on Friday evening.
    panels:
      - {ask: net_outflows}
  - day: 12
    panels:
      - {conclude: can_roll, about: [OB-3, Q-21]}
  - day: 14
    panels:
      - {ask: nsfr}
  - day: 17
    panels:
      - {ask: lcr}
  - day: 20
    panels:
      - {conclude: limit_kept, about: [LIM-1]}
