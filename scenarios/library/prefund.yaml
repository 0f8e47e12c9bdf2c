# A drill on weighing one unknown.
#
# A large depositor may leave in midweek, and the cash to replace it comes only on Monday. Cheap money is on offer today
# alone. A dear standby line is always there, so the bank is safe either way, and the stated odds alone decide.
#
# As authored, a night costs about 100,000 over OIS on the cheap line and 400,000 on the standby line. Drawing today pays
# for two nights, and for five more if the depositor leaves. Waiting pays for those five on the standby line, if it leaves.
#   At 45%, drawing is expected to cost 200,000 + 45% x 500,000 = 425,000, and waiting 45% x 2,000,000 = 900,000.
#   At 5%, drawing is expected to cost 225,000, and waiting 100,000.

id: prefund
version: 1
title: Borrowing before you know
summary: >
  A large depositor may take its money this week. Cheap money is on offer today only, and after that there is
  just the standby line.
aims:
  - Weigh the sure cost of carrying spare cash against the chance of having to borrow dearly.
  - Give the money back as soon as the risk has passed.
  - Judge a decision by what was known that morning, and not by how it turned out.
debrief:
  - Drawing today costs the cheap line's spread over OIS for each night until the depositor decides, whatever it decides.
    If it leaves, the drawing then runs on until Monday.
  - Waiting costs nothing if the depositor stays, and the standby line's spread until Monday if it leaves. Multiply that by
    the odds, here ${odds}, and take whichever move is expected to cost less. The weekend's nights count.
  - Always borrowing early is as much a mistake as never doing so. The odds and the two prices decide.
  - What the depositor then did is luck. The review reports it apart, and it changes no mark.
discussion:
  - At what odds would the two moves cost the same?
  - A desk borrowed, the depositor stayed, and the treasurer calls the interest wasted. What do you answer?
  - If there were no standby line, would the odds still matter?
use: [small-desk, primer]
start: ${first_day}
checkpoints: 6

variables:
  first_day: {value: 2027-01-11, one_of: [2027-02-01, 2027-03-08, 2027-04-12, 2027-06-07, 2027-09-13]}     # All are Mondays.
  equity: 2500m
  depositor: {value: Farrowgate Energy, pool: companies}
  debtor: {value: Kestrane Mining, pool: companies}
  cheap_bank: {value: Eskerfield Bank, pool: banks}
  standby_bank: {value: Ostrander Bank, pool: banks}
  paying_agent: {value: Harrowmere Bank, pool: banks}
  deposit: {value: 1800m, from: 1700m, to: 2200m, step: 50m}
  coupon: {value: 6m, from: 4m, to: 8m, step: 500k}
  cheap_spread: {value: 200bp, from: 190bp, to: 215bp, step: 5bp}
  standby_spread: {value: 800bp, from: 775bp, to: 850bp, step: 25bp}
  decision_day: {value: 3, from: 3, to: 4}
  odds: {value: 45%, one_of: [45%, 50%, 55%]}
  leaves: by_odds                                                  # A twin may write it: yes or no.

twins:
  unlikely:
    summary: The depositor is unlikely to leave, so borrowing early costs more than it can be expected to save.
    about: RISK-1
    set: {odds: 5%}
  leaves:
    summary: The odds are the same, and the depositor leaves. Borrowing early was right, and it pays.
    about: RISK-1
    set: {leaves: yes}
  stays:
    summary: The odds are the same, and the depositor stays. Borrowing early was still right.
    about: RISK-1
    set: {leaves: no}

documents:
  - {id: PTY-2, kind: party, title: "${depositor}", type: corporate, rating: A}
  - {id: PTY-3, kind: party, title: "${cheap_bank}", type: bank, rating: AA-}
  - {id: PTY-4, kind: party, title: "${standby_bank}", type: bank, rating: AA}
  - {id: PTY-5, kind: party, title: "${paying_agent}", type: bank, rating: A+}

  - {id: Q-52, kind: facility_quote, title: "One-week money, ${cheap_bank}", lender: PTY-3, rate: "${ois + cheap_spread}",
     capacity: "${deposit + 200m}", settlement: T+0 11:00, term_days: 5, account: ACC-1, expires: day 1 16:00}
  - {id: Q-57, kind: facility_quote, title: "Standby line, ${standby_bank}", lender: PTY-4, rate: "${ois + standby_spread}",
     capacity: "${deposit + 500m}", settlement: T+0 11:00, term_days: 5, account: ACC-1, expires: day 6 16:00}

  - {id: OB-1, kind: obligation, title: Coupon on Meridian's notes, type: interest, payee: PTY-5, amount: "${coupon}", due: day 2 14:00}
  - {id: FL-1, kind: flow, title: "Bridge loan repaid by ${debtor}", at: day 6 09:00, account: ACC-1, amount: "${deposit + 50m}"}

risks:
  - id: RISK-1
    title: ${depositor} withdraws its deposit
    odds: ${odds}
    day: ${decision_day}
    happens: ${leaves}
    then:
      notices:
        - ${depositor} has won its auction, and wants its deposit today.
      documents:
        - {id: OB-2, kind: obligation, title: "Withdrawal by ${depositor}", type: client_payment, payee: PTY-2, amount: "${deposit}",
           due: "day ${decision_day} 14:00", fatal: yes}

stresses:
  - {id: STR-1, title: "Mandate 6.1, the largest depositor leaves", risks: [RISK-1]}

days:
  - day: 1
    notices:
      - Your job is to pay what falls due this week, at the least expected cost. Nothing is paid unless you pay it.
      - ${depositor} is bidding for a rival, and will take its deposit if it wins. RISK-1 gives the odds and the day.
      - A drawing costs the desk its rate over OIS, for each night until it is repaid. It may be repaid early.
    panels:
      - {ask: overnight_interest, about: [ACC-1]}
      - {conclude: cash_available, about: [OB-1, ACC-1]}

  - day: 2
    panels:
      - {conclude: quote_executable, about: [Q-57]}

routine:
  - {ask: overnight_interest, about: [ACC-1]}
