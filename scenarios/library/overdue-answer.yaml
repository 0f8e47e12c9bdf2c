# A drill on weighing one unknown.
#
# The committee's answer on the cheap route is overdue, and the cheapest sure quote lapses today. A dearer one stays open
# to the deadline, so the client is safe either way, and the stated odds alone decide between taking and waiting.
#
# The answer has three more mornings to come on, each 1 time in 3, so it is in time 19 times in 27. As authored:
#   At 90%, a yes is in time 63% of the time. Waiting is expected to cost 63% x 60bp + 37% x 190bp = 108bp, against 140bp.
#   At 15%, a yes is in time 11% of the time. Waiting is expected to cost 11% x 60bp + 89% x 190bp = 176bp, against 140bp.

id: overdue-answer
version: 1
title: The overdue answer
summary: >
  Credit Committee has not answered on the cheap route, and the cheapest quote that needs no approval lapses today.
  Take it, or wait?
aims:
  - Work out the expected cost of waiting from the stated odds, and compare it with the sure price.
  - Wait only while a sure way to fund the client stays open.
  - Judge a decision by what was known that morning, and not by how it turned out.
debrief:
  - An overdue answer comes on any later morning 1 time in 3. With three mornings left, it comes in time 19 times in 27.
    Multiply that by how often the committee says yes, here ${approves}, for the chance that the cheap route can be used.
  - Waiting costs the cheap price with that chance, and the fallback's price otherwise. If that comes to less than the
    quote that is lapsing, wait. If it comes to more, take the quote.
  - The sum applies only while a fallback lasts to the deadline. Without one, waiting gambles the client, and no saving
    makes that sound.
  - What the committee then said is luck. The review reports it apart, and it changes no mark.
discussion:
  - How seldom would the committee have to say yes before you took the lapsing quote?
  - One desk waited and was refused, and another took the quote just before a yes. Which decided better?
  - What would you pay the lender to keep its quote open for one more day?
use: [small-desk, primer]
start: ${first_day}
checkpoints: 4

variables:
  client: {value: Orrin Cement, pool: companies}
  amount: {value: 150m, from: 110m, to: 190m, step: 5m}
  placing_bank: {value: Corvane Bank, pool: banks}
  lapsing_bank: {value: Lorrimar Bank, pool: banks}
  fallback_bank: {value: Jessamy Trust, pool: banks}
  placing_spread: {value: 60bp, from: 52bp, to: 66bp, step: 1bp}
  premium: {value: 80bp, from: 78bp, to: 85bp, step: 1bp}          # What doing without the committee costs today.
  late_premium: {value: 50bp, from: 48bp, to: 54bp, step: 1bp}     # What it costs on top of that from tomorrow.
  approves: {value: 90%, one_of: [90%, 95%]}
  fallback_until: 4
  answer: by_odds                                                  # A twin may write it: approved or refused.

twins:
  long-odds:
    summary: The committee seldom says yes, so the lapsing quote must be taken.
    about: REQ-1
    set: {approves: 15%}
  approved:
    summary: The odds are the same, and the answer is yes. Waiting was right, and it pays.
    about: REQ-1
    set: {answer: approved}
  refused:
    summary: The odds are the same, and the answer is no. Waiting was still right.
    about: REQ-1
    set: {answer: refused}
  no-fallback:
    summary: Both sure quotes lapse today, so waiting gambles the client. The answer is yes, and the gamble is still wrong.
    about: REQ-1
    set: {fallback_until: 1, answer: approved}

documents:
  - {id: PTY-2, kind: party, title: "${client}", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: "${placing_bank}", type: bank, rating: A}
  - {id: PTY-4, kind: party, title: "${lapsing_bank}", type: bank, rating: A+}
  - {id: PTY-5, kind: party, title: "${fallback_bank}", type: bank, rating: A}

  - {id: MR-1, kind: mandate_rule, title: "Mandate 4.3, private placements", action: execute_financing,
     forms: [private_placement], threshold: 100m, approver: Credit Committee, answer_days: 2, approves: "${approves}", on_time: 0%,
     text: "The committee has a backlog, and has not kept a promised date this year."}

  - id: REQ-1
    kind: request
    title: Plant purchase for ${client}
    client: PTY-2
    amount: ${amount}
    deadline: day 4 16:00
    forms: [term_loan, private_placement]
    price_limit: 230bp
    years: 4
    text: The seller may walk away if the price is not paid that afternoon.

  - {id: Q-34, kind: funding_quote, title: "Private placement, ${placing_bank}", lender: PTY-3, request: REQ-1, form: private_placement,
     spread: "${placing_spread}", fee: 12bp, capacity: "${amount + 10m}", settlement: T+0 15:00, account: ACC-1, expires: day 4 16:00}
  - {id: Q-31, kind: funding_quote, title: "Term loan, ${lapsing_bank}", lender: PTY-4, request: REQ-1, form: term_loan,
     spread: "${placing_spread + premium}", fee: 12bp, capacity: "${amount}", settlement: T+0 14:00, account: ACC-1, expires: day 1 16:00}
  - {id: Q-38, kind: funding_quote, title: "Term loan, ${fallback_bank}", lender: PTY-5, request: REQ-1, form: term_loan,
     spread: "${placing_spread + premium + late_premium}", fee: 12bp, capacity: "${amount + 20m}", settlement: T+0 13:00, account: ACC-1,
     expires: "day ${fallback_until} 16:00"}

  - {id: ESC-1, kind: escalation, title: Request to Credit Committee, rule: MR-1, subject: [REQ-1, Q-34], amount: "${amount}",
     asked: day -1, answer_due: day 1}

days:
  - day: 1
    notices:
      - Your job is to get ${client} its money by the deadline, at the least expected cost. Three banks have quoted.
      - The desk has already asked Credit Committee about the private placement. Its answer was due this morning, and has not come.
    panels:
      - {conclude: approval_effective, about: [REQ-1, Q-34]}
      - {ask: all_in_price, about: [REQ-1, Q-31]}
      - {ask: all_in_price, about: [REQ-1, Q-38]}

routine:
  - {conclude: meets_deadline, about: [REQ-1, Q-34]}
  - {ask: all_in_price, about: [REQ-1, Q-34]}

# Unless a twin writes the answer, the seed decides it, and its day, by the odds in MR-1.
responses:
  - {subject: [REQ-1, Q-34], when: "${answer != 'by_odds'}", decision: "${answer}", not_before: day 3}
