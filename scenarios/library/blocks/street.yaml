# The people a desk deals with, and its calendar: four lenders, three clients, a government and a law firm.
# A party appears in a packet only once a document names it. Use it after a block that holds the desk itself.

holidays: [2027-03-26, 2027-03-29, 2027-05-31, 2027-07-05, 2027-09-06, 2027-11-25]

variables:
  first_day:
    value: 2027-01-11
    one_of: [2027-01-06, 2027-02-04, 2027-03-09, 2027-04-12, 2027-05-14, 2027-06-16, 2027-08-17, 2027-10-07, 2027-11-08]
  bank_a: {value: Aldergate Bank, pool: banks}
  bank_b: {value: Norvik Savings, pool: banks}
  bank_c: {value: Pellworth Bank, pool: banks}
  bank_d: {value: Quillon Trust, pool: banks}
  client_a: {value: Brannock Rail, pool: companies}
  client_b: {value: Elmsworth Health, pool: companies}
  client_c: {value: Orrin Cement, pool: companies}
  law_firm: {value: Crane Osgood LLP, pool: firms}

documents:
  - {id: PTY-21, kind: party, title: "${bank_a}", type: bank, rating: A}
  - {id: PTY-22, kind: party, title: "${bank_b}", type: bank, rating: A+}
  - {id: PTY-23, kind: party, title: "${bank_c}", type: bank, rating: AA-}
  - {id: PTY-24, kind: party, title: "${bank_d}", type: bank, rating: A-}
  - {id: PTY-25, kind: party, title: Republic of Averne, type: sovereign, rating: AA}
  - {id: PTY-26, kind: party, title: "${law_firm}", type: corporate, rating: unrated}
  - {id: PTY-31, kind: party, title: "${client_a}", type: corporate, rating: BBB}
  - {id: PTY-32, kind: party, title: "${client_b}", type: corporate, rating: A}
  - {id: PTY-33, kind: party, title: "${client_c}", type: corporate, rating: BBB}
