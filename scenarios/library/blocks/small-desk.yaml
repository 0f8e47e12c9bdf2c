# Meridian with nothing on its book: a mandate, one account and two curves.
# Short drills start from here, so that every paper on the desk bears on the one decision.

use: [rulebook]

variables:
  equity: 60m
  cash: {value: 12m, from: 10m, to: 15m, step: 500k}
  ois: {value: 4%, from: 3.5%, to: 4.5%, step: 5bp}
  own_spread: {value: 140bp, from: 125bp, to: 160bp, step: 5bp}
  first_day: {value: 2027-01-11, one_of: [2027-01-05, 2027-02-01, 2027-03-03, 2027-04-08, 2027-06-07, 2027-09-10]}

documents:
  - {id: PTY-1, kind: party, title: Meridian Bank plc, type: bank, rating: A-, group: Meridian}
  - {id: MAN-1, kind: mandate, title: Funding desk mandate, entity: PTY-1}
  - {id: ST-1, kind: statement, title: Morning statement, equity: "${equity}"}
  - {id: ACC-1, kind: account, title: Operating account, balance: "${cash}"}
  - {id: CV-1, kind: curve, title: USD OIS, role: ois, rate: "${ois}"}
  - {id: CV-2, kind: curve, title: Meridian unsecured, role: own_borrowing, party: PTY-1, rate: "${own_spread}"}
