# A lender will not fund a deal that the desk has booked. docs/authoring.md explains the keys.
id: market-disruption
version: 1
title: The drawdown
summary: A client draws on Friday. The desk books the cheap lender on Monday, and must see the money all the way in.
use: [small-desk]
start: 2027-03-08
checkpoints: 5

aims:
  - Tell a deal that is booked from one that is funded.
  - Find the last day on which a fallback can still deliver, and act on it.
debrief:
  - Booking the cheap lender was right. Nobody could know that it would refuse, and the cancelled deal cost nothing.
  - The mistake is to treat the request as done. Once it reopens, it is the desk's to fund again, and that same day.
discussion:
  - Which clause told you on day 1 that the money was not certain?
  - Should you have paid for the dearer lender from the start? What would that cost in a calm week?
  - What would you tell the client on the morning of the refusal?

variables:
  client: {value: Halvard Ferries, pool: companies}
  lender: {value: Aldergate Bank, pool: banks}
  fallback: {value: Norvik Savings, pool: banks}
  amount: {value: 90m, from: 70m, to: 100m, step: 5m}
  spread: {value: 85bp, from: 75bp, to: 95bp, step: 1bp}
  extra: {value: 50bp, from: 40bp, to: 55bp, step: 5bp}
  news_day: {value: 3, from: 2, to: 3}
  invoked: yes

twins:
  calm: {summary: The lender funds as agreed., about: REQ-1, set: {invoked: no}}

documents:
  - {id: PTY-2, kind: party, title: "${client}", type: corporate, rating: BBB}
  - {id: PTY-3, kind: party, title: "${lender}", type: bank, rating: A}
  - {id: PTY-4, kind: party, title: "${fallback}", type: bank, rating: A}
  - {id: REQ-1, kind: request, title: "Drawdown for ${client}", client: PTY-2, amount: "${amount}",
     deadline: day 5 16:00, forms: [term_loan], price_limit: 160bp, years: 3}
  - id: Q-1
    kind: funding_quote
    title: Facility from ${lender}
    lender: PTY-3
    request: REQ-1
    form: term_loan
    spread: ${spread}
    capacity: 100m
    settlement: T+4 12:00
    account: ACC-1
    expires: day 1 16:00
    text: "Clause 11.2: if its own market is disrupted before the money is paid, the lender may decline to fund."
  - {id: Q-2, kind: funding_quote, title: "Term loan from ${fallback}", lender: PTY-4, request: REQ-1, form: term_loan,
     spread: "${spread + extra}", capacity: 100m, settlement: T+2 12:00, account: ACC-1, expires: "day ${news_day} 16:00"}
  - {id: MEMO-1, kind: memo, title: From the treasurer, author: The treasurer, says: "Lock in ${lender} today."}

days:
  - day: 1
    panels: [{ask: all_in_price, about: [REQ-1, Q-1]}]
  - day: ${news_day}
    notices: [Interbank markets are unsettled this morning.]
    deals:
      - {cancel: Q-1, when: "${invoked}", notice: "${lender} invokes clause 11.2, and will not fund."}
    panels: [{conclude: meets_deadline, about: [REQ-1, Q-2]}]
  - day: 4
    questions:
      - title: Booked or funded
        question: When can the desk stop watching a financing?
        choices:
          - When the quote is taken
          - When the lender confirms the booking
          - When the money is in the client's account
        answer: 3
        explanation: Until the money lands, a clause such as 11.2 can undo the deal.
  - day: 5
    questions:
      - title: The price of certainty
        question: How much more does Q-2 cost than Q-1, over the three years of the loan?
        unit: USD
        answer: ${amount * extra * 3}
        tolerance: 1000
        explanation: It is the amount, times the difference in spread, times three years.

routine:
  - {ask: all_in_price, about: [REQ-1, Q-2]}
  - {ask: overnight_interest, about: [ACC-1]}
